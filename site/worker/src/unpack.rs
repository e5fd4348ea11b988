//! Gives each entry as a `File`, taking out of its archive one that is still there.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use firstfault::internal::Gather;
use firstfault::internal::evidence::{Evidence, Member, Pace, Place, UNPACKED_BYTES, Visitor, walk, why};
use firstfault_protocol::{Failure, Progress};
use js_sys::{Array, Uint8Array};
use web_sys::{Blob, File};

use crate::slices::Slices;
use crate::task::Task;

/// How much is inflated between two pauses.
const PART_BYTES: u64 = 1 << 20;

/// Entries by their places.
pub type Files = BTreeMap<usize, Fetched>;

/// As much of an entry as could be had, and what was wrong with the rest.
pub struct Fetched {
    pub file: Option<File>,
    pub trouble: Option<String>,
}

impl Fetched {
    fn failed(why: String) -> Self {
        Self { file: None, trouble: Some(why) }
    }
}

/// Reports how far an archive has been read, and ends the reading if the call is cancelled.
pub struct Pacer<'a> {
    pub task: &'a Task,
    /// The progress at the archive's start.
    pub before: Progress,
    pub reached: Arc<AtomicU64>,
}

impl Pace for Pacer<'_> {
    async fn pause(&mut self) -> io::Result<()> {
        let done = self.before.done + self.reached.load(Ordering::Relaxed);
        self.task.pause(Progress { done, ..self.before }).await.map_err(|_| io::ErrorKind::Other.into())
    }
}

pub fn file_of(parts: &Array, name: &str) -> File {
    File::new_with_blob_sequence(parts, name).expect("bytes make a file")
}

/// The entries at these places. Of one that must be unpacked, `most` bytes are enough.
pub async fn files(
    evidence: &Evidence<File>,
    places: &[usize],
    most: u64,
    task: &Task,
) -> Result<Files, Failure> {
    let (mut files, mut archives) = (Files::new(), Vec::<(&File, BTreeMap<usize, usize>)>::new());
    for &at in places {
        let entry = &evidence.entries[at];
        let file = &entry.given.file;
        let Place::Member(ordinal) = entry.place else {
            files.insert(at, Fetched { file: Some(file.clone()), trouble: None });
            continue;
        };
        match archives.iter_mut().find(|(archive, _)| *archive == file) {
            Some((_, wanted)) => drop(wanted.insert(ordinal, at)),
            None => archives.push((file, [(ordinal, at)].into_iter().gather())),
        }
    }
    let mut room = UNPACKED_BYTES;
    for (archive, wanted) in archives {
        let mut slices = Slices::new(archive);
        let before = Progress { done: 0, total: archive.size() as u64 };
        let pacer = Pacer { task, before, reached: slices.reached() };
        let mut picker = Picker { evidence, wanted, most, room: &mut room, files: &mut files, pacer };
        let walked = walk(&mut slices, &mut picker).await;
        task.still_wanted()?;
        let trouble = walked.err().map_or_else(|| "its archive has changed".to_owned(), |error| why(&error));
        let missed = picker.wanted;
        files.extend(missed.into_values().map(|at| (at, Fetched::failed(trouble.clone()))));
    }
    Ok(files)
}

struct Picker<'a> {
    evidence: &'a Evidence<File>,
    /// The entries' places, by their ordinals.
    wanted: BTreeMap<usize, usize>,
    most: u64,
    room: &'a mut u64,
    files: &'a mut Files,
    pacer: Pacer<'a>,
}

impl Pace for Picker<'_> {
    async fn pause(&mut self) -> io::Result<()> {
        self.pacer.pause().await
    }
}

impl Visitor for Picker<'_> {
    async fn visit(&mut self, member: Member<'_>) -> io::Result<ControlFlow<()>> {
        if let Some(at) = self.wanted.remove(&member.ordinal) {
            let file = self.take_out(member, at).await;
            self.files.insert(at, file.unwrap_or_else(|error| Fetched::failed(why(&error))));
        }
        Ok(if self.wanted.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}

impl Picker<'_> {
    async fn take_out(&mut self, member: Member<'_>, at: usize) -> io::Result<Fetched> {
        let given = &self.evidence.entries[at].given;
        let (mut stream, parts, mut size) = (member.into_stream()?.take(self.most), Array::new(), 0);
        let mut part = Vec::new();
        loop {
            part.clear();
            let read = stream.by_ref().take(PART_BYTES).read_to_end(&mut part);
            size += part.len() as u64;
            if size > *self.room {
                return Err(io::Error::other(format!(
                    "the page unpacks at most {} MiB; unpack it first, or use the command line",
                    UNPACKED_BYTES >> 20
                )));
            }
            // As a blob it leaves this worker's memory at once.
            let bytes = Array::of1(&Uint8Array::from(&part[..]));
            parts.push(&Blob::new_with_u8_array_sequence(&bytes).expect("bytes make a blob"));
            if !matches!(read, Ok(1..)) {
                *self.room -= size;
                return Ok(Fetched {
                    file: Some(file_of(&parts, &given.name)),
                    trouble: read.err().map(|error| why(&error)),
                });
            }
            self.pause().await?;
        }
    }
}

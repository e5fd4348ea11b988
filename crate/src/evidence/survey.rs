//! The first pass over what was given: lists and sorts each file, and those in archives.

use std::io::{self, Cursor, Read};
use std::ops::ControlFlow;

use super::jobs::JobNumber;
use super::names::order_of;
use super::naming::{Hint, hint_of, is_passed_over};
use super::packed::{Member, Meter, Opened, Pace, STEP_BYTES, Source, Visitor, walk, walk_within};
use super::sort::Sort;
use super::{Codec, Entry, Evidence, Given, InputError, Place, Record};
use crate::limits;
use crate::report::FileRole;
use crate::text::Order;

/// The share of [`limits::HELD_BYTES`] that one file may take, if it can be inflated again instead.
const HELD_SHARE: u64 = 8;
/// About how many times its size a compressed file's text is.
const USUAL_INFLATION: u64 = 4;

impl<File: Clone> Evidence<File> {
    /// Takes in the next file, which `source` reads. What is wrong with it becomes part of the evidence.
    pub async fn admit(&mut self, given: Given<File>, source: &mut dyn Source, pace: &mut impl Pace) {
        let (head, codec) = match Opened::new(Box::new(&mut *source), &Meter::default()) {
            Ok(opened) => (opened.head, opened.codec),
            Err(error) => return self.admit_unreadable(given, &error),
        };
        let size = if codec.is_some() { given.size.saturating_mul(USUAL_INFLATION) } else { given.size };
        let mut sort = Sort::of(&given.name, &head, size, given.is_named);
        // What is only taken for a document by its first entry is opened, if it is named as an archive.
        if given.name.to_ascii_lowercase().ends_with(".zip") && head.starts_with(b"PK") {
            sort = Sort::Archive;
        }
        let is_opened = sort == Sort::Archive && (given.is_named || given.size <= limits::NESTED_BYTES);
        if !is_opened {
            // A log's reader inflates gzip by itself, and so does the page's viewer.
            let is_text = matches!(sort.role(), FileRole::Log | FileRole::Record);
            let is_read_as_it_is = codec.is_none() || (codec == Some(Codec::Gzip) && is_text);
            let place = if is_read_as_it_is { Place::Itself } else { Place::Member(0) };
            let size = if is_read_as_it_is { given.size } else { size };
            return self.list(Entry::new(Given { size, ..given }, place, sort), &head);
        }
        let first = self.entries.len();
        let mut surveyor =
            Surveyor { within: vec![given.name.clone()], evidence: self, archive: &given, pace };
        if let Err(error) = walk(source, &mut surveyor).await {
            self.admit_unreadable(given, &error);
        }
        self.entries[first..].order_by(|entry| order_of(&entry.given.name));
    }

    /// Takes in a pipe, which cannot be looked into first.
    pub fn admit_stream(&mut self, given: Given<File>) {
        self.list(Entry::new(given, Place::Itself, Sort::Used(FileRole::Log)), &[]);
    }

    /// Takes note of a file or folder that cannot be read, or whose rest cannot.
    pub fn admit_unreadable(&mut self, given: Given<File>, error: &io::Error) {
        self.entries.push(Entry::new(given, Place::Nowhere, Sort::Unreadable(why(error))));
    }

    fn list(&mut self, mut entry: Entry<File>, head: &[u8]) {
        if entry.sort == Sort::JobScript {
            self.output_names.learn(&String::from_utf8_lossy(head));
        } else if entry.role() == FileRole::Record && head.len() < limits::HEAD_BYTES {
            let text = String::from_utf8_lossy(head);
            entry.about = Record::job_ids(&text).into_iter().filter_map(JobNumber::of_id).collect();
        }
        self.entries.push(entry);
    }
}

/// What went wrong, in words that need no knowledge of the library that met it.
pub fn why(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => "it is cut short; copy it again".to_owned(),
        io::ErrorKind::InvalidData | io::ErrorKind::InvalidInput => {
            format!("it is damaged ({error}); copy it again")
        }
        _ => error.to_string(),
    }
}

struct Surveyor<'a, File, P> {
    evidence: &'a mut Evidence<File>,
    archive: &'a Given<File>,
    /// The names of the archives that are open, outermost first.
    within: Vec<String>,
    pace: &'a mut P,
}

impl<File, P: Pace> Pace for Surveyor<'_, File, P> {
    async fn pause(&mut self) -> io::Result<()> {
        self.pace.pause().await
    }
}

impl<File: Clone, P: Pace> Visitor for Surveyor<'_, File, P> {
    async fn visit(&mut self, member: Member<'_>) -> io::Result<ControlFlow<()>> {
        if self.evidence.entries.len() >= limits::FILES {
            return Err(io::Error::other(InputError::TooManyFiles));
        }
        let mut name = self.within.last().cloned().unwrap_or_default();
        if let Some(path) = &member.path {
            // A link matters only where it stands for a log.
            if is_passed_over(path) || (member.is_link && hint_of(path) != Hint::Log) {
                return Ok(ControlFlow::Continue(()));
            }
            name = format!("{name}/{}", path.trim_start_matches("./").trim_start_matches('/'));
        }
        self.evidence.packed_names_bytes += name.len() as u64;
        if self.evidence.packed_names_bytes > limits::PACKED_NAMES_BYTES {
            return Err(io::Error::other("the names of its files are too long; unpack it first"));
        }
        let file = self.archive.file.clone();
        let given = Given { file, name, size: member.size, modified: member.modified, is_named: false };
        if let Err(error) = self.take_in(given.clone(), member).await {
            self.evidence.admit_unreadable(given, &error);
        }
        Ok(ControlFlow::Continue(()))
    }
}

impl<File: Clone, P: Pace> Surveyor<'_, File, P> {
    async fn take_in(&mut self, mut given: Given<File>, member: Member<'_>) -> io::Result<()> {
        let (ordinal, meter, packed_size) = (member.ordinal, member.meter, member.size);
        let opened = member.open()?;
        let head = opened.head.clone();
        if opened.codec.is_some() {
            given.size = given.size.saturating_mul(USUAL_INFLATION);
        }
        let sort = Sort::of(&given.name, &head, given.size, false);
        let is_outermost = self.within.len() == 1;
        let room = limits::HELD_BYTES - self.evidence.held_bytes;
        let most = match sort.role() {
            _ if sort == Sort::Archive && self.within.len() < limits::NESTING => {
                if packed_size <= limits::NESTED_BYTES { limits::HELD_BYTES } else { 0 }
            }
            FileRole::Skipped => 0,
            _ if is_outermost => room.min(limits::HELD_BYTES / HELD_SHARE),
            _ => room,
        };
        let kept = if most > 0 && packed_size <= most {
            self.keep(most, &mut opened.into_stream()).await
        } else {
            None
        };
        let Some(Kept { bytes, damage }) = kept else {
            if !is_outermost && sort.role() != FileRole::Skipped {
                return Err(io::Error::other(
                    "it is too large for an archive within an archive; unpack that first",
                ));
            }
            let place = if is_outermost { Place::Member(ordinal) } else { Place::Nowhere };
            self.evidence.list(Entry::new(given, place, sort), &head);
            return Ok(());
        };
        if sort == Sort::Archive {
            self.within.push(given.name);
            let walked = Box::pin(walk_within(&mut Cursor::new(bytes), meter, self)).await;
            self.within.pop();
            return damage.map_or(walked, Err);
        }
        given.size = bytes.len() as u64;
        self.evidence.held_bytes += given.size.min(room);
        self.evidence.list(Entry::new(given, Place::Held(bytes.into()), sort), &head);
        damage.map_or(Ok(()), Err)
    }

    /// `None` if the stream has more than `most` bytes.
    async fn keep(&mut self, most: u64, stream: &mut dyn Read) -> Option<Kept> {
        let mut bytes = Vec::new();
        while bytes.len() as u64 <= most {
            let step = match stream.take(STEP_BYTES).read_to_end(&mut bytes) {
                Ok(0) => return Some(Kept { bytes, damage: None }),
                Ok(_) => self.pause().await,
                Err(error) => Err(error),
            };
            if let Err(error) = step {
                return Some(Kept { bytes, damage: Some(error) });
            }
        }
        None
    }
}

/// A file of an archive, in memory. What comes before any damage is still worth reading.
struct Kept {
    bytes: Vec<u8>,
    damage: Option<io::Error>,
}

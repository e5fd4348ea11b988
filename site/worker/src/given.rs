//! The files that a job was given, and how more join them.

use std::collections::BTreeMap;
use std::io;
use std::rc::Rc;

use firstfault::internal::evidence::{self, Evidence, HEAD_BYTES, Place, order_of};
use firstfault::internal::present::ManyJobs;
use firstfault::internal::sequel::Superseded;
use firstfault::internal::{Order, may_give_way};
use firstfault::report::FileRole;
use firstfault_protocol::{Failure, Progress, UNREADABLE_TYPE};
use web_sys::File;

use crate::chunks::{Chunks, made_ahead};
use crate::slices::{Slices, bytes_at};
use crate::task::Task;
use crate::text::Text;
use crate::unpack::{Pacer, file_of};

/// How much of two files is compared at a time.
const COMPARED_BYTES: usize = 1 << 20;
/// How much of a file's end is remembered.
const ENDING_BYTES: usize = 256;

/// A job's files.
#[derive(Clone, Default)]
pub struct Given {
    pub evidence: Evidence<File>,
    /// The job that the user picked from the table, by name.
    pub wanted: Option<String>,
    /// The place of the job that was read, and how the tasks of its array ended.
    pub chosen: Option<(usize, Option<ManyJobs>)>,
    /// Of the logs that have been read, by their places among the entries.
    pub traces: BTreeMap<usize, Trace>,
    /// The logs of the run that the job is compared with.
    pub good_texts: Vec<Rc<Text>>,
    /// The files as the page lists them.
    listed: Vec<File>,
}

/// What came of joining files to a job.
#[derive(Default)]
pub struct Joined {
    pub superseded: Vec<Superseded>,
    /// The places of the files that were left out, in the page's list.
    pub copies: Vec<usize>,
    pub has_logs: bool,
}

/// What is left of a log that changes on disk, which a browser then refuses to read.
#[derive(Clone)]
pub struct Trace {
    /// Its index among the files of the job's report.
    pub index: usize,
    pub ending: Ending,
}

/// The last bytes read, by which a longer copy is known.
#[derive(Clone, Default)]
pub struct Ending {
    size: u64,
    bytes: Vec<u8>,
}

impl Ending {
    pub fn advance(&mut self, chunk: &[u8]) {
        self.size += chunk.len() as u64;
        self.bytes = chunk[chunk.len().saturating_sub(ENDING_BYTES)..].to_vec();
    }

    fn is_in(&self, file: &File) -> bool {
        let start = self.size - self.bytes.len() as u64;
        bytes_at(file, start, self.bytes.len()).as_ref() == Some(&self.bytes)
    }
}

/// Lists and sorts files, and those in archives.
async fn survey(files: &[File], task: &Task) -> Result<Evidence<File>, Failure> {
    let mut files: Vec<_> = files.iter().map(|file| (file.name(), file)).collect();
    // Only a folder's files have a path.
    if files.iter().any(|(name, _)| name.contains('/')) {
        files.order_by(|(name, _)| order_of(name));
    }
    let total = files.iter().map(|(_, file)| file.size() as u64).sum();
    let (mut evidence, mut done) = (Evidence::default(), 0);
    let head_of = |file: &File| Chunks::between(file, 0, (file.size() as u64).min(HEAD_BYTES as u64));
    for (name, file, mut head) in
        made_ahead(files.into_iter().map(|(name, file)| (name, file, head_of(file))))
    {
        let (size, modified) = (file.size() as u64, Some((file.last_modified() / 1000.0) as u64));
        let given =
            evidence::Given { file: file.clone(), is_named: !name.contains('/'), name, size, modified };
        if file.type_() == UNREADABLE_TYPE {
            evidence.admit_unreadable(given, &io::Error::other("the browser may not open it"));
            continue;
        }
        // If the head cannot be read, the slices say why.
        let mut slices = Slices::with_head(file, head.next().await.ok().flatten().unwrap_or_default());
        let mut pacer = Pacer { task, before: Progress { done, total }, reached: slices.reached() };
        evidence.admit(given, &mut slices, &mut pacer).await;
        done += size;
        task.pause(Progress { done, total }).await?;
    }
    // The browser then holds them, and the viewer reads them as it does any file.
    for entry in &mut evidence.entries {
        if let Place::Held(bytes) = &entry.place {
            entry.given.file =
                file_of(&[js_sys::Uint8Array::from(&bytes[..])].iter().collect(), &entry.given.name);
            entry.place = Place::Itself;
        }
    }
    Ok(evidence)
}

impl Given {
    /// The first files of a job.
    pub async fn new(files: &[File], task: &Task) -> Result<Self, Failure> {
        Ok(Self { evidence: survey(files, task).await?, listed: files.to_vec(), ..Self::default() })
    }

    /// The same files, for reading the job of this name.
    pub fn other_job(&self, name: &str) -> Self {
        Self { evidence: self.evidence.clone(), wanted: Some(name.to_owned()), ..Self::default() }
    }

    /// Gives files the roles that the user chose, and sees that a log is left.
    pub fn settle(&mut self, roles: &[(String, FileRole)]) -> Result<(), Failure> {
        for (name, role) in roles {
            self.evidence.set_role(name, *role);
            self.chosen = None;
        }
        self.evidence.require_log().map_err(|why| Failure::Refused(format!("Nothing to diagnose: {why}.")))
    }

    /// Takes in more files. Of a log that is here already and a copy of it, the longer stays.
    pub async fn join(&mut self, files: &[File], task: &Task) -> Result<Joined, Failure> {
        let mut more = survey(files, task).await?;
        let (mut joined, mut left_out) = (Joined::default(), Vec::new());
        let is_log = |entry: &evidence::Entry<File>| {
            matches!((entry.role(), &entry.place), (FileRole::Log | FileRole::Record, Place::Itself))
        };
        let has_cores = self.evidence.entries.iter().any(|entry| entry.role() == FileRole::Core);
        // Files that came together are no copies of one another, so each older one is matched only once.
        let mut older: Vec<_> =
            (0..self.evidence.entries.len()).filter(|&at| is_log(&self.evidence.entries[at])).collect();
        'more: for new in std::mem::take(&mut more.entries) {
            joined.has_logs |=
                matches!(new.role(), FileRole::Log | FileRole::Record | FileRole::Core | FileRole::Dump);
            // A binary takes a core's stacks further.
            joined.has_logs |= new.role() == FileRole::Binary && has_cores;
            for at in (0..older.len()).filter(|_| is_log(&new)) {
                let old = &mut self.evidence.entries[older[at]].given;
                let copy = if is_start_of(old, self.traces.get(&older[at]), &new.given, task).await? {
                    self.traces.remove(&older[at]);
                    std::mem::replace(old, new.given)
                } else if is_start_of(&new.given, None, old, task).await? {
                    new.given
                } else {
                    continue;
                };
                joined.superseded.push(Superseded { name: copy.name, by: old.name.clone() });
                left_out.push(copy.file);
                older.remove(at);
                continue 'more;
            }
            more.entries.push(new);
        }
        self.evidence.extend(more);
        for (place, file) in std::mem::take(&mut self.listed).iter().chain(files).enumerate() {
            if left_out.contains(file) {
                joined.copies.push(place);
            } else {
                self.listed.push(file.clone());
            }
        }
        Ok(joined)
    }
}

/// Whether `longer` is this log again, perhaps with more at its end.
async fn is_start_of(
    log: &evidence::Given<File>,
    trace: Option<&Trace>,
    longer: &evidence::Given<File>,
    task: &Task,
) -> Result<bool, Failure> {
    if !may_give_way(&log.name, &longer.name) || (log.size == 0 && log.name != longer.name) {
        return Ok(false);
    }
    let mut progress = Progress { done: 0, total: log.size };
    loop {
        let Some(ours) = bytes_at(&log.file, progress.done, COMPARED_BYTES) else {
            return Ok(trace.is_some_and(|trace| trace.ending.is_in(&longer.file)));
        };
        if bytes_at(&longer.file, progress.done, ours.len()).as_ref() != Some(&ours) {
            return Ok(false);
        }
        if ours.len() < COMPARED_BYTES {
            return Ok(true);
        }
        progress.done += ours.len() as u64;
        task.pause(progress).await?;
    }
}

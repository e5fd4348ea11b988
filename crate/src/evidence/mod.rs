//! The one door for a job's files. It knows file types, and no message.
//!
//! The command line and the page hand each file to [`Evidence`], which lists it, or the files within it, as
//! [`Entry`]s with their roles. `jobs` tells one job's logs from another's. The caller then reads each entry of the
//! chosen job from its [`Place`].

mod cores;
mod dump;
mod error;
mod jobs;
mod magic;
mod names;
mod naming;
mod packed;
mod record;
mod sort;
mod survey;

use std::sync::Arc;

pub use dump::DumpForm;
pub use error::InputError;
pub use jobs::{JobFiles, shared_folder};
pub use magic::{Codec, FileKind, JSON_LOG_KEYS, SNIFF_BYTES, Unprintable, sniff};
pub use names::{distinct_names, may_give_way, order_of};
pub use naming::is_passed_over;
pub use packed::{Member, Pace, Source, Visitor, inflates_too_far, is_archive, must_be_unpacked, walk};
pub use record::Record;
pub use sort::{Sort, only_adds_to_a_job};
pub use survey::why;

use crate::report::FileRole;
use crate::text::{counted, listed};

/// How many files a refusal names.
const NAMED: usize = 3;

/// Every file that was given. `File` is whatever the caller opens one by.
#[derive(Clone)]
pub struct Evidence<File> {
    /// In the order given, and within an archive in order of name.
    pub entries: Vec<Entry<File>>,
    output_names: jobs::OutputNames,
    held_bytes: u64,
    packed_names_bytes: u64,
}

/// A file as the caller knows it.
#[derive(Clone)]
pub struct Given<File> {
    /// For a file in an archive, this is the archive.
    pub file: File,
    /// Its path.
    pub name: String,
    /// Its bytes. For a compressed file that has not been read to its end, this is a guess.
    pub size: u64,
    /// When it was last written, in seconds.
    pub modified: Option<u64>,
    /// Whether the user picked this very file, and not the folder or archive around it.
    pub is_named: bool,
}

/// A file, and what it is taken for.
#[derive(Clone)]
pub struct Entry<File> {
    /// What is known of it from outside.
    pub given: Given<File>,
    /// Where its bytes are.
    pub place: Place,
    pub(crate) sort: Sort,
    /// Whether the user added it to a job, which it then belongs to whatever its name.
    is_added: bool,
    /// The jobs that a record names.
    about: Vec<jobs::JobNumber>,
    /// Whether the user gave it its role.
    has_chosen_role: bool,
    digest: Option<Arc<crate::cores::CoreDigest>>,
}

/// Where an entry's bytes are.
#[derive(Clone)]
pub enum Place {
    /// They are those of the given file.
    Itself,
    /// They were kept when its archive was listed.
    Held(Arc<[u8]>),
    /// They are those of the given file's [`Member`] with this ordinal.
    Member(usize),
    /// They cannot be had.
    Nowhere,
}

impl<File> Entry<File> {
    fn new(given: Given<File>, place: Place, sort: Sort) -> Self {
        Self { given, place, sort, is_added: false, about: Vec::new(), has_chosen_role: false, digest: None }
    }

    /// What it is to its job.
    pub fn role(&self) -> FileRole {
        self.sort.role()
    }

    /// Why it could not be read, if so.
    pub fn trouble(&self) -> Option<&str> {
        if let Sort::Unreadable(why) = &self.sort { Some(why) } else { None }
    }
}

impl<File> Default for Evidence<File> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            output_names: jobs::OutputNames::default(),
            held_bytes: 0,
            packed_names_bytes: 0,
        }
    }
}

impl<File> Evidence<File> {
    /// Takes in files that the user adds to the job.
    pub fn extend(&mut self, more: Self) {
        self.entries.extend(more.entries.into_iter().map(|entry| Entry { is_added: true, ..entry }));
    }

    /// Gives the user's choice of role to each file whose path is, or ends in, `name`. Gives whether there is one.
    pub fn set_role(&mut self, name: &str, role: FileRole) -> bool {
        let is_meant = |entry: &&mut Entry<File>| {
            let folder = entry.given.name.strip_suffix(name);
            folder.is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
                && !matches!(entry.place, Place::Nowhere)
        };
        let mut meant = self.entries.iter_mut().filter(is_meant).peekable();
        let is_found = meant.peek().is_some();
        for entry in meant.filter(|entry| entry.role() != role) {
            entry.has_chosen_role = true;
            entry.sort = if role == FileRole::Skipped { Sort::Unwanted } else { Sort::Used(role) };
        }
        is_found
    }

    /// Takes the logs at these places for those of a run that worked, and so for no source of faults.
    pub fn set_aside_as_good(&mut self, logs: &[usize]) {
        for &at in logs {
            self.entries[at].sort = Sort::OfGoodRun;
        }
    }

    /// With no script among them, the files that the user picked are no run folder. One that was taken for a
    /// document is then a log, as it would be alone.
    pub fn trust_named_files(&mut self) {
        if self.entries.iter().any(|entry| entry.role() == FileRole::Script) {
            return;
        }
        for entry in self.entries.iter_mut().filter(|entry| entry.given.is_named && entry.sort.is_document())
        {
            entry.sort = Sort::Used(FileRole::Log);
        }
    }

    /// Sees that there is a log to read, or says why there is none. Where nothing is plainly one, the doubt is given
    /// to those that may be.
    pub fn require_log(&mut self) -> Result<(), String> {
        if self.entries.len() > crate::limits::FILES {
            return Err(InputError::TooManyFiles.to_string());
        }
        self.trust_named_files();
        let has_log = |evidence: &Self| evidence.entries.iter().any(|entry| entry.role().reports_faults());
        if has_log(self) {
            return Ok(());
        }
        let is_alone = self.entries.len() == 1;
        for entry in &mut self.entries {
            let is_named = entry.given.is_named;
            let may_be_log = match entry.sort {
                Sort::Doubtful(_) | Sort::Used(FileRole::Input) if is_named => true,
                Sort::Doubtful(_) => is_alone || entry.given.name.ends_with(".ipynb"),
                Sort::Used(FileRole::Binary) | Sort::Unreadable(_) | Sort::Archive | Sort::Unwanted => false,
                // Reading one of a refused type says what it is, and what to do.
                Sort::Data(_) => is_alone && is_named,
                _ => is_alone && !naming::is_code(&entry.given.name),
            };
            if may_be_log && !matches!(entry.place, Place::Nowhere) {
                entry.sort = Sort::Used(FileRole::Log);
            }
        }
        if has_log(self) { Ok(()) } else { Err(self.why_no_log()) }
    }

    fn why_no_log(&self) -> String {
        if let Some((entry, why)) = self.entries.iter().find_map(|entry| Some((entry, entry.trouble()?))) {
            return format!("{}: {why}", entry.given.name);
        }
        match &self.entries[..] {
            [] => "there are no files in it, or only hidden ones".to_owned(),
            [only, ..] if self.entries.iter().all(|entry| entry.role() == FileRole::Binary) => format!(
                "{}: this is a binary. It supplies source lines for a log, so give the job's log too",
                only.given.name
            ),
            entries => {
                let what = |entry: &Entry<File>| {
                    format!("{} ({})", entry.given.name, entry.sort.reason().unwrap_or(entry.role().name()))
                };
                let mut named: Vec<_> = entries.iter().take(NAMED).map(what).collect();
                if entries.len() > NAMED {
                    named.push(counted((entries.len() - NAMED) as u64, "more file"));
                }
                format!(
                    "there is no log, only {}. Give the job's output too, such as slurm-JOBID.out",
                    listed(&named)
                )
            }
        }
    }
}

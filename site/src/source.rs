//! What a job is made from.

use std::sync::Arc;

use firstfault_protocol::{Choice, GoodRun, JobTable};
use gloo_file::File;
use leptos::prelude::ArcRwSignal;

/// Files, or a link. It is kept with the job, so that a new worker can read it again.
#[derive(Clone, Default)]
pub struct Source {
    pub files: Vec<File>,
    /// How many of the last files were added to those before.
    pub added: usize,
    /// The text after a link's `#`.
    pub link: Option<String>,
    /// Whether any of it was pasted or typed, and so may exist nowhere else.
    pub is_pasted: bool,
    pub choice: Choice,
    /// Those of the run that it is compared with.
    pub good_files: Vec<File>,
    /// The jobs among the files, once they are tallied. Every job that is opened from it shares it.
    pub table: ArcRwSignal<Option<Arc<JobTable>>>,
}

impl Source {
    pub fn of_files(files: Vec<File>) -> Self {
        Self { files, ..Self::default() }
    }

    pub fn of_link(fragment: String) -> Self {
        Self { link: Some(fragment), ..Self::default() }
    }

    /// What gives a job this good run, or takes its own away.
    pub fn of_good_run(good_run: GoodRun, good_files: Vec<File>) -> Self {
        Self {
            choice: Choice { good_run: Some(good_run), ..Choice::default() },
            good_files,
            ..Self::default()
        }
    }

    /// The files to send with a call.
    pub fn attached(&self) -> Vec<File> {
        [&self.files[..], &self.good_files].concat()
    }

    /// Whether more files can join it. None can join a link.
    pub fn has_files(&self) -> bool {
        !self.files.is_empty()
    }

    /// What a job is made from once it has been read, which left out the files at the places in `copies`.
    pub fn settled(self, copies: &[usize]) -> Self {
        let first_added = self.files.len() - self.added;
        let added = self.added - copies.iter().filter(|&&place| place >= first_added).count();
        let kept = self.files.into_iter().enumerate().filter(|(place, _)| !copies.contains(place));
        Self { files: kept.map(|(_, file)| file).collect(), added, ..self }
    }

    pub fn with(mut self, more: &Self) -> Self {
        self.files.extend_from_slice(&more.files);
        self.added += more.files.len();
        self.is_pasted |= more.is_pasted;
        self.choice.roles.extend_from_slice(&more.choice.roles);
        if more.choice.good_run.is_some() {
            self.choice.good_run.clone_from(&more.choice.good_run);
            self.good_files.clone_from(&more.good_files);
        }
        if more.has_files() || !more.choice.roles.is_empty() {
            self.table = ArcRwSignal::default();
        }
        self
    }
}

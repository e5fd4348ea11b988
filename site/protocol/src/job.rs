//! Calls that set the worker up and give it a job.

use firstfault::Report;
use firstfault::internal::present::ManyJobs;
use firstfault::report::FileRole;
use serde::{Deserialize, Serialize};

use crate::{FromLink, LineRange};

/// Reads the text of `site.toml`, for every later job. After a failure the built-in rules apply.
#[derive(Serialize, Deserialize)]
pub struct LoadSite {
    pub toml: String,
}

/// What the page shows of `site.toml`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SiteInfo {
    pub name: Option<String>,
    pub url: Option<String>,
    pub support_url: Option<String>,
    pub has_redaction_patterns: bool,
}

/// Diagnoses a few built-in lines, to warm the code up. The worker's job stays as it is.
#[derive(Serialize, Deserialize)]
pub struct Rehearse;

/// Names one of a tab's jobs. The page chooses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct JobId(pub u64);

/// Analyses the attached files as one job, which [`Show`] then names.
#[derive(Serialize, Deserialize)]
pub struct Analyse {
    /// How many of the last files are taken as [`AddFiles`] takes them.
    pub added: usize,
    /// The keys of frames that are not the user's code, when a job is read again.
    pub disowned: Vec<String>,
    pub choice: Choice,
}

/// What the user has said of the files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    /// The name of the job to diagnose, among those of a [`JobTable`]. Without one it is the latest.
    pub job: Option<String>,
    /// Files by name, and the roles that they are to have. The last word on a file counts.
    pub roles: Vec<(String, FileRole)>,
    /// What to compare the job with, if they have said.
    pub good_run: Option<GoodRun>,
}

/// The run that a job is compared with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GoodRun {
    /// None after all.
    Removed,
    /// This many of the call's files, the last.
    Files(usize),
    /// The job with this name in the [`JobTable`].
    Job(String),
}

/// Diagnoses every job among the files of the job on show.
#[derive(Serialize, Deserialize)]
pub struct TallyJobs;

/// The jobs of a folder, grouped by their faults.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JobTable {
    pub many: ManyJobs,
    /// The name of the job at each place.
    pub names: Vec<String>,
}

/// The type of an empty file that stands for a dropped file or folder which the browser could not open.
pub const UNREADABLE_TYPE: &str = "x-firstfault/unreadable";

/// Gives a held job the attached files too. The job stays as it is unless this succeeds.
#[derive(Serialize, Deserialize)]
pub struct AddFiles {
    pub job: JobId,
    /// What is to change. The job that is diagnosed stays.
    pub choice: Choice,
}

/// Makes a job the one that other calls are about.
#[derive(Serialize, Deserialize)]
pub struct Show {
    pub job: JobId,
    /// Whether it is the one that `Analyse` or `OpenLink` has just made.
    pub is_fresh: bool,
    /// The jobs to keep. Any other is dropped.
    pub held: Vec<JobId>,
}

/// All that the page knows of a job.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    pub report: Report,
    /// For each of the report's files, the lines that the worker can serve: all, or those that a link holds.
    pub held: Vec<Vec<LineRange>>,
    /// Set if the job came from a link.
    pub link: Option<FromLink>,
    /// The scheduler's numbers for the job, by which a pasted record is known to be another's.
    pub scheduler_ids: Vec<u64>,
    /// The files that this call left out as copies, by their places among the job's files and then the call's.
    pub copies: Vec<usize>,
    /// The answer for a help desk to send to the job's owner.
    pub reply: String,
    /// How many jobs a [`JobTable`] of its files would have.
    pub table_jobs: usize,
    /// The name that this one has among them, unless it is all of them together.
    pub name_in_table: Option<String>,
}

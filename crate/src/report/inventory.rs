//! What became of the files that were given.

use serde::{Deserialize, Serialize};

use super::FileRole;

/// The files of a folder or an archive, and which job's were read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Inventory {
    /// Such as "Read 2 logs and job.sh; skipped 3 data files."
    pub summary: String,
    /// The files, up to a limit.
    pub files: Vec<GivenFile>,
    /// How many more there are.
    pub unlisted: u64,
    /// When the files are those of several jobs: which one this is.
    pub choice: Option<String>,
    /// The names of the others, latest first, up to the same limit.
    pub other_jobs: Vec<String>,
    /// The name or id of an earlier one with no fault, if this one has a fault and was not compared with any.
    #[serde(default)]
    pub good_run: Option<String>,
}

/// One of the files given, or found in a folder or an archive.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GivenFile {
    /// Its path. That of a file in an archive starts with the archive's.
    pub name: String,
    /// What it is to this job.
    pub role: FileRole,
    /// Why it was skipped.
    pub reason: Option<String>,
    /// Whether it can be given another role. One that is unreadable or another job's cannot.
    pub can_change: bool,
}

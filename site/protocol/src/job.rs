//! Calls that set the worker up and give it a job.

use firstfault::Report;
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

/// Analyses the attached files as one job. The worker keeps its previous job unless this succeeds.
#[derive(Serialize, Deserialize)]
pub struct Analyse;

/// Gives the current job more binaries: the attached files after the first `known`, which it already has.
#[derive(Serialize, Deserialize)]
pub struct AddBinaries {
    pub known: usize,
}

/// All that the page knows of a job.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    pub report: Report,
    /// For each of the report's files, the lines that the worker can serve: all, or those that a link holds.
    pub held: Vec<Vec<LineRange>>,
    /// Set if the job came from a link.
    pub link: Option<FromLink>,
}

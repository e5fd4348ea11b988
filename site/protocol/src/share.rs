//! Calls that share the job, or open one that was shared.

use firstfault::internal::share::{LeftOut, Options, Redaction, Replaced, View};
use serde::{Deserialize, Serialize};

/// Redacts the job's report, and writes its link and its Markdown.
#[derive(Serialize, Deserialize)]
pub struct PrepareShare(pub Options);

/// Writes a redacted file, and posts it to the page as a bare `Blob` just before the reply.
#[derive(Serialize, Deserialize)]
pub struct Export {
    pub format: Format,
    pub redaction: Redaction,
}

/// What an [`Export`] holds.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    /// Every line of every file.
    Log,
    /// The report, as `--json` prints it.
    Json,
}

/// Makes the text after a link's `#` the current job.
#[derive(Serialize, Deserialize)]
pub struct OpenLink {
    pub fragment: String,
}

/// What a reader is told about a job that came from a link.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FromLink {
    pub view: View,
    pub left_out: LeftOut,
    /// What the sender replaced, if the link says.
    pub replaced: Option<Replaced>,
    /// This copy's own verdict on the link's lines, if it is not the sender's.
    pub dissent: Option<String>,
}

//! Lines of the user's own files.

use serde::{Deserialize, Serialize};

use super::FileRole;

/// The line of a source file, an input or a script that a finding is about, with a few lines around it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Listing {
    /// The file's name.
    pub file: String,
    /// What that file is to the job.
    pub role: FileRole,
    /// The number of the line that is meant, from 1.
    pub line: u64,
    /// The number of the first of `lines`.
    pub first_line: u64,
    /// Their text, without control characters, and cut if very long.
    pub lines: Vec<String>,
}

//! Compares a file's time with a job's, to tell whether the file is still that job's.

use std::fs;
use std::path::Path;

use crate::input::last_written;

/// Allows for a file server's clock, and for what is written while a job is torn down.
const SLACK_SECONDS: u64 = 120;

/// When the file was last written, in seconds since 1970.
pub fn modified(path: &Path) -> Option<u64> {
    last_written(&fs::metadata(path).ok()?)
}

/// Whether both times are known, and the first is clearly the later.
pub fn is_later(time: Option<u64>, other: Option<u64>) -> bool {
    time.zip(other).is_some_and(|(time, other)| time.saturating_sub(other) > SLACK_SECONDS)
}

//! The entry points: an [`Analyser`] reads a job's files, and its [`Analysis`] gives the report.

use crate::{InputError, Report, Site};

/// Reads the files of one job, chunk by chunk, in bounded memory.
#[derive(Default)]
pub struct Analyser {}

#[allow(unused_variables)]
impl Analyser {
    /// An analyser with the built-in knowledge.
    pub fn new() -> Self {
        Self {}
    }
    /// An analyser that also knows a group's own rules.
    pub fn with_site(site: &Site) -> Self {
        Self {}
    }
    /// Starts the next file, ending the one before. Its name is evidence: `rank.3.err`, `vg.18065`.
    pub fn begin_file(&mut self, name: &str) -> Result<(), InputError> {
        Ok(())
    }
    /// Reads the next chunk of the current file. The report is the same for any chunking.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), InputError> {
        Ok(())
    }
    /// Reads the next line of the current file from text that is already decoded. Do not mix with `feed`.
    pub fn feed_line(&mut self, line: &str) {}
    /// Skips `count` lines that were left out on purpose: a gap, not a cut-off.
    pub fn omit_lines(&mut self, count: u64) {}
    /// Ends the current file, so that an error can be pinned on it.
    pub fn end_file(&mut self) -> Result<(), InputError> {
        Ok(())
    }
    /// How many line ends of the current file have been read.
    pub fn lines_read(&self) -> u64 {
        0
    }
    /// Ends the job.
    pub fn finish(self) -> Result<Analysis, InputError> {
        Ok(Analysis {})
    }
}

/// What was found in a job's files. Diagnosing it again is cheap.
pub struct Analysis {}

#[allow(unused_variables)]
impl Analysis {
    /// Diagnoses the job.
    pub fn report(&self) -> Report {
        Report { schema: 1, ..Report::default() }
    }
    /// Says which frames are not the user's code, by their [`key`](crate::report::Frame::key)s.
    pub fn disown(&mut self, keys: Vec<String>) {}
}

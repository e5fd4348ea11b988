//! The way in: an [`Analyser`] takes a job's logs through the stages that read them.

use std::sync::Arc;

use crate::job::Job;
use crate::read::origin::labels_in_file_name;
use crate::read::{Ahead, Behind, Log, LogReader, Recogniser, Reports, Terms, Who};
use crate::{Analysis, InputError, Site, limits};

const UNNAMED: &str = "log";

/// Reads the files of one job, chunk by chunk, in bounded memory.
pub struct Analyser {
    recogniser: Arc<Recogniser>,
    job: Job,
    file: Option<Box<LogReader>>,
    reads_every_line: bool,
    text_bytes: usize,
    has_text: bool,
    digest: Option<String>,
}

impl Default for Analyser {
    fn default() -> Self {
        Self::new()
    }
}

impl Analyser {
    /// An analyser with the built-in knowledge.
    pub fn new() -> Self {
        Self::with_site(&Site::default())
    }

    /// An analyser that also knows a group's own rules.
    pub fn with_site(site: &Site) -> Self {
        let (job, file, reads_every_line, text_bytes, has_text, digest) = Default::default();
        Self { recogniser: site.recogniser(), job, file, reads_every_line, text_bytes, has_text, digest }
    }

    /// Turns the skipping of ordinary output off. It only changes the speed, as tests check.
    #[doc(hidden)]
    pub fn read_every_line(&mut self) {
        self.reads_every_line = true;
    }

    /// Gives the scheduler's id for the job, for when only its script shows which number in a log's name that is.
    #[doc(hidden)]
    pub fn name_job(&mut self, id: &str) {
        self.job.given_id = Some(id.to_owned());
    }

    /// Gives an id of the job that the user asked about, which holds whatever the files say. The first is the one
    /// to call it by.
    #[doc(hidden)]
    pub fn ask_about(&mut self, id: &str) {
        self.job.asked_ids.push(id.to_owned());
    }

    /// Starts the next file, ending the one before. Its name is evidence: `rank.3.err`, `vg.18065`.
    pub fn begin_file(&mut self, name: &str) -> Result<(), InputError> {
        self.begin_turn(name)?;
        self.file = Some(Box::new(self.reader_of(name)));
        Ok(())
    }

    /// Reads the next chunk of the current file. The report is the same for any chunking.
    #[inline]
    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), InputError> {
        let (file, job) = self.current();
        file.feed(bytes, job)
    }

    /// Reads the next line of the current file from text that is already decoded. Do not mix with `feed`.
    pub fn feed_line(&mut self, line: &str) {
        let (file, job) = self.current();
        file.feed_line(line, job);
    }

    /// Skips `count` lines that were left out on purpose: a gap, not a cut-off.
    pub fn omit_lines(&mut self, count: u64) {
        self.current().0.omit_lines(count);
    }

    /// Ends the current file, so that an error can be pinned on it.
    pub fn end_file(&mut self) -> Result<(), InputError> {
        let Some(file) = self.file.take() else { return Ok(()) };
        let log = file.finish(&mut self.job);
        self.end_turn(log)
    }

    /// The two halves of the current file's reader, once it is past its head.
    #[doc(hidden)]
    pub fn halves(&mut self) -> Option<(Ahead<'_>, Behind<'_>)> {
        self.file.as_mut()?.halves(&mut self.job)
    }

    /// A reader for a later file, which can be at work before that file's turn.
    #[doc(hidden)]
    pub fn reader_of(&self, name: &str) -> LogReader {
        let terms = Terms { reads_every_line: self.reads_every_line, is_brief: self.job.follows_briefly() };
        LogReader::new(name, self.recogniser.clone(), terms)
    }

    /// As `begin_file`, for a file that has its own reader.
    #[doc(hidden)]
    pub fn begin_turn(&mut self, name: &str) -> Result<(), InputError> {
        self.end_file()?;
        if self.job.files.len() >= limits::FILES {
            return Err(InputError::TooManyFiles);
        }
        self.add_file(name);
        Ok(())
    }

    /// Takes the next reports of the file whose turn it is.
    #[doc(hidden)]
    pub fn take_reports(&mut self, reports: Reports) {
        reports.hand_to(&mut self.job);
    }

    /// As `end_file`, for a file that had its own reader.
    #[doc(hidden)]
    pub fn end_turn(&mut self, mut log: Log) -> Result<(), InputError> {
        self.text_bytes = self.text_bytes.saturating_add(log.text_bytes);
        self.has_text |= log.has_text;
        self.digest = log.digest.take();
        let (job, lines) = (&mut self.job, log.scanner.lines_ended());
        job.cited.is_whole = self.text_bytes <= limits::WHOLE_LOG_BYTES;
        job.end_file(&mut log, &self.recogniser);
        if log.form.starts_with_cr_lines && lines == 1 {
            job.warn(
                "The lines end in CR alone, so they count as one, and reports of several lines may be misread. \
                 Convert the file with `tr '\\r' '\\n'`."
                    .to_owned(),
            );
        }
        if log.scanner.met_long_line() {
            job.warn(format!(
                "A line is longer than {} kB. It was read in pieces of that size.",
                limits::LINE_BYTES >> 10
            ));
        }
        if !log.is_whole? {
            job.warn(format!("The gzip data breaks off after line {lines}. The rest could not be read."));
        }
        Ok(())
    }

    /// The lines that stand for the file that has just ended, if it was a flight-recorder dump.
    #[doc(hidden)]
    pub fn take_digest(&mut self) -> Option<String> {
        self.digest.take()
    }

    /// Says that whole files were left out on purpose, so that a rank's dump may exist and not be here.
    pub(crate) fn omit_files(&mut self) {
        self.job.collectives.is_partial = true;
    }

    /// How many line ends of the current file have been read.
    pub fn lines_read(&self) -> u64 {
        self.file.as_ref().map_or(0, |file| file.lines_ended())
    }

    /// Ends the job.
    pub fn finish(mut self) -> Result<Analysis, InputError> {
        self.end_file()?;
        if !self.has_text {
            return Err(InputError::Empty);
        }
        let knowledge = self.recogniser.knowledge.clone();
        self.job.finish(&knowledge);
        Ok(Analysis::new(self.job, knowledge))
    }

    /// The current file's reader, and the job. Text that comes before any `begin_file` is a file too.
    #[inline]
    fn current(&mut self) -> (&mut LogReader, &mut Job) {
        let file = self.file.take().unwrap_or_else(|| {
            self.add_file(UNNAMED);
            Box::new(self.reader_of(UNNAMED))
        });
        (self.file.insert(file), &mut self.job)
    }

    fn add_file(&mut self, name: &str) {
        let (rank, pid) = labels_in_file_name(name);
        self.job.begin_file(name, Who { rank, pid, ..Who::default() });
    }
}

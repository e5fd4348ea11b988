//! The way in: an [`Analyser`] takes a job's logs through the stages that read them.

use crate::evidence::Record;
use crate::job::Job;
use crate::read::origin::{Margin, Splitter, labels_in_file_name};
use crate::read::progress::Follower;
use crate::read::scan::{Before, Consumer, Scanner, Search};
use crate::read::{Container, Decoder, Head, Router, Who, dump, margin_of};
use crate::{Analysis, InputError, Site, limits};

/// Reads the files of one job, chunk by chunk, in bounded memory.
pub struct Analyser {
    splitter: Splitter,
    router: Router<Job>,
    file: Option<OpenFile>,
    follower: Option<Follower>,
    text_bytes: usize,
    has_text: bool,
    digest: Option<String>,
}

struct OpenFile {
    decoder: Decoder,
    reading: Reading,
}

/// The decoded text of one file, on its way to the router.
struct Reading {
    /// `None` once it has been passed on.
    head: Option<Head>,
    container: Option<Container>,
    scanner: Scanner,
    starts_with_cr_lines: bool,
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
        let router = Router::new(site.recogniser(), Job::default());
        Self {
            splitter: Splitter::default(),
            router,
            file: None,
            follower: None,
            text_bytes: 0,
            has_text: false,
            digest: None,
        }
    }

    /// Turns the skipping of ordinary output off. It only changes the speed, as tests check.
    #[doc(hidden)]
    pub fn read_every_line(&mut self) {
        self.router.reads_every_line = true;
    }

    /// Gives the scheduler's id for the job, for when only its script shows which number in a log's name that is.
    #[doc(hidden)]
    pub fn name_job(&mut self, id: &str) {
        self.router.out.given_id = Some(id.to_owned());
    }

    /// Gives an id of the job that the user asked about, which holds whatever the files say. The first is the one
    /// to call it by.
    #[doc(hidden)]
    pub fn ask_about(&mut self, id: &str) {
        self.router.out.asked_ids.push(id.to_owned());
    }

    /// Starts the next file, ending the one before. Its name is evidence: `rank.3.err`, `vg.18065`.
    pub fn begin_file(&mut self, name: &str) -> Result<(), InputError> {
        self.end_file()?;
        if self.router.out.files.len() >= limits::FILES {
            return Err(InputError::TooManyFiles);
        }
        self.file = Some(self.start_file(name));
        Ok(())
    }

    /// Reads the next chunk of the current file. The report is the same for any chunking.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), InputError> {
        let mut file = self.take_file();
        let result =
            file.decoder.push(bytes, &mut |piece| self.read(&mut file.reading, |text| piece.append_to(text)));
        self.file = Some(file);
        result
    }

    /// Reads the next line of the current file from text that is already decoded. Do not mix with `feed`.
    pub fn feed_line(&mut self, line: &str) {
        let mut file = self.take_file();
        self.read(&mut file.reading, |text| *text += &(line.replace('\n', " ") + "\n"));
        self.file = Some(file);
    }

    /// Skips `count` lines that were left out on purpose: a gap, not a cut-off.
    pub fn omit_lines(&mut self, count: u64) {
        let mut file = self.take_file();
        match &mut file.reading.head {
            Some(head) => head.gaps.push((head.text.len(), count)),
            None => file.reading.scanner.omit_lines(count),
        }
        if let Some(info) = self.router.out.files.last_mut() {
            info.has_gaps |= count > 0;
        }
        self.file = Some(file);
    }

    /// Ends the current file, so that an error can be pinned on it.
    pub fn end_file(&mut self) -> Result<(), InputError> {
        let Some(OpenFile { decoder, mut reading }) = self.file.take() else { return Ok(()) };
        let whole = decoder.finish(&mut |piece| {
            self.digest = piece.digest();
            self.read(&mut reading, |text| piece.append_to(text));
        });
        self.pass_head_on(&mut reading);
        let Reading { container, mut scanner, starts_with_cr_lines, .. } = reading;
        if let Some(mut container) = container {
            self.scan(&mut scanner, |text| container.unpack("", true, text));
        }
        scanner.end_line(self);
        self.router.end_file();
        let job = &mut self.router.out;
        job.cited.is_whole = self.text_bytes <= limits::WHOLE_LOG_BYTES;
        if let Some(file) = job.files.last_mut() {
            file.lines = scanner.lines_ended();
        }
        job.end_file(scanner.before(), &self.router.recogniser);
        if let Some(mut follower) = self.follower.take() {
            follower.read(scanner.before(), true);
            job.take_readings(&follower.finish(), &self.router.recogniser.knowledge);
        }
        if starts_with_cr_lines && scanner.lines_ended() == 1 {
            job.warn(
                "The lines end in CR alone, so they count as one, and reports of several lines may be misread. \
                 Convert the file with `tr '\\r' '\\n'`."
                    .to_owned(),
            );
        }
        if scanner.met_long_line() {
            job.warn(format!(
                "A line is longer than {} kB. It was read in pieces of that size.",
                limits::LINE_BYTES >> 10
            ));
        }
        if !whole? {
            job.warn(format!(
                "The gzip data breaks off after line {}. The rest could not be read.",
                scanner.lines_ended()
            ));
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
        self.router.out.collectives.is_partial = true;
    }

    /// How many line ends of the current file have been read.
    pub fn lines_read(&self) -> u64 {
        let Some(OpenFile { reading, .. }) = &self.file else { return 0 };
        reading.head.as_ref().map_or(reading.scanner.lines_ended(), Head::lines_ended)
    }

    /// Ends the job.
    pub fn finish(mut self) -> Result<Analysis, InputError> {
        self.end_file()?;
        if !self.has_text {
            return Err(InputError::Empty);
        }
        let (mut job, knowledge) = (self.router.out, self.router.recogniser.knowledge.clone());
        job.finish(&knowledge);
        Ok(Analysis::new(job, knowledge))
    }

    fn take_file(&mut self) -> OpenFile {
        self.file.take().unwrap_or_else(|| self.start_file("log"))
    }

    fn read(&mut self, reading: &mut Reading, write: impl FnOnce(&mut String)) {
        if let Some(head) = &mut reading.head {
            write(&mut head.text);
            if head.is_full() {
                self.pass_head_on(reading);
            }
        } else if let Some(container) = &mut reading.container {
            let mut packed = String::new();
            write(&mut packed);
            self.scan(&mut reading.scanner, |text| container.unpack(&packed, false, text));
        } else {
            self.scan(&mut reading.scanner, write);
        }
    }

    /// Decides how the file is to be read, and reads what was held back.
    fn pass_head_on(&mut self, reading: &mut Reading) {
        let Some(head) = reading.head.take() else { return };
        let (sample, mut unpacked) = (head.sample(), String::new());
        reading.starts_with_cr_lines = head.ends_lines_with_cr();
        reading.container = Container::of(sample);
        if let Some(mut container) = reading.container.clone() {
            container.unpack(sample, true, &mut unpacked);
            self.has_text = true;
        }
        let text = if reading.container.is_some() { &unpacked } else { sample };
        let is_digest = dump::is_digest(text);
        let margin = if is_digest { Margin::default() } else { margin_of(text, &self.router.recogniser) };
        let whole_lines = text.rsplit_once('\n').filter(|_| head.is_full()).map_or(text, |(lines, _)| lines);
        self.router.rows.record = Record::of(whole_lines);
        if let Some(file) = self.router.out.files.last_mut() {
            (file.record, file.is_digest) = (self.router.rows.record, is_digest);
        }
        if self.router.rows.record.is_none() && !is_digest {
            let is_brief = self.router.out.progress.bytes_read >= limits::PROGRESS_JOB_BYTES;
            self.follower = Some(Follower::new(self.router.recogniser.knowledge.clone(), is_brief));
        }
        // A shorter file is all there at its end.
        if head.is_full() {
            self.router.out.note_labels(&mut text.lines(), Splitter::behind(margin.clone()));
        }
        self.splitter = Splitter::behind(margin.clone());
        self.router.out.begin_keeping(margin.clone());
        reading.scanner.margin = margin;
        let mut start = 0;
        for &(end, omitted) in head.gaps.iter().chain([&(head.text.len(), 0)]) {
            self.read(reading, |text| text.push_str(&head.text[start..end]));
            reading.scanner.omit_lines(omitted);
            start = end;
        }
    }

    fn scan(&mut self, scanner: &mut Scanner, write: impl FnOnce(&mut String)) {
        let text = scanner.append(write);
        self.router.out.keep_start(text);
        self.text_bytes = self.text_bytes.saturating_add(text.len());
        self.has_text = self.has_text || text.chars().any(|c| !c.is_whitespace() && !c.is_control());
        scanner.scan(self);
    }

    fn start_file(&mut self, name: &str) -> OpenFile {
        let (rank, pid) = labels_in_file_name(name);
        self.router.out.begin_file(name, Who { rank, pid, ..Who::default() });
        let scanner = Scanner::new(self.router.recogniser.triggers());
        let reading =
            Reading { head: Some(Head::default()), container: None, scanner, starts_with_cr_lines: false };
        OpenFile { decoder: Decoder::of_file(name), reading }
    }
}

impl Consumer for Analyser {
    fn wants_every_line(&self) -> bool {
        self.router.wants_every_line()
    }

    fn line(&mut self, number: u64, raw: &str, before: Before<'_>, search: &mut Search) {
        self.splitter.split(number, raw, |line| self.router.route(line, raw, before, search));
    }

    fn milestone(&mut self, before: Before<'_>) {
        if let Some(follower) = &mut self.follower {
            follower.read(before, false);
        }
    }
}

//! One log from its first byte to its last, read with no regard to any other, so that many can be read at once.
//!
//! A [`LogReader`] hands on each report as it closes, and ends in a [`Log`]. For two threads, it splits into the
//! halves in `halves`.

mod batches;
mod forecast;
mod halves;
mod lines;

use std::sync::Arc;

pub use batches::{Batches, Reports};
pub use halves::{Ahead, Behind, Stretch};

use self::lines::Lines;
use super::origin::Margin;
use super::progress::{Follower, Readings};
use super::scan::{Before, Scanner};
use super::{Closed, Container, Decoder, Ending, Head, Recogniser, dump, margin_of};
use crate::evidence::{InputError, Record};

/// Reads one file, chunk by chunk, in bounded memory.
pub struct LogReader {
    decoder: Decoder,
    text: Text,
}

/// What a reader is told by its job.
#[derive(Clone, Copy)]
pub struct Terms {
    /// Whether lines without a trigger are read too. Tests check that it changes nothing.
    pub reads_every_line: bool,
    /// Whether progress is followed only at the file's end.
    pub is_brief: bool,
}

/// The decoded text, on its way to be scanned.
struct Text {
    /// `None` once it has been passed on.
    head: Option<Head>,
    container: Option<Container>,
    lines: Lines,
    form: Form,
    is_brief: bool,
}

/// What a file's text is like, mostly by its head.
#[derive(Default)]
pub struct Form {
    /// What it is, if it holds only records.
    pub record: Option<Record>,
    /// Whether its lines stand for a flight-recorder dump.
    pub is_digest: bool,
    pub starts_with_cr_lines: bool,
    /// Whether lines were left out on purpose.
    pub has_gaps: bool,
    /// The head, unless the file is so short that it is all there at its end.
    pub sample: Option<String>,
}

/// What is left of a file that has been read, besides its reports.
pub struct Log {
    pub(crate) form: Form,
    /// Its first text, as much as a job may keep.
    pub(crate) start: String,
    pub(crate) text_bytes: usize,
    pub(crate) has_text: bool,
    pub(crate) scanner: Scanner,
    /// A digest has none.
    pub(crate) ending: Option<Ending>,
    pub(crate) readings: Option<Readings>,
    /// Whether those are of its end only.
    pub(crate) is_brief: bool,
    /// The lines that stand for it, if it was a dump.
    pub(crate) digest: Option<String>,
    /// `false` if it was gzip data that broke off.
    pub(crate) is_whole: Result<bool, InputError>,
}

impl Log {
    /// The text before its end.
    pub(crate) fn end(&self) -> Before<'_> {
        self.scanner.before()
    }
}

impl LogReader {
    pub(crate) fn new(name: &str, recogniser: Arc<Recogniser>, terms: Terms) -> Self {
        let lines = Lines::new(recogniser, terms.reads_every_line);
        let (head, form) = (Some(Head::default()), Form::default());
        let text = Text { head, container: None, lines, form, is_brief: terms.is_brief };
        Self { decoder: Decoder::of_file(name), text }
    }

    /// Reads the next chunk. What comes of it is the same for any chunking.
    #[inline]
    pub fn feed(&mut self, bytes: &[u8], out: &mut dyn Closed) -> Result<(), InputError> {
        self.decoder.push(bytes, &mut |piece| self.text.read(|text| piece.append_to(text), out))
    }

    pub(crate) fn feed_line(&mut self, line: &str, out: &mut dyn Closed) {
        self.text.read(|text| *text += &(line.replace('\n', " ") + "\n"), out);
    }

    pub(crate) fn omit_lines(&mut self, count: u64) {
        match &mut self.text.head {
            Some(head) => head.gaps.push((head.text.len(), count)),
            None => self.text.lines.scanner.omit_lines(count),
        }
        self.text.form.has_gaps |= count > 0;
    }

    pub(crate) fn lines_ended(&self) -> u64 {
        self.text.head.as_ref().map_or(self.text.lines.scanner.lines_ended(), Head::lines_ended)
    }

    /// Its two halves, once it is past its head.
    pub fn halves<'a>(&'a mut self, out: &'a mut (dyn Closed + Send)) -> Option<(Ahead<'a>, Behind<'a>)> {
        let Text { head: None, container, lines, .. } = &mut self.text else { return None };
        let ahead = Ahead::new(&mut self.decoder, container, lines.forecaster());
        Some((ahead, Behind::new(lines, out)))
    }

    /// Ends the file.
    pub fn finish(self, out: &mut dyn Closed) -> Log {
        let (Self { decoder, mut text }, mut digest) = (self, None);
        let is_whole = decoder.finish(&mut |piece| {
            digest = piece.digest();
            text.read(|text| piece.append_to(text), out);
        });
        text.pass_head_on(out);
        let Text { container, mut lines, form, is_brief, .. } = text;
        if let Some(mut container) = container {
            lines.has_text = true;
            lines.read(|text| container.unpack("", true, text), None, out);
        }
        let Lines { scanner, mut router, follower, start, text_bytes, has_text, .. } = lines.ended(out);
        let (claims, end) = (router.end_file(out), scanner.before());
        let ending = (!form.is_digest).then(|| Ending::of(end.lines(), &claims, &router.recogniser, end));
        let readings = follower.map(|follower| follower.finish(end));
        Log { form, start, text_bytes, has_text, scanner, ending, readings, is_brief, digest, is_whole }
    }
}

impl Text {
    fn read(&mut self, write: impl FnOnce(&mut String), out: &mut dyn Closed) {
        if let Some(head) = &mut self.head {
            write(&mut head.text);
            if head.is_full() {
                self.pass_head_on(out);
            }
        } else {
            self.lines.read(|text| unpack(&mut self.container, write, text), None, out);
        }
    }

    /// Decides how the file is to be read, and reads what was held back.
    fn pass_head_on(&mut self, out: &mut dyn Closed) {
        let Some(head) = self.head.take() else { return };
        self.learn_from(&head);
        let mut start = 0;
        for &(end, omitted) in head.gaps.iter().chain([&(head.text.len(), 0)]) {
            self.read(|text| text.push_str(&head.text[start..end]), out);
            self.lines.scanner.omit_lines(omitted);
            start = end;
        }
    }

    fn learn_from(&mut self, head: &Head) {
        let (sample, mut unpacked) = (head.sample(), String::new());
        self.container = Container::of(sample);
        if let Some(mut container) = self.container.clone() {
            container.unpack(sample, true, &mut unpacked);
        }
        let text = if self.container.is_some() { &unpacked } else { sample };
        let whole_lines = text.rsplit_once('\n').filter(|_| head.is_full()).map_or(text, |(lines, _)| lines);
        self.form = Form {
            record: Record::of(whole_lines),
            is_digest: dump::is_digest(text),
            starts_with_cr_lines: head.ends_lines_with_cr(),
            has_gaps: self.form.has_gaps,
            sample: head.is_full().then(|| text.to_owned()),
        };
        let Form { record, is_digest, .. } = self.form;
        let recogniser = &self.lines.router.recogniser;
        let margin = if is_digest { Margin::default() } else { margin_of(text, recogniser) };
        let is_output = record.is_none() && !is_digest;
        let follower = is_output.then(|| Follower::new(recogniser.knowledge.clone(), self.is_brief));
        self.lines.begin(margin, record, follower);
    }
}

/// Appends to `text` the log's part of what `write` gives.
fn unpack(container: &mut Option<Container>, write: impl FnOnce(&mut String), text: &mut String) {
    let Some(container) = container else { return write(text) };
    let mut packed = String::new();
    write(&mut packed);
    container.unpack(&packed, false, text);
}

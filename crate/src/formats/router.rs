//! Brings each line to the open report that it continues, or opens a new one.

use std::sync::Arc;

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::open_reports::{Author, OpenReports};
use super::surroundings::Surroundings;
use super::{Closed, Context, Recogniser, amd_trace};
use crate::origin::{Labels, Line, Mark, Splitter};
use crate::scan::{Before, Consumer};

/// The first reports of each kind get a look at the lines before them. For a flood that would cost too much.
const REPORTS_WITH_SURROUNDINGS: u32 = 48;
/// Terminals and mailers wrap lines at widths in this range.
const WRAP_WIDTHS: std::ops::RangeInclusive<usize> = 60..=400;

/// Turns lines into events, and hands those to `out`.
pub struct Router<Out> {
    pub out: Out,
    recogniser: Arc<Recogniser>,
    splitter: Splitter,
    reports: OpenReports,
    opened_by_rule: FxHashMap<usize, u32>,
    half: Option<FirstHalf>,
    /// Whether to be handed lines without a trigger too. Tests check that it changes nothing.
    pub reads_every_line: bool,
}

/// A line that nothing understood, perhaps because its end was wrapped onto the next.
struct FirstHalf {
    text: String,
    raw: String,
    number: u64,
    labels: Labels<'static>,
    host: Option<CompactString>,
}

impl<Out: Closed> Consumer for Router<Out> {
    fn wants_every_line(&self) -> bool {
        self.reads_every_line || !self.reports.is_empty() || self.half.is_some()
    }

    fn line(&mut self, number: u64, raw: &str, before: Before<'_>) {
        let mut splitter = std::mem::take(&mut self.splitter);
        splitter.split(number, raw, |line| self.route(line, raw, before));
        self.splitter = splitter;
    }
}

impl<Out: Closed> Router<Out> {
    pub fn new(recogniser: Arc<Recogniser>, out: Out) -> Self {
        Self {
            out,
            reads_every_line: recogniser.needs_every_line(),
            recogniser,
            splitter: Splitter::default(),
            reports: OpenReports::default(),
            opened_by_rule: FxHashMap::default(),
            half: None,
        }
    }

    pub fn end_file(&mut self) {
        self.half = None;
        self.reports.close_all(&mut self.out);
    }

    fn route(&mut self, line: &Line<'_>, raw: &str, before: Before<'_>) {
        self.reports.tick(&mut self.out);
        let half = self.half.take();
        let was_reading = !self.reports.is_empty();
        let Err(had_trigger) = self.understand(line, raw, None, before) else { return };
        if let Some(half) = half.filter(|half| half.number < line.number && line.labels == Labels::default())
        {
            let labels = Labels { host: half.host.as_deref(), ..half.labels };
            // A terminal wraps anywhere, and a mailer at a space.
            for gap in ["", " "] {
                let text = [&half.text, gap, line.text].concat();
                if self.understand(&Line { text: &text, labels, ..*line }, raw, Some(&half), before).is_ok() {
                    return;
                }
            }
        }
        let width = line.text.len() + if line.labels.mark == Mark::None { 0 } else { 16 };
        if (had_trigger || was_reading) && WRAP_WIDTHS.contains(&width) {
            let Labels { rank, number, padded, pid, host, mark } = line.labels;
            let labels = Labels { rank, number, padded, pid, host: None, mark };
            let (text, raw, host) = (line.text.to_owned(), raw.to_owned(), host.map(Into::into));
            self.half = Some(FirstHalf { text, raw, number: line.number, labels, host });
        }
    }

    /// Continues or opens a report. If neither, says whether the line at least had a trigger.
    fn understand(
        &mut self,
        line: &Line<'_>,
        raw: &str,
        half: Option<&FirstHalf>,
        before: Before<'_>,
    ) -> Result<(), bool> {
        let context = Context { recogniser: &self.recogniser, before, is_wrapped: false };
        let (reports, out, retry) = (&mut self.reports, &mut self.out, half.is_some());
        if reports.offer(line, raw, retry, &context, out) {
            return Ok(());
        }
        if let Some(number) = line.labels.number.filter(|_| reports.unlabelled_expects_numbered_lines()) {
            let whole =
                Line { text: &format!("{number}: {}", line.text), labels: Labels::default(), ..*line };
            if reports.offer(&whole, raw, true, &context, out) {
                return Ok(());
            }
        }
        let found = self.recogniser.recognise(line, &context);
        let author = Author::of(&line.labels);
        let version = found.version.filter(|_| !retry).map(|opened| (0, opened));
        let understood = found.opened.is_some() || version.is_some();
        for (opener, mut opened) in version.into_iter().chain(found.opened) {
            let event = &mut opened.event;
            let seen = self.opened_by_rule.entry(Arc::as_ptr(&event.rule) as usize).or_default();
            *seen = seen.saturating_add(1);
            if *seen <= REPORTS_WITH_SURROUNDINGS {
                event.surroundings = Some(Box::new(Surroundings::of(event, before)));
                if event.rule.traced {
                    event.dispatches = amd_trace::last_dispatches(&event.who, before);
                }
            }
            let mut transcript = reports.transcript();
            if let Some(half) = half {
                event.span.first_line = half.number;
                transcript.push(half.number, &half.raw);
            }
            transcript.push(line.number, raw);
            reports.open(author, opener, opened, transcript, out);
        }
        if understood { Ok(()) } else { Err(found.had_trigger) }
    }
}

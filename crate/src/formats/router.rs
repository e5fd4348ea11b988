//! Brings each line to the open report that it continues, or opens a new one.

use std::sync::Arc;

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::open_reports::{Author, Offer, OpenReports};
use super::surroundings::Surroundings;
use super::{Closed, Context, Recogniser, amd_trace};
use crate::origin::{Labels, Line, Mark};
use crate::scan::{Before, Search};
use crate::text::Memo;

/// The first reports of each kind get a look at the lines before them. For a flood that would cost too much.
const REPORTS_WITH_SURROUNDINGS: u32 = 48;
/// Terminals and mailers wrap lines at widths in this range.
const WRAP_WIDTHS: std::ops::RangeInclusive<usize> = 60..=400;

/// Turns lines into events, and hands those to `out`.
pub struct Router<Out> {
    pub out: Out,
    recogniser: Arc<Recogniser>,
    reports: OpenReports,
    opened_by_rule: FxHashMap<usize, u32>,
    half: Option<Box<FirstHalf>>,
    search: Search,
    trigger_ids: Memo<Vec<usize>>,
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

impl<Out: Closed> Router<Out> {
    pub fn new(recogniser: Arc<Recogniser>, out: Out) -> Self {
        Self {
            out,
            reads_every_line: recogniser.needs_every_line(),
            search: Search::new(recogniser.triggers()),
            recogniser,
            reports: OpenReports::default(),
            opened_by_rule: FxHashMap::default(),
            half: None,
            trigger_ids: Memo::default(),
        }
    }

    /// Whether lines without a trigger are wanted too.
    pub fn wants_every_line(&self) -> bool {
        self.reads_every_line || !self.reports.is_empty() || self.half.is_some()
    }

    pub fn end_file(&mut self) {
        self.half = None;
        self.reports.close_all(&mut self.out);
    }

    /// Takes the next line, which is `raw` or a part of it.
    pub fn route(&mut self, line: &Line<'_>, raw: &str, before: Before<'_>) {
        self.reports.tick(&mut self.out);
        let half = self.half.take();
        let was_reading = !self.reports.is_empty();
        let Err(had_trigger) = self.understand(line, raw, None, before) else { return };
        if let Some(half) = half.filter(|half| half.number < line.number && line.labels.is_empty()) {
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
            let (labels, host) = (line.labels.without_host(), line.labels.host.map(Into::into));
            let (text, raw) = (line.text.to_owned(), raw.to_owned());
            self.half = Some(Box::new(FirstHalf { text, raw, number: line.number, labels, host }));
        }
    }

    /// Continues or opens a report. If neither, says whether the line at least had a trigger.
    #[inline]
    fn understand(
        &mut self,
        line: &Line<'_>,
        raw: &str,
        half: Option<&FirstHalf>,
        before: Before<'_>,
    ) -> Result<(), bool> {
        let context = Context { recogniser: &self.recogniser, before, is_wrapped: false };
        if self
            .reports
            .offer(&Offer { line, raw, is_retry: half.is_some(), context: &context }, &mut self.out)
        {
            return Ok(());
        }
        self.open(line, raw, half, before)
    }

    /// The rest of [`understand`](Self::understand), which most lines of a report do not get to.
    #[inline(never)]
    fn open(
        &mut self,
        line: &Line<'_>,
        raw: &str,
        half: Option<&FirstHalf>,
        before: Before<'_>,
    ) -> Result<(), bool> {
        let context = Context { recogniser: &self.recogniser, before, is_wrapped: false };
        let (reports, out, retry) = (&mut self.reports, &mut self.out, half.is_some());
        if let Some(number) = line.labels.number.filter(|_| reports.unlabelled_expects_numbered_lines()) {
            let whole =
                Line { text: &format!("{number}: {}", line.text), labels: Labels::default(), ..*line };
            if reports.offer(&Offer { line: &whole, raw, is_retry: true, context: &context }, out) {
                return Ok(());
            }
        }
        self.search.adapt_to(before.bytes());
        let ids = self.trigger_ids.of(line.text, |ids| *ids = self.search.ids_in(line.text));
        let found = self.recogniser.recognise_among(ids, line, &context);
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

//! Brings each line to the open report that it continues, or opens a new one.

mod open_reports;

use std::sync::Arc;

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use open_reports::{Author, Offer, OpenReports};
pub use open_reports::{Closed, Transcript};

use super::format::Context;
use super::origin::{Labels, Line, Mark};
use super::recorded::Rows;
use super::scan::{Before, Search};
use super::surroundings::Surroundings;
use super::{Recogniser, amd_trace};
use crate::limits;
use crate::text::Memo;

/// Terminals and mailers wrap lines at widths in this range.
const WRAP_WIDTHS: std::ops::RangeInclusive<usize> = 60..=400;
/// About how wide a tool's own prefix is.
const MARK_WIDTH: usize = 16;

/// Turns lines into events, and hands those to `out`.
pub struct Router<Out> {
    pub out: Out,
    pub recogniser: Arc<Recogniser>,
    reports: OpenReports,
    opened_by_rule: FxHashMap<usize, u32>,
    half: Option<Box<FirstHalf>>,
    trigger_ids: Memo<Vec<usize>>,
    /// Whether to be handed lines without a trigger too. Tests check that it changes nothing.
    pub reads_every_line: bool,
    pub rows: Rows,
}

/// A line that nothing understood, perhaps because its end was wrapped onto the next.
struct FirstHalf {
    text: String,
    raw: String,
    number: u64,
    labels: Labels<'static>,
    host: Option<CompactString>,
}

/// One try at understanding a line.
#[derive(Clone, Copy)]
struct Attempt<'a> {
    line: &'a Line<'a>,
    raw: &'a str,
    before: Before<'a>,
    /// What has been joined to the start of the line.
    half: Option<&'a FirstHalf>,
}

#[derive(PartialEq, Eq)]
enum Understood {
    Yes,
    /// It holds a trigger, and no more.
    Nearly,
    No,
}

impl<Out: Closed> Router<Out> {
    pub fn new(recogniser: Arc<Recogniser>, out: Out) -> Self {
        Self {
            out,
            reads_every_line: recogniser.needs_every_line(),
            reports: OpenReports::new(recogniser.knowledge.clone()),
            recogniser,
            opened_by_rule: FxHashMap::default(),
            rows: Rows::default(),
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
    pub fn route(&mut self, line: &Line<'_>, raw: &str, before: Before<'_>, search: &mut Search) {
        self.reports.tick(&mut self.out);
        let half = self.half.take();
        let was_reading = !self.reports.is_empty();
        let attempt = Attempt { line, raw, before, half: None };
        let understood = self.understand(&attempt, search);
        if understood == Understood::Yes {
            return;
        }
        if let Some(half) = half
            && half.number < line.number
            && line.labels.is_empty()
        {
            let labels = Labels { host: half.host.as_deref(), ..half.labels };
            // A terminal wraps anywhere, and a mailer at a space.
            for gap in ["", " "] {
                let text = [&half.text, gap, line.text].concat();
                let joined =
                    Attempt { line: &Line { text: &text, labels, ..*line }, half: Some(&half), ..attempt };
                if self.understand(&joined, search) == Understood::Yes {
                    return;
                }
            }
        }
        let width = line.text.len() + if line.labels.mark == Mark::None { 0 } else { MARK_WIDTH };
        if (understood == Understood::Nearly || was_reading) && WRAP_WIDTHS.contains(&width) {
            let (labels, host) = (line.labels.without_host(), line.labels.host.map(Into::into));
            let (text, raw) = (line.text.to_owned(), raw.to_owned());
            self.half = Some(Box::new(FirstHalf { text, raw, number: line.number, labels, host }));
        }
    }

    /// Continues or opens a report.
    #[inline]
    fn understand(&mut self, attempt: &Attempt<'_>, search: &mut Search) -> Understood {
        let Attempt { line, raw, before, half } = *attempt;
        let context = &Context::new(&self.recogniser, before);
        if self.reports.offer(&Offer { line, raw, is_retry: half.is_some(), context }, &mut self.out) {
            return Understood::Yes;
        }
        self.open(attempt, search)
    }

    /// The rest of [`understand`](Self::understand), which most lines of a report do not get to.
    #[inline(never)]
    fn open(
        &mut self,
        &Attempt { line, raw, before, half }: &Attempt<'_>,
        search: &mut Search,
    ) -> Understood {
        let context = &Context::new(&self.recogniser, before);
        let (reports, out) = (&mut self.reports, &mut self.out);
        if let Some(number) = line.labels.number.or(line.labels.rank)
            && reports.unlabelled_expects_numbered_lines()
        {
            let text = if line.labels.number.is_some() {
                format!("{number}: {}", line.text)
            } else {
                format!("[{number}] {}", line.text)
            };
            let whole = Line { text: &text, labels: Labels::default(), ..*line };
            if reports.offer(&Offer { line: &whole, raw, is_retry: true, context }, out) {
                return Understood::Yes;
            }
        }
        let triggered = self.trigger_ids.of(line.text, |ids| *ids = search.ids_in(line.text));
        let found = self.recogniser.recognise(triggered, line, context);
        // A version was read from each half already.
        let version = if half.is_some() { None } else { found.version };
        if found.opened.is_none() && version.is_none() {
            return if triggered.is_empty() { Understood::No } else { Understood::Nearly };
        }
        for (opener, mut opened) in version.map(|opened| (0, opened)).into_iter().chain(found.opened) {
            let event = &mut opened.event;
            let seen = self.opened_by_rule.entry(Arc::as_ptr(&event.rule) as usize).or_default();
            *seen = seen.saturating_add(1);
            if *seen <= limits::REPORTS_WITH_SURROUNDINGS {
                event.surroundings = Some(Box::new(Surroundings::of(event, before)));
                if event.rule.matcher.traced {
                    event.gpu.dispatches = amd_trace::last_dispatches(&event.source.who, before);
                }
            }
            self.rows.mark(event, raw, &mut before.lines());
            let mut transcript = reports.transcript();
            for quote in std::mem::take(&mut event.extent.lead) {
                event.extent.span.first_line = event.extent.span.first_line.min(quote.line);
                transcript.push(quote.line, &quote.raw);
            }
            if let Some(half) = half {
                event.extent.span.first_line = event.extent.span.first_line.min(half.number);
                transcript.push(half.number, &half.raw);
            }
            transcript.push(line.number, raw);
            reports.open(Author::of(&line.labels), opener, opened, transcript, out);
        }
        Understood::Yes
    }
}

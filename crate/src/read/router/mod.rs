//! Brings each line to the open report that it continues, or opens a new one.

mod claims;
mod closed;
mod open_reports;

use std::collections::BTreeMap;
use std::sync::Arc;

use compact_str::CompactString;
use rustc_hash::FxHashMap;

pub use closed::{Closed, Transcript};
use open_reports::{Author, Offer, OpenReports};

use super::format::Context;
use super::origin::{Labels, Line, Mark};
use super::recorded::Rows;
use super::scan::{Before, Search};
use super::surroundings::Surroundings;
use super::{Recogniser, amd_trace};
use crate::knowledge::Nature;
use crate::limits;

/// Terminals and mailers wrap lines at widths in this range.
const WRAP_WIDTHS: std::ops::RangeInclusive<usize> = 60..=400;
/// About how wide a tool's own prefix is.
const MARK_WIDTH: usize = 16;

/// Turns one file's lines into events.
pub struct Router {
    pub recogniser: Arc<Recogniser>,
    reports: OpenReports,
    opened_by_rule: FxHashMap<usize, u32>,
    half: Option<Box<FirstHalf>>,
    /// Kept for its buffer.
    trigger_ids: Vec<usize>,
    /// Whether to be handed lines without a trigger too. Tests check that it changes nothing.
    reads_every_line: bool,
    pub rows: Rows,
}

/// A line, and where it stands.
#[derive(Clone, Copy)]
pub struct Printed<'a> {
    pub line: &'a Line<'a>,
    /// The line of the file that it is, or is a part of.
    pub raw: &'a str,
    pub before: &'a Before<'a>,
    /// The openers that have a trigger in it, if they are known already.
    pub triggered: Option<&'a [usize]>,
}

/// A line that nothing understood, perhaps because its end was wrapped onto the next.
struct FirstHalf {
    text: String,
    raw: String,
    number: u64,
    labels: Labels<'static>,
    host: Option<CompactString>,
}

#[derive(PartialEq, Eq)]
enum Understood {
    Yes,
    /// It holds a trigger, and no more.
    Nearly,
    No,
}

impl Router {
    pub fn new(recogniser: Arc<Recogniser>, reads_every_line: bool) -> Self {
        Self {
            reads_every_line: reads_every_line || recogniser.needs_every_line(),
            reports: OpenReports::new(recogniser.knowledge.clone()),
            recogniser,
            opened_by_rule: FxHashMap::default(),
            rows: Rows::default(),
            half: None,
            trigger_ids: Vec::new(),
        }
    }

    /// Whether lines without a trigger are wanted too.
    #[inline]
    pub fn wants_every_line(&self) -> bool {
        self.reads_every_line || !self.reports.is_empty() || self.half.is_some()
    }

    /// Closes every report, and gives the nature of the one that took each of the last lines.
    pub fn end_file(&mut self, out: &mut dyn Closed) -> BTreeMap<u64, Nature> {
        self.reports.close_all(out);
        self.reports.claims.by_line()
    }

    /// Takes the next line.
    #[inline]
    pub fn route(&mut self, printed: &Printed<'_>, search: &mut Search, out: &mut dyn Closed) {
        self.reports.tick(out);
        let half = self.half.take();
        let was_reading = !self.reports.is_empty();
        let (line, understood) = (printed.line, self.understand(printed, None, search, out));
        if understood == Understood::Yes || half.is_some_and(|half| self.join(&half, printed, search, out)) {
            return;
        }
        let width = line.text.len() + if line.labels.mark == Mark::None { 0 } else { MARK_WIDTH };
        if (understood == Understood::Nearly || was_reading) && WRAP_WIDTHS.contains(&width) {
            let (labels, host) = (line.labels.without_host(), line.labels.host.map(Into::into));
            let (text, raw) = (line.text.to_owned(), printed.raw.to_owned());
            self.half = Some(Box::new(FirstHalf { text, raw, number: line.number, labels, host }));
        }
    }

    /// Tries a line as the end of the one before, and gives whether it is.
    #[inline]
    fn join(
        &mut self,
        half: &FirstHalf,
        printed: &Printed<'_>,
        search: &mut Search,
        out: &mut dyn Closed,
    ) -> bool {
        let line = printed.line;
        if half.number >= line.number || !line.labels.is_empty() {
            return false;
        }
        let labels = Labels { host: half.host.as_deref(), ..half.labels };
        // A terminal wraps anywhere, and a mailer at a space.
        ["", " "].into_iter().any(|gap| {
            let text = [&half.text, gap, line.text].concat();
            let joined =
                Printed { line: &Line { text: &text, labels, ..*line }, triggered: None, ..*printed };
            self.understand(&joined, Some(half), search, out) == Understood::Yes
        })
    }

    /// Continues or opens a report. `half` is what has been joined to the start of the line.
    #[inline]
    fn understand(
        &mut self,
        printed: &Printed<'_>,
        half: Option<&FirstHalf>,
        search: &mut Search,
        out: &mut dyn Closed,
    ) -> Understood {
        let context = &Context::new(&self.recogniser, printed.before);
        let offer = Offer { line: printed.line, raw: printed.raw, is_retry: half.is_some(), context };
        if self.reports.offer(&offer, out) { Understood::Yes } else { self.open(printed, half, search, out) }
    }

    /// The rest of [`understand`](Self::understand), which most lines of a report do not get to.
    #[inline]
    fn open(
        &mut self,
        &Printed { line, raw, before, triggered }: &Printed<'_>,
        half: Option<&FirstHalf>,
        search: &mut Search,
        out: &mut dyn Closed,
    ) -> Understood {
        let (context, reports) = (&Context::new(&self.recogniser, before), &mut self.reports);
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
        let triggered = triggered.unwrap_or_else(|| {
            search.put_ids(line.text, &mut self.trigger_ids);
            &self.trigger_ids
        });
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
                event.surroundings = Some(Box::new(Surroundings::of(event, *before)));
                if event.rule.matcher.traced {
                    event.gpu.dispatches = amd_trace::last_dispatches(&event.source.who, *before);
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

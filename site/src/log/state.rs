//! The [`Viewer`]: what the parts of the log viewer share.

use std::collections::BTreeMap;
use std::sync::Arc;

use firstfault::report::Span;
use firstfault_protocol::{CUT, Failure, LineRange, ReadLines};
use leptos::prelude::*;

use super::marks::{Mark, marks_in};
use super::matches::Matches;
use super::rows::{Rows, joined};
use crate::job::Job;
use crate::session::Session;
use crate::worker::Slot;

/// Selects the element that scrolls. It takes the focus from a button in the viewer that is about to go.
pub const FRAME: &str = ".log-frame";
/// Lines shown around evidence, when only evidence is.
const CONTEXT_LINES: u64 = 2;
/// Lines of text kept on the page.
const CACHED_LINES: usize = 4000;
/// A read that is under way is left to finish if it is this near the lines now wanted.
const NEAR_LINES: u64 = 2000;

/// Where the viewer is to move.
#[derive(Clone, Copy, PartialEq)]
pub enum Move {
    /// Brings a run of lines into sight, with some lines above it.
    ToLines(LineRange),
    /// Centres this share of all rows, from 0 to 1.
    ToShare(f64),
}

#[derive(Clone, Copy)]
pub struct Viewer {
    pub job: Job,
    pub file: RwSignal<usize>,
    pub evidence_only: RwSignal<bool>,
    pub wrap: RwSignal<bool>,
    pub marks: Memo<Vec<Mark>>,
    pub rows: Memo<Arc<Rows>>,
    /// A move that the scroller has yet to make.
    pub wanted_move: RwSignal<Option<Move>>,
    /// The first and the last row in sight.
    pub in_sight: RwSignal<(u64, u64)>,
    /// The mark that was clicked.
    pub explained: RwSignal<Option<Mark>>,
    /// Why the worker can no longer serve this job's text. Only the report's excerpts are then shown.
    pub trouble: RwSignal<Option<String>>,
    /// What the process filter last found.
    pub filtered: RwSignal<Option<Arc<Matches>>>,
    /// The same, if it is for the file and the process on show.
    pub process_lines: Memo<Option<Arc<Matches>>>,
    /// A line whose search match the scroller has yet to bring into sight.
    pub match_to_show: StoredValue<Option<u64>>,
    pub reading: Slot,
    pub filtering: Slot,
    /// The filter's closer look at a part of the file.
    pub listing: Slot,
    /// Asks whether the filter keeps the line that a link led to.
    pub checking: Slot,
    /// What long lines are cut around.
    sought: StoredValue<String>,
    unfolded: RwSignal<Vec<(usize, LineRange)>>,
    text: RwSignal<BTreeMap<(usize, u64), String>>,
    last_read: StoredValue<(usize, u64)>,
}

impl Viewer {
    pub fn new(session: Session, job: Job) -> Self {
        let file = RwSignal::new(job.lines.get_untracked().map_or(0, |span| span.file));
        let (evidence_only, trouble) = (RwSignal::new(false), RwSignal::new(None));
        let unfolded = RwSignal::new(Vec::new());
        let marks = Memo::new(move |_| job.with_report(|report| marks_in(report, file.get())));
        let filtered = RwSignal::new(None::<Arc<Matches>>);
        let process_lines = Memo::new(move |_| {
            let found = filtered.get()?;
            let is_current = found.file == file.get() && found.query.process == job.process.get();
            (is_current && trouble.with(Option::is_none)).then_some(found)
        });
        let rows = Memo::new(move |_| {
            // A process with no lines hides none: an empty log would say nothing.
            if let Some(found) = process_lines.get().filter(|found| !found.is_empty()) {
                return found.rows.clone();
            }
            let (diagnosis, file) = (job.diagnosis.get(), file.get());
            let lines = diagnosis.report.files.get(file).map_or(0, |file| file.lines);
            let held = if trouble.with(Option::is_some) {
                LineRange::runs(
                    diagnosis.report.text_of(Span::new(file, 1, lines)).iter().map(|kept| kept.line),
                )
            } else {
                diagnosis.held.get(file).cloned().unwrap_or_default()
            };
            let wanted = if evidence_only.get() {
                let cited = marks.get().into_iter().map(|mark| with_context(lines_of(mark.span)));
                let asked =
                    unfolded.get().into_iter().filter_map(|(of, range)| (of == file).then_some(range));
                joined(cited.chain(asked).collect())
            } else {
                held.clone()
            };
            Arc::new(Rows::with_gaps(lines, &held, &wanted))
        });
        let viewer = Self {
            job,
            file,
            evidence_only,
            wrap: RwSignal::new(true),
            marks,
            rows,
            wanted_move: RwSignal::new(None),
            in_sight: RwSignal::new((0, 0)),
            explained: RwSignal::new(None),
            trouble,
            filtered,
            process_lines,
            match_to_show: StoredValue::new(None),
            reading: Slot::new(),
            filtering: Slot::new(),
            listing: Slot::new(),
            checking: Slot::new(),
            sought: StoredValue::default(),
            unfolded,
            text: RwSignal::default(),
            last_read: StoredValue::new((0, 0)),
        };
        Effect::new(move || {
            if session.death.with(Option::is_some) {
                trouble.set(Some("The analyser has stopped.".to_owned()));
            }
        });
        viewer
    }

    pub fn fail(self, failure: &Failure) {
        if *failure != Failure::Cancelled && self.trouble.with_untracked(Option::is_none) {
            self.trouble.set(Some(failure.to_string()));
        }
    }

    /// Moves to these lines, whatever file they are in and whatever hides them.
    pub fn reveal(self, span: Span) {
        self.checking.cancel();
        let line = span.first_line;
        match self.process_lines.get_untracked().filter(|found| found.file == span.file) {
            Some(found) if found.rows.shows(line) => {}
            Some(found) if found.rows.may_show(line) => self.end_filter_unless_kept(&found, span),
            _ if self.job.process.with_untracked(Option::is_some) => self.job.process.set(None),
            _ => {}
        }
        self.move_to(span);
    }

    /// Where the filter's lines have only been counted, the worker must say whether `span` starts at one.
    fn end_filter_unless_kept(self, filter: &Matches, span: Span) {
        let line = LineRange { first: span.first_line, last: span.first_line };
        self.checking.run(filter.closer_look(line), move |found| match found {
            Ok(found) if found.stretches.is_empty() => {
                self.job.process.set(None);
                self.move_to(span);
            }
            Ok(_) => {}
            Err(failure) => self.fail(&failure),
        });
    }

    /// Moves to these lines, or as near to them as the process filter allows.
    pub fn move_to(self, span: Span) {
        if self.file.get_untracked() != span.file {
            self.file.set(span.file);
        }
        if !self.rows.get_untracked().shows(span.first_line) {
            self.unfold(with_context(lines_of(span)));
        }
        self.match_to_show.set_value(None);
        self.wanted_move.set(Some(Move::ToLines(lines_of(span))));
    }

    /// Shows a file at its first mark, or else at its start.
    pub fn open_file(self, file: usize) {
        self.file.set(file);
        match self.marks.with_untracked(|marks| marks.first().map(|mark| mark.span)) {
            Some(span) => self.move_to(span),
            None => self.wanted_move.set(Some(Move::ToShare(0.0))),
        }
    }

    pub fn unfold(self, range: LineRange) {
        self.unfolded.update(|unfolded| unfolded.push((self.file.get_untracked(), range)));
    }

    /// A line's text, once it is at hand.
    pub fn text_of(self, file: usize, line: u64) -> Option<String> {
        self.text.with(|text| text.get(&(file, line)).cloned()).or_else(|| {
            self.job.with_report(|report| Some(report.text_of(Span::line(file, line)).first()?.text.clone()))
        })
    }

    /// Whether the worker has given this line of the file on show.
    pub fn has_read(self, line: u64) -> bool {
        self.text.with_untracked(|text| text.contains_key(&(self.file.get_untracked(), line)))
    }

    /// Has long lines read again, so that their cuts spare a match of `sought`.
    pub fn cut_lines_around(self, sought: &str) {
        if self.sought.with_value(|last| last != sought) {
            self.sought.set_value(sought.to_owned());
            self.reading.cancel();
            self.text.update(|text| text.retain(|_, words| !words.contains(CUT)));
        }
    }

    /// Asks the worker for those of these lines that are not at hand. It tracks the text, so an effect that
    /// calls it runs until all are.
    pub fn fetch(self, mut lines: Vec<u64>) {
        let file = self.file.get();
        let around = lines.first().copied().unwrap_or(0)..=lines.last().copied().unwrap_or(0);
        self.text.with(|text| lines.retain(|&line| !text.contains_key(&(file, line))));
        let (Some(&first), None) = (lines.first(), self.trouble.get()) else { return self.reading.cancel() };
        let (busy_file, busy_line) = self.last_read.get_value();
        if self.reading.is_busy() && busy_file == file && busy_line.abs_diff(first) < NEAR_LINES {
            return;
        }
        self.last_read.set_value((file, first));
        let ranges = LineRange::runs(lines.iter().copied());
        self.reading.run(
            ReadLines { file, ranges, sought: self.sought.get_value() },
            move |read| match read {
                Ok(read) => self.text.update(|text| {
                    if text.len() > CACHED_LINES {
                        text.retain(|(of, line), _| *of == file && around.contains(line));
                    }
                    // A line that did not come is not asked for again.
                    let blank = lines.into_iter().map(|line| (line, String::new()));
                    for (line, words) in blank.chain(read) {
                        text.insert((file, line), words);
                    }
                }),
                Err(failure) => self.fail(&failure),
            },
        );
    }
}

fn lines_of(span: Span) -> LineRange {
    LineRange { first: span.first_line, last: span.last_line }
}

fn with_context(range: LineRange) -> LineRange {
    LineRange { first: range.first.saturating_sub(CONTEXT_LINES), last: range.last + CONTEXT_LINES }
}

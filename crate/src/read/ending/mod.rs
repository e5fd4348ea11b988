//! How a file ends, in the lines that no rule or format claimed.
//!
//! Each such [`Row`] is ordinary work, an epilogue, or part of a `passage` that sounds like a failure. A passage
//! becomes an event with the [`Signs`] around it, for `diagnose` to weigh.

mod passage;
mod row;

use std::collections::BTreeMap;

use super::Recogniser;
use super::event::Event;
use super::format::Context;
use super::origin::Line;
use super::router::Transcript;
use super::scan::Before;
use super::tone::Tone;
use super::wording::{identify, locate};
use crate::knowledge::{Cue, Nature};
use crate::limits;
use crate::text::{Order, stable_words};
use passage::Passage;
use row::Row;

/// A stop with no more than this many lines of work before it follows a passage directly.
const NEXT_WORK: usize = 2;
/// A sign-off is among this many last lines.
const SIGN_OFF_LINES: usize = 4;

/// What may show whether a passage is the reason that the run stopped.
#[derive(Clone, Debug)]
pub struct Signs {
    pub tone: Tone,
    /// It starts as error messages do: `prog: `, `[function] `, `file:line: `.
    pub has_source: bool,
    pub is_boxed: bool,
    /// An entry of some pack knows its words.
    pub is_known: bool,
    /// It says that the program failed, and not why.
    pub is_banner: bool,
    /// Lines of ordinary output after its last occurrence.
    pub work_after: usize,
    /// Those between its first occurrence and its last.
    pub work_among_repeats: usize,
    /// The program, its launcher or its shell says next that it stopped.
    pub stop_follows: bool,
    /// That stop blames the warnings.
    pub is_blamed: bool,
    /// It says itself that the program gives up, or a banner next does.
    pub is_announced: bool,
    pub ending_follows: bool,
    /// Ordinary output lies between it and that ending.
    pub has_work_before_ending: bool,
    pub convergence_follows: bool,
}

impl Signs {
    /// Whether its words or its shape mark it as an error, wherever it stands.
    pub fn is_explicit(&self) -> bool {
        self.has_source
            || self.is_known
            || self.tone.has_any(&[Cue::ErrorLabel, Cue::GaveUp, Cue::Errno])
            || self.tone.has_firm_class()
    }
}

/// What the last lines of a file hold.
#[derive(Default)]
pub struct Ending {
    /// The passages, and the program's own word that it reached its end.
    pub reports: Vec<(Event, Transcript)>,
    /// The numbers of the last lines of ordinary output, in order.
    pub work: Vec<u64>,
    /// The first line of each passage that is no warning.
    pub alarming: Vec<u64>,
    pub first_line: u64,
}

impl Ending {
    /// `lines` are nearest the end first. `claims` gives the nature of the report that took a line.
    pub fn of<'a>(
        lines: impl Iterator<Item = (u64, &'a str)>,
        claims: &BTreeMap<u64, Nature>,
        recogniser: &Recogniser,
        before: Before<'a>,
    ) -> Self {
        let context = &Context::new(recogniser, &before);
        let mut rows = Row::all(lines, claims, context);
        let passages = passage::find(&mut rows);
        let around = Around::of(&rows, &passages);
        let mut ending = Self { first_line: rows.first().map_or(0, |row| row.number), ..Self::default() };
        for repeats in distinct(&passages) {
            let signs = around.signs(&repeats);
            for passage in repeats {
                ending.reports.push(report(passage, &signs, &around, context));
            }
        }
        if let Some(row) = around.last_ending.or_else(|| sign_off(&rows, &passages)).map(|index| &rows[index])
        {
            let mut transcript = Transcript::default();
            transcript.push(row.number, row.raw);
            ending.reports.push((*context.event("ending", &row.line()), transcript));
        }
        let work = &around.work[around.work.len().saturating_sub(limits::WORK_LINES)..];
        ending.work = work.iter().map(|&index| rows[index].number).collect();
        let alarming = passages.iter().filter(|passage| !passage.tone.is_logged_low());
        ending.alarming = alarming.map(|passage| rows[passage.rows[0]].number).collect();
        ending
    }
}

/// The row with which the program took its leave, if nothing just before that sounds wrong.
fn sign_off(rows: &[Row<'_>], passages: &[Passage]) -> Option<usize> {
    let mut last = (0..rows.len()).rev().filter(|&index| !rows[index].is_drawing()).take(SIGN_OFF_LINES);
    let index = last.find(|&index| rows[index].signs_off())?;
    let is_near = |passage: &Passage| passage.last_row() + limits::TAIL_LINES >= index;
    let is_in_doubt = passages.iter().any(|passage| is_near(passage) && passage.tone.is_alarming());
    (!is_in_doubt).then_some(index)
}

/// The passages, each with its repeats. Of very many, those in the middle are left out.
fn distinct(passages: &[Passage]) -> Vec<Vec<&Passage>> {
    let mut by_words: BTreeMap<Vec<&str>, Vec<&Passage>> = BTreeMap::new();
    for passage in passages {
        by_words.entry(stable_words(&passage.message).collect()).or_default().push(passage);
    }
    let mut groups: Vec<_> = by_words.into_values().collect();
    groups.order_by(|repeats| repeats.last().map(|passage| passage.rows[0]));
    if groups.len() > limits::PASSAGES {
        groups.drain(limits::PASSAGES / 2..groups.len() - limits::PASSAGES / 2);
    }
    groups
}

/// Where things stand among the rows, by index.
struct Around<'a> {
    rows: &'a [Row<'a>],
    work: Vec<usize>,
    stops: Vec<usize>,
    last_ending: Option<usize>,
    last_convergence: Option<usize>,
}

impl<'a> Around<'a> {
    fn of(rows: &'a [Row<'a>], passages: &[Passage]) -> Self {
        let deaths = (0..rows.len()).filter(|&index| rows[index].reports_a_death());
        let banners = passages.iter().filter(|passage| passage.is_a_stop()).map(|passage| passage.head);
        let mut stops: Vec<_> = deaths.chain(banners).collect();
        stops.sort_unstable();
        Self {
            rows,
            work: (0..rows.len()).filter(|&index| rows[index].is_work()).collect(),
            stops,
            last_ending: rows.iter().rposition(Row::is_ending),
            last_convergence: rows.iter().rposition(|row| row.tone.has_converged()),
        }
    }

    fn work_between(&self, first: usize, last: usize) -> usize {
        self.work
            .partition_point(|&at| at < last)
            .saturating_sub(self.work.partition_point(|&at| at <= first))
    }

    fn stop_after(&self, passage: &Passage) -> Option<&'a Row<'a>> {
        let &stop = self.stops.get(self.stops.partition_point(|&at| at <= passage.last_row()))?;
        (self.work_between(passage.last_row(), stop) <= NEXT_WORK).then(|| &self.rows[stop])
    }

    fn signs(&self, repeats: &[&Passage]) -> Signs {
        let (first, last) = (repeats[0], repeats[repeats.len() - 1]);
        let (end, stop) = (last.last_row(), self.stop_after(last));
        Signs {
            tone: first.tone,
            has_source: self.rows[first.head].has_source(),
            is_boxed: self.rows[first.head].is_boxed(),
            is_known: false,
            is_banner: first.is_banner,
            work_after: self.work_between(end, self.rows.len()),
            work_among_repeats: self.work_between(first.last_row(), end),
            stop_follows: stop.is_some(),
            is_blamed: stop.is_some_and(|stop| stop.tone.has(Cue::BlamesWarnings)),
            is_announced: first.tone.has(Cue::Banner)
                || stop.is_some_and(|stop| stop.claim.is_none() && stop.tone.has(Cue::Banner)),
            has_work_before_ending: self.last_ending.is_some_and(|ending| self.work_between(end, ending) > 0),
            ending_follows: self.last_ending > Some(end),
            convergence_follows: self.last_convergence > Some(end),
        }
    }
}

fn report(
    passage: &Passage,
    signs: &Signs,
    around: &Around<'_>,
    context: &Context<'_>,
) -> (Event, Transcript) {
    let rows = || passage.rows.iter().map(|&index| &around.rows[index]);
    let first = &around.rows[passage.rows[0]];
    let mut event =
        context.event("guess", &Line { number: first.number, ..around.rows[passage.head].line() });
    event.set_message(&passage.message);
    let is_marked = passage.tone.has(Cue::ErrorLabel) || (signs.is_boxed && signs.stop_follows);
    let is_marked = is_marked && !passage.tone.has(Cue::Banner);
    event.gist.class = Some(passage.tone.class_as_a_reason(is_marked));
    event.signs = Some(Box::new(signs.clone()));
    let mut transcript = Transcript::default();
    for row in rows() {
        identify(&mut event, &row.line());
        locate(&mut event, &row.line());
        transcript.push(row.number, row.raw);
        event.extent.span.last_line = row.number;
    }
    // A banner is no finding of its own, so it is cited here.
    if let Some(banner) = around.stop_after(passage).filter(|stop| stop.claim.is_none()) {
        transcript.push(banner.number, banner.raw);
        // A program's last word may sum up what its library complained of.
        if banner.has_source() && banner.tone.class.is_some() {
            event.set_message(&format!("{} {}", passage.message, banner.words()));
        }
    }
    (*event, transcript)
}

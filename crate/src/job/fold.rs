//! Repeats of one report, folded into an exemplar and mergeable summaries.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use compact_str::CompactString;

use super::gpu::GpuSummary;
use super::pile::Pile;
use super::{Bond, Tie};
use crate::limits::{PROCESSES, REPEAT_SPANS};
use crate::read::{Event, Who};
use crate::report::{Rank, RankSet, Span};

#[derive(Clone, Debug)]
pub struct Fold {
    /// The first occurrence, whole.
    pub event: Event,
    pub count: u64,
    /// The first few occurrences, in order.
    pub spans: Vec<Span>,
    pub last: Span,
    /// Empty until the job has been read.
    pub ranks: RankSet,
    /// The same until then.
    pub(super) arrivals: Pile,
    /// Leading `N:` labels, until the job has decided whether they are ranks.
    pub(super) labels: Pile,
    /// Where its ranks are, as far as the job had room for that. A merge does not add to them.
    pub rank_lines: Vec<RankLine>,
    /// The first processes that reported it.
    pub processes: Vec<Process>,
    pub hosts: BTreeSet<CompactString>,
    pub gpu: GpuSummary,
    /// Where the job shows the program whose entry explains it, if that is not in its own lines.
    pub program_shown_at: Option<Span>,
    /// For a row of a record: whether it is about this job.
    pub tie: Option<Tie>,
    /// Whether a run that worked printed it too.
    pub is_familiar: bool,
}

/// One process's part in a fold.
#[derive(Clone, Debug)]
pub struct Process {
    pub who: Who,
    /// Where it first made the report.
    pub first: Span,
    pub count: u64,
}

/// The line on which a run of ranks first made a report, or was listed in one.
#[derive(Clone, Debug)]
pub struct RankLine {
    pub ranks: RangeInclusive<u32>,
    pub line: Span,
}

impl Fold {
    /// A fold with this exemplar, to which no occurrence has been added yet.
    pub fn of(event: &Event) -> Self {
        Self {
            event: event.clone(),
            count: 0,
            spans: Vec::new(),
            last: event.extent.span,
            ranks: RankSet::default(),
            arrivals: Pile::default(),
            labels: Pile::default(),
            rank_lines: Vec::new(),
            processes: Vec::new(),
            hosts: BTreeSet::new(),
            gpu: GpuSummary::default(),
            program_shown_at: None,
            tie: None,
            is_familiar: false,
        }
    }

    /// Adds an occurrence, but for its ranks.
    #[inline]
    pub fn add(&mut self, event: &Event) {
        self.count += 1;
        self.add_span(event.extent.span);
        self.add_process(&event.source.who, event.extent.span, 1);
        self.gpu.add(event);
    }

    /// `file_rank` is the rank that the name of the event's file gives.
    #[inline]
    pub fn add_ranks(&mut self, event: &Event, file_rank: Option<Rank>) {
        match (event.source.who.rank, event.source.who.label) {
            (None, Some(label)) => self.labels.add(Some(label), &RankSet::default()),
            (rank, _) => self.arrivals.add(rank.or(file_rank), &event.source.ranks),
        }
    }

    /// How many ranges of ranks it has been given.
    #[inline]
    pub fn rank_ranges(&self) -> usize {
        self.arrivals.size() + self.labels.size()
    }

    /// Remembers the line of the ranks that `event` is about to add. Gives how much of `room` that took.
    #[inline]
    pub fn note_rank_lines(&mut self, event: &Event, file_rank: Option<Rank>, room: usize) -> usize {
        let (source, span) = (&event.source, event.extent.span);
        let Some(rank) = source.who.rank.or(source.who.label).or(file_rank) else { return 0 };
        let line = Span::line(span.file, span.first_line);
        let listed = self.arrivals.new_among(&source.ranks);
        let is_new = !self.arrivals.contains(rank) && !self.labels.contains(rank);
        let own = [(rank.0, rank.0)];
        let ranges = if listed.is_empty() && is_new { &own } else { listed.ranges() };
        for &(first, last) in ranges.iter().take(room) {
            self.rank_lines.push(RankLine { ranks: first..=last, line });
        }
        ranges.len().min(room)
    }

    /// Takes in another fold of the same fault, and keeps this one's exemplar.
    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.is_familiar &= other.is_familiar;
        for &span in other.spans.iter().chain([&other.last]) {
            self.add_span(span);
        }
        self.ranks.merge(&other.ranks);
        for process in &other.processes {
            self.add_process(&process.who, process.first, process.count);
        }
        self.gpu.merge(&other.gpu);
    }

    /// Where the fault was first reported, which after a merge need not be the exemplar's place.
    pub fn first(&self) -> Span {
        self.spans.first().copied().unwrap_or(self.event.extent.span)
    }

    /// Whether it is a row of a record that is about something else.
    pub fn is_set_aside(&self) -> bool {
        self.tie.as_ref().is_some_and(|tie| matches!(tie.bond, Bond::Other(_)))
    }

    pub fn reporters(&self) -> impl Iterator<Item = &Who> + Clone {
        self.processes.iter().map(|process| &process.who)
    }

    /// Whether more processes reported it than `processes` holds.
    pub fn has_more_processes(&self) -> bool {
        self.processes.len() == PROCESSES
    }

    #[inline]
    fn add_span(&mut self, span: Span) {
        self.last = self.last.max(span);
        if let Err(at @ ..REPEAT_SPANS) = self.spans.binary_search(&span) {
            self.spans.insert(at, span);
            self.spans.truncate(REPEAT_SPANS);
        }
    }

    #[inline]
    fn add_process(&mut self, who: &Who, span: Span, count: u64) {
        if self.hosts.len() < PROCESSES {
            self.hosts.extend(who.host.clone());
        }
        if self.has_more_processes() {
            return;
        }
        // Without a name, each file may be another process's.
        let is_same =
            |known: &Process| known.who == *who && (known.first.file == span.file || who.pid.is_some());
        match self.processes.iter_mut().find(|known| is_same(known)) {
            Some(known) => (known.first, known.count) = (span.min(known.first), known.count + count),
            None => self.processes.push(Process { who: who.clone(), first: span, count }),
        }
    }
}

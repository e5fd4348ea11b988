//! Everything read of one job, in bounded memory.
//!
//! A [`Job`] folds each [`Event`] into a [`Fold`] as it arrives, and keeps the text of what it may cite.
//! [`Job::finish`] then decides which labels are ranks, and joins pid, rank and host.

mod cited;
mod fold;
mod identity;

use std::collections::BTreeMap;

use compact_str::CompactString;
use rustc_hash::FxHashMap;

pub use cited::Cited;
pub use fold::Fold;

use crate::formats::{Closed, Event, Transcript, Who};
use crate::knowledge::Nature;
use crate::limits;
use crate::order::Order;
use crate::report::{RankSet, Span};

/// One input file.
#[derive(Clone, Debug, Default)]
pub struct File {
    pub name: String,
    pub lines: u64,
    /// What its name says of its author.
    pub who: Who,
    /// Where its last few dozen non-blank lines start. A message before that was outlived by the run.
    pub tail_start: u64,
    /// Where its last few non-blank lines start.
    pub ending_start: u64,
    /// Its last lines that read like failures, and its very last ones.
    pub worth_reading: Vec<u64>,
    /// Whether lines were left out on purpose.
    pub has_gaps: bool,
}

#[derive(Default)]
pub struct Job {
    pub files: Vec<File>,
    /// After [`finish`](Self::finish), in order of first occurrence.
    pub folds: Vec<Fold>,
    /// The ranks seen on each host.
    pub hosts: BTreeMap<CompactString, RankSet>,
    pub cited: Cited,
    /// Limits reached, and other trouble with the input.
    pub warnings: Vec<String>,
    fold_by_key: FxHashMap<u64, usize>,
    distinct: FxHashMap<Nature, usize>,
    labels: identity::LabelEvidence,
}

impl Closed for Job {
    fn closed(&mut self, event: &mut Event, transcript: &Transcript) {
        event.span.file = self.files.len().saturating_sub(1);
        self.labels.note(event);
        self.note_host(event);
        let mut key = fold::key(event);
        let is_full =
            self.distinct.get(&event.nature).is_some_and(|&count| count >= limits::DISTINCT_REPORTS);
        if is_full && !self.fold_by_key.contains_key(&key) {
            // Each rule still gets a fold, so that a flood cannot hide a different fault after it.
            key = fold::coarse_key(event);
            if !self.fold_by_key.contains_key(&key) && event.nature != Nature::Context {
                self.warn(format!(
                    "The log has more than {} distinct reports of one kind. The first are listed, and the rest only counted.",
                    limits::DISTINCT_REPORTS
                ));
            }
        }
        match self.fold_by_key.get(&key) {
            Some(&index) => {
                self.folds[index].add(event);
                // Reports close in any order, and the exemplar is the one that began first.
                if event.span < self.folds[index].event.span {
                    self.keep_text(event, transcript);
                    self.folds[index].event = event.clone();
                }
            }
            None => {
                self.keep_text(event, transcript);
                *self.distinct.entry(event.nature).or_default() += 1;
                self.fold_by_key.insert(key, self.folds.len());
                self.folds.push(Fold::new(event));
            }
        }
    }
}

impl Job {
    pub fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn finish(&mut self) {
        self.fold_by_key = FxHashMap::default();
        self.folds.order_by(|fold| fold.event.span);
        identity::resolve(self);
        if self.folds.iter().any(|fold| fold.ranks.ranges().len() >= limits::RANK_RANGES) {
            self.warn(format!(
                "A set of ranks has more than {} separate ranges, and lacks the rest.",
                limits::RANK_RANGES
            ));
        }
        if self.folds.iter().flat_map(|fold| &fold.event.stacks.all).any(|stack| stack.omitted > 0) {
            self.warn(format!("A stack has more than {} frames. The innermost are kept.", limits::FRAMES));
        }
        if self.hosts.len() >= limits::HOSTS {
            self.warn(format!(
                "The log names more than {} hosts. Ranks on the rest are shown without one.",
                limits::HOSTS
            ));
        }
    }

    fn note_host(&mut self, event: &Event) {
        let (Some(host), Some(rank)) = (&event.who.host, event.who.rank) else { return };
        if self.hosts.len() < limits::HOSTS || self.hosts.contains_key(host) {
            let ranks = self.hosts.entry(host.clone()).or_default();
            fold::add_ranks(ranks, Some(rank), &event.ranks);
        }
    }

    fn keep_text(&mut self, event: &mut Event, transcript: &Transcript) {
        let file = event.span.file;
        let around = event.surroundings.iter().flat_map(|around| {
            around.context.iter().chain(&around.reason).chain(&around.last_words).chain(&around.divergence)
        });
        let traced = event.dispatches.iter().flat_map(|dispatch| &dispatch.lines);
        let quotes = around.chain(traced).map(|quote| (quote.line, quote.raw.as_str()));
        transcript
            .lines()
            .chain(quotes)
            .for_each(|(line, raw)| self.cited.keep(event.nature, file, line, raw));
        for line in [event.span.first_line].into_iter().chain(transcript.lines().map(|(line, _)| line)) {
            match event.lines.last_mut() {
                // A blank or foreign line or two do not break the run.
                Some(run) if line <= run.last_line + 3 => run.last_line = line.max(run.last_line),
                _ => event.lines.push(Span::line(file, line)),
            }
        }
    }
}

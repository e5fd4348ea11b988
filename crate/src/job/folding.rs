//! Folds each report into the job as it closes, within the limits on what is kept.

use super::bulk::Bulk;
use super::{Fold, Job, key};
use crate::knowledge::{Cue, Nature, Topic};
use crate::limits;
use crate::read::{Closed, Event, Transcript};
use crate::report::Span;

/// A blank or foreign line or two do not break a run of a report's lines.
const RUN_STEP: u64 = 3;

impl Closed for Job {
    #[inline]
    fn closed(&mut self, mut event: Box<Event>, transcript: &Transcript) {
        self.fold_in(&mut event, transcript);
    }
}

impl Job {
    #[inline]
    pub(super) fn fold_in(&mut self, event: &mut Event, transcript: &Transcript) {
        event.extent.span.file = self.files.len().saturating_sub(1);
        if let Some(row) = &mut event.recorded {
            self.rows.count(row, event.gist.nature);
            row.file = event.extent.span.file;
        }
        if event.rule.meaning.tells == Some(Topic::Dump) {
            return self.take_dump(event, transcript);
        }
        // Most passages are nothing, and may be the items of a numbered list.
        if event.signs.as_ref().is_none_or(|signs| signs.tone.has(Cue::ErrorLabel)) {
            self.labels.note(event);
        }
        self.note_host(event);
        if event.recorded.as_ref().is_some_and(|row| row.is_unread) && event.gist.nature != Nature::Completed
        {
            self.warn(format!(
                "The records have more than {} rows that report trouble. The rest could not be matched to the job.",
                limits::RECORD_ROWS
            ));
        }
        let index = self.fold_for(event, transcript);
        self.add_occurrence(index, event);
    }

    /// The index of the fold that `event` belongs to, which may be a new one.
    #[inline]
    fn fold_for(&mut self, event: &mut Event, transcript: &Transcript) -> usize {
        // Rows have a limit of their own, so that other jobs' cannot crowd out this one's reports.
        let is_counted = event.recorded.as_ref().is_none_or(|row| row.is_unread);
        let is_full = is_counted
            && self.distinct.get(&event.gist.nature).is_some_and(|&count| count >= limits::DISTINCT_REPORTS);
        let mut key = key::fine(event);
        let mut known = self.fold_by_key.get(&key).copied();
        if known.is_none() && (is_full || self.is_too_bulky(event)) {
            // Each rule still gets a fold, so that a flood cannot hide a different fault after it.
            key = key::coarse(event);
            known = self.fold_by_key.get(&key).copied();
            if known.is_none() && event.gist.nature != Nature::Context {
                let most = if is_full {
                    format!("{} distinct reports", limits::DISTINCT_REPORTS)
                } else {
                    format!("{} MB of distinct stacks in reports", limits::STACKS_BYTES >> 20)
                };
                self.warn(format!(
                    "The log has more than {most} of one kind. The first are listed, and the rest only counted."
                ));
            }
        }
        match known {
            Some(index) => {
                // Reports close in any order, and the exemplar is the one that began first.
                if event.extent.span < self.folds[index].event.extent.span && !self.is_too_bulky(event) {
                    self.keep_bulk(event);
                    self.keep_text(event, transcript);
                    let mut former = std::mem::replace(&mut self.folds[index].event, event.clone());
                    let kept = self.bulk.entry(former.gist.nature).or_default();
                    *kept = kept.saturating_sub(Bulk::trim(&mut former).bytes);
                }
                index
            }
            None => {
                self.keep_bulk(event);
                self.keep_text(event, transcript);
                *self.distinct.entry(event.gist.nature).or_default() += usize::from(is_counted);
                self.fold_by_key.insert(key, self.folds.len());
                self.folds.push(Fold::of(event));
                self.folds.len() - 1
            }
        }
    }

    #[inline]
    fn add_occurrence(&mut self, index: usize, event: &Event) {
        let (fold, file_rank) = (&mut self.folds[index], self.files.last().and_then(|file| file.who.rank));
        let room = limits::RANK_LINES - self.rank_lines_kept;
        if room > 0 && !matches!(event.gist.nature, Nature::Context | Nature::Completed | Nature::Noise) {
            self.rank_lines_kept += fold.note_rank_lines(event, file_rank, room);
        }
        fold.add(event);
        // A report that comes after a flood must still get its few ranks.
        let is_crowded = self.rank_ranges_kept >= limits::JOB_RANK_RANGES;
        let had = fold.rank_ranges();
        if had < if is_crowded { limits::FEW_RANK_RANGES } else { limits::RANK_RANGES } {
            fold.add_ranks(event, file_rank);
            self.rank_ranges_kept = self.rank_ranges_kept + fold.rank_ranges() - had;
        } else {
            let who = &event.source.who;
            self.lacks_ranks |= who.rank.or(who.label).or(file_rank).is_some();
        }
    }

    fn note_host(&mut self, event: &Event) {
        let (Some(host), Some(rank)) = (&event.source.who.host, event.source.who.rank) else { return };
        if self.hosts.len() < limits::HOSTS || self.hosts.contains_key(host) {
            let ranks = self.hosts.entry(host.clone()).or_default();
            if ranks.ranges().len() < limits::FEW_RANK_RANGES {
                ranks.insert(rank);
                for &(first, last) in event.source.ranks.ranges().iter().take(limits::FEW_RANK_RANGES) {
                    ranks.insert_range(first, last);
                }
            } else if !ranks.contains(rank) {
                self.warn(format!(
                    "The ranks on one host have more than {} separate ranges. The rest are shown without a host.",
                    limits::FEW_RANK_RANGES
                ));
            }
        }
    }

    fn is_too_bulky(&self, event: &Event) -> bool {
        Bulk::is_in(event)
            && self.bulk.get(&event.gist.nature).is_some_and(|&bytes| bytes >= limits::STACKS_BYTES)
    }

    fn keep_bulk(&mut self, event: &mut Event) {
        let Bulk { bytes, is_cut } = Bulk::trim(event);
        *self.bulk.entry(event.gist.nature).or_default() += bytes;
        if is_cut {
            self.warn(format!(
                "A report has more than {} kB of names. Only the start of each further one is shown.",
                limits::REPORT_NAMES_BYTES >> 10
            ));
        }
    }

    fn keep_text(&mut self, event: &mut Event, transcript: &Transcript) {
        let file = event.extent.span.file;
        let around = event.surroundings.iter().flat_map(|around| around.quotes());
        let traced = event.gpu.dispatches.iter().flat_map(|dispatch| &dispatch.lines);
        let quotes = around.chain(traced).map(|quote| (quote.line, quote.raw.as_str()));
        let headings =
            event.recorded.iter().flat_map(|row| &row.headings).map(|(line, raw)| (*line, raw.as_str()));
        // Most rows are other jobs', and must not use up the text of this one's faults.
        let nature = if event.recorded.is_some() { Nature::Noise } else { event.gist.nature };
        for (line, raw) in transcript.lines().chain(quotes).chain(headings) {
            self.cited.keep(nature, file, line, raw);
        }
        for line in [event.extent.span.first_line].into_iter().chain(transcript.lines().map(|(line, _)| line))
        {
            match event.extent.lines.last_mut() {
                Some(run) if line <= run.last_line + RUN_STEP => run.last_line = line.max(run.last_line),
                _ => event.extent.lines.push(Span::line(file, line)),
            }
        }
    }
}

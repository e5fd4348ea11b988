//! Takes in the end of a file: its passages, where its tail begins, and what in it is worth reading.

use std::collections::BTreeMap;

use super::{File, Fold, Job};
use crate::evidence::Record;
use crate::knowledge::Nature;
use crate::limits;
use crate::read::progress::Follower;
use crate::read::scan::Before;
use crate::read::{Ending, Keeper, Log, Recogniser, Rows};

impl File {
    /// How many lines of ordinary output lie between two lines, up to [`limits::WORK_LINES`].
    pub fn work_between(&self, first: u64, last: u64) -> usize {
        let after = |line: u64| self.work.len() - self.work.partition_point(|&work| work <= line);
        if after(first) == limits::WORK_LINES {
            limits::WORK_LINES
        } else {
            after(first).saturating_sub(after(last))
        }
    }

    /// Whether the very next output after a line reads like a failure.
    pub fn is_trouble_next(&self, line: u64) -> bool {
        self.alarming.contains(&(line + 1))
    }

    pub fn work_after(&self, line: u64) -> usize {
        self.work_between(line, u64::MAX)
    }
}

impl Job {
    /// Takes what is left of the current file, whose reports have all been closed.
    pub fn end_file(&mut self, log: &mut Log, recogniser: &Recogniser) {
        let (index, ending, readings) = (self.files.len() - 1, log.ending.take(), log.readings.take());
        let (file, form, end) = (&mut self.files[index], &log.form, log.end());
        (file.record, file.has_gaps, file.lines) = (form.record, form.has_gaps, log.scanner.lines_ended());
        file.is_digest = form.is_digest;
        if let Some(sample) = &form.sample {
            self.note_labels(&mut sample.lines(), end.splitter());
        }
        if let Some(ending) = ending {
            self.take_ending(ending, end, recogniser);
        }
        self.keep_ends(log);
        if self.cited.is_whole {
            for (number, raw) in end.lines() {
                self.cited.keep_whole(index, number, raw);
            }
        }
        if let Some(mut readings) = readings {
            // A file that was read beside the earlier ones could not know that they would use up the budget.
            if self.follows_briefly() && !log.is_brief {
                readings = Follower::new(recogniser.knowledge.clone(), true).finish(end);
            }
            self.take_readings(&readings, &recogniser.knowledge);
        }
    }

    /// Whether progress is now followed only at the end of a file.
    pub fn follows_briefly(&self) -> bool {
        self.progress.bytes_read >= limits::PROGRESS_JOB_BYTES
    }

    fn take_ending(&mut self, ending: Ending, end: Before<'_>, recogniser: &Recogniser) {
        let index = self.files.len() - 1;
        let earlier = self.before_early_stop(ending.first_line, recogniser, end).unwrap_or_default();
        let is_kernels = |fold: &Fold| {
            fold.last.file == index
                && fold.event.recorded.as_ref().is_some_and(|row| row.keeper == Keeper::Kernel)
        };
        // Beside the kernel's known lines, those that are stamped alike are its own too.
        let record = self.files[index].record;
        let mut rows =
            Rows::in_file(record.or_else(|| self.folds.iter().any(is_kernels).then_some(Record::Dmesg)));
        for (mut event, transcript) in earlier.reports.into_iter().chain(ending.reports) {
            if let Some((number, raw)) = transcript.lines().next() {
                rows.mark(&mut event, raw, &mut end.lines().skip_while(|(line, _)| *line >= number));
            }
            self.fold_in(&mut event, &transcript);
        }
        self.files[index].work = ending.work;
        self.files[index].alarming = ending.alarming;
        self.note_tail(end);
        self.note_labels(&mut end.lines().map(|(_, raw)| raw), end.splitter());
    }

    /// The other ranks' complaints may push the first stop, and its reason, out of the file's last lines.
    fn before_early_stop(&self, end_starts: u64, recogniser: &Recogniser, end: Before<'_>) -> Option<Ending> {
        let file = self.files.len() - 1;
        let events =
            || self.folds.iter().map(|fold| &fold.event).filter(|event| event.extent.span.file == file);
        let stops = events().filter(|event| matches!(event.gist.nature, Nature::Abort | Nature::Launcher));
        let stop = stops.min_by_key(|event| event.extent.span)?;
        let (stop_line, lines) = (stop.extent.span.first_line, &stop.surroundings.as_ref()?.last_words);
        if stop_line > end_starts {
            return None;
        }
        let mut claims = BTreeMap::new();
        claims.insert(stop_line, stop.gist.nature);
        for quote in lines {
            let owner =
                events().find(|event| event.extent.lines.iter().any(|run| run.contains(file, quote.line)));
            claims.extend(owner.map(|event| (quote.line, event.gist.nature)));
        }
        let earlier = lines.iter().map(|quote| (quote.line, quote.raw.as_str()));
        let with_stop = [(stop_line, stop.words.headline.as_str())].into_iter().chain(earlier);
        Some(Ending::of(with_stop, &claims, recogniser, end))
    }

    fn note_tail(&mut self, end: Before<'_>) {
        let (index, mut splitter) = (self.files.len() - 1, end.splitter());
        let file = &mut self.files[index];
        let worded = end.lines().filter(|&(number, raw)| {
            let mut has_text = false;
            splitter.split(number, raw, |_| has_text = true);
            has_text
        });
        for (back, (number, raw)) in worded.take(limits::WORTH_READING_REACH).enumerate() {
            if back < limits::TAIL_LINES {
                file.tail_start = number;
            }
            if back < limits::ENDING_LINES {
                file.ending_start = number;
            }
            let has_room = file.worth_reading.len() < limits::WORTH_READING_OF_ONE;
            if back < limits::LAST_LINES || (has_room && file.alarming.contains(&number)) {
                file.worth_reading.push(number);
                self.cited.keep(Nature::Completed, index, number, raw);
            }
        }
    }
}

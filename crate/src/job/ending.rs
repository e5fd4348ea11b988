//! Takes in the end of a file: its passages, where its tail begins, and what in it is worth reading.

use std::collections::{BTreeMap, VecDeque};

use super::{File, Fold, Job};
use crate::evidence::Record;
use crate::knowledge::Nature;
use crate::limits;
use crate::read::scan::Before;
use crate::read::{Closed, Ending, Keeper, Recogniser, Rows, Transcript};

/// The last lines of the current file that reports took. They close out of order, so there is room to spare.
#[derive(Default)]
pub struct Claims(VecDeque<(u64, Nature)>);

impl Claims {
    const MOST: usize = 4 * limits::SCORED_LINES;

    pub fn note(&mut self, transcript: &Transcript, nature: Nature) {
        self.0.extend(transcript.numbers().map(|number| (number, nature)));
        if self.0.len() > 2 * Self::MOST {
            self.0.drain(..self.0.len() - Self::MOST);
        }
    }
}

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
    /// `end` is the text before the end of the current file, whose reports have all been closed.
    pub fn end_file(&mut self, end: Before<'_>, recogniser: &Recogniser) {
        let index = self.files.len() - 1;
        if !self.files[index].is_digest {
            self.read_ending(index, end, recogniser);
        }
        self.claims = Claims::default();
        self.keep_end(end);
        if self.cited.is_whole {
            for (number, raw) in end.lines() {
                self.cited.keep_whole(index, number, raw);
            }
        }
    }

    fn read_ending(&mut self, index: usize, end: Before<'_>, recogniser: &Recogniser) {
        let mut claims = BTreeMap::new();
        for (line, nature) in std::mem::take(&mut self.claims).0 {
            let known = claims.entry(line).or_insert(nature);
            *known = nature.min(*known);
        }
        let ending = Ending::of(end.lines(), &claims, recogniser, end);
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
            self.closed(&mut event, &transcript);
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
        let mut claims = BTreeMap::from([(stop_line, stop.gist.nature)]);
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

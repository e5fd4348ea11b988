//! The start and the end of each log, kept for comparing the job with a run that worked.

use super::Job;
use crate::limits;
use crate::read::Log;
use crate::read::origin::{Margin, Splitter};

/// Of what is left of the job's budget, each end of a file may take one part in this many.
const SHARES: usize = 8;

/// The text of one file, without its middle if it is long.
#[derive(Clone, Debug, Default)]
pub struct Kept {
    start: String,
    end: String,
    /// The number of the first line of `end`.
    end_line: u64,
    margin: Margin,
}

impl Kept {
    /// Each line with its number.
    pub fn lines(&self) -> impl Iterator<Item = (u64, &str)> {
        (1..).zip(self.start.lines()).chain((self.end_line..).zip(self.end.lines()))
    }

    /// How many lines they are once they are split.
    pub fn count(&self) -> usize {
        let (mut splitter, mut count) = (self.splitter(), 0);
        for (number, raw) in self.lines() {
            splitter.split(number, raw, |_| count += 1);
        }
        count
    }

    /// What splits them as they were split when they were read.
    pub fn splitter(&self) -> Splitter {
        Splitter::behind(self.margin.clone())
    }

    /// The first line after the part that was left out, if any was.
    pub fn gap_end(&self) -> Option<u64> {
        (self.end_line > self.start.lines().count() as u64 + 1).then_some(self.end_line)
    }
}

impl Job {
    /// Keeps the start and the end of the file that has just been read.
    pub(super) fn keep_ends(&mut self, log: &Log) {
        let room = ((limits::COMPARED_JOB_BYTES - self.kept_bytes) / SHARES).min(limits::COMPARED_BYTES);
        // The lines of one with gaps cannot be numbered by counting them.
        let Some(file) = self.files.last_mut().filter(|file| !file.has_gaps) else { return };
        let kept = &mut file.kept;
        kept.margin = log.scanner.margin.clone();
        if log.start.len() <= room {
            kept.start = log.start.clone();
        } else {
            let start = &log.start[..log.start.floor_char_boundary(room)];
            kept.start = start[..start.rfind('\n').map_or(0, |end| end + 1)].to_owned();
            let (known, mut left, mut lines) = (kept.start.lines().count() as u64, room, Vec::new());
            kept.end_line = file.lines + 1;
            for (number, line) in log.end().lines() {
                if number <= known || line.len() >= left {
                    break;
                }
                left -= line.len() + 1;
                kept.end_line = number;
                lines.push(line);
            }
            lines.reverse();
            kept.end = lines.join("\n");
        }
        self.kept_bytes += kept.start.len() + kept.end.len();
    }
}

//! The start and the end of each log, kept for comparing the job with a run that worked.

use super::Job;
use crate::limits;
use crate::read::origin::{Margin, Splitter};
use crate::read::scan::Before;

/// Of what is left of the job's budget, each end of a file may take one part in this many.
const SHARES: usize = 8;

/// The text of one file, without its middle if it is long.
#[derive(Clone, Debug, Default)]
pub struct Kept {
    start: String,
    end: String,
    /// The number of the first line of `end`.
    end_line: u64,
    /// How many bytes each of them may have.
    room: usize,
    is_cut: bool,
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
    /// Sets aside room for the current file, whose lines have this margin.
    pub fn begin_keeping(&mut self, margin: Margin) {
        let room = ((limits::COMPARED_JOB_BYTES - self.kept_bytes) / SHARES).min(limits::COMPARED_BYTES);
        if let Some(file) = self.files.last_mut() {
            file.kept = Kept { room, margin, ..Kept::default() };
        }
    }

    /// Takes the next text of the current file.
    pub fn keep_start(&mut self, text: &str) {
        let Some(file) = self.files.last_mut().filter(|file| !file.kept.is_cut) else { return };
        let kept = &mut file.kept;
        let left = kept.room - kept.start.len();
        kept.start.push_str(&text[..text.floor_char_boundary(left)]);
        if text.len() > left {
            kept.is_cut = true;
            kept.start.truncate(kept.start.rfind('\n').map_or(0, |end| end + 1));
        }
    }

    pub(super) fn keep_end(&mut self, end: Before<'_>) {
        let Some(file) = self.files.last_mut() else { return };
        let kept = &mut file.kept;
        if file.has_gaps {
            // Its lines cannot be numbered by counting them.
            *kept = Kept::default();
        } else if kept.is_cut {
            let (known, mut left, mut lines) = (kept.start.lines().count() as u64, kept.room, Vec::new());
            kept.end_line = file.lines + 1;
            for (number, line) in end.lines() {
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
        kept.start.shrink_to_fit();
        self.kept_bytes += kept.start.len() + kept.end.len();
    }
}

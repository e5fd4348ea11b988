//! Calls that the log viewer makes.

use firstfault::report::{Pid, Rank};
use serde::{Deserialize, Serialize};

/// The most stretches that [`Find`] gives for a whole file.
pub const MOST_STRETCHES: usize = 20_000;
/// What stands for the part of a long line that is not shown.
pub const CUT: &str = " […] ";

/// The lines `first..=last` of a file, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LineRange {
    pub first: u64,
    pub last: u64,
}

impl LineRange {
    /// How many lines it has.
    pub fn count(self) -> u64 {
        self.last + 1 - self.first
    }

    /// Adds a line that follows all of `ranges`.
    pub fn append(ranges: &mut Vec<Self>, line: u64) {
        match ranges.last_mut() {
            Some(range) if range.last + 1 == line => range.last = line,
            _ => ranges.push(Self { first: line, last: line }),
        }
    }

    /// The runs in `lines`, which ascend.
    pub fn runs(lines: impl IntoIterator<Item = u64>) -> Vec<Self> {
        let mut ranges = Vec::new();
        lines.into_iter().for_each(|line| Self::append(&mut ranges, line));
        ranges
    }

    /// Whether one of `ranges`, which ascend, has `line`.
    pub fn any_has(ranges: &[Self], line: u64) -> bool {
        ranges.get(ranges.partition_point(|range| range.last < line)).is_some_and(|range| range.first <= line)
    }
}

impl From<(u64, u64)> for LineRange {
    fn from((first, last): (u64, u64)) -> Self {
        Self { first, last }
    }
}

/// Gives these lines' numbers and text, without colour codes and cut if very long. The ranges ascend.
#[derive(Serialize, Deserialize)]
pub struct ReadLines {
    pub file: usize,
    pub ranges: Vec<LineRange>,
    /// The text being searched for. A line that is cut keeps a match of it.
    pub sought: String,
}

/// Reads a file again, for the lines that match.
#[derive(Serialize, Deserialize)]
pub struct Find {
    pub file: usize,
    pub query: Query,
    pub reach: Reach,
}

/// Where [`Find`] looks.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Reach {
    File,
    /// That file, unless another is named after the query's process or it has none of that process's lines.
    LikeliestFile,
    /// These lines of it. Every stretch of the answer is whole.
    Lines(LineRange),
}

/// What a line must have. An empty query matches every line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Query {
    /// Text within the line, in either ASCII case.
    pub text: String,
    /// Whom it must be from or about.
    pub process: Option<Process>,
}

/// One process of a job, by whatever is known of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Process {
    pub rank: Option<Rank>,
    pub pid: Option<Pid>,
}

/// The lines that matched, in order.
#[derive(Serialize, Deserialize)]
pub struct Found {
    pub file: usize,
    pub stretches: Vec<Stretch>,
}

/// Lines of which the first and the last match, and some number in all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stretch {
    pub lines: LineRange,
    pub matches: u64,
}

impl Stretch {
    /// Whether all its lines match.
    pub fn is_whole(self) -> bool {
        self.matches == self.lines.count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_neighbouring_lines() {
        let runs = LineRange::runs([1, 2, 3, 7, 9, 10]);
        assert_eq!(runs, [(1, 3).into(), (7, 7).into(), (9, 10).into()]);
        assert!(LineRange::any_has(&runs, 7) && !LineRange::any_has(&runs, 8));
    }
}

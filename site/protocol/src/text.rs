//! Calls that the log viewer makes.

use firstfault::report::{Pid, Rank};
use serde::{Deserialize, Serialize};

/// [`Find`] stops after this many runs of lines.
pub const MOST_RANGES: usize = 100_000;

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
}

/// Reads a file again, for the lines that match.
#[derive(Serialize, Deserialize)]
pub struct Find {
    pub file: usize,
    pub query: Query,
}

/// What a line must have. An empty query matches every line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Query {
    /// Text within the line, in either ASCII case.
    pub text: String,
    /// Who must have printed it.
    pub process: Option<Process>,
}

/// One process of a job, by whatever is known of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Process {
    pub rank: Option<Rank>,
    pub pid: Option<Pid>,
}

impl Process {
    /// Whether a line with these labels is this process's. Ranks decide, since pids repeat across hosts.
    pub fn printed(self, rank: Option<Rank>, pid: Option<Pid>) -> bool {
        match (self.rank, rank) {
            (Some(mine), Some(theirs)) => mine == theirs,
            _ => self.pid.is_some() && self.pid == pid,
        }
    }
}

/// The lines that matched.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Found {
    pub lines: Vec<LineRange>,
    /// Whether the search stopped at [`MOST_RANGES`].
    pub cut_short: bool,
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

    #[test]
    fn a_rank_outweighs_an_equal_pid() {
        let process = Process { rank: Some(Rank(3)), pid: Some(Pid(40)) };
        assert!(process.printed(None, Some(Pid(40))));
        assert!(!process.printed(Some(Rank(9)), Some(Pid(40))));
        assert!(!Process { pid: None, ..process }.printed(None, None));
    }
}

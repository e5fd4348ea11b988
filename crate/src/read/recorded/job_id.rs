//! A scheduler's id for a job, in each scheduler's spelling.

use std::fmt;

/// The step and the server are no part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JobId {
    pub number: u64,
    /// Its index in an array: Slurm's `4411_7`, or `4411[7]`.
    pub task: Option<u32>,
    /// Its place in one of Slurm's heterogeneous jobs: `4411+1`.
    pub component: Option<u32>,
}

impl JobId {
    /// Reads the id that `text` starts with.
    pub fn parse(text: &str) -> Option<Self> {
        let (number, rest) = leading_number(text)?;
        let after = |marks: &[char]| u32::try_from(leading_number(rest.strip_prefix(marks)?)?.0).ok();
        Some(Self { number, task: after(&['_', '[']), component: after(&['+']) })
    }

    /// Whether the two are known to be one job. The components of a heterogeneous job share their output.
    pub fn is(self, other: Self) -> bool {
        let numbers = |id: Self| [id.number, id.own_number()];
        self.task == other.task && numbers(self).iter().any(|number| numbers(other).contains(number))
    }

    /// Whether this may be the array task whose own number is `other`. Slurm gives each task the array's number or a
    /// later one, which its messages and cgroup have, and `sacct` does not show.
    pub fn may_be_task_numbered(self, other: Self) -> bool {
        self.task.is_some() && other.task.is_none() && self.number <= other.number
    }

    /// The components of a heterogeneous job are numbered in a row.
    pub fn own_number(self) -> u64 {
        self.number.saturating_add(self.component.unwrap_or(0).into())
    }
}

impl fmt::Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.task, self.component) {
            (Some(task), _) => write!(f, "{}_{task}", self.number),
            (None, Some(component)) => write!(f, "{}+{component}", self.number),
            (None, None) => write!(f, "{}", self.number),
        }
    }
}

fn leading_number(text: &str) -> Option<(u64, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_spelling() {
        for (text, id) in [
            ("4411.batch", "4411"),
            ("4411_7.ba+", "4411_7"),
            ("4411_[1-9%2]", "4411"),
            ("4411[7].pbs1", "4411_7"),
            ("4411+1.0", "4411+1"),
        ] {
            assert_eq!(JobId::parse(text).unwrap().to_string(), id);
        }
        assert_eq!(JobId::parse("batch"), None);
    }
}

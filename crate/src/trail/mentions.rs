//! Ranks and pids that a message names in its own words: `[rank 311]`, `Rank 5:`, `tasks 0-3,7`, `pid=40`.

use std::ops::RangeInclusive;

use crate::report::{Pid, Rank};
use crate::text::parse::number;

/// What the number after a word is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Names {
    Rank,
    /// A list of ranks. One number alone is mostly how many there are.
    Ranks,
    /// Slurm's word for a rank, and many programs' for a piece of work.
    Task,
    Tasks,
    Pid,
    RankOrPid,
}

const WORDS: [(&str, Names); 13] = [
    ("rank", Names::Rank),
    ("myrank", Names::Rank),
    ("task", Names::Task),
    ("pe", Names::Rank),
    ("pet", Names::Rank),
    ("proc", Names::Rank),
    ("processor", Names::Rank),
    ("ranks", Names::Ranks),
    ("tasks", Names::Tasks),
    ("pes", Names::Ranks),
    ("pid", Names::Pid),
    ("process", Names::RankOrPid),
    ("processes", Names::Ranks),
];
/// After one of these, the number is a rank in something other than the job, or an amount: `per task: 4`.
const QUALIFIERS: [&str; 5] = ["local", "node", "group", "lora", "per"];
/// Verbs that do not end in `ed`.
const VERBS: [&str; 8] = ["is", "are", "was", "were", "has", "have", "did", "could"];
/// How `/proc/cpuinfo` numbers a core.
const CPUINFO_KEY: &str = "processor :";

/// One of the [`WORDS`] and the number after it.
struct Mention<'a> {
    names: Names,
    /// The text before the word.
    before: &'a [u8],
    /// What is between the word and the number.
    separator: &'a [u8],
    value: u32,
    /// The text from the number on.
    list: &'a str,
    /// The text after the number.
    rest: &'a str,
}

/// Whether `text` names a run of ranks that `has_rank`, or a pid that `is_pid`.
pub fn any(
    text: &str,
    has_rank: impl Fn(RangeInclusive<Rank>) -> bool,
    is_pid: impl Fn(Pid) -> bool,
) -> bool {
    let (mut has_task, mut has_word_for_rank) = (false, false);
    for mention in mentions(text) {
        let Mention { names, value, .. } = mention;
        let is_rank = || has_rank(Rank(value)..=Rank(value));
        has_word_for_rank |= names == Names::Rank;
        match names {
            Names::Rank | Names::RankOrPid if is_rank() => return true,
            Names::Pid | Names::RankOrPid if is_pid(Pid(value)) => return true,
            Names::Ranks if mention.lists(&has_rank) => return true,
            Names::Task => has_task |= is_rank(),
            Names::Tasks => has_task |= mention.lists(&has_rank),
            _ => {}
        }
    }
    // A line that has another word for a rank means something else by a task.
    has_task && !has_word_for_rank
}

/// Whether `text` starts by naming `rank`, as a process does that labels its own lines.
pub fn opens_with(text: &str, rank: Rank) -> bool {
    mentions(text).next().is_some_and(|first| {
        matches!(first.names, Names::Rank | Names::RankOrPid)
            && first.value == rank.0
            && !first.before.iter().any(u8::is_ascii_alphanumeric)
    })
}

fn mentions(text: &str) -> impl Iterator<Item = Mention<'_>> {
    let bytes = text.as_bytes();
    let starts_number = |&at: &usize| bytes[at].is_ascii_digit() && !bytes[at - 1].is_ascii_digit();
    (1..bytes.len()).filter(starts_number).filter_map(|at| Mention::at(text, at))
}

impl<'a> Mention<'a> {
    /// The one whose number starts at the byte `at`.
    fn at(text: &'a str, at: usize) -> Option<Self> {
        let (head, list) = text.split_at(at);
        let (before, word) = last_word(head.as_bytes(), b" =:#_<[(");
        let &(_, names) = WORDS.iter().find(|(known, _)| word.eq_ignore_ascii_case(known.as_bytes()))?;
        let (_, qualifier) = last_word(before, b" _-");
        let is_qualified = QUALIFIERS.iter().any(|known| qualifier.eq_ignore_ascii_case(known.as_bytes()));
        if is_qualified || head.trim_ascii_end() == CPUINFO_KEY {
            return None;
        }
        let (rest, value) = whole_number(list)?;
        let separator = &head.as_bytes()[before.len() + word.len()..];
        Some(Self { names, before, separator, value, list, rest })
    }

    /// For a word in the plural: whether ranks follow it, and not how many there are, and `has_rank` some of them.
    fn lists(&self, has_rank: impl Fn(RangeInclusive<Rank>) -> bool) -> bool {
        if self.rest.starts_with(['-', ',']) {
            return !self.is_in_thousands() && is_listed(self.list, has_rank);
        }
        self.is_a_subject() && has_rank(Rank(self.value)..=Rank(self.value))
    }

    /// `tasks: 1,500` or `tasks 1,005`, but not srun's `tasks 1,500: Killed`.
    fn is_in_thousands(&self) -> bool {
        let end = self.list.find(|c: char| !matches!(c, '0'..='9' | ',' | '-')).unwrap_or(self.list.len());
        let Some((first, others)) = self.list[..end].trim_end_matches(',').split_once(',') else {
            return false;
        };
        let is_grouped = first.len() <= 3
            && !first.starts_with('0')
            && !self.list[..end].contains('-')
            && others.split(',').all(|group| group.len() == 3);
        is_grouped && (self.separator != b" " || others.starts_with('0'))
    }

    /// `Ranks 5 failed`: a list of one, which opens a clause and has a verb after it.
    fn is_a_subject(&self) -> bool {
        let opens_clause = last_word(self.before, b" ").1.is_empty();
        let next = self.rest.strip_prefix(' ').unwrap_or_default();
        let next = next.split(|c: char| !c.is_ascii_lowercase()).next().unwrap_or_default();
        opens_clause && self.separator == b" " && (next.ends_with("ed") || VERBS.contains(&next))
    }
}

/// What comes before the word that `text` ends in, and that word, with any `separators` after it passed over.
fn last_word<'a>(text: &'a [u8], separators: &[u8]) -> (&'a [u8], &'a [u8]) {
    let end = text.iter().rposition(|byte| !separators.contains(byte)).map_or(0, |at| at + 1);
    let start = text[..end].iter().rposition(|byte| !byte.is_ascii_alphabetic()).map_or(0, |at| at + 1);
    text[..end].split_at(start)
}

/// The number that `text` starts with, unless it goes on as `0x1f` or `3.5` do.
fn whole_number(text: &str) -> Option<(&str, u32)> {
    let (rest, value) = number(text).ok()?;
    let goes_on = matches!(rest.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z', ..] | [b'.', b'0'..=b'9', ..]);
    (!goes_on).then_some((rest, value))
}

/// `0-3,7` or `1, 5`
fn is_listed(mut list: &str, has_rank: impl Fn(RangeInclusive<Rank>) -> bool) -> bool {
    let mut is_first = true;
    while let Some((rest, first)) = whole_number(list) {
        let (rest, last) = rest.strip_prefix('-').and_then(whole_number).unwrap_or((rest, first));
        list = rest.strip_prefix(',').map_or("", str::trim_ascii_start);
        let is_a_count = is_first && first == last && whole_number(list).is_none();
        if !is_a_count && has_rank(Rank(first)..=Rank(last)) {
            return true;
        }
        is_first = false;
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names_rank_5(text: &str) -> bool {
        any(text, |ranks| ranks.contains(&Rank(5)), |_| false)
    }

    #[test]
    fn reads_a_rank_however_it_is_worded() {
        for text in [
            "[rank 5] lost",
            "Rank 5: lost",
            "MPICH ERROR [Rank 5] [job id 1.0]",
            "mpi_rank=005",
            "it was task 5.",
            "PET05 stopped",
            "tasks 0-2,4-7: Killed",
            "Ranks 1, 5 did not join",
            "Ranks 5 failed to pass monitoredBarrier",
            "[Rank 0]: Ranks 5 did not join",
            "tasks 5,130: Killed",
            "rank : 5 (local_rank: 1)",
            "Rank 6: no answer from rank 5",
            "error on processor 5",
        ] {
            assert!(names_rank_5(text), "{text}");
        }
    }

    #[test]
    fn leaves_other_numbers_alone() {
        for text in [
            "rank 50",
            "rank 15",
            "rank 5.5",
            "local_rank: 5",
            "type 5",
            "step 5 of rank 1",
            "MPI ranks: 5",
            "tasks: 5, threads: 2",
            "threads per task: 5",
            "tasks 0-4,6",
            "pid 5",
            "[rank 4] task 5 done",
            "Rank 6: finished task 5",
            "tasks 0-7 go to PE 2",
            "processor : 5",
            "MPI tasks: 1,005",
            "MPI tasks: 5,120, threads: 2",
            "total ranks 1,005",
            "number of ranks 5 requested",
            "Ranks 5 threads 2",
        ] {
            assert!(!names_rank_5(text), "{text}");
        }
    }

    #[test]
    fn reads_a_pid() {
        let names_pid_40 = |text| any(text, |_| false, |pid| pid == Pid(40));
        assert_eq!(["(pid: 40)", "Killed process 40 (a)", "rank 40"].map(names_pid_40), [true, true, false]);
    }
}

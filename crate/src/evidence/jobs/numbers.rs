//! Reads the scheduler's number for a job from the name of its log.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use super::SAME_TIME;
use crate::evidence::naming::{is_programs_own, plain_name};
use crate::pattern::Pattern;
use crate::text::{Gather, base_name};

/// The names that Slurm, PBS, Grid Engine and Flux give by default.
static DEFAULTS: LazyLock<[Pattern; 3]> = LazyLock::new(|| {
    [
        r"^(?:slurm|flux)[-_.](\d{1,12})(?:_(\d{1,7}))?(?:[-_.+]|$)",
        r"\.p?[oe](\d{2,12})(?:[.-](\d{1,7}))?$",
        r"^(\d{1,12})(?:\[(\d{1,7})\])?\.[\w.-]+\.(?:ou|er)$",
    ]
    .map(Pattern::new)
});
/// The names that people give: `md_4411.out`, `align-4411_7.err`, `out.4411`.
static USUAL: LazyLock<[Pattern; 2]> = LazyLock::new(|| {
    [
        r"(?:^|[-_.])([1-9]\d{3,8})(?:[_-](\d{1,5}))?\.(?:out|err|stdout|stderr|o|e)$",
        r"(?:^|\.)(?:out|err|stdout|stderr|output|error)[._-]([1-9]\d{3,8})(?:[_.](\d{1,5}))?$",
    ]
    .map(Pattern::new)
});
static DATE: LazyLock<Pattern> = LazyLock::new(|| Pattern::new(r"^20[0-4]\d(?:(?:0[1-9]|1[0-2])[0-3]\d)?$"));
static OUTPUT_DIRECTIVE: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(r#"^#(?:SBATCH|BSUB)\s(?:.*\s)?(?:-[oe]o?\s*|--(?:output|error)[= ]\s*)["']?([^\s"']+)"#)
});
static NAME_DIRECTIVE: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(r#"^#SBATCH\s(?:.*\s)?(?:-J\s*|--job-name[= ]\s*)["']?([\w.+-]+)["']?(?:\s|$)"#)
});
static PLACEHOLDER: LazyLock<Pattern> = LazyLock::new(|| Pattern::new(r"%\d*([a-zA-Z])|([^%]+)"));
/// After one of these, a number counts something other than jobs.
const COUNTERS: [&str; 9] = ["worker", "proc", "process", "thread", "node", "step", "iter", "seed", "frame"];
/// A smaller number in a name is taken for a job's only if a scheduler or the script put it there.
pub const LEAST_GUESS: u64 = 1000;
/// What stands in a form for a part of the name that the script does not settle.
const ANYTHING: &str = ".+?";
/// Scripts' ways to name their output that are remembered.
const MOST_FORMS: usize = 16;

/// A job, or one task of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct JobNumber {
    pub job: u64,
    pub task: Option<u64>,
}

impl JobNumber {
    /// From the job itself to the last task that it may have.
    pub fn all_of(job: u64) -> RangeInclusive<Self> {
        Self { job, task: None }..=Self { job, task: Some(u64::MAX) }
    }

    /// The job that a record's `4411`, `4411.batch` or `4411_7.0` is.
    pub fn of_id(id: &str) -> Option<Self> {
        let mut parts = id.split(['.', '+', '>']).next()?.split('_');
        Some(Self { job: parts.next()?.parse().ok()?, task: parts.next().and_then(|task| task.parse().ok()) })
    }
}

impl fmt::Display for JobNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.task {
            Some(task) => write!(f, "{}_{task}", self.job),
            None => write!(f, "{}", self.job),
        }
    }
}

/// The forms of name that the job scripts ask for, with `-o %x-%j.log` and the like.
#[derive(Clone, Default)]
pub struct OutputNames(Vec<regex_lite::Regex>);

impl OutputNames {
    pub fn learn(&mut self, script: &str) {
        let job_name = script.lines().find_map(|line| NAME_DIRECTIVE.groups(line)?.get(1));
        for asked in script.lines().filter_map(|line| OUTPUT_DIRECTIVE.groups(line)?.get(1)) {
            let mut form = String::new();
            for part in PLACEHOLDER.all_groups(&plain_name_keeping_case(asked)) {
                form += &match part.get(1) {
                    Some("j" | "J" | "A") if !form.contains("<job>") => r"(?<job>\d{1,12})".to_owned(),
                    Some("a" | "I") if !form.contains("<task>") => r"(?<task>\d{1,10})".to_owned(),
                    Some("x") if let Some(name) = job_name => regex_lite::escape(&name.to_ascii_lowercase()),
                    Some(_) => ANYTHING.to_owned(),
                    None => regex_lite::escape(&part.get(2).unwrap_or_default().to_ascii_lowercase()),
                };
            }
            let form = format!("^{form}$");
            if form.contains("<job>")
                && self.0.len() < MOST_FORMS
                && self.0.iter().all(|known| known.as_str() != form)
            {
                self.0.extend(regex_lite::Regex::new(&form));
            }
        }
    }

    /// The number in the name of each of these logs, which are given with the times when they were last written.
    pub fn numbers_in(&self, logs: &[(&str, Option<u64>)]) -> Vec<Option<JobNumber>> {
        let names: Vec<_> = logs.iter().map(|(path, _)| plain_name(path)).collect();
        let mut numbers: Vec<_> =
            names.iter().map(|name| first_of(&*DEFAULTS, name).or(self.asked(name, true))).collect();
        // Ranks count from 0, so a set of files that has small numbers too is not one of jobs.
        let of_ranks: BTreeSet<_> =
            names.iter().filter(|name| is_small(name)).map(|name| shape(name)).gather();
        let mut guesses = Vec::new();
        for (at, name) in names.iter().enumerate() {
            if numbers[at].is_none() && !of_ranks.contains(&shape(name)) {
                let guess = self.asked(name, false).or_else(|| first_of(&*USUAL, name));
                guesses.extend(
                    guess.filter(|guess| may_be_a_job(guess.job, logs[at].0, name)).map(|guess| (at, guess)),
                );
            }
        }
        let mut known: BTreeSet<_> = numbers.iter().flatten().map(|number| number.job).gather();
        let is_certain = !known.is_empty();
        let are_asked_for = guesses.iter().all(|&(at, _)| self.fit(logs[at].0));
        if !is_certain && (are_asked_for || !are_processes(&guesses, logs)) {
            known.extend(guesses.iter().map(|(_, guess)| guess.job));
        }
        for (at, guess) in guesses {
            // The jobs of one folder have numbers near one another. `si_1200.out` beside `md-884411.out` is no job.
            let mut near = known.range(guess.job - guess.job / 5..=guess.job + guess.job / 4);
            let stands_alone = known.len() == 1 && known.contains(&guess.job);
            if stands_alone || near.any(|&other| is_certain || other != guess.job) {
                numbers[at] = Some(guess);
            }
        }
        numbers
    }

    /// Whether a script asks for a log of this name.
    pub fn fit(&self, path: &str) -> bool {
        let name = plain_name(path);
        self.0.iter().any(|form| form.is_match(&name))
    }

    /// By the forms that leave nothing open, or by the others.
    fn asked(&self, name: &str, is_exact: bool) -> Option<JobNumber> {
        let mut forms = self.0.iter().filter(|form| form.as_str().contains(ANYTHING) != is_exact);
        let found = forms.find_map(|form| form.captures(name))?;
        let number = |group| found.name(group)?.as_str().parse().ok();
        Some(JobNumber { job: number("job")?, task: number("task") })
    }
}

/// Whether the numbers follow one another, in files that were written together, as those of one job's processes do.
fn are_processes(guesses: &[(usize, JobNumber)], logs: &[(&str, Option<u64>)]) -> bool {
    const FEWEST: usize = 3;
    let spread =
        |values: BTreeSet<u64>| values.last().zip(values.first()).map_or(0, |(most, least)| most - least);
    let numbers: BTreeSet<_> = guesses.iter().map(|(_, guess)| guess.job).gather();
    let count = numbers.len();
    count >= FEWEST
        && spread(numbers) < count as u64
        && spread(guesses.iter().filter_map(|&(at, _)| logs[at].1).gather()) <= SAME_TIME
}

/// As [`plain_name`], for a form in which `%A` is not `%a`.
fn plain_name_keeping_case(path: &str) -> String {
    base_name(path)[..plain_name(path).len()].to_owned()
}

/// Whether a scheduler gave a job's output this name.
pub fn is_schedulers_name(path: &str) -> bool {
    let name = plain_name(path);
    // `slurm-4411.sh` is the script of that job.
    first_of(&*DEFAULTS, &name).is_some() && !crate::evidence::naming::is_code(path)
}

fn first_of(patterns: &[Pattern], name: &str) -> Option<JobNumber> {
    let found = patterns.iter().find_map(|pattern| pattern.groups(name))?;
    Some(JobNumber {
        job: found.get(1)?.parse().ok()?,
        task: found.get(2).and_then(|task| task.parse().ok()),
    })
}

fn may_be_a_job(number: u64, path: &str, name: &str) -> bool {
    let counts_something_else =
        name.split(|c: char| !c.is_ascii_alphabetic()).any(|word| COUNTERS.contains(&word));
    let is_date = number > 9999 && DATE.is_match(&number.to_string());
    number >= LEAST_GUESS && !counts_something_else && !is_date && !is_programs_own(path)
}

fn shape(name: &str) -> String {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| if run[0].is_ascii_digit() { "#".into() } else { String::from_utf8_lossy(run) }).collect()
}

fn is_small(name: &str) -> bool {
    numbers_of(name).all(|number| number < LEAST_GUESS)
}

/// Every number in a path.
pub fn numbers_of(path: &str) -> impl Iterator<Item = u64> {
    path.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers(script: &str, names: &str) -> String {
        let mut forms = OutputNames::default();
        forms.learn(script);
        let numbers = forms.numbers_in(&names.split(' ').map(|name| (name, None)).collect::<Vec<_>>());
        let shown: Vec<_> = numbers.iter().map(|it| it.map_or("-".to_owned(), |it| it.to_string())).collect();
        shown.join(" ")
    }

    #[test]
    fn reads_the_schedulers_own_names() {
        let names = "a/slurm-7.out slurm-12_3.err.gz run.sh.o4411 run.e4411.2 4412.pbs1.OU md.log";
        assert_eq!(numbers("", names), "7 12_3 4411 4411_2 4412 -");
    }

    #[test]
    fn reads_the_names_that_the_script_asks_for() {
        let script = "#SBATCH -J md -o logs/%x.%A.%a.txt\n#SBATCH --error=Run%j.log\n";
        assert_eq!(numbers(script, "logs/md.51.2.txt Run52.log md.log"), "51_2 52 -");
    }

    #[test]
    fn a_number_that_is_far_from_the_certain_ones_is_no_job() {
        assert_eq!(numbers("#SBATCH -o %x_%j.out", "md_4411.out md_4420.out scf_1.out"), "4411 4420 -");
        assert_eq!(numbers("", "slurm-4411.out n_8192.out n_8192.err md_4420.out"), "4411 - - 4420");
        assert_eq!(numbers("", "a.31001.out a.31002.out a.31003.out"), "- - -");
    }

    #[test]
    fn takes_other_numbers_for_jobs_only_where_they_can_be() {
        assert_eq!(
            numbers("", "md_884411.out eq-884500.err out.884502 si_1200.out"),
            "884411 884500 884502 -"
        );
        for names in [
            "p_0.out p_1000.out p_1001.out",
            "a_20260301.out a_20260302.out",
            "worker-5120.out worker-5121.out",
        ] {
            assert!(!numbers("", names).contains(|c: char| c.is_ascii_digit()), "{names}");
        }
    }
}

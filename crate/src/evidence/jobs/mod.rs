//! Tells one job's logs from another's, by their names, folders and times.

mod inbox;
mod numbers;
mod records;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use numbers::numbers_of;
pub use numbers::{JobNumber, OutputNames, is_schedulers_name};

use super::naming::is_programs_own;
use super::{Entry, Evidence, Sort};
use crate::report::FileRole;
use crate::text::{Gather, Order};

/// Files that were last written within this many seconds may be of one run, or may have been copied together.
const SAME_TIME: u64 = 120;
/// A log that was last written this long before or after a job's own output is not that job's.
const LONG_AGO: u64 = 7 * 24 * 3600;

/// The logs and records of one job, or of one task of an array.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct JobFiles {
    /// The path of its first log, or of its folder.
    pub name: String,
    /// Their places among the entries, in order.
    pub logs: Vec<usize>,
    number: Option<JobNumber>,
    /// Whether its logs are empty, and no record is about it.
    pub(crate) is_blank: bool,
}

impl JobFiles {
    /// The scheduler's id for it, if its logs' names give one: `4411`, or `4411_7` for a task.
    pub fn id(&self) -> Option<String> {
        self.number.map(|number| number.to_string())
    }

    /// The id of the array that it is a task of.
    pub fn array(&self) -> Option<u64> {
        self.number.filter(|number| number.task.is_some()).map(|number| number.job)
    }

    pub(crate) fn is_later_than(&self, other: &Self) -> bool {
        self.number > other.number
    }

    /// Whether `wanted` is its name, its id or its array's.
    pub fn is_called(&self, wanted: &str) -> bool {
        self.name == wanted
            || self.number.is_some_and(|it| it.to_string() == wanted || it.job.to_string() == wanted)
    }
}

/// The folder of a path, with its last slash.
fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |at| at + 1)]
}

/// The folders that a path is in, innermost first.
fn folders_around(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..=at]).chain([""])
}

/// The innermost folder that holds all of these paths, with its last slash.
pub fn shared_folder<'a>(paths: impl Iterator<Item = &'a str> + Clone) -> &'a str {
    let first = paths.clone().next().unwrap_or_default();
    folders_around(first)
        .find(|folder| paths.clone().all(|path| path.starts_with(folder)))
        .unwrap_or_default()
}

/// Jobs as they are gathered.
#[derive(Default)]
struct Gathered<'a> {
    numbered: BTreeMap<JobNumber, Vec<usize>>,
    /// By their folders.
    named: BTreeMap<&'a str, Vec<usize>>,
    /// With neither a number nor a folder of their own.
    loose: Vec<Vec<usize>>,
}

/// The numbered jobs that have logs within one folder.
#[derive(Default)]
struct Submitted {
    /// Each with the time of its last word, earliest first.
    by_end: BTreeSet<(Option<u64>, u64)>,
    latest: u64,
}

impl<File> Evidence<File> {
    /// Each job that was submitted, latest first. Logs that nothing tells apart are one job.
    pub fn submissions(&self) -> Vec<JobFiles> {
        self.submissions_among(&self.places(|_| true))
    }

    fn submissions_among(&self, places: &[usize]) -> Vec<JobFiles> {
        let (mut jobs, unnumbered) = self.by_number(places);
        let within = self.by_folder(&jobs);
        let scripts = places.iter().filter(|&&at| self.entries[at].sort == Sort::JobScript);
        let run_folders: BTreeSet<_> = scripts.map(|&at| folder_of(self.name(at))).gather();
        let mut joining = Vec::new();
        for log in unnumbered {
            // With one script, its folder need not be where the job wrote its output.
            let is_home = |folder: &&str| {
                within.contains_key(folder) || (run_folders.len() > 1 && run_folders.contains(folder))
            };
            let home = folders_around(self.name(log)).find(is_home).unwrap_or_default();
            match within.get(home).and_then(|submitted| self.writer_of(log, submitted, &jobs)) {
                Some(number) => joining.push((number, log)),
                None => jobs.named.entry(home).or_default().push(log),
            }
        }
        for (number, log) in joining {
            jobs.numbered.entry(number).or_default().push(log);
        }
        let mut all = self.listed(jobs);
        let unclaimed = self.give_records_by_id(places, &mut all);
        self.share_out(unclaimed, &mut all);
        let last_end = within.get("").and_then(|submitted| submitted.by_end.last()?.0);
        all.order_by(|job| {
            let written = if job.number.is_none() { self.last_written(&job.logs) } else { None };
            let is_newer = written.zip(last_end).is_some_and(|(written, end)| end + LONG_AGO < written);
            (job.is_blank, !is_newer, Reverse(job.number.map(|it| it.job)), job.number, Reverse(written))
        });
        all
    }

    fn name(&self, entry: usize) -> &str {
        &self.entries[entry].given.name
    }

    fn is_core_or_dump(&self, entry: usize) -> bool {
        matches!(self.entries[entry].role(), FileRole::Core | FileRole::Dump)
    }

    fn is_dump(&self, entry: usize) -> bool {
        self.entries[entry].role() == FileRole::Dump
    }

    fn last_written(&self, logs: &[usize]) -> Option<u64> {
        logs.iter().filter_map(|&log| self.entries[log].given.modified).max()
    }

    /// The places of the entries that `is_wanted`.
    fn places(&self, is_wanted: impl Fn(&Entry<File>) -> bool) -> Vec<usize> {
        (0..self.entries.len()).filter(|&at| is_wanted(&self.entries[at])).collect()
    }

    /// Of the logs at these places, those whose names give their jobs, and the others.
    fn by_number(&self, places: &[usize]) -> (Gathered<'_>, Vec<usize>) {
        let is_log = |&at: &usize| self.entries[at].role() == FileRole::Log && !self.entries[at].is_added;
        let logs: Vec<_> = places.iter().copied().filter(is_log).collect();
        let files: Vec<_> =
            logs.iter().map(|&log| (self.name(log), self.entries[log].given.modified)).collect();
        let (mut jobs, mut others) = (Gathered::default(), Vec::new());
        for (log, number) in logs.into_iter().zip(self.output_names.numbers_in(&files)) {
            match number {
                Some(number) => jobs.numbered.entry(number).or_default().push(log),
                None => others.push(log),
            }
        }
        // The number in a core's name is a pid, and in a dump's a rank.
        others.extend(places.iter().filter(|&&at| self.is_core_or_dump(at) && !self.entries[at].is_added));
        others.sort_unstable();
        // A file that all the tasks of an array write to goes with the last.
        let whole: Vec<_> = jobs.numbered.keys().copied().filter(|number| number.task.is_none()).collect();
        for number in whole {
            let last = tasks_of(number.job, &jobs).next_back().unwrap_or(number);
            let logs = jobs.numbered.remove(&number).unwrap_or_default();
            jobs.numbered.entry(last).or_default().extend(logs);
        }
        (jobs, others)
    }

    fn by_folder(&self, jobs: &Gathered<'_>) -> BTreeMap<&str, Submitted> {
        let mut within = BTreeMap::<&str, Submitted>::new();
        for (number, logs) in &jobs.numbered {
            let end = self.last_written(logs);
            for folder in folders_around(self.name(logs[0])) {
                let submitted = within.entry(folder).or_default();
                submitted.by_end.insert((end, number.job));
                submitted.latest = number.job;
            }
        }
        within
    }

    /// The job that wrote a log with no number of its own. Each run overwrites such a log, so it is the latest
    /// job's, unless its path or its time says otherwise.
    fn writer_of(&self, log: usize, submitted: &Submitted, jobs: &Gathered<'_>) -> Option<JobNumber> {
        let path = self.name(log);
        // A folder that holds the jobs' own logs may be named after the ticket, or after the first of them.
        let first_log = jobs.numbered.values().next().map_or("", |logs| self.name(logs[0]));
        let own = &path[shared_folder([path, first_log].into_iter()).len()..];
        let own = if self.is_dump(log) { folder_of(own) } else { own };
        let is_known = |&job: &u64| job >= numbers::LEAST_GUESS && tasks_of(job, jobs).next().is_some();
        let job =
            numbers_of(own).filter(is_known).last().or_else(|| self.running_when_written(log, submitted))?;
        // The last number in a rank's own name is the rank.
        let of_task = numbers_of(if is_programs_own(own) { folder_of(own) } else { own }).last();
        let named = JobNumber { job, task: of_task };
        if jobs.numbered.contains_key(&named) { Some(named) } else { tasks_of(job, jobs).next_back() }
    }

    fn running_when_written(&self, log: usize, submitted: &Submitted) -> Option<u64> {
        let Some(written) = self.entries[log].given.modified else { return Some(submitted.latest) };
        let last_end = submitted.by_end.last().and_then(|&(end, _)| end);
        match submitted.by_end.range((Some(written.saturating_sub(SAME_TIME)), 0)..).next() {
            Some(&(Some(end), _)) if written + LONG_AGO < end => None,
            Some(&(Some(end), job)) if Some(end + SAME_TIME) < last_end => Some(job),
            _ if last_end.is_some_and(|end| end + LONG_AGO < written) => None,
            _ => Some(submitted.latest),
        }
    }

    fn listed(&self, jobs: Gathered<'_>) -> Vec<JobFiles> {
        let job = |folder: &str, number, mut logs: Vec<usize>| {
            let name =
                if folder.is_empty() { self.name(logs[0]) } else { folder.trim_end_matches('/') }.to_owned();
            logs.sort_unstable();
            JobFiles {
                name,
                is_blank: logs.iter().all(|&log| self.entries[log].given.size == 0),
                logs,
                number,
            }
        };
        // A folder that numbered jobs share is no name for the logs that are left over.
        let is_shared =
            |folder: &str| jobs.numbered.values().any(|logs| self.name(logs[0]).starts_with(folder));
        let mut all: Vec<_> = jobs
            .named
            .into_iter()
            .map(|(folder, logs)| job(if is_shared(folder) { "" } else { folder }, None, logs))
            .collect();
        all.extend(jobs.numbered.into_iter().map(|(number, logs)| job("", Some(number), logs)));
        all.extend(jobs.loose.into_iter().map(|logs| job("", None, logs)));
        all
    }
}

fn tasks_of<'a>(job: u64, jobs: &'a Gathered<'_>) -> impl DoubleEndedIterator<Item = JobNumber> + 'a {
    jobs.numbered.range(JobNumber::all_of(job)).map(|(&number, _)| number)
}

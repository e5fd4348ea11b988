//! Gives each record to the jobs that it may be about. The diagnosis then sets aside the rows that are not.

use std::collections::{BTreeMap, BTreeSet};

use super::{JobFiles, JobNumber, folders_around};
use crate::evidence::Evidence;
use crate::report::FileRole;
use crate::text::Gather;

impl<File> Evidence<File> {
    /// Gives the records at these places to the jobs that they name. Returns the others, with the files that the user
    /// added.
    pub(super) fn give_records_by_id(&self, places: &[usize], jobs: &mut [JobFiles]) -> Vec<usize> {
        let by_number: BTreeMap<_, _> =
            jobs.iter().enumerate().filter_map(|(at, job)| Some((job.number?, at))).gather();
        let mut unclaimed = Vec::new();
        for &record in places {
            let entry = &self.entries[record];
            if entry.role() != FileRole::Record && !(entry.role().reports_faults() && entry.is_added) {
                continue;
            }
            let mut named = BTreeSet::new();
            for &number in entry.about.iter().filter(|_| !entry.is_added) {
                let tasks =
                    if number.task.is_some() { number..=number } else { JobNumber::all_of(number.job) };
                named.extend(by_number.range(tasks).map(|(_, &at)| at));
            }
            if named.is_empty() {
                unclaimed.push(record);
            }
            for at in named {
                jobs[at].take(record);
                jobs[at].is_blank = false;
            }
        }
        unclaimed
    }

    /// Gives each of these to the jobs in the nearest folder that has any, or if the user added it, to all. With no
    /// job, they are one.
    pub(super) fn share_out(&self, records: Vec<usize>, jobs: &mut Vec<JobFiles>) {
        if jobs.is_empty() && !records.is_empty() {
            return jobs.push(self.job_of(records));
        }
        let mut within = BTreeMap::<&str, Vec<usize>>::new();
        for (at, job) in jobs.iter().enumerate() {
            for folder in folders_around(self.name(job.logs[0])) {
                within.entry(folder).or_default().push(at);
            }
        }
        for record in records {
            let path = if self.entries[record].is_added { "" } else { self.name(record) };
            for &at in folders_around(path).find_map(|folder| within.get(folder)).into_iter().flatten() {
                jobs[at].take(record);
            }
        }
    }

    pub(super) fn job_of(&self, records: Vec<usize>) -> JobFiles {
        JobFiles { name: self.name(records[0]).to_owned(), logs: records, ..JobFiles::default() }
    }
}

impl JobFiles {
    fn take(&mut self, record: usize) {
        self.logs.insert(self.logs.partition_point(|&log| log < record), record);
    }
}

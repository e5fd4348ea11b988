//! The faults of many jobs, grouped by fingerprint.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::NoFault;
use crate::report::{Finding, Outcome, Report};
use crate::text::{Gather, Order, counted};

/// How many hosts one line names.
const NAMED_HOSTS: usize = 4;

/// What the jobs read so far came to. A job is known by its place in the order of adding.
#[derive(Default)]
pub struct Tally {
    added: usize,
    faults: BTreeMap<String, (JobGroup, Hosts)>,
    completed: Vec<usize>,
    /// No fault was found, but the log shows the run dying.
    died: Vec<usize>,
    /// No fault was found, and the log does not show how the run ended.
    inconclusive: Vec<usize>,
    unreadable: Vec<usize>,
    hosts: Hosts,
}

/// What is said of many jobs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ManyJobs {
    /// `7 jobs, 5 with a fault; 3 distinct faults`
    pub headline: String,
    /// The faults, commonest first, and then the other jobs.
    pub groups: Vec<JobGroup>,
    /// How many could not be read.
    pub unread: usize,
    /// The hosts that recur, over all faults.
    pub hosts: Option<String>,
    /// The places of the jobs with no fault: those that completed, then those whose logs do not say.
    pub successes: Vec<usize>,
}

impl ManyJobs {
    /// The job at the place `first` or later that is surest to have worked.
    pub fn success_from(&self, first: usize) -> Option<usize> {
        self.successes.iter().copied().find(|&job| job >= first)
    }
}

/// Jobs that ended alike. Those with a fault are described by the first of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct JobGroup {
    /// The fault's title and class, or how the jobs ended.
    pub heading: String,
    /// The function and line.
    pub blame: Option<String>,
    /// The hosts that recur.
    pub hosts: Option<String>,
    /// `None` if they have no fault.
    pub fingerprint: Option<String>,
    /// Their places.
    pub jobs: Vec<usize>,
}

/// In how many jobs each host had the fault.
#[derive(Default)]
struct Hosts(BTreeMap<String, u64>);

impl Tally {
    /// Counts the next job; one that could not be read has no report.
    pub fn add(&mut self, report: Option<&Report>) {
        let job = self.added;
        self.added += 1;
        let Some(report) = report else { return self.unreadable.push(job) };
        match report.primary() {
            Some(finding) => {
                let first = || (JobGroup::of(finding), Hosts::default());
                let (group, hosts) = self.faults.entry(finding.fingerprint.clone()).or_insert_with(first);
                group.jobs.push(job);
                hosts.add(finding);
                self.hosts.add(finding);
            }
            None if report.outcome == Outcome::Completed => self.completed.push(job),
            None if report.outcome == Outcome::Died => self.died.push(job),
            None => self.inconclusive.push(job),
        }
    }

    /// Whether any job has a fault.
    pub fn has_fault(&self) -> bool {
        !self.faults.is_empty()
    }

    /// Whether any job could not be read.
    pub fn has_unreadable(&self) -> bool {
        !self.unreadable.is_empty()
    }

    /// Puts the jobs in their groups.
    pub fn finish(self) -> ManyJobs {
        let with_hosts = |(group, hosts): (JobGroup, Hosts)| JobGroup { hosts: hosts.recurring(), ..group };
        let mut groups: Vec<_> = self.faults.into_values().map(with_hosts).collect();
        groups.order_by(|group| Reverse(group.jobs.len()));
        let headline = format!(
            "{}, {} with a fault; {}",
            counted(self.added as u64, "job"),
            groups.iter().map(|group| group.jobs.len()).sum::<usize>(),
            counted(groups.len() as u64, "distinct fault")
        );
        let unread = self.unreadable.len();
        let successes = [&self.completed[..], &self.inconclusive].concat();
        let others = [
            (NoFault::of(Outcome::Died).title, self.died),
            (NoFault::of(Outcome::Unknown).title, self.inconclusive),
            (NoFault::of(Outcome::Completed).state, self.completed),
            ("Could not be read", self.unreadable),
        ];
        for (heading, jobs) in others.into_iter().filter(|(_, jobs)| !jobs.is_empty()) {
            groups.push(JobGroup { heading: heading.to_owned(), jobs, ..JobGroup::default() });
        }
        ManyJobs { headline, groups, unread, hosts: self.hosts.recurring(), successes }
    }
}

impl JobGroup {
    fn of(finding: &Finding) -> Self {
        let blame = finding.blame.as_ref().map(|blame| {
            [blame.short_name.clone(), blame.position()].into_iter().flatten().collect::<Vec<_>>().join(", ")
        });
        let heading = format!("{} ({})", finding.title, finding.class.id());
        Self { heading, blame, fingerprint: Some(finding.fingerprint.clone()), ..Self::default() }
    }
}

impl Hosts {
    fn add(&mut self, finding: &Finding) {
        for host in finding.hosts.iter().chain(&finding.host).gather::<BTreeSet<_>>() {
            *self.0.entry(host.clone()).or_default() += 1;
        }
    }

    /// The hosts of more than one job, commonest first.
    fn recurring(&self) -> Option<String> {
        let mut hosts: Vec<_> = self.0.iter().filter(|(_, jobs)| **jobs > 1).collect();
        hosts.order_by(|(_, jobs)| Reverse(**jobs));
        let named: Vec<_> = hosts
            .iter()
            .take(NAMED_HOSTS)
            .map(|(host, jobs)| format!("{host} ({})", counted(**jobs, "job")))
            .collect();
        (!hosts.is_empty()).then(|| first_and_more(&named, hosts.len()))
    }
}

/// `a, b and 7 more`
pub fn first_and_more(first: &[String], total: usize) -> String {
    match total - first.len() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

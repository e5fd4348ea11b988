//! Every failure on one node, in a job that had several.

use std::collections::BTreeSet;

use super::Subject;
use crate::report::{Confidence, Finding};
use crate::text::{code, counted, short_host};

pub fn add(subject: &Subject<'_>, finding: &mut Finding) {
    let (fold, job) = (&subject.case.fold, subject.diagnosis.job);
    let failures = fold.ranks.len().max(fold.processes.len() as u64);
    // Where the fault's own lines name no host, the launcher's may.
    let by_rank =
        job.hosts.iter().filter(|(_, ranks)| ranks.meets(&fold.ranks)).map(|(host, _)| host.as_str());
    let failed: BTreeSet<_> =
        fold.hosts.iter().map(|host| host.as_str()).chain(by_rank).map(short_host).collect();
    let all: BTreeSet<_> = job
        .folds
        .iter()
        .flat_map(|fold| &fold.hosts)
        .chain(job.hosts.keys())
        .map(|host| short_host(host))
        .collect();
    if let Some(host) = failed.first().filter(|_| {
        failed.len() == 1 && failures >= 2 && all.len() >= 2 && !subject.case.event().rule.waiting
    }) {
        let text = format!(
            "All {failures} failures are on {}, of {} in the log. If a rerun without that node works, the node is at fault.",
            code(host),
            counted(all.len() as u64, "node")
        );
        finding.causes.push(subject.claim(text, Confidence::Possible));
    }
}

//! Every failure on one node, in a job that had several.

use std::collections::BTreeSet;

use super::{Remark, Statement, Subject};
use crate::text::{Gather, code, counted, short_host};

pub fn remarks(subject: &Subject<'_>) -> Vec<Remark> {
    let (fold, job) = (&subject.case.fold, subject.diagnosis.job);
    let failures = fold.ranks.len().max(fold.processes.len() as u64);
    if failures < 2 || subject.stall.is_some() {
        return Vec::new();
    }
    // Where the fault's own lines name no host, the launcher's may.
    let by_rank = job.hosts.iter().filter(|(_, ranks)| ranks.meets(&fold.ranks)).map(|(host, _)| host);
    let failed: BTreeSet<_> = fold.hosts.iter().chain(by_rank).map(|host| short_host(host)).gather();
    let named = job.folds.iter().flat_map(|fold| &fold.hosts).chain(job.hosts.keys());
    let all: BTreeSet<_> = named.map(|host| short_host(host)).gather();
    let (Some(host), 1, 2..) = (failed.first(), failed.len(), all.len()) else { return Vec::new() };
    let cause = Statement::new(
        "all-on-one-node",
        "All {failures} failures are on {host}, of {nodes} in the log. If a rerun without that node works, the node is at fault.",
        &[("failures", &failures), ("host", &code(host)), ("nodes", &counted(all.len() as u64, "node"))],
    );
    vec![Remark::Cause(cause.possible(subject.own_lines()))]
}

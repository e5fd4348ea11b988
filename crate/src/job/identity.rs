//! Decides which labels are ranks, and joins each process's pid, rank and host.

use std::collections::BTreeMap;

use super::{Job, Process};
use crate::knowledge::Topic;
use crate::read::{Event, Who};
use crate::report::{Pid, Rank};
use crate::text::{Order, short_host};

/// What speaks for and against leading `N:` labels being ranks.
#[derive(Default)]
pub struct LabelEvidence {
    first: Option<Rank>,
    several: bool,
    padded: bool,
    confirmed: bool,
    contradicted: bool,
}

impl LabelEvidence {
    pub fn note(&mut self, event: &Event) {
        self.contradicted |= event.rule.meaning.tells == Some(Topic::TestLabels);
        let Some(label) = event.source.who.label else { return };
        let nearby = event.surroundings.iter().flat_map(|around| &around.labels);
        let first = *self.first.get_or_insert(label);
        self.several |= [&label].into_iter().chain(nearby).any(|&other| other != first);
        self.padded |= event.source.label_padded;
        self.confirmed |= event.source.who.rank == Some(label);
    }
}

pub fn resolve(job: &mut Job) {
    let evidence = &job.labels;
    let named_by_launcher = |label: Rank| job.folds.iter().any(|fold| fold.ranks.contains(label));
    let confirmed = evidence.confirmed || evidence.first.is_some_and(named_by_launcher);
    let labels_are_ranks = !evidence.contradicted && (confirmed || evidence.padded || evidence.several);
    for fold in &mut job.folds {
        let mut labels = std::mem::take(&mut fold.labels);
        if labels_are_ranks {
            labels.pour_into(&mut fold.ranks);
        }
        fold.processes.order_by(|process| process.first);
        for who in
            fold.processes.iter_mut().map(|process| &mut process.who).chain([&mut fold.event.source.who])
        {
            let label = who.label.take();
            if labels_are_ranks {
                who.rank = who.rank.or(label);
            }
        }
    }
    job.labelled_ranks = job.roster.ranks(labels_are_ranks);
    join(job);
}

/// Completes each process's name from its file's name, and from other reports of the same process.
/// The exemplar keeps only what its own lines say, so that a diagnosis can tell what was inferred.
fn join(job: &mut Job) {
    let (mut by_pid, mut by_rank) = (BTreeMap::<Pid, Vec<Who>>::new(), BTreeMap::<Rank, Who>::new());
    for Process { who, first, .. } in job.folds.iter_mut().flat_map(|fold| &mut fold.processes) {
        if let Some(file) = job.files.get(first.file) {
            complete(who, &file.who);
        }
        if let (Some(rank), Some(pid)) = (who.rank, who.pid) {
            by_rank.entry(rank).or_insert_with(|| who.clone());
            let known = by_pid.entry(pid).or_default();
            if !known.iter().any(|other| other.rank == who.rank) {
                known.push(who.clone());
            }
        }
    }
    let host_of =
        |rank| job.hosts.iter().find(|(_, ranks)| ranks.contains(rank)).map(|(host, _)| host.clone());
    for fold in &mut job.folds {
        for (index, Process { who, .. }) in fold.processes.iter_mut().enumerate() {
            // The same pid may be in use on several hosts.
            let same_pid = who.pid.and_then(|pid| by_pid.get(&pid)).into_iter().flatten();
            let mut same_pid = same_pid.filter(|other| who.may_be(other));
            let other = match (same_pid.next(), same_pid.next()) {
                (Some(only), None) => Some(only),
                _ => who.rank.and_then(|rank| by_rank.get(&rank)).filter(|other| who.may_be(other)),
            };
            if let Some(other) = other {
                complete(who, other);
            }
            if index == 0 && who.host.is_none() {
                who.host = who.rank.and_then(host_of);
            }
            if let Some(rank) = who.rank {
                fold.ranks.insert(rank);
            }
        }
    }
}

fn complete(who: &mut Who, from: &Who) {
    who.rank = who.rank.or(from.rank);
    who.pid = who.pid.or(from.pid);
    who.host = who.host.take().or_else(|| from.host.clone());
}

impl Who {
    /// Whether it names one process, and not only a host.
    pub fn is_named(&self) -> bool {
        self.rank.is_some() || self.pid.is_some()
    }

    /// Whether nothing known of the two tells them apart.
    pub fn may_be(&self, other: &Self) -> bool {
        let hosts = self.host.as_ref().zip(other.host.as_ref());
        self.rank.zip(other.rank).is_none_or(|(a, b)| a == b)
            && self.pid.zip(other.pid).is_none_or(|(a, b)| a == b)
            && hosts.is_none_or(|(a, b)| short_host(a) == short_host(b))
    }

    /// Whether the two are known to be one process.
    pub fn is(&self, other: &Self) -> bool {
        self.may_be(other) && (self.pid.and(other.pid).is_some() || self.rank.and(other.rank).is_some())
    }
}

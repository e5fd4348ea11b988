//! For a collective timeout: the ranks that are silent or behind, as opposed to those that waited.

use std::collections::BTreeMap;

use super::Subject;
use crate::job::Fold;
use crate::report::{Claim, Class, Confidence, Finding, RankSet, Span};
use crate::text::{code, listed};

fn number(fold: &Fold, name: &str) -> Option<i64> {
    fold.event.fact(name)?.parse().ok()
}

fn ranks(set: &RankSet) -> String {
    format!("{} {}", if set.len() == 1 { "rank" } else { "ranks" }, set.abridged(12))
}

pub fn add(subject: &Subject<'_>, finding: &mut Finding) {
    let (case, job) = (subject.case, subject.diagnosis.job);
    if !case.event().rule.waiting {
        return;
    }
    let progress: Vec<_> = subject.diagnosis.context_folds("collective-progress").collect();
    // The timeout's own line may not name its group, but the line after it does.
    let own_progress =
        progress.iter().find(|fold| fold.event.span > case.event().span && fold.event.who.may_be(case.who()));
    let group =
        case.event().fact("group").or(own_progress.and_then(|fold| fold.event.fact("group"))).unwrap_or("0");
    let in_group = |fold: &&Fold| fold.event.fact("group").is_none_or(|theirs| theirs == group);
    let timeouts: Vec<_> = job.folds.iter().filter(|fold| fold.event.rule.waiting).filter(in_group).collect();
    let sequence = number(&case.fold, "sequence");

    let (mut waiting, mut behind, mut evidence) =
        (RankSet::default(), RankSet::default(), vec![case.event().lines[0]]);
    timeouts.iter().for_each(|fold| waiting.merge(&fold.ranks));
    for fold in progress
        .into_iter()
        .filter(in_group)
        .filter(|fold| number(fold, "enqueued").zip(sequence).is_some_and(|(reached, stuck)| reached < stuck))
    {
        behind.merge(&fold.ranks);
        evidence.push(fold.event.span);
    }
    // Only the default group is known to hold every rank.
    let sizes = subject
        .diagnosis
        .context_folds("world-size")
        .filter_map(|fold| u32::try_from(number(fold, "size")? - 1).ok());
    let highest = sizes.chain(job.folds.iter().filter_map(|fold| fold.ranks.last().map(|rank| rank.0))).max();
    let mut everyone = RankSet::default();
    highest
        .filter(|_| group == "0" && !waiting.is_empty())
        .into_iter()
        .for_each(|highest| everyone.insert_range(0, highest));
    let silent = everyone.without(&waiting).without(&behind);

    finding.reported_by = waiting.without(&behind);
    let suspects = if behind.is_empty() { &silent } else { &behind };
    (finding.pid, finding.host, finding.ranks) = (None, None, suspects.clone());
    (finding.rank, finding.place_confidence) =
        (suspects.first().filter(|_| suspects.len() == 1), Confidence::Likely);
    finding.place_evidence.clear();
    if mismatch(&timeouts, sequence, finding) {
        return;
    }
    let (text, confidence) = if !behind.is_empty() {
        (
            format!(
                "The collective was never started by {}, which the others were waiting for. Find out what held it up.",
                ranks(&behind)
            ),
            Confidence::Likely,
        )
    } else if !silent.is_empty() {
        (
            format!(
                "No timeout came from {}, while {} waited. Look there first: stuck, dead, on another code path, or missing from this log.",
                ranks(&silent),
                ranks(&waiting)
            ),
            Confidence::Possible,
        )
    } else if group != "0" {
        (
            format!(
                "Those that report it were only waiting. The log does not list the members of process group {}, so it cannot show who is absent.",
                code(group)
            ),
            Confidence::Proven,
        )
    } else {
        ("Every rank that this log shows was only waiting. The cause is on a rank that it does not show, or in the network.".to_owned(), Confidence::Possible)
    };
    finding.causes.insert(0, Claim::new(text, confidence, &evidence));
}

/// Different operations under one sequence number can never meet.
fn mismatch(timeouts: &[&Fold], sequence: Option<i64>, finding: &mut Finding) -> bool {
    let mut by_operation = BTreeMap::<&str, (RankSet, Span)>::new();
    for fold in timeouts.iter().filter(|fold| sequence.is_some() && number(fold, "sequence") == sequence) {
        if let Some(operation) =
            fold.event.fact("operation").filter(|name| !matches!(*name, "SEND" | "RECV" | "COALESCED"))
        {
            by_operation
                .entry(operation)
                .or_insert((RankSet::default(), fold.event.span))
                .0
                .merge(&fold.ranks);
        }
    }
    if by_operation.len() < 2 {
        return false;
    }
    let calls: Vec<_> = by_operation
        .iter()
        .map(|(operation, (set, _))| format!("{} called {}", ranks(set), code(operation)))
        .collect();
    let evidence: Vec<_> = by_operation.values().map(|(_, span)| *span).collect();
    finding.causes.insert(
        0,
        Claim::new(format!("At the same point, {}.", listed(&calls)), Confidence::Proven, &evidence),
    );
    (finding.class, finding.title) = (Class::Deadlock, "Ranks called different collectives".to_owned());
    finding.ranks =
        by_operation.into_values().map(|(set, _)| set).min_by_key(RankSet::len).unwrap_or_default();
    finding.rank =
        finding.ranks.first().filter(|_| finding.ranks.len() == 1 && finding.reported_by.len() > 2);
    true
}

//! For a collective timeout: the ranks that are silent or behind, as opposed to those that waited.

use std::collections::BTreeMap;

use crate::diagnose::Case;
use crate::job::{Fold, Holdup, Job};
use crate::knowledge::{Topic, Trait};
use crate::report::{Rank, RankSet, Span};

/// The only process group that is known to hold every rank.
const DEFAULT_GROUP: &str = "0";
/// These meet a different operation on the other side, by design.
const ONE_SIDED: [&str; 3] = ["SEND", "RECV", "COALESCED"];

/// How many ranges of ranks a sentence names.
const NAMED_RANGES: usize = 12;

#[derive(Default)]
pub struct Stall<'a> {
    /// What the flight recorder's dumps show. With that, the rest is empty.
    pub holdup: Option<&'a Holdup>,
    /// `None` for the default group.
    pub group: Option<&'a str>,
    /// The ranks that report a timeout.
    pub waiting: RankSet,
    /// Those that had not got as far as the collective.
    pub behind: RankSet,
    /// Those that say nothing at all.
    pub silent: RankSet,
    /// What the ranks called, if they called different operations at the same point, which can never meet.
    pub mismatch: Vec<Call<'a>>,
    /// The timeout, and the lines that show a rank to be behind.
    pub evidence: Vec<Span>,
}

pub struct Call<'a> {
    pub operation: &'a str,
    pub ranks: RankSet,
    pub span: Span,
}

impl<'a> Stall<'a> {
    pub fn of(case: &'a Case, job: &'a Job) -> Option<Self> {
        let event = case.event();
        if !event.rule.is(Trait::Waiting) {
            return None;
        }
        if event.rule.is(Trait::Dumped) {
            return Some(Self { holdup: job.collectives.holdup.as_ref(), ..Self::default() });
        }
        // The timeout's own line may not name its group, but the line after it does.
        let is_own = |fold: &&Fold| {
            fold.event.extent.span > event.extent.span && fold.event.source.who.may_be(case.who())
        };
        let own_progress = job.telling(Topic::CollectiveProgress).find(is_own);
        let group =
            event.fact("group").or_else(|| own_progress?.event.fact("group")).unwrap_or(DEFAULT_GROUP);
        let in_group = |fold: &&Fold| fold.event.fact("group").is_none_or(|theirs| theirs == group);
        let timeouts: Vec<_> =
            job.folds.iter().filter(|fold| fold.event.rule.is(Trait::Waiting)).filter(in_group).collect();
        let stuck_at = event.number::<i64>("sequence");

        let (mut waiting, mut behind, mut everyone) =
            (RankSet::default(), RankSet::default(), RankSet::default());
        let mut evidence = vec![event.extent.lines[0]];
        for fold in &timeouts {
            waiting.merge(&fold.ranks);
        }
        for fold in job.telling(Topic::CollectiveProgress).filter(in_group) {
            if fold
                .event
                .number::<i64>("enqueued")
                .zip(stuck_at)
                .is_some_and(|(reached, stuck)| reached < stuck)
            {
                behind.merge(&fold.ranks);
                evidence.push(fold.event.extent.span);
            }
        }
        if group == DEFAULT_GROUP
            && !waiting.is_empty()
            && let Some(Rank(highest)) = job.profile.highest_rank
        {
            everyone.insert_range(0, highest);
        }
        Some(Self {
            holdup: None,
            group: (group != DEFAULT_GROUP).then_some(group),
            silent: everyone.without(&waiting).without(&behind),
            mismatch: stuck_at.map(|sequence| mismatch(&timeouts, sequence)).unwrap_or_default(),
            waiting,
            behind,
            evidence,
        })
    }

    /// The ranks that only waited.
    pub fn bystanders(&self) -> RankSet {
        self.holdup.map_or_else(|| self.waiting.without(&self.behind), |holdup| holdup.waiting.clone())
    }

    /// The ranks to look at first.
    pub fn suspects(&self) -> &RankSet {
        if let Some(holdup) = self.holdup {
            return &holdup.suspects;
        }
        let fewest = self.mismatch.iter().map(|call| &call.ranks).min_by_key(|ranks| ranks.len());
        fewest.unwrap_or(if self.behind.is_empty() { &self.silent } else { &self.behind })
    }

    /// The one suspect. Of two ranks that disagree, either may be wrong.
    pub fn culprit(&self) -> Option<Rank> {
        if let Some(holdup) = self.holdup {
            return holdup.culprit();
        }
        let is_outvoted = self.mismatch.is_empty() || self.bystanders().len() > 2;
        if self.suspects().len() == 1 && is_outvoted { self.suspects().first() } else { None }
    }
}

/// `rank 3`, or `ranks 0-2, 7`.
pub fn named(set: &RankSet) -> String {
    set.named(NAMED_RANGES)
}

fn mismatch<'a>(timeouts: &[&'a Fold], sequence: i64) -> Vec<Call<'a>> {
    let mut calls = BTreeMap::new();
    for fold in timeouts.iter().filter(|fold| fold.event.number("sequence") == Some(sequence)) {
        if let Some(operation) = fold.event.fact("operation").filter(|name| !ONE_SIDED.contains(name)) {
            let first = Call { operation, ranks: RankSet::default(), span: fold.event.extent.span };
            calls.entry(operation).or_insert(first).ranks.merge(&fold.ranks);
        }
    }
    if calls.len() < 2 { Vec::new() } else { calls.into_values().collect() }
}

//! Folds are told apart by their whole stacks. A candidate is one fault at one place, however it was reached.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Candidate;
use crate::job::{Sort, Tie};
use crate::knowledge::{Nature, Rule, Trait};
use crate::report::{Address, Class, Location};
use crate::text::{Order, stable_words};

/// What must agree for two folds to be the same fault, stacks aside.
#[derive(PartialEq, Eq, Hash)]
struct Kind {
    rule: *const Rule,
    nature: Nature,
    signal: Option<u32>,
    exit_status: Option<i64>,
    gpu_error: Option<u32>,
    words: Vec<String>,
    subjects: Vec<Option<String>>,
    is_false_alarm: bool,
    sort_of_row: Option<Sort>,
}

/// Where a fault is, in any process.
#[derive(PartialEq)]
struct Place {
    blame: Option<Spot>,
    innermost: Option<Spot>,
    kernel: Option<String>,
}

#[derive(PartialEq)]
struct Spot {
    name: Option<String>,
    line: Option<u32>,
    /// Only where there is no name.
    offset: Option<Address>,
}

struct Merged {
    candidate: Candidate,
    place: Place,
}

/// One candidate for each fault, in order of first occurrence.
pub fn by_fault(mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    // The best copy of a fault comes first, and is its exemplar.
    candidates.order_by(|candidate| (is_weak(candidate), candidate.stacks.is_empty()));
    let mut merged: Vec<Merged> = Vec::new();
    let mut by_kind: FxHashMap<Kind, Vec<usize>> = FxHashMap::default();
    for candidate in candidates {
        let siblings = by_kind.entry(Kind::of(&candidate)).or_default();
        let next = Merged { place: Place::of(&candidate), candidate };
        match siblings.iter().find(|&&index| merged[index].is_same_as(&next)) {
            Some(&index) => merged[index].absorb(next),
            None => {
                siblings.push(merged.len());
                merged.push(next);
            }
        }
    }
    let mut candidates: Vec<_> = merged.into_iter().map(|merged| merged.candidate).collect();
    candidates.order_by(|candidate| candidate.fold.first());
    candidates
}

/// Whether the report may not show its place, or not truly.
fn is_weak(candidate: &Candidate) -> bool {
    let extent = &candidate.event().extent;
    extent.mixed || extent.cut_off || (candidate.stacks.is_empty() && candidate.position.is_none())
}

impl Merged {
    fn is_same_as(&self, Self { candidate, place }: &Self) -> bool {
        // Victims and noise are each one finding, wherever they happened to be.
        let is_bystander = candidate.class == Class::Killed
            || candidate.false_alarm.is_some()
            || matches!(candidate.nature, Nature::Noise | Nature::Reaction);
        let (event, same_class) = (candidate.event(), self.candidate.class == candidate.class);
        let may_be_a_poor_copy = is_weak(candidate)
            && (same_class || event.memory.address.is_none())
            && (place.blame.is_none() || event.extent.mixed);
        is_bystander || (same_class && self.place == *place) || may_be_a_poor_copy
    }

    fn absorb(&mut self, Self { candidate, place }: Self) {
        let (fold, who) = (&mut self.candidate.fold, &candidate.fold.event.source.who);
        if candidate.fold.first() < fold.first() && who.is_named() {
            fold.event.source.who = who.clone();
        }
        // The log's own word needs no record to bear it out.
        if candidate.fold.tie.is_none() {
            fold.tie = None;
        }
        fold.merge(&candidate.fold);
        self.candidate.members.extend(candidate.members);
        let places_differ = place.blame.is_some() && self.place.blame.is_some() && self.place != place;
        // Nothing then says which process had the exemplar's stack.
        if places_differ && fold.event.extent.mixed && fold.event.rule.is(Trait::FramesUnlabelled) {
            fold.event.source.who.pid = None;
            for process in &mut fold.processes {
                process.who.pid = None;
            }
        }
    }
}

impl Kind {
    fn of(candidate: &Candidate) -> Self {
        let event = candidate.event();
        // Those who wait report one stall, whatever each was waiting in.
        let subjects = if event.rule.is(Trait::Waiting) { &[][..] } else { &event.rule.matcher.fold_by };
        Self {
            rule: Arc::as_ptr(&event.rule),
            nature: candidate.nature,
            signal: event.codes.signal_number(),
            exit_status: event.codes.exit_status,
            gpu_error: event.codes.gpu_error_number(),
            words: event
                .words
                .message
                .iter()
                .flat_map(|message| stable_words(message))
                .map(str::to_owned)
                .collect(),
            subjects: subjects.iter().map(|name| event.fact(name).map(str::to_owned)).collect(),
            is_false_alarm: candidate.false_alarm.is_some(),
            sort_of_row: candidate.fold.tie.as_ref().and_then(Tie::sort),
        }
    }
}

impl Place {
    fn of(candidate: &Candidate) -> Self {
        let spot = |place: &Location| Spot {
            name: place.short_name.clone(),
            line: place.line,
            offset: if place.function.is_none() { place.offset } else { None },
        };
        // Processes that wait in one call are each caught at another point of its loop.
        let is_anywhere_within = candidate.rule().is(Trait::Snapshot) && candidate.blame.is_some();
        let innermost = if is_anywhere_within { None } else { candidate.innermost() };
        Self {
            blame: candidate.blame.as_ref().map(spot),
            innermost: innermost.map(|frame| spot(&frame.location)),
            kernel: candidate.event().gpu.kernel.clone(),
        }
    }
}

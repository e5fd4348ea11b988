//! The second step: weighs each candidate against the rest of the job. All such judgement is here.
//!
//! `standing` gives each kind of report its strength, and `fate` says whether the run died of it or went on. That
//! is its [`Weight`]. `scorer` may add one message that no rule knows. `causality` then picks the first fault, and gives every [`Case`] its role.
//! `records` adds the rows that are not known to be this job's.

mod causality;
mod echoes;
mod fate;
mod records;
mod scorer;
mod standing;

use std::collections::BTreeSet;
use std::ops::Deref;

pub use echoes::{echoes_of, is_echo};
pub use standing::Standing;

use super::Inputs;
use super::candidates::{self, Candidate};
use crate::job::Bond;
use crate::knowledge::{Software, Trait};
use crate::limits;
use crate::report::{Confidence, Outcome, Role};
use crate::text::{Gather, Order};

/// All that the diagnosis decides.
pub struct Ranking {
    /// The primary case, then independent faults, consequences and noise.
    pub cases: Vec<Case>,
    /// How many cases there were before the weakest were left out.
    pub found: usize,
    pub outcome: Outcome,
    /// The job's own, and what the strongest cases' stacks add.
    pub software: BTreeSet<Software>,
    pub has_name_past_limit: bool,
}

/// A candidate, judged.
pub struct Case {
    candidate: Candidate,
    pub weight: Weight,
    pub role: Role,
    /// How sure the scorer is, if it picked this one.
    pub guessed: Option<Confidence>,
}

/// Whether a report is a fault in this job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    /// It is, with this claim to be the first.
    Counts(Standing),
    /// It is one in other jobs.
    Excused(Excuse),
    /// It never is.
    Harmless,
}

/// Why a report that is usually a fault is not one here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excuse {
    /// Its stack shows that, and the candidate says how.
    FalseAlarm,
    CompletedLater,
    CompletedEarlier,
    CarriedOn,
    NoDeath,
    /// A run that worked printed it too.
    InGoodRun,
    /// A leak in a process that never got to free anything.
    CutShort,
    OnlyATotal,
    /// A row of a record that is about something else.
    OfAnother,
    /// One that nothing ties to this job.
    Unmatched,
}

impl Ranking {
    pub fn of(inputs: Inputs<'_>) -> Self {
        let gathered = candidates::gather(inputs);
        let (familiar, guesses): (Vec<_>, Vec<_>) =
            gathered.guesses.into_iter().partition(|guess| fate::is_familiar_guess(guess, inputs.job));
        let guess = scorer::pick(guesses, &gathered.candidates);
        let guess = guess.filter(|guess| {
            guess.confidence != Confidence::Possible || !inputs.job.is_recorded_as_completed()
        });
        // A program may say it twice: in passing, and then in its envelope.
        let guess = guess.filter(|guess| {
            !gathered.candidates.iter().any(|it| std::ptr::eq(it.rule(), guess.candidate.rule()))
        });
        let weights =
            fate::weigh(&gathered.candidates, guess.as_ref().map(|guess| &guess.candidate), inputs.job);
        // Of two warnings about one kind of trouble, the one that a rule knows says more.
        let guess = guess.filter(|guess| {
            let is_its_match = |(known, weight): (&Candidate, &Weight)| {
                known.class == guess.candidate.class && weight.standing() == Some(Standing::Hedged)
            };
            let is_warning =
                guess.candidate.event().signs.as_ref().is_some_and(|signs| signs.tone.is_logged_low());
            !is_warning || !gathered.candidates.iter().zip(&weights).any(is_its_match)
        });
        let weighed = gathered.candidates.into_iter().zip(weights);
        let mut cases: Vec<_> = weighed
            .map(|(candidate, weight)| Case { candidate, weight, role: Role::Noise, guessed: None })
            .collect();
        if let Some(scorer::Guess { candidate, confidence, standing }) = guess {
            let place = cases.partition_point(|case| case.fold.first() < candidate.fold.first());
            cases.insert(
                place,
                Case {
                    candidate,
                    weight: Weight::Counts(standing),
                    role: Role::Noise,
                    guessed: Some(confidence),
                },
            );
        }
        let roles = causality::roles(&cases, inputs.job);
        for (case, role) in cases.iter_mut().zip(roles) {
            case.role = role;
        }
        // Beside a fault that a rule knows, a guess is too unsure to be called harmless or a consequence.
        cases.retain(|case| {
            let is_explicit = case.event().signs.as_ref().is_some_and(|signs| signs.is_explicit());
            let is_sure_enough =
                case.role == Role::Independent && case.guessed == Some(Confidence::Likely) && is_explicit;
            case.guessed.is_none() || case.role == Role::Primary || is_sure_enough
        });
        // Numbers that went wrong are given as the cause of what they can lead to.
        let is_their_effect =
            |case: &Case| case.role == Role::Primary && case.may_follow_from_bad_numbers(inputs.knowledge);
        if cases.iter().any(is_their_effect) {
            cases.retain(|case| case.role == Role::Primary || !case.rule().is(Trait::Course));
        }
        let is_alarming =
            |guess: &Candidate| guess.event().signs.as_ref().is_some_and(|signs| signs.tone.is_alarming());
        cases.extend(familiar.into_iter().filter(is_alarming).take(limits::FAMILIAR_MESSAGES).map(
            |candidate| {
                let weight = Weight::Excused(Excuse::InGoodRun);
                Case { candidate, weight, role: Role::Noise, guessed: Some(Confidence::Likely) }
            },
        ));
        let outcome = fate::outcome(&cases, inputs.job);
        records::join(&mut cases, gathered.rows, outcome, inputs.job);
        cases.order_by(|case| {
            let strength = (case.role == Role::Independent).then(|| (case.is_unmatched(), case.standing()));
            (case.role, strength)
        });
        let found = cases.len();
        cases.truncate(limits::FINDINGS);

        let frames = cases
            .iter()
            .take(limits::TELLING_CASES)
            .flat_map(|case| &case.stacks)
            .flat_map(|stack| &stack.frames);
        let in_stacks =
            frames.filter_map(|frame| inputs.knowledge.library_of(frame)).flat_map(|library| &library.shows);
        let software = in_stacks.chain(&inputs.job.profile.software).copied().gather();
        Self { cases, found, outcome, software, has_name_past_limit: gathered.has_name_past_limit }
    }
}

impl Case {
    /// Whether it is a row of a record that may or may not be about this job.
    pub fn is_unmatched(&self) -> bool {
        self.fold.tie.as_ref().is_some_and(|tie| matches!(tie.bond, Bond::Unmatched { .. }))
    }

    /// `None` if it is no fault here.
    pub fn standing(&self) -> Option<Standing> {
        self.weight.standing()
    }
}

impl Weight {
    fn standing(self) -> Option<Standing> {
        if let Self::Counts(standing) = self { Some(standing) } else { None }
    }
}

/// A case gives only read access to its candidate, so that nothing after the first step can change one.
impl Deref for Case {
    type Target = Candidate;

    fn deref(&self) -> &Candidate {
        &self.candidate
    }
}

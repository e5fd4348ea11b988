//! Whether the run died of a report, or went on from it. This is the one place that calls a report fatal.

use std::cmp::Reverse;

use super::{Case, Excuse, Standing, Weight};
use crate::diagnose::Candidate;
use crate::job::{Fold, Job};
use crate::knowledge::{Nature, Topic, Trait};
use crate::limits;
use crate::read::Signs;
use crate::report::{Class, Confidence, Outcome, Span};
use crate::text::Order;

/// With more lines of work than this after a failed set-up step, the run did without it.
const SET_UP_WORK: usize = 8;

/// How the run went, by all of its reports.
struct Run<'a> {
    job: &'a Job,
    candidates: &'a [Candidate],
    guess: Option<&'a Candidate>,
    died: bool,
    completions: Vec<Span>,
    /// For each file, the line from which on it is nothing but failures following one another closely.
    final_trouble: Vec<u64>,
}

/// The weight of each of `candidates`. The `guess` has its own.
pub fn weigh(candidates: &[Candidate], guess: Option<&Candidate>, job: &Job) -> Vec<Weight> {
    let run = Run {
        job,
        candidates,
        guess,
        died: candidates.iter().any(is_death),
        completions: job.completions().map(|fold| fold.last).collect(),
        final_trouble: final_trouble(candidates, job),
    };
    let mut weights: Vec<_> = candidates.iter().map(|candidate| run.weight_of(candidate)).collect();
    let was_cut_short = weights.iter().any(|weight| weight.standing().is_some_and(Standing::is_violent));
    for (leak, weight) in candidates.iter().zip(&mut weights) {
        if *weight != Weight::Counts(Standing::Leak) {
            continue;
        }
        if was_cut_short {
            *weight = Weight::Excused(Excuse::CutShort);
        } else if is_only_a_total(leak, candidates) {
            *weight = Weight::Excused(Excuse::OnlyATotal);
        }
    }
    weights
}

pub fn outcome(cases: &[Case], job: &Job) -> Outcome {
    let faults = || cases.iter().filter(|case| case.standing().is_some());
    let is_uncaught = |case: &Case| {
        let is_thrown = case.nature == Nature::Error
            && case.event().opener().meaning.class == Some(Class::UncaughtException);
        (is_exception(case) || is_thrown) && case.standing() != Some(Standing::Survived)
    };
    if faults().any(|case| is_death(case) || is_uncaught(case) || is_last_word(case)) {
        return Outcome::Died;
    }
    if faults().any(|case| case.event().signs.as_ref().is_some_and(|signs| !signs.ending_follows)) {
        return Outcome::Unknown;
    }
    // A checker prints its summary when the program ends, however it ends.
    let is_summed_up =
        job.telling(Topic::CheckerSummary).next().is_some() || faults().any(|case| case.class == Class::Leak);
    let survived_all = faults().all(|case| case.standing() >= Some(Standing::Survived));
    // Of several steps, only the last one's ending counts.
    let is_last =
        |fold: &Fold| job.files[fold.last.file].work_after(fold.last.last_line) < limits::WORK_LINES;
    if job.completions().chain(job.telling(Topic::Ending)).any(is_last)
        || (job.is_recorded_as_completed() && survived_all)
        || (is_summed_up && survived_all)
    {
        Outcome::Completed
    } else {
        Outcome::Unknown
    }
}

/// Whether a message that no rule knows is noise, because the good run printed it too.
pub fn is_familiar_guess(guess: &Candidate, job: &Job) -> bool {
    let ended_the_run = |signs: &Signs| signs.is_blamed || (signs.is_announced && signs.stop_follows);
    guess.fold.is_familiar
        && !guess.event().signs.as_deref().is_some_and(ended_the_run)
        && !may_have_ended_the_work(guess, job)
}

/// Whether no work follows the report, and the run had not completed by then.
fn may_have_ended_the_work(candidate: &Candidate, job: &Job) -> bool {
    let last = candidate.fold.last;
    let is_earlier = |end: &Fold| end.last < last || end.last.file != last.file;
    // Leaks are reported on the way out.
    candidate.class != Class::Leak
        && job.files[last.file].work_after(last.last_line) == 0
        && !job.completions().any(is_earlier)
}

/// Whether a message that no rule knows shows that the run ended there.
fn is_last_word(case: &Case) -> bool {
    let Some(signs) = &case.event().signs else { return false };
    let is_sure = case.guessed == Some(Confidence::Likely) && !signs.tone.is_logged_low();
    signs.stop_follows || (is_sure && signs.work_after == 0 && !signs.ending_follows)
}

impl Run<'_> {
    fn weight_of(&self, candidate: &Candidate) -> Weight {
        if candidate.false_alarm.is_some() {
            return Weight::Excused(Excuse::FalseAlarm);
        }
        let Some(standing) = Standing::of(candidate) else { return Weight::Harmless };
        if candidate.fold.is_familiar && !self.died_of(candidate) {
            return Weight::Excused(Excuse::InGoodRun);
        }
        match self.excuse_for(candidate) {
            Some(excuse) => Weight::Excused(excuse),
            None if self.outlived_error(candidate) => Weight::Counts(standing.max(Standing::Survived)),
            None => Weight::Counts(standing),
        }
    }

    /// Whether the run may have ended of it, whatever another run survived.
    fn died_of(&self, candidate: &Candidate) -> bool {
        is_death(candidate)
            || candidate.event().has_sticky_error()
            || may_have_ended_the_work(candidate, self.job)
    }

    fn excuse_for(&self, candidate: &Candidate) -> Option<Excuse> {
        use Nature::{Error, Reaction, Suspect};
        if candidate.nature == Suspect && candidate.rule().is(Trait::SetUp) {
            return self.excuse_for_set_up(candidate);
        }
        if self.died {
            let was_passed = candidate.nature == Suspect && self.lines_to_final_trouble(candidate) > 0;
            return was_passed.then_some(Excuse::CarriedOn);
        }
        let last = candidate.fold.last;
        let completed_later = self.completions.iter().any(|&end| end > last || end.file != last.file);
        match candidate.nature {
            Error | Suspect | Reaction if completed_later && !candidate.event().has_sticky_error() => {
                Some(Excuse::CompletedLater)
            }
            Suspect | Reaction if !self.completions.is_empty() => Some(Excuse::CompletedEarlier),
            Suspect if self.lines_to_final_trouble(candidate) > 0 || !self.is_at_the_end(candidate) => {
                Some(Excuse::CarriedOn)
            }
            Suspect if needs_a_death(candidate) && !self.is_reported_upwards(candidate) => {
                Some(Excuse::NoDeath)
            }
            Error if self.outlived_error(candidate) => Some(Excuse::CarriedOn),
            _ => None,
        }
    }

    /// Whether the program's last words, straight after it, say that it failed.
    fn is_reported_upwards(&self, candidate: &Candidate) -> bool {
        let last = candidate.fold.last;
        let is_next = |guess: &Candidate| {
            let first = guess.fold.first();
            candidate.precedes(guess)
                && self.job.files[last.file].work_between(last.last_line, first.first_line) == 0
        };
        !candidate.event().gist.is_logged_low
            && candidate.rule().remedy.has_own_steps()
            && self.guess.is_some_and(is_next)
    }

    fn excuse_for_set_up(&self, step: &Candidate) -> Option<Excuse> {
        let last = step.fold.last;
        let is_effect =
            |other: &Candidate| !other.rule().is(Trait::SetUp) && follows_from_set_up(step, other, self.job);
        // A scheduler calls a job complete even if it did nothing.
        let follows_work = |end: &Span| {
            end.file != last.file || self.job.files[last.file].work_between(last.last_line, end.last_line) > 0
        };
        if self.candidates.iter().chain(self.guess).any(is_effect) {
            None
        } else if !self.died && self.completions.iter().any(follows_work) {
            Some(Excuse::CompletedLater)
        } else if !self.died && self.job.files[last.file].is_trouble_next(last.last_line) {
            // A script with no `set -e` goes on to its end, though the next step failed for want of this one.
            None
        } else {
            (self.job.files[last.file].work_after(last.last_line) > SET_UP_WORK).then_some(Excuse::CarriedOn)
        }
    }

    fn lines_to_final_trouble(&self, candidate: &Candidate) -> u64 {
        let last = candidate.fold.last;
        self.final_trouble[last.file].saturating_sub(last.last_line)
    }

    fn outlived_error(&self, candidate: &Candidate) -> bool {
        candidate.nature == Nature::Error
            && !candidate.rule().is(Trait::Snapshot)
            && self.lines_to_final_trouble(candidate) > limits::OUTLIVED_LINES
            && !candidate.event().has_sticky_error()
    }

    /// With no sign of a death, only a program's last words can be its fault. One that says "fatal" may say more.
    fn is_at_the_end(&self, candidate: &Candidate) -> bool {
        let last = candidate.fold.last;
        let file = &self.job.files[last.file];
        last.last_line >= file.ending_start
            || file.has_gaps
            || candidate.event().gist.is_classed_by_words
            || matches!(candidate.class, Class::Abort | Class::UncaughtException)
    }
}

/// Whether `effect` is what a job prints for want of what a failed set-up `step` was to provide.
pub fn follows_from_set_up(step: &Candidate, effect: &Candidate, job: &Job) -> bool {
    use Class::*;
    // The shell's statuses for a command that it cannot run, or cannot find.
    if matches!(effect.event().codes.exit_status, Some(126 | 127)) {
        return true;
    }
    let (from, to) = (step.fold.last, effect.fold.first());
    // In a file of its own, the program must have failed before it got to work.
    let start = if from.file == to.file { from.last_line } else { 0 };
    let is_a_want =
        matches!(effect.class, MissingSoftware | IoError | IncompatibleBinary | LaunchFailure | NonzeroExit);
    // Without its module, a script is read by the system's older Python.
    let is_of_another_version =
        step.class == MissingSoftware && effect.event().fact("exception") == Some("SyntaxError");
    (is_a_want || is_of_another_version || effect.gives_no_reason())
        && (step.precedes(effect) || from.file != to.file)
        && job.files[to.file].work_between(start, to.first_line) <= SET_UP_WORK
}

/// Whether the report shows that a process ended.
fn is_death(candidate: &Candidate) -> bool {
    match candidate.nature {
        // Its message may be one that a run can survive, but the program stopped itself over it.
        Nature::Error if candidate.event().opener().meaning.kind == Nature::Abort => true,
        Nature::Verdict | Nature::Crash | Nature::Abort | Nature::Launcher | Nature::Stop => true,
        Nature::Fault => !candidate.rule().is(Trait::HostSurvives) && candidate.has_timed_out(),
        Nature::Aftermath => candidate.class == Class::NonzeroExit,
        _ => false,
    }
}

fn is_exception(candidate: &Candidate) -> bool {
    candidate.event().fact("exception").is_some()
}

/// Healthy runs often end with such complaints. An exception's last line is different: it is the death.
fn needs_a_death(candidate: &Candidate) -> bool {
    candidate.event().gist.is_logged_low || (candidate.rule().is(Trait::Vague) && !is_exception(candidate))
}

fn is_only_a_total(candidate: &Candidate, all: &[Candidate]) -> bool {
    let is_item = |other: &Candidate| {
        other.rule().pack == candidate.rule().pack
            && other.class == candidate.class
            && !other.rule().is(Trait::Total)
    };
    candidate.rule().is(Trait::Total) && all.iter().any(is_item)
}

fn final_trouble(candidates: &[Candidate], job: &Job) -> Vec<u64> {
    let mut starts: Vec<_> =
        job.files.iter().map(|file| if file.has_gaps { 0 } else { file.tail_start }).collect();
    let mut latest_first: Vec<_> =
        candidates.iter().filter(|it| !matches!(it.nature, Nature::Noise | Nature::Survivable)).collect();
    latest_first.order_by(|candidate| Reverse((is_death(candidate), candidate.fold.last.last_line)));
    for candidate in latest_first {
        let (event, last) = (candidate.event(), candidate.fold.last);
        let is_final = is_death(candidate) || last.last_line >= starts[last.file];
        if is_final && (candidate.nature != Nature::Suspect || !candidate.stacks.is_empty()) {
            let span = event.extent.span;
            let reach = event.surroundings.as_ref().map_or(span.first_line, |around| around.reach);
            starts[span.file] = starts[span.file].min(reach);
        }
    }
    starts
}

//! How strong a claim each kind of report has to be the first fault, and whether the run outlived it.

use super::Case;
use crate::job::Job;
use crate::knowledge::Nature;
use crate::order::Order;
use crate::report::{Class, Device, Outcome, Span};

/// An error this many lines before the run's last trouble was outlived by it.
const OUTLIVED_LINES: u64 = 200;

/// Strongest first. Position only decides between equals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Verdict,
    Fault,
    /// A launcher's word that a process crashed.
    ReportedCrash,
    /// A timeout or a network failure, which a fault on any other process would explain.
    Stall,
    Suspect,
    Vague,
    Abort,
    Stop,
    Killed,
    /// A real fault that the run went on from.
    Survived,
    Leak,
    /// A warning just before the end, which explains it only if nothing else does.
    Hedged,
    Reaction,
    Exit,
    /// SIGTERM and the like, which is how victims end.
    Terminated,
    Aftermath,
}

impl Standing {
    /// Whether the run was cut short, as opposed to ending by itself with complaints.
    pub fn is_violent(self) -> bool {
        self <= Self::Killed || self == Self::Terminated
    }
}

fn by_kind(case: &Case<'_>) -> Option<Standing> {
    use Nature as N;
    let is_stall = case.class == Class::NetworkFailure
        || (case.class == Class::Hang && case.event().device == Device::Cpu)
        || case.event().rule.waiting;
    Some(match (case.nature, case.class) {
        (N::Noise | N::Context | N::Completed, _) => return None,
        (N::Aftermath, _) | (_, Class::Notice) => Standing::Aftermath,
        (N::Verdict, _) => Standing::Verdict,
        (N::Stop, _) => Standing::Stop,
        (N::Reaction, _) => Standing::Reaction,
        (_, Class::Killed) if case.signal_number() == Some(9) => Standing::Killed,
        (_, Class::Killed) => Standing::Terminated,
        (_, Class::NonzeroExit) => Standing::Exit,
        (_, Class::Leak) => Standing::Leak,
        (N::Survivable, _) => Standing::Survived,
        (N::Suspect, _) if case.event().rule.id == "bare-stack" => Standing::Aftermath,
        (N::Suspect, _) if case.event().hedged => Standing::Hedged,
        (N::Abort, _) => Standing::Abort,
        (N::Crash | N::Launcher | N::Suspect, Class::Abort) => Standing::Abort,
        (N::Launcher, _) => Standing::ReportedCrash,
        _ if case.event().rule.vague => Standing::Vague,
        (N::Suspect, _) => Standing::Suspect,
        _ if is_stall => Standing::Stall,
        _ => Standing::Fault,
    })
}

/// Whether the report shows that a process ended.
fn is_death(case: &Case<'_>) -> bool {
    match case.nature {
        Nature::Verdict | Nature::Crash | Nature::Abort | Nature::Launcher | Nature::Stop => true,
        // A checker stops the kernel, and the host may never look.
        Nature::Fault => !case.event().rule.id.starts_with("cuda-"),
        Nature::Aftermath => case.class == Class::NonzeroExit,
        _ => false,
    }
}

/// Sets each case's standing, and excuses those that the run shows to have been harmless.
pub fn assess(cases: &mut [Case<'_>], job: &Job) {
    let died = cases.iter().any(is_death);
    let completions: Vec<Span> = job
        .folds
        .iter()
        .filter(|fold| fold.event.nature == Nature::Completed)
        .map(|fold| fold.last)
        .collect();
    let trouble = final_trouble(cases, job);
    for case in cases.iter_mut() {
        case.standing = by_kind(case).filter(|_| case.excuse.is_none());
        let last = case.fold.last;
        let distance = trouble[last.file].saturating_sub(last.last_line);
        let completed_later = completions.iter().any(|&end| end > last || end.file != last.file);
        let is_sticky = case.event().gpu_error.is_some_and(|error| error.sticky);
        let excuse = match case.nature {
            Nature::Error | Nature::Suspect | Nature::Reaction if !died && completed_later && !is_sticky => {
                "The run went on to complete."
            }
            Nature::Suspect | Nature::Reaction if !died && !completions.is_empty() => {
                "The run had already completed."
            }
            Nature::Suspect if distance > 0 || (!died && !is_at_the_end(case, job)) => {
                "The run carried on well past it."
            }
            Nature::Suspect if !died && needs_a_death(case) => {
                "Nothing shows that the run stopped because of it."
            }
            Nature::Aftermath if case.class == Class::Notice => continue,
            Nature::Error if distance > OUTLIVED_LINES && !died && !is_sticky => {
                "The run carried on well past it."
            }
            Nature::Error
                if distance > OUTLIVED_LINES && !is_sticky && case.standing < Some(Standing::Survived) =>
            {
                case.standing = Some(Standing::Survived);
                continue;
            }
            _ => continue,
        };
        (case.standing, case.excuse) = (None, Some(excuse.to_owned()));
    }
    excuse_leaks(cases, job);
}

/// With no sign of a death, only a program's last words can be its fault. One that says "fatal" may say more.
fn is_at_the_end(case: &Case<'_>, job: &Job) -> bool {
    let (last, file) = (case.fold.last, &job.files[case.fold.last.file]);
    last.last_line >= file.ending_start
        || file.has_gaps
        || matches!(case.class, Class::Abort | Class::UncaughtException)
}

/// Healthy runs often end with such complaints. An exception's last line is different: it is the death.
fn needs_a_death(case: &Case<'_>) -> bool {
    let event = case.event();
    event.hedged || (event.rule.vague && event.fact("exception").is_none())
}

/// For each file, the line from which on it is nothing but failures following one another closely.
fn final_trouble(cases: &[Case<'_>], job: &Job) -> Vec<u64> {
    let mut starts: Vec<_> =
        job.files.iter().map(|file| if file.has_gaps { 0 } else { file.tail_start }).collect();
    let mut latest_first: Vec<_> =
        cases.iter().filter(|case| !matches!(case.nature, Nature::Noise | Nature::Survivable)).collect();
    latest_first.order_by(|case| std::cmp::Reverse((is_death(case), case.fold.last.last_line)));
    for case in latest_first {
        let span = case.event().span;
        let is_final = is_death(case) || case.fold.last.last_line >= starts[case.fold.last.file];
        if is_final && (case.nature != Nature::Suspect || !case.stacks.is_empty()) {
            let reach = case.event().surroundings.as_ref().map_or(span.first_line, |around| around.reach);
            starts[span.file] = starts[span.file].min(reach);
        }
    }
    starts
}

fn excuse_leaks(cases: &mut [Case<'_>], job: &Job) {
    let cut_short = cases.iter().any(|case| case.standing.is_some_and(Standing::is_violent));
    let has_records = job.folds.iter().any(|fold| fold.event.rule.id == "valgrind-leak");
    for case in cases.iter_mut().filter(|case| case.standing == Some(Standing::Leak)) {
        let excuse = if cut_short {
            "A process that crashes or is killed frees nothing, so its leaks mean nothing."
        } else if has_records && case.event().rule.id == "valgrind-leak-summary" {
            "This only adds up the leak records above it."
        } else {
            continue;
        };
        (case.standing, case.excuse) = (None, Some(excuse.to_owned()));
    }
}

pub fn outcome(cases: &[Case<'_>], job: &Job) -> Outcome {
    let live = || cases.iter().filter(|case| case.standing.is_some());
    let is_uncaught = |case: &Case<'_>| {
        case.event().fact("exception").is_some() && case.standing != Some(Standing::Survived)
    };
    // A checker prints its summary when the program ends, however it ends.
    let summed_up = job.folds.iter().any(|fold| fold.event.rule.id == "checker-summary")
        || live().any(|case| case.class == Class::Leak);
    if live().any(|case| is_death(case) || is_uncaught(case)) {
        Outcome::Died
    } else if job.folds.iter().any(|fold| fold.event.nature == Nature::Completed)
        || (summed_up && live().all(|case| case.standing >= Some(Standing::Survived)))
    {
        Outcome::Completed
    } else {
        Outcome::Unknown
    }
}

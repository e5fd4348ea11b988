//! Which case is the first fault, and what follows from it.
//!
//! What a report is and whose it is come first, position last: buffered output arrives in any order.

use std::sync::Arc;

use super::Case;
use super::Standing::*;
use super::echoes::is_echo;
use super::fate::follows_from_set_up;
use crate::job::Job;
use crate::knowledge::{Cue, Nature, Trait};
use crate::limits;
use crate::report::{Class, Device, Role};
use crate::text::Order;

/// A program that has given up prints this many lines more at most.
const FAREWELL_WORK: usize = 8;

/// The role of each of `cases`, which are in order of first occurrence.
pub fn roles(cases: &[Case], job: &Job) -> Vec<Role> {
    let Some(primary) = pick_primary(cases, job) else { return vec![Role::Noise; cases.len()] };
    let role = |case: &Case| {
        if std::ptr::eq(case, primary) { Role::Primary } else { role_beside(primary, case, job) }
    };
    cases.iter().map(role).collect()
}

fn pick_primary<'a>(cases: &'a [Case], job: &Job) -> Option<&'a Case> {
    let mut contenders: Vec<_> =
        cases.iter().filter(|case| case.standing().is_some() && case.class != Class::Notice).collect();
    contenders.order_by(|case| (case.standing(), is_a_stub(case), order_as_core(case)));
    let causes: Vec<_> = contenders.iter().filter(|case| !is_exit_of_a_victim(case, cases)).collect();
    let is_explained =
        |case: &Case| causes.iter().any(|&&other| !std::ptr::eq(other, case) && explains(other, case, job));
    let unexplained = contenders.iter().take(limits::CONTENDERS).find(|case| !is_explained(case));
    let winner = *unexplained.or(contenders.first())?;
    Some(checker_report_behind(winner, cases).unwrap_or(winner))
}

/// A log has the program's own words, so it comes before a core. Of running processes, the few come before the many.
fn order_as_core(case: &Case) -> u64 {
    if case.rule().is(Trait::Snapshot) { case.fold.count } else { u64::from(case.event().core.is_some()) }
}

/// A rank that lost its peer may exit first, and then be the one that the launcher names.
fn is_exit_of_a_victim(exit: &Case, cases: &[Case]) -> bool {
    let is_its_complaint = |case: &Case| {
        case.standing() == Some(Reaction) && case.precedes(exit) && case.may_include(exit.who())
    };
    exit.standing() == Some(Exit) && cases.iter().any(is_its_complaint)
}

/// Whether only the heading of the report is there.
fn is_a_stub(case: &Case) -> bool {
    case.event().extent.cut_off && case.event().words.message.is_none() && case.stacks.is_empty()
}

/// Whether `effect` is what `cause` would make a job print, even though it may stand higher.
fn explains(cause: &Case, effect: &Case, job: &Job) -> bool {
    let (Some(standing), Some(effect_standing)) = (cause.standing(), effect.standing()) else { return false };
    let is_device_side = cause.event().gist.device == Device::Gpu
        && standing <= Fault
        && matches!(cause.nature, Nature::Fault | Nature::Verdict)
        && cause.event().codes.gpu_error.is_none();
    let is_relayed = effect.event().has_sticky_error() && effect.nature != Nature::Fault;
    if is_device_side && is_relayed {
        return true;
    }
    let is_one_list =
        cause.rule().is(Trait::KillsTheRest) && Arc::ptr_eq(&cause.event().rule, &effect.event().rule);
    if is_one_list && standing == Exit && effect_standing == Killed {
        return true;
    }
    // Dumps have no place in a log's order, but they show whose end the others waited on.
    if !effect.has_timed_out() && (Vague..=Killed).contains(&standing) {
        return job.collectives.holdup.as_ref().is_some_and(|it| it.suspects.meets(&cause.fold.ranks));
    }
    if standing == SetUp {
        return follows_from_set_up(cause, effect, job);
    }
    // A core is of a process's last moment, so whatever the process said came before it.
    let is_before_core = matches!(standing, Fault | Stated | Guessed)
        && cause.event().core.is_none()
        && effect.event().core.is_some()
        && cause.may_include(effect.who());
    if effect_standing == Verdict || !(cause.precedes(effect) || is_before_core) {
        return standing == Stop && effect_standing == Suspect;
    }
    let same_process = cause.includes(effect.who());
    let is_signal = matches!(effect.nature, Nature::Crash | Nature::Launcher | Nature::Abort);
    let is_other_rank = effect.who().rank.is_some() && !cause.fold.ranks.is_empty() && !same_process;
    match standing {
        // A program that has stopped itself may then crash on purpose, or take its other ranks down.
        Fault if is_signal && cause.event().opener().meaning.kind == Nature::Abort => true,
        Fault if is_signal && cause.rule().application.is_some() && effect.stacks.is_empty() => true,
        Verdict | Fault => same_process,
        Stall if cause.class == Class::Hang || cause.rule().is(Trait::Dumped) => {
            same_process || (is_signal && !is_other_rank)
        }
        Stall => {
            same_process || (is_signal && cause.may_include(effect.who()) && effect.class == Class::Abort)
        }
        // A launcher reports a death after it happened, so what other ranks print later came later.
        ReportedCrash => is_other_rank && effect.class != cause.class,
        Vague => is_signal && same_process,
        Guessed if is_signal && is_crash_on_the_way_out(cause, effect, job) => true,
        Guessed => {
            effect.is_wordless_exception()
                || (effect_standing == Vague && effect.class == Class::UncaughtException)
        }
        // Tearing a job down makes other ranks crash.
        // A stop with no reason may be printed before the reason is.
        Abort if matches!(effect_standing, Stated | Guessed) => false,
        Stated | Abort => {
            effect_standing == Suspect || (is_signal && (cause.nature == Nature::Abort || same_process))
        }
        Stop => (effect.nature != Nature::Fault && effect_standing != Stated) || effect_standing == Stall,
        Killed => matches!(effect_standing, Stall | Vague),
        // A program may read back the NaN that it wrote, and reject it.
        Survived if cause.rule().is(Trait::Course) => {
            effect.class == Class::InputError && effect.event().says("nan")
        }
        // The rank that threw stopped, and the others went on until they had to wait for it.
        Survived => cause.nature == Nature::Error && effect.class == Class::Hang && !same_process,
        Exit => effect_standing == Killed || (effect_standing == Reaction && is_other_rank),
        _ => false,
    }
}

/// Some programs make themselves crash once they have given up, to leave a core file. Others print an error, and
/// then use what they failed to get.
fn is_crash_on_the_way_out(reason: &Case, crash: &Case, job: &Job) -> bool {
    let (from, to) = (reason.fold.last, crash.fold.first());
    let Some(signs) = &reason.event().signs else { return false };
    let work = job.files[to.file].work_between(from.last_line, to.first_line);
    let went_unchecked = signs.tone.has(Cue::ErrorLabel) && work == 0 && crash.stacks.is_empty();
    went_unchecked || (signs.is_announced && work <= FAREWELL_WORK)
}

/// A checker's earlier report of the damage that led to `crash`, or of the very access or call that failed.
fn checker_report_behind<'a>(crash: &Case, cases: &'a [Case]) -> Option<&'a Case> {
    let mut earlier = cases.iter().filter(|case| {
        let is_checker = case.nature == Nature::Survivable
            || (case.nature == Nature::Fault && case.event().memory.access.is_some());
        let is_before = case.precedes(crash) || case.fold.first().file != crash.fold.first().file;
        is_checker && case.standing().is_some() && is_before && case.may_include(crash.who())
    });
    if let Some(error) = crash.event().codes.gpu_error_number() {
        return earlier.find(|case| case.event().codes.gpu_error_number() == Some(error));
    }
    let is_memory_crash = is_bad_access(crash.class)
        || matches!(crash.class, Class::HeapCorruption | Class::BusError | Class::ToolFailure | Class::Abort);
    if !is_memory_crash || crash.event().gist.device == Device::Gpu || crash.standing() > Some(Abort) {
        return None;
    }
    let mut on_host = earlier.filter(|case| case.event().gist.device == Device::Cpu);
    on_host
        .clone()
        .find(|case| does_damage(case))
        .or_else(|| on_host.rfind(|case| is_access_behind(crash, case)))
}

fn does_damage(case: &Case) -> bool {
    let is_write = case.event().memory.access.is_some_and(|access| access.write);
    case.class == Class::DoubleFree || (is_bad_access(case.class) && is_write)
}

/// Whether `report` may be of the very access that raised the signal in `crash`.
fn is_access_behind(crash: &Case, report: &Case) -> bool {
    let (crashed, reported) = (&crash.event().memory, &report.event().memory);
    let is_same_address = crashed.address.is_none() || crashed.address == reported.address;
    let is_that_access =
        report.class == Class::NullDereference || (reported.access.is_some() && is_same_address);
    crash.signal_number().is_some()
        && is_bad_access(crash.class)
        && is_bad_access(report.class)
        && is_that_access
}

pub fn is_bad_access(class: Class) -> bool {
    use Class::*;
    matches!(class, NullDereference | InvalidAccess | OutOfBounds | UseAfterFree | StackOverflow)
}

fn role_beside(primary: &Case, case: &Case, job: &Job) -> Role {
    let Some(standing) = case.standing() else { return Role::Noise };
    if is_echo(primary, case) || explains(primary, case, job) {
        return Role::Consequence;
    }
    let primary_is_fatal = !matches!(primary.standing(), None | Some(Survived | Leak));
    let follows_in_process =
        primary.precedes(case) && primary.includes(case.who()) && case.nature != Nature::Survivable;
    match standing {
        Survived | Leak => Role::Independent,
        // With no majority, nothing shows who waits for whom.
        _ if primary.rule().is(Trait::Snapshot) && case.rule().is(Trait::Snapshot) => {
            if case.fold.count > primary.fold.count { Role::Consequence } else { Role::Independent }
        }
        _ if follows_in_process => Role::Consequence,
        Verdict | Fault | ReportedCrash => Role::Independent,
        Suspect | Stated | Guessed | SetUp if case.precedes(primary) => Role::Independent,
        Stall | Suspect | Vague | Stop if !primary_is_fatal => Role::Independent,
        _ => Role::Consequence,
    }
}

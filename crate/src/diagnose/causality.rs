//! Which case is the first fault, and what follows from it.
//!
//! What a report is and whose it is come first, position last: buffered output arrives in any order.

use super::Case;
use super::echoes::is_echo;
use super::standing::Standing::{self, *};
use crate::knowledge::Nature;
use crate::order::Order;
use crate::report::{Class, Device, Role};

/// How many of the strongest cases are compared pairwise.
const CONTENDERS: usize = 64;

/// `cases` are in order of first occurrence.
pub fn assign_roles(cases: &mut [Case<'_>]) {
    let Some(primary) = pick_primary(cases) else { return };
    let roles: Vec<_> = cases.iter().map(|case| role_beside(&cases[primary], case)).collect();
    cases.iter_mut().zip(roles).for_each(|(case, role)| case.role = role);
    cases[primary].role = Role::Primary;
}

fn pick_primary(cases: &[Case<'_>]) -> Option<usize> {
    let mut contenders: Vec<_> = (0..cases.len())
        .filter(|&index| cases[index].standing.is_some() && cases[index].class != Class::Notice)
        .collect();
    contenders.order_by(|&index| {
        (
            cases[index].standing,
            cases[index].event().cut_off
                && cases[index].event().message.is_none()
                && cases[index].stacks.is_empty(),
        )
    });
    let is_explained = |index: usize| {
        contenders.iter().any(|&other| other != index && explains(&cases[other], &cases[index]))
    };
    let winner =
        contenders.iter().take(CONTENDERS).find(|&&index| !is_explained(index)).or(contenders.first())?;
    Some(checker_report_behind(&cases[*winner], cases).unwrap_or(*winner))
}

/// Whether `effect` is what `cause` would make a job print, even though it may stand higher.
fn explains(cause: &Case<'_>, effect: &Case<'_>) -> bool {
    let (Some(standing), Some(effect_standing)) = (cause.standing, effect.standing) else { return false };
    let is_gpu_fault = cause.event().device == Device::Gpu
        && standing <= Fault
        && matches!(cause.nature, Nature::Fault | Nature::Verdict);
    let is_relayed =
        effect.event().gpu_error.is_some_and(|error| error.sticky) && effect.nature != Nature::Fault;
    if is_gpu_fault && is_relayed && cause.event().gpu_error.is_none() {
        return true;
    }
    // MPICH's launchers clean up with SIGKILL, and list the ranks in no useful order.
    let (ours, theirs) = (&cause.event().rule, &effect.event().rule);
    if standing == Exit
        && effect_standing == Killed
        && ours.id == theirs.id
        && matches!(ours.id.as_str(), "hydra-box" | "mvapich-rank")
    {
        return true;
    }
    if effect_standing == Verdict || !cause.precedes(effect) {
        return standing == Stop && effect_standing == Suspect;
    }
    let same_process = cause.includes(effect.who());
    let is_signal = matches!(effect.nature, Nature::Crash | Nature::Launcher | Nature::Abort);
    let is_other_rank = effect.who().rank.is_some() && !cause.fold.ranks.is_empty() && !same_process;
    match standing {
        Verdict | Fault => same_process,
        Stall if cause.class == Class::Hang => same_process || (is_signal && !is_other_rank),
        Stall => {
            same_process || (is_signal && cause.may_include(effect.who()) && effect.class == Class::Abort)
        }
        // A launcher reports a death after it happened, so what other ranks print later came later.
        ReportedCrash => is_other_rank && effect.class != cause.class,
        Vague => is_signal && same_process,
        // Tearing a job down makes other ranks crash.
        Abort => effect_standing == Suspect || (is_signal && (cause.nature == Nature::Abort || same_process)),
        Stop => effect.nature != Nature::Fault || effect_standing == Stall,
        Killed => matches!(effect_standing, Stall | Vague),
        // The rank that threw stopped, and the others went on until they had to wait for it.
        Survived => cause.nature == Nature::Error && effect.class == Class::Hang && !same_process,
        Exit => effect_standing == Killed || (effect_standing == Reaction && is_other_rank),
        _ => false,
    }
}

/// A checker's earlier report of the damage that led to `crash`, or of the very access or call that failed.
fn checker_report_behind(crash: &Case<'_>, cases: &[Case<'_>]) -> Option<usize> {
    let event = crash.event();
    let earlier = cases.iter().enumerate().filter(|(_, case)| {
        let is_checker = case.nature == Nature::Survivable
            || (case.nature == Nature::Fault && case.event().access.is_some());
        let is_before = case.precedes(crash) || case.fold.first().file != crash.fold.first().file;
        is_checker && case.standing.is_some() && is_before && case.may_include(crash.who())
    });
    if event.gpu_error.is_some() {
        return earlier
            .into_iter()
            .find(|(_, case)| {
                case.event().gpu_error.map(|error| error.number) == event.gpu_error.map(|error| error.number)
            })
            .map(|(index, _)| index);
    }
    let is_memory_crash = is_bad_access(crash.class)
        || matches!(crash.class, Class::HeapCorruption | Class::BusError | Class::ToolFailure | Class::Abort);
    if !is_memory_crash || event.device == Device::Gpu || crash.standing > Some(Abort) {
        return None;
    }
    let mut on_host = earlier.filter(|(_, case)| case.event().device == Device::Cpu);
    let does_damage = |case: &Case<'_>| {
        case.class == Class::DoubleFree
            || (is_bad_access(case.class) && case.event().access.is_some_and(|access| access.write))
    };
    let is_the_access = |case: &Case<'_>| {
        let same_address = event.address.is_none()
            || event.address == case.event().address
            || case.class == Class::NullDereference;
        let is_access = case.event().access.is_some() || case.class == Class::NullDereference;
        crash.signal_number().is_some()
            && is_bad_access(crash.class)
            && is_bad_access(case.class)
            && is_access
            && same_address
    };
    on_host
        .clone()
        .find(|(_, case)| does_damage(case))
        .or_else(|| on_host.rfind(|(_, case)| is_the_access(case)))
        .map(|(index, _)| index)
}

pub fn is_bad_access(class: Class) -> bool {
    matches!(
        class,
        Class::NullDereference
            | Class::InvalidAccess
            | Class::OutOfBounds
            | Class::UseAfterFree
            | Class::StackOverflow
    )
}

fn role_beside(primary: &Case<'_>, case: &Case<'_>) -> Role {
    let Some(standing) = case.standing else { return Role::Noise };
    if is_echo(primary, case) || explains(primary, case) {
        return Role::Consequence;
    }
    let primary_is_fatal = primary.standing.is_some_and(|standing| !matches!(standing, Survived | Leak));
    let follows_in_process =
        primary.precedes(case) && primary.includes(case.who()) && case.nature != Nature::Survivable;
    match standing {
        Survived | Leak => Role::Independent,
        _ if follows_in_process => Role::Consequence,
        Verdict | Fault | ReportedCrash => Role::Independent,
        Standing::Suspect if case.precedes(primary) => Role::Independent,
        Stall | Suspect | Vague | Stop if !primary_is_fatal => Role::Independent,
        _ => Role::Consequence,
    }
}

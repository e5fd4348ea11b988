//! One death is often reported several times: by a library, a signal handler, the shell and the launcher.
//! Each report knows something that the first lacks, such as the stack, the pid or the rank.

use super::Case;
use super::causality::is_bad_access;
use super::standing::Standing;
use crate::formats::Who;
use crate::knowledge::Nature;
use crate::order::Order;
use crate::report::{Class, Device, Span};

/// Whether `other` may be another report of the death that `case` reports.
pub fn is_echo(case: &Case<'_>, other: &Case<'_>) -> bool {
    if std::ptr::eq(case, other) || other.standing.is_none() || !other.may_include(case.who()) {
        return false;
    }
    let same_process = other.includes(case.who());
    let (ours, theirs) = (case.event(), other.event());
    match case.standing {
        Some(Standing::Stop | Standing::Leak) | None => return false,
        Some(Standing::Verdict) => {
            let was_killed = other.standing == Some(Standing::Killed) && case.class == Class::OutOfMemory;
            return other.class == case.class || was_killed;
        }
        _ => {}
    }
    if theirs.rule.id == "bare-stack" {
        // Many programs print their stack first, and the message after it.
        let (stack, message) = (theirs.span, ours.span);
        return same_process
            || case.precedes(other)
            || (stack.file == message.file && message.first_line <= stack.last_line + 40);
    }
    match other.nature {
        Nature::Crash | Nature::Launcher | Nature::Abort => {
            match (case.signal_number(), other.signal_number()) {
                (Some(first), Some(second)) if first == second => true,
                _ if other.class == Class::Killed || case.class == Class::Killed => false,
                _ if same_process || other.class == case.class => true,
                // An anonymous signal line may be a handler's, which then calls MPI_Abort.
                _ if case.nature == Nature::Launcher => {
                    other.nature == Nature::Abort && *case.who() == Who::default()
                }
                (_, None | Some(6)) => true,
                (None, Some(7 | 11)) => is_bad_access(case.class) && ours.device == Device::Cpu,
                _ => false,
            }
        }
        Nature::Fault | Nature::Error | Nature::Suspect => {
            let is_later = case.precedes(other);
            let on_gpu = ours.device == Device::Gpu && theirs.device == Device::Gpu;
            let is_relayed = on_gpu
                && (theirs.gpu_error.is_some_and(|error| error.sticky)
                    || (is_later && theirs.gpu_error.is_some()));
            let is_retold = (is_later || same_process)
                && (other.class == case.class || theirs.rule.vague)
                && theirs.rule.id != ours.rule.id;
            is_relayed || is_retold
        }
        _ => false,
    }
}

/// The echoes of `case`, surest first.
pub fn echoes_of<'a, 'b>(case: &Case<'_>, cases: &'a [Case<'b>]) -> Vec<&'a Case<'b>> {
    let mut echoes: Vec<_> = cases.iter().filter(|other| is_echo(case, other)).collect();
    echoes.order_by(|other| {
        let agrees = other.class == case.class
            || (case.signal_number().is_some() && other.signal_number() == case.signal_number());
        (!other.includes(case.who()), !agrees, other.standing == Some(Standing::Exit), other.fold.first())
    });
    echoes
}

/// The culprit's process, completed from its echoes where they can only mean that process, and the lines used.
pub fn identify(case: &Case<'_>, echoes: &[&Case<'_>], cases: &[Case<'_>]) -> (Who, Vec<Span>) {
    let (mut who, mut used) = (case.who().clone(), Vec::new());
    let is_victim = |who: &Who| {
        cases.iter().any(|other| other.nature == Nature::Reaction && other.includes(who))
            && !case.includes(who)
    };
    for echo in echoes {
        let mut candidates =
            echo.fold.processes.iter().filter(|(other, ..)| other.may_be(&who) && !is_victim(other));
        let Some((other, span, _)) =
            candidates.clone().find(|(other, ..)| other.is(&who)).or_else(|| candidates.next())
        else {
            continue;
        };
        let local_rank = echo.event().fact("local_rank").and_then(|rank| rank.parse::<u32>().ok());
        let is_other_worker = who.rank.zip(local_rank).is_some_and(|(rank, local)| rank.0 != local);
        let on_that_host = Who { host: other.host.clone(), ..Who::default() };
        let rivals = case.fold.processes.iter().filter(|(ours, ..)| ours.may_be(&on_that_host));
        let is_anonymous = who.rank.is_none() && who.pid.is_none();
        let is_alone = rivals.count() == 1
            && (case.fold.count == 1 || case.who().pid.is_some() || case.who().rank.is_some());
        // One report and a line that lists many ranks: it could be any of them.
        let is_one_of_many = echo.event().ranks.len() > case.fold.count;
        let before = who.clone();
        if other.is(&who) || ((is_anonymous || is_alone) && !is_other_worker) {
            who.rank = who.rank.or(other.rank.filter(|_| !is_one_of_many));
            who.pid = who.pid.or(other.pid);
            who.host = who.host.take().or_else(|| other.host.clone());
        }
        if who != before
            || (other.is(&who) && (case.event().who.rank, case.event().who.pid) != (who.rank, who.pid))
        {
            used.push(*span);
        }
    }
    used.truncate(3);
    (who, used)
}

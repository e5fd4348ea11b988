//! One death is often reported several times: by a library, a signal handler, the shell and the launcher.
//! Each report knows something that the first lacks, such as the stack, the pid or the rank.

use std::sync::Arc;

use super::causality::is_bad_access;
use super::{Case, Standing};
use crate::knowledge::{Nature, SIGABRT, SIGBUS, SIGSEGV, Trait};
use crate::limits;
use crate::read::Who;
use crate::report::{Class, Device};
use crate::text::Order;

/// The echoes of `case`, surest first.
pub fn echoes_of<'a>(case: &Case, cases: &'a [Case]) -> Vec<&'a Case> {
    // A row that may be another job's lends nothing to this one's own report.
    let may_lend = |other: &&Case| case.is_unmatched() || !other.is_unmatched();
    let mut echoes: Vec<_> = cases.iter().filter(may_lend).filter(|other| is_echo(case, other)).collect();
    echoes.order_by(|other| {
        let agrees = other.class == case.class || have_one_signal(case, other);
        (!other.includes(case.who()), !agrees, other.standing() == Some(Standing::Exit), other.fold.first())
    });
    echoes
}

/// Whether `other` may be another report of the death that `case` reports.
pub fn is_echo(case: &Case, other: &Case) -> bool {
    if std::ptr::eq(case, other) || other.standing().is_none() || !other.may_include(case.who()) {
        return false;
    }
    // Each core is another process's.
    if case.event().core.is_some() && other.event().core.is_some() {
        return false;
    }
    let same_process = other.includes(case.who());
    match (case.standing(), other.nature) {
        (Some(Standing::Stop | Standing::Leak) | None, _) => false,
        (Some(Standing::Verdict), _) => {
            let was_killed = other.standing() == Some(Standing::Killed) && case.class == Class::OutOfMemory;
            other.class == case.class || was_killed
        }
        _ if other.rule().is(Trait::StackOnly) => {
            let (stack, message) = (other.event().extent.span, case.event().extent.span);
            let is_near = stack.file == message.file
                && message.first_line <= stack.last_line + limits::STACK_TO_MESSAGE_LINES;
            same_process || case.precedes(other) || is_near
        }
        (_, Nature::Crash | Nature::Launcher | Nature::Abort) => is_how_it_ended(case, other, same_process),
        (_, Nature::Fault | Nature::Error | Nature::Suspect) => is_retold(case, other, same_process),
        _ => false,
    }
}

fn have_one_signal(case: &Case, other: &Case) -> bool {
    case.signal_number().is_some() && case.signal_number() == other.signal_number()
}

fn is_how_it_ended(case: &Case, ending: &Case, same_process: bool) -> bool {
    if have_one_signal(case, ending) {
        return true;
    }
    if ending.class == Class::Killed || case.class == Class::Killed {
        return false;
    }
    if same_process || ending.class == case.class {
        return true;
    }
    if case.nature == Nature::Launcher {
        // An anonymous signal line may be a handler's, which then calls MPI_Abort.
        return ending.nature == Nature::Abort && *case.who() == Who::default();
    }
    match (case.signal_number(), ending.signal_number()) {
        (_, None | Some(SIGABRT)) => true,
        (None, Some(SIGBUS | SIGSEGV)) => {
            is_bad_access(case.class) && case.event().gist.device == Device::Cpu
        }
        _ => false,
    }
}

fn is_retold(case: &Case, other: &Case, same_process: bool) -> bool {
    let (ours, theirs, is_later) = (case.event(), other.event(), case.precedes(other));
    let on_gpu = ours.gist.device == Device::Gpu && theirs.gist.device == Device::Gpu;
    let is_relayed = on_gpu && (theirs.has_sticky_error() || (is_later && theirs.codes.gpu_error.is_some()));
    let says_no_more = other.class == case.class || theirs.rule.is(Trait::Vague);
    is_relayed || ((is_later || same_process) && says_no_more && !Arc::ptr_eq(&ours.rule, &theirs.rule))
}

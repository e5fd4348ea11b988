//! Who held a collective up.

use super::{Remark, Statement, Subject};
use crate::diagnose::explain::stall::named;
use crate::text::{code, listed};

pub fn remarks(subject: &Subject<'_>) -> Vec<Remark> {
    let Some(stall) = subject.stall.filter(|stall| stall.holdup.is_none()) else { return Vec::new() };
    let cause = if !stall.mismatch.is_empty() {
        let calls = stall
            .mismatch
            .iter()
            .map(|call| format!("{} called {}", named(&call.ranks), code(call.operation)));
        let evidence: Vec<_> = stall.mismatch.iter().map(|call| call.span).collect();
        Statement::new(
            "stall-mismatch",
            "At the same point, {calls}.",
            &[("calls", &listed(&calls.collect::<Vec<_>>()))],
        )
        .proven(&evidence)
    } else if !stall.behind.is_empty() {
        Statement::new(
            "stall-ranks-behind",
            "The collective was never started by {behind}, which the others were waiting for. Find out what held it up.",
            &[("behind", &named(&stall.behind))],
        )
        .likely(&stall.evidence)
    } else if !stall.silent.is_empty() {
        Statement::new(
            "stall-silent-ranks",
            "No timeout came from {silent}, while {waiting} waited. Look there first: stuck, dead, on another code path, or missing from this log.",
            &[("silent", &named(&stall.silent)), ("waiting", &named(&stall.waiting))],
        )
        .possible(&stall.evidence)
    } else if let Some(group) = stall.group {
        Statement::new(
            "stall-in-unlisted-group",
            "Those that report it were only waiting. The log does not list the members of process group {group}, so it cannot show who is absent.",
            &[("group", &code(group))],
        )
        .proven(&stall.evidence)
    } else {
        Statement::new(
            "stall-all-waiting",
            "Every rank that this log shows was only waiting. The cause is on a rank that it does not show, or in the network.",
            &[],
        )
        .possible(&stall.evidence)
    };
    vec![Remark::Cause(cause)]
}

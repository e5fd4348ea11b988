//! Whose trace leads up to a GPU fault, where several processes wrote to one log and the fault's line names none.

use std::collections::BTreeSet;

use super::Job;
use crate::knowledge::SIGABRT;
use crate::read::Event;
use crate::report::Pid;
use crate::text::Gather;

/// Leaves each fault with its own process's dispatches, where the job shows which that is.
pub fn attribute(job: &mut Job) {
    // The runtime aborts the process that faulted, and a shell or a launcher then names it.
    let aborts = job.folds.iter().filter(|fold| fold.event.codes.signal_number() == Some(SIGABRT));
    let aborted: BTreeSet<_> = aborts.flat_map(|fold| fold.reporters()).filter_map(|who| who.pid).gather();
    for fold in &mut job.folds {
        if let Some(pid) = faulting_process(&fold.event, &aborted) {
            fold.event.gpu.dispatches.retain(|dispatch| dispatch.pid.is_none_or(|own| own == pid));
        }
    }
}

fn faulting_process(event: &Event, aborted: &BTreeSet<Pid>) -> Option<Pid> {
    let mut suspects = event.gpu.traced_pids();
    let overruns = |pid: Pid| {
        let mut own = event.gpu.dispatches.iter().filter(|dispatch| dispatch.pid == Some(pid));
        event.memory.address.is_some_and(|address| own.any(|dispatch| dispatch.overruns_to(address)))
    };
    let clues: [&dyn Fn(Pid) -> bool; 3] =
        [&|pid| event.source.who.pid == Some(pid), &|pid| aborted.contains(&pid), &overruns];
    // The culprit's trace may have been crowded out, and then the others' kernels are not its own.
    let only_aborted = if aborted.len() == 1 { aborted.first().copied() } else { None };
    let named = event.source.who.pid.or(only_aborted);
    if suspects.len() > 1 && named.is_some_and(|pid| !suspects.contains(&pid)) {
        return named;
    }
    for clue in clues {
        if suspects.iter().any(|&pid| clue(pid)) {
            suspects.retain(|&pid| clue(pid));
        }
    }
    if let [only] = suspects[..] { Some(only) } else { None }
}

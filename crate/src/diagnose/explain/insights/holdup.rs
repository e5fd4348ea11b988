//! What the flight recorder's dumps show of the ranks that held the others up.

use super::{Remark, Statement, Subject};
use crate::diagnose::explain::stall::named;
use crate::job::{At, Collectives, Reason, Why};
use crate::report::RankSet;
use crate::text::{code, counted};

/// How many reasons are put into words.
const WORDED: usize = 3;

pub fn remarks(subject: &Subject<'_>) -> Vec<Remark> {
    let Some(holdup) = subject.stall.and_then(|stall| stall.holdup) else { return Vec::new() };
    let all = &subject.diagnosis.job.collectives;
    let mut remarks: Vec<_> = holdup
        .reasons
        .iter()
        .take(WORDED)
        .filter_map(|reason| cause(reason, all))
        .map(Remark::Cause)
        .collect();
    let mut indirect = RankSet::default();
    for stand in &all.stands {
        let mut involved = stand.awaited();
        involved.merge(&stand.ranks);
        if !involved.meets(&holdup.suspects) && !stand.needs().is_empty() {
            indirect.merge(&stand.ranks);
        }
    }
    if !indirect.is_empty() && !all.is_partial {
        let wording = "The wait spread through other groups to {count}.";
        let spread = Statement::new("holdup-spread", wording, &[("count", &counted(indirect.len(), "rank"))]);
        remarks.push(Remark::Note(spread.likely(&[])));
    }
    if holdup.why() == Why::Absent && !subject.case.stacks.is_empty() {
        let wording =
            "The stack is that of the last call that the rank did make. It stopped somewhere after that.";
        remarks
            .push(Remark::Note(Statement::new("holdup-last-call", wording, &[]).proven(subject.own_lines())));
    }
    remarks
}

fn cause(reason: &Reason, all: &Collectives) -> Option<Statement> {
    let lineup = &all.lineup;
    let call = lineup.call(reason.call);
    let title = |at: At| code(&format!("{} #{}", lineup.call(at).operation, lineup.call(at).number));
    let with_payload = |at: At| match lineup.call(at).shared_payload() {
        "" => title(at),
        payload => format!("{} on {}", title(at), code(payload)),
    };
    let (mut made, mut others, mut other_call) = (title(reason.call), RankSet::default(), String::new());
    let (id, wording) = match reason.why {
        Why::Differs => {
            let (rival, ranks) = all.rival(reason)?;
            (made, others, other_call) = (with_payload(reason.call), ranks, with_payload(rival));
            ("holdup-differs", "In group {group}, {ranks} called {call}, where {others} called {other_call}.")
        }
        Why::Absent if call.is_collective() => (
            "holdup-absent",
            "Group {group} waits in {call} for {ranks}, which never called it and had nothing to wait for.",
        ),
        Why::Absent => (
            "holdup-no-peer",
            "In group {group}, {call} is not answered by {ranks}, which had nothing to wait for.",
        ),
        Why::Overtaken => (
            "holdup-overtaken",
            "Other members of group {group} finished {call}, but {ranks} never saw it end, as happens after a GPU error.",
        ),
        Why::Undumped => (
            "holdup-no-dump",
            "Group {group} waits in {call}, and there is no dump from its {ranks}: dead, too stuck to write one, or not given.",
        ),
        Why::Unstarted => (
            "holdup-unstarted",
            "All of group {group} called {call}, but on {ranks} the GPU never got to it, so earlier work there did not end.",
        ),
        Why::Lagging => (
            "holdup-lagging",
            "All of group {group} called {call}, and none finished it. The others went on to queue more calls than {ranks}.",
        ),
        Why::Circular => {
            let next = *all.circle(reason).first()?;
            let group = code(&lineup.groups[lineup.call(next).group].label);
            others.insert(lineup.dumps[next.dump].rank);
            other_call = format!("{} of group {group}", title(next));
            (
                "holdup-circle",
                "In {call} of group {group}, {ranks} waited for {others}, which was waiting in {other_call}.",
            )
        }
        Why::Jammed => (
            "holdup-jam",
            "In group {group}, {call} has all its ranks and never ended on {ranks}. Nothing tells those apart.",
        ),
    };
    let statement = Statement::new(
        id,
        wording,
        &[
            ("group", &code(&lineup.groups[call.group].label)),
            ("call", &made),
            ("ranks", &named(&reason.ranks)),
            ("others", &named(&others)),
            ("other_call", &other_call),
        ],
    );
    let evidence = all.evidence(reason);
    Some(match reason.why {
        Why::Differs => statement.proven(&evidence),
        Why::Undumped | Why::Lagging => statement.possible(&evidence),
        _ => statement.likely(&evidence),
    })
}

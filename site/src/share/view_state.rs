//! What is selected in the [`Job`], to and from a link's [`View`]. Further state goes in `View::state`, by name.

use firstfault::internal::share::View;
use firstfault::report::{Pid, Rank};
use firstfault_protocol::Process;
use leptos::prelude::*;

use crate::job::Job;

const RANK: &str = "rank";
const PID: &str = "pid";
const TOPIC: &str = "view";

/// The sender's view. What a reader would see anyway is left out, to keep the link short.
pub fn capture(job: Job, note: String) -> View {
    untrack(|| {
        let usual_lines = job.with_finding(|finding| finding.evidence.first().copied()).flatten();
        let process = job.process.get().unwrap_or_default();
        let numbers = [(RANK, process.rank.map(|rank| rank.0)), (PID, process.pid.map(|pid| pid.0))];
        let state =
            numbers.into_iter().filter_map(|(name, number)| Some((name.to_owned(), number?.to_string())));
        let topic = Some(job.topic.get()).filter(|topic| !topic.is_empty());
        View {
            finding: job
                .finding
                .get()
                .filter(|&index| Some(index) != job.with_report(|report| report.primary)),
            lines: job.lines.get().filter(|&span| Some(span) != usual_lines),
            note,
            state: state.chain(topic.map(|topic| (TOPIC.to_owned(), topic))).collect(),
        }
    })
}

/// Selects what the sender of the job's link had selected.
pub fn restore(job: Job) {
    let Some(view) = job.diagnosis.get_untracked().link.as_ref().map(|link| link.view.clone()) else {
        return;
    };
    if let Some(index) = view.finding {
        job.select(index);
    }
    if view.lines.is_some() {
        job.lines.set(view.lines);
    }
    let value = |wanted: &str| Some(&view.state.iter().find(|(name, _)| name == wanted)?.1);
    job.topic.set(value(TOPIC).cloned().unwrap_or_default());
    let number = |wanted: &str| value(wanted)?.parse().ok();
    let process = Process { rank: number(RANK).map(Rank), pid: number(PID).map(Pid) };
    job.process.set(Some(process).filter(|&process| process != Process::default()));
}

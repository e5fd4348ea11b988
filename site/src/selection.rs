//! What is selected in a job, as a value: to put away with the job, and to send in a link's [`View`].

use firstfault::Report;
use firstfault::internal::share::View;
use firstfault::report::{Pid, Rank, Span};
use firstfault_protocol::{Diagnosis, Process};

// Further state goes in `View::state`, by name.
const RANK: &str = "rank";
const PID: &str = "pid";
const TOPIC: &str = "view";

/// Each field is the value of the [`Job`](crate::job::Job)'s signal of that name.
#[derive(Clone)]
pub struct Selection {
    pub finding: Option<usize>,
    pub lines: Option<Span>,
    pub process: Option<Process>,
    pub topic: String,
}

impl Selection {
    /// Where a job opens: at its first fault, or at what the sender of its link had selected.
    pub fn opening(Diagnosis { report, link, .. }: &Diagnosis) -> Self {
        let view = link.as_ref().map(|link| link.view.clone()).unwrap_or_default();
        let value = |wanted: &str| Some(&view.state.iter().find(|(name, _)| name == wanted)?.1);
        let number = |wanted: &str| value(wanted)?.parse().ok();
        let process = Process { rank: number(RANK).map(Rank), pid: number(PID).map(Pid) };
        let finding = view.finding.or(report.primary);
        Self {
            finding,
            lines: view.lines.or(first_lines(report, finding)),
            process: (process != Process::default()).then_some(process),
            topic: value(TOPIC).cloned().unwrap_or_default(),
        }
    }

    /// What a reader would see anyway is left out, to keep the link short.
    pub fn into_view(self, report: &Report, note: String) -> View {
        let Self { finding, lines, process, topic } = self;
        let process = process.unwrap_or_default();
        let numbers = [(RANK, process.rank.map(|rank| rank.0)), (PID, process.pid.map(|pid| pid.0))];
        let state =
            numbers.into_iter().filter_map(|(name, number)| Some((name.to_owned(), number?.to_string())));
        // Which lines are worth reading depends on how many the link holds.
        let is_usual = finding.is_some() && lines == first_lines(report, finding);
        View {
            finding: if finding == report.primary { None } else { finding },
            lines: if is_usual { None } else { lines },
            note,
            state: state.chain((!topic.is_empty()).then(|| (TOPIC.to_owned(), topic))).collect(),
        }
    }
}

fn first_lines(report: &Report, finding: Option<usize>) -> Option<Span> {
    let finding = finding.and_then(|index| report.findings.get(index));
    finding.map_or(&report.worth_reading, |finding| &finding.evidence).first().copied()
}

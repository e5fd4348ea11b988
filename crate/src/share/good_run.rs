//! What a report holds of the run that worked. It is shared only on request.

use super::link::rests_on_files;
use super::{Learner, Marked, Redactor};
use crate::Analysis;
use crate::present::comparison_claims;
use crate::report::{MarkKind, Report};

/// `report` with only as much of it as the sender chose. The changes that quote a script or an input need both ticks.
pub fn as_chosen(report: &Report, is_shared: bool, with_own_lines: bool) -> Report {
    let mut report = report.clone();
    report.changes.retain(|change| is_shared && (with_own_lines || !rests_on_files(change)));
    if !is_shared {
        report.comparison = None;
        for series in &mut report.progress {
            series.good.clear();
            series.marks.retain(|mark| mark.kind != MarkKind::Parting);
        }
    }
    report
}

/// What is said of it, as it is shared, for the sender to check.
pub fn preview(report: &Report, redactor: &mut Redactor) -> Vec<Marked> {
    let Some(comparison) = &report.comparison else { return Vec::new() };
    let mut lines = vec![redactor.redact_file_name(&comparison.name)];
    lines.extend(comparison_claims(report).map(|claim| redactor.redact(&claim.text)));
    lines
}

impl Learner {
    /// Learns from all the text that a comparison may quote, if the job has a good run. The middle of that run's
    /// logs is not kept, and is for the caller to pass to [`learn`](Self::learn).
    pub fn learn_good_run(&mut self, analysis: &Analysis) {
        let Some(good) = &analysis.good_run else { return };
        let logs = good.job.files.iter().flat_map(|file| file.kept.lines()).map(|(_, line)| line);
        let documents = good.job.documents.iter().chain(&analysis.job.documents);
        for line in logs.chain(documents.flat_map(|document| document.text.lines())) {
            self.learn(line);
        }
    }
}

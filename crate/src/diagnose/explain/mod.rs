//! The third step: puts the ranking into words.
//!
//! `finding` writes each case up from parts that are each decided once: its `culprit`, `kernel`, `stall`, `title`
//! and `responsibility`. Each file in `insights` may then return [`Statement`]s about it, and `advice` gives the
//! steps. `missing` says what the log lacks. With the job's own files, `failing` finds the script's command,
//! `listing` the line to show, and `edit` writes a change as a diff.

mod advice;
mod application;
mod core_gaps;
mod culprit;
mod dumps;
mod edit;
mod excerpts;
mod failing;
mod filler;
mod finding;
mod fingerprint;
mod insights;
mod invocation;
mod kernel;
mod known_bug;
mod listing;
mod missing;
mod place;
mod record;
mod responsibility;
mod stall;
mod statement;
mod subject;
mod symptom;
mod title;

pub use kernel::label as kernel_label;
pub use statement::Statement;

use super::{Diagnosis, course};
use crate::job::Job;
use crate::knowledge::Software;
use crate::limits;
use crate::report::{LogFile, Report, Span};
use crate::text::Order;

/// How many signs of the run's end are worth reading.
const ENDINGS: usize = 2;

pub struct Explained {
    pub report: Report,
    /// What each of the report's causes, notes and gaps was made from.
    pub statements: Vec<Statement>,
}

impl Diagnosis<'_> {
    pub fn explain(self) -> Explained {
        let (mut findings, mut statements) = (Vec::new(), Vec::new());
        let mut has_name_past_limit = self.ranking.has_name_past_limit;
        for index in 0..self.cases.len() {
            let written = finding::write_up(index, self);
            findings.push(written.finding);
            statements.extend(written.statements);
            has_name_past_limit |= written.has_name_past_limit;
        }
        let gaps = missing::of(self, findings.first());
        let mut report = Report {
            schema: 1,
            outcome: self.ranking.outcome,
            job_id: self.job.profile.id.clone(),
            primary: self.primary().map(|_| 0),
            findings,
            missing: statement::claims(&gaps.statements),
            request: gaps.request(),
            wanted_binaries: gaps.wanted_binaries,
            environment: self.job.profile.components.clone(),
            progress: course::series(self),
            changes: Vec::new(),
            comparison: None,
            worth_reading: if self.primary().is_none() { worth_reading(self.job) } else { Vec::new() },
            warnings: self.warnings(has_name_past_limit),
            files: self
                .job
                .files
                .iter()
                .map(|file| LogFile { name: file.name.clone(), lines: file.lines })
                .collect(),
            inventory: self.job.inventory.clone(),
            excerpts: Vec::new(),
        };
        report.excerpts = excerpts::of(&report, self.job);
        statements.extend(gaps.statements);
        Explained { report, statements }
    }

    fn uses(&self, software: Software) -> bool {
        let scheduler = self.job.scripts.as_ref().and_then(|scripts| scripts.main().script.scheduler);
        self.ranking.software.contains(&software) || scheduler.is_some_and(|it| it.software() == software)
    }

    fn warnings(&self, has_name_past_limit: bool) -> Vec<String> {
        let mut warnings = self.job.warnings.clone();
        if self.ranking.found > self.cases.len() {
            warnings.push(format!(
                "Only the first {} of {} findings are listed.",
                self.cases.len(),
                self.ranking.found
            ));
        }
        if has_name_past_limit {
            warnings.push(format!(
                "A C++ name is nested too deeply, or is longer than {} kB, or follows {} MB of others. Only its start is shown.",
                limits::NAME_BYTES >> 10, limits::DEMANGLED_BYTES >> 20
            ));
        }
        warnings.extend_from_slice(&self.resolved.warnings);
        warnings
    }
}

fn worth_reading(job: &Job) -> Vec<Span> {
    let ends = job.completions().take(ENDINGS).map(|fold| fold.event.extent.span);
    let files = job.files.iter().enumerate();
    let lines = files.flat_map(|(index, file)| {
        let unfamiliar = file.worth_reading.iter().filter(|line| !file.familiar.contains(line));
        unfamiliar.map(move |&line| Span::line(index, line))
    });
    let mut spans: Vec<_> = ends.chain(lines).take(limits::WORTH_READING).collect();
    spans.order_by(|&span| span);
    spans.dedup();
    spans
}

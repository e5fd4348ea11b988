//! From a [`Job`] to a [`Report`]: a pure and cheap function, which new symbols or an override simply rerun.
//!
//! Folds of the same fault become one [`Case`], whose frames `ownership` attributes. `causality` picks the
//! primary case and gives the others their roles. `finding` writes each one up, and each file in
//! `insights` adds one thing that can be said about it. Nothing here parses the log.

mod advice;
mod case;
mod causality;
mod echoes;
mod environment;
mod finding;
mod fingerprint;
mod insights;
mod missing;
mod ownership;
mod responsibility;
mod standing;
mod title;

pub use case::Case;
pub use insights::kernel::label as kernel_label;

use rustc_hash::FxHashSet;

use crate::job::Job;
use crate::knowledge::{Nature, Site};
use crate::limits;
use crate::order::Order;
use crate::report::{Component, Excerpt, LogFile, Report, Role, Span};
use crate::stack::is_past_name_limit;
use crate::symbols::Symbols;

/// Lines of context kept around each cited run.
const MARGIN: u64 = 3;

/// What a diagnosis depends on besides the log.
pub struct Context<'a> {
    pub site: &'a Site,
    pub symbols: &'a Symbols,
    /// Keys of frames that the user says are not theirs.
    pub disowned: &'a [String],
}

/// A job's cases with their roles decided, before they are put into words.
pub struct Diagnosis<'a> {
    pub job: &'a Job,
    pub context: &'a Context<'a>,
    /// In the order of [`Report::findings`].
    pub cases: Vec<Case<'a>>,
    pub environment: Vec<Component>,
    warnings: Vec<String>,
}

impl<'a> Diagnosis<'a> {
    pub fn of(job: &'a Job, context: &'a Context<'a>) -> Self {
        let mut warnings = job.warnings.clone();
        let mut cases = case::gather(job, context, &mut warnings);
        standing::assess(&mut cases, job);
        causality::assign_roles(&mut cases);
        cases.order_by(|case| (case.role, case.standing.filter(|_| case.role == Role::Independent)));
        if cases.len() > limits::FINDINGS {
            warnings.push(format!(
                "Only the first {} of {} findings are listed.",
                limits::FINDINGS,
                cases.len()
            ));
            cases.truncate(limits::FINDINGS);
        }
        if has_name_past_limit(&cases) {
            warnings.push(format!(
                "A C++ name is nested too deeply, or is longer than {} kB. Only its start is shown.",
                limits::NAME_BYTES >> 10
            ));
        }
        warnings.extend(context.symbols.warnings());
        Self { job, context, environment: environment::components(job), cases, warnings }
    }

    pub fn primary(&self) -> Option<&Case<'a>> {
        self.cases.first().filter(|case| case.role == Role::Primary)
    }

    /// A case for each distinct stack, with no role, as they were before those of one fault were merged.
    pub fn unmerged_cases(&self) -> Vec<Case<'a>> {
        case::of_each_fold(self.job, self.context, &mut Vec::new())
    }

    /// The folds of one context rule.
    pub fn context_folds(&self, rule_id: &'a str) -> impl Iterator<Item = &'a crate::job::Fold> {
        self.job.folds.iter().filter(move |fold| fold.event.rule.id == rule_id)
    }

    /// The first value of a named fact anywhere in the job, such as its id.
    fn fact(&self, name: &str) -> Option<&'a str> {
        self.job.folds.iter().find_map(|fold| fold.event.fact(name))
    }
}

pub fn report(job: &Job, context: &Context<'_>) -> Report {
    let diagnosis = Diagnosis::of(job, context);
    let mut report = Report {
        schema: 1,
        outcome: standing::outcome(&diagnosis.cases, job),
        primary: diagnosis.primary().map(|_| 0),
        findings: diagnosis.cases.iter().map(|case| finding::write_up(case, &diagnosis)).collect(),
        files: job.files.iter().map(|file| LogFile { name: file.name.clone(), lines: file.lines }).collect(),
        ..Report::default()
    };
    missing::list(&diagnosis, &mut report);
    if report.primary.is_none() {
        report.worth_reading = worth_reading(job);
    }
    (report.environment, report.warnings) = (diagnosis.environment, diagnosis.warnings);
    report.excerpts = excerpts(job, &report);
    report
}

fn has_name_past_limit(cases: &[Case<'_>]) -> bool {
    let frames = cases.iter().flat_map(|case| case.raw_stacks.iter()).flat_map(|stack| &stack.frames);
    let kernels = cases.iter().map(Case::event).flat_map(|event| {
        event.kernel.iter().chain(event.dispatches.iter().map(|dispatch| &dispatch.kernel))
    });
    let names = frames.filter_map(|frame| frame.symbol.as_deref()).chain(kernels.map(String::as_str));
    // Demangling is slow, and a name this short cannot get that far.
    let mut seen = FxHashSet::default();
    names.filter(|name| name.len() > 64).any(|name| seen.insert(name) && is_past_name_limit(name))
}

fn worth_reading(job: &Job) -> Vec<Span> {
    let ends =
        job.folds.iter().filter(|fold| fold.event.nature == Nature::Completed).map(|fold| fold.event.span);
    let files = job.files.iter().enumerate();
    let lines =
        files.flat_map(|(index, file)| file.worth_reading.iter().map(move |&line| Span::line(index, line)));
    let mut spans: Vec<_> = ends.take(2).chain(lines).take(24).collect();
    spans.order_by(|&item| item);
    spans.dedup();
    spans
}

fn excerpts(job: &Job, report: &Report) -> Vec<Excerpt> {
    let of_findings = report.findings.iter().flat_map(|finding| {
        let claims = finding
            .causes
            .iter()
            .chain(&finding.notes)
            .chain(finding.responsibility.iter().map(|whose| &whose.claim));
        let frames = finding
            .stacks
            .iter()
            .flat_map(|stack| &stack.frames)
            .filter_map(|frame| frame.location.evidence.as_ref());
        finding
            .evidence
            .iter()
            .chain(&finding.place_evidence)
            .chain(claims.flat_map(|claim| &claim.evidence))
            .chain(frames)
    });
    let cited = of_findings
        .chain(report.missing.iter().flat_map(|claim| &claim.evidence))
        .chain(report.environment.iter().flat_map(|component| &component.evidence))
        .chain(&report.worth_reading);
    let near = |span: &Span| {
        (span.file, span.first_line.saturating_sub(MARGIN))..=(span.file, span.last_line + MARGIN)
    };
    let kept: std::collections::BTreeMap<_, _> = match job.cited.is_whole {
        true => job.cited.lines.iter().collect(),
        false => cited.flat_map(|span| job.cited.lines.range(near(span))).collect(),
    };
    kept.into_iter().map(|(&(file, line), text)| Excerpt { file, line, text: text.clone() }).collect()
}

//! The text of the lines that a report cites.

use std::collections::BTreeMap;

use crate::job::Job;
use crate::report::{Excerpt, Finding, Report, Span};
use crate::text::Gather;

/// Lines of context kept around each cited run.
const MARGIN: u64 = 3;

pub fn of(report: &Report, job: &Job) -> Vec<Excerpt> {
    let kept: BTreeMap<_, _> = if job.cited.is_whole {
        job.cited.lines.iter().gather()
    } else {
        let near = |span: &Span| {
            (span.file, span.first_line.saturating_sub(MARGIN))..=(span.file, span.last_line + MARGIN)
        };
        cited_by(report).flat_map(|span| job.cited.lines.range(near(span))).gather()
    };
    kept.into_iter().map(|(&(file, line), text)| Excerpt { file, line, text: text.clone() }).collect()
}

fn cited_by(report: &Report) -> impl Iterator<Item = &Span> {
    let of_findings = report.findings.iter().flat_map(cited_by_finding);
    let of_gaps = report.missing.iter().flat_map(|claim| &claim.evidence);
    let of_versions = report.environment.iter().flat_map(|component| &component.evidence);
    of_findings.chain(of_gaps).chain(of_versions).chain(&report.worth_reading)
}

fn cited_by_finding(finding: &Finding) -> impl Iterator<Item = &Span> {
    let whose = finding.responsibility.iter().map(|whose| &whose.claim);
    let of_claims =
        finding.causes.iter().chain(&finding.notes).chain(whose).flat_map(|claim| &claim.evidence);
    let frames = finding.stacks.iter().flat_map(|stack| &stack.frames);
    let of_frames = frames.filter_map(|frame| frame.location.evidence.as_ref());
    finding.evidence.iter().chain(&finding.place_evidence).chain(of_claims).chain(of_frames)
}

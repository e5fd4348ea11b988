//! What changed since a run that worked.
//!
//! Each run's kept text becomes a [`Sample`] of rows, grouped by their shapes: their words without their values. A
//! [`Pairing`] matches the groups. `values`, `modules`, `profile` and `unpaired` then find [`Change`]s, of which
//! `judge` drops those that any two runs have, and `parting` finds where the runs part. `documents` does the same for
//! scripts and inputs, and a [`Ranking`] puts all the changes in order. `familiar` marks what both runs
//! printed, before the job is diagnosed. Nothing here makes a finding.

mod change;
mod documents;
mod doubts;
mod excerpts;
mod familiar;
mod gist;
mod hunks;
mod judge;
mod modules;
mod numbers;
mod pairing;
mod parting;
mod profile;
mod ranking;
mod sample;
mod series;
mod stamps;
mod token;
mod unpaired;
mod values;
mod words;

use change::{Change, Kind};
pub use familiar::{mark, unmark};
use pairing::Pairing;
use parting::Parting;
use ranking::Ranking;
use sample::{Row, Sample};

use crate::job::Job;
use crate::knowledge::Nature;
use crate::report::{Citation, Claim, Comparison, Confidence, FileRole, Part, Report, Span};

/// Passages of the job's reports that are kept out of the comparison.
const TROUBLE_SPANS: usize = 2000;

/// A run that worked.
pub struct GoodRun {
    pub name: String,
    pub job: Job,
    /// Its own diagnosis.
    pub report: Report,
}

/// Gives `report`, which is that of `job`, its changes and its comparison.
pub fn add(report: &mut Report, job: &Job, good: &GoodRun) {
    let (old, new) = (Sample::of_logs(&good.job), Sample::of_logs(job));
    let trouble = trouble_in(job, report);
    let is_trouble = |row: &Row| trouble.iter().any(|span| span.contains(row.at.file, row.at.first_line));
    let is_alarming =
        |row: &Row| is_trouble(row) || job.files[row.at.file].alarming.contains(&row.at.first_line);
    let pairing = Pairing::of(&old, &new, &is_alarming);
    let fault = report.primary().and_then(|finding| finding.evidence.first().copied());
    let is_after_fault = |row: &Row| fault.is_some_and(|fault| fault.file == row.at.file && fault < row.at);
    let other_program =
        doubts::other_program(job, &good.job, &pairing, &|row| is_trouble(row) || is_after_fault(row));
    let parting = if other_program.is_none() { Parting::of(&pairing, fault) } else { None };

    let mut changes = changes_of_values(job, &good.job, &pairing);
    if let Some(parting) = &parting {
        changes.extend(parting.unpaired(&pairing, fault, &is_trouble));
    }
    let result = changes.iter().find(|change| change.kind == Kind::Result).and_then(|change| change.ours);
    let mut ranking = Ranking::new(report.primary());
    ranking.add_of_logs(changes, good);
    documents::compare(job, &good.job, &mut ranking);
    let (changes, unlisted) = ranking.likeliest();
    let mut notes = Vec::from_iter(unlisted);
    if other_program.is_none() {
        let values_part = series::add(&mut report.progress, job, &good.job);
        if changes.is_empty() {
            let result = result.or(values_part.as_ref().map(|claim| claim.evidence[0]));
            notes.push(no_change(parting.as_ref(), result));
        }
        notes.extend(parting.and_then(|parting| parting.claim(&pairing, good)));
        notes.extend(values_part);
    }
    if old.is_partial || new.is_partial {
        notes.push(note(
            "compared-in-part",
            "Of a long log, only the start and the end are compared.".to_owned(),
        ));
    }
    notes.extend(
        good.job.warnings.iter().map(|text| note("good-run-warning", format!("Of the good run: {text}"))),
    );
    let doubts = doubts::fault_of(good).into_iter().chain(other_program).collect();
    (report.changes, report.comparison) =
        (changes, Some(Comparison { name: good.name.clone(), doubts, notes }));
    excerpts::add(report, job);
}

/// What differs in what both runs' logs give.
fn changes_of_values(job: &Job, good: &Job, pairing: &Pairing<'_>) -> Vec<Change> {
    let mut changes = Vec::new();
    modules::changes(pairing.good, pairing.ours, &mut changes);
    let starts =
        job.progress.tracks.iter().filter_map(|track| Some(track.line(track.curve.points.first()?.line)));
    values::changes(pairing, starts.min(), &mut changes);
    profile::changes(good, job, pairing, &mut changes);
    changes
}

fn note(id: &str, text: String) -> Claim {
    Claim::new(id, text, Confidence::Proven, &[])
}

/// The lines that report the job's faults, which follow from a change and are not one.
fn trouble_in(job: &Job, report: &Report) -> Vec<Span> {
    let is_report = |nature| !matches!(nature, Nature::Context | Nature::Completed | Nature::Noise);
    let known =
        job.folds.iter().filter(|fold| fold.event.signs.is_none() && is_report(fold.event.gist.nature));
    let first = report.primary().and_then(|finding| finding.evidence.first());
    first
        .into_iter()
        .chain(known.flat_map(|fold| &fold.event.extent.lines))
        .copied()
        .take(TROUBLE_SPANS)
        .collect()
}

/// What is said when no change is listed. `result` is a line with a value that differs and looks worked out.
fn no_change(parting: Option<&Parting>, result: Option<Span>) -> Claim {
    if let Some(at) = result {
        let text = "No setting differs in what the two runs print, but values that look like results do.";
        return Claim::new("results-differ", text, Confidence::Likely, &[at]);
    }
    let text = if parting.is_some() {
        "Nothing that matters differs in what the two runs print. Look at what they do not print: the input data, the \
         code, the environment or the node."
    } else {
        "The two runs have no line in common, so there is nothing to compare. This one may have stopped before its \
         program started."
    };
    Claim::new("nothing-changed", text, Confidence::Likely, &[])
}

impl GoodRun {
    fn cite(&self, at: Span) -> Citation {
        Citation {
            file: self.job.files[at.file].name.clone(),
            role: FileRole::Log,
            part: Part::Line(at.first_line),
        }
    }
}

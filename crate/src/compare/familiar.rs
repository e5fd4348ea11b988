//! Marks the reports and the alarming lines of a job that the good run printed too. `diagnose` decides what follows.

use rustc_hash::FxHashSet;

use super::sample::{Sample, wording};
use super::token::{hash, mix};
use crate::job::{Fold, Job};
use crate::knowledge::Trait;
use crate::report::{Outcome, Report, Role, Span};
use crate::text::base_name;

/// The innermost frames that tell two reports with one message apart.
const TELLING_FRAMES: usize = 3;

pub fn mark(job: &mut Job, good: &Job, verdict: &Report) {
    // What killed a run is no noise in another.
    let fatal =
        verdict.findings.iter().filter(|it| verdict.outcome == Outcome::Died && it.role != Role::Noise);
    let fatal: Vec<_> = fatal.flat_map(|finding| &finding.evidence).collect();
    let was_survived = |at: Span| !fatal.iter().any(|span| span.contains(at.file, at.first_line));
    let mut printed = FxHashSet::default();
    for row in Sample::of_logs(good).rows.iter().filter(|row| was_survived(row.at)) {
        printed.insert(wording(&row.text));
    }
    for fold in good.folds.iter().filter(|fold| was_survived(fold.event.extent.span)) {
        printed.insert(signature(fold));
    }
    let ours = Sample::of_logs(job);
    let is_printed = |span: &Span| {
        let from = ours.rows.partition_point(|row| row.at < Span::line(span.file, span.first_line));
        let mut rows = ours.rows[from..]
            .iter()
            .take_while(|row| span.contains(row.at.file, row.at.first_line))
            .peekable();
        rows.peek().is_some() && rows.all(|row| printed.contains(&wording(&row.text)))
    };
    for fold in &mut job.folds {
        let lines = &fold.event.extent.lines;
        // Numbers that ran away stand in a line like any other.
        fold.is_familiar = fold.event.recorded.is_none()
            && !fold.event.rule.is(Trait::Course)
            && (printed.contains(&signature(fold)) || (!lines.is_empty() && lines.iter().all(is_printed)));
    }
    for (index, file) in job.files.iter_mut().enumerate() {
        file.familiar =
            file.alarming.iter().copied().filter(|&line| is_printed(&Span::line(index, line))).collect();
    }
}

pub fn unmark(job: &mut Job) {
    for fold in &mut job.folds {
        fold.is_familiar = false;
    }
    for file in &mut job.files {
        file.familiar.clear();
    }
}

/// The same for one report in any run, wherever in the log it is.
fn signature(fold: &Fold) -> u64 {
    let event = &fold.event;
    let mut signature = mix(hash(&event.rule.id), mix(wording(&event.words.headline), wording(event.text())));
    let frames = event.stacks.all.iter().take(1).flat_map(|stack| stack.frames.iter().take(TELLING_FRAMES));
    for frame in event.position.as_deref().into_iter().chain(frames) {
        let name = frame.symbol.as_deref().or(frame.file.as_deref().map(base_name));
        signature =
            mix(mix(signature, hash(name.unwrap_or_default())), frame.line.unwrap_or_default().into());
    }
    signature
}

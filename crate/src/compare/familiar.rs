//! Marks the reports and the alarming lines of a job that the good run printed too. `diagnose` decides what follows.

use rustc_hash::FxHashSet;

use super::sample::Sample;
use super::token::{Sort, Token, hash, hash_without_digits, mix, tokens};
use super::words::{MEMBERS, is_in};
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
        let is_familiar = |&line: &u64| file.work_after(line) > 0 && is_printed(&Span::line(index, line));
        file.familiar = file.alarming.iter().copied().filter(is_familiar).collect();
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

/// The same for messages that differ only in numbers. Zero stays apart, since `0 errors` is no complaint, and so do
/// files and commands with other digits in their names.
fn wording(text: &str) -> u64 {
    let part = |token: &Token| match (token.sort, &text[token.range.clone()]) {
        (Sort::Number, "0") => 1,
        (Sort::Number, number) if number.contains(|c: char| c.is_ascii_digit()) => 2,
        (Sort::Name, name) if is_host_or_member(name) => hash_without_digits(name),
        (_, word) => mix(hash_without_digits(word), hash(base_name(word))),
    };
    tokens(text).iter().filter(|token| !token.sort.is_fleeting()).map(part).fold(5, mix)
}

/// `n4`, `nid001187` and `rank3`, but not `python3` or `part_12`.
fn is_host_or_member(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    !name.contains(['.', '_', '/'])
        && (stem.len() <= 2 || name.len() - stem.len() > 1 || is_in(MEMBERS, stem))
}

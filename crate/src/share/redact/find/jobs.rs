//! The ids of jobs, and of the projects that they are charged to.

use super::label::Labelled;
use super::{Found, hosts};
use crate::share::redact::kind::Shape;
use crate::share::redact::word::{Word, has_digit, is_number, leading_digits};

pub fn by_label(labelled: &Labelled, found: &mut Vec<Found>) {
    let (label, Some(value)) = (labelled.label, labelled.value()) else { return };
    let (text, is_named) = (value.text(), labelled.name().is_some());
    let is_project = match labelled.noun.as_str() {
        "account" | "project" | "allocation" if labelled.is_assigned => is_named && !value.in_path(),
        "account" | "project" => has_digit(text) && !is_number(text) && !text.contains('.'),
        // Not `allocation 0x7f…` or `allocation of`.
        "allocation" => has_digit(text) && text.starts_with(|c: char| c.is_ascii_uppercase()),
        "group" | "egroup" => {
            labelled.is_assigned && labelled.strange_word().is_some() && !label.follows(&["user"])
        }
        "a" | "p" => matches!(label.text(), "A" | "P") && label.before().ends_with(" -") && is_named,
        _ => false,
    };
    if is_project {
        found.push(Found::sure(value.range(), Shape::Project));
    }
    match labelled.noun.as_str() {
        "job" | "apid" | "application" | "seff" | "scancel" | "qstat" | "tracejob" | "bjobs" | "bhist" => {
            job(value, found)
        }
        "j" | "jobs" if label.before().ends_with('-') => job(value, found),
        "allocation" if label.follows(&["job"]) => job(value, found),
        "step" if label.text() == "StepId" || label.before().ends_with("*** ") => job(value, found),
        _ => {}
    }
}

/// Adds the number of `4100108`, `4100108.0` or `4100108.pbs1`, and the last one's server.
pub fn job(value: Word, found: &mut Vec<Found>) {
    let (number, rest) = value.text().split_at(leading_digits(value.text()));
    if number.len() >= 3 && (rest.is_empty() || rest.starts_with(['.', '_'])) {
        found.push(Found::sure(value.start..value.start + number.len(), Shape::Job));
        if let Some(server) = rest.strip_prefix('.').filter(|server| hosts::may_be_host(server))
            && !matches!(server, "batch" | "extern" | "interactive")
        {
            hosts::host(server, value.end - server.len(), found);
        }
    }
}

/// Job numbers within names: `slurm-123456.out`, `run.o123456`, `job_123456`, `123456.batch`.
pub fn in_name(word: Word, found: &mut Vec<Found>) {
    let text = word.text();
    let mut from = 0;
    while let Some(offset) = text[from..].find(|c: char| c.is_ascii_digit()) {
        let start = from + offset;
        from = start + leading_digits(&text[start..]);
        let (head, tail) = (&text[..start], &text[from..]);
        if from - start < 4 {
            continue;
        }
        let noun = head.trim_end_matches(['-', '_', '.']).rsplit(['-', '_', '.']).next().unwrap_or_default();
        let numbered_stream = !head.starts_with(|c: char| c.is_ascii_digit())
            && (head.ends_with(".o") || head.ends_with(".e"))
            && tail.is_empty();
        if numbered_stream
            || matches!(noun, "slurm" | "job" | "jobid" | "pbs" | "lsf")
            || matches!(tail, ".batch" | ".extern")
        {
            found.push(Found::sure(word.start + start..word.start + from, Shape::Job));
        } else if noun == "uid" {
            found.push(Found::sure(word.start + start..word.start + from, Shape::UserNumber));
        }
    }
}

//! Says why a row of a record is taken for this job's, or is not.

use super::statement::Statement;
use crate::diagnose::Case;
use crate::job::{Bond, Job, Mismatch, Shared, ShownBy};
use crate::report::{Citation, Confidence, FileRole, Part, Role, Span};
use crate::text::{code, counted, listed};

const HOUR: u64 = 3600;

/// Why a row is neither the job's nor set aside.
pub fn unmatched(case: &Case) -> &'static str {
    if case.event().recorded.as_ref().is_some_and(|row| row.is_unread) {
        "This comes from a record with too many rows, and was not compared with the job."
    } else {
        "This comes from the scheduler's or the kernel's record, and no job id, pid, or program and time ties it to the job."
    }
}

/// What did not match, for a row that is set aside.
pub fn mismatch(case: &Case) -> Option<String> {
    let Bond::Other(mismatches) = &case.fold.tie.as_ref()?.bond else { return None };
    let reasons = listed(&mismatches.iter().map(reason).collect::<Vec<_>>());
    let is_one_row = case.members.len() == 1;
    let rest = if is_one_row { "" } else { " Nor do the other rows of this kind match." };
    Some(format!("Set aside: {reasons}.{rest}"))
}

fn reason(mismatch: &Mismatch) -> String {
    match mismatch {
        Mismatch::Job { named, ours } => format!("it is about job {named}, and this is job {ours}"),
        Mismatch::NotLast { named, meant } => {
            format!(
                "it is about job {named}. Of the record's jobs, the last that failed is taken, which is job {meant}"
            )
        }
        Mismatch::Time(seconds) => {
            let hours = seconds.unsigned_abs() / HOUR;
            let gap = if hours < 48 { counted(hours, "hour") } else { counted(hours / 24, "day") };
            format!("it is from {gap} {} this job's end", if *seconds < 0 { "before" } else { "after" })
        }
        Mismatch::Pid(pid) => format!("its pid {pid} is none of those in the log"),
        Mismatch::Host(host) => format!("its host {} is none of those in the log", code(host)),
        Mismatch::Program(name) => format!("its program {} is not one that the log shows", code(name)),
    }
}

/// It cites the lines that the tie rests on, which the reader of a link needs to come to the same one.
pub fn note(case: &Case, job: &Job) -> Option<Statement> {
    let (tie, row) = (case.fold.tie.as_ref()?, case.event().recorded.as_ref()?);
    let own = |because: &str| {
        Statement::new("record-matched", "This record is of this job: {because}.", &[("because", &because)])
    };
    let span = case.event().extent.span;
    let is_itself = |shown_by: &ShownBy| matches!(shown_by, ShownBy::Line(line) if *line == span);
    let mut statement = match (&tie.bond, case.role) {
        (Bond::Other(_), _) => {
            Statement::new("record-set-aside", "These lines show whose it is, and which job this is.", &[])
        }
        (Bond::Unmatched { .. }, Role::Independent) => {
            Statement::new("record-unmatched", unmatched(case), &[])
        }
        (Bond::Alone | Bond::Own(..), Role::Primary) if tie.evidence.iter().all(is_itself) => {
            Statement::new("record-job", "This is about job {job}.", &[("job", row.jobs.first()?)])
        }
        (Bond::Own(shared, _), Role::Primary) => match shared {
            Shared::Job(id) => own(&format!("both are job {id}")),
            Shared::Pid(pid) => own(&format!("both name pid {pid}")),
            Shared::ProgramAndTime => own("it names the same program, at the time of the failure"),
            Shared::Time => own("it is from the time of the failure"),
        },
        _ => return None,
    };
    let mut lines = vec![Span::line(span.file, span.first_line)];
    for shown_by in &tie.evidence {
        match *shown_by {
            ShownBy::Line(line) => lines.push(line),
            ShownBy::Request => {}
            ShownBy::FileName(file) => statement.claim.citations.push(Citation {
                file: job.files[file].name.clone(),
                role: FileRole::Log,
                part: Part::Name,
            }),
        }
    }
    lines.extend(row.headings.iter().map(|(line, _)| Span::line(span.file, *line)));
    lines.dedup();
    let confidence = if matches!(tie.bond, Bond::Own(..)) { tie.confidence() } else { Confidence::Proven };
    Some(statement.rests_on(&lines, confidence))
}

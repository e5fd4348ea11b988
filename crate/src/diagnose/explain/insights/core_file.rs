//! What a core file has left to tell, and which of several running processes is the odd one out.

use super::{Remark, Statement, Subject, step};
use crate::diagnose::Case;
use crate::knowledge::Trait;
use crate::report::{Class, Role, Step};
use crate::text::{base_name, code, counted, shell_word};

pub fn remarks(subject: &Subject<'_>) -> Vec<Remark> {
    let mut remarks: Vec<_> = odd_one_out(subject).into_iter().collect();
    let Some((case, core)) = subject.with_echoes().find_map(|case| Some((case, case.event().core.as_ref()?)))
    else {
        return remarks;
    };
    let Some(program) = case.event().fact("program") else { return remarks };
    let file = &subject.diagnosis.job.files[case.event().extent.span.file].name;
    if core.lacks(program) && !subject.finding.blames_a_line() {
        let text = format!(
            "Give {}, the very build that ran, together with the core file. That shows the calls, with no need to run it again.",
            code(base_name(program))
        );
        remarks.push(Remark::Step(Step { text, ..Step::default() }));
        if std::ptr::eq(case, subject.case) {
            remarks.push(Remark::NoOtherSteps);
        }
    } else if subject.finding.blames_a_line() {
        let word = |path: &str| {
            shell_word(&if path.starts_with('-') { format!("./{path}") } else { path.to_owned() })
        };
        let command = format!("gdb -batch -ex 'bt full' {} {}", word(program), word(file));
        remarks.push(Remark::Step(step(
            "The core file also holds the variables' values. gdb prints them.",
            &command,
        )));
    }
    remarks
}

fn odd_one_out(subject: &Subject<'_>) -> Option<Remark> {
    if subject.finding.class != Class::Hang || subject.case.role != Role::Primary {
        return None;
    }
    let snapshots = subject.diagnosis.cases.iter().filter(|other| other.rule().is(Trait::Snapshot));
    let case = snapshots.clone().min_by_key(|other| other.fold.count)?;
    let all: u64 = snapshots.clone().map(|other| other.fold.count).sum();
    let most = snapshots.max_by_key(|other| other.fold.count)?;
    let evidence = [case, most].map(|case| case.event().extent.lines[0]);
    let statement = if all > 1 && case.fold.count == all {
        Statement::new(
            "snapshots-alike",
            "All {all} processes are {here}. If they wait for one another, it is a deadlock; or else they wait for one with no core file here.",
            &[("all", &all), ("here", &place(case))],
        )
        .possible(&evidence[..1])
    } else if 2 * most.fold.count > all && all > 1 {
        Statement::new(
            "snapshot-odd-one-out",
            "The odd one out: {few} {here}, and {many} {there}. Find out why the few have not got there.",
            &[
                ("few", &counted(case.fold.count, "process")),
                ("here", &place(case)),
                ("many", &most.fold.count),
                ("there", &place(most)),
            ],
        )
        .likely(&evidence)
    } else {
        return None;
    };
    Some(Remark::Cause(statement))
}

/// ``in `solve` at `a.c:8` ``
fn place(case: &Case) -> String {
    let Some(place) = case.blame.as_ref().or(case.innermost().map(|frame| &frame.location)) else {
        return "at an unknown place".to_owned();
    };
    let position = format!("at {}", code(&place.position().unwrap_or_default()));
    place.short_name.as_ref().map_or(position.clone(), |name| format!("in {} {position}", code(name)))
}

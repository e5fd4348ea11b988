//! What a core file has left to tell, and which of several running processes is the odd one out.

use super::{Remark, Statement, Subject, step};
use crate::diagnose::Case;
use crate::knowledge::{Condition, Trait};
use crate::report::{Class, Role, Step};
use crate::text::{base_name, code, counted, shell_argument};

/// How the names end of the files that gdb cannot look into.
const PACKED: [&str; 7] = [".gz", ".xz", ".zst", ".bz2", ".tgz", ".tar", ".zip"];

pub fn remarks(subject: &Subject<'_>) -> Vec<Remark> {
    let mut remarks: Vec<_> = odd_one_out(subject).into_iter().collect();
    let Some((case, core)) = subject.with_echoes().find_map(|case| Some((case, case.event().core.as_ref()?)))
    else {
        return remarks;
    };
    let Some(program) = case.event().fact("program") else { return remarks };
    let file = &subject.diagnosis.job.files[case.event().extent.span.file].name;
    let (name, speaks_first) = (base_name(program), std::ptr::eq(case, subject.case));
    let mut say = |text: &str| remarks.push(Remark::Step(Step { text: text.to_owned(), ..Step::default() }));
    if speaks_first && subject.finding.class == Class::UncaughtException {
        say(
            "The exception's message is not read from a core file. Add the job's standard error, which has it.",
        );
    }
    if subject.finding.blames_a_line() {
        if core.cut_off.is_none() && !core.rules_out(name) && !is_outside_the_code(subject.finding.class) {
            remarks.push(Remark::Step(ask_gdb(subject, program, file)));
        }
    } else if name.starts_with("python") && case.signal_number().is_some() && !subject.is(Condition::Python) {
        say(
            "Python's own frames are not read from a core file. Set `PYTHONFAULTHANDLER=1` and run it again, to have them printed.",
        );
    } else if core.lacks(program) {
        say(&format!(
            "Give {}, the very build that ran, together with the core file. That shows the calls, with no need to run it again.",
            code(name)
        ));
        if core.rules_out(name) {
            say("If that build is gone, run the new one until it leaves a core file of its own.");
        }
        if speaks_first {
            remarks.push(Remark::NoOtherSteps);
        }
    }
    remarks
}

/// The variables' values say nothing of a limit, a full disk or the wrong processor.
fn is_outside_the_code(class: Class) -> bool {
    matches!(class, Class::TimeLimit | Class::IoError | Class::IllegalInstruction | Class::BusError)
}

fn ask_gdb(subject: &Subject<'_>, program: &str, core: &str) -> Step {
    let (what, command) = if subject.is(Condition::Python) {
        ("the frames of the compiled code that crashed", "bt")
    } else {
        ("the variables' values", "'bt full'")
    };
    let is_packed = core.split('/').any(|part| PACKED.iter().any(|ending| part.ends_with(ending)));
    let condition = if is_packed { ", once it is unpacked" } else { "" };
    step(
        &format!("The core file also holds {what}. gdb prints them{condition}."),
        &format!("gdb -batch -ex {command} {} {}", shell_argument(program), shell_argument(core)),
    )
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

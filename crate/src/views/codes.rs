//! What signals, exit statuses, CUDA and HIP errors and Xids mean: those in a log, and all of them.

use super::figure::{Layout, Row, Section, Tone};
use crate::diagnose::{Case, Diagnosis};
use crate::knowledge::{Code, GpuError, Signal, builtin};
use crate::report::Span;

/// Distinct codes explained of one log.
const CODES: usize = 24;
const OWN_STATUS: &str =
    "The program, or a script around it, chose this number. Its last message or its manual says why.";

/// The codes that the job's findings report. The selected case's come first, and stand out.
pub fn sections(selected: Option<&Case<'_>>, diagnosis: &Diagnosis<'_>) -> Vec<Section> {
    let mut rows: Vec<Row> = Vec::new();
    let others = diagnosis.cases.iter().map(|case| (case.event(), Tone::Plain));
    for (event, tone) in selected.map(|case| (case.event(), Tone::Notable)).into_iter().chain(others) {
        // MPICH's "exit code" is the signal's own number.
        let is_signal = |status: i64| event.signal.is_some_and(|signal| i64::from(signal.number) == status);
        let status = event.exit_status.filter(|&status| !is_signal(status)).map(status_row);
        let xid = event.fact("xid").and_then(|number| xid_row(number.parse().ok()?));
        let found = [status, event.signal.map(signal_row), event.gpu_error.map(gpu_error_row), xid];
        for row in found.into_iter().flatten() {
            if rows.len() < CODES && !rows.iter().any(|known| known.lead == row.lead) {
                rows.push(Row {
                    line: Some(Span::line(event.span.file, event.span.first_line)),
                    tone,
                    ..row
                });
            }
        }
    }
    if rows.is_empty() { Vec::new() } else { vec![Section::list("Codes in the log", Layout::Table, rows)] }
}

/// The reference: every entry that has all the words of `query`. A number must be the entry's own.
pub fn look_up(query: &str) -> Vec<Section> {
    let known = builtin();
    let numbers = |codes: &'static [Code]| codes.iter().flat_map(|code| &code.numbers).copied();
    let query = query.to_ascii_lowercase();
    let mut statuses: Vec<_> = numbers(&known.exit_statuses).collect();
    // Any status that stands for a signal can be looked up, though only the usual ones are listed.
    let asked = query.split(' ').find_map(|word| word.parse().ok());
    statuses.extend(asked.filter(|&status| !statuses.contains(&status) && signal_behind(status).is_some()));
    let mut errors: Vec<_> = known.gpu_errors.iter().collect();
    let mut gpu_rows = Vec::new();
    while let Some(lowest) = (0..errors.len()).min_by_key(|&index| errors[index].number) {
        gpu_rows.push(gpu_error_row(errors.swap_remove(lowest)));
    }
    let tables = [
        ("Signals", known.signals.iter().map(signal_row).collect()),
        ("Exit statuses", statuses.into_iter().map(status_row).collect()),
        ("CUDA and HIP errors", gpu_rows),
        ("NVIDIA Xids", numbers(&known.xids).filter_map(xid_row).collect()),
    ];
    let mut sections = Vec::new();
    for (heading, mut rows) in tables {
        rows.retain(|row: &Row| {
            let (names, all) =
                (format!("{} {}", row.lead, row.badge), [heading, &row.lead, &row.name, &row.detail]);
            let text = all.join(" ").to_ascii_lowercase();
            query.split(' ').all(|word| match word.parse::<i64>() {
                Ok(_) => names.split(' ').any(|own| own == word),
                Err(_) => word == "code" || text.contains(word),
            })
        });
        if !rows.is_empty() {
            sections.push(Section::list(heading, Layout::Table, rows));
        }
    }
    sections
}

fn signal_row(signal: &Signal) -> Row {
    Row::new(Tone::Plain, &format!("Signal {}", signal.number), &signal.name, &signal.meaning)
}

fn gpu_error_row(error: &GpuError) -> Row {
    let name = error.names.first().map_or("", String::as_str);
    let text = error.texts.first().map_or("", String::as_str);
    let sticky = if error.sticky { " Every later call in the process returns it too." } else { "" };
    let detail = format!("“{text}”. {}{sticky}", error.meaning);
    Row {
        badge: error.old.map(|old| format!("{old} before CUDA 10.1")).unwrap_or_default(),
        ..Row::new(Tone::Plain, &format!("GPU error {}", error.number), &format!("cudaError{name}"), &detail)
    }
}

fn meaning(codes: &'static [Code], number: i64) -> Option<&'static str> {
    Some(&codes.iter().find(|code| code.numbers.contains(&number))?.meaning)
}

fn xid_row(number: i64) -> Option<Row> {
    Some(Row::new(Tone::Plain, &format!("Xid {number}"), "", meaning(&builtin().xids, number)?))
}

/// The signal that a status may stand for, and who writes it that way.
fn signal_behind(status: i64) -> Option<(&'static Signal, &'static str)> {
    let (number, convention) = match status {
        -64..0 => (-status, "Python and torchrun report signal N as -N"),
        129..=192 => (status - 128, "A shell reports signal N as 128 + N"),
        257..=320 => (status - 256, "PBS reports signal N as 256 + N"),
        _ => return None,
    };
    Some((builtin().signal(number as u32)?, convention))
}

fn status_row(status: i64) -> Row {
    let own = meaning(&builtin().exit_statuses, status).filter(|meaning| !meaning.is_empty());
    let (name, detail) = match (own, signal_behind(status)) {
        (Some(meaning), _) => ("", meaning.to_owned()),
        (None, Some((signal, convention))) => {
            (signal.name.as_str(), format!("{convention}. {}", signal.meaning))
        }
        (None, None) => ("", OWN_STATUS.to_owned()),
    };
    Row::new(Tone::Plain, &format!("Exit status {status}"), name, &detail)
}

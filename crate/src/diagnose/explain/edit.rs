//! Changes to one of the user's files, as a unified diff.

use std::fmt::Write;

use crate::job::Document;
use crate::limits;
use crate::read::script::Spot;
use crate::text::{Order, is_disruptive};

/// Unchanged lines on each side of a change.
const CONTEXT: usize = 2;

pub enum Edit {
    Replace(Spot, String),
    Remove(u64),
    /// After line 0 is at the very top.
    InsertAfter(u64, String),
}

/// A line of the diff, with its line feed if it has one.
struct Row {
    sign: char,
    text: String,
}

/// `None` if there is no change, or the diff would not survive being copied.
pub fn diff(document: &Document, edits: &[Edit]) -> Option<String> {
    if edits.is_empty() || edits.len() > limits::EDITS {
        return None;
    }
    let rows = rows(&document.text, edits)?;
    let is_shown = |index: usize| {
        rows[index.saturating_sub(CONTEXT)..rows.len().min(index + CONTEXT + 1)]
            .iter()
            .any(|row| row.sign != ' ')
    };
    let name = document.base_name();
    // A tab ends a name that has spaces.
    let end = if name.contains(' ') { "\t" } else { "" };
    let mut diff = format!("--- {name}{end}\n+++ {name}{end}\n");
    let (mut old_line, mut new_line) = (1, 1);
    let shown: Vec<_> = rows.iter().enumerate().map(|(index, row)| (is_shown(index), row)).collect();
    for run in shown.chunk_by(|a, b| a.0 == b.0) {
        let count = |absent: char| run.iter().filter(|(_, row)| row.sign != absent).count();
        let (old, new) = (count('+'), count('-'));
        if run[0].0 {
            let _ = writeln!(diff, "@@ -{old_line},{old} +{new_line},{new} @@");
            for (_, Row { sign, text }) in run {
                let end = if text.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
                let _ = write!(diff, "{sign}{text}{end}");
            }
        }
        (old_line, new_line) = (old_line + old, new_line + new);
    }
    let is_lost =
        |c: char| (is_disruptive(c) && !matches!(c, '\n' | '\t')) || c == char::REPLACEMENT_CHARACTER;
    (diff.len() <= limits::DIFF_BYTES && !diff.contains(is_lost) && !name.contains('\n')).then_some(diff)
}

fn rows(text: &str, edits: &[Edit]) -> Option<Vec<Row>> {
    let mut rows = inserted(edits, 0);
    let mut start = 0;
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        let changed = replaced(line, number, start, edits)?;
        start += line.len();
        let is_removed = edits.iter().any(|edit| matches!(edit, Edit::Remove(at) if *at == number));
        let sign = if is_removed || changed != line { '-' } else { ' ' };
        rows.push(Row { sign, text: line.to_owned() });
        if changed != line {
            rows.push(Row { sign: '+', text: changed });
        }
        let after = inserted(edits, number);
        if !after.is_empty() && !line.ends_with('\n') {
            return None;
        }
        rows.extend(after);
    }
    rows.iter().any(|row| row.sign != ' ').then_some(rows)
}

fn inserted(edits: &[Edit], after: u64) -> Vec<Row> {
    let row = |edit: &Edit| match edit {
        Edit::InsertAfter(line, text) if *line == after => Some(Row { sign: '+', text: format!("{text}\n") }),
        _ => None,
    };
    edits.iter().filter_map(row).collect()
}

/// The line with this `number`, which lies at `start` in its file, with its new values.
fn replaced(line: &str, number: u64, start: usize, edits: &[Edit]) -> Option<String> {
    let mut own: Vec<_> = (edits.iter())
        .filter_map(|edit| match edit {
            Edit::Replace(spot, value) if spot.line == number => Some((&spot.range, value)),
            _ => None,
        })
        .collect();
    own.order_by(|(range, _)| range.start);
    let (mut changed, mut done) = (String::new(), 0);
    for (range, value) in own {
        changed += line.get(done..range.start.checked_sub(start)?)?;
        changed += value;
        done = range.end - start;
    }
    Some(changed + line.get(done..)?)
}

//! Accounts and groups, by their labels and in the rows that `ls` and the schedulers print.

use super::Found;
use super::label::Labelled;
use crate::share::redact::kind::Shape;
use crate::share::redact::vocabulary::{ORDINARY, is_common, is_common_phrase, is_file_name};
use crate::share::redact::word::{Word, is_number, leading_digits, words};

/// What a person is said to have done.
const DEEDS: [&str; 19] = [
    "started",
    "submitted",
    "compiled",
    "configured",
    "built",
    "run",
    "launched",
    "created",
    "owned",
    "cancelled",
    "canceled",
    "executed",
    "requested",
    "modified",
    "installed",
    "written",
    "locked",
    "deleted",
    "initiated",
];
/// The states that `squeue`, `qstat`, `bjobs` and `sacct` give a job.
const JOB_STATES: [&str; 18] = [
    "R",
    "PD",
    "CG",
    "Q",
    "r",
    "qw",
    "Eqw",
    "RUN",
    "PEND",
    "EXIT",
    "DONE",
    "RUNNING",
    "PENDING",
    "FAILED",
    "COMPLETED",
    "CANCELLED",
    "TIMEOUT",
    "OUT_OF_MEMORY",
];
/// More words than this make a sentence, not a row.
const ROW_WORDS: usize = 24;

pub fn by_label(labelled: &Labelled, found: &mut Vec<Found>) {
    let (label, Some(value)) = (labelled.label, labelled.value()) else { return };
    match labelled.noun.as_str() {
        "user" if label.follows(&["by"]) && labelled.is_assigned => {} // ASan's legend: `Poisoned by user: f7`
        "uid" | "euid" | "user" if is_number(value.text()) => numbered(value, Shape::User, found),
        "gid" | "groups" if is_number(value.text()) && labelled.is_assigned => groups(value, found),
        "user" | "logname" | "owner" | "euser" | "requestor" | "submitter" | "author" | "whoami"
        | "entity" | "login" | "principal" | "netid" | "creator"
            if labelled.is_assigned =>
        {
            add(labelled.name(), found);
        }
        "log" if label.text().ends_with("log_name") => add(labelled.name(), found),
        "to" if label.follows(&["acls"]) => add(labelled.name(), found),
        "user" | "usr" | "owner" => {
            let is_quoted = label.gap().ends_with(['<', '\'', '"']) && !ORDINARY.has(value.text());
            // As in `user specified`.
            let is_inflected = ["ed", "ing", "ly", "s"].iter().any(|ending| value.text().ends_with(ending));
            let is_introduced = label.follows(&["by", "for", "as", "of", "from", "invalid", "unknown"])
                || label.before().trim_end().is_empty();
            if is_quoted {
                add(Some(value), found);
            } else if is_introduced || !is_inflected {
                add(labelled.strange_word(), found);
            }
        }
        "by" if is_number(value.text()) && label.follows(&["cancelled"]) => {
            numbered(value, Shape::User, found)
        }
        "by" if label.earlier().take(6).any(is_deed) || is_deed(label) || label.text().contains('_') => {
            add(labelled.name().or_else(|| labelled.strange_word()), found);
        }
        "as" if label.follows(&["in", "running", "run", "logged", "authenticated", "connected"]) => {
            add(labelled.name().or_else(|| labelled.strange_word()), found);
        }
        "dear" | "hello" | "hi" | "welcome" | "chown" | "su" => add(labelled.strange_word(), found),
        "u" if label.before().ends_with(" -") && !is_file_name(value.text()) => {
            add(labelled.strange_word(), found)
        }
        "group" if labelled.name().is_some() && label.follows(&["user"]) => {
            // seff's `User/Group: name/group`.
            add(Some(value), found);
            if let Some(group) = value.next().filter(|_| value.gap() == "/") {
                let shape = if group.text() == value.text() { Shape::User } else { Shape::Project };
                found.push(Found::sure(group.range(), shape));
            }
        }
        _ => {}
    }
}

fn is_deed(word: Word) -> bool {
    DEEDS
        .iter()
        .any(|deed| word.text().get(..deed.len()).is_some_and(|start| start.eq_ignore_ascii_case(deed)))
        && !word.text().ends_with("time")
}

/// Adds an account with the number or team in brackets after it, or a person's first and last names.
fn add(name: Option<Word>, found: &mut Vec<Found>) {
    let Some(name) = name.filter(|name| !is_file_name(name.text())) else { return };
    found.push(Found::sure(name.range(), Shape::User));
    let Some(next) = name.next().filter(|next| !is_common(next.text())) else { return };
    let is_capital = |word: Word| word.text().starts_with(char::is_uppercase);
    match name.gap() {
        "(" | " (" if is_number(next.text()) => numbered(next, Shape::User, found),
        "(" | " (" if next.after().starts_with(')') => found.push(Found::sure(next.range(), Shape::Project)),
        " " | ", " if is_capital(name) && is_capital(next) => {
            found.push(Found::sure(next.range(), Shape::User))
        }
        "\\" => found.push(Found::sure(next.range(), Shape::User)), // `DOMAIN\name`
        _ => {}
    }
}

/// `51234`, or `51234(name)` as `id` prints it.
fn numbered(number: Word, named: Shape, found: &mut Vec<Found>) {
    if number.text().len() >= 4 {
        found.push(Found::sure(number.range(), Shape::UserNumber));
    }
    if let Some(name) = number.next().filter(|name| number.gap() == "(" && !is_common(name.text())) {
        found.push(Found::sure(name.range(), named));
    }
}

fn groups(first: Word, found: &mut Vec<Found>) {
    let mut next = Some(first);
    while let Some(number) = next.filter(|number| is_number(number.text()) && number.gap() == "(") {
        numbered(number, Shape::Project, found);
        next = number.next().and_then(|name| name.next());
    }
}

/// Rows that are known by their form, with no heading above them.
pub fn in_listing(line: &str, found: &mut Vec<Found>) {
    let Some(first) = words(line).next() else { return };
    let row = || words(line).take(ROW_WORDS);
    let is_strange =
        |word: &Word| word.text().starts_with(char::is_alphabetic) && !is_common_phrase(word.text());
    // A time or a rank may stand before the mode.
    if let Some(mode) = line.split([' ', '"']).take(ROW_WORDS).find(|field| is_file_mode(field)) {
        let after_mode = line.find(mode).unwrap_or(0) + mode.len();
        let owners = row().skip_while(|word| word.start < after_mode).skip(1).take(2).filter(is_strange);
        found.extend(owners.map(|owner| Found::sure(owner.range(), Shape::User)));
    } else if is_process_row(first) {
        found.push(Found::sure(first.range(), Shape::User));
    } else if leading_digits(first.text()) >= 4
        && first.before().trim().is_empty()
        && !first.after().starts_with([':', '-', '/'])
        && !first.text().contains('-')
        && row().skip(2).any(|word| JOB_STATES.contains(&word.text()))
        && row().any(|word| word.after().starts_with(':') && is_number(word.text()))
    {
        // Which column is which varies, so every name goes: the user's, the job's and the account's.
        super::jobs::job(first, found);
        let names = row().skip(1).filter(is_strange).filter(|word| !JOB_STATES.contains(&word.text()));
        let names = names.filter(|word| !super::hosts::looks_like_node(*word));
        found.extend(names.map(|name| Found::guess(name.range(), Shape::User)));
    }
}

/// `ps aux`'s user, pid, %CPU, %MEM, two sizes and terminal.
fn is_process_row(first: Word) -> bool {
    let mut fields = first.after().trim_start_matches('+').split_ascii_whitespace();
    let is_share = |field: &str| field.split('.').all(is_number);
    first.before().trim().is_empty()
        && first.text().starts_with(char::is_alphabetic)
        && fields.by_ref().take(5).all(is_share)
        && fields.next().is_some_and(|terminal| terminal == "?" || terminal.starts_with("pts/"))
}

fn is_file_mode(field: &str) -> bool {
    matches!(field.as_bytes(), [b'-' | b'd' | b'l', b'r', rest @ ..]
        if matches!(rest.len(), 8 | 9) && rest[..8].iter().all(|byte| b"rwxsStT-".contains(byte)))
}

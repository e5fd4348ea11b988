//! Hosts that the word before them gives away: `MASTER_ADDR=x`, `on node x`, `exec_host = x/0+y/0`.

use super::super::Found;
use super::super::label::Labelled;
use super::form::{brackets_after, is_device, looks_like_host, may_be_host, node_list};
use crate::share::redact::kind::Shape;
use crate::share::redact::vocabulary::{is_common, is_common_phrase};
use crate::share::redact::word::{Word, is_hex, is_number, stem};

/// What is said to happen on a host.
const HAPPENINGS: [&str; 14] = [
    "running",
    "run",
    "runs",
    "ran",
    "started",
    "starting",
    "executed",
    "executing",
    "launched",
    "launching",
    "failure",
    "compiled",
    "built",
    "configured",
];

pub fn by_label(labelled: &Labelled, found: &mut Vec<Found>) {
    let label = labelled.label;
    // LSF counts the slots first: `<4*name>`.
    let past_slots = |value: Word<'_>| is_number(value.text()) && value.gap() == "*";
    let Some(mut value) = labelled.value() else { return };
    if past_slots(value)
        && let Some(name) = value.next()
    {
        value = name;
    }
    let text = value.text();
    if !may_be_host(text) || value.after().starts_with("://") {
        return;
    }
    let is_numbered = looks_like_host(text) || node_list(value).is_some();
    let is_strange = text.starts_with(char::is_lowercase)
        && !text.contains('_')
        && !is_common_phrase(text)
        && !is_hex(text)
        && !is_device(text)
        && !value.after().starts_with(['(', '=']);
    let is_host = match labelled.noun.as_str() {
        "host" | "hosts" | "cluster" | "fqdn" if labelled.name().is_some() => true,
        // `host(s) <name>`.
        "host" | "hosts" if label.text() == "s" => !is_common(text),
        // A variable that holds a host, whatever word the host is named after.
        "addr" | "node" | "server" if is_variable(label) && labelled.name().is_some() && !is_hex(text) => {
            true
        }
        "host" | "node" if is_whole_clause(label, value) => true,
        "host" | "hosts" | "node" | "nodes" | "vnode" | "server" | "machine" | "addr" | "address"
        | "peer" | "ssh" | "master" | "endpoint" | "coordinator" | "cluster" | "exclude" | "head" => {
            let is_list = brackets_after(value).is_some() && label.text().len() > 4;
            let is_introduced = labelled.is_assigned
                || label.gap().ends_with(['\'', '"', '<', '['])
                || labelled.noun == "ssh"
                || label.follows(&["on", "to", "from", "at", "resolve", "for", "of", "unknown", "reach"]);
            is_numbered
                || is_introduced && is_strange
                || labelled.is_assigned && (is_list || is_hyphenated(text))
        }
        "broker" | "daemon" | "agent" | "executor" | "worker" => is_numbered && !is_common(stem(text)),
        "w" | "x" | "h" if label.before().ends_with(" -") => is_numbered && !value.in_path(),
        "on" | "at" if !labelled.is_assigned => is_place(label, value, is_strange),
        "to" | "from" => {
            let is_connection =
                label.earlier().take(2).any(|it| it.text().to_lowercase().starts_with("connect"));
            is_connection && (is_strange || is_numbered)
        }
        _ => false,
    };
    if is_host {
        list(value, found);
    }
}

fn is_variable(label: Word) -> bool {
    label.text().contains('_') && !label.text().contains(char::is_lowercase) && label.gap().starts_with('=')
}

fn is_hyphenated(text: &str) -> bool {
    text.contains('-') && !text.contains('_')
}

/// Whether `on node x` ends its clause, so that `x` is a name even if it has no digit.
fn is_whole_clause(label: Word, value: Word) -> bool {
    let ends = value.next().is_none_or(|next| matches!(next.text(), "exited" | "exiting" | "calling"));
    label.follows(&["on"]) && ends && !value.text().contains('_')
}

/// Slurm's `ON x CANCELLED` and Hydra's `RUNNING AT x` name a host. A plain `on x` does if `x` is numbered like
/// one, or is strange and follows `running` or `rank 3`.
fn is_place(preposition: Word, value: Word, is_strange: bool) -> bool {
    if value.after().starts_with(" CANCELLED") || preposition.before().ends_with("RUNNING ") {
        return true;
    }
    let is_introduced = || {
        preposition.previous().is_some_and(|last| is_number(last.text()))
            || preposition.earlier().take(3).any(|it| HAPPENINGS.contains(&it.text().to_lowercase().as_str()))
    };
    preposition.text() != "at"
        && !value.after().starts_with(['(', '/'])
        && (looks_like_host(value.text()) || is_strange && !value.text().ends_with("ing") && is_introduced())
}

/// Adds `first`, and the hosts after it in `a,b`, `a/0*32+b/0*32` and `a:4,b:4`.
pub fn list(first: Word, found: &mut Vec<Found>) {
    let mut next = Some(first);
    while let Some(word) = next {
        match brackets_after(word) {
            Some((length, _)) => found.push(Found::sure(word.start..word.end + length, Shape::Host)),
            None => super::host(word.text(), word.start, found),
        }
        let mut later = std::iter::successors(word.next(), Word::next);
        next = later.find(|it| !it.text().split('-').all(is_number)).filter(|it| is_listed(*it));
    }
}

fn is_listed(word: Word) -> bool {
    let (before, text) = (word.before(), word.text());
    let is_tight = before.ends_with([',', '+', '*']) || before.ends_with("', '");
    let is_name = may_be_host(text) && !text.contains('_') && !word.after().starts_with(['=', '(']);
    is_name && (is_tight && !is_common(text) || before.ends_with(", ") && looks_like_host(text))
}

//! Values that the word before them gives away: `USER=x`, `Job ID: 7`, `on node x`, `--password x`.

use super::super::kind::Shape;
use super::super::vocabulary::ORDINARY;
use super::super::word::{Word, has_digit, is_number, leading_digits};
use super::{Found, hosts};

/// How a label is joined to its value.
#[derive(Clone, Copy, PartialEq)]
enum Joint {
    /// `label=value`, `"label": "value"`, `--label value`.
    Assigned,
    /// `label value`, as in a sentence.
    Spaced,
}

pub fn find(word: Word, found: &mut Vec<Found>) {
    job_in_name(word, found);
    if !word.text().starts_with(|c: char| c.is_ascii_alphabetic()) {
        return;
    }
    let Some(joint) = joint(word) else { return };
    let label = label(word);
    let assigned = joint == Joint::Assigned;
    match label.as_str() {
        "password" | "passwd" | "passphrase" | "pgpassword" if assigned => secret(word, 1, found),
        "token" | "secret" | "apikey" | "credential" | "credentials" | "cookie" if assigned => {
            secret(word, 8, found)
        }
        "key" if assigned && names_a_secret_key(word) => secret(word, 8, found),
        "bearer" => secret(word, 12, found),
        "basic" if word.follows(&["authorization"]) => secret(word, 8, found),
        _ => {}
    }
    let Some(value) = word.next().filter(|value| !value.before().ends_with(['/', '-', '.'])) else { return };
    let text = value.text();
    // A sentence that goes on, as in `host: Connection refused`, gives no value.
    let alone = !value.after().starts_with(' ')
        || value.next().is_none_or(|next| next.gap().starts_with([':', '=']))
        || word.gap().starts_with('=');
    let named = assigned && alone && !ORDINARY.has(text) && !is_number(text);
    match label.as_str() {
        "user" if word.follows(&["by"]) && assigned => {} // ASan's legend: `Poisoned by user: f7`
        "uid" | "user" if assigned && is_number(text) && text.len() >= 4 => {
            found.push(Found::sure(value.range(), Shape::UserNumber));
        }
        "user" | "logname" | "owner" | "euser" if named => {
            found.push(Found::sure(value.range(), Shape::User))
        }
        "user" if word.follows(&["by", "for", "as"]) || word.gap().ends_with(['<', '\'', '"']) => {
            if !ORDINARY.has(text) && !text.contains('-') && (alone || has_digit(text)) {
                found.push(Found::sure(value.range(), Shape::User));
            }
        }
        "group" if named && word.follows(&["user"]) => {
            // seff's `User/Group: name/group`.
            found.push(Found::sure(value.range(), Shape::User));
            let group = value.next().filter(|group| value.gap() == "/" && group.text() != text);
            found.extend(group.map(|group| Found::guess(group.range(), Shape::Project)));
        }
        "account" | "project" if named || has_digit(text) && !is_number(text) && !text.contains('.') => {
            found.push(Found::sure(value.range(), Shape::Project));
        }
        "a" if word.text() == "A" && word.before().ends_with(" -") && named => {
            found.push(Found::sure(value.range(), Shape::Project));
        }
        "job" | "apid" | "application" | "seff" | "scancel" | "qstat" | "tracejob" | "bjobs" | "bhist" => {
            job(value, found)
        }
        "j" | "jobs" if word.before().ends_with('-') => job(value, found),
        "step" if word.text() == "StepId" || word.before().ends_with("*** ") => job(value, found),
        "host" | "hosts" | "batchhost" | "cluster" if named && hosts::may_be_host(text) => {
            host_list(value, found)
        }
        "host" | "node" if is_whole_clause(word, value) => host_list(value, found),
        "host" | "hosts" | "node" | "nodes" | "vnode" | "server" | "machine" | "addr" | "peer" | "ssh" => {
            if hosts::looks_like_host(text)
                || hosts::node_list(value).is_some()
                || assigned && text.contains('-')
            {
                host_list(value, found);
            }
        }
        "on" | "at" if !assigned && is_place(word, value) => host_list(value, found),
        _ => {}
    }
}

fn joint(label: Word) -> Option<Joint> {
    let gap = label.gap().trim_start_matches(['"', '\'', ')', ' ', '\t']);
    if gap.starts_with(['=', ':']) && !gap.starts_with("::") && !gap.starts_with("==") {
        Some(Joint::Assigned)
    } else if !label.gap().starts_with(' ') {
        None
    } else if label.before().ends_with('-') && !gap.starts_with('-') {
        Some(Joint::Assigned)
    } else {
        gap.trim_matches(['<', '(', '[', '#', '*']).is_empty().then_some(Joint::Spaced)
    }
}

/// The label's last noun, in lower case: `job` for `SLURM_JOB_ID`, `JobId` and `Job ID`.
fn label(word: Word) -> String {
    let earlier = std::iter::once_with(|| word.previous().map_or("", |word| word.text()));
    for part in word.text().rsplit(['_', '-', '.']).chain(earlier) {
        let mut noun = part.to_ascii_lowercase();
        if !matches!(noun.as_str(), "uid" | "apid" | "logname") {
            let bare = ["id", "name", "list"].iter().find_map(|suffix| noun.strip_suffix(suffix));
            noun.truncate(bare.unwrap_or(&noun).len());
        }
        if !noun.is_empty() && noun != "s" {
            return noun;
        }
    }
    String::new()
}

/// `API_KEY` and `secret-key` do; Python's `key=` does not.
fn names_a_secret_key(label: Word) -> bool {
    const SORTS: [&str; 7] = ["api", "access", "secret", "private", "license", "auth", "account"];
    let text = label.text();
    text.ends_with("_KEY")
        || label.follows(&SORTS)
        || SORTS.iter().any(|sort| text.to_lowercase().contains(sort))
}

fn secret(label: Word, shortest: usize, found: &mut Vec<Found>) {
    let rest = label.after().trim_start_matches(['"', '\'']).trim_start_matches([' ', '\t', '=', ':']);
    let (rest, value) = match rest.chars().next() {
        Some(quote @ ('"' | '\'')) => (&rest[1..], rest[1..].split(quote).next()),
        _ => (rest, rest.split([' ', '\t', '"', '\'', '`', ',', ';', '&', ')']).next()),
    };
    let value = value.unwrap_or_default();
    // `token=<optimized out>`, `token=0x7ffe…`, `token=self.token` and `token=$TOKEN` come from code.
    let is_code =
        value.starts_with(['<', '$', '{', '*']) || value.starts_with("0x") || value.starts_with("self.");
    if value.len() >= shortest && !is_code && !ORDINARY.has(value) && (shortest == 1 || !is_number(value)) {
        let start = label.end + label.after().len() - rest.len();
        found.push(Found::sure(start..start + value.len(), Shape::Secret));
    }
}

/// Adds the number of `4100108`, `4100108.0` or `4100108.pbs1`, and the last one's server.
fn job(value: Word, found: &mut Vec<Found>) {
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
fn job_in_name(word: Word, found: &mut Vec<Found>) {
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
            || matches!(noun, "slurm" | "job" | "pbs" | "lsf")
            || matches!(tail, ".batch" | ".extern")
        {
            found.push(Found::sure(word.start + start..word.start + from, Shape::Job));
        } else if noun == "uid" {
            found.push(Found::sure(word.start + start..word.start + from, Shape::UserNumber));
        }
    }
}

/// Whether `on node x` ends its clause, so that `x` is a name even if it has no digit.
fn is_whole_clause(label: Word, value: Word) -> bool {
    let ends = value.next().is_none_or(|next| matches!(next.text(), "exited" | "exiting" | "calling"));
    label.follows(&["on"]) && ends && hosts::may_be_host(value.text()) && !value.text().contains('_')
}

/// Slurm's `ON x CANCELLED` and Hydra's `RUNNING AT x` name a host; a plain `on x` does if it looks like one.
fn is_place(preposition: Word, value: Word) -> bool {
    let certain = value.after().starts_with(" CANCELLED") || preposition.before().ends_with("RUNNING ");
    let likely = preposition.text() != "at"
        && hosts::looks_like_host(value.text())
        && !value.after().starts_with(['(', '/']);
    certain && hosts::may_be_host(value.text()) || likely
}

/// Adds `first`, and the hosts after it in `a,b,c`.
fn host_list(first: Word, found: &mut Vec<Found>) {
    let listed = |last: &Word<'_>| matches!(last.gap(), "," | ", " | "+");
    let mut next = Some(first);
    while let Some(word) = next {
        match hosts::node_list(word) {
            Some(length) => found.push(Found::sure(word.start..word.end + length, Shape::Host)),
            None => hosts::host(word.text(), word.start, found),
        }
        next = word.next().filter(|next| listed(&word) && hosts::looks_like_host(next.text()));
    }
}

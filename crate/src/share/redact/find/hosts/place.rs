//! The places where tools print a host. Whatever stands there is one.

use std::ops::Range;

use super::form::{looks_like_host, may_be_host};
use crate::share::redact::vocabulary::{NUMBERED_THINGS, is_common, is_common_phrase};
use crate::share::redact::word::{Word, has_digit, is_hex, is_number, leading_digits, stem};

/// Whether the word is in the place where some tool prints the host that a message comes from.
pub fn is_prefix(word: Word) -> bool {
    let (text, after) = (word.text(), word.after());
    if let Some(rest) = after.strip_prefix(':') {
        let (pid, rest) = rest.split_at(leading_digits(rest));
        let bracketed = word.before().ends_with('[');
        let in_place = if pid.is_empty() {
            // Slurm's `host: task 3:`, PALS's `host: rank 3`, MVAPICH's `[host:mpi_rank_3]`.
            let counts = |noun| rest.strip_prefix(noun).is_some_and(|rest| leading_digits(rest) > 0);
            (counts(" task ") || counts(" tasks ")) && word.follows(&["error", "srun"])
                || counts(" rank ") && (looks_like_host(text) || !is_common_phrase(text))
                || bracketed && (rest.starts_with("mpi_rank_") || rest.starts_with("mpispawn_"))
        } else if let Some(thread) = rest.trim_start().strip_prefix(':') {
            // UCX's `[host:pid:0:tid]`, NCCL's `host:pid:tid [0]`.
            let tail = &thread[leading_digits(thread)..];
            bracketed && pid.len() >= 3 && !text.contains('T')
                || tail.starts_with(" [") && (tail.contains("NCCL") || looks_like_host(text))
        } else {
            bracketed && rest.starts_with(']') && (pid.len() >= 4 || looks_like_host(text))
        };
        let is_thing = stem(text).len() > 1 && NUMBERED_THINGS.has(stem(text));
        return in_place && may_be_host(text) && !is_thing;
    }
    // Open MPI's `[host][[1,0],3]`, PALS's `host 3:`, and syslog's `12:00:00 host kernel:`.
    let labels_rank = || {
        word.start == 0
            && word.next().is_some_and(|rank| is_number(rank.text()) && rank.after().starts_with(": "))
    };
    let in_place = after.starts_with("][[")
        || after.starts_with(" kernel:")
            && word.previous().is_some_and(|time| time.before().ends_with(':') && has_digit(time.text()))
        || after.starts_with(' ') && labels_rank() && looks_like_host(text);
    in_place && may_be_host(text)
}

/// The part of a longer word that is a host.
pub fn within_name(word: Word) -> Option<Range<usize>> {
    let text = word.text();
    if let Some(name) = text.strip_prefix("slurmstepd-") {
        return Some(text.len() - name.len()..text.len());
    }
    // TensorBoard's `events.out.tfevents.TIME.HOST.PID.N`.
    if let Some((_, rest)) = text.strip_prefix("events.out.tfevents.").and_then(|rest| rest.split_once('.')) {
        let name: Vec<_> = rest.split('.').take_while(|label| !is_number(label)).collect();
        let start = text.len() - rest.len();
        return Some(start..start + name.join(".").len());
    }
    // PyTorch's rendezvous calls a node `HOST_PID_N`.
    if let Some((name, rest)) = text.split_once('_')
        && word.before().ends_with("node '")
        && rest.split('_').all(is_number)
    {
        return Some(0..name.len());
    }
    // PSM's `host.pid`.
    let (name, rest) = text.split_once('.')?;
    let is_first = word.before().trim_end().is_empty();
    (is_first && leading_digits(rest) >= 4 && looks_like_host(name)).then_some(0..name.len())
}

/// Whether the word stands where one message or another names a host.
pub fn is_named_as_host(word: Word) -> bool {
    let (before, after) = (word.before(), word.after());
    let version_follows = || word.next().is_some_and(|next| next.text().matches('.').count() >= 2);
    let in_place = before.ends_with("Permanently added '")
        || before.ends_with("Permanently added '[")
        // `uname -a`.
        || before.ends_with("Linux ") && after.starts_with(' ') && version_follows() && !is_common(word.text())
        // DeepSpeed's hosts, each with its GPUs.
        || after.starts_with("': [") && (before.ends_with("{'") || before.ends_with("], '")) && is_world_info(before)
        // The table of Intel MPI's ranks: `rank pid host {cores}`.
        || after.trim_start().starts_with('{') && word.earlier().take(2).all(|it| is_number(it.text()))
            && word.earlier().nth(2).is_some_and(|it| it.text() == "startup");
    in_place && may_be_host(word.text())
}

fn is_world_info(before: &str) -> bool {
    before[..before.floor_char_boundary(200)].contains("WORLD INFO")
}

/// Whether the word is a strange one before a port: `name:29500`, `[name]:29500`, `('name', 29500)`.
pub fn has_port(word: Word) -> bool {
    let (text, after) = (word.text(), word.after());
    let in_pair = word.before().trim_end_matches('\'').ends_with('(');
    let rest = match after.trim_start_matches(['\'', ']']) {
        rest if in_pair
            && rest.starts_with(", ")
            && rest[2 + leading_digits(&rest[2..])..].starts_with(')') =>
        {
            &rest[2..]
        }
        rest => rest.strip_prefix(':').unwrap_or_default(),
    };
    let is_name = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    matches!(leading_digits(rest), 4 | 5)
        // The kernel's `pgtables:16000kB`.
        && !rest[leading_digits(rest)..].starts_with("kB")
        && text.chars().all(is_name)
        && text.len() >= 3
        && !is_hex(text)
        && may_be_host(text)
        && !word.in_path()
        && !is_common_phrase(text)
        && !NUMBERED_THINGS.has(stem(text))
}

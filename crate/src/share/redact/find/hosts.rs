//! Host names, in the prefixes that launchers and libraries print, in URLs, and by their form.

use super::super::kind::Shape;
use super::super::vocabulary::{DOMAIN_ENDINGS, FILE_ENDINGS, NUMBERED_THINGS, ORDINARY, PUBLIC_SITES};
use super::super::word::{Word, has_digit, is_number, leading_digits, stem};
use super::Found;

pub fn find(word: Word, found: &mut Vec<Found>) {
    let text = word.text();
    if let Some(name) = text.strip_prefix("slurmstepd-") {
        host(name, word.end - name.len(), found);
    } else if word.before().strip_suffix("://").is_some_and(|scheme| scheme.ends_with(char::is_alphabetic)) {
        if !word.after().split(['/', ' ']).next().is_some_and(|rest| rest.contains('@')) {
            by_address(word, found);
        }
    } else if is_prefix(word) {
        host(text, word.start, found);
    } else if is_domain_name(text) && !word.after().starts_with('(') {
        by_address(word, found);
    } else if let Some(length) = node_list(word) {
        found.push(Found::guess(word.start..word.end + length, Shape::Host));
    } else if is_node_name(text) && !word.follows(&["GPU", "NUMA"]) {
        found.push(Found::guess(word.range(), Shape::Host));
    } else if let Some((name, rest)) = text.split_once('.')
        && word.before().trim().is_empty()
        && leading_digits(rest) >= 4
        && looks_like_host(name)
    {
        host(name, word.start, found); // PSM's `host.pid`
    }
}

/// Adds `name`, which starts at `start`, as a host and a domain, so that its short form gets the same stand-in.
pub fn host(name: &str, start: usize, found: &mut Vec<Found>) {
    let (short, domain) = name.split_once('.').unwrap_or((name, ""));
    if is_number(short) || short.is_empty() {
        return;
    }
    if !ORDINARY.has(short) {
        found.push(Found::sure(start..start + short.len(), Shape::Host));
    }
    if domain.contains(char::is_alphabetic) && !ORDINARY.has(domain) && !FILE_ENDINGS.has(domain) {
        found.push(Found::sure(start + short.len() + 1..start + name.len(), Shape::Domain));
    }
}

/// Adds a name that is used as an address, as in a URL, unless it is a tool's home page.
pub fn by_address(name: Word, found: &mut Vec<Found>) {
    let (short, domain) = name.text().split_once('.').unwrap_or((name.text(), ""));
    if is_public(name.text()) {
        return;
    }
    if domain.is_empty() || has_digit(short) {
        host(name.text(), name.start, found);
    } else {
        // The `software` of `software.uni.edu` must not be replaced wherever else it occurs.
        found.push(Found::sure(name.range(), Shape::Domain));
    }
}

/// Whether `text` could be a host's name at all.
pub fn may_be_host(text: &str) -> bool {
    let is_container_id = text.len() == 12 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_file = text.rsplit_once('.').is_some_and(|(_, ending)| FILE_ENDINGS.has(ending));
    (text.starts_with(|c: char| c.is_ascii_alphabetic()) || is_container_id) && !is_file
}

/// Whether `text` is more likely a host than a word or a device: `cn102`, but not `mlx5_0` or `gpu0`.
pub fn looks_like_host(text: &str) -> bool {
    let stem = stem(text);
    let is_device = NUMBERED_THINGS.has(stem)
        || text.len() == 4 && ["gpu", "cpu"].iter().any(|unit| stem.eq_ignore_ascii_case(unit))
        || text.starts_with("gfx");
    may_be_host(text) && !text.contains('_') && (has_digit(text) && !is_device || is_domain_name(text))
}

/// Whether `text` is a domain name of three labels or more, other than a tool's home page.
pub fn is_domain_name(text: &str) -> bool {
    text.rsplit_once('.').is_some_and(|(rest, ending)| {
        rest.contains('.') && DOMAIN_ENDINGS.has(ending) && !text.contains('_') && !is_public(text)
    })
}

fn is_public(name: &str) -> bool {
    let site = name.rmatch_indices('.').nth(1).map_or(name, |(dot, _)| &name[dot + 1..]);
    PUBLIC_SITES.has(site) || name.starts_with("www.") || name.starts_with("docs.")
}

/// Whether the word is in the place where some tool prints the host that a message comes from.
fn is_prefix(word: Word) -> bool {
    let (text, after) = (word.text(), word.after());
    if let Some(rest) = after.strip_prefix(':') {
        let (pid, rest) = rest.split_at(leading_digits(rest));
        let bracketed = word.before().ends_with('[');
        let in_place = if pid.is_empty() {
            // Slurm's `host: task 3:`, PALS's `host: rank 3`, MVAPICH's `[host:mpi_rank_3]`.
            let counts = |noun| rest.strip_prefix(noun).is_some_and(|rest| leading_digits(rest) > 0);
            (counts(" task ") || counts(" tasks ")) && word.follows(&["error", "srun"])
                || counts(" rank ") && looks_like_host(text)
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

/// The length of the `[001-004,009]` that makes the word a Slurm node list.
pub fn node_list(word: Word) -> Option<usize> {
    let rest = word.after().trim_start_matches('-').strip_prefix('[')?;
    let length = rest.bytes().take_while(|byte| byte.is_ascii_digit() || b",-".contains(byte)).count();
    // An array's index has no leading zero, and is not a range.
    let is_list =
        leading_digits(rest) >= 2 && (rest[..length].contains('-') || rest.starts_with('0') && length > 2);
    (is_list && rest[length..].starts_with(']') && may_be_host(word.text()))
        .then(|| word.after().len() - rest.len() + length + 1)
}

/// Whether `text` is named as clusters name their nodes: `nid001234`, `gpu-node-3`, `x1000c0s1b0n0`.
fn is_node_name(text: &str) -> bool {
    if !text.ends_with(|c: char| c.is_ascii_digit()) || text.contains(['_', '.']) || !may_be_host(text) {
        return false;
    }
    let letters: String = text.chars().filter(char::is_ascii_alphabetic).collect();
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    match letters.as_str() {
        "xcsbn" | "rin" | "login" => true,
        "nid" | "cn" | "node" | "compute" => digits >= 2,
        "ip" => text.matches('-').count() == 4,
        _ => text.contains('-') && (letters.ends_with("node") || letters.ends_with("login")),
    }
}

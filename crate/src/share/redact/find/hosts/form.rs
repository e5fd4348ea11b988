//! What the names of hosts look like.

use std::ops::Range;

use crate::share::redact::vocabulary::{
    DOMAIN_ENDINGS, HOST_STEMS, NUMBERED_THINGS, PUBLIC_SITES, is_common, is_file_name, is_packs_site,
};
use crate::share::redact::word::{Word, has_digit, is_hex, leading_digits, stem};

/// Whether `text` could be a host's name at all.
pub fn may_be_host(text: &str) -> bool {
    let is_container_id = text.len() == 12 && is_hex(text);
    (text.starts_with(|c: char| c.is_ascii_alphabetic()) || is_container_id) && !is_file_name(text)
}

/// Whether `text` is more likely a host than a word or a device: `cn102`, but not `mlx5_0` or `gpu0`.
pub fn looks_like_host(text: &str) -> bool {
    may_be_host(text) && !text.contains('_') && (has_digit(text) && !is_device(text) || is_domain_name(text))
}

/// Whether `text` is a domain name of three labels or more, other than a tool's home page.
pub fn is_domain_name(text: &str) -> bool {
    text.rsplit_once('.').is_some_and(|(rest, ending)| {
        rest.contains('.')
            && DOMAIN_ENDINGS.has(ending)
            && !text.contains('_')
            && !text.contains("..")
            && !is_public(text)
    })
}

/// Whether `name` is a site that tools point to.
pub fn is_public(name: &str) -> bool {
    let site = name.rmatch_indices('.').nth(1).map_or(name, |(dot, _)| &name[dot + 1..]);
    PUBLIC_SITES.has(site) || is_packs_site(name)
}

/// The length of the `[1-4,9]` or `-[1-4,9]` after a word, and the numbers in it.
pub fn brackets_after(word: Word<'_>) -> Option<(usize, &str)> {
    let rest = word.after().trim_start_matches('-').strip_prefix('[')?;
    let length = rest.bytes().take_while(|byte| byte.is_ascii_digit() || b",-".contains(byte)).count();
    let is_closed = length > 0 && rest[length..].starts_with(']');
    is_closed.then(|| (word.after().len() - rest.len() + length + 1, &rest[..length]))
}

/// The length of the `[001-004,009]` that makes the word a Slurm node list.
pub fn node_list(word: Word) -> Option<usize> {
    let (length, numbers) = brackets_after(word)?;
    // An array's index has no leading zero, and is not a range.
    let is_list = leading_digits(numbers) >= 2
        && (numbers.contains('-') || numbers.starts_with('0') && numbers.len() > 2);
    (is_list && may_be_host(word.text())).then_some(length)
}

/// The node in `nid001234.log` or `core.node017.1234`.
pub fn node_in_file_name(word: Word) -> Option<Range<usize>> {
    let text = word.text();
    if !is_file_name(text) && !text.starts_with("core.") {
        return None;
    }
    let node = text
        .split(['.', '_'])
        .find(|part| HOST_STEMS.has(stem(part)) && part.len() >= stem(part).len() + 3)?;
    let start = word.start + text.find(node)?;
    Some(start..start + node.len())
}

/// `mlx5`, `gpu0`, `gfx90a` and the like.
pub fn is_device(text: &str) -> bool {
    let stem = stem(text);
    NUMBERED_THINGS.has(stem)
        || text.len() == 4 && ["gpu", "cpu"].iter().any(|unit| stem.eq_ignore_ascii_case(unit))
        || text.starts_with("gfx")
}

/// Whether the word is numbered as clusters number their nodes: `lrdn0421`, `gpu-node-3`, `x1000c0s1b0n0`.
pub fn looks_like_node(word: Word) -> bool {
    let text = word.text();
    let is_lower = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    if text.len() < 4
        || !text.ends_with(|c: char| c.is_ascii_digit())
        || !text.bytes().all(is_lower)
        || !may_be_host(text)
    {
        return false;
    }
    let is_in_code = word.before().ends_with([':', '%', '#', '/']) && !word.before().ends_with(": ")
        || word.after().starts_with(['(', '/']);
    if is_in_code && !word.before().ends_with("node:") || word.follows(&["GPU", "NUMA"]) || is_common(text) {
        return false;
    }
    let names: Vec<_> = text.split(|c: char| !c.is_ascii_lowercase()).filter(|run| !run.is_empty()).collect();
    let numbers: Vec<_> = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
    let digits: usize = numbers.iter().map(|number| number.len()).sum();
    let is_padded = numbers.iter().any(|number| number.len() >= 2 && number.starts_with('0'));
    let Some(&first) = names.first() else { return false };
    if is_hex(&text.replace('-', "")) && (names.len() > 1 || first.len() > 1 || digits > 6) {
        return false;
    }
    if first == "ip" {
        return numbers.len() == 4;
    }
    if HOST_STEMS.has(first) || text.contains('-') && names.last().is_some_and(|last| HOST_STEMS.has(last)) {
        return digits >= 2 || first == "login" || names.len() > 1 && text.contains('-');
    }
    if first.len() <= 2 {
        // Not a GPU such as `a100`, nor a tile such as `m16n8k16`.
        let is_cabinet = names.last() == Some(&"n") && numbers.len() >= 2;
        return is_cabinet || is_padded && text.len() <= 16;
    }
    !is_common(first) && !NUMBERED_THINGS.has(first) && (is_padded || digits >= 3) && digits <= 8
}

//! Finds the words that the sender added.

use std::ops::Range;

/// Where `word` occurs in `line`, in either case, as a whole word or a whole part of an identifier:
/// `nozzle` is in `nozzle_3`, `EqNozzle` and `_ZN6Nozzle4flowEv`, but not in `nozzles`.
pub fn occurrences<'a>(line: &'a str, word: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    line.char_indices().filter_map(move |(start, first)| {
        let mut rest = line[start..].chars();
        let mut last = first;
        for wanted in word.chars() {
            last = rest.next().filter(|c| c.to_lowercase().eq(wanted.to_lowercase()))?;
        }
        let end = line.len() - rest.as_str().len();
        let before = line[..start].chars().next_back();
        let ends_capitals =
            first.is_uppercase() && line[start..].chars().nth(1).is_some_and(char::is_lowercase);
        let opens = ends_capitals || before.is_none_or(|before| is_boundary(before, first));
        let closes = rest.next().is_none_or(|after| is_boundary(last, after));
        (opens && closes || is_mangled(line, start)).then_some(start..end)
    })
}

fn is_boundary(left: char, right: char) -> bool {
    let cased = |c: char| c.is_lowercase() || c.is_uppercase();
    let both_digits = left.is_ascii_digit() && right.is_ascii_digit();
    !both_digits && (!cased(left) || !cased(right) || left.is_lowercase() && right.is_uppercase())
}

/// Whether `at` is within a mangled name, where type codes follow an identifier with nothing between.
pub fn is_mangled(line: &str, at: usize) -> bool {
    let head = line[..at].rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default();
    head.starts_with("_Z") || head.starts_with("_R")
}

//! Stand-ins that a group's own rules still match, so that the reader of a link gets the group's advice.
//!
//! `is full on oss\d+` matches `oss12` but not `host1`. The words of a `site.toml` are public, so `oss99` may stand in.

use rustc_hash::FxHashSet;

use super::Redactor;
use super::vocabulary::pattern_words;
use crate::Site;
use crate::pattern::Pattern;
use crate::report::Report;

/// Lookalikes that are tried for one value before it keeps its plain stand-in.
const TRIES: usize = 200;

impl Redactor {
    pub(super) fn keep_groups_rules_matching(&mut self, report: &Report, site: &Site) {
        let knowledge = site.knowledge();
        let matchers = knowledge.rules.iter().filter(|rule| rule.group.is_some()).map(|rule| &rule.matcher);
        let patterns = matchers.flat_map(|it| it.pattern.iter().chain(&it.details).chain(&it.before));
        let mut given = FxHashSet::default();
        for pattern in patterns {
            for line in report.excerpts.iter().filter(|line| pattern.is_match(&line.text)) {
                self.keep_matching(&line.text, pattern, &mut given);
            }
        }
    }

    /// Changes only the stand-ins that are in the way.
    fn keep_matching(&mut self, line: &str, pattern: &Pattern, given: &mut FxHashSet<String>) {
        let redacted = self.redact(line);
        if pattern.is_match(&redacted.text) {
            return;
        }
        for mark in &redacted.marks {
            let with = |stand_in: &str| pattern.is_match(&line.replace(&mark.original, stand_in));
            if with(&redacted.text[mark.range.clone()]) {
                continue;
            }
            let mut candidates = (0..TRIES).map(|nth| lookalike(&mark.original, nth, pattern));
            let is_public = lookalike(&mark.original, 0, pattern) == lookalike(&mark.original, 1, pattern);
            let is_free = |it: &String| is_public || self.table.shape_of(it).is_none() && !given.contains(it);
            if let Some(stand_in) = candidates.find(|it| is_free(it) && with(it)) {
                given.insert(stand_in.clone());
                self.table.assign(&mark.original, stand_in);
            }
        }
    }
}

/// `value` with the letters that `pattern` spells out. Its other letters and its digits count down by `nth`.
fn lookalike(value: &str, mut nth: usize, pattern: &Pattern) -> String {
    let is_spelt = |run: &str| run.len() > 1 && pattern_words(pattern.source()).any(|word| word == run);
    let mut count_down = |last: u8, base: usize| {
        let digit = nth % base;
        nth /= base;
        char::from(last - digit as u8)
    };
    let characters: Vec<char> = value.chars().collect();
    let mut reversed = Vec::new();
    for run in characters.chunk_by(|a, b| a.is_alphabetic() == b.is_alphabetic()).rev() {
        let is_kept = is_spelt(&String::from_iter(run));
        reversed.extend(run.iter().rev().map(|&c| match c {
            _ if is_kept || !c.is_alphanumeric() => c,
            _ if c.is_numeric() => count_down(b'9', 10),
            _ if c.is_uppercase() => count_down(b'X', 24),
            _ => count_down(b'x', 24),
        }));
    }
    reversed.into_iter().rev().collect()
}

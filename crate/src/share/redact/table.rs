//! The replacement table: each private value met so far, and its stand-in.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::kind::Shape;
use super::vocabulary::ORDINARY;
use super::word::{Word, has_digit, is_number};
use crate::limits;

/// Values and their stand-ins. A value keeps the stand-in that it was first given.
#[derive(Clone, Default)]
pub struct Table {
    entries: FxHashMap<String, Entry>,
    /// The lengths of the values that start with a given run of letters and digits, longest first.
    lengths: FxHashMap<String, Vec<usize>>,
    /// Hosts with their digits masked: `nid001235` is a host if `nid001234` is.
    families: FxHashSet<String>,
    counts: FxHashMap<Shape, u32>,
}

#[derive(Clone)]
struct Entry {
    shape: Shape,
    stand_in: String,
    /// Whether it is replaced in running text too, and not only in paths and where it is recognised.
    anywhere: bool,
}

impl Table {
    /// Enters `value` if it is new, and gives its stand-in.
    pub fn enter(&mut self, value: &str, shape: Shape, guess: bool) -> String {
        let anywhere = is_distinctive(value, shape, guess);
        if let Some(entry) = self.entries.get_mut(value) {
            entry.anywhere |= anywhere;
            return entry.stand_in.clone();
        }
        if self.entries.len() >= limits::REDACTED_VALUES {
            return shape.stand_in(0);
        }
        let count = self.counts.entry(shape).or_default();
        let stand_in = loop {
            *count += 1;
            let stand_in = shape.stand_in(*count);
            if stand_in != value && !self.entries.contains_key(&stand_in) {
                break stand_in;
            }
        };
        let lengths = self.lengths.entry(first_run(value).to_owned()).or_default();
        if let Err(place) = lengths.binary_search_by(|length| value.len().cmp(length)) {
            lengths.insert(place, value.len());
        }
        if shape == Shape::Host && value.len() >= 5 && has_digit(value) {
            self.families.insert(masked(value));
        }
        self.entries.insert(value.to_owned(), Entry { shape, stand_in: stand_in.clone(), anywhere });
        stand_in
    }

    /// Whether `name` differs from a known host only in its digits.
    pub fn is_like_a_host(&self, name: &str) -> bool {
        !self.families.is_empty()
            && name.starts_with(char::is_alphabetic)
            && has_digit(name)
            && self.families.contains(&masked(name))
    }

    /// The known values that start within `word` of `line` and are whole tokens.
    pub fn known_in(&self, line: &str, word: Word, mut each: impl FnMut(Range<usize>, Shape)) {
        let in_path = word.in_path();
        // An underscore joins an identifier, but only separates the parts of a file's name.
        let joins = |c: char| c.is_alphanumeric() || c == '_' && !in_path;
        let mut last = ' ';
        for (offset, c) in word.text().char_indices() {
            let previous = std::mem::replace(&mut last, c);
            // Processes that write at once glue a host to the number before it.
            let glued = previous.is_ascii_digit() && c.is_alphabetic();
            if previous.is_alphanumeric() && !glued {
                continue;
            }
            let start = word.start + offset;
            for &length in self.lengths.get(first_run(&line[start..word.end])).into_iter().flatten() {
                let Some(value) = line.get(start..start + length) else { continue };
                let Some(entry) = self.entries.get(value) else { continue };
                let after = &line[start + length..];
                let whole = if has_digit(value) && length >= 5 {
                    // Too distinctive to be a part of an identifier by chance, but it may be a decimal fraction.
                    let is_fraction = previous == '.' && is_number(&word.text()[..offset - 1]);
                    !after.starts_with(char::is_alphanumeric)
                        && !is_fraction
                        && (!glued || entry.shape == Shape::Host)
                } else {
                    !joins(previous) && !after.starts_with(joins)
                };
                if whole && (entry.anywhere || in_path && entry.shape != Shape::Ipv4) {
                    each(start..start + length, entry.shape);
                    break;
                }
            }
        }
    }
}

/// Whether another occurrence of `value` is sure to mean the same. Job 2040 is not line 2040.
fn is_distinctive(value: &str, shape: Shape, guess: bool) -> bool {
    match shape {
        _ if is_number(value) => value.len() >= 6,
        _ if ORDINARY.has(value) => false,
        Shape::User | Shape::Project if guess => has_digit(value) && value.len() >= 4,
        Shape::Domain => value.contains('.'),
        Shape::Host => value.len() >= 3 || has_digit(value),
        _ => value.len() >= 3,
    }
}

fn first_run(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default()
}

fn masked(name: &str) -> String {
    name.chars().map(|c| if c.is_ascii_digit() { '#' } else { c }).collect()
}

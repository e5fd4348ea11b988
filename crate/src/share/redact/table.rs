//! The replacement table: each private value met so far, and its stand-in.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::find::Found;
use super::kind::{Kind, Shape};
use super::vocabulary::{is_common, is_common_phrase, is_file_name};
use super::word::{Word, has_digit, is_number};
use crate::limits;

/// A longer value is a block of a key or the like, which is recognised wherever it stands.
const VALUE_BYTES: usize = 256;
/// A name of this length is not part of an identifier by chance.
const DISTINCT_BYTES: usize = 5;

/// Values and their stand-ins. A value keeps the stand-in that it was first given.
#[derive(Clone, Default)]
pub struct Table {
    entries: FxHashMap<String, Entry>,
    /// The lengths of the values that start with a given run of letters and digits, in lower case, longest first.
    lengths: FxHashMap<String, Vec<usize>>,
    /// Hosts with their digits masked: `nid001235` is a host if `nid001234` is.
    families: FxHashSet<String>,
    /// Each shape has its own room, so that a million folders cannot crowd out a user.
    entered: FxHashMap<Shape, usize>,
    stand_ins_given: FxHashMap<Shape, u32>,
}

#[derive(Clone)]
struct Entry {
    shape: Shape,
    guess: bool,
    /// Whether it is replaced in running text too, and not only where it is recognised.
    anywhere: bool,
    /// Given when it is first needed, so that what is shared counts from 1.
    stand_in: Option<String>,
}

impl Table {
    /// Enters `value`, if it is new or now better understood.
    pub fn enter(&mut self, value: &str, shape: Shape, guess: bool) {
        if let Some(entry) = self.entries.get_mut(value) {
            let is_surer = entry.guess && !guess || entry.shape == Shape::Folder && shape == Shape::User;
            if is_surer && entry.stand_in.is_none() {
                (entry.shape, entry.guess) = (shape, guess);
                entry.anywhere |= is_distinctive(value, shape, guess);
                self.note_family(value, shape);
            }
            return;
        }
        let entered = self.entered.entry(shape).or_default();
        if *entered >= limits::REDACTED_VALUES || value.len() > VALUE_BYTES {
            return;
        }
        *entered += 1;
        let lengths = self.lengths.entry(first_run(value).to_ascii_lowercase()).or_default();
        if let Err(place) = lengths.binary_search_by(|length| value.len().cmp(length)) {
            lengths.insert(place, value.len());
        }
        self.note_family(value, shape);
        let anywhere = is_distinctive(value, shape, guess);
        self.entries.insert(value.to_owned(), Entry { shape, guess, anywhere, stand_in: None });
    }

    fn note_family(&mut self, value: &str, shape: Shape) {
        if shape == Shape::Host && value.len() >= 5 && has_digit(value) {
            self.families.insert(masked(value));
        }
    }

    /// Allows as many values again, so that a log which filled the table leaves room for its report's.
    pub fn make_room(&mut self) {
        self.entered.clear();
    }

    pub fn shape_of(&self, value: &str) -> Option<Shape> {
        self.entries.get(&*self.key(value)).map(|entry| entry.shape)
    }

    /// What stands in for `value`, which was found as a `shape`, and as what kind it counts.
    pub fn stand_in(&mut self, value: &str, shape: Shape) -> (String, Kind) {
        // The sender's words are the same in either case, and apart from what was learnt.
        let key = if shape == Shape::Word {
            format!("\0{}", value.to_lowercase())
        } else {
            self.key(value).into_owned()
        };
        self.enter(&key, shape, true);
        let Some(Entry { shape, stand_in, .. }) = self.entries.get(&key).cloned() else {
            return (shape.stand_in(0), shape.kind());
        };
        let stand_in = stand_in.unwrap_or_else(|| {
            let stand_in = self.next_stand_in(shape);
            self.assign(&key, stand_in.clone());
            stand_in
        });
        (stand_in, shape.kind())
    }

    fn next_stand_in(&mut self, shape: Shape) -> String {
        let count = self.stand_ins_given.entry(shape).or_default();
        loop {
            *count += 1;
            let stand_in = shape.stand_in(*count);
            if !self.entries.contains_key(&stand_in) {
                return stand_in;
            }
        }
    }

    /// Gives a known `value` this stand-in from now on.
    pub fn assign(&mut self, value: &str, stand_in: String) {
        if let Some(entry) = self.entries.get_mut(value) {
            entry.stand_in = Some(stand_in);
        }
    }

    /// Whether `name` differs from a known host only in its digits.
    pub fn is_like_a_host(&self, name: &str) -> bool {
        !self.families.is_empty()
            && name.starts_with(char::is_alphabetic)
            && has_digit(name)
            && self.families.contains(&masked(name))
    }

    /// The known values that start within `word` of `line` and are whole tokens.
    pub fn known_in(&self, line: &str, word: Word) -> Vec<Found> {
        let (mut found, mut last) = (Vec::new(), ' ');
        let is_file = word.in_path() || is_file_name(word.text());
        for (offset, c) in word.text().char_indices() {
            let previous = std::mem::replace(&mut last, c);
            // Processes that write at once glue a host to the number before it.
            let glued = previous.is_ascii_digit() && c.is_alphabetic();
            if previous.is_alphanumeric() && !glued {
                continue;
            }
            let start = word.start + offset;
            let is_whole = |(value, entry): &(&str, &Entry)| {
                let after = &line[start + value.len()..];
                if has_digit(value) && value.len() >= DISTINCT_BYTES {
                    let is_fraction = previous == '.' && is_number(&word.text()[..offset - 1]);
                    return !after.starts_with(char::is_alphanumeric)
                        && !is_fraction
                        && (!glued || entry.shape == Shape::Host);
                }
                // An underscore joins an identifier, but only separates the parts of a file's or a run's name.
                let is_in_names = is_file || entry.shape == Shape::User && value.len() >= DISTINCT_BYTES;
                let joins = |c: char| c.is_alphanumeric() || c == '_' && !is_in_names;
                !joins(previous) && !after.starts_with(joins)
            };
            let known = self.starting(&line[start..]).filter(|(_, entry)| entry.anywhere).find(is_whole);
            if let Some((value, &Entry { shape, guess, .. })) = known {
                found.push(Found { range: start..start + value.len(), shape, guess });
            }
        }
        found
    }

    /// The known values that `text` starts with, longest first.
    fn starting<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (&'a str, &'a Entry)> {
        let run = first_run(&text[..text.floor_char_boundary(VALUE_BYTES + 1)]);
        let lengths = self.lengths.get(&*folded(run)).into_iter().flatten();
        lengths.filter_map(move |&length| {
            let value = text.get(..length)?;
            Some((value, self.entries.get(&*self.key(value))?))
        })
    }

    /// `JSMITH` is the user `jsmith`, and likewise for a host.
    fn key<'a>(&self, value: &'a str) -> Cow<'a, str> {
        let lower = folded(value);
        let is_name = |entry: &Entry| matches!(entry.shape, Shape::User | Shape::Host) && entry.anywhere;
        let is_alias = lower != value
            && !self.entries.contains_key(value)
            && self.entries.get(&*lower).is_some_and(is_name);
        if is_alias { lower } else { Cow::Borrowed(value) }
    }
}

fn folded(text: &str) -> Cow<'_, str> {
    if text.bytes().any(|byte| byte.is_ascii_uppercase()) {
        text.to_ascii_lowercase().into()
    } else {
        text.into()
    }
}

/// Whether another occurrence of `value` is sure to mean the same. Job 2040 is not line 2040.
fn is_distinctive(value: &str, shape: Shape, guess: bool) -> bool {
    match shape {
        // A folder's number may be any count or date.
        _ if is_number(value) => value.len() >= 6 && !guess,
        _ if is_common(value) => false,
        Shape::User | Shape::Folder | Shape::Project if guess => {
            value.len() >= 3 && value.starts_with(char::is_alphabetic) && !is_common_phrase(value)
        }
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

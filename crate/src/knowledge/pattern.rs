//! A regular expression that is compiled when first used, and remembers its results.
//!
//! The regex engine is small and slow. But a flood of one message differs from line to line only in its
//! digits, which a pattern mostly cannot tell apart, so each shape of line is matched once.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use regex_lite::Regex;
use rustc_hash::FxHashMap;
use serde::Deserialize;

/// How many shapes of line one pattern remembers, and how long they may be.
const SHAPES: usize = 256;
const SHAPE_BYTES: usize = 1024;

type Spans = Arc<[Option<Range<usize>>]>;

#[derive(Debug, Deserialize)]
#[serde(from = "String")]
pub struct Pattern {
    pub source: String,
    compiled: OnceLock<Result<Compiled, regex_lite::Error>>,
}

#[derive(Debug)]
struct Compiled {
    regex: Regex,
    /// For each digit, the lowest one that the pattern treats the same.
    stand_ins: [u8; 10],
    seen: Mutex<FxHashMap<Vec<u8>, Option<Spans>>>,
}

/// The groups of one match.
pub struct Groups<'a> {
    text: &'a str,
    spans: Spans,
}

impl<'a> Groups<'a> {
    pub fn get(&self, index: usize) -> Option<&'a str> {
        self.text.get(self.spans.get(index)?.clone()?)
    }

    /// The text after the match.
    pub fn rest(&self) -> &'a str {
        self.spans[0].as_ref().map_or("", |whole| &self.text[whole.end..])
    }
}

impl From<String> for Pattern {
    fn from(source: String) -> Self {
        Self { source, compiled: OnceLock::new() }
    }
}

impl Clone for Pattern {
    fn clone(&self) -> Self {
        self.source.clone().into()
    }
}

impl Pattern {
    pub fn new(source: &str) -> Self {
        source.to_owned().into()
    }

    pub fn error(&self) -> Option<&regex_lite::Error> {
        self.compiled().err()
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.groups(text).is_some()
    }

    pub fn groups<'a>(&self, text: &'a str) -> Option<Groups<'a>> {
        let Compiled { regex, stand_ins, seen } = self.compiled().ok()?;
        let search = || Some(regex.captures(text)?.iter().map(|group| Some(group?.range())).collect());
        // Another thread's turn with the memory is not worth waiting for.
        let Some(mut seen) = seen.try_lock().ok().filter(|_| text.len() <= SHAPE_BYTES) else {
            return Some(Groups { text, spans: search()? });
        };
        if seen.len() == SHAPES {
            seen.clear();
        }
        let spans = seen.entry(shape(text, stand_ins)).or_insert_with(search).clone()?;
        Some(Groups { text, spans })
    }

    /// The named groups that took part in a match. `rank2` counts as `rank`, since names cannot repeat.
    pub fn fields<'a>(&'a self, text: &'a str) -> Option<impl Iterator<Item = (&'a str, &'a str)>> {
        let groups = self.groups(text)?;
        Some(self.compiled().ok()?.regex.capture_names().enumerate().filter_map(move |(index, name)| {
            let value = groups.get(index)?.trim();
            (!value.is_empty()).then_some((name?.trim_end_matches(|c: char| c.is_ascii_digit()), value))
        }))
    }

    fn compiled(&self) -> Result<&Compiled, &regex_lite::Error> {
        let compile = || {
            Ok(Compiled {
                regex: Regex::new(&self.source)?,
                stand_ins: stand_ins(&self.source),
                seen: Mutex::default(),
            })
        };
        self.compiled.get_or_init(compile).as_ref()
    }
}

/// A digit before `x` stays, so that the `0x` of nearly every pattern need not set 0 apart.
fn shape(text: &str, stand_ins: &[u8; 10]) -> Vec<u8> {
    let mut shape = text.as_bytes().to_vec();
    for (byte, next) in shape.iter_mut().zip(text.bytes().skip(1).chain([0])) {
        if byte.is_ascii_digit() && next != b'x' {
            *byte = stand_ins[usize::from(*byte - b'0')];
        }
    }
    shape
}

/// A digit that the pattern spells out, alone or as a range's end, is unlike its neighbours.
fn stand_ins(source: &str) -> [u8; 10] {
    // A numeric escape or a case-blind `0x` could single out any digit.
    let is_opaque = ["\\x", "\\u", "\\U"].iter().any(|escape| source.contains(escape))
        || (source.contains("(?i") && source.contains("0x"));
    let without_names: String = source
        .split("(?<")
        .enumerate()
        .map(|(at, part)| if at == 0 { part } else { part.split_once('>').map_or(part, |(_, rest)| rest) })
        .collect();
    let spelt = without_names.replace("[0-9", "[").replace("0x[", "[").replace("0x\\w", "");
    let is_apart = |digit: u8| is_opaque || spelt.contains(char::from(digit));
    let mut stand_ins = *b"0123456789";
    for index in 1..10 {
        if !is_apart(b'0' + index as u8) && !is_apart(b'0' + index as u8 - 1) {
            stand_ins[index] = stand_ins[index - 1];
        }
    }
    stand_ins
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn remembering_changes_no_result(texts in prop::collection::vec("[0-9xa ]{0,4}", 60)) {
            for source in [r"(\d+) ", r"0x[0-9a-f]+", r"(?<code2>[46-9]|11)\b", r"^[1-9]\d", r"\x35", r"0x\w+|a0"] {
                let (pattern, plain) = (Pattern::new(source), Regex::new(source).unwrap());
                for text in &texts {
                    let found = pattern.groups(text).and_then(|groups| groups.get(0));
                    prop_assert_eq!(found, plain.find(text).map(|found| found.as_str()));
                }
            }
        }
    }
}

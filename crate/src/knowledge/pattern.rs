//! A regular expression that is compiled when first used, and remembers its results.
//!
//! A flood of one message differs from line to line only in its digits, which a pattern mostly cannot tell
//! apart, so each shape of line goes to the [`Engine`] once.

use std::sync::{Mutex, OnceLock};

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::engine::{Engine, Spans};
use crate::text::bytes::word_at;

/// How many shapes of line one pattern remembers, and how long they may be.
const SHAPES: usize = 256;
const SHAPE_BYTES: usize = 1024;

#[derive(Debug, Deserialize)]
#[serde(from = "String")]
pub struct Pattern {
    pub source: String,
    compiled: OnceLock<Result<Compiled, regex_lite::Error>>,
}

#[derive(Debug)]
struct Compiled {
    engine: Engine,
    /// The index of each named group, and its name without a trailing number.
    names: Vec<(usize, String)>,
    /// For each digit, the lowest one that the pattern treats the same.
    stand_ins: [u8; 10],
    seen: Mutex<Seen>,
}

#[derive(Debug, Default)]
struct Seen {
    by_shape: FxHashMap<Vec<u8>, Option<Spans>>,
    shape: Vec<u8>,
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
        Some(Groups { text, spans: self.compiled().ok()?.recall(text)? })
    }

    /// The named groups that took part in a match. `rank2` counts as `rank`, since names cannot repeat.
    pub fn fields<'a>(&'a self, text: &'a str) -> Option<impl Iterator<Item = (&'a str, &'a str)>> {
        let groups = self.groups(text)?;
        Some(self.compiled().ok()?.names.iter().filter_map(move |(index, name)| {
            Some((name.as_str(), groups.get(*index)?.trim())).filter(|(_, value)| !value.is_empty())
        }))
    }

    fn compiled(&self) -> Result<&Compiled, &regex_lite::Error> {
        self.compiled.get_or_init(|| Compiled::new(&self.source)).as_ref()
    }
}

impl Compiled {
    fn new(source: &str) -> Result<Self, regex_lite::Error> {
        let engine = Engine::new(source)?;
        let names = engine.group_names().enumerate().filter_map(|(index, name)| {
            Some((index, name?.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned()))
        });
        let names = names.collect();
        Ok(Self { engine, names, stand_ins: stand_ins(source), seen: Mutex::default() })
    }

    fn recall(&self, text: &str) -> Option<Spans> {
        // Another thread's turn with the memory is not worth waiting for.
        let Some(mut seen) = self.seen.try_lock().ok().filter(|_| text.len() <= SHAPE_BYTES) else {
            return self.engine.may_match(text).then(|| self.engine.search(text))?;
        };
        let Seen { by_shape, shape } = &mut *seen;
        write_shape(text.as_bytes(), &self.stand_ins, shape);
        if let Some(spans) = by_shape.get(shape) {
            return spans.clone();
        }
        self.engine.may_match(text).then_some(())?;
        if by_shape.len() == SHAPES {
            by_shape.clear();
        }
        by_shape.entry(shape.clone()).or_insert(self.engine.search(text)).clone()
    }
}

/// A digit before `x` stays, so that the `0x` of nearly every pattern need not set 0 apart.
fn write_shape(text: &[u8], stand_ins: &[u8; 10], shape: &mut Vec<u8>) {
    text.clone_into(shape);
    for start in (0..text.len()).step_by(64) {
        // 0 stands in for itself.
        let mut digits = word_at(text, start, |block| block.is_within(b'1', b'9'));
        while digits != 0 {
            let at = start + digits.trailing_zeros() as usize;
            if text.get(at + 1) != Some(&b'x') {
                shape[at] = stand_ins[usize::from(text[at] - b'0')];
            }
            digits &= digits - 1;
        }
    }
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
            for source in [r"(\d+) ", r"0x[0-9a-f]+", r"(?<code2>[46-9]|11)\b", r"^[1-9]\d", r"\x35", r"0x\w+|a0", r"a?x{0,2}(?:a |1)*0", r"(a|x+)\d|0?a\b", r"(?:a|x1)\B."] {
                let (pattern, plain) = (Pattern::new(source), regex_lite::Regex::new(source).unwrap());
                for text in &texts {
                    let found = pattern.groups(text).and_then(|groups| groups.get(0));
                    prop_assert_eq!(found, plain.find(text).map(|found| found.as_str()));
                }
            }
        }
    }
}

//! Remembers a pattern's result for each shape of line.
//!
//! A flood of one message differs from line to line only in its digits, which a pattern mostly cannot tell apart.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::engine::Spans;
use crate::text::bytes::word_at;

/// How many shapes of line one pattern remembers, and how long they may be.
const SHAPES: usize = 256;
const SHAPE_BYTES: usize = 1024;

#[derive(Debug)]
pub struct Shapes {
    /// For each digit, the lowest one that the pattern treats the same.
    stand_ins: [u8; 10],
    seen: Mutex<Seen>,
}

#[derive(Debug, Default)]
struct Seen {
    by_shape: FxHashMap<Vec<u8>, Option<Spans>>,
    shape: Vec<u8>,
}

impl Shapes {
    pub fn new(source: &str) -> Self {
        Self { stand_ins: stand_ins(source), seen: Mutex::default() }
    }

    /// What `search` finds in `text` from `start` on. Neither is run if a text of the same shape is remembered.
    /// A text with no start was cheap to rule out, so it takes no room here.
    pub fn recall(
        &self,
        text: &str,
        start: impl FnOnce() -> Option<usize>,
        search: impl FnOnce(usize) -> Option<Spans>,
    ) -> Option<Spans> {
        if text.len() > SHAPE_BYTES {
            return search(start()?);
        }
        // Another thread's turn with the memory is not worth waiting for.
        let Ok(mut seen) = self.seen.try_lock() else { return search(start()?) };
        let Seen { by_shape, shape } = &mut *seen;
        write_shape(text.as_bytes(), &self.stand_ins, shape);
        if let Some(spans) = by_shape.get(shape) {
            return spans.clone();
        }
        let spans = search(start()?);
        if by_shape.len() == SHAPES {
            by_shape.clear();
        }
        by_shape.insert(shape.clone(), spans.clone());
        spans
    }
}

/// A digit before `x` stays, so that the `0x` of nearly every pattern need not set 0 apart.
#[inline]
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

    use crate::pattern::Pattern;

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

//! Finds any of a few hundred literals at several gigabytes a second, without SIMD.
//!
//! Each literal has a five-byte anchor. Wherever that lies in the text, one of its two four-byte windows
//! starts at an even offset, so only even offsets are probed: one multiplication and one bit test each.
//! The few windows that pass are then compared with the literals that own them.

use rustc_hash::{FxHashMap, FxHashSet};

/// The length of an anchor, and so of the shortest literal.
pub const SHORTEST_TRIGGER: usize = 5;
/// 2^18 bits are 32 kB, which stay in the first-level cache.
const FILTER_BITS: u32 = 18;
const FILTER_WORDS: usize = 1 << (FILTER_BITS - 5);
/// Words that healthy jobs print all the time, and that therefore make poor anchors.
const EVERYDAY: &str = " default error: errors: rank Rank step time iteration with from memory device Kernel kernel Launch Error hipError cuda 0x7f 0x0000 Returned hipSuccess hipLaunchKernel stream iterations initial mean default) for the failed Failed signal process Invalid Address tolerance residual exchange local final ";
/// The bytes probed between branches.
const BLOCK: usize = 16;

/// A set of literals, each with an id. A run of spaces in a literal matches any run of spaces and tabs.
pub struct Triggers {
    filter: Box<[u32; FILTER_WORDS]>,
    /// For each window: the literals that it belongs to, and its offset in them.
    owners: FxHashMap<u32, Vec<(usize, usize)>>,
    literals: Vec<(Box<[u8]>, usize)>,
}

impl Triggers {
    /// Literals shorter than [`SHORTEST_TRIGGER`] are never found.
    pub fn new<'a>(literals: impl IntoIterator<Item = (&'a str, usize)>) -> Self {
        let mut set =
            Self { filter: Box::new([0; FILTER_WORDS]), owners: FxHashMap::default(), literals: Vec::new() };
        let everyday = EVERYDAY.as_bytes().windows(4).map(|window| window_at(window, 0)).collect();
        for (literal, id) in literals {
            let literal = literal.as_bytes();
            // A window that other literals own too costs a comparison with each of them.
            let crowding = |anchor: &[u8]| {
                set.owners.get(&window_at(anchor, 0)).map_or(0, |owners| 3 * owners.len() as i32)
            };
            let anchors = literal.windows(SHORTEST_TRIGGER).enumerate();
            let Some((anchor, _)) =
                anchors.max_by_key(|(_, anchor)| rarity(anchor, &everyday) - crowding(anchor))
            else {
                continue;
            };
            for offset in [anchor, anchor + 1] {
                let window = window_at(literal, offset);
                let bit = filter_bit(window);
                set.filter[bit / 32] |= 1 << (bit % 32);
                set.owners.entry(window).or_default().push((set.literals.len(), offset));
            }
            set.literals.push((literal.into(), id));
        }
        set
    }

    /// A position within the first line of `text` that holds a literal.
    pub fn first_in(&self, text: &[u8]) -> Option<usize> {
        self.search(text, |_| true)
    }

    /// The ids of all literals in `text`, in ascending order.
    pub fn ids_in(&self, text: &str) -> Vec<usize> {
        let mut ids = Vec::new();
        self.search(text.as_bytes(), |id| {
            ids.push(id);
            false
        });
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// Calls `found` with the id of each literal in turn, until it returns true.
    fn search(&self, text: &[u8], mut found: impl FnMut(usize) -> bool) -> Option<usize> {
        let mut at = 0;
        while at + 4 <= text.len() {
            let (block, mut passed) = self.next_block(text, at);
            while passed != 0 {
                let probe = block + 2 * passed.trailing_zeros() as usize;
                passed &= passed - 1;
                let Some(owners) = self.owners.get(&window_at(text, probe)) else { continue };
                for &(index, offset) in owners {
                    let (literal, id) = &self.literals[index];
                    if matches_around(literal, offset, text, probe) && found(*id) {
                        return Some(probe);
                    }
                }
            }
            at = block + BLOCK;
        }
        None
    }

    /// The hot loop: the first block from `at` on in which windows pass the filter, and a bit for each.
    #[inline(never)]
    fn next_block(&self, text: &[u8], mut at: usize) -> (usize, u32) {
        while at + BLOCK + 2 <= text.len() {
            let Ok(block) = text[at..at + BLOCK + 2].try_into() else { break };
            let passed = self.probe_block(block);
            if passed != 0 {
                return (at, passed);
            }
            at += BLOCK;
        }
        let mut last = [0; BLOCK + 2];
        last[..text.len() - at].copy_from_slice(&text[at..]);
        (at, self.probe_block(&last))
    }

    /// Written out, so that it stays straight-line code in a build that is optimised for size.
    #[inline(always)]
    fn probe_block(&self, block: &[u8; BLOCK + 2]) -> u32 {
        macro_rules! probes {
            ($($at:literal)*) => {
                0 $(| self.passes(u32::from_le_bytes([block[$at], block[$at + 1], block[$at + 2], block[$at + 3]])) << ($at / 2))*
            };
        }
        probes!(0 2 4 6 8 10 12 14)
    }

    #[inline(always)]
    fn passes(&self, window: u32) -> u32 {
        let bit = filter_bit(window);
        (self.filter[bit / 32] >> (bit % 32)) & 1
    }
}

#[inline(always)]
fn window_at(bytes: &[u8], at: usize) -> u32 {
    bytes[at..].first_chunk().map_or(0, |window| u32::from_le_bytes(*window))
}

#[inline(always)]
fn filter_bit(window: u32) -> usize {
    (window.wrapping_mul(0x9e37_79b1) >> (32 - FILTER_BITS)) as usize
}

/// How seldom an anchor turns up in a solver's output, which is mostly numbers and lower-case words.
fn rarity(anchor: &[u8], everyday: &FxHashSet<u32>) -> i32 {
    let weight = |byte: &u8| match byte {
        b' ' | b'0'..=b'9' | b'.' | b'-' | b'=' => 0,
        b'e' | b't' | b'a' | b'o' | b'i' | b'n' | b's' | b'r' | b'l' => 1,
        b'b' | b'j' | b'k' | b'q' | b'v' | b'w' | b'x' | b'y' | b'z' | b':' | b',' => 3,
        b'a'..=b'z' => 2,
        _ => 4,
    };
    // A space within the anchor would tie it to the width of that gap.
    let spans_a_gap = anchor[1..SHORTEST_TRIGGER - 1].contains(&b' ');
    let everyday = (0..2).filter(|&at| everyday.contains(&window_at(anchor, at))).count() as i32;
    anchor.iter().map(weight).sum::<i32>() - 100 * i32::from(spans_a_gap) - 20 * everyday
}

/// Whether `literal` is in `text`, with its byte `offset` at `at`.
fn matches_around(literal: &[u8], offset: usize, text: &[u8], at: usize) -> bool {
    // Most candidates differ in the very next byte on one side.
    let differs = |ours: Option<&u8>, theirs: Option<&u8>, edge: u8| {
        ours.is_some_and(|&byte| byte != b' ' && edge != b' ' && Some(&byte) != theirs)
    };
    if differs(literal.get(offset + 4), text.get(at + 4), literal[offset + 3])
        || differs(literal.get(offset.wrapping_sub(1)), text.get(at.wrapping_sub(1)), literal[offset])
    {
        return false;
    }
    if at >= offset && text[at - offset..].starts_with(literal) {
        return true;
    }
    // Both halves include the byte at the offset, in case it is part of a run of spaces.
    agrees(literal[offset..].iter(), text[at..].iter())
        && agrees(literal[..=offset].iter().rev(), text[..=at].iter().rev())
}

fn agrees<'a>(literal: impl Iterator<Item = &'a u8>, text: impl Iterator<Item = &'a u8>) -> bool {
    let (mut text, mut in_gap) = (text.peekable(), false);
    let is_blank = |byte: &&u8| matches!(byte, b' ' | b'\t');
    for byte in literal {
        if *byte == b' ' {
            in_gap |= text.next_if(is_blank).is_some();
            while text.next_if(is_blank).is_some() {}
            if !in_gap {
                return false;
            }
        } else if text.next() == Some(byte) {
            in_gap = false;
        } else {
            return false;
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn ignores_the_width_of_gaps() {
        let triggers = Triggers::new([("Invalid read of", 7)]);
        assert_eq!(triggers.ids_in("x Invalid \t read   of size"), [7]);
        assert!(triggers.ids_in("Invalidread of size").is_empty());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn finds_what_a_plain_search_finds(literals in prop::collection::vec("[ab]{5,8}", 1..6), text in "[abc]{0,120}") {
            let triggers = Triggers::new(literals.iter().map(String::as_str).zip(0..));
            let expected: Vec<_> = (0..literals.len()).filter(|&id| text.contains(&literals[id])).collect();
            prop_assert_eq!(triggers.first_in(text.as_bytes()).is_some(), !expected.is_empty());
            prop_assert_eq!(triggers.ids_in(&text), expected);
        }
    }
}

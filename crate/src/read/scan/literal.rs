//! One trigger: where it may be anchored, and whether it stands at a place in a text.

use crate::pattern::SHORTEST_TRIGGER;
use crate::text::bytes::are_same;

/// A run of spaces in it matches any run of spaces and tabs.
pub struct Literal {
    pub id: usize,
    bytes: Box<[u8]>,
    /// Whether it is all gaps and short words, as `#0 0x` is. It is then found only as written, since the
    /// windows of its wider spellings are in every table of numbers.
    is_rigid: bool,
}

/// Some of the eight bytes around a window. They rule most literals out with one comparison.
#[derive(Clone, Copy, PartialEq)]
pub struct Neighbours {
    bytes: u64,
    mask: u64,
}

/// How many of those are before the window.
const BEFORE: usize = 2;

impl Neighbours {
    /// Whether they may be around the window at `at`.
    #[inline]
    pub fn may_surround(self, text: &[u8], at: usize) -> bool {
        let around = at.checked_sub(BEFORE).and_then(|start| text[start..].first_chunk());
        around.is_none_or(|around| u64::from_le_bytes(*around) & self.mask == self.bytes)
    }
}

impl Literal {
    pub fn new(text: &str, id: usize) -> Self {
        let bytes = text.as_bytes();
        let is_rigid = bytes.windows(SHORTEST_TRIGGER).all(|anchor| anchor[1..4].contains(&b' '));
        Self { id, bytes: bytes.into(), is_rigid }
    }

    /// The offsets that it can be anchored at, those with the fewest windows first. Each finds it in the same texts.
    pub fn anchors(&self) -> impl Iterator<Item = usize> {
        let spaces = |anchor: &[u8]| anchor.iter().filter(|&&byte| byte == b' ' && !self.is_rigid).count();
        // With a gap right after its first byte, one of its windows would be in every run of spaces.
        let is_sound = |anchor: &[u8]| {
            self.is_rigid || (anchor[1] != b' ' && !anchor.windows(2).any(|pair| pair == b"  "))
        };
        (0..SHORTEST_TRIGGER).flat_map(move |count| {
            let anchors = self.bytes.windows(SHORTEST_TRIGGER).enumerate();
            anchors
                .filter(move |(_, anchor)| spaces(anchor) == count && is_sound(anchor))
                .map(|(offset, _)| offset)
        })
    }

    /// Visits each window that a text may have for an anchor, with its offset in the literal. Some come twice.
    pub fn windows(&self, anchor: usize, visit: &mut dyn FnMut(u32, usize)) {
        self.spell(anchor, 0, 0, &mut |spelt| {
            visit(spelt as u32, anchor);
            visit((spelt >> 8) as u32, anchor + 1);
        });
    }

    /// Completes an anchor of which `length` bytes are `spelt` in every way, from the byte at `next` on.
    fn spell(&self, next: usize, spelt: u64, length: usize, visit: &mut dyn FnMut(u64)) {
        if length == SHORTEST_TRIGGER {
            return visit(spelt);
        }
        let with = |byte: u8| spelt | u64::from(byte) << (8 * length);
        if self.is_rigid || self.bytes[next] != b' ' {
            return self.spell(next + 1, with(self.bytes[next]), length + 1, visit);
        }
        for blank in [b' ', b'\t'] {
            self.spell(next + 1, with(blank), length + 1, visit);
            // An anchor that starts with a space starts at the gap's end.
            if length > 0 {
                self.spell(next, with(blank), length + 1, visit);
            }
        }
    }

    /// What must stand around a window at this offset.
    pub fn neighbours(&self, offset: usize) -> Neighbours {
        // Beyond a gap, it is not known how far away a byte is.
        let is_solid = |byte: &&u8| **byte != b' ';
        let after = self.bytes[offset..].iter().take_while(is_solid).count().min(8 - BEFORE);
        let before =
            self.bytes[..=offset].iter().rev().take_while(is_solid).count().saturating_sub(1).min(BEFORE);
        let (mut bytes, mut mask) = ([0; 8], [0; 8]);
        bytes[BEFORE - before..BEFORE + after].copy_from_slice(&self.bytes[offset - before..offset + after]);
        mask[BEFORE - before..BEFORE + after].fill(u8::MAX);
        Neighbours { bytes: u64::from_le_bytes(bytes), mask: u64::from_le_bytes(mask) }
    }

    /// Whether it is in `text`, with its byte `offset` at `at`.
    #[inline]
    pub fn is_at(&self, offset: usize, text: &[u8], at: usize) -> bool {
        let there = at.checked_sub(offset).and_then(|start| text.get(start..start + self.bytes.len()));
        let is_as_written = there.is_some_and(|there| are_same(there, &self.bytes));
        if is_as_written || self.is_rigid {
            return is_as_written;
        }
        // Both halves include the byte at the offset, in case it is part of a run of spaces.
        agrees(self.bytes[offset..].iter(), text[at..].iter())
            && agrees(self.bytes[..=offset].iter().rev(), text[..=at].iter().rev())
    }
}

fn agrees<'a>(literal: impl Iterator<Item = &'a u8>, mut text: impl Iterator<Item = &'a u8>) -> bool {
    let (is_blank, mut in_gap) = (|byte: &&u8| matches!(byte, b' ' | b'\t'), false);
    for byte in literal {
        let agrees = match (*byte == b' ', in_gap) {
            (false, false) => text.next() == Some(byte),
            (false, true) => text.find(|byte| !is_blank(byte)) == Some(byte),
            (true, false) => text.next().filter(is_blank).is_some(),
            (true, true) => true,
        };
        if !agrees {
            return false;
        }
        in_gap = *byte == b' ';
    }
    true
}

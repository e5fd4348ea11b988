//! Which stretches of a file are read: its start, its end, ever fewer samples between, and where NaN sets in.

use std::ops::Range;

use memchr::memmem;

use crate::limits::{
    LOOKBACK_BYTES, PROGRESS_BRIEF_BYTES, PROGRESS_ONSETS, PROGRESS_SAMPLE_BYTES, PROGRESS_START_BYTES,
};
use crate::read::scan::Before;

/// The next sample is due once the file has grown by this part of its size.
const SPACING: u64 = 24;
/// This much before each milestone is searched for NaN.
const PROBE_BYTES: usize = 8 << 10;

pub struct Sampler {
    is_brief: bool,
    /// Offsets in the file's text.
    read_to: u64,
    next_sample: u64,
    is_within_line: bool,
    had_nan: bool,
    onsets: u32,
}

pub struct Sample {
    /// Offsets in the file's text.
    pub bytes: Range<u64>,
    pub follows_gap: bool,
}

impl Sampler {
    pub fn new(is_brief: bool) -> Self {
        Self { is_brief, read_to: 0, next_sample: 0, is_within_line: false, had_nan: false, onsets: 0 }
    }

    pub fn pick(&mut self, before: Before<'_>, is_end: bool) -> Option<Sample> {
        if self.is_brief && !is_end {
            return None;
        }
        let end = before.offset();
        let reach = if self.is_brief { PROGRESS_BRIEF_BYTES } else { LOOKBACK_BYTES };
        let start = self.read_to.max(end.saturating_sub(reach as u64));
        let bytes = if is_end || self.is_at_onset(before) || end <= PROGRESS_START_BYTES {
            start..end
        } else if start > self.read_to && start >= self.next_sample {
            // The oldest text that is still there, so that what the end of the file reads is in one piece.
            self.next_sample = start + start / SPACING;
            start..start + PROGRESS_SAMPLE_BYTES
        } else {
            return None;
        };
        let follows_gap = bytes.start > self.read_to || self.is_within_line;
        (self.read_to, self.is_within_line) = (bytes.end, bytes.end < end);
        Some(Sample { bytes, follows_gap })
    }

    fn is_at_onset(&mut self, before: Before<'_>) -> bool {
        let probe = before.last_bytes(PROBE_BYTES);
        let is_letter = |at: usize| probe.get(at).is_some_and(u8::is_ascii_alphabetic);
        let has_nan = ["nan", "NaN", "NAN"].iter().any(|word| {
            memmem::find_iter(probe, word).any(|at| !is_letter(at.wrapping_sub(1)) && !is_letter(at + 3))
        });
        let is_onset = has_nan && !self.had_nan && self.onsets < PROGRESS_ONSETS;
        self.had_nan = has_nan;
        self.onsets += u32::from(is_onset);
        is_onset
    }
}

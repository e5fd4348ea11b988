//! The bounded run of text before a line.

use std::ops::Range;

use memchr::{memchr_iter, memrchr};

use crate::limits::LOOKBACK_BYTES;
use crate::read::NOTICE_MARK;
use crate::read::origin::{Margin, Splitter};

/// The lines before the current one, within [`LOOKBACK_BYTES`]. It costs nothing until it is read.
#[derive(Clone, Copy)]
pub struct Before<'a> {
    text: &'a str,
    /// How much of the file's text there is up to the end of `text`.
    offset: u64,
    last_line: u64,
    gaps: &'a [(u64, u64)],
    margin: &'a Margin,
}

impl Default for Before<'_> {
    fn default() -> Self {
        Self::new("", 0, 0, &[], Margin::NONE)
    }
}

impl<'a> Before<'a> {
    #[inline]
    pub(super) fn new(
        text: &'a str,
        offset: u64,
        last_line: u64,
        gaps: &'a [(u64, u64)],
        margin: &'a Margin,
    ) -> Self {
        Self { text, offset, last_line, gaps, margin }
    }

    /// What splits these lines as the current one is split.
    pub fn splitter(self) -> Splitter {
        Splitter::behind(self.margin.clone())
    }

    #[inline]
    pub fn offset(&self) -> u64 {
        self.offset
    }

    pub fn last_bytes(self, count: usize) -> &'a [u8] {
        &self.text.as_bytes()[self.text.len().saturating_sub(count)..]
    }

    /// The lines in a range of the file's text that is within reach, in order. Of one that the range cuts, only
    /// whole updates of a progress bar are given. `is_cut` is whether the range may start within a line.
    pub fn within(self, bytes: Range<u64>, is_cut: bool) -> impl Iterator<Item = (u64, &'a str)> {
        let index =
            |offset: u64| self.text.ceil_char_boundary(self.text.len() - (self.offset - offset) as usize);
        let (mut start, mut end) = (index(bytes.start), index(bytes.end));
        if is_cut {
            start = self.text[start..end].find(['\n', '\r']).map_or(end, |at| start + at + 1);
        }
        if end < self.text.len() {
            end = start + self.text[start..end].rfind(['\n', '\r']).unwrap_or(0);
        }
        let mut next = self.last_line + 1 - memchr_iter(b'\n', &self.text.as_bytes()[start..]).count() as u64;
        let mut later_gaps = self.gaps;
        // Each gap that lies after the start puts the start that many lines earlier.
        let passed = later_gaps.iter().rev().take_while(|&&(first, last)| {
            let is_later = last >= next;
            next -= if is_later { last - first + 1 } else { 0 };
            is_later
        });
        later_gaps = &later_gaps[later_gaps.len() - passed.count()..];
        self.text[start..end].split_terminator('\n').map(move |line| {
            if let [(first, last), rest @ ..] = later_gaps
                && *first == next
            {
                (next, later_gaps) = (last + 1, rest);
            }
            next += 1;
            (next - 1, line)
        })
    }

    /// Each whole line with its number, nearest first, but for the notice that ends a redacted log.
    #[inline]
    pub fn lines(self) -> impl Iterator<Item = (u64, &'a str)> {
        let text = &self.text[self.text.ceil_char_boundary(self.text.len().saturating_sub(LOOKBACK_BYTES))..];
        let mut end = memrchr(b'\n', text.as_bytes());
        let (mut next, mut gaps) = (self.last_line, self.gaps.iter().rev().peekable());
        std::iter::from_fn(move || {
            let line_end = end?;
            end = memrchr(b'\n', &text.as_bytes()[..line_end]);
            if let Some(&(first, _)) = gaps.next_if(|&&(_, last)| last == next) {
                next = first - 1;
            }
            let number = next;
            next = next.checked_sub(1)?;
            Some((number, &text[end? + 1..line_end]))
        })
        .skip_while(|(_, line)| line.starts_with(NOTICE_MARK))
    }
}

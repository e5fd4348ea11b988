//! The bounded run of text before a line.

use memchr::memrchr;

use crate::limits::LOOKBACK_BYTES;
use crate::read::NOTICE_MARK;
use crate::read::origin::{Margin, Splitter};

/// The lines before the current one, within [`LOOKBACK_BYTES`]. It costs nothing until it is read.
#[derive(Clone, Copy)]
pub struct Before<'a> {
    text: &'a str,
    last_line: u64,
    gaps: &'a [(u64, u64)],
    margin: &'a Margin,
}

impl Default for Before<'_> {
    fn default() -> Self {
        Self::new("", 0, &[], Margin::NONE)
    }
}

impl<'a> Before<'a> {
    pub(super) fn new(text: &'a str, last_line: u64, gaps: &'a [(u64, u64)], margin: &'a Margin) -> Self {
        Self { text, last_line, gaps, margin }
    }

    /// What splits these lines as the current one is split.
    pub fn splitter(self) -> Splitter {
        Splitter::behind(self.margin.clone())
    }

    /// Each whole line with its number, nearest first, but for the notice that ends a redacted log.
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

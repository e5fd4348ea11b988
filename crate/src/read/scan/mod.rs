//! Passes over ordinary output at search speed.
//!
//! A [`Scanner`] numbers the lines of one file and hands a [`Consumer`] those that hold one of the
//! [`Triggers`], or every line while the consumer asks for them. Each comes with the bounded run of text
//! [`Before`] it. Nothing here knows what a trigger means.

mod before;
mod filter;
mod literal;
mod search;
mod triggers;

use std::ops::Range;
use std::sync::Arc;

use memchr::{memchr, memchr_iter, memrchr};

pub use before::Before;
pub use search::Search;
pub use triggers::Triggers;

use super::origin::Margin;
use crate::limits::{LINE_BYTES, LOOKBACK_BYTES};
use crate::text::bytes::find;

/// With a line that straddles one, the text since the last milestone is still within reach.
const MILESTONE_BYTES: u64 = LOOKBACK_BYTES as u64 / 2;

/// What a [`Scanner`] hands lines to.
pub trait Consumer {
    /// Whether lines without a trigger are wanted too.
    fn wants_every_line(&self) -> bool;
    /// A line, or one piece of a very long one, without its LF. `search` is fitted to this file, and free to use.
    fn line(&mut self, number: u64, raw: &str, before: &Before<'_>, search: &mut Search);
    /// Another [`MILESTONE_BYTES`] of text have gone by.
    fn milestone(&mut self, before: Before<'_>);
}

/// Splits one file's text into lines. What it hands on is the same for any chunking.
pub struct Scanner {
    /// Recent text, then from `start` on the text not yet handed on or passed over. Its first line is never whole.
    buffer: String,
    start: usize,
    /// Where the text that has not been looked at begins.
    unseen: usize,
    /// How much has been taken off the front of `buffer`.
    dropped: u64,
    next_milestone: u64,
    search: Search,
    lines_ended: u64,
    /// The first and last line of each run that was omitted.
    gaps: Vec<(u64, u64)>,
    met_long_line: bool,
    /// Only carried, for those who look back.
    pub margin: Margin,
}

impl Scanner {
    pub fn new(triggers: Arc<Triggers>) -> Self {
        let (buffer, search) = ("\n".to_owned(), Search::new(triggers));
        Self {
            buffer,
            start: 1,
            unseen: 1,
            dropped: 0,
            next_milestone: MILESTONE_BYTES,
            search,
            lines_ended: 0,
            gaps: Vec::new(),
            met_long_line: false,
            margin: Margin::default(),
        }
    }

    pub fn lines_ended(&self) -> u64 {
        self.lines_ended
    }

    pub fn met_long_line(&self) -> bool {
        self.met_long_line
    }

    /// Lets `write` append text in place, which saves copying the whole log. Gives that text.
    pub fn append(&mut self, write: impl FnOnce(&mut String)) -> &str {
        if self.start > 8 * LOOKBACK_BYTES {
            let stale = self.buffer.floor_char_boundary(self.start - LOOKBACK_BYTES);
            self.buffer.drain(..stale);
            self.dropped += stale as u64;
            (self.start, self.unseen) = (self.start - stale, self.unseen - stale);
        }
        write(&mut self.buffer);
        &self.buffer[self.unseen..]
    }

    /// How much of the file's text has been appended.
    pub fn text_appended(&self) -> u64 {
        self.offset_of(self.buffer.len())
    }

    /// Scans what has been appended. `quiet` is any run of whole lines in it that is known to hold no trigger.
    pub fn scan(&mut self, quiet: Range<u64>, consumer: &mut impl Consumer) {
        let index = |offset: u64| (offset + 1).saturating_sub(self.dropped) as usize;
        let quiet = index(quiet.start)..index(quiet.end);
        while self.unseen < self.buffer.len() {
            // No line that begins and ends within such a piece can be overlong.
            let milestone = (self.next_milestone - self.dropped) as usize;
            let end = self
                .buffer
                .floor_char_boundary(self.unseen + LINE_BYTES)
                .min(self.buffer.ceil_char_boundary(milestone));
            let piece = &self.buffer.as_bytes()[self.unseen..end];
            if let Some((first, last)) = memchr(b'\n', piece).zip(memrchr(b'\n', piece)) {
                self.hand_on_overflow(self.unseen + first, consumer);
                self.scan_lines(self.unseen + last + 1, &quiet, consumer);
            }
            self.hand_on_overflow(end, consumer);
            self.search.adapt_to(&self.buffer.as_bytes()[..end]);
            self.unseen = end;
            if end >= milestone {
                self.next_milestone += MILESTONE_BYTES;
                consumer.milestone(self.before());
            }
        }
    }

    /// Appends the LF that a last line lacks.
    pub fn end_line(&mut self) {
        if !self.buffer.ends_with('\n') {
            self.buffer.push('\n');
        }
    }

    pub fn omit_lines(&mut self, count: u64) {
        // Half the range is left for the lines that follow.
        let last = self.lines_ended.saturating_add(count).min(u64::MAX / 2).max(self.lines_ended);
        match self.gaps.last_mut() {
            Some(gap) if gap.1 == self.lines_ended => gap.1 = last,
            _ if last > self.lines_ended => self.gaps.push((self.lines_ended + 1, last)),
            _ => {}
        }
        self.lines_ended = last;
    }

    /// The text before the next line.
    #[inline]
    pub fn before(&self) -> Before<'_> {
        let offset = self.offset_of(self.start);
        Before::new(&self.buffer[..self.start], offset, self.lines_ended, &self.gaps, &self.margin)
    }

    /// The line feed that the buffer begins with is not the file's.
    #[inline]
    fn offset_of(&self, index: usize) -> u64 {
        self.dropped + index as u64 - 1
    }

    /// Scans the whole lines up to `end`.
    fn scan_lines(&mut self, end: usize, quiet: &Range<usize>, consumer: &mut impl Consumer) {
        while self.start < end {
            if !consumer.wants_every_line() {
                let is_known = quiet.contains(&self.start);
                let stop = if is_known {
                    quiet.end
                } else if self.start < quiet.start && !quiet.is_empty() {
                    quiet.start
                } else {
                    end
                };
                let lines = &self.buffer[self.start..stop.min(end)];
                let passed = if is_known { lines.len() } else { self.search.quiet_length(lines) };
                self.lines_ended += memchr_iter(b'\n', &lines.as_bytes()[..passed]).count() as u64;
                self.start += passed;
                if passed == lines.len() {
                    continue;
                }
            }
            let Some(line_end) = find(self.buffer.as_bytes(), self.start, b'\n') else { break };
            self.hand_on(line_end, consumer);
            self.start = line_end + 1;
            self.lines_ended += 1;
        }
    }

    /// Hands on the start of an overlong line in pieces, cut between progress-bar updates if it has any.
    fn hand_on_overflow(&mut self, line_end: usize, consumer: &mut impl Consumer) {
        while line_end - self.start > LINE_BYTES {
            let most = &self.buffer[self.start..self.buffer.floor_char_boundary(self.start + LINE_BYTES)];
            let end = self.start + memrchr(b'\r', most.as_bytes()).map_or(most.len(), |at| at + 1);
            if consumer.wants_every_line() || self.search.finds_in_line(&self.buffer[self.start..end]) {
                self.hand_on(end, consumer);
            }
            self.start = end;
            self.met_long_line = true;
        }
    }

    /// Hands on the text up to `end`.
    #[inline(always)]
    fn hand_on(&mut self, end: usize, consumer: &mut impl Consumer) {
        let (earlier, rest) = self.buffer.split_at(self.start);
        let before =
            Before::new(earlier, self.offset_of(self.start), self.lines_ended, &self.gaps, &self.margin);
        consumer.line(self.lines_ended + 1, &rest[..end - self.start], &before, &mut self.search);
    }
}

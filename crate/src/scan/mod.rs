//! Passes over ordinary output at search speed.
//!
//! A [`Scanner`] numbers the lines of one file and hands a [`Consumer`] those that hold one of the
//! [`Triggers`], or every line while the consumer asks for them. Each comes with the bounded run of text
//! [`Before`] it. Nothing here knows what a trigger means.

mod before;
mod triggers;

use memchr::{memchr, memchr_iter, memchr3, memrchr};

pub use before::Before;
pub use triggers::{SHORTEST_TRIGGER, Triggers};

use crate::limits::{LINE_BYTES, LOOKBACK_BYTES};

/// What a [`Scanner`] hands lines to.
pub trait Consumer {
    /// Whether lines without a trigger are wanted too.
    fn wants_every_line(&self) -> bool;
    /// A line, or one piece of a very long one, without its LF.
    fn line(&mut self, number: u64, raw: &str, before: Before<'_>);
}

/// Splits one file's text into lines. What it hands on is the same for any chunking.
pub struct Scanner {
    /// Recent text, then from `start` on the text not yet scanned. Its first line is never whole.
    buffer: String,
    start: usize,
    lines_ended: u64,
    /// The first and last line of each run that was omitted.
    gaps: Vec<(u64, u64)>,
    met_long_line: bool,
}

impl Default for Scanner {
    fn default() -> Self {
        Self { buffer: "\n".to_owned(), start: 1, lines_ended: 0, gaps: Vec::new(), met_long_line: false }
    }
}

impl Scanner {
    pub fn lines_ended(&self) -> u64 {
        self.lines_ended
    }

    pub fn met_long_line(&self) -> bool {
        self.met_long_line
    }

    pub fn push(&mut self, mut text: &str, triggers: &Triggers, consumer: &mut impl Consumer) {
        while !text.is_empty() {
            let (piece, rest) = text.split_at(text.floor_char_boundary(LINE_BYTES));
            self.push_piece(piece, triggers, consumer);
            text = rest;
        }
    }

    /// No line that begins and ends within `text` can be overlong.
    fn push_piece(&mut self, text: &str, triggers: &Triggers, consumer: &mut impl Consumer) {
        let old_len = self.buffer.len();
        self.buffer.push_str(text);
        if let Some((first, last)) = memchr(b'\n', text.as_bytes()).zip(memrchr(b'\n', text.as_bytes())) {
            self.hand_on_overflow(old_len + first, consumer);
            self.scan_lines(old_len + last + 1, triggers, consumer);
        }
        self.hand_on_overflow(self.buffer.len(), consumer);
        if self.start > 4 * LOOKBACK_BYTES {
            let stale = self.buffer.floor_char_boundary(self.start - LOOKBACK_BYTES);
            self.buffer.drain(..stale);
            self.start -= stale;
        }
    }

    /// Ends a last line that lacks its LF.
    pub fn end_line(&mut self, triggers: &Triggers, consumer: &mut impl Consumer) {
        if !self.buffer.ends_with('\n') {
            self.push("\n", triggers, consumer);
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
    pub fn before(&self) -> Before<'_> {
        Before::new(&self.buffer[..self.start], self.lines_ended, &self.gaps)
    }

    /// Scans the whole lines up to `end`.
    fn scan_lines(&mut self, end: usize, triggers: &Triggers, consumer: &mut impl Consumer) {
        let mut next_escape = 0;
        while self.start < end {
            let bytes = &self.buffer.as_bytes()[..end];
            if !consumer.wants_every_line() {
                // Colour codes, no-break spaces and NULs may hide a trigger, so their lines count as having one.
                if next_escape < self.start {
                    next_escape =
                        memchr3(0x1b, 0xc2, 0, &bytes[self.start..]).map_or(end, |at| self.start + at);
                }
                let clean = &bytes[self.start..next_escape];
                let passed = &clean[..triggers.first_in(clean).unwrap_or(clean.len())];
                self.lines_ended += memchr_iter(b'\n', passed).count() as u64;
                self.start += memrchr(b'\n', passed).map_or(0, |at| at + 1);
            }
            let Some(length) = memchr(b'\n', &bytes[self.start..]) else { break };
            let line_end = self.start + length;
            consumer.line(self.lines_ended + 1, &self.buffer[self.start..line_end], self.before());
            self.start = line_end + 1;
            self.lines_ended += 1;
        }
    }

    /// Hands on the start of an overlong line in pieces, cut between progress-bar updates if it has any.
    fn hand_on_overflow(&mut self, line_end: usize, consumer: &mut impl Consumer) {
        while line_end - self.start > LINE_BYTES {
            let most = &self.buffer[self.start..self.buffer.floor_char_boundary(self.start + LINE_BYTES)];
            let length = memrchr(b'\r', most.as_bytes()).map_or(most.len(), |at| at + 1);
            consumer.line(self.lines_ended + 1, &most[..length], self.before());
            self.start += length;
            self.met_long_line = true;
        }
    }
}

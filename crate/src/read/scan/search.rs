//! A search through one long text, which fits its triggers to that text as it goes.

use std::sync::Arc;

use memchr::{memchr3, memrchr};

use super::Triggers;
use crate::text::bytes::find;
use crate::text::strip_lines;

/// Vain comparisons before the anchors first move. They cost about what moving them does.
const FIRST_PATIENCE: u32 = 1 << 13;
/// Patience doubles each time, in case nothing can be gained, up to this.
const MOST_PATIENCE: u32 = 1 << 19;
/// New anchors are chosen by this many strips of recent text, spread out so as to meet each kind of line in it.
const STRIPS: usize = 128;
const STRIP_BYTES: usize = 256;
const RECENT_BYTES: usize = 1 << 20;

/// What is looked through for escapes at first. It doubles, so that little is wasted if a trigger comes soon.
const FIRST_STEP_BYTES: usize = 256;
const LONGEST_STEP_BYTES: usize = 16 << 10;

pub struct Search {
    triggers: Arc<Triggers>,
    misses: u32,
    patience: u32,
    stripped: String,
}

impl Search {
    pub fn new(triggers: Arc<Triggers>) -> Self {
        Self { triggers, misses: 0, patience: FIRST_PATIENCE, stripped: String::new() }
    }

    /// How many bytes of these whole `lines` lie before the first line that has a trigger.
    #[inline]
    pub fn quiet_length(&mut self, lines: &str) -> usize {
        let (mut quiet, mut step) = (0, FIRST_STEP_BYTES);
        while quiet < lines.len() {
            let end = find(lines.as_bytes(), quiet + step, b'\n').map_or(lines.len(), |at| at + 1);
            if let Some(start) = self.first_line_with_trigger(&lines[quiet..end]) {
                return quiet + start;
            }
            (quiet, step) = (end, LONGEST_STEP_BYTES.min(2 * step));
        }
        quiet
    }

    /// Whether a line, or a piece of one, has a trigger.
    #[inline]
    pub fn finds_in_line(&mut self, line: &str) -> bool {
        let mut line = line;
        if has_escape(line) {
            self.stripped.clear();
            strip_lines(line, &mut self.stripped);
            line = &self.stripped;
        }
        self.triggers.first_in(line.as_bytes(), &mut self.misses).is_some()
    }

    /// As [`Triggers::ids_in`], in place of what `ids` holds.
    #[inline]
    pub fn put_ids(&mut self, text: &str, ids: &mut Vec<usize>) {
        self.triggers.put_ids(text, &mut self.misses, ids);
    }

    /// Moves the anchors, if that is due, away from what is common in the text that was just searched.
    pub fn adapt_to(&mut self, recent: &[u8]) {
        if self.misses >= self.patience {
            let recent = &recent[recent.len().saturating_sub(RECENT_BYTES)..];
            let stretches = recent.chunks(STRIP_BYTES.max(recent.len() / STRIPS));
            let sample: Vec<u8> =
                stretches.flat_map(|stretch| stretch.iter().take(STRIP_BYTES)).copied().collect();
            self.triggers = Arc::new(self.triggers.fitted_to(&sample));
            (self.misses, self.patience) = (0, MOST_PATIENCE.min(2 * self.patience));
        }
    }

    /// Where that line starts.
    #[inline]
    fn first_line_with_trigger(&mut self, lines: &str) -> Option<usize> {
        if !has_escape(lines) {
            let at = self.triggers.first_in(lines.as_bytes(), &mut self.misses)?;
            return Some(memrchr(b'\n', &lines.as_bytes()[..at]).map_or(0, |end| end + 1));
        }
        self.stripped.clear();
        strip_lines(lines, &mut self.stripped);
        self.triggers.first_in(self.stripped.as_bytes(), &mut self.misses)?;
        // Each is judged alone, so that it does not matter where the text was cut.
        let mut start = 0;
        for line in lines.split_inclusive('\n') {
            if self.finds_in_line(line) {
                return Some(start);
            }
            start += line.len();
        }
        None
    }
}

/// Colour codes, no-break spaces and NULs may hide a trigger.
#[inline]
fn has_escape(text: &str) -> bool {
    memchr3(0x1b, 0xc2, 0, text.as_bytes()).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_its_anchors_off_a_common_word() {
        let mut search = Search::new(Arc::new(Triggers::new([("error in setup", 0)])));
        let text = "relative error 1e-9\n".repeat(10_000);
        assert_eq!((search.quiet_length(&text), search.misses), (text.len(), 10_000));
        search.adapt_to(text.as_bytes());
        assert_eq!((search.quiet_length(&text), search.misses), (text.len(), 0));
        assert!(search.finds_in_line("an error in setup"));
    }

    #[test]
    fn finds_the_line_of_a_trigger_that_colour_hides() {
        let mut search = Search::new(Arc::new(Triggers::new([("error in setup", 0)])));
        // An unfinished sequence must not swallow the next line.
        for quiet in ["", "\x1b[1mok\x1b[0m\n", "\x1b]0;title\n\n", "\x1b[\n", &"\x1b[32mok\n".repeat(900)] {
            let text = format!("{quiet}\x1b[31merror\x1b[0m in\u{a0}setup\nmore\n");
            assert_eq!(search.quiet_length(&text), quiet.len(), "{quiet:?}");
        }
    }
}

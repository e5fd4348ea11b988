//! Pieces of text to numbered lines.

use std::ops::ControlFlow;

use firstfault_protocol::CUT;

use super::needle::Needle;

/// Bytes kept from each end of a line that spans pieces.
const END_BYTES: usize = 32 << 10;

/// What is done with each line and its number.
pub type Visit<'a> = dyn FnMut(u64, &str) -> ControlFlow<()> + 'a;

/// Hands on whole lines, from a given one until the visitor has had enough.
pub struct Splitter<'a> {
    /// The number of the line that the next piece starts in.
    line: u64,
    from: u64,
    partial: String,
    /// How much of the start of `partial` stays, however long the line is.
    head_bytes: usize,
    needle: &'a Needle,
    pub stopped: bool,
}

impl<'a> Splitter<'a> {
    /// The first piece starts somewhere in `line`. Lines before `from` are passed over. A line that loses its middle
    /// keeps the first match of `needle` there.
    pub fn new(line: u64, from: u64, needle: &'a Needle) -> Self {
        Self { line, from, partial: String::new(), head_bytes: END_BYTES, needle, stopped: false }
    }

    pub fn push(&mut self, piece: &str, visit: &mut Visit<'_>) {
        if self.line < self.from {
            // Counting is much faster than finding each end.
            let ends = memchr::memchr_iter(b'\n', piece.as_bytes()).count() as u64;
            if self.line + ends < self.from {
                self.line += ends;
                return;
            }
        }
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', piece.as_bytes()) {
            if self.stopped {
                return;
            }
            if self.line >= self.from {
                self.end_line(&piece[start..end], visit);
            }
            self.line += 1;
            start = end + 1;
        }
        if self.line >= self.from {
            self.hold(&piece[start..]);
        }
    }

    /// Hands on a last line that has no line end.
    pub fn finish(mut self, visit: &mut Visit<'_>) {
        if !self.stopped && !self.partial.is_empty() {
            self.end_line("", visit);
        }
    }

    fn end_line(&mut self, rest: &str, visit: &mut Visit<'_>) {
        if self.partial.is_empty() {
            self.stopped = visit(self.line, rest).is_break();
        } else {
            self.hold(rest);
            self.stopped = visit(self.line, &self.partial).is_break();
            self.partial.clear();
            self.head_bytes = END_BYTES;
        }
    }

    fn hold(&mut self, text: &str) {
        let partial = &mut self.partial;
        partial.push_str(text);
        if partial.len() <= self.head_bytes + END_BYTES {
            return;
        }
        let start = partial.floor_char_boundary(self.head_bytes);
        let end = partial.ceil_char_boundary(partial.len() - END_BYTES);
        let has_match = self.head_bytes > END_BYTES;
        let rescued = if has_match { None } else { self.needle.rescue(partial, start, end) };
        let kept = rescued.map(|around| [CUT, &around, CUT].concat()).unwrap_or_default();
        partial.replace_range(start..end, &kept);
        self.head_bytes += kept.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(pieces: &[&str], line: u64, from: u64, until: u64) -> Vec<(u64, String)> {
        let mut seen = Vec::new();
        let mut visit = |number, text: &str| {
            seen.push((number, text.to_owned()));
            if number < until { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let needle = Needle::new("needle");
        let mut splitter = Splitter::new(line, from, &needle);
        pieces.iter().for_each(|piece| splitter.push(piece, &mut visit));
        splitter.finish(&mut visit);
        seen
    }

    #[test]
    fn numbers_lines_from_the_middle_of_a_file() {
        let pieces = ["tail", " of 7\neight\nni", "ne\n\nele", "ven"];
        assert_eq!(lines(&pieces, 7, 9, 99), [(9, "nine".into()), (10, "".into()), (11, "eleven".into())]);
        assert_eq!(lines(&pieces, 7, 8, 8), [(8, "eight".into())]);
    }

    #[test]
    fn keeps_both_ends_of_a_huge_line() {
        let middle = "é".repeat(END_BYTES);
        let [(1, text)] = &lines(&["start", &middle, &middle, "end\n"], 1, 1, 9)[..] else { panic!() };
        assert!(text.starts_with("starté") && text.ends_with("éend") && text.len() <= 2 * END_BYTES);
    }

    #[test]
    fn keeps_a_match_from_the_middle_of_each_huge_line() {
        let filler = "é".repeat(END_BYTES);
        let line = [&filler, &filler, "a nee", "dle here", &filler, &filler, "\n"];
        let seen = lines(&[line, line].concat(), 1, 1, 9);
        assert_eq!(seen.len(), 2);
        assert!(seen.iter().all(|(_, text)| text.contains("éa needle hereé") && text.len() < 3 * END_BYTES));
    }
}

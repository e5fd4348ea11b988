//! What a terminal would print of a line.

use std::borrow::Cow;

use std::str::Chars;

use anstyle_parse::{DefaultCharAccumulator, Parser, Perform};

use super::bytes::{Block, all_within, find, find_from};
use super::is_disruptive;

/// Collects what a terminal would print, dropping escape sequences and control characters.
struct Printed<'a> {
    text: &'a mut String,
    /// Whether the parser has got past the sequence that it was started on.
    is_past: bool,
}

impl Printed<'_> {
    #[inline]
    fn push(&mut self, c: char) {
        match c {
            '\u{a0}' => self.text.push(' '),
            '\u{feff}' | '\u{200b}' => {}
            c if is_disruptive(c) && !matches!(c, '\t' | '\r') => {}
            c => self.text.push(c),
        }
    }
}

impl Perform for Printed<'_> {
    fn print(&mut self, c: char) {
        self.is_past = true;
        self.push(c);
    }

    fn execute(&mut self, byte: u8) {
        if byte.is_ascii() {
            self.push(char::from(byte));
        }
    }
}

/// A line as a terminal shows it.
pub fn shown(raw: &str) -> Cow<'_, str> {
    if is_plain(raw) {
        return Cow::Borrowed(raw);
    }
    let mut text = String::new();
    strip(raw, &mut text);
    Cow::Owned(text)
}

/// Appends `raw` without colour codes, no-break spaces or control characters other than tab and CR.
#[inline]
pub fn strip(mut raw: &str, into: &mut String) {
    let mut printed = Printed { text: into, is_past: false };
    // The parser takes one byte at a time, so it gets only the sequences that are not plain colour codes.
    while let Some(at) = find_from(raw.as_bytes(), 0, is_unusual) {
        printed.text.push_str(&raw[..at]);
        let mut chars = raw[at..].chars();
        if let Some(rest) = after_colour(chars.as_str()) {
            chars = rest.chars();
        } else if chars.as_str().starts_with('\x1b') {
            read_sequence(&mut chars, &mut printed);
        } else if let Some(c) = chars.next() {
            printed.push(c);
        }
        raw = chars.as_str();
    }
    printed.text.push_str(raw);
}

/// [`strip`]s each of many lines, and keeps the line feeds between them.
#[inline]
pub fn strip_lines(mut raw: &str, into: &mut String) {
    while let Some(at) = find_from(raw.as_bytes(), 0, |block| is_unusual(block).and(block.is(b'\n').not())) {
        let (plain, rest) = raw.split_at(at);
        into.push_str(plain);
        raw = after_colour(rest).unwrap_or_else(|| {
            let (line, later) = rest.split_at(find(rest.as_bytes(), 0, b'\n').unwrap_or(rest.len()));
            strip(line, into);
            later
        });
    }
    into.push_str(raw);
}

#[inline]
fn after_colour(text: &str) -> Option<&str> {
    let rest = text.strip_prefix("\x1b[")?;
    rest[rest.bytes().position(|byte| !matches!(byte, b'0'..=b'9' | b';'))?..].strip_prefix('m')
}

fn read_sequence(chars: &mut Chars<'_>, printed: &mut Printed<'_>) {
    let mut parser = Parser::<DefaultCharAccumulator>::new();
    for c in chars {
        c.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| parser.advance(printed, byte));
        if std::mem::take(&mut printed.is_past) {
            return;
        }
    }
}

#[inline(always)]
fn is_unusual(block: Block) -> Block {
    block.is_within(b' ', b'~').or(block.is(b'\t')).not()
}

/// Whether [`strip`] would leave `raw` as it is, and it holds no CR.
#[inline]
pub fn is_plain(raw: &str) -> bool {
    // Tabs are rare, and the first test is much the cheaper.
    all_within(raw.as_bytes(), b' ', b'~') || find_from(raw.as_bytes(), 0, is_unusual).is_none()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn agrees_with_the_parser_alone(raw in "(?:[a-m0-9;\\[\\] ]{1,20}|[\x1b\x07\r\0é█\u{a0}\u{9b}]|\x1b\\[){0,12}") {
            let (mut quick, mut slow) = (String::new(), String::new());
            strip(&raw, &mut quick);
            let mut parser = Parser::<DefaultCharAccumulator>::new();
            let mut printed = Printed { text: &mut slow, is_past: false };
            raw.bytes().for_each(|byte| parser.advance(&mut printed, byte));
            prop_assert_eq!(quick, slow);
        }

        #[test]
        fn strips_many_lines_as_it_does_each(raw in "(?:[a-m0-9;\\[\\] ]{1,9}|[\x1b\x07\r\né\u{a0}]|\x1b\\[){0,20}") {
            let mut together = String::new();
            strip_lines(&raw, &mut together);
            prop_assert_eq!(together, raw.split('\n').map(shown).collect::<Vec<_>>().join("\n"));
        }
    }
}

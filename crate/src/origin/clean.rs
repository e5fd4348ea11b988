//! Undoes what terminals, mail and web pages do to a line.

use anstyle_parse::{DefaultCharAccumulator, Parser, Perform};

/// Collects what a terminal would print, dropping escape sequences and control characters.
struct Printed<'a>(&'a mut String);

impl Perform for Printed<'_> {
    fn print(&mut self, c: char) {
        match c {
            '\u{a0}' => self.0.push(' '),
            '\u{feff}' | '\u{200b}' => {}
            c if c.is_control() => {}
            c => self.0.push(c),
        }
    }

    fn execute(&mut self, byte: u8) {
        if matches!(byte, b'\t' | b'\r') {
            self.0.push(char::from(byte));
        }
    }
}

/// Appends `raw` without colour codes, no-break spaces or control characters other than tab and CR.
pub fn strip(raw: &str, into: &mut String) {
    let mut parser = Parser::<DefaultCharAccumulator>::new();
    let mut printed = Printed(into);
    raw.bytes().for_each(|byte| parser.advance(&mut printed, byte));
}

/// Whether [`strip`] would leave `raw` as it is, and it holds no CR.
pub fn is_plain(raw: &str) -> bool {
    // No early exit, so that the compiler vectorises it.
    raw.bytes().fold(true, |plain, byte| plain & ((b' '..=b'~').contains(&byte) | (byte == b'\t')))
}

/// A line as it should be shown: plain text on one row, with its layout kept.
pub fn display_text(raw: &str) -> String {
    let raw = raw.trim_end();
    if is_plain(raw) {
        return raw.to_owned();
    }
    let mut text = String::with_capacity(raw.len());
    strip(raw, &mut text);
    text.trim_end().replace('\r', " ")
}

/// `text` with each run of spaces and tabs made one space, so that no grammar can depend on columns.
pub fn squeeze<'a>(text: &'a str, scratch: &'a mut String) -> &'a str {
    let bytes = text.as_bytes();
    let pairs = bytes.iter().zip(bytes.get(1..).unwrap_or_default());
    if !pairs.fold(false, |wide, (&a, &b)| wide | ((a == b' ') & (b == b' ')) | (a == b'\t')) {
        return text;
    }
    scratch.clear();
    let (mut word_start, mut in_gap) = (0, 0);
    for (block, bytes) in bytes.chunks(64).enumerate() {
        let blanks = blank_bits(bytes);
        // A bit for each byte at which a word ends or begins.
        let mut edges = (blanks ^ (blanks << 1 | in_gap)) & (u64::MAX >> (64 - bytes.len()));
        in_gap = blanks >> 63;
        while edges != 0 {
            let bit = edges.trailing_zeros();
            let at = 64 * block + bit as usize;
            if blanks >> bit & 1 == 1 {
                scratch.push_str(&text[word_start..at]);
                scratch.push(' ');
            }
            (word_start, edges) = (at, edges & (edges - 1));
        }
    }
    scratch.push_str(text[word_start..].trim_ascii());
    scratch
}

/// One bit for each of up to 64 bytes, set for a space or a tab. No other control byte gets this far.
fn blank_bits(bytes: &[u8]) -> u64 {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    let (words, rest) = bytes.as_chunks::<8>();
    let last = rest.iter().rev().fold(0, |bits, &byte| bits << 1 | u64::from(byte <= b' '));
    words.iter().rev().fold(last, |bits, &word| {
        let word = u64::from_le_bytes(word);
        // Adding 0x5f carries into the top bit of each byte above a space.
        let blank = !(((word & (0x7f * ONES)) + 0x5f * ONES) | word) >> 7 & ONES;
        bits << 8 | blank.wrapping_mul(0x0102_0408_1020_4080) >> 56
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn squeezes_as_splitting_and_joining_does(text in "!(?:[aé!]{1,9}|[ \t]{1,9}){0,40}z") {
            let plain = text.split_whitespace().collect::<Vec<_>>().join(" ");
            prop_assert_eq!(super::squeeze(&text, &mut String::new()).to_owned(), plain);
        }
    }
}

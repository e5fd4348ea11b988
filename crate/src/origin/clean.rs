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
pub fn squeeze<'a>(text: &'a str, scratch: &'a mut Vec<u8>) -> &'a str {
    let bytes = text.as_bytes();
    let pairs = bytes.iter().zip(bytes.get(1..).unwrap_or_default());
    if !pairs.fold(false, |wide, (&a, &b)| wide | ((a == b' ') & (b == b' ')) | (a == b'\t')) {
        return text;
    }
    scratch.resize(scratch.len().max(bytes.len()), 0);
    let (mut length, mut after_blank) = (0, false);
    for &byte in bytes {
        let blank = byte <= b' ';
        scratch[length] = byte.max(b' ');
        length += usize::from(!(blank & after_blank));
        after_blank = blank;
    }
    std::str::from_utf8(&scratch[..length]).unwrap_or(text)
}

//! Chunks of UTF-8 or UTF-16 to text, by the standard library's lossy conversions.
//!
//! `encoding_rs` does this in one call, but always links its CJK tables: 150 kB of the page's gzipped 800.

use std::borrow::Cow;

/// Decodes UTF-8, or UTF-16 after a byte order mark. The text is the same for any chunking.
#[derive(Default)]
pub struct Unicode {
    form: Option<Form>,
    bytes: Vec<u8>,
    /// How many of `bytes` have been decoded. The rest may be the start of a character.
    used: usize,
}

#[derive(Clone, Copy)]
enum Form {
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

/// The form that a file's first bytes announce, and the length of the mark.
fn form_of(head: &[u8]) -> (Form, usize) {
    match head {
        [0xff, 0xfe, ..] => (Form::Utf16(u16::from_le_bytes), 2),
        [0xfe, 0xff, ..] => (Form::Utf16(u16::from_be_bytes), 2),
        [0xef, 0xbb, 0xbf, ..] => (Form::Utf8, 3),
        _ => (Form::Utf8, 0),
    }
}

impl Unicode {
    /// A decoder that starts at an even offset within the file that begins with `head`.
    pub fn within(head: &[u8]) -> Self {
        Self { form: Some(form_of(head).0), ..Self::default() }
    }

    /// The text of the next chunk. The first must hold the whole byte order mark, if there is one.
    pub fn decode(&mut self, chunk: &[u8], last: bool) -> Cow<'_, str> {
        let (form, mark) = self.form.map_or_else(|| form_of(chunk), |form| (form, 0));
        self.form = Some(form);
        self.bytes.drain(..self.used);
        self.bytes.extend_from_slice(&chunk[mark..]);
        let bytes = &self.bytes[..];
        match form {
            Form::Utf8 => {
                let last_start =
                    bytes.iter().enumerate().rev().take(3).find(|&(_, byte)| byte & 0xc0 != 0x80);
                let unfinished = last_start.filter(|&(_, byte)| !last && !byte.is_ascii());
                self.used = unfinished.map_or(bytes.len(), |(at, _)| at);
                let whole = &bytes[..self.used];
                simdutf8::basic::from_utf8(whole)
                    .map_or_else(|_| String::from_utf8_lossy(whole), Cow::Borrowed)
            }
            Form::Utf16(unit) => {
                let mut units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
                units.pop_if(|unit| !last && (0xd800..0xdc00).contains(unit));
                self.used = 2 * units.len();
                String::from_utf16_lossy(&units).into()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_chunks(bytes: &[u8], size: usize) -> String {
        let (mut decoder, (head, rest)) = (Unicode::default(), bytes.split_at(3));
        let chunks = [head].into_iter().chain(rest.chunks(size));
        chunks.map(|chunk| decoder.decode(chunk, false).into_owned()).collect::<String>()
            + &decoder.decode(&[], true)
    }

    #[test]
    fn reads_each_form_in_any_chunks() {
        let marked = "\u{feff}né → 🔥\né";
        let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        let forms = [marked[3..].into(), marked.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
        for (bytes, size) in forms.iter().flat_map(|bytes| (1..6).map(move |size| (bytes, size))) {
            assert_eq!(in_chunks(bytes, size), marked[3..]);
        }
    }

    #[test]
    fn replaces_broken_bytes_alike_in_any_chunks() {
        let bytes = b"caf\xe9 \x80\x80\x80\x80 \xf0\x9f\x94 \xe2\x86";
        (1..6).for_each(|size| assert_eq!(in_chunks(bytes, size), String::from_utf8_lossy(bytes)));
    }

    #[test]
    fn holds_no_line_end_back() {
        assert_eq!(Unicode::default().decode("é\n".as_bytes(), false), "é\n");
    }
}

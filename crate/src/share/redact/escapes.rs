//! Undoes percent-encoding and the escapes of JSON, Python and HTML, remembering where each character stood.

use std::ops::Range;

use super::find::Found;

const ENTITIES: [(&str, char); 7] = [
    ("&quot;", '"'),
    ("&#x27;", '\''),
    ("&#39;", '\''),
    ("&#x2F;", '/'),
    ("&lt;", '<'),
    ("&gt;", '>'),
    ("&amp;", '&'),
];

/// A line without its escapes.
pub struct Unescaped {
    pub text: String,
    /// For each byte of `text`, and for its end, the offset in the line.
    offsets: Vec<usize>,
}

impl Unescaped {
    /// A range of `text` as a range of the line.
    pub fn range(&self, range: Range<usize>) -> Range<usize> {
        self.offsets[range.start]..self.offsets[range.end]
    }

    /// A value of `text` as a value of the line.
    pub fn place(&self, found: Found) -> Found {
        Found { range: self.range(found.range), ..found }
    }

    /// Ranges of the line as ranges of `text`.
    pub fn within(&self, ranges: &[Range<usize>]) -> Vec<Range<usize>> {
        let at = |offset| self.offsets.partition_point(|&it| it < offset);
        ranges.iter().map(|range| at(range.start)..at(range.end)).collect()
    }
}

/// `None` if `line` has no escape.
pub fn undo(line: &str) -> Option<Unescaped> {
    memchr::memchr3(b'%', b'\\', b'&', line.as_bytes())?;
    let mut unescaped = Unescaped { text: String::new(), offsets: Vec::new() };
    let mut at = 0;
    // The `\n` of `C:\Users\nick` is no escape.
    let has_backslashes = has_windows_path(line);
    while let Some(first) = line[at..].chars().next() {
        let escape = if first == '\\' && has_backslashes { None } else { escape(&line[at..]) };
        let (c, length) = escape.unwrap_or((first, first.len_utf8()));
        unescaped.text.push(c);
        unescaped.offsets.resize(unescaped.text.len(), at);
        at += length;
    }
    unescaped.offsets.push(at);
    (unescaped.text.len() < line.len()).then_some(unescaped)
}

/// Whether Windows's `\\server\share` starts `at` this offset.
pub fn is_network_path(line: &str, at: usize) -> bool {
    let Some(rest) = line[at..].strip_prefix("\\\\") else { return false };
    let after_server = rest.trim_start_matches(|c: char| c.is_alphanumeric() || ".-".contains(c));
    let is_first = at == 0 || line[..at].ends_with([' ', '"', '\'', '=']);
    is_first
        && rest.len() - after_server.len() > 1
        && after_server.strip_prefix('\\').is_some_and(|share| share.starts_with(char::is_alphanumeric))
}

fn has_windows_path(line: &str) -> bool {
    line.match_indices('\\').any(|(at, _)| is_network_path(line, at))
        || line.match_indices(":\\").any(|(at, _)| {
            let drive = line[..at].rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
            drive.len() == 1 && drive.starts_with(char::is_alphabetic) && !line[at + 2..].starts_with('\\')
        })
}

/// The character that `text` starts by spelling, and how many bytes that takes. A control becomes a space.
fn escape(text: &str) -> Option<(char, usize)> {
    let coded = |start: usize, digits: usize| {
        let code = text.get(start..start + digits).filter(|code| super::word::is_hex(code))?;
        Some((char::from_u32(u32::from_str_radix(code, 16).ok()?)?, start + digits))
    };
    let (c, length) = match text.as_bytes() {
        // Encoded twice, as in an address that is another's parameter.
        [b'%', b'2', b'5', b'2' | b'3', ..] => coded(3, 2)?,
        [b'%', ..] => coded(1, 2).filter(|(c, _)| c.is_ascii())?,
        [b'\\', b'u', ..] => coded(2, 4)?,
        [b'\\', b'x', ..] => coded(2, 2).filter(|(c, _)| c.is_ascii())?,
        [b'\\', b'0', b'3', b'3', ..] => ('\x1b', 4),
        [b'\\', b'n' | b'r' | b't', ..] => (' ', 2),
        [b'\\', quoted @ (b'"' | b'\'' | b'/' | b'\\'), ..] => (char::from(*quoted), 2),
        [b'&', ..] => {
            ENTITIES.iter().find(|(name, _)| text.starts_with(name)).map(|&(name, c)| (c, name.len()))?
        }
        _ => return None,
    };
    let colour = if c == '\x1b' { colour_length(&text[length..]) } else { 0 };
    Some((if c.is_control() { ' ' } else { c }, length + colour))
}

/// The length of a `[1;31m`, whose last letter would join the next word.
fn colour_length(text: &str) -> usize {
    let Some(rest) = text.strip_prefix('[') else { return 0 };
    let end = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
    if end.starts_with('m') { text.len() - end.len() + 1 } else { 0 }
}

//! Small helpers for reading and writing text, used by every stage.

pub mod bytes;
mod entities;
mod figures;
mod hasher;
mod memo;
mod order;
pub mod parse;
mod printed;
pub mod tokens;

pub use entities::without_entities;
pub use figures::{figure, rough_duration};
pub use hasher::KeyHasher;
pub use memo::{Memo, rough_hash};
pub use order::{Gather, Order};
pub use printed::{is_plain, shown, strip, strip_lines};

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// The last component of a Unix or Windows path.
pub fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// A host's name without its domain.
pub fn short_host(host: &str) -> &str {
    host.split('.').next().unwrap_or(host)
}

/// `text` as one shell word, whatever it holds.
pub fn shell_word(text: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-+./:,@%".contains(c);
    if !text.is_empty() && text.chars().all(plain) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// The same for a word from a log, which must not become an option either.
pub fn shell_argument(text: &str) -> String {
    if text.starts_with('-') { shell_word(&format!("./{text}")) } else { shell_word(text) }
}

/// The first `most` bytes or so of `text`, with an ellipsis if it was longer.
#[inline]
pub fn clipped(text: &str, most: usize) -> String {
    if text.len() <= most {
        text.to_owned()
    } else {
        // Redaction would not know the first half of a key or an address.
        let start = &text[..text.floor_char_boundary(most)];
        format!("{}…", start.rfind(' ').map_or(start, |space| &start[..=space]))
    }
}

/// Stands where [`abridged`] has left the middle of a line out.
pub const GAP_MARK: &str = " […] ";

/// About `most` bytes of a line, from both its ends: a message may follow a long progress bar.
pub fn abridged(line: &str, most: usize) -> String {
    if line.len() <= most {
        return line.to_owned();
    }
    // Between words, since redaction would not know half of a key or an address.
    let start = &line[..line.floor_char_boundary(most / 2)];
    let end = &line[line.ceil_char_boundary(line.len() - most / 2)..];
    let start = start.rsplit_once(' ').map_or(start, |(words, _)| words);
    let end = end.split_once(' ').map_or(end, |(_, words)| words);
    [start.trim_end(), GAP_MARK, end.trim_start()].concat()
}

/// Whether `c` could make the text around it read as something else: a control, or a change of direction.
pub fn is_disruptive(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{200e}' | '\u{200f}' | '\u{61c}')
}

/// Log text as a code span in prose. A backtick in it would end the span.
pub fn code(text: &str) -> String {
    format!("`{}`", text.replace('`', "'"))
}

/// `1 rank`, `1,024 ranks`.
pub fn counted(count: u64, noun: &str) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let plural = match (count, noun.ends_with('s')) {
        (1, _) => "",
        (_, true) => "es",
        _ => "s",
    };
    format!("{} {noun}{plural}", groups.join(","))
}

/// `str::split_once` for a short marker, without the set-up cost of the general search.
#[inline]
pub fn cut<'a>(text: &'a str, marker: &str) -> Option<(&'a str, &'a str)> {
    let (key, mut from) = (key_of(marker), 0);
    loop {
        let at = bytes::find(text.as_bytes(), from + key, marker.as_bytes()[key])? - key;
        if stands_at(text, at, marker) {
            return Some((&text[..at], &text[at + marker.len()..]));
        }
        from = at + 1;
    }
}

/// `str::contains` for a short marker. In WASM that one prepares a search each time.
#[inline]
pub fn holds(text: &str, marker: &str) -> bool {
    cut(text, marker).is_some()
}

/// [`cut`] at the last occurrence.
#[inline]
pub fn cut_last<'a>(text: &'a str, marker: &str) -> Option<(&'a str, &'a str)> {
    let (key, mut end) = (key_of(marker), text.len());
    loop {
        end = bytes::find_last(&text.as_bytes()[..end], marker.as_bytes()[key])?;
        let at = end.checked_sub(key)?;
        if stands_at(text, at, marker) {
            return Some((&text[..at], &text[at + marker.len()..]));
        }
    }
}

/// The marker's last byte rules most places out, without a call to compare the rest.
#[inline(always)]
fn stands_at(text: &str, at: usize, marker: &str) -> bool {
    let (there, marker) = (text.as_bytes().get(at..at + marker.len()), marker.as_bytes());
    there.is_some_and(|there| there.last() == marker.last() && (marker.len() == 1 || there == marker))
}

/// Which byte of a marker to look for: not a leading space, which every word has.
#[inline]
fn key_of(marker: &str) -> usize {
    usize::from(marker.len() > 1 && marker.starts_with(' '))
}

/// `text.split(' ')`, which costs several times as much on such short parts.
pub struct SplitAtSpaces<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> SplitAtSpaces<'a> {
    #[inline]
    pub fn of(text: &'a str) -> Self {
        Self { text, at: 0 }
    }
}

impl<'a> Iterator for SplitAtSpaces<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        let end = bytes::find(self.text.as_bytes(), self.at, b' ').unwrap_or(self.text.len());
        self.text.get(std::mem::replace(&mut self.at, end + 1)..end)
    }
}

/// The words of a message that stay the same from run to run: those without digits, paths or addresses.
#[inline]
pub fn stable_words(text: &str) -> impl Iterator<Item = &str> {
    let is_kept = |byte: u8| !byte.is_ascii_punctuation() || byte == b'/';
    let words = SplitAtSpaces::of(text).map(move |word| {
        let end = word.bytes().rposition(is_kept).map_or(0, |last| last + 1);
        &word[word.bytes().position(is_kept).unwrap_or(0)..end]
    });
    words
        .filter(|word| !word.is_empty() && word.bytes().all(|b| b.is_ascii_alphabetic() || b == b'_'))
        .take(16)
}

/// `template` with each `{name}` replaced, or `None` if one has no value.
pub fn fill(template: &str, value: impl Fn(&str) -> Option<String>) -> Option<String> {
    let (mut filled, mut rest) = (String::new(), template);
    while let Some((before, (name, after))) =
        rest.split_once('{').and_then(|(before, tail)| Some((before, tail.split_once('}')?)))
    {
        let is_name = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        filled += before;
        filled += &if is_name { value(name)? } else { format!("{{{name}}}") };
        rest = after;
    }
    Some(filled + rest)
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: &[String]) -> String {
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

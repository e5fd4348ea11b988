//! Small helpers for reading and writing text, used by every stage.

pub mod parse;

/// The last component of a Unix or Windows path.
pub fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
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

/// The first `most` bytes or so of `text`, with an ellipsis if it was longer.
pub fn clipped(text: &str, most: usize) -> String {
    if text.len() <= most {
        text.to_owned()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(most)])
    }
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
pub fn cut<'a>(text: &'a str, marker: &str) -> Option<(&'a str, &'a str)> {
    let (bytes, marker) = (text.as_bytes(), marker.as_bytes());
    let at = bytes.windows(marker.len()).position(|window| window[0] == marker[0] && window == marker)?;
    Some((&text[..at], &text[at + marker.len()..]))
}

/// [`cut`] at the last occurrence.
pub fn cut_last<'a>(text: &'a str, marker: &str) -> Option<(&'a str, &'a str)> {
    let (bytes, marker) = (text.as_bytes(), marker.as_bytes());
    let at = bytes.windows(marker.len()).rposition(|window| window[0] == marker[0] && window == marker)?;
    Some((&text[..at], &text[at + marker.len()..]))
}

/// The words of a message that stay the same from run to run: those without digits, paths or addresses.
pub fn stable_words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(' ').map(|word| word.trim_matches(|c: char| c.is_ascii_punctuation() && c != '/'));
    words
        .filter(|word| !word.is_empty() && word.bytes().all(|b| b.is_ascii_alphabetic() || b == b'_'))
        .take(16)
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: &[String]) -> String {
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

//! Writes untrusted text into Markdown so that it stays text.
//!
//! Backslashes are not enough: trackers look for `@name` and `#123` after rendering. Only code is safe.

use crate::text::{clipped, is_disruptive};

/// `text` as a code span on one line.
pub fn code(text: &str, most: usize) -> String {
    let text = clipped(text.trim(), most).replace('`', "'").replace(is_disruptive, " ");
    if text.is_empty() { text } else { format!("`{text}`") }
}

/// The report's prose on one line. Its code spans stay, and any other word that could act becomes one.
pub fn prose(text: &str, most: usize) -> String {
    let text = clipped(text, most).replace(is_disruptive, " ");
    let mut out = String::new();
    let mut in_code = false;
    let mut push = |piece: &str, as_code: bool| {
        // Two spans that touched would read as one double backtick, so they are joined instead.
        if !piece.is_empty() && as_code != in_code {
            out.push('`');
            in_code = as_code;
        }
        out.push_str(piece);
    };
    for (index, part) in text.split('`').enumerate() {
        if index % 2 == 1 {
            push(part, true);
            continue;
        }
        for word in part.split_inclusive(' ') {
            let core = word.trim_end_matches([' ', '.', ',', ';', ':']);
            push(core, !is_inert(core));
            push(&word[core.len()..], false);
        }
    }
    if in_code {
        out.push('`');
    }
    out
}

/// Whether no tracker would take `word` for markup, a mention, a reference, an emoji or a link.
fn is_inert(word: &str) -> bool {
    let lower = word.to_ascii_lowercase();
    let plain = word
        .trim_end_matches(['%', ')'])
        .chars()
        .all(|c| c.is_alphanumeric() || "'\"(),.;-+/=?…’“”–×".contains(c));
    plain && !lower.contains("www.") && !lower.contains("gh-")
}

/// `lines` as a fenced block that none of them can close.
pub fn fenced(language: &str, lines: &str) -> String {
    let longest = lines.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!(
        "{fence}{language}\n{}\n{fence}\n",
        lines.trim_end().replace(|c| is_disruptive(c) && !matches!(c, '\n' | '\t'), " ")
    )
}

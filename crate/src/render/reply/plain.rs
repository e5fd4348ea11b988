//! Text for a mail or a ticket, where nothing is rendered.

use crate::text::is_disruptive;

/// `text` on one line, with nothing that a terminal or a mail program would act on.
pub fn line(text: &str) -> String {
    text.replace(|c: char| is_disruptive(c) || matches!(c, '\u{2028}' | '\u{2029}'), " ")
}

/// A line that is quoted or is to be copied.
pub fn indented(text: &str) -> String {
    format!("    {}", line(text))
}

/// The report's prose without its backticks. Code that would read as prose goes in quotation marks.
pub fn prose(text: &str) -> String {
    // An odd one is a log's own opening quote, as in `count > 0'.
    if text.matches('`').count() % 2 == 1 {
        return line(&text.replace('`', "'"));
    }
    let mut plain = String::new();
    for (index, part) in text.split('`').enumerate() {
        let needs_marks = part.contains(' ')
            || part.chars().all(char::is_lowercase)
            || !part.contains(char::is_alphanumeric);
        if index % 2 == 1 && needs_marks {
            plain += &format!("\"{part}\"");
        } else {
            plain += part;
        }
    }
    line(&plain)
}

/// `text` with a full stop, unless it has an ending.
pub fn sentence(text: &str) -> String {
    let text = text.trim_end_matches([' ', ':']);
    if text.ends_with(['.', '!', '?', '…']) { text.to_owned() } else { format!("{text}.") }
}

/// As many of the first sentences as fit in `most` bytes, if one does.
pub fn sentences_within(text: &str, most: usize) -> Option<String> {
    if text.len() <= most {
        return Some(text.to_owned());
    }
    let ends = text.match_indices(". ").map(|(at, _)| &text[..=at]);
    let whole =
        ends.take_while(|start| start.len() <= most).filter(|start| start.matches('"').count() % 2 == 0);
    whole.last().map(str::to_owned)
}

//! A line as words, with what only looks like words made opaque: paths, file names, identifiers and options.

use compact_str::CompactString;

use super::cut;
use crate::limits;

/// What stands for a token whose spelling does not matter.
pub const INTEGER: &str = "#";
pub const DECIMAL: &str = "#.#";
pub const ZERO: &str = "0";
pub const PATH: &str = "<path>";
pub const OPTION: &str = "<option>";

#[derive(Debug)]
pub struct Token<'a> {
    /// In lower case.
    pub word: CompactString,
    pub written: &'a str,
    /// The spaces and punctuation up to the next token.
    pub gap: &'a str,
}

impl Token<'_> {
    pub fn is_number(&self) -> bool {
        matches!(self.word.as_str(), INTEGER | DECIMAL | ZERO)
    }

    pub fn is_word(&self) -> bool {
        self.word.len() > 1 && self.word.chars().all(|c| c.is_alphabetic() || c == '\'')
    }
}

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut all = Vec::new();
    let mut rest = &text[start_of_token(text)..];
    while !rest.is_empty() && all.len() < limits::LINE_TOKENS {
        let (length, stand_in) = token_at(rest);
        let (written, after) = rest.split_at(length);
        let gap;
        (gap, rest) = after.split_at(start_of_token(after));
        match stand_in {
            Some(word) => all.push(Token { word: CompactString::const_new(word), written, gap }),
            None => push_words(written, gap, &mut all),
        }
    }
    all
}

fn start_of_token(text: &str) -> usize {
    let starts = |&(at, c): &(usize, char)| {
        c.is_alphanumeric()
            || (c == '-'
                && (at == 0 || text[..at].ends_with([' ', '\'', '"', '`']))
                && is_option(&text[at..]))
    };
    let first = text.char_indices().find(starts);
    match first {
        // A hyphen that joins two words starts no option.
        Some((0, '-')) if !text.starts_with("--") => 1,
        Some((at, _)) => at,
        None => text.len(),
    }
}

fn is_option(text: &str) -> bool {
    text.strip_prefix("--").unwrap_or(&text[1..]).starts_with(|c: char| c.is_ascii_lowercase())
}

/// The length of the token that starts `text`, and what stands for it if it is no word.
fn token_at(text: &str) -> (usize, Option<&'static str>) {
    let run = |is_in: fn(char) -> bool| text.find(|c| !is_in(c)).unwrap_or(text.len());
    let name = &text[..run(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '+' | '.' | '/'))];
    if text.starts_with('-') {
        return (name.len(), Some(OPTION));
    }
    let slashes = name.bytes().filter(|&byte| byte == b'/').count();
    if slashes > 1 || (slashes == 1 && name.trim_end_matches('.').contains('.')) {
        return (name.len(), Some(PATH));
    }
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        let number = name.trim_end_matches(['.', '-', '+', '/']);
        if number.bytes().all(|byte| byte.is_ascii_digit()) {
            return (number.len(), Some(if number == ZERO { ZERO } else { INTEGER }));
        }
        if number.bytes().all(|byte| byte.is_ascii_digit() || b".eEdD+-".contains(&byte)) {
            return (number.len(), Some(DECIMAL));
        }
    }
    let word = &text[..run(|c| c.is_alphanumeric() || matches!(c, '_' | '.' | '\'' | '’'))];
    let word = cut(word, "..").map_or(word, |(first, _)| first);
    (word.trim_end_matches(['.', '\'', '’']).len(), None)
}

/// `pkg.OutOfMemoryError` is four words, since the name of an exception is part of its message.
fn push_words<'a>(written: &'a str, gap: &'a str, all: &mut Vec<Token<'a>>) {
    if glog_level(written).is_some() {
        return all.push(Token { word: lower_case(&written[..1]), written, gap });
    }
    let class = written.rsplit('.').next().unwrap_or(written);
    let is_camel_case = class.starts_with(|c: char| c.is_ascii_uppercase())
        && class.bytes().all(|byte| byte.is_ascii_alphabetic());
    let mut rest = if is_camel_case && class.len() > 3 { class } else { written };
    while is_camel_case
        && let Some(hump) = rest
            .as_bytes()
            .windows(2)
            .position(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
        && rest.len() > hump + 2
    {
        let (part, after) = rest.split_at(hump + 1);
        all.push(Token { word: lower_case(part), written: part, gap: "" });
        rest = after;
    }
    all.push(Token { word: lower_case(rest), written: rest, gap });
}

/// The level in glog's first word, which has the date attached: `W0304`.
pub fn glog_level(word: &str) -> Option<u8> {
    let &[level @ (b'I' | b'W' | b'E' | b'F'), b'0' | b'1', _, _, b'0'..=b'9'] = word.as_bytes() else {
        return None;
    };
    Some(level)
}

fn lower_case(word: &str) -> CompactString {
    if word.is_ascii() {
        let mut word = CompactString::new(word);
        word.make_ascii_lowercase();
        return word;
    }
    word.chars().map(|c| if c == '’' { '\'' } else { c.to_ascii_lowercase() }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> String {
        tokens(text).iter().map(|token| token.word.as_str()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn hides_what_only_looks_like_words() {
        assert_eq!(words("wrote /run/failed/error.log and error.txt"), "wrote <path> and error.txt");
        assert_eq!(
            words("set --fail-fast, max_error=1e-5 in 0 of 12"),
            "set <option> max_error #.# in 0 of #"
        );
    }

    #[test]
    fn finds_the_words_that_are_joined() {
        assert_eq!(words("java.lang.OutOfMemoryError: Can’t"), "out of memory error can't");
        assert_eq!(words("--- Input/output error...non-zero NaN"), "input output error non zero nan");
    }
}

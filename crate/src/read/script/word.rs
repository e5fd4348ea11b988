//! One word of a shell command: its quotes, its variables and its place in the script.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::limits;

/// Where a value is written, so that an edit can change it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spot {
    pub line: u64,
    /// Its bytes in the script.
    pub range: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Word {
    /// As it is written.
    pub raw: String,
    /// As the command gets it. `None` if that depends on something outside the script.
    pub value: Option<String>,
    pub line: u64,
    pub(super) start: usize,
}

impl Word {
    /// Its value, or else how it is written.
    pub fn text(&self) -> &str {
        self.value.as_ref().unwrap_or(&self.raw)
    }

    /// Whether no variable or substitution has a part in it.
    pub fn is_literal(&self) -> bool {
        !self.raw.contains(['$', '`'])
    }

    /// Where `value` stands in it, straight after `lead`.
    pub fn spot(&self, lead: &str, value: &str) -> Option<Spot> {
        if !self.is_literal() || self.raw.contains('\n') {
            return None;
        }
        let start = self.start + self.raw.rfind(&format!("{lead}{value}"))? + lead.len();
        Some(Spot { line: self.line, range: start..start + value.len() })
    }
}

/// The variables whose values the script itself settles.
#[derive(Default)]
pub struct Variables {
    values: FxHashMap<String, String>,
    /// `A=$A$A` doubles with each line, so all expansions share one budget.
    expanded_bytes: usize,
}

impl Variables {
    pub fn set(&mut self, name: &str, value: Option<&str>) {
        match value {
            Some(value) => self.values.insert(name.to_owned(), value.to_owned()),
            None => self.values.remove(name),
        };
    }

    fn get(&mut self, name: &str) -> Option<&str> {
        let value = self.values.get(name)?;
        self.expanded_bytes = self.expanded_bytes.saturating_add(value.len());
        (self.expanded_bytes <= limits::EXPANDED_BYTES).then_some(value)
    }
}

/// A word that has been read from the start of a text.
pub struct Scanned {
    pub length: usize,
    pub value: Option<String>,
    /// Whether a variable outside quotes may have made several words of it.
    pub is_splittable: bool,
}

pub fn scan(text: &str, variables: &mut Variables) -> Scanned {
    let (mut value, mut is_known, mut is_splittable) = (String::new(), true, false);
    let (mut rest, mut is_quoted) = (text, false);
    while let Some(next) = rest.chars().next() {
        let after = &rest[next.len_utf8()..];
        rest = match next {
            '"' => {
                is_quoted = !is_quoted;
                after
            }
            '\'' if !is_quoted => {
                let (quoted, after) = after.split_once('\'').unwrap_or((after, ""));
                value += quoted;
                after
            }
            '\\' => {
                let escaped = after.chars().next();
                if is_quoted && escaped.is_some_and(|c| !"$`\"\\\n".contains(c)) {
                    value.push('\\');
                }
                value.extend(escaped.filter(|&c| c != '\n'));
                &after[escaped.map_or(0, char::len_utf8)..]
            }
            '`' => {
                is_known = false;
                after.split_once('`').map_or("", |(_, after)| after)
            }
            '$' => {
                let (name, after) = expansion(after);
                match variables.get(name) {
                    Some(known) => value += known,
                    None => is_known = false,
                }
                is_splittable |= !is_quoted;
                after
            }
            // An array.
            '(' if !is_quoted && value.ends_with('=') => {
                is_known = false;
                past_brackets(rest, '(', ')')
            }
            _ if !is_quoted && (next.is_ascii_whitespace() || ";&|<>()".contains(next)) => break,
            _ => {
                value.push(next);
                after
            }
        };
    }
    Scanned { length: text.len() - rest.len(), value: is_known.then_some(value), is_splittable }
}

pub fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// What a `$` expands, and the text after it. Anything but a plain variable has a name that none has.
fn expansion(text: &str) -> (&str, &str) {
    if text.starts_with('(') {
        return ("", past_brackets(text, '(', ')'));
    }
    if text.starts_with('{') {
        let after = past_brackets(text, '{', '}');
        return (text[1..text.len() - after.len()].trim_end_matches('}'), after);
    }
    text.split_at(text.find(|c| !is_name_char(c)).unwrap_or(text.len()))
}

/// The text after the bracket that closes the one at its start.
fn past_brackets(text: &str, open: char, close: char) -> &str {
    let mut depth = 0;
    for (at, c) in text.char_indices() {
        depth += i32::from(c == open) - i32::from(c == close);
        if depth == 0 {
            return &text[at + 1..];
        }
    }
    ""
}

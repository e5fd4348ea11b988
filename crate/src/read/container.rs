//! Takes a log out of the JSON or HTML that it was saved in. Each line keeps its number in the file.

use crate::evidence::JSON_LOG_KEYS;
use crate::limits;
use crate::text::without_entities;

/// Where a notebook puts a cell's output.
const NOTEBOOK_KEYS: &[&str] = &["text", "traceback"];
const ENTITIES: [&str; 6] = ["&quot;", "&#x27;", "&#39;", "&lt;", "&gt;", "&amp;"];
const ENTITY_BYTES: usize = 10;

/// What it gives is the same for any chunking.
#[derive(Clone)]
pub enum Container {
    Notebook(JsonStrings),
    /// One on each line. Other lines are output as it is. `None` is the start of a line.
    Records {
        strings: JsonStrings,
        is_in_record: Option<bool>,
    },
    /// With the end of the last chunk, where that may be half an entity.
    Html(String),
}

impl Container {
    /// What a file that starts with `head` is saved in, if anything.
    pub fn of(head: &str) -> Option<Self> {
        let first = head.trim_start().lines().next()?;
        let has_key = |text: &str, key: &str| text.contains(&format!("\"{key}\":"));
        if first.starts_with('{') && has_key(head, "cells") && has_key(head, "cell_type") {
            return Some(Self::Notebook(JsonStrings::under(NOTEBOOK_KEYS)));
        }
        let is_record =
            |line: &str| line.starts_with('{') && JSON_LOG_KEYS.iter().any(|key| has_key(line, key));
        // The first line and the last may be cut short.
        if 2 * head.lines().filter(|line| is_record(line)).count() >= head.lines().count() {
            return Some(Self::Records { strings: JsonStrings::under(JSON_LOG_KEYS), is_in_record: None });
        }
        // Valgrind's XML is read as such.
        let is_escaped = ENTITIES.iter().any(|entity| head.contains(entity)) && !head.contains("<frame>");
        is_escaped.then(|| Self::Html(String::new()))
    }

    /// Appends the log's part of `text` to `log`.
    pub fn unpack(&mut self, text: &str, is_last: bool, log: &mut String) {
        match self {
            Self::Notebook(strings) => strings.unpack(text, log),
            Self::Records { strings, is_in_record } => {
                for piece in text.split_inclusive('\n') {
                    if *is_in_record.get_or_insert(piece.starts_with('{')) {
                        strings.unpack(piece, log);
                    } else {
                        log.push_str(piece);
                    }
                    is_in_record.take_if(|_| piece.ends_with('\n'));
                }
            }
            Self::Html(held) => {
                held.push_str(text);
                let open = held.rfind('&').filter(|&at| !is_last && held.len() - at < ENTITY_BYTES);
                let whole: String = held.drain(..open.unwrap_or(held.len())).collect();
                for line in whole.split_inclusive('\n') {
                    let (text, end) = line.split_at(line.trim_end_matches('\n').len());
                    log.extend([&without_entities(text).replace('\n', "\r"), end]);
                }
            }
        }
    }
}

/// Finds the strings under some keys. A whole parser would need the whole document, and would lose its lines.
#[derive(Clone)]
pub struct JsonStrings {
    keys: &'static [&'static str],
    /// The string being read, or else the last one, with its quotes.
    literal: String,
    is_in_string: bool,
    is_escaped: bool,
    is_wanted: bool,
}

impl JsonStrings {
    fn under(keys: &'static [&'static str]) -> Self {
        Self { keys, literal: String::new(), is_in_string: false, is_escaped: false, is_wanted: false }
    }

    fn unpack(&mut self, text: &str, log: &mut String) {
        for c in text.chars() {
            if self.is_in_string && c != '\n' {
                self.read_in_string(c);
                continue;
            }
            // Only what follows a string shows whether it was a key.
            if c == ':' {
                self.is_wanted = self.keys.contains(&self.literal.trim_matches('"'));
                self.literal.clear();
            } else if c != ' ' && !self.literal.is_empty() {
                self.hand_on(log);
            }
            match c {
                '"' => (self.is_in_string, self.literal) = (true, c.into()),
                '\n' => log.push(c),
                _ => {}
            }
        }
    }

    fn read_in_string(&mut self, c: char) {
        let is_escaped = std::mem::take(&mut self.is_escaped);
        self.is_escaped = c == '\\' && !is_escaped;
        self.is_in_string = c != '"' || is_escaped;
        if self.literal.len() < limits::JSON_STRING_BYTES {
            self.literal.push(c);
        }
    }

    fn hand_on(&mut self, log: &mut String) {
        if self.is_wanted {
            // One that is cut short is still worth reading, escapes and all.
            let text: String =
                serde_json::from_str(&self.literal).unwrap_or_else(|_| self.literal[1..].to_owned());
            log.push_str(&text.replace('\n', "\r"));
        }
        self.literal.clear();
        (self.is_in_string, self.is_escaped) = (false, false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unpacked(text: &str) -> String {
        let (mut container, mut log) = (Container::of(text).unwrap(), String::new());
        for c in text.chars() {
            container.unpack(&c.to_string(), false, &mut log);
        }
        container.unpack("", true, &mut log);
        log
    }

    #[test]
    fn keeps_each_line_in_its_place() {
        let records =
            "{\"log\":\"a \\\"b\\\": c\\n\",\"stream\":\"stderr\"}\n{\"time\":1,\"log\":\"\\u003cd\"}\n";
        assert_eq!(unpacked(records), "a \"b\": c\r\n<d\n");
        let notebook = "{\"cells\": [{\"cell_type\": \"code\", \"source\": [\"x\"],\n\"text\": [\n\"a\\n\",\n\"b\"\n], \"name\": \"c\"}]}";
        assert_eq!(unpacked(notebook), "\n\na\r\nb\n");
        assert_eq!(unpacked("File &quot;a&quot;&#10;in &lt;b&gt; &\nc"), "File \"a\"\rin <b> &\nc");
    }
}

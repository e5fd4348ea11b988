//! A regular expression in a TOML file, compiled when first used.

use std::sync::OnceLock;

use regex_lite::{Captures, Regex};
use serde::Deserialize;

/// Most logs need only a few of the hundreds of patterns, so none is compiled at start-up.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub struct Pattern {
    pub source: String,
    compiled: OnceLock<Result<Regex, regex_lite::Error>>,
}

impl From<String> for Pattern {
    fn from(source: String) -> Self {
        Self { source, compiled: OnceLock::new() }
    }
}

impl Pattern {
    pub fn regex(&self) -> Result<&Regex, &regex_lite::Error> {
        self.compiled.get_or_init(|| Regex::new(&self.source)).as_ref()
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.regex().is_ok_and(|regex| regex.is_match(text))
    }

    pub fn captures<'a>(&self, text: &'a str) -> Option<Captures<'a>> {
        self.regex().ok()?.captures(text)
    }

    /// The named groups that took part in a match. `rank2` counts as `rank`, since names cannot repeat.
    pub fn fields<'a>(&'a self, text: &'a str) -> Option<impl Iterator<Item = (&'a str, &'a str)>> {
        let captures = self.captures(text)?;
        let names = self.regex().ok()?.capture_names().enumerate();
        Some(names.filter_map(move |(index, name)| {
            let value = captures.get(index)?.as_str().trim();
            (!value.is_empty()).then_some((name?.trim_end_matches(|c: char| c.is_ascii_digit()), value))
        }))
    }
}

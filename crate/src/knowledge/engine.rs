//! Runs one regular expression.
//!
//! `regex-lite` is small and starts at once, but takes hundreds of instructions for each byte. With the
//! `fast-regex` feature, a pattern that turns out to be busy is compiled again by `regex`.

use std::ops::Range;
use std::sync::Arc;

use super::literal::{leading_literals, required_literals};
use crate::text::cut;

/// Where each group of a match lies.
pub type Spans = Arc<[Option<Range<usize>>]>;

#[derive(Debug)]
pub struct Engine {
    small: regex_lite::Regex,
    #[cfg(feature = "fast-regex")]
    fast: fast::Fast,
    /// Every match holds one of these.
    required: Option<Vec<String>>,
    /// Every match starts with one of these.
    leading: Option<Vec<String>>,
}

impl Engine {
    pub fn new(source: &str) -> Result<Self, regex_lite::Error> {
        Ok(Self {
            small: regex_lite::Regex::new(source)?,
            #[cfg(feature = "fast-regex")]
            fast: fast::Fast::default(),
            required: required_literals(source, 1),
            leading: leading_literals(source),
        })
    }

    pub fn group_names(&self) -> impl Iterator<Item = Option<&str>> {
        self.small.capture_names()
    }

    /// A quick test that nearly all texts without a match fail.
    pub fn may_match(&self, text: &str) -> bool {
        self.required.as_ref().is_none_or(|all| all.iter().any(|literal| cut(text, literal).is_some()))
    }

    pub fn search(&self, text: &str) -> Option<Spans> {
        let first =
            |all: &Vec<String>| all.iter().filter_map(|literal| Some(cut(text, literal)?.0.len())).min();
        let start = self.leading.as_ref().map_or(Some(0), first)?;
        #[cfg(feature = "fast-regex")]
        if let Some(fast) = self.fast.worth_using(self.small.as_str(), &text[start..]) {
            let groups = fast.captures_at(text.as_bytes(), start)?;
            return Some(groups.iter().map(|group| Some(group?.range())).collect());
        }
        Some(self.small.captures_at(text, start)?.iter().map(|group| Some(group?.range())).collect())
    }
}

#[cfg(feature = "fast-regex")]
mod fast {
    use std::sync::OnceLock;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use regex::bytes::{Regex, RegexBuilder};

    /// Searching this much with the small engine takes about as long as compiling for the fast one.
    pub const BUSY_BYTES: usize = 4 << 10;

    #[derive(Debug, Default)]
    pub struct Fast {
        searched: AtomicUsize,
        regex: OnceLock<Option<Regex>>,
    }

    impl Fast {
        /// The two engines agree only on ASCII, since this one is built without Unicode's tables.
        pub fn worth_using(&self, source: &str, text: &str) -> Option<&Regex> {
            let is_busy = || self.searched.fetch_add(text.len(), Ordering::Relaxed) + text.len() > BUSY_BYTES;
            (text.is_ascii() && (self.regex.get().is_some() || is_busy())).then_some(())?;
            self.regex.get_or_init(|| RegexBuilder::new(source).unicode(false).build().ok()).as_ref()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::knowledge::builtin;

    #[test]
    fn every_short_cut_finds_what_the_plain_engine_finds() {
        let examples = builtin().rules.iter().flat_map(|rule| &rule.example).flat_map(|text| text.lines());
        let others: Vec<_> = examples.step_by(16).collect();
        for rule in &builtin().rules {
            let own = rule.example.iter().flat_map(|text| text.lines());
            let texts: Vec<_> =
                own.flat_map(|line| [line.into(), format!("é{line}"), format!("x {line} é")]).collect();
            for pattern in rule.patterns() {
                let engine = Engine::new(&pattern.source).unwrap();
                #[cfg(feature = "fast-regex")]
                engine.fast.worth_using(&pattern.source, &" ".repeat(2 * fast::BUSY_BYTES));
                for text in texts.iter().map(String::as_str).chain(others.iter().copied()) {
                    let plain = engine.small.captures(text);
                    let plain = plain.map(|groups| groups.iter().map(|group| Some(group?.range())).collect());
                    let found = engine.search(text).filter(|_| engine.may_match(text));
                    assert_eq!(found, plain, "{} in {text}", pattern.source);
                }
            }
        }
    }
}

//! Runs one regular expression.
//!
//! `regex-lite` is small and starts at once, but takes hundreds of instructions for each byte. With the
//! `fast-regex` feature, a pattern that turns out to be busy is compiled again, for the engines in `fast`.

use std::ops::Range;
use std::sync::Arc;

#[cfg(feature = "fast-regex")]
use super::fast;

/// Where each group of a match lies.
pub type Spans = Arc<[Option<Range<usize>>]>;

#[derive(Debug)]
pub struct Engine {
    small: regex_lite::Regex,
    #[cfg(feature = "fast-regex")]
    fast: fast::Fast,
}

impl Engine {
    pub fn new(source: &str) -> Result<Self, regex_lite::Error> {
        Ok(Self {
            small: regex_lite::Regex::new(source)?,
            #[cfg(feature = "fast-regex")]
            fast: fast::Fast::default(),
        })
    }

    pub fn group_names(&self) -> impl Iterator<Item = Option<&str>> {
        self.small.capture_names()
    }

    /// The first match from `start` on.
    pub fn search(&self, text: &str, start: usize) -> Option<Spans> {
        #[cfg(feature = "fast-regex")]
        if let Some(fast) = self.fast.worth_using(self.small.as_str(), &text[start..])
            && let Ok(found) = fast.search(text, start)
        {
            return found;
        }
        Some(self.small.captures_at(text, start)?.iter().map(|group| Some(group?.range())).collect())
    }

    /// Takes the pattern for a busy one from now on.
    #[cfg(test)]
    pub fn make_busy(&self) {
        #[cfg(feature = "fast-regex")]
        self.fast.worth_using(self.small.as_str(), &" ".repeat(2 * fast::BUSY_BYTES));
    }
}

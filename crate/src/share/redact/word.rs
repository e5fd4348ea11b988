//! A line as words. A word is a run of letters, digits, `_`, `-` and `.`: a host, a file name, a version.

use std::ops::Range;

/// One word, and a way to look around it.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    line: &'a str,
    pub start: usize,
    pub end: usize,
}

fn is_inner(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-' | '.')
}

fn is_edge(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The words of `line`, in order.
pub fn words(line: &str) -> impl Iterator<Item = Word<'_>> {
    std::iter::successors(Word::first_from(line, 0), Word::next)
}

impl<'a> Word<'a> {
    fn first_from(line: &'a str, from: usize) -> Option<Self> {
        let start = from + line[from..].find(is_edge)?;
        let run = line[start..].split(|c| !is_inner(c)).next()?;
        Some(Self { line, start, end: start + run.trim_end_matches(['-', '.']).len() })
    }

    pub fn next(&self) -> Option<Self> {
        Self::first_from(self.line, self.end)
    }

    pub fn previous(&self) -> Option<Self> {
        let head = self.before().trim_end_matches(|c| !is_edge(c));
        let run = head.rsplit(|c| !is_inner(c)).next()?.trim_start_matches(['-', '.']);
        (!run.is_empty()).then(|| Self { line: self.line, start: head.len() - run.len(), end: head.len() })
    }

    pub fn text(&self) -> &'a str {
        &self.line[self.range()]
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }

    /// All of the line before the word.
    pub fn before(&self) -> &'a str {
        &self.line[..self.start]
    }

    /// All of the line after the word.
    pub fn after(&self) -> &'a str {
        &self.line[self.end..]
    }

    /// What separates the word from the next.
    pub fn gap(&self) -> &'a str {
        self.after().split(is_edge).next().unwrap_or_default()
    }

    /// Whether the word before is one of `any`, in either case.
    pub fn follows(&self, any: &[&str]) -> bool {
        self.previous().is_some_and(|word| any.iter().any(|one| one.eq_ignore_ascii_case(word.text())))
    }

    /// The words before this one, nearest first.
    pub fn earlier(&self) -> impl Iterator<Item = Self> + use<'a> {
        std::iter::successors(self.previous(), Self::previous)
    }

    /// Whether the word is a component of a path.
    pub fn in_path(&self) -> bool {
        self.before().trim_end_matches('.').ends_with(['/', '\\']) || self.after().starts_with(['/', '\\'])
    }
}

/// Whether `text` is one or more decimal digits.
pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// How many decimal digits `text` starts with.
pub fn leading_digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

pub fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// `scratch` for `scratch01`.
pub fn stem(text: &str) -> &str {
    text.trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, '-' | '_'))
}

/// Whether `text` is hexadecimal digits alone.
pub fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

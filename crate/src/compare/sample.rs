//! What was kept of a run's logs, or one of its documents, as rows that are grouped by their shapes.

use rustc_hash::FxHashMap;

use super::token::{Sort, Token, hash, hash_without_digits, mix, tokens};
use super::words::{LOG_LEVELS, is_in};
use crate::job::{Document, Job};
use crate::limits;
use crate::read::origin::display_text;
use crate::report::{FileRole, Span};

/// What one process printed on one line, without its prefixes.
pub struct Row {
    pub at: Span,
    pub text: String,
    pub tokens: Vec<Token>,
    /// Its index in [`Sample::groups`].
    pub group: usize,
    /// Whether it comes after the part of its file that was not kept.
    pub is_after_gap: bool,
}

/// The rows that differ only in their values.
pub struct Group {
    pub shape: u64,
    pub rows: Vec<usize>,
}

#[derive(Default)]
pub struct Sample {
    pub rows: Vec<Row>,
    /// In order of first occurrence.
    pub groups: Vec<Group>,
    by_shape: FxHashMap<u64, usize>,
    /// The first row whose prefix names a host, and that host.
    pub host: Option<(usize, String)>,
}

impl Sample {
    pub fn of_logs(job: &Job) -> Self {
        let mut sample = Self::default();
        for (index, file) in job.files.iter().enumerate().filter(|(_, file)| file.record.is_none()) {
            let (mut splitter, gap_end) = (file.kept.splitter(), file.kept.gap_end());
            for (number, raw) in file.kept.lines() {
                splitter.split(number, raw, |line| {
                    let next = sample.rows.len();
                    sample.push(
                        Span::line(index, number),
                        line.text,
                        gap_end.is_some_and(|end| number >= end),
                    );
                    if sample.host.is_none() && sample.rows.len() > next {
                        sample.host = line.labels.host.map(|host| (next, host.to_owned()));
                    }
                });
            }
        }
        sample
    }

    pub fn of_document(document: &Document) -> Self {
        let mut sample = Self::default();
        for (number, line) in (1..).zip(document.text.lines()) {
            let text = display_text(line).split_whitespace().collect::<Vec<_>>().join(" ");
            // A directive has no space after its `#`.
            let is_comment = text.starts_with("# ")
                || text.starts_with("##")
                || (text.starts_with('#') && document.role != FileRole::Script);
            if !is_comment {
                sample.push(Span::line(0, number), &text, false);
            }
        }
        sample
    }

    fn push(&mut self, at: Span, text: &str, is_after_gap: bool) {
        let tokens = tokens(text);
        if tokens.is_empty() || self.rows.len() == limits::COMPARED_LINES {
            return;
        }
        // A date has more tokens in one locale than in another.
        let mut shapes: Vec<_> = tokens.iter().map(|token| (token.shape, token.sort.is_fleeting())).collect();
        shapes.dedup_by(|next, last| next.1 && last.1);
        let shape = shapes.iter().fold(3, |shape, token| mix(shape, token.0));
        let group = *self.by_shape.entry(shape).or_insert(self.groups.len());
        if group == self.groups.len() {
            self.groups.push(Group { shape, rows: Vec::new() });
        }
        self.groups[group].rows.push(self.rows.len());
        self.rows.push(Row { at, text: text.to_owned(), tokens, group, is_after_gap });
    }

    /// The index of the group with this shape.
    pub fn find(&self, shape: u64) -> Option<usize> {
        self.by_shape.get(&shape).copied()
    }

    pub fn first_of(&self, group: usize) -> &Row {
        &self.rows[self.groups[group].rows[0]]
    }

    pub fn rows_of(&self, group: usize) -> impl Iterator<Item = &Row> {
        self.groups[group].rows.iter().map(|&row| &self.rows[row])
    }
}

impl Row {
    /// Empty past the last token.
    pub fn token(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &self.text[token.range.clone()])
    }

    /// What stands between a token and the one before.
    pub fn gap_before(&self, at: usize) -> &str {
        let start = self.tokens.get(at.wrapping_sub(1)).map_or(0, |token| token.range.end);
        &self.text[start..self.tokens.get(at).map_or(self.text.len(), |token| token.range.start)]
    }

    /// Whether the token is the value in `name = value`, `name: value` or `name ... value`.
    pub fn is_assigned(&self, at: usize) -> bool {
        (1..self.tokens.len()).contains(&at)
            && (self.gap_before(at).contains(['=', ':']) || self.gap_before(at).contains(".."))
            && matches!(self.tokens[at - 1].sort, Sort::Word | Sort::Name)
            && !is_in(LOG_LEVELS, self.token(at - 1))
    }

    /// Whether the token is a word that tells this kind of line from others.
    pub fn is_telling(&self, at: usize) -> bool {
        matches!(self.tokens[at].sort, Sort::Word | Sort::Name) && !is_in(LOG_LEVELS, self.token(at))
    }

    pub fn telling_words(&self) -> usize {
        (0..self.tokens.len()).filter(|&at| self.is_telling(at)).count()
    }

    /// The same for rows that differ only in times and addresses.
    pub fn content(&self) -> u64 {
        let lasting = (0..self.tokens.len()).filter(|&at| !self.tokens[at].sort.is_fleeting());
        lasting.map(|at| hash(self.token(at))).fold(4, mix)
    }
}

/// The same for messages that differ only in numbers. Zero stays apart, since `0 errors` is no complaint.
pub fn wording(text: &str) -> u64 {
    let part = |token: &Token| match (token.sort, &text[token.range.clone()]) {
        (Sort::Number, "0") => 1,
        (Sort::Number, number) if number.contains(|c: char| c.is_ascii_digit()) => 2,
        (_, word) => hash_without_digits(word),
    };
    tokens(text).iter().filter(|token| !token.sort.is_fleeting()).map(part).fold(5, mix)
}

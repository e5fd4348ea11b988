//! What was kept of a run's logs, or one of its documents, as rows that are grouped by their shapes.

use rustc_hash::FxHashMap;

use super::modules::Lists;
use super::stamps::Stamps;
use super::token::{Sort, Token, hash, mix, tokens};
use super::words::{LOG_LEVELS, SESSION, is_in};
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
    /// Whether it is of the output of `module list`.
    pub lists_modules: bool,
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
    pub stamps: Stamps,
    /// Whether it is of a script or an input, where nothing is measured.
    pub is_written: bool,
    /// Whether a part of a log was left out.
    pub is_partial: bool,
    lists: Lists,
}

impl Sample {
    pub fn of_logs(job: &Job) -> Self {
        let mut sample = Self { stamps: Stamps::of(job), ..Self::default() };
        let logs = || job.files.iter().enumerate().filter(|(_, file)| file.record.is_none());
        let counts: Vec<_> = logs().map(|(_, file)| file.kept.count()).collect();
        let total: usize = counts.iter().sum();
        for ((index, file), count) in logs().zip(counts) {
            // Each log has its share of the cap, and each of its ends has half of that.
            let room =
                count as u64 * limits::COMPARED_LINES as u64 / total.max(limits::COMPARED_LINES) as u64;
            let first_skipped = room as usize / 2;
            let middle = first_skipped..first_skipped + count - room as usize;
            let (mut splitter, gap_end, mut next) = (file.kept.splitter(), file.kept.gap_end(), 0);
            sample.is_partial |= !middle.is_empty() || gap_end.is_some() || file.has_gaps;
            for (number, raw) in file.kept.lines() {
                splitter.split(number, raw, |line| {
                    let is_after_gap = gap_end.is_some_and(|end| number >= end)
                        || (!middle.is_empty() && next >= middle.end);
                    let row = sample.rows.len();
                    if !middle.contains(&next) && !is_of_session(line.text) {
                        sample.push(Span::line(index, number), line.text, is_after_gap);
                    }
                    if sample.host.is_none() && sample.rows.len() > row {
                        sample.host = line.labels.host.map(|host| (row, host.to_owned()));
                    }
                    next += 1;
                });
            }
        }
        sample
    }

    pub fn of_document(document: &Document) -> Self {
        let mut sample = Self { is_written: true, ..Self::default() };
        for (number, line) in (1..).zip(document.text.lines().take(limits::COMPARED_LINES)) {
            let text = display_text(line).split_whitespace().collect::<Vec<_>>().join(" ");
            // `#SBATCH`, `#$` and `#flux:` are directives.
            let is_remark = |rest: &str| {
                rest.starts_with(|c: char| " #".contains(c) || c.is_lowercase()) && !rest.starts_with("flux:")
            };
            if !text
                .strip_prefix('#')
                .is_some_and(|rest| document.role != FileRole::Script || is_remark(rest))
            {
                sample.push(Span::line(0, number), &text, false);
            }
        }
        sample
    }

    fn push(&mut self, at: Span, text: &str, is_after_gap: bool) {
        let tokens = tokens(text);
        if tokens.is_empty() {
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
        let mut row = Row { at, text: text.to_owned(), tokens, group, is_after_gap, lists_modules: false };
        row.lists_modules = !self.is_written && self.lists.include(&row);
        self.stamps.note(&row);
        self.rows.push(row);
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

    /// Whether it is `NAME=value`, perhaps after `export`.
    pub fn sets_variable(&self) -> bool {
        variable(&self.text).is_some()
    }

    /// The same for rows that differ only in times and addresses.
    pub fn content(&self) -> u64 {
        let lasting = (0..self.tokens.len()).filter(|&at| !self.tokens[at].sort.is_fleeting());
        lasting.map(|at| hash(self.token(at))).fold(4, mix)
    }
}

/// The name in a line of `env`, of `export -p` or of a script.
fn variable(line: &str) -> Option<&str> {
    let (start, _) = line.split_once('=')?;
    let name = start.trim_start_matches("export ").trim_start_matches("declare -x ");
    let is_name = name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
    (is_name && name.len() > 1).then_some(name)
}

/// Whether the line gives a variable of the login from which the job was submitted.
fn is_of_session(line: &str) -> bool {
    variable(line).and_then(|name| name.split('_').next()).is_some_and(|word| is_in(SESSION, word))
}

//! The numbers read from one file. It is bounded by how much text the sampler picks.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Time;
use crate::knowledge::Measure;
use crate::report::Rank;

#[derive(Default)]
pub struct Readings {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    pub(super) text: String,
    pub(super) by_key: FxHashMap<u64, usize>,
}

/// The numbers that have one name in one kind of line.
pub struct Column {
    pub name: String,
    pub measure: Measure,
    pub label: Label,
    pub unit: String,
    /// What a counter counts up to.
    pub total: Option<f64>,
    /// The first line that names it, if it is in a table, and where that is kept.
    pub heading: Option<(u64, Range<usize>)>,
    /// Each value, after the index of its row.
    pub values: Vec<(usize, f64)>,
}

/// How a column came by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Named,
    /// It counts things, such as `gene 3/20`, which need not follow from one another as steps do.
    Items,
    /// It is a whole number with no name, at the start of its line.
    Leading,
    /// It is in a table with no heading.
    Unnamed,
    /// It is in a table that has no counter.
    Listed,
}

/// A line with numbers, or one update of a progress bar.
pub struct Row {
    pub line: u64,
    /// Where it is kept.
    pub text: Range<usize>,
    /// Rows with the same have no unread text between them.
    pub stretch: u32,
    /// The rank that labels it. What looks like one may be a counter.
    pub author: Option<Rank>,
    pub time: Option<Time>,
    /// The last two counters as of this row, the newer first.
    pub counts: [Option<Count>; 2],
}

#[derive(Clone, Copy, Debug)]
pub struct Count {
    pub column: usize,
    pub value: f64,
}

impl Column {
    pub(super) fn new(name: &str, measure: Measure, label: Label) -> Self {
        let (unit, total, heading, values) = Default::default();
        Self { name: name.to_owned(), measure, label, unit, total, heading, values }
    }

    /// Stands for the lines themselves.
    pub fn of_lines() -> Self {
        Self::new("line", Measure::Ignored, Label::Unnamed)
    }

    /// Whether the log itself says what it is.
    pub fn is_named(&self) -> bool {
        matches!(self.label, Label::Named | Label::Items)
    }

    pub fn counts_items(&self) -> bool {
        self.label == Label::Items
    }

    pub fn is_listed(&self) -> bool {
        self.label == Label::Listed
    }
}

impl Row {
    pub fn count_of(&self, column: usize) -> Option<f64> {
        self.counts.iter().flatten().find(|count| count.column == column).map(|count| count.value)
    }
}

impl Readings {
    pub fn text(&self, kept: &Range<usize>) -> &str {
        &self.text[kept.clone()]
    }

    pub fn bytes_read(&self) -> usize {
        self.text.len()
    }

    pub(super) fn keep(&mut self, line: &str) -> Range<usize> {
        self.text.push_str(line);
        self.text.len() - line.len()..self.text.len()
    }

    pub(super) fn column(&mut self, key: u64, make: &dyn Fn() -> Column) -> usize {
        *self.by_key.entry(key).or_insert_with(|| {
            self.columns.push(make());
            self.columns.len() - 1
        })
    }

    pub(super) fn add(&mut self, row: Row, values: &mut dyn Iterator<Item = (Option<usize>, f64)>) {
        for (column, value) in values {
            if let Some(column) = column {
                self.columns[column].values.push((self.rows.len(), value));
            }
        }
        self.rows.push(row);
    }
}

//! One row of a table, and which words of a heading name its numbers.

use std::hash::Hasher;
use std::ops::Range;

use super::numbers::Number;
use super::readings::{Column, Label, Readings};
use crate::knowledge::{Measure, Measures};
use crate::text::KeyHasher;

/// A row may have this many words before its first number, and in one place among the rest.
const LABEL_WORDS: usize = 2;
/// With fewer numbers, a line that has words is prose.
const NUMBERS_BESIDE_WORDS: usize = 3;
/// A table's counters are among its first columns.
const COUNTER_COLUMNS: usize = 3;

#[derive(Clone)]
pub struct Heading {
    pub line: u64,
    /// Where the readings keep it, and where its prefixes end.
    pub text: Range<usize>,
    pub start: usize,
}

pub struct Cells<'a> {
    pub number: u64,
    pub line: &'a str,
    /// Where its prefixes end.
    pub start: usize,
    pub numbers: &'a [Number],
}

impl Cells<'_> {
    /// Whether the line is numbers and little else.
    pub fn is_row(&self) -> bool {
        let Self { line, start, numbers, .. } = *self;
        let is_bare = !line[start..].trim_ascii_start().starts_with(|c: char| c.is_ascii_alphabetic());
        let (mut from, mut worded) = (start, 0);
        for (index, number) in numbers.iter().enumerate() {
            let gap = &line[from..number.bytes.start];
            from = number.bytes.end;
            if number.total.is_some() && index > 0 && (numbers[0].total.is_none() || !is_bare) {
                return false;
            }
            if !gap.bytes().any(|byte| byte.is_ascii_alphabetic()) {
                continue;
            }
            worded += usize::from(index > 0);
            let is_named = gap.contains('=') || (index > 0 && gap.trim_ascii_end().ends_with(':'));
            if is_named || worded > 1 || gap.split_ascii_whitespace().count() > LABEL_WORDS {
                return false;
            }
        }
        numbers.len() >= if is_bare && worded == 0 { 2 } else { NUMBERS_BESIDE_WORDS + worded }
    }

    fn label(&self) -> &str {
        &self.line[self.start..self.numbers[0].bytes.start]
    }

    pub fn has_label(&self) -> bool {
        self.label().bytes().any(|byte| byte.is_ascii_alphabetic())
    }

    pub fn columns_under(
        &self,
        heading: Option<&Heading>,
        readings: &mut Readings,
        measures: &Measures,
    ) -> Vec<Option<usize>> {
        let above = heading.map_or("", |heading| readings.text(&heading.text)).to_owned();
        let names = heading.map_or(Vec::new(), |heading| self.names_in(&above, heading.start, measures));
        let mut table = KeyHasher::default();
        match heading {
            Some(heading) => {
                above[heading.start..].split_ascii_whitespace().for_each(|word| table.write(word.as_bytes()))
            }
            None => {
                table.write(self.label().trim_ascii().as_bytes());
                table.write_u64(self.numbers.len() as u64);
            }
        }
        let mut columns = Vec::new();
        for (index, number) in self.numbers.iter().enumerate() {
            let name = names.get(index).copied().unwrap_or_default();
            let mut key = table.clone();
            key.write(name.as_bytes());
            key.write_u64(if heading.is_some() { 0 } else { index as u64 });
            let make = || match heading {
                Some(heading) => self.headed(name, index, heading, measures),
                None => self.unheaded(index, number, measures),
            };
            let column =
                (heading.is_none() || !name.is_empty()).then(|| readings.column(key.finish(), &make));
            columns.push(if columns.contains(&column) { None } else { column });
        }
        columns
    }

    fn headed(&self, name: &str, index: usize, heading: &Heading, measures: &Measures) -> Column {
        let name = name.rsplit("| ").next().unwrap_or(name).trim_ascii();
        let (bare, unit) = name.strip_suffix(')').and_then(|it| it.rsplit_once('(')).unwrap_or((name, ""));
        let measure = match measures.of(bare, index == 0) {
            Measure::Counter if index >= COUNTER_COLUMNS => Measure::Ignored,
            measure => measure,
        };
        Column {
            heading: Some((heading.line, heading.text.clone())),
            total: self.numbers[index].total,
            unit: unit.to_owned(),
            ..Column::new(name, measure, Label::Named)
        }
    }

    fn unheaded(&self, index: usize, number: &Number, measures: &Measures) -> Column {
        let label = self.label().trim_matches(|c: char| !c.is_ascii_alphanumeric());
        if index > 0 {
            Column::new(&format!("column {}", index + 1), Measure::Other, Label::Unnamed)
        } else if measures.of(label, true) == Measure::Counter || number.total.is_some() {
            let name = if label.is_empty() { "step" } else { label };
            Column { total: number.total, ..Column::new(name, Measure::Counter, Label::Named) }
        } else if number.is_whole {
            Column::new("step", Measure::Counter, Label::Leading)
        } else {
            Column::new("", Measure::Ignored, Label::Unnamed)
        }
    }

    /// The name of each number, or none at all if `heading` does not fit.
    pub fn names_in<'h>(&self, heading: &'h str, start: usize, measures: &Measures) -> Vec<&'h str> {
        let cells = self.parts(self.line, self.start, 1);
        let cell_of = |number: &Number| cells.partition_point(|cell| cell.end <= number.bytes.start);
        let label_cells = cell_of(&self.numbers[0]);
        let wanted = cells.len() - label_cells;
        let name = |part: &Range<usize>| heading[part.clone()].trim_matches(['#', '"', ' ']);
        for blanks in [2, 1] {
            let mut names: Vec<_> = self.parts(heading, start, blanks).iter().map(name).collect();
            names.retain(|name| !name.is_empty());
            let leads = names.first().is_some_and(|name| measures.of(name, true) == Measure::Counter);
            // The label may have a heading of its own, and the last column may be left blank.
            let skipped = match names.len().checked_sub(wanted) {
                Some(0 | 1) if leads && blanks == 2 => 0,
                Some(extra) if extra <= label_cells => extra,
                _ => continue,
            };
            let name_of = |number| names.get(cell_of(number) - label_cells + skipped).copied();
            return self.numbers.iter().map(|number| name_of(number).unwrap_or_default()).collect();
        }
        self.names_by_place(heading, start, &cells)
    }

    /// For names with spaces in them: the words that stand over each number.
    fn names_by_place<'h>(&self, heading: &'h str, start: usize, cells: &[Range<usize>]) -> Vec<&'h str> {
        let words = self.parts(heading, start, 1);
        let name_of = |number: &Number| {
            let left = cells.iter().rfind(|cell| cell.end <= number.bytes.start).map_or(0, |cell| cell.end);
            let mut over = words
                .iter()
                .filter(|word| (left..=number.bytes.end).contains(&word.start.midpoint(word.end)));
            let first = over.next()?;
            Some(&heading[first.start..over.next_back().unwrap_or(first).end])
        };
        // Prose has single spaces.
        if !heading[start..].trim_ascii().contains("  ") {
            return Vec::new();
        }
        self.numbers.iter().map(name_of).collect::<Option<_>>().unwrap_or_default()
    }

    /// The pieces of `line` from `start` on, between runs of at least so many `blanks`, and the marks that this row has.
    fn parts(&self, line: &str, start: usize, blanks: usize) -> Vec<Range<usize>> {
        let (mut parts, mut gap): (Vec<Range<usize>>, _) = (Vec::new(), blanks);
        for (at, c) in line[start..].char_indices() {
            let (at, end) = (start + at, start + at + c.len_utf8());
            match (c, parts.last_mut()) {
                (' ', _) => gap += 1,
                ('\t', _) => gap = blanks,
                (',' | ';' | '|' | '│', _) if self.line.contains(c) => gap = blanks,
                (_, Some(last)) if gap < blanks => (last.end, gap) = (end, 0),
                _ => {
                    parts.push(at..end);
                    gap = 0;
                }
            }
        }
        parts
    }
}

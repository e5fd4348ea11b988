//! Names the numbers in a row by the heading above it.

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
/// How many tables may take turns.
const OPEN_TABLES: usize = 8;
/// A table's counters are among its first columns.
const COUNTER_COLUMNS: usize = 3;

#[derive(Default)]
pub struct Tables {
    /// The lines with no numbers since the last that had some: at most two, the nearer last.
    headings: Vec<Heading>,
    /// The one that was added to last comes last.
    open: Vec<Table>,
    is_after_row: bool,
}

#[derive(Clone)]
struct Heading {
    line: u64,
    /// Where the readings keep it, and where its prefixes end.
    text: Range<usize>,
    start: usize,
}

struct Table {
    heading: Option<Heading>,
    /// The column of each number in its last row.
    columns: Vec<Option<usize>>,
    /// That row's first number, if it is a counter.
    count: Option<f64>,
}

/// Whether the line is numbers and little else.
pub fn is_row(line: &str, start: usize, numbers: &[Number]) -> bool {
    let (mut from, mut worded) = (start, 0);
    for (index, number) in numbers.iter().enumerate() {
        let gap = &line[from..number.bytes.start];
        from = number.bytes.end;
        if number.total.is_some() && index > 0 && numbers[0].total.is_none() {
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
    let is_bare = !line[start..].trim_ascii_start().starts_with(|c: char| c.is_ascii_alphabetic());
    numbers.len() >= if is_bare && worded == 0 { 2 } else { NUMBERS_BESIDE_WORDS + worded }
}

impl Tables {
    pub fn note_heading(&mut self, line: u64, text: Range<usize>, start: usize, raw: &str) {
        // A rule may stand between a heading and its rows.
        if raw[start..].bytes().any(|byte| byte.is_ascii_alphabetic()) {
            self.headings.drain(..self.headings.len().saturating_sub(1));
            self.headings.push(Heading { line, text, start });
            self.is_after_row = false;
        }
    }

    /// Takes a line with numbers that is no row. It may be the last heading, as in `Step msd[4]`.
    pub fn note_prose(&mut self, text: &Range<usize>) {
        if self.headings.last().is_none_or(|heading| heading.text != *text) {
            self.forget_headings();
        }
    }

    pub fn forget_headings(&mut self) {
        self.headings.clear();
        self.is_after_row = false;
    }

    /// Appends the column of each of `numbers`.
    pub fn read_row(
        &mut self,
        line: &str,
        start: usize,
        numbers: &[Number],
        readings: &mut Readings,
        measures: &Measures,
        columns: &mut Vec<Option<usize>>,
    ) {
        let row = Cells { line, start, numbers };
        let mut table = self.table_of(&row, readings, measures);
        if table.columns.len() != numbers.len() {
            table.columns = row.columns_under(table.heading.as_ref(), readings, measures);
        }
        let is_counter = |column: usize| readings.columns[column].measure == Measure::Counter;
        table.count = table.columns[0].is_some_and(is_counter).then_some(numbers[0].value);
        columns.extend(&table.columns);
        self.open.drain(..self.open.len().saturating_sub(OPEN_TABLES - 1));
        self.open.push(table);
        self.headings.clear();
        self.is_after_row = true;
    }

    fn table_of(&mut self, row: &Cells<'_>, readings: &mut Readings, measures: &Measures) -> Table {
        let is_as_wide = |table: &Table| table.columns.len() == row.numbers.len();
        if self.is_after_row
            && let Some(table) = self.open.pop_if(|table| is_as_wide(table) || table.heading.is_some())
        {
            // With no counter, the rows under one heading are a list, and not steps.
            let counts = |column: &usize| readings.columns[*column].measure == Measure::Counter;
            if !table.columns.iter().flatten().any(counts) {
                for &column in table.columns.iter().flatten() {
                    readings.columns[column].label = Label::Listed;
                }
            }
            return table;
        }
        let counts_on = |table: &Table| {
            let is_about_as_wide = table.columns.len().abs_diff(row.numbers.len()) <= 1;
            table.count.is_some_and(|count| count < row.numbers[0].value)
                && (is_as_wide(table) || (is_about_as_wide && table.heading.is_some() && row.has_label()))
        };
        let names = |heading: &Heading| row.names_in(readings.text(&heading.text), heading.start, measures);
        let has_counter = |heading: &&Heading| {
            names(heading).first().is_some_and(|name| measures.of(name, true) == Measure::Counter)
        };
        // A message may interrupt a table, and must not pass for a new heading.
        let heading = match self.headings.iter().rfind(has_counter) {
            Some(heading) => Some(heading),
            None => match self.open.iter().rposition(counts_on) {
                Some(index) if self.open[index].heading.is_some() || self.headings.is_empty() => {
                    return self.open.remove(index);
                }
                _ => self.headings.last().filter(|heading| !names(heading).is_empty()),
            },
        };
        Table { heading: heading.cloned(), columns: Vec::new(), count: None }
    }
}

/// One row.
struct Cells<'a> {
    line: &'a str,
    start: usize,
    numbers: &'a [Number],
}

impl Cells<'_> {
    fn label(&self) -> &str {
        &self.line[self.start..self.numbers[0].bytes.start]
    }

    fn has_label(&self) -> bool {
        self.label().bytes().any(|byte| byte.is_ascii_alphabetic())
    }

    fn columns_under(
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
            columns.push(column.filter(|_| !columns.contains(&column)));
        }
        columns
    }

    fn headed(&self, name: &str, index: usize, heading: &Heading, measures: &Measures) -> Column {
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
    fn names_in<'h>(&self, heading: &'h str, start: usize, measures: &Measures) -> Vec<&'h str> {
        let cells = parts(self.line, self.start, 1);
        let cell_of = |number: &Number| cells.partition_point(|cell| cell.end <= number.bytes.start);
        let label_cells = cell_of(&self.numbers[0]);
        let wanted = cells.len() - label_cells;
        let name = |part: &Range<usize>| heading[part.clone()].trim_matches(['#', '"', ' ']);
        for blanks in [2, 1] {
            let mut names: Vec<_> = parts(heading, start, blanks).iter().map(name).collect();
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
        let words = parts(heading, start, 1);
        let name_of = |number: &Number| {
            let left = cells.iter().rfind(|cell| cell.end <= number.bytes.start).map_or(0, |cell| cell.end);
            let mut over = words
                .iter()
                .filter(|word| (left..=number.bytes.end).contains(&word.start.midpoint(word.end)));
            let first = over.next()?;
            Some(&heading[first.start..over.next_back().unwrap_or(first).end])
        };
        // Prose has single spaces.
        let is_aligned = heading[start..].trim_ascii().contains("  ");
        let names: Option<Vec<_>> = self.numbers.iter().map(name_of).collect();
        names.filter(|_| is_aligned).unwrap_or_default()
    }
}

/// The pieces of `line` from `start` on, between tabs, commas, bars, and runs of at least so many `blanks`.
fn parts(line: &str, start: usize, blanks: usize) -> Vec<Range<usize>> {
    let (mut parts, mut gap): (Vec<Range<usize>>, _) = (Vec::new(), blanks);
    for (at, c) in line[start..].char_indices() {
        let (at, end) = (start + at, start + at + c.len_utf8());
        match (c, parts.last_mut()) {
            (' ', _) => gap += 1,
            ('\t' | ',' | ';' | '|' | '│', _) => gap = blanks,
            (_, Some(last)) if gap < blanks => (last.end, gap) = (end, 0),
            _ => {
                parts.push(at..end);
                gap = 0;
            }
        }
    }
    parts
}

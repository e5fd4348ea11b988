//! Which table a row belongs to: a new one under the last heading, or one that it carries on.

use std::ops::Range;

use super::cells::{Cells, Heading};
use super::numbers::Number;
use super::readings::{Label, Readings};
use crate::knowledge::{Measure, Measures};

/// Messages may stand between a heading that names a counter and its first row.
const HEADINGS: usize = 6;
const HEADING_REACH: u64 = 16;
/// Any other heading has at most a rule and a blank line under it.
const NEAR_HEADING: u64 = 3;
/// How many tables may take turns.
const OPEN_TABLES: usize = 8;

#[derive(Default)]
pub struct Tables {
    /// The last few lines with no numbers since the last row, the nearest last.
    headings: Vec<Heading>,
    /// The one that was added to last comes last.
    open: Vec<Table>,
    is_after_row: bool,
}

struct Table {
    heading: Option<Heading>,
    /// The column of each number in its last row.
    columns: Vec<Option<usize>>,
    /// Where each of those numbers ended.
    ends: Vec<usize>,
    /// That row's first number, if it is a counter.
    count: Option<f64>,
}

impl Tables {
    pub fn note_heading(&mut self, line: u64, text: Range<usize>, start: usize, raw: &str) {
        // A rule may stand between a heading and its rows.
        if raw[start..].bytes().any(|byte| byte.is_ascii_alphabetic()) {
            self.headings.drain(..self.headings.len().saturating_sub(HEADINGS - 1));
            self.headings.push(Heading { line, text, start });
            self.is_after_row = false;
        }
    }

    pub fn note_prose(&mut self) {
        self.is_after_row = false;
    }

    /// Fortran's stars run together when neighbouring fields overflow. The row above shows where those end.
    pub fn part_overflows(&self, line: &str, numbers: &mut Vec<Number>) {
        let Some(table) = self.open.last().filter(|table| table.ends.len() > numbers.len()) else { return };
        for index in (0..numbers.len()).rev() {
            let stars = numbers[index].bytes.clone();
            if line[stars.clone()].starts_with('*') && table.ends.contains(&stars.end) {
                let ends = table.ends.iter().filter(|&&end| stars.start < end && end <= stars.end);
                numbers.splice(index..=index, ends.map(|&end| Number::overflow(end - 1..end)));
            }
        }
    }

    pub fn forget_headings(&mut self) {
        self.headings.clear();
        self.is_after_row = false;
    }

    /// Appends the column of each of `numbers`.
    pub fn read_row(
        &mut self,
        row: &Cells<'_>,
        readings: &mut Readings,
        measures: &Measures,
        columns: &mut Vec<Option<usize>>,
    ) {
        let numbers = row.numbers;
        let mut table = self.table_of(row, readings, measures);
        if table.columns.len() != numbers.len() {
            table.columns = row.columns_under(table.heading.as_ref(), readings, measures);
        }
        let is_counter = |column: usize| readings.columns[column].measure == Measure::Counter;
        table.count = table.columns[0].is_some_and(is_counter).then_some(numbers[0].value);
        columns.extend(&table.columns);
        table.ends.clear();
        table.ends.extend(numbers.iter().map(|number| number.bytes.end));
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
            heading.line + HEADING_REACH >= row.number
                && names(heading).first().is_some_and(|name| measures.of(name, true) == Measure::Counter)
        };
        let near = self.headings.last().filter(|heading| heading.line + NEAR_HEADING >= row.number);
        // A message may interrupt a table, and must not pass for a new heading.
        let heading = match self.headings.iter().rfind(has_counter) {
            Some(heading) => Some(heading),
            None => match self.open.iter().rposition(counts_on) {
                Some(index) if self.open[index].heading.is_some() || near.is_none() => {
                    return self.open.remove(index);
                }
                _ => near.filter(|heading| !names(heading).is_empty()),
            },
        };
        Table { heading: heading.cloned(), columns: Vec::new(), ends: Vec::new(), count: None }
    }
}

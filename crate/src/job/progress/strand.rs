//! One process's values in a column, and the counters that go with them.

use super::{Curve, thin};
use crate::knowledge::Measure;
use crate::read::progress::{Column, Readings, Row};
use crate::report::Point;
use crate::text::figure;

/// Fewer readings are drawn only if they have a counter or went wrong.
pub const ENOUGH_TO_DRAW: usize = 5;
/// More readings than this for each step are a list within the step.
const READINGS_A_STEP: usize = 12;
/// With more than this for each, the counter is too coarse to draw against.
const POINTS_A_STEP: usize = 4;

pub struct Strand<'a> {
    pub column: &'a Column,
    pub rows: Vec<&'a Row>,
    pub values: Vec<f64>,
    /// Those that change along it, the slowest first.
    counters: Vec<Counter>,
    readings: &'a Readings,
}

struct Counter {
    column: usize,
    changes: usize,
    restarts: bool,
}

/// A value that may be cited.
#[derive(Clone)]
pub struct Reading {
    pub line: u64,
    pub value: f64,
    /// Such as `epoch 3, step 120`, or else `line 41`.
    pub place: String,
    /// Where it is on its curve's axis.
    pub x: f64,
    pub text: String,
    /// The line that names it, if it is in a table.
    pub heading: Option<(u64, String)>,
    pub(super) index: usize,
}

impl<'a> Strand<'a> {
    /// `None` if the column does not show progress.
    pub fn of(column: &'a Column, readings: &'a Readings) -> Option<Self> {
        if column.values.len() < 2 || column.is_listed() {
            return None;
        }
        let all = column.values.iter().map(|&(row, value)| (&readings.rows[row], value));
        let strand = Self::along(column, all.collect(), readings);
        strand.shows_progress().then_some(strand)
    }

    /// Ranks print the same, so one of them is followed.
    pub fn along(column: &'a Column, mut all: Vec<(&'a Row, f64)>, readings: &'a Readings) -> Self {
        let first = all[0].0;
        let labels_count = all.is_sorted_by(|(a, _), (b, _)| a.label.is_some() && a.label < b.label);
        all.retain(|(row, _)| row.rank == first.rank && (labels_count || row.label == first.label));
        let (rows, values): (Vec<_>, _) = all.into_iter().unzip();
        let mut counters: Vec<Counter> = Vec::new();
        for count in [rows[rows.len() - 1], rows[rows.len() / 2]].iter().flat_map(|row| row.counts).flatten()
        {
            let counts: Vec<_> = rows.iter().filter_map(|row| row.count_of(count.column)).collect();
            let steps = |rises: bool| {
                counts.windows(2).filter(|it| it[0] != it[1] && (it[0] < it[1]) == rises).count()
            };
            let (rises, falls) = (steps(true), steps(false));
            let is_throughout = 2 * counts.len() > rows.len();
            if is_throughout && rises > falls && counters.iter().all(|known| known.column != count.column) {
                let place = counters.partition_point(|known| known.changes < rises + falls);
                counters.insert(
                    place,
                    Counter { column: count.column, changes: rises + falls, restarts: falls > 0 },
                );
            }
        }
        Self { column, rows, values, counters, readings }
    }

    fn shows_progress(&self) -> bool {
        let count = self.values.len();
        if !self.column.is_named() {
            let is_own = |axis: &Counter| axis.changes + 1 == count;
            return count >= ENOUGH_TO_DRAW && self.axis().is_some_and(is_own);
        }
        let is_a_measure = self.column.measure.is_telling() || self.column.measure == Measure::Memory;
        self.has_named_counter() || (is_a_measure && count > 2)
    }

    fn has_named_counter(&self) -> bool {
        self.counters.iter().any(|counter| {
            self.readings.columns[counter.column].is_named()
                && (counter.changes + 1) * READINGS_A_STEP >= self.values.len()
        })
    }

    pub fn is_worth_drawing(&self) -> bool {
        let least =
            if self.counters.is_empty() || !self.column.measure.is_telling() { ENOUGH_TO_DRAW } else { 3 };
        let is_level = self.column.measure != Measure::Memory && !self.changes_from(0);
        self.column.is_named() && self.values.len() >= least && !is_level
    }

    /// Whether it has two different finite values from this line on.
    pub fn changes_from(&self, line: u64) -> bool {
        let start = self.rows.partition_point(|row| row.line < line);
        let mut finite = self.values[start..].iter().filter(|value| value.is_finite());
        finite.next().is_some_and(|first| finite.any(|value| value != first))
    }

    fn axis(&self) -> Option<&Counter> {
        let is_fine = |counter: &Counter| (counter.changes + 1) * POINTS_A_STEP >= self.values.len();
        self.counters.iter().rfind(|counter| !counter.restarts && is_fine(counter))
    }

    fn x_of(&self, row: &Row) -> Option<f64> {
        self.axis().map_or(Some(row.line as f64), |axis| row.count_of(axis.column))
    }

    fn name_of(&self, counter: &Counter) -> &'a str {
        &self.readings.columns[counter.column].name
    }

    /// `marked` are the indices of values that must be among the points.
    pub fn curve(&self, marked: &[usize]) -> Curve {
        let axis = self.axis().map_or("line", |axis| self.name_of(axis));
        self.curve_from(0, axis, &|index| self.x_of(self.rows[index]), marked)
    }

    pub fn curve_from(
        &self,
        start: usize,
        axis: &str,
        x_of: &dyn Fn(usize) -> Option<f64>,
        marked: &[usize],
    ) -> Curve {
        let (mut points, mut kept) = (Vec::new(), Vec::new());
        for index in start..self.values.len() {
            let Some(x) = x_of(index) else { continue };
            let value = self.values[index];
            kept.extend(marked.contains(&index).then_some(points.len()));
            points.push(Point { line: self.rows[index].line, x, y: value.is_finite().then_some(value) });
        }
        let (all, points) = (points.len(), thin::thinned(&points, &kept));
        let is_sampled = self.rows[start].stretch != self.rows[self.rows.len() - 1].stretch;
        Curve { axis: axis.to_owned(), is_thinned: points.len() < all || is_sampled, points }
    }

    /// Where the fastest counter last began again, and that counter. A solver's last attempt starts there.
    pub fn last_round(&self) -> Option<(usize, usize, &'a str)> {
        let counter = self.counters.last()?;
        let count = |index: usize| self.rows[index].count_of(counter.column);
        let start = (1..self.rows.len())
            .rfind(|&index| count(index - 1).is_none() || count(index) < count(index - 1));
        Some((start.unwrap_or(0), counter.column, self.name_of(counter)))
    }

    pub fn reading(&self, index: usize) -> Reading {
        let row = self.rows[index];
        let counts = self.counters.iter().filter_map(|counter| {
            let name = self.name_of(counter).to_lowercase();
            Some(format!("{name} {}", figure(row.count_of(counter.column)?)))
        });
        let place = counts.collect::<Vec<_>>().join(", ");
        let later = self.rows[index..].iter().find_map(|row| self.x_of(row));
        Reading {
            line: row.line,
            value: self.values[index],
            place: if place.is_empty() { format!("line {}", row.line) } else { place },
            x: later.or_else(|| self.rows.iter().rev().find_map(|row| self.x_of(row))).unwrap_or_default(),
            text: self.readings.text(&row.text).to_owned(),
            heading: self
                .column
                .heading
                .as_ref()
                .map(|(line, kept)| (*line, self.readings.text(kept).to_owned())),
            index,
        }
    }
}

/// Of the sizes of `values`, which are finite. 0 if there are none.
pub fn median_size(values: &[f64]) -> f64 {
    // The bits of a positive number are in the order of its value.
    let mut sizes: Vec<_> = values.iter().map(|value| value.abs().to_bits()).collect();
    sizes.sort_unstable();
    sizes.get(sizes.len().saturating_sub(1) / 2).map_or(0.0, |&bits| f64::from_bits(bits))
}

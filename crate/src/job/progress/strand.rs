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

const COMMON_COUNTERS: &str =
    "step timestep time iteration epoch cycle batch episode round generation sweep update frame day fold";

const LITTLE_OF_A_FILE: u64 = 4;

pub struct Strand<'a> {
    pub column: &'a Column,
    pub rows: Vec<&'a Row>,
    pub values: Vec<f64>,
    /// Those that change along it, the slowest first.
    counters: Vec<Counter>,
    readings: &'a Readings,
}

pub struct Counter {
    /// `None` for a number that leads each line as a rank's label does.
    column: Option<usize>,
    changes: usize,
    restarts: bool,
}

impl Counter {
    pub fn at(&self, row: &Row) -> Option<f64> {
        self.column.map_or(row.author.map(|number| f64::from(number.0)), |column| row.count_of(column))
    }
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
        let is_numbered = matches!(column.measure, Measure::Loss | Measure::Residual)
            && all.len() >= ENOUGH_TO_DRAW
            && all.is_sorted_by(|(a, _), (b, _)| a.author.is_some() && a.author < b.author);
        all.retain(|(row, _)| is_numbered || row.author == first.author);
        let (rows, values): (Vec<_>, _) = all.into_iter().unzip();
        let mut counters = Vec::new();
        if is_numbered {
            counters.push(Counter { column: None, changes: rows.len() - 1, restarts: false });
        }
        for count in [rows[rows.len() - 1], rows[rows.len() / 2]].iter().flat_map(|row| row.counts).flatten()
        {
            let counts: Vec<_> = rows.iter().filter_map(|row| row.count_of(count.column)).collect();
            let (rises, falls) = rises_and_falls(&counts);
            let (column, changes) = (Some(count.column), rises + falls);
            let is_throughout = 2 * counts.len() > rows.len();
            if is_throughout && rises > falls && counters.iter().all(|known| known.column != column) {
                let place = counters.partition_point(|known| known.changes < changes);
                counters.insert(place, Counter { column, changes, restarts: falls > 0 });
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
            self.column_of(counter).is_some_and(Column::is_named)
                && (counter.changes + 1) * READINGS_A_STEP >= self.values.len()
        })
    }

    /// In a file of so many `lines`.
    pub fn is_worth_drawing(&self, lines: u64) -> bool {
        let measure = self.column.measure;
        let least = if self.counters.is_empty() || !measure.is_telling() { ENOUGH_TO_DRAW } else { 3 };
        let is_level = measure != Measure::Memory && !self.changes_from(0);
        // With no counter, what a set-up stage lists looks like steps, but it takes up little of the file.
        let (first, last) = (self.rows[0].line, self.rows[self.rows.len() - 1].line);
        let is_of_the_run =
            (last - first) * LITTLE_OF_A_FILE >= lines || (lines - last) * LITTLE_OF_A_FILE < lines;
        let has_steps = self.axis().is_some() || self.nested().is_some();
        self.column.is_named()
            && self.values.len() >= least
            && !is_level
            && (has_steps || (is_of_the_run && measure != Measure::Other))
    }

    /// Whether its values are of separate things, so that one that is NaN does not spoil the next.
    pub fn is_of_items(&self) -> bool {
        self.counters.last().and_then(|counter| self.column_of(counter)).is_some_and(Column::counts_items)
    }

    /// How many trainings were over before this reading, as in a search for settings.
    pub fn trainings_before(&self, index: usize) -> usize {
        let Some(epoch) = self.counters.iter().find(|it| spoken(self.name_of(it)) == "epoch") else {
            return 0;
        };
        self.rows[..=index].windows(2).filter(|pair| epoch.at(pair[1]) < epoch.at(pair[0])).count()
    }

    /// What part of its counter's total lies before this reading.
    pub fn share_done(&self, index: usize) -> Option<f64> {
        let axis = self.axis()?;
        Some(axis.at(self.rows[index])? / self.column_of(axis)?.total?)
    }

    pub fn has_counter(&self) -> bool {
        !self.counters.is_empty()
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

    /// A counter such as the epoch, the steps within it, and how many those are.
    fn nested(&self) -> Option<(&Counter, &Counter, f64)> {
        let [outer, inner] = &self.counters[..] else { return None };
        let total = self.column_of(inner)?.total.filter(|total| *total > 0.0)?;
        (!outer.restarts && inner.restarts && self.axis().is_none()).then_some((outer, inner, total))
    }

    /// Whether most of its readings are a progress bar's, which share a line.
    fn shares_lines(&self) -> bool {
        2 * (self.rows[self.rows.len() - 1].line - self.rows[0].line) < self.rows.len() as u64
    }

    fn axis_name(&self) -> &'a str {
        match self.axis().or(self.nested().map(|(outer, ..)| outer)) {
            Some(counter) => self.name_of(counter),
            None if self.shares_lines() => "update",
            None => "line",
        }
    }

    fn x_of(&self, index: usize) -> Option<f64> {
        let row = self.rows[index];
        if let Some((outer, inner, total)) = self.nested() {
            return Some(outer.at(row)? + inner.at(row)?.clamp(0.0, total) / (total + 1.0));
        }
        let plain = if self.shares_lines() { index as f64 + 1.0 } else { row.line as f64 };
        self.axis().map_or(Some(plain), |axis| axis.at(row))
    }

    fn column_of(&self, counter: &Counter) -> Option<&'a Column> {
        Some(&self.readings.columns[counter.column?])
    }

    fn name_of(&self, counter: &Counter) -> &'a str {
        self.column_of(counter).map_or("step", |column| &column.name)
    }

    /// `marked` are the indices of values that must be among the points.
    pub fn curve(&self, marked: &[usize]) -> Curve {
        self.curve_from(0, self.axis_name(), &|index| self.x_of(index), marked)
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
            let is_in_order = |x: &f64| points.last().is_none_or(|last: &Point| last.x <= *x);
            let Some(x) = x_of(index).filter(is_in_order) else { continue };
            let value = self.values[index];
            kept.extend(marked.contains(&index).then_some(points.len()));
            points.push(Point { line: self.rows[index].line, x, y: value.is_finite().then_some(value) });
        }
        let (all, points) = (points.len(), thin::thinned(&points, &kept));
        let is_sampled = self.rows[start].stretch != self.rows[self.rows.len() - 1].stretch;
        Curve { axis: axis.to_owned(), is_thinned: points.len() < all || is_sampled, points }
    }

    /// Where the fastest counter last began again, and that counter. A solver's last attempt starts there.
    pub fn last_round(&self) -> Option<(usize, &Counter, &'a str)> {
        let counter = self.counters.last()?;
        let count = |index: usize| counter.at(self.rows[index]);
        let start = (1..self.rows.len())
            .rfind(|&index| count(index - 1).is_none() || count(index) < count(index - 1));
        Some((start.unwrap_or(0), counter, self.name_of(counter)))
    }

    pub fn reading(&self, index: usize) -> Reading {
        let row = self.rows[index];
        let counts = self.counters.iter().filter_map(|counter| {
            let name = spoken(self.name_of(counter));
            Some(format!("{name} {}", figure(counter.at(row)?)))
        });
        let mut counts: Vec<_> = counts.collect();
        counts.dedup();
        let place = counts.join(", ");
        let x = (index..self.rows.len()).chain((0..index).rev()).find_map(|index| self.x_of(index));
        Reading {
            line: row.line,
            value: self.values[index],
            place: if place.is_empty() { format!("line {}", row.line) } else { place },
            x: x.unwrap_or_default(),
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

/// A counter's name as it stands in a sentence.
pub fn spoken(name: &str) -> String {
    let lower = name.to_ascii_lowercase();
    match lower.as_str() {
        "it" | "itr" | "iter" => "iteration".to_owned(),
        "i" | "k" | "n" | "ts" | "istep" | "nstep" => "step".to_owned(),
        "t" => "time".to_owned(),
        "ep" => "epoch".to_owned(),
        word if COMMON_COUNTERS.split(' ').any(|common| common == word) => lower,
        // Redaction knows a name only as it was printed.
        _ => name.to_owned(),
    }
}

pub fn rises_and_falls(values: &[f64]) -> (usize, usize) {
    let rises = values.windows(2).filter(|pair| pair[0] < pair[1]).count();
    (rises, values.windows(2).filter(|pair| pair[0] > pair[1]).count())
}

/// Of the sizes of `values`, which are finite. 0 if there are none.
pub fn median_size(values: &[f64]) -> f64 {
    // The bits of a positive number are in the order of its value.
    let mut sizes: Vec<_> = values.iter().map(|value| value.abs().to_bits()).collect();
    sizes.sort_unstable();
    sizes.get(sizes.len().saturating_sub(1) / 2).map_or(0.0, |&bits| f64::from_bits(bits))
}

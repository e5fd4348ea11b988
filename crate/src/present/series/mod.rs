//! How a [`Series`] reads, so that the terminal's sparkline, the page's plot and a link's copy of it agree.
//!
//! A [`Scale`] places its values, and [`decimal`] writes them.

mod decimal;
#[cfg(test)]
pub mod samples;
mod scale;

pub use decimal::{decimal, rounded};
pub use scale::Scale;

use crate::report::{Class, MarkKind, Point, Report, Series};

/// The axis of a counter against the clock.
pub const SECONDS: &str = "seconds";
/// What a point with no value is called.
pub const NOT_FINITE: &str = "NaN or infinite";

/// Whether `series` tells something of the verdict, and not only that the run was under way.
pub fn bears_on_verdict(series: &Series, report: &Report) -> bool {
    let is_pace = series.axis == SECONDS || report.progress.first() == Some(series);
    series.marks.iter().any(|mark| mark.kind != MarkKind::Fault) || is_pace && is_time_limit(report)
}

pub fn is_time_limit(report: &Report) -> bool {
    report.primary().is_some_and(|finding| finding.class == Class::TimeLimit)
}

/// The values that are numbers.
pub fn values(points: &[Point]) -> Vec<f64> {
    points.iter().filter_map(|point| point.y).collect()
}

/// The least and the greatest of `values`. Of none, the first is the greater.
pub fn extremes(values: &[f64]) -> (f64, f64) {
    values.iter().fold((f64::MAX, f64::MIN), |(low, high), &value| (low.min(value), high.max(value)))
}

/// How many significant digits show the changes in these points: more if they are small beside the value.
pub fn telling_digits(points: &[Point]) -> usize {
    let (low, high) = extremes(&values(points));
    let steadiness = if low < high { low.abs().max(high.abs()) / (high - low) } else { 1e3 };
    4 + (steadiness.log10() as usize).min(11)
}

/// A point's value in words.
pub fn reading(point: &Point, digits: usize) -> String {
    point.y.map_or(NOT_FINITE.to_owned(), |y| decimal(y, digits))
}

/// A place on the axis of `series`: `Step 40`, `87 s`.
pub fn place(series: &Series, x: f64) -> String {
    match series.axis.as_str() {
        SECONDS => format!("{} s", decimal(x, 4)),
        axis => format!("{axis} {}", decimal(x, 9)),
    }
}

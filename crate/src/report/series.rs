//! How a value went through the run.

use serde::{Deserialize, Serialize};

use super::Span;

/// One value of the run's progress lines, such as a temperature or a loss; or their counter against the clock.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Series {
    /// What is measured, as the log calls it: `Temp`, `loss`.
    pub name: String,
    /// What it is measured against: the log's counter, such as `Step` or `epoch`; else `line`; or `seconds`.
    pub axis: String,
    /// An index into [`Report::files`](super::Report::files).
    pub file: usize,
    /// In the order of the log, with `x` never falling.
    pub points: Vec<Point>,
    /// Whether the log has points between these. The first, the last and the extremes of those read are kept.
    pub is_thinned: bool,
    /// What happened along it.
    pub marks: Vec<Mark>,
    /// The same value in a run that worked, if one was given. Their lines are that run's.
    pub good: Vec<Point>,
}

/// One reading of a [`Series`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Point {
    /// The line that gives it, from 1.
    pub line: u64,
    /// Where it is on the axis.
    pub x: f64,
    /// `None` if it is NaN, infinite, or too large for its field.
    pub y: Option<f64>,
}

/// A place on the axis of a [`Series`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mark {
    /// What happened there.
    pub kind: MarkKind,
    /// Where it began.
    pub x: f64,
    /// Where it ended, if it lasted.
    pub until: Option<f64>,
    /// A few words of plain text, such as `NaN from step 40`.
    pub label: String,
    /// The lines that show it.
    pub evidence: Span,
}

/// What a [`Mark`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum MarkKind {
    /// The value went wrong.
    Onset,
    /// Nothing was printed.
    Silence,
    /// The primary fault was reported. On a counter's axis, that is after the last point before it.
    Fault,
    /// The run that worked had other values from here on.
    Parting,
}

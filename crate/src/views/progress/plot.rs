//! Draws one series within its frame.

use std::fmt::Write;

use super::frame::Frame;
use crate::present::series::{
    NOT_FINITE, SECONDS, decimal, extremes, place, reading, telling_digits, values,
};
use crate::report::{Mark, MarkKind, Point, Series};
use crate::text::Order;
use crate::views::{Flag, Plot, Stop};

/// Up to this many points each have a dot, so that a line between two is not taken for readings.
const DOTTED_POINTS: usize = 30;

/// `is_named` tells the marks whose labels stand above another plot.
pub fn plot(series: &Series, frame: &Frame, is_named: &dyn Fn(&Mark) -> bool) -> Plot {
    let digits = telling_digits(&series.points);
    let stop = |point: &Point| Stop {
        x: frame.x(point.x),
        y: point.y.map(|y| frame.y(y)),
        line: point.line,
        text: format!("{} at {}", reading(point, digits), place(series, point.x)),
    };
    let stops: Vec<_> = series.points.iter().map(stop).collect();
    let is_dotted = series.points.len() <= DOTTED_POINTS;
    let gaps =
        stops.chunk_by(|one, next| one.y.is_some() == next.y.is_some()).filter(|run| run[0].y.is_none());
    let gaps = gaps.map(|run| (run[0].x, run[run.len() - 1].x)).collect();
    let has_values = series.points.iter().chain(frame.good).any(|point| point.y.is_some());
    let against = if series.axis == SECONDS { "over time".to_owned() } else { format!("by {}", series.axis) };
    Plot {
        name: series.name.clone(),
        axes: against + if frame.vertical.is_log() { ", log scale" } else { "" },
        description: description(series, &stops, digits),
        file: series.file,
        margin: 0,
        x_ticks: frame.x_ticks(),
        y_ticks: if has_values { frame.y_ticks() } else { Vec::new() },
        curve: curve(&series.points, frame),
        dots: dots(&series.points, frame, is_dotted),
        good_curve: curve(frame.good, frame),
        good_dots: dots(frame.good, frame, false),
        gaps,
        flags: flags(series, frame, is_named),
        stops,
    }
}

/// A line through the values, which breaks where there is none.
fn curve(points: &[Point], frame: &Frame) -> String {
    let (mut path, mut command) = (String::new(), 'M');
    for point in points {
        if let Some(y) = point.y {
            let _ = write!(path, "{command}{} {}", frame.x(point.x), frame.y(y));
        }
        command = if point.y.is_some() { 'L' } else { 'M' };
    }
    path
}

/// A dot on every value, or only on those that no line reaches.
fn dots(points: &[Point], frame: &Frame, is_dotted: bool) -> String {
    let mut path = String::new();
    for run in points.chunk_by(|one, next| one.y.is_some() && next.y.is_some()) {
        let is_speck = run.iter().all(|point| (point.x, point.y) == (run[0].x, run[0].y));
        if !is_dotted && !is_speck {
            continue;
        }
        for point in run {
            if let Some(y) = point.y {
                let _ = write!(path, "M{} {}h.01", frame.x(point.x), frame.y(y));
            }
        }
    }
    path
}

/// Each label has a row to itself and grows towards the middle. The outermost come first, so that their poles pass
/// beside the labels below them.
fn flags(series: &Series, frame: &Frame, is_named: &dyn Fn(&Mark) -> bool) -> Vec<Flag> {
    let flag = |mark: &Mark| {
        let start = frame.x(mark.x);
        Flag {
            kind: match mark.kind {
                MarkKind::Onset => "onset",
                MarkKind::Silence => "silence",
                MarkKind::Fault => "fault",
                MarkKind::Parting => "parting",
            }
            .to_owned(),
            start,
            end: mark.until.map_or(start, |until| frame.x(until).max(start)),
            label: if is_named(mark) { String::new() } else { mark.label.clone() },
            evidence: mark.evidence,
        }
    };
    let mut flags: Vec<_> = series.marks.iter().map(flag).collect();
    flags.order_by(|flag| if flag.grows_left() { (0, Plot::SIZE - flag.start) } else { (1, flag.start) });
    flags
}

/// The plot in words, for those who cannot see it.
fn description(series: &Series, stops: &[Stop], digits: usize) -> String {
    let mut text = format!("{}: {}", series.name, stops[0].text);
    if let [_, .., last] = stops {
        let _ = write!(text, ", and in the end {}", last.text);
    }
    let (low, high) = extremes(&values(&series.points));
    if low < high {
        let _ = write!(text, ". Lowest {}, highest {}", decimal(low, digits), decimal(high, digits));
    }
    if let Some(first) = series.points.iter().find(|point| point.y.is_none()) {
        let _ = write!(text, ". First {NOT_FINITE} at {}", place(series, first.x));
    }
    if let Some(last) = series.good.last() {
        let _ =
            write!(text, ". The good run ends with {} at {}", reading(last, digits), place(series, last.x));
    }
    text + "."
}

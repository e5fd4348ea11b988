//! Made-up series for tests.

use crate::report::{LogFile, Mark, MarkKind, Point, Report, Series, Span};

/// `Temp` at every tenth step from 0, on lines from 1.
pub fn series(values: &[f64]) -> Series {
    let point =
        |(line, &y): (u64, &f64)| Point { line, x: (line - 1) as f64 * 10.0, y: y.is_finite().then_some(y) };
    let points = (1..).zip(values).map(point).collect();
    Series { name: "Temp".to_owned(), axis: "Step".to_owned(), points, ..Series::default() }
}

pub fn marked(mut series: Series, kind: MarkKind, x: f64, until: Option<f64>) -> Series {
    series.marks.push(Mark { kind, x, until, label: format!("{kind:?} at {x}"), evidence: Span::line(0, 1) });
    series
}

/// A report of one file with no findings.
pub fn report_with(progress: Vec<Series>) -> Report {
    Report { progress, files: vec![LogFile { name: "job.out".to_owned(), lines: 1000 }], ..Report::default() }
}

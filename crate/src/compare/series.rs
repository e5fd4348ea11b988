//! Lays the good run's values beside each of the report's series, and finds where they part.

use std::ops::Range;

use crate::job::{Curve, Job};
use crate::report::{Claim, Confidence, Mark, MarkKind, Point, Series, Span};
use crate::text::{code, figure};

/// Values differ if they are further apart than this share of the larger.
const TOLERANCE: f64 = 0.1;
/// Noise makes single values differ. After a parting, so many in a row do, and three in four of all the rest.
const RUN: usize = 3;

/// Gives the claim for the series that parts first.
pub fn add(all: &mut [Series], ours: &Job, good: &Job) -> Option<Claim> {
    let mut first: Option<Claim> = None;
    for series in all {
        let Some(curve) = counterpart(series, ours, good) else { continue };
        series.good.clone_from(&curve.points);
        if let ("line", [own, ..], [theirs, ..]) = (&*series.axis, &series.points[..], &curve.points[..]) {
            // One more line of banner is no later in the run.
            for point in &mut series.good {
                point.x += own.x - theirs.x;
            }
        }
        let Some((point, theirs)) = parting(series).filter(|_| series.axis != "seconds") else { continue };
        let (at, place) =
            (Span::line(series.file, point.line), format!("{} {}", series.axis, figure(point.x)));
        let since = if series.is_thinned || curve.is_thinned { "by" } else { "from" };
        let label = format!("differs from the good run {since} {place}");
        series.marks.push(Mark { kind: MarkKind::Parting, x: point.x, until: None, label, evidence: at });
        if first.as_ref().is_none_or(|first| at < first.evidence[0]) {
            let value = point.y.map_or("not finite".to_owned(), figure);
            let (low, high) = (figure(theirs.start), figure(theirs.end));
            let had = if low == high { low } else { format!("between {low} and {high}") };
            let (since, name) = (if since == "by" { "by" } else { "at" }, code(&series.name));
            let text = format!(
                "Their values part {since} {place}, where {name} is {value} and the good run had {had}."
            );
            first = Some(Claim::new("values-part", text, Confidence::Likely, &[at]));
        }
    }
    first
}

fn counterpart<'a>(series: &Series, ours: &Job, good: &'a Job) -> Option<&'a Curve> {
    let Some(own) = ours.progress.tracks.iter().find(|track| track.name == series.name) else {
        let paces = good.progress.paces.iter().filter(|pace| pace.counter.as_ref() == Some(&series.name));
        return paces
            .filter_map(|pace| Some(&pace.times.as_ref()?.curve))
            .find(|curve| curve.axis == series.axis);
    };
    let theirs = good.progress.tracks.iter().find(|track| track.name == series.name)?;
    // The series may be only the solver's last round.
    let is_whole = own.curve.points == series.points;
    let curve = if is_whole { &theirs.curve } else { &theirs.convergence.as_ref()?.curve };
    (curve.axis == series.axis).then_some(curve)
}

/// The first point from which the series is unlike the good run's, and that run's values around it.
fn parting(series: &Series) -> Option<(Point, Range<f64>)> {
    let compared: Vec<_> = series.points.iter().filter_map(|point| beside(point, &series.good)).collect();
    let mut differing = compared.iter().filter(|it| it.differs).count();
    for (at, here) in compared.iter().enumerate() {
        let rest = &compared[at..];
        if rest.iter().take(RUN).all(|it| it.differs) && 4 * differing >= 3 * rest.len() {
            // A last value alone may be noise too.
            return (rest.len() >= RUN || here.is_far).then_some((here.ours, here.theirs.clone()));
        }
        differing -= usize::from(here.differs);
    }
    None
}

struct Compared {
    ours: Point,
    theirs: Range<f64>,
    differs: bool,
    /// By a factor of two or more.
    is_far: bool,
}

/// Compares a point with the good run's at its place, or else with those on either side.
fn beside(point: &Point, good: &[Point]) -> Option<Compared> {
    let (from, to) = (good.partition_point(|it| it.x < point.x), good.partition_point(|it| it.x <= point.x));
    let around = if from < to { &good[from..to] } else { good.get(from.checked_sub(1)?..=from)? };
    let (mut low, mut high) = (f64::MAX, f64::MIN);
    for theirs in around {
        (low, high) = (low.min(theirs.y?), high.max(theirs.y?));
    }
    let distance = point.y.map_or(1.0, |y| {
        let nearest = y.max(low).min(high);
        (y - nearest).abs() / y.abs().max(nearest.abs()).max(f64::MIN_POSITIVE)
    });
    Some(Compared { ours: *point, theirs: low..high, differs: distance > TOLERANCE, is_far: distance >= 0.5 })
}

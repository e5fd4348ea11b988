//! Lays the good run's values beside each of the report's series, and finds where they part.

use std::ops::Range;

use crate::job::{Curve, Job, Track};
use crate::report::{Claim, Confidence, Mark, MarkKind, Point, Series, Span};
use crate::text::{code, figure};

/// Values differ if they are further apart than this share of the larger.
const TOLERANCE: f64 = 0.1;
/// Noise makes single values differ. After a parting, so many in a row do, and three in four of all the rest.
const RUN: usize = 3;
/// The good run's scatter at a point is taken from this many points on each side.
const NEIGHBOURS: usize = 8;
/// A single value is far off only at this many times that scatter.
const FAR_SCATTERS: f64 = 3.0;

/// Gives the claim for the series that parts first.
pub fn add(all: &mut [Series], ours: &Job, good: &Job) -> Option<Claim> {
    let mut first: Option<Claim> = None;
    for series in all {
        let Some(track) = ours.progress.tracks.iter().find(|track| track.name == series.name) else {
            // It is a counter against the clock, and no two runs keep one pace.
            series.good = pace(series, good).map(|curve| curve.points.clone()).unwrap_or_default();
            continue;
        };
        let Some(curve) = counterpart(series, track, good) else { continue };
        series.good.clone_from(&curve.points);
        let is_by_line = series.points.iter().chain(&curve.points).all(|point| point.x == point.line as f64);
        if is_by_line && let (Some(own), Some(theirs)) = (series.points.first(), curve.points.first()) {
            // One more line of banner is no later in the run.
            for point in &mut series.good {
                point.x += own.x - theirs.x;
            }
        }
        let Some((point, theirs)) = parting(series) else { continue };
        let (at, place) =
            (Span::line(series.file, point.line), format!("{} {}", series.axis, figure(point.x)));
        let (since, when) = if series.is_thinned || curve.is_thinned { ("by", "by") } else { ("from", "at") };
        let label = format!("differs from the good run {since} {place}");
        series.marks.push(Mark { kind: MarkKind::Parting, x: point.x, until: None, label, evidence: at });
        if first.as_ref().is_none_or(|first| at < first.evidence[0]) {
            let value = point.y.map_or("not finite".to_owned(), figure);
            let (low, high) = (figure(theirs.start), figure(theirs.end));
            let had = if low == high { low } else { format!("between {low} and {high}") };
            let name = code(&series.name);
            let text = format!(
                "Their values part {when} {place}, where {name} is {value} and the good run had {had}."
            );
            first = Some(Claim::new("values-part", text, Confidence::Likely, &[at]));
        }
    }
    first
}

fn pace<'a>(series: &Series, good: &'a Job) -> Option<&'a Curve> {
    let paces = good.progress.paces.iter().filter(|pace| pace.counter.as_ref() == Some(&series.name));
    paces.filter_map(|pace| Some(&pace.times.as_ref()?.curve)).find(|curve| curve.axis == series.axis)
}

fn counterpart<'a>(series: &Series, own: &Track, good: &'a Job) -> Option<&'a Curve> {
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
    let Some(y) = point.y else {
        return Some(Compared { ours: *point, theirs: low..high, differs: true, is_far: true });
    };
    let nearest = y.max(low).min(high);
    let (gap, size) = ((y - nearest).abs(), y.abs().max(nearest.abs()));
    let scatter = scatter(&good[from.saturating_sub(NEIGHBOURS)..good.len().min(to + NEIGHBOURS)]);
    let differs = gap > scatter.max(TOLERANCE * size);
    Some(Compared {
        ours: *point,
        theirs: low..high,
        differs,
        is_far: gap >= (FAR_SCATTERS * scatter).max(size / 2.0),
    })
}

/// The most by which a point lies outside the two beside it. It is zero for values that only rise or only fall.
fn scatter(points: &[Point]) -> f64 {
    let excursion = |three: &[Point]| {
        let (before, y, after) = (three[0].y?, three[1].y?, three[2].y?);
        Some((y - before.max(after)).max(before.min(after) - y))
    };
    points.windows(3).filter_map(excursion).fold(0.0, f64::max)
}

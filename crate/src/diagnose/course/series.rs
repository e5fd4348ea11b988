//! The few series that are worth drawing, with what happened marked on them.

use super::{Course, State, Timing};
use crate::diagnose::{Case, Diagnosis};
use crate::job::{BlowUp, Curve, Track};
use crate::knowledge::Trait;
use crate::limits;
use crate::report::{Mark, MarkKind, Series, Span};
use crate::text::rough_duration;

/// Beyond this many of one measure, the others come first.
const OF_A_MEASURE: usize = 2;

pub fn series(diagnosis: Diagnosis<'_>) -> Vec<Series> {
    let primary = diagnosis.primary();
    let course = primary.map(|case| Course::of(case, diagnosis)).unwrap_or_default();
    let cited =
        [course.blow_up.map(|it| it.0), course.convergence.map(|it| it.0), course.growth.map(|it| it.0)];
    let (all, mut tracks) = (&diagnosis.job.progress.tracks, Vec::from_iter(cited.into_iter().flatten()));
    for most in [OF_A_MEASURE, limits::SERIES] {
        for track in all {
            let is_new = !tracks.iter().any(|known| std::ptr::eq(*known, track));
            if is_new && tracks.iter().filter(|known| known.measure == track.measure).count() < most {
                tracks.push(track);
            }
        }
    }
    let of_pace = course.timing.as_ref().zip(primary).and_then(|(timing, case)| of_timing(timing, case));
    let of_tracks = tracks.into_iter().map(|track| {
        let round = course.convergence.filter(|(own, _)| std::ptr::eq(*own, track)).map(|(_, it)| &it.curve);
        let mut series = drawn(&track.name, track.file, round.unwrap_or(&track.curve));
        series.marks.extend(track.blow_up.as_ref().map(|blow_up| onset(track, blow_up)));
        series.marks.extend(primary.and_then(|case| fault(&series, case)));
        series
    });
    of_pace
        .into_iter()
        .chain(of_tracks)
        .filter(|series| !series.points.is_empty())
        .take(limits::SERIES)
        .collect()
}

fn drawn(name: &str, file: usize, curve: &Curve) -> Series {
    let Curve { axis, points, is_thinned } = curve.clone();
    Series { name: name.to_owned(), axis, file, points, is_thinned, ..Series::default() }
}

fn mark(kind: MarkKind, x: f64, label: String, evidence: Span) -> Mark {
    Mark { kind, x, until: None, label, evidence }
}

fn onset(track: &Track, blow_up: &BlowUp) -> Mark {
    let what = if blow_up.peak.is_some() { "runs away" } else { blow_up.state };
    let label = format!("{what} {} {}", if blow_up.is_exact { "from" } else { "by" }, blow_up.onset.place);
    mark(MarkKind::Onset, blow_up.onset.x, label, track.line(blow_up.onset.line))
}

/// Between files there is no order, so a fault in another is not marked.
fn fault(series: &Series, case: &Case) -> Option<Mark> {
    let at = case.fold.first();
    if at.file != series.file || case.rule().is(Trait::Course) {
        return None;
    }
    let before = series.points.iter().rfind(|point| point.line <= at.first_line)?;
    Some(mark(MarkKind::Fault, before.x, case.class.name().to_owned(), at))
}

fn of_timing(timing: &Timing<'_>, case: &Case) -> Option<Series> {
    let last = timing.pace?;
    let whole_run = timing.outlook.as_ref().map(|it| it.pace).filter(|it| it.times.is_some());
    let pace = if timing.state == State::Working { whole_run.unwrap_or(last) } else { last };
    let times = pace.times.as_ref()?;
    let mut series = drawn(pace.counter.as_deref()?, pace.file, &times.curve);
    if let Some(silence) = timing.silence
        && std::ptr::eq(pace, last)
    {
        let (from, until) = (times.span as f64, (times.span + silence) as f64);
        if timing.state != State::Working {
            let label = format!("no progress for {}", rough_duration(silence as u64));
            let quiet = mark(MarkKind::Silence, from, label, Span::line(pace.file, pace.last.line));
            series.marks.push(Mark { until: Some(until), ..quiet });
        }
        series.marks.push(mark(MarkKind::Fault, until, case.class.name().to_owned(), case.fold.first()));
    }
    Some(series)
}

//! The run's series in a link: thinned until they fit, and checked when they are read.

use super::names::Named;
use super::stored::{self, Points, Summary};
use super::thin::Ranked;
use super::{LinkError, largest, verdict};
use crate::limits;
use crate::present::series::{rounded, telling_digits};
use crate::read::origin::display_text;
use crate::report::{Mark, MarkKind, Point, Series};
use crate::text::clipped;

/// A series that cannot have this many points is left out, in favour of those before it.
const LEAST_POINTS: usize = 16;
const NAME_BYTES: usize = 80;
const LABEL_BYTES: usize = 160;

/// As many of the first series as `fit`, with as many points as then do.
pub fn fitted(all: &[Series], fit: &dyn Fn(&[Series]) -> bool) -> Vec<Series> {
    let all = all.iter().take(limits::LINK_SERIES);
    let ranked: Vec<_> =
        all.map(|it| (it, Ranked::new(&it.points, &it.marks), Ranked::new(&it.good, &it.marks))).collect();
    let thinned = |count: usize, most_points: usize| -> Vec<Series> {
        let thin = |(series, own, good): &(&Series, Ranked, Ranked)| {
            let points = own.best(&series.points, most_points);
            Series {
                is_thinned: series.is_thinned || points.len() < series.points.len(),
                good: good.best(&series.good, most_points),
                points,
                ..(*series).clone()
            }
        };
        ranked[..count].iter().map(thin).collect()
    };
    let is_readable = |series: &Series| series.points.len().max(series.good.len()) <= limits::LINK_POINTS;
    let fits = |series: Vec<Series>| series.iter().all(is_readable) && fit(&series);
    let count = largest(0, ranked.len(), |count| fits(thinned(count, LEAST_POINTS)));
    thinned(count, largest(LEAST_POINTS, limits::LINK_POINTS, |points| fits(thinned(count, points))))
}

/// `file` is the link's number for the series' file, and `marks` are its marks with the link's runs of lines.
pub fn store(series: &Series, file: u64, marks: Vec<stored::Mark>) -> stored::Series {
    let digits = telling_digits(&series.points);
    let points = |points: &[Point]| Points {
        x: points.iter().map(|point| point.x).collect(),
        y: points.iter().map(|point| point.y.map(|y| rounded(y, digits))).collect(),
    };
    let mut last = 0;
    let step = |point: &Point| point.line as i64 - std::mem::replace(&mut last, point.line as i64);
    stored::Series {
        name: clipped(&series.name, NAME_BYTES),
        axis: clipped(&series.axis, NAME_BYTES),
        file,
        lines: series.points.iter().map(step).collect(),
        points: points(&series.points),
        thinned: series.is_thinned,
        marks,
        good: points(&series.good),
    }
}

pub fn store_mark(mark: &Mark, evidence: stored::Run) -> stored::Mark {
    let Mark { kind, x, until, .. } = *mark;
    stored::Mark { kind: kind.stored(), x, until, label: clipped(&mark.label, LABEL_BYTES), evidence }
}

/// The series that `summary` holds. Anyone can write them, so they must be such as a log could give.
pub fn restore(summary: &Summary) -> Result<Vec<Series>, LinkError> {
    let all = summary.progress.as_deref().unwrap_or_default();
    if all.len() > limits::LINK_SERIES {
        return Err(LinkError::Altered);
    }
    all.iter().map(|stored| restore_series(stored, summary).ok_or(LinkError::Altered)).collect()
}

fn restore_series(stored: &stored::Series, summary: &Summary) -> Option<Series> {
    let mut points = restore_points(&stored.points)?;
    if points.is_empty() || points.len() != stored.lines.len() || stored.marks.len() > limits::LINK_MARKS {
        return None;
    }
    let mut line = 0u64;
    for (point, &step) in points.iter_mut().zip(&stored.lines) {
        line = line.checked_add_signed(step)?;
        point.line = verdict::span([stored.file, line, 1], summary)?.first_line;
    }
    let mut marks = Vec::new();
    for stored::Mark { kind, x, until, label, evidence } in &stored.marks {
        // A kind from a later release is not drawn.
        if let Some(kind) = MarkKind::from_stored(kind) {
            let (label, evidence) = (text(label, LABEL_BYTES), verdict::span(*evidence, summary)?);
            marks.push(Mark { kind, x: *x, until: *until, label, evidence });
        }
    }
    Some(Series {
        name: text(&stored.name, NAME_BYTES),
        axis: text(&stored.axis, NAME_BYTES),
        file: stored.file as usize,
        points,
        is_thinned: stored.thinned,
        marks,
        good: restore_points(&stored.good)?,
    })
}

/// JSON has no NaN or infinity, so every number here is finite.
fn restore_points(Points { x, y }: &Points) -> Option<Vec<Point>> {
    let is_sound = x.len() == y.len() && x.len() <= limits::LINK_POINTS && x.is_sorted();
    is_sound.then(|| x.iter().zip(y).map(|(&x, &y)| Point { line: 0, x, y }).collect())
}

fn text(stored: &str, most_bytes: usize) -> String {
    clipped(&display_text(stored), most_bytes + '…'.len_utf8())
}

#[cfg(test)]
mod tests {
    use super::super::Opened;
    use super::*;
    use crate::Site;
    use crate::present::series::samples::{marked, report_with, series};
    use crate::report::{Excerpt, Report};
    use crate::share::{Learnt, Options, Redaction, Share};

    /// Values that do not compress.
    fn noise(count: u32) -> Vec<f64> {
        (0..count).map(|step| 300.0 + f64::from(step * step).sin()).collect()
    }

    fn sent(report: &Report, redaction: Redaction) -> (Share, Report) {
        let base_url = Some("https://example.org/".into());
        let options = Options { base_url, redaction, good_run: true, ..Options::default() };
        let share = Share::new(report, &Learnt::default(), &options, &Site::default()).unwrap();
        let fragment = share.link.as_ref().unwrap().split_once('#').unwrap().1;
        let (opened, analysis) = Opened::new(fragment, &Site::default()).unwrap();
        let seen = opened.report(&analysis);
        (share, seen)
    }

    #[test]
    fn a_short_series_arrives_whole_with_its_marks_and_its_good_run() {
        let mut short = marked(series(&[1.44, -7.5e22, f64::NAN]), MarkKind::Silence, 20.0, Some(90.5));
        short.good = series(&[1.44, 1.5]).points.iter().map(|&point| Point { line: 0, ..point }).collect();
        let report = report_with(vec![marked(short, MarkKind::Parting, 10.0, None)]);
        let (share, seen) = sent(&report, Redaction::default());
        assert_eq!(seen.progress, report.progress);
        assert_eq!(
            share.series[0].text,
            "Temp by Step: 3 points, from 1.44 to NaN or infinite; and 2 of the good run"
        );
    }

    #[test]
    fn thinning_keeps_the_ends_the_extremes_the_marks_and_the_edges_of_a_gap() {
        let mut values = noise(200);
        (values[33], values[71]) = (250.0, 420.0);
        values[150..160].fill(f64::NAN);
        let long = marked(series(&values), MarkKind::Onset, 1000.0, None);
        let others = (1..4).map(|factor| series(&noise(200 * factor)[200 * factor as usize - 200..]));
        let (share, seen) =
            sent(&report_with([long].into_iter().chain(others).collect()), Redaction::default());
        assert!(share.link.unwrap().len() <= limits::LINK_SERIES_CHARS + 200);
        let thinned = &seen.progress[0];
        assert!(thinned.is_thinned && (LEAST_POINTS..100).contains(&thinned.points.len()));
        let kept: Vec<_> = thinned.points.iter().map(|point| point.line as usize - 1).collect();
        assert!([0, 33, 71, 99, 100, 149, 150, 159, 160, 199].iter().all(|it| kept.contains(it)), "{kept:?}");
        for (point, index) in thinned.points.iter().zip(kept) {
            assert_eq!(point.x, index as f64 * 10.0);
            assert!(point.y.map_or(values[index].is_nan(), |y| (y - values[index]).abs() <= 0.05));
        }
    }

    #[test]
    fn series_give_way_to_the_lines_that_the_verdict_needs() {
        let mut report = report_with(Vec::new());
        let text =
            |line: u64| noise(line as u32 * 30).iter().rev().take(30).map(|y| format!("{y:.6} ")).collect();
        report.excerpts = (1..=40).map(|line| Excerpt { file: 0, line, text: text(line) }).collect();
        report.worth_reading =
            report.excerpts.iter().map(|it| crate::report::Span::line(0, it.line)).collect();
        let without = sent(&report, Redaction::default()).1.excerpts;
        report.progress = vec![marked(series(&noise(200)), MarkKind::Onset, 0.0, None)];
        let seen = sent(&report, Redaction::default()).1;
        assert!(without.len() < 40 && seen.excerpts == without && seen.progress.is_empty());
    }

    #[test]
    fn names_are_redacted_and_a_hidden_word_takes_its_series_out() {
        let named = |name: &str| Series { name: name.to_owned(), ..series(&[1.0, 2.0]) };
        let redaction = Redaction { words: vec!["wingkit".to_owned()], ..Redaction::default() };
        let (share, seen) = sent(&report_with(vec![named("wingkit"), named("/home/okonkwo")]), redaction);
        let [only] = &seen.progress[..] else { panic!("{:?}", seen.progress) };
        assert_eq!(only.name, "/home/user1");
        assert!(share.series.len() == 1 && share.series[0].text.starts_with(&only.name));
    }

    fn restored(series: &str) -> Result<Vec<Series>, LinkError> {
        let payload = format!(r#"{{"files":[["a",9]],"progress":[{series}]}}"#);
        restore(&stored::read(payload.as_bytes())?.0)
    }

    #[test]
    fn refuses_series_that_no_log_could_give() {
        let sound = r#"{"lines":[3,1],"points":{"x":[1,2],"y":[5,null]},"marks":[{"kind":"onset","evidence":[0,4,1]}]}"#;
        assert_eq!(restored(sound).unwrap()[0].points[1], Point { line: 4, x: 2.0, y: None });
        let changes = [
            ("[3,1]", "[3]"),
            ("[3,1]", "[3,7]"),
            ("[3,1]", "[3,-3]"),
            ("[3,1]", "[3,-9223372036854775808]"),
            ("[1,2]", "[2,1]"),
            ("[1,2]", "[1,2e999]"),
            ("[5,null]", "[5]"),
            ("[0,4,1]", "[1,4,1]"),
            (r#""lines""#, r#""file":1,"lines""#),
            (r#""lines""#, r#""good":{"x":[1]},"lines""#),
        ];
        for (from, to) in changes {
            assert_eq!(restored(&sound.replace(from, to)), Err(LinkError::Altered), "{to}");
        }
        assert_eq!(restored("{}"), Err(LinkError::Altered));
        assert_eq!(restored(&[sound; limits::LINK_SERIES + 1].join(",")), Err(LinkError::Altered));
    }

    #[test]
    fn a_later_kind_of_mark_is_passed_over_and_names_stay_text() {
        let later = r#"{"name":"a\u001b[2J\u202eb","lines":[3],"points":{"x":[1],"y":[5]},"marks":[{"kind":"later"}]}"#;
        let series = restored(later).unwrap().remove(0);
        assert!(series.marks.is_empty() && !series.name.contains(crate::text::is_disruptive));
    }
}

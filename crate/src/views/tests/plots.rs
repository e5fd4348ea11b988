//! The Progress view: each plot is read back, as a user would read it, and held to its series.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::present::series::samples::{marked, report_with, series};
use crate::report::{Class, MarkKind, Series, Span};

fn plot_of(section: &Section) -> &Plot {
    let Figure::Plot(plot) = &section.figure else { panic!("not a plot: {section:?}") };
    plot
}

/// The plots of these series, which must agree with them.
fn drawn(all: Vec<Series>) -> Vec<Section> {
    let report = report_with(all);
    let sections = progress::sections(&report);
    assert_eq!(disagreements(&report.progress, &sections), [""; 0], "{sections:#?}");
    sections
}

fn plot(series: Series) -> Plot {
    plot_of(&drawn(vec![series])[0]).clone()
}

fn labels(ticks: &[Tick]) -> Vec<&str> {
    let mut ticks: Vec<_> = ticks.iter().collect();
    ticks.sort_by_key(|tick| tick.at);
    ticks.iter().map(|tick| tick.label.as_str()).collect()
}

/// The number that a label or a stop's text starts with, in seconds if it has a unit of time.
fn number(text: &str) -> Option<f64> {
    let (digits, unit) = text.split_once(' ').unwrap_or((text, ""));
    let factor = match unit {
        "min" => 60.0,
        "h" => 3600.0,
        _ => 1.0,
    };
    Some(digits.replace(',', "").parse::<f64>().ok()? * factor)
}

/// The strokes of a path, each as its corners.
fn strokes(path: &str) -> Vec<Vec<(u32, u32)>> {
    let corner = |text: &str| {
        let (x, y) = text.trim_end_matches("h.01").split_once(' ').unwrap();
        (x.parse().unwrap(), y.parse().unwrap())
    };
    path.split('M').skip(1).map(|stroke| stroke.split('L').map(corner).collect()).collect()
}

/// Whether these values and their places are in one order and, on a linear axis, in proportion.
fn is_one_scale(mut placed: Vec<(f64, u32)>, is_linear: bool) -> bool {
    placed.sort_by(|one, other| one.0.total_cmp(&other.0));
    let (Some(&(low, start)), Some(&(high, end))) = (placed.first(), placed.last()) else { return true };
    let is_in_proportion = |&(value, at): &(f64, u32)| {
        let share = (value / 4.0 - low / 4.0) / (high / 4.0 - low / 4.0);
        (f64::from(start) + share * f64::from(end - start) - f64::from(at)).abs() <= 2.0
    };
    let is_ordered = placed.windows(2).all(|pair| pair[0].1 <= pair[1].1 + 1);
    is_ordered && end <= Plot::SIZE && (!is_linear || start >= end || placed.iter().all(is_in_proportion))
}

/// What the plots in `sections` show that `all` does not bear out, or leave out.
pub fn disagreements(all: &[Series], sections: &[Section]) -> Vec<String> {
    let mut wrong = Vec::new();
    assert_eq!(all.len(), sections.len());
    for (series, section) in all.iter().zip(sections) {
        let plot = plot_of(section);
        let mut that =
            |holds: bool, what: &str| wrong.extend((!holds).then(|| format!("{}: {what}", series.name)));
        let pairs = || series.points.iter().zip(&plot.stops);
        that(plot.stops.len() == series.points.len() && plot.file == series.file, "a point has no stop");
        that(pairs().all(|(point, stop)| point.line == stop.line), "a stop leads to another line");
        let is_told = |y: Option<f64>, text: &str| match y {
            Some(y) => number(text).is_some_and(|told| (told - y).abs() <= y.abs() * 5.1e-4),
            None => text.starts_with("NaN"),
        };
        that(pairs().all(|(point, stop)| is_told(point.y, &stop.text)), "a stop tells another value");

        let of_tick = |tick: &Tick| (number(&tick.label).unwrap(), tick.at);
        let mut across: Vec<_> = pairs().map(|(point, stop)| (point.x, stop.x)).collect();
        across.extend(plot.x_ticks.iter().map(of_tick));
        that(plot.flags.len() == series.marks.len(), "a mark has no flag");
        for mark in &series.marks {
            let kind = format!("{:?}", mark.kind).to_lowercase();
            let flag = plot.flags.iter().find(|flag| (&flag.kind, flag.evidence) == (&kind, mark.evidence));
            across.extend(
                flag.iter().flat_map(|it| [(mark.x, it.start), (mark.until.unwrap_or(mark.x), it.end)]),
            );
            let mut flags = sections.iter().flat_map(|section| &plot_of(section).flags);
            that(flag.is_some() && flags.any(|flag| flag.label == mark.label), "a mark is not named");
        }
        that(is_one_scale(across, true), "the horizontal axis is untrue");
        let mut up: Vec<_> = pairs().filter_map(|(point, stop)| point.y.zip(stop.y)).collect();
        up.extend(plot.y_ticks.iter().map(of_tick));
        let up = up.into_iter().map(|(value, at)| (-value, at)).collect();
        that(is_one_scale(up, !plot.axes.contains("log scale")), "the vertical axis is untrue");
        for ticks in [&plot.x_ticks, &plot.y_ticks] {
            let is_clear =
                |tick: &Tick| ticks.iter().filter(|other| other.at.abs_diff(tick.at) < 160).count() == 1;
            that(ticks.iter().all(is_clear), "labels collide");
            that(!ticks.is_empty() || plot.curve.is_empty(), "an axis has no label");
        }

        let runs = plot.stops.split(|stop| stop.y.is_none()).filter(|run| !run.is_empty());
        let runs: Vec<Vec<_>> =
            runs.map(|run| run.iter().map(|it| (it.x, it.y.unwrap())).collect()).collect();
        that(strokes(&plot.curve) == runs, "the line is not through the values, or crosses a NaN");
        let dots = strokes(&plot.dots);
        that(runs.iter().all(|run| run.len() > 1 || dots.contains(run)), "a lone value is not drawn");
        for (point, stop) in pairs() {
            let is_hatched = plot.gaps.iter().any(|&(start, end)| (start..=end).contains(&stop.x));
            let is_within = plot.gaps.iter().any(|&(start, end)| start < stop.x && stop.x < end);
            that(
                if point.y.is_some() { !is_within } else { is_hatched && stop.y.is_none() },
                "a gap is untrue",
            );
        }
        that(section.caption.contains("Thinned") == series.is_thinned, "the caption is wrong on thinning");
    }
    wrong
}

#[test]
fn a_blow_up_gets_a_log_scale_and_its_nan_a_gap() {
    let plot = plot(series(&[1.44, 1.5, 3e8, 7.094_8e22, f64::NAN, f64::INFINITY]));
    assert_eq!(
        (plot.axes.as_str(), labels(&plot.y_ticks)),
        ("by Step, log scale", vec!["1e20", "1e10", "1"])
    );
    assert_eq!(
        (labels(&plot.x_ticks), &plot.gaps[..]),
        (vec!["0", "10", "20", "30", "40", "50"], &[(800, 1000)][..])
    );
    assert_eq!(
        plot.description,
        "Temp: 1.44 at Step 0, and in the end NaN or infinite at Step 50. Lowest 1.44, highest 7.095e22. \
         First NaN or infinite at Step 40."
    );
}

#[test]
fn a_log_scale_is_only_for_values_that_a_linear_one_would_squeeze() {
    let is_log = |values: Vec<f64>| plot(series(&values)).axes.contains("log");
    assert!(is_log((0..40).map(|step| 0.7f64.powi(step)).collect()));
    assert!(is_log(vec![-1.0, -2.0, -5e4]));
    assert!(!is_log((1..200).map(f64::from).collect()));
    assert!(!is_log((1..200).map(|step| f64::from(step).sin()).collect()));
}

#[test]
fn values_of_both_signs_mirror_about_zero() {
    let plot = plot(series(&[1.0, -1e100, 0.0, 1e300, -1e300]));
    assert_eq!(labels(&plot.y_ticks), ["1e200", "0", "-1e200"]);
    assert_eq!(plot.stops[2].y, Some(500));
}

#[test]
fn a_small_change_in_a_large_value_keeps_its_digits() {
    let plot = plot(series(&[-76.023_41, -76.023_47, -76.023_44]));
    assert_eq!(labels(&plot.y_ticks), ["-76.02342", "-76.02344", "-76.02346"]);
    assert_eq!(plot.stops[1].text, "-76.02347 at Step 10");
}

#[test]
fn a_constant_a_lone_point_and_all_nan_are_drawn_as_such() {
    let constant = plot(series(&[0.125; 50]));
    assert!(labels(&constant.y_ticks) == ["0.125"] && constant.stops.iter().all(|stop| stop.y == Some(500)));
    assert_eq!(plot(series(&[3.0])).dots, "M500 500h.01");
    let void = plot(series(&[f64::NAN; 3]));
    assert_eq!((void.gaps, void.curve.len() + void.dots.len() + void.y_ticks.len()), (vec![(0, 1000)], 0));
}

#[test]
fn a_silence_stretches_the_clock() {
    let counter = Series { axis: "seconds".to_owned(), ..series(&[0.0, 1.0, 2.0, 3.0]) };
    let plot =
        plot(marked(marked(counter, MarkKind::Silence, 30.0, Some(600.0)), MarkKind::Fault, 600.0, None));
    assert_eq!(labels(&plot.x_ticks), ["0 min", "2 min", "4 min", "6 min", "8 min", "10 min"]);
    assert_eq!(labels(&plot.y_ticks), ["3", "2", "1", "0"]);
    let flags: Vec<_> = plot.flags.iter().map(|flag| (flag.kind.as_str(), flag.start, flag.end)).collect();
    assert_eq!(flags, [("fault", 1000, 1000), ("silence", 50, 1000)]);
}

#[test]
fn plots_on_one_axis_line_up_and_name_a_mark_once() {
    let fault = |values: &[f64]| marked(series(values), MarkKind::Fault, 10.0, None);
    let sections = drawn(vec![fault(&[1.0, 2.0]), Series { is_thinned: true, ..fault(&[1e6, 2e6, 3e6]) }]);
    let [first, second] = [0, 1].map(|index| plot_of(&sections[index]));
    assert_eq!((first.stops[1].x, first.margin), (second.stops[1].x, second.margin));
    assert_eq!([&first.flags[0].label, &second.flags[0].label], ["Fault at 10", ""]);
}

#[test]
fn a_good_run_shares_the_scale_and_does_not_squeeze_the_failed_one() {
    let sections = drawn(vec![Series { good: series(&[8.0; 100]).points, ..series(&[8.0, 4.0, 2.0]) }]);
    let plot = plot_of(&sections[0]);
    let level = plot.stops[0].y.unwrap();
    assert_eq!(strokes(&plot.good_curve), [[0, 250, 500, 750, 1000].map(|x| (x, level))]);
    assert_eq!(sections[0].caption, "Only part of the good run is drawn: it ends at Step 990.");
}

#[test]
fn a_line_or_a_pointer_finds_the_nearest_point() {
    let mut spaced = series(&[1.0, 2.0, 3.0]);
    spaced.points.iter_mut().for_each(|point| point.line *= 10);
    let plot = plot(spaced);
    let near = [(0, 9), (0, 14), (0, 16), (0, 31), (1, 20)]
        .map(|(file, line)| plot.stop_near(Span::line(file, line)));
    assert_eq!(near, [None, Some(0), Some(1), None, None]);
    assert_eq!([plot.stop_at(240, 0), plot.stop_at(760, 1000)], [Some(0), Some(2)]);
}

#[test]
fn the_view_comes_first_only_if_it_bears_on_the_fault() {
    let analysis = analyse(USE_AFTER_FREE);
    let first_and_count = |series: Series, change: fn(&mut Report)| {
        let mut report = Report { progress: vec![series], ..analysis.report() };
        change(&mut report);
        let all = views(&analysis, &report, report.primary);
        (all[0].topic, all.iter().filter(|view| view.topic == Topic::Progress).count())
    };
    let with = |kind| marked(series(&[1.0, 2.0]), kind, 10.0, None);
    assert_eq!(first_and_count(with(MarkKind::Fault), |_| {}), (Topic::Stack, 1));
    assert_eq!(first_and_count(with(MarkKind::Onset), |_| {}), (Topic::Progress, 1));
    assert_eq!(first_and_count(with(MarkKind::Silence), |_| {}), (Topic::Progress, 1));
    let time_out = |report: &mut Report| report.findings[0].class = Class::TimeLimit;
    assert_eq!(first_and_count(with(MarkKind::Fault), time_out), (Topic::Progress, 1));
    let heal = |report: &mut Report| (report.primary, report.findings) = (None, Vec::new());
    assert_eq!(first_and_count(series(&[1.0, 2.0]), heal), (Topic::Progress, 1));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_values_are_drawn_truly(
        values in prop_oneof![
            prop::collection::vec(prop::num::f64::NORMAL | prop::num::f64::ZERO | prop::num::f64::INFINITE, 1..40),
            prop::collection::vec(-50.0..200.0, 1..40),
            prop::collection::vec((-9.0..4.0).prop_map(|power| 10f64.powf(power)), 1..40),
            prop::collection::vec(1e6..1.000_001e6, 1..40),
        ],
    ) {
        plot(series(&values));
    }
}

//! A series in two lines of text.

use crate::present::series::{NOT_FINITE, Scale, extremes, place, reading, telling_digits, values};
use crate::report::{MarkKind, Point, Series};
use crate::text::clipped;

const COLUMNS: usize = 40;
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const NO_VALUE: char = '!';
const SILENT: char = '·';
const NAME_BYTES: usize = 40;

/// The name and the bars between the first and the last value; then how to read them. `None` without points.
pub fn sparkline(series: &Series) -> Option<(String, String)> {
    let (first, last) = (series.points.first()?, series.points.last()?);
    let scale = Scale::of(&values(&series.points));
    let bars = bars(series, scale);
    let digits = telling_digits(&series.points);
    let name = clipped(&series.name, NAME_BYTES);
    let drawn = format!("{name} {} {bars} {}", reading(first, digits), reading(last, digits));

    let mut key = format!("{} to {}", place(series, first.x), place(series, last.x));
    if scale.is_log() {
        key += ", log scale";
    }
    if bars.contains(NO_VALUE) {
        key += &format!("; {NO_VALUE} is {NOT_FINITE}");
    }
    for mark in series.marks.iter().filter(|mark| mark.kind != MarkKind::Fault) {
        key += &match mark.kind == MarkKind::Silence && bars.contains(SILENT) {
            true => format!("; {SILENT} is silence: {}", mark.label),
            false => format!("; {}", mark.label),
        };
    }
    Some((drawn, key))
}

/// Columns are even steps along the axis, however the points were thinned. One with no point repeats the last value.
fn bars(series: &Series, scale: Scale) -> String {
    let silences = series.marks.iter().filter(|mark| mark.kind == MarkKind::Silence);
    let silences: Vec<_> = silences.filter_map(|mark| Some((mark.x, mark.until?))).collect();
    let places: Vec<_> =
        series.points.iter().map(|point| point.x).chain(silences.iter().map(|it| it.1)).collect();
    let (start, end) = extremes(&places);
    let columns = if silences.is_empty() { series.points.len().min(COLUMNS) } else { COLUMNS };
    let column_of =
        |x: f64| (((x - start) / (end - start) * (columns - 1) as f64).round() as usize).min(columns - 1);

    let height = |point: &Point| point.y.map(|y| scale.share(y));
    let (mut bars, mut rest, mut latest) = (String::new(), &series.points[..], height(&series.points[0]));
    for column in 0..columns {
        let within;
        (within, rest) = rest.split_at(rest.partition_point(|point| column_of(point.x) <= column));
        let is_silent =
            silences.iter().any(|&(from, to)| (column_of(from)..=column_of(to)).contains(&column));
        bars.push(match within {
            [] if is_silent => SILENT,
            [] => bar(latest),
            _ => bar(most_telling(within.iter().map(height), latest)),
        });
        latest = within.last().map_or(latest, height);
    }
    bars
}

/// Of one column's heights: a missing one, or else the furthest from the height `before`, so that a spike shows.
fn most_telling(heights: impl Iterator<Item = Option<f64>>, before: Option<f64>) -> Option<f64> {
    let before = before.unwrap_or(0.0);
    let heights: Vec<_> = heights.collect::<Option<_>>()?;
    heights.into_iter().max_by(|one, other| (one - before).abs().total_cmp(&(other - before).abs()))
}

fn bar(height: Option<f64>) -> char {
    height.map_or(NO_VALUE, |share| BARS[((share * BARS.len() as f64) as usize).min(BARS.len() - 1)])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::present::series::samples::{marked, series};

    #[test]
    fn a_blow_up_climbs_on_a_log_scale_and_ends_in_nan() {
        let blow_up = series(&[1.44, 1.5, 1e8, 7.094_8e22, f64::NAN, f64::NAN]);
        let (drawn, key) = sparkline(&marked(blow_up, MarkKind::Onset, 20.0, None)).unwrap();
        assert_eq!(drawn, "Temp 1.44 ▁▁▃█!! NaN or infinite");
        assert_eq!(key, "Step 0 to Step 50, log scale; ! is NaN or infinite; Onset at 20");
    }

    #[test]
    fn one_spike_and_one_nan_among_many_points_both_show() {
        let mut values = vec![2.0; 200];
        (values[51], values[151]) = (9.0, f64::NAN);
        let drawn = bars(&series(&values), Scale::of(&[2.0, 9.0]));
        assert_eq!(drawn, format!("{}█{}!{}", "▁".repeat(10), "▁".repeat(19), "▁".repeat(9)));
    }

    #[test]
    fn a_silence_takes_its_share_of_the_width() {
        let stalled = marked(series(&[0.0, 1.0, 2.0, 3.0]), MarkKind::Silence, 30.0, Some(390.0));
        assert_eq!(sparkline(&stalled).unwrap().0, format!("Temp 0 ▁▃▆█{} 3", "·".repeat(36)));
    }

    #[test]
    fn points_stand_where_the_axis_has_them() {
        let mut thinned = series(&[0.0, 0.0, 1.0, 1.0]);
        thinned.points[3].x = 1000.0;
        assert_eq!(bars(&thinned, Scale::linear(&[0.0, 1.0])), "████");
        (thinned.points[1].x, thinned.points[2].x) = (980.0, 990.0);
        assert_eq!(bars(&thinned, Scale::linear(&[0.0, 1.0])), "▁▁▁█");
    }

    #[test]
    fn a_lone_point_and_none_are_no_trouble() {
        assert_eq!(sparkline(&series(&[3.0])).unwrap().0, "Temp 3 ▅ 3");
        assert_eq!(sparkline(&series(&[])), None);
    }
}

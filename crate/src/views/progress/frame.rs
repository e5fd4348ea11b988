//! The two axes of a plot.

use crate::present::series::{SECONDS, Scale, extremes, values};
use crate::report::{Point, Series};
use crate::views::{Plot, Tick};

/// Room above and below the values, as a share of their range.
const PADDING: f64 = 0.08;
/// Units for the clock, and their seconds. One is used from [`LEAST_UNITS`] of it.
const CLOCK_UNITS: [(&str, f64); 3] = [(" h", 3600.0), (" min", 60.0), (" s", 1.0)];
const LEAST_UNITS: f64 = 4.0;

/// Where a series' points go.
pub struct Frame<'a> {
    /// The points of the good run that are within it.
    pub good: &'a [Point],
    pub vertical: Scale,
    horizontal: Scale,
    /// What follows each label of the horizontal axis, and how much of the series' own unit that is.
    unit: (&'static str, f64),
}

impl<'a> Frame<'a> {
    /// Those of `all` that are aligned with `series` get the same horizontal axis.
    pub fn new(series: &'a Series, all: &[&Series]) -> Self {
        let aligned: Vec<_> = all.iter().filter(|other| are_aligned(other, series)).collect();
        let mut places = Vec::new();
        for other in &aligned {
            places.extend(other.points.iter().map(|point| point.x));
            places.extend(other.marks.iter().flat_map(|mark| [mark.x, mark.until.unwrap_or(mark.x)]));
        }
        let own_range = extremes(&places);
        for other in &aligned {
            places.extend(near(&other.good, own_range).iter().map(|point| point.x));
        }
        let (start, end) = extremes(&places);
        let unit = match CLOCK_UNITS.into_iter().find(|unit| end - start >= LEAST_UNITS * unit.1) {
            _ if series.axis != SECONDS => ("", 1.0),
            Some(unit) => unit,
            None => (" s", 1.0),
        };
        let places: Vec<_> = places.iter().map(|x| x / unit.1).collect();
        let good = near(&series.good, own_range);
        let heights = [values(&series.points), values(good)].concat();
        Self { good, vertical: Scale::of(&heights).padded(PADDING), horizontal: Scale::linear(&places), unit }
    }

    pub fn x(&self, x: f64) -> u32 {
        units(self.horizontal.share(x / self.unit.1))
    }

    pub fn y(&self, y: f64) -> u32 {
        units(1.0 - self.vertical.share(y))
    }

    pub fn x_ticks(&self) -> Vec<Tick> {
        let ticks = self.horizontal.ticks().into_iter();
        ticks.map(|(share, label)| Tick { at: units(share), label: label + self.unit.0 }).collect()
    }

    pub fn y_ticks(&self) -> Vec<Tick> {
        self.vertical
            .ticks()
            .into_iter()
            .map(|(share, label)| Tick { at: units(1.0 - share), label })
            .collect()
    }
}

/// Whether two series are measured against the same thing.
pub fn are_aligned(one: &Series, other: &Series) -> bool {
    (one.file, &one.axis) == (other.file, &other.axis)
}

/// The part of a good run around the failed one. All of a long run would squeeze an early failure into a corner.
fn near(good: &[Point], (start, end): (f64, f64)) -> &[Point] {
    let reach = end - start;
    let rest = &good[good.partition_point(|point| point.x < start - reach)..];
    let within = rest.partition_point(|point| point.x <= end + reach);
    // It takes two points to show where a run was heading.
    &rest[..if within == 1 { rest.len().min(2) } else { within }]
}

fn units(share: f64) -> u32 {
    ((share * f64::from(Plot::SIZE) + 0.5) as u32).min(Plot::SIZE)
}

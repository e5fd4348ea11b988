//! Places values between the two ends of an axis, and picks round ones to label.

use super::{decimal, extremes};

/// Sizes that differ by this factor get a log scale, if most are near the small end.
const WIDE_RATIO: f64 = 100.0;
/// Those that differ by this one get it anyway.
const VAST_RATIO: f64 = 1e10;
/// A range that is this small beside its values, or beside nothing, is drawn as a constant.
const STEADY_RATIO: f64 = 1e-12;
const LEAST_RANGE: f64 = 1e-300;
const MOST_TICKS: f64 = 5.0;
/// The share of a log axis that is kept between two labels.
const TICK_ROOM: f64 = 0.17;

/// A linear or logarithmic axis.
#[derive(Clone, Copy)]
pub struct Scale {
    /// On a log scale, the power of ten at which zero is put. Negative values mirror positive ones about it.
    floor: Option<f64>,
    /// The ends, in the units of [`Scale::stretched`].
    low: f64,
    high: f64,
    /// Whether all values are whole, so that no label should be a fraction.
    is_whole: bool,
}

impl Scale {
    /// The scale on which `values` read best.
    pub fn of(values: &[f64]) -> Self {
        let sizes: Vec<_> = values.iter().map(|value| value.abs()).filter(|&size| size > 0.0).collect();
        let (least, most) = extremes(&sizes);
        let squeezed = sizes.iter().filter(|&&size| size < most / 10.0).count();
        let is_log = most / least >= VAST_RATIO || most / least >= WIDE_RATIO && 2 * squeezed >= sizes.len();
        if sizes.is_empty() || !is_log {
            return Self::linear(values);
        }
        let (least, most) = (least.log10().floor(), most.log10());
        Self::spanning(values, Some(least - ((most - least) / 8.0).max(1.0)))
    }

    pub fn linear(values: &[f64]) -> Self {
        Self::spanning(values, None)
    }

    fn spanning(values: &[f64], floor: Option<f64>) -> Self {
        let is_whole = values.iter().all(|value| value.fract() == 0.0);
        let scale = Self { floor, low: 0.0, high: 0.0, is_whole };
        let (low, high) = extremes(values);
        let (low, high) = (scale.stretched(low), scale.stretched(high));
        let is_steady = high - low <= (high.abs() * STEADY_RATIO).max(LEAST_RANGE);
        Self { low, high: if is_steady { low } else { high }, ..scale }
    }

    pub fn is_log(self) -> bool {
        self.floor.is_some()
    }

    /// The same with this share of its length added at each end.
    pub fn padded(self, share: f64) -> Self {
        let margin = (self.high - self.low) * share;
        Self { low: self.low - margin, high: self.high + margin, ..self }
    }

    /// Where `value` is, from 0 to 1. A constant is in the middle.
    pub fn share(self, value: f64) -> f64 {
        self.share_of_stretched(self.stretched(value))
    }

    fn share_of_stretched(self, at: f64) -> f64 {
        if self.low == self.high { 0.5 } else { (at - self.low) / (self.high - self.low) }
    }

    fn stretched(self, value: f64) -> f64 {
        match self.floor {
            // So that the distance between any two values is finite.
            None => value / 4.0,
            Some(_) if value == 0.0 => 0.0,
            Some(floor) => (value.abs().log10() - floor).copysign(value),
        }
    }

    /// A few round values, each with its share.
    pub fn ticks(self) -> Vec<(f64, String)> {
        match self.floor {
            _ if self.low == self.high => vec![(0.5, decimal(self.low * 4.0, 7))],
            Some(floor) => self.powers(floor),
            None => self.multiples(),
        }
    }

    fn multiples(self) -> Vec<(f64, String)> {
        let least = (self.high - self.low) / MOST_TICKS * 4.0;
        let step = round_step(if self.is_whole { least.max(1.0) } else { least });
        let multiples = (self.low / step * 4.0).ceil() as i64..=(self.high / step * 4.0).floor() as i64;
        let values = multiples.map(|multiple| multiple as f64 * step).filter(|value| value.is_finite());
        values.map(|value| (self.share(value), decimal(value, 14))).collect()
    }

    fn powers(self, floor: f64) -> Vec<(f64, String)> {
        let step = round_step(((self.high - self.low) / MOST_TICKS).max(1.0)) as i32;
        let mut ticks: Vec<(f64, String)> = Vec::new();
        let mut offer = |at: f64, label: String| {
            let share = self.share_of_stretched(at);
            if (0.0..=1.0).contains(&share) && ticks.iter().all(|tick| (tick.0 - share).abs() >= TICK_ROOM) {
                ticks.push((share, label));
            }
        };
        offer(0.0, "0".to_owned());
        let powers = floor.ceil() as i32 + 1..=(floor + self.high.max(-self.low)) as i32;
        for power in powers.filter(|power| power % step == 0) {
            let label = match power {
                -3..=4 => decimal(10f64.powi(power), 1),
                _ => format!("1e{power}"),
            };
            offer(floor - f64::from(power), format!("-{label}"));
            offer(f64::from(power) - floor, label);
        }
        ticks
    }
}

/// The first of 1, 2, 5, 10, 20 and so on, at any size, that is at least `least`.
fn round_step(least: f64) -> f64 {
    let power = 10f64.powi(least.log10().floor() as i32);
    [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= least).unwrap_or(10.0) * power
}

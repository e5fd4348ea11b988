//! Whether a solver was still getting somewhere in its last round of iterations.

use super::Curve;
use super::strand::{Reading, Strand, median_size};
use crate::knowledge::Measure;

/// It takes this many iterations to show that a solver is getting nowhere.
const ENOUGH: usize = 9;
/// And this many that it is not.
const ENOUGH_IF_FALLING: usize = 3;
/// From one third of the iterations to the next, the error of a solver that converges falls below this part.
const GAIN: f64 = 0.5;
/// An error that keeps more than this part is not falling.
const NO_GAIN: f64 = 0.8;
/// A change of more than this part is a swing.
const SWING: f64 = 0.05;
/// A residual below this is rounding error.
const ROUNDING: f64 = 1e-14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tendency {
    Converging,
    Oscillating,
    Stagnating,
}

pub struct Convergence {
    pub tendency: Tendency,
    /// Where the part that was judged begins.
    pub earlier: Reading,
    pub last: Reading,
    pub iterations: usize,
    /// The least and the greatest value in that part.
    pub range: (f64, f64),
    /// The last round alone.
    pub curve: Curve,
}

impl Convergence {
    pub fn of(strand: &Strand<'_>) -> Option<Self> {
        let measure = strand.column.measure;
        if !matches!(measure, Measure::Residual | Measure::Energy) {
            return None;
        }
        let (start, counter, axis) = strand.last_round()?;
        let (values, end) = (&strand.values[start..], strand.values.len() - 1);
        if values.iter().any(|value| !value.is_finite())
            || strand.rows[start].stretch != strand.rows[end].stretch
        {
            return None;
        }
        let errors: Vec<_> = if measure == Measure::Energy {
            values.windows(2).map(|pair| (pair[1] - pair[0]).abs()).collect()
        } else {
            values.iter().map(|value| value.abs()).collect()
        };
        let judged = if errors.len() < ENOUGH { errors.len() } else { errors.len() / 3 * 2 };
        let part = &values[values.len() - judged..];
        let tendency = tendency(&errors[errors.len() - judged..], part, measure, errors.len() >= ENOUGH)?;
        let range = part.iter().fold((part[0], part[0]), |(low, high), &it| (low.min(it), high.max(it)));
        Some(Self {
            tendency,
            earlier: strand.reading(end + 1 - judged),
            last: strand.reading(end),
            iterations: judged,
            range,
            curve: strand.curve_from(start, axis, &|index| counter.at(strand.rows[index]), &[]),
        })
    }
}

fn tendency(errors: &[f64], values: &[f64], measure: Measure, is_enough: bool) -> Option<Tendency> {
    if errors.len() < ENOUGH_IF_FALLING {
        return None;
    }
    let (first, second) = errors.split_at(errors.len() / 2);
    let kept = median_size(second) / median_size(first);
    let has_levelled = errors[errors.len() - 1] > second[0] * (1.0 - SWING);
    let always_falls = errors.is_sorted_by(|earlier, later| earlier > later) && !has_levelled;
    let ends_low = errors[errors.len() - 1] < median_size(first);
    if (always_falls && kept < 1.0 - SWING) || (kept < GAIN && ends_low) {
        return Some(Tendency::Converging);
    }
    // A total energy swings by a tiny part of itself.
    let least_swing = if measure == Measure::Energy { 0.0 } else { SWING * median_size(values) };
    let changes: Vec<_> =
        values.windows(2).map(|it| it[1] - it[0]).filter(|it| it.abs() > least_swing).collect();
    let turns = changes.windows(2).filter(|pair| (pair[0] > 0.0) != (pair[1] > 0.0)).count();
    let is_level = (NO_GAIN..1.0 / GAIN.powi(3)).contains(&kept);
    if !is_enough || !is_level {
        None
    } else if measure == Measure::Residual && median_size(values) < ROUNDING {
        Some(Tendency::Stagnating)
    } else if 4 * turns >= values.len() {
        Some(Tendency::Oscillating)
    } else {
        (measure == Measure::Residual && (kept - 1.0).abs() < SWING).then_some(Tendency::Stagnating)
    }
}

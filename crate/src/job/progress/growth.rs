//! Whether the memory that a run reports grew all along, or stayed level.

use super::strand::{ENOUGH_TO_DRAW, Reading, Strand, median_size};
use crate::knowledge::Measure;

/// Steady growth ends at least this many times as high as it began.
const GROWN: f64 = 1.3;
/// Level use stays within this part of its usual size.
const LEVEL: f64 = 0.05;
/// Growth is steady if it goes on in each of this many parts of the run.
const PARTS: usize = 4;

pub struct Growth {
    /// Otherwise it was level.
    pub is_steady: bool,
    /// Where that began.
    pub first: Reading,
    /// What steady growth comes to when the counter reaches its total.
    pub at_end: Option<f64>,
}

impl Growth {
    pub fn of(strand: &Strand<'_>) -> Option<Self> {
        let values = &strand.values;
        let is_usable =
            values.len() >= ENOUGH_TO_DRAW && values.iter().all(|it| it.is_finite() && *it >= 0.0);
        if strand.column.measure != Measure::Memory || !is_usable {
            return None;
        }
        // The first reading may come before the run has loaded anything.
        let (start, end) = (usize::from(values.len() > 2 * PARTS), values.len() - 1);
        let marks: Vec<_> = (0..=PARTS).map(|part| values[start + (end - start) * part / PARTS]).collect();
        let gain = values[end] - values[start];
        let is_even = marks.windows(2).all(|pair| pair[1] - pair[0] > gain / (8 * PARTS) as f64);
        let has_jump = values[start..].windows(2).any(|pair| pair[1] - pair[0] > gain * 0.6);
        if values[end] > values[start] * GROWN && is_even && !has_jump {
            let shares = strand.share_done(start).zip(strand.share_done(end));
            let at_end = shares.map(|(from, to)| values[end] + gain * (1.0 - to) / (to - from));
            let at_end = at_end.filter(|it| it.is_finite() && *it > values[end]);
            return Some(Self { is_steady: true, first: strand.reading(start), at_end });
        }
        if is_even && gain > values[start] * LEVEL / 2.0 {
            return None;
        }
        let half = values.len() / 2;
        let usual = median_size(&values[half..]);
        let is_level =
            usual > 0.0 && values[half..].iter().all(|value| (value - usual).abs() <= usual * LEVEL);
        is_level.then(|| Self { is_steady: false, first: strand.reading(half), at_end: None })
    }
}

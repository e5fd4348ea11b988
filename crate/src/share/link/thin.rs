//! Chooses the points that keep the most of a series' shape.

use crate::present::series::{Scale, extremes, values};
use crate::report::{Mark, Point};

/// The indices of some points, the most needed first.
pub struct Ranked {
    order: Vec<usize>,
    /// How many of them no true picture can do without.
    essential: usize,
}

impl Ranked {
    pub fn new(points: &[Point], marks: &[Mark]) -> Self {
        let (lowest, highest) = extremes(&values(points));
        let first_with = |y: f64| points.iter().position(|point| point.y == Some(y));
        let peaks = [first_with(lowest), first_with(highest)];
        // Both sides of a mark, and of each end of a stretch with no values.
        let is_edge = |before: &Point, after: &Point| {
            before.y.is_some() != after.y.is_some()
                || marks.iter().any(|mark| before.x < mark.x && mark.x <= after.x)
        };
        let is_essential = |index: usize| {
            (index == 0 || index + 1 == points.len() || peaks.contains(&Some(index)))
                || is_edge(&points[index - 1], &points[index])
                || is_edge(&points[index], &points[index + 1])
        };
        let mut order: Vec<_> = (0..points.len()).filter(|&index| is_essential(index)).collect();
        let (essential, mut kept) = (order.len(), order.clone());
        let scale = Scale::of(&values(points));
        let heights: Vec<_> = points.iter().map(|point| point.y.map_or(0.0, |y| scale.share(y))).collect();
        while let Some(index) = most_missed(points, &heights, &kept) {
            order.push(index);
            kept.insert(kept.partition_point(|&other| other < index), index);
        }
        Self { order, essential }
    }

    /// The first `count` of the `points` that were ranked, or all the essential ones, in their own order.
    pub fn best(&self, points: &[Point], count: usize) -> Vec<Point> {
        let chosen = &self.order[..count.clamp(self.essential, self.order.len())];
        (0..points.len()).filter(|index| chosen.contains(index)).map(|index| points[index]).collect()
    }
}

/// The point furthest from the line through those `kept`, as in Douglas and Peucker's method. On a straight line it
/// is the one furthest from its kept neighbours.
fn most_missed(points: &[Point], heights: &[f64], kept: &[usize]) -> Option<usize> {
    const WEIGHT_OF_DISTANCE: f64 = 1e-6;
    let (mut found, mut worst) = (None, -1.0);
    for pair in kept.windows(2) {
        let (from, to) = (pair[0], pair[1]);
        for index in from + 1..to {
            let along = (points[index].x - points[from].x) / (points[to].x - points[from].x);
            let drawn =
                heights[from] + (heights[to] - heights[from]) * if along.is_finite() { along } else { 0.0 };
            let error =
                (heights[index] - drawn).abs() + (index - from).min(to - index) as f64 * WEIGHT_OF_DISTANCE;
            if found.is_none() || error > worst {
                (found, worst) = (Some(index), error);
            }
        }
    }
    found
}

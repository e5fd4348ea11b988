//! Leaves points out of a long series, but not its ends, its extremes or its gaps.

use crate::limits::SERIES_POINTS;
use crate::report::Point;

/// What led up to the end is kept whole.
const LAST_POINTS: usize = 16;
/// Each keeps its least, its greatest and its first that is no number. That leaves room for a few marked points.
const BINS: usize = (SERIES_POINTS - 2 * LAST_POINTS) / 3;

/// `marked` are the indices of further points to keep.
pub fn thinned(points: &[Point], marked: &[usize]) -> Vec<Point> {
    if points.len() <= SERIES_POINTS {
        return points.to_vec();
    }
    let mut is_kept = vec![false; points.len()];
    let (first, width) = (points[0].x, points[points.len() - 1].x - points[0].x);
    let bin = |point: &Point| (((point.x - first) / width * BINS as f64) as usize).min(BINS - 1);
    let mut start = 0;
    for points in points.chunk_by(|a, b| bin(a) == bin(b)) {
        let finite = (start..).zip(points).filter_map(|(index, point)| Some((index, point.y?)));
        let least = finite.clone().min_by(|a, b| a.1.total_cmp(&b.1));
        let greatest = finite.max_by(|a, b| a.1.total_cmp(&b.1));
        let gap = points.iter().position(|point| point.y.is_none()).map(|index| start + index);
        for index in [least.map(|it| it.0), greatest.map(|it| it.0), gap].into_iter().flatten() {
            is_kept[index] = true;
        }
        start += points.len();
    }
    for index in (points.len() - LAST_POINTS..points.len()).chain([0]).chain(marked.iter().copied()) {
        is_kept[index] = true;
    }
    points.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept).map(|(point, _)| *point).collect()
}

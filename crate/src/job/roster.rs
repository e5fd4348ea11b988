//! The ranks that show only in ordinary output, by the labels on their lines.
//!
//! The scan passes over those lines, so the start and the end of a file stand for all of it.

use crate::read::origin::Splitter;
use crate::report::{Rank, RankSet};

#[derive(Default)]
pub struct Roster {
    /// From prefixes such as `[1,3]<stdout>:`.
    prefixed: RankSet,
    /// From a leading `N:`, which the job may not take for a rank.
    numbered: RankSet,
}

impl Roster {
    /// Notes the labels in one stretch of a file.
    pub fn note(&mut self, lines: &mut dyn Iterator<Item = &str>, mut splitter: Splitter) {
        let (mut prefixed, mut numbered, mut all) = (Vec::new(), Vec::new(), 0);
        for raw in lines {
            splitter.split(0, raw, |line| {
                prefixed.extend(line.labels.rank);
                numbered.extend(line.labels.number);
                all += 1;
            });
        }
        if is_a_counter(&prefixed) {
            prefixed.clear();
        }
        for (labels, known) in [(prefixed, &mut self.prefixed), (numbered, &mut self.numbered)] {
            // A launcher labels every line. A few labels are a list in the program's own output.
            if 2 * labels.len() > all {
                for label in labels {
                    known.insert(label);
                }
            }
        }
    }

    pub fn ranks(&self, numbers_are_ranks: bool) -> RankSet {
        let mut ranks = plausible(&self.prefixed);
        if numbers_are_ranks {
            ranks.merge(&plausible(&self.numbered));
        }
        ranks
    }
}

/// Whether the labels go up by one from line to line, as XGBoost's `[17]` does. Ranks print in no such order.
fn is_a_counter(labels: &[Rank]) -> bool {
    let steps =
        |by: i64| labels.windows(2).filter(|pair| i64::from(pair[1].0) - i64::from(pair[0].0) == by).count();
    // A file's end is read backwards.
    10 * steps(1).max(steps(-1)) >= 9 * labels.len()
}

/// Ranks count from 0 and leave few gaps, unlike the indices that R prints or the number in `task_17.log`.
pub fn plausible(labels: &RankSet) -> RankSet {
    let mut ranks = RankSet::default();
    if !labels.contains(Rank(0)) {
        return ranks;
    }
    let (mut seen, mut dense) = (0, 0);
    for (index, &(first, last)) in labels.ranges().iter().enumerate() {
        seen += u64::from(last - first) + 1;
        if 2 * seen > u64::from(last) {
            dense = index + 1;
        }
    }
    for &(first, last) in &labels.ranges()[..dense] {
        ranks.insert_range(first, last);
    }
    ranks
}

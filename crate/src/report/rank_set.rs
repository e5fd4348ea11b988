//! Sets of ranks, stored and written as ranges: `0-76, 78-4095`.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Rank;

/// A set of ranks. Its size in memory follows the number of ranges, not of ranks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RankSet {
    /// Inclusive, sorted, and neither overlapping nor adjacent.
    ranges: Vec<(u32, u32)>,
}

impl RankSet {
    /// Reads `0-3,7` or `0-3, 7`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut set = Self::default();
        for part in text.split(',').map(str::trim).filter(|part| !part.is_empty()) {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            let (first, last): (u32, u32) = (first.parse().ok()?, last.parse().ok()?);
            set.insert_range(first.min(last), first.max(last));
        }
        Some(set)
    }

    /// The inclusive ranges, in order.
    pub fn ranges(&self) -> &[(u32, u32)] {
        &self.ranges
    }

    /// How many ranks the set holds.
    pub fn len(&self) -> u64 {
        self.ranges.iter().map(|&(first, last)| u64::from(last - first) + 1).sum()
    }

    /// Whether the set holds no rank.
    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    /// Whether `rank` is in the set.
    #[inline]
    pub fn contains(&self, rank: Rank) -> bool {
        let at = self.ranges.partition_point(|&(_, last)| last < rank.0);
        self.ranges.get(at).is_some_and(|&(first, _)| first <= rank.0)
    }

    /// The lowest rank.
    pub fn first(&self) -> Option<Rank> {
        self.ranges.first().map(|&(first, _)| Rank(first))
    }

    /// The highest rank.
    pub fn last(&self) -> Option<Rank> {
        self.ranges.last().map(|&(_, last)| Rank(last))
    }

    /// The set as text, cut after `most` ranges: `0, 2, 4 and 97 more`.
    pub fn abridged(&self, most: usize) -> String {
        let shown = Self { ranges: self.ranges.iter().take(most).copied().collect() };
        match self.len() - shown.len() {
            0 => shown.to_string(),
            rest => format!("{shown} and {rest} more"),
        }
    }

    /// The same after its noun: `rank 3`, or `ranks 0-2, 7`.
    pub(crate) fn named(&self, most: usize) -> String {
        format!("{} {}", if self.len() == 1 { "rank" } else { "ranks" }, self.abridged(most))
    }

    #[inline]
    pub(crate) fn insert(&mut self, rank: Rank) {
        match self.ranges.last_mut() {
            Some((_, last)) if last.checked_add(1) == Some(rank.0) => *last = rank.0,
            _ => self.insert_range(rank.0, rank.0),
        }
    }

    pub(crate) fn insert_range(&mut self, first: u32, last: u32) {
        let is_before = |&(_, end): &(u32, u32)| end.saturating_add(1) < first;
        // Ranks mostly arrive in rough order, so the last few ranges are tried first.
        let near_end = self.ranges.iter().rev().take(8).position(is_before);
        let start =
            near_end.map_or_else(|| self.ranges.partition_point(is_before), |back| self.ranges.len() - back);
        let end = start
            + self.ranges[start..].iter().take_while(|&&(begin, _)| begin <= last.saturating_add(1)).count();
        if start == end {
            self.ranges.insert(start, (first, last));
        } else {
            self.ranges[start] = (first.min(self.ranges[start].0), last.max(self.ranges[end - 1].1));
            if end > start + 1 {
                self.ranges.drain(start + 1..end);
            }
        }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        // Each insertion in the middle moves all that follows, so for many the rest is lifted off and put back in order.
        let mut lifted = Vec::new();
        if other.ranges.len() > 8 {
            lifted = self.ranges.split_off(self.ranges.partition_point(|range| *range < other.ranges[0]));
        }
        let mut lifted = lifted.into_iter().peekable();
        for &(first, last) in &other.ranges {
            while let Some((begin, end)) = lifted.next_if(|&(begin, _)| begin <= first) {
                self.insert_range(begin, end);
            }
            self.insert_range(first, last);
        }
        for (begin, end) in lifted {
            self.insert_range(begin, end);
        }
    }

    /// Whether the two have a rank in common. It is quickest on the smaller one.
    pub(crate) fn meets(&self, other: &Self) -> bool {
        self.ranges.iter().any(|&(first, last)| {
            let next = other.ranges.get(other.ranges.partition_point(|&(_, end)| end < first));
            next.is_some_and(|&(begin, _)| begin <= last)
        })
    }

    /// The ranks of this set that are not in `other`.
    pub(crate) fn without(&self, other: &Self) -> Self {
        let mut ranges = Vec::new();
        for &(first, last) in &self.ranges {
            let mut next = u64::from(first);
            let overlapping = other.ranges.partition_point(|&(_, end)| end < first);
            for &(begin, end) in other.ranges[overlapping..].iter().take_while(|&&(begin, _)| begin <= last) {
                if u64::from(begin) > next {
                    ranges.push((next as u32, begin - 1));
                }
                next = u64::from(end) + 1;
            }
            if next <= u64::from(last) {
                ranges.push((next as u32, last));
            }
        }
        Self { ranges }
    }
}

impl fmt::Display for RankSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, &(first, last)) in self.ranges.iter().enumerate() {
            let comma = if index == 0 { "" } else { ", " };
            if first == last { write!(f, "{comma}{first}")? } else { write!(f, "{comma}{first}-{last}")? }
        }
        Ok(())
    }
}

impl Serialize for RankSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for RankSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?).ok_or_else(|| de::Error::custom("not a rank set"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_neighbours_in_any_order() {
        assert_eq!(RankSet::parse("7,0-3,5,4,9-8").unwrap().to_string(), "0-5, 7-9");
    }

    #[test]
    fn merges_many_ranges_as_it_does_a_few() {
        let (ours, theirs) = ("0,3-40,44,50-52,70,99", "2,5,7,9,41,43,46,48,53-71,80");
        let mut merged = RankSet::parse(ours).unwrap();
        merged.merge(&RankSet::parse(theirs).unwrap());
        assert_eq!(merged.to_string(), "0, 2-41, 43-44, 46, 48, 50-71, 80, 99");
    }

    #[test]
    fn holds_the_largest_rank() {
        let all = RankSet::parse("4294967295,0-4294967294").unwrap();
        assert_eq!(all.len(), 1 << 32);
        assert_eq!(all.without(&RankSet::parse("77,100-4294967295").unwrap()).to_string(), "0-76, 78-99");
    }

    #[test]
    fn meets_a_set_that_shares_a_rank() {
        let meets = |text| RankSet::parse(text).unwrap().meets(&RankSet::parse("2-4,9").unwrap());
        assert_eq!(["0-2", "3", "5-12", "0,1,5-8,10", ""].map(meets), [true, true, true, false, false]);
    }

    #[test]
    fn abridges_long_sets() {
        assert_eq!(RankSet::parse("0,2,4,6-9").unwrap().abridged(2), "0, 2 and 5 more");
    }
}

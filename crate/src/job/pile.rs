//! Gathers ranks in any order, without moving a large set for each.

use crate::report::{Rank, RankSet};

/// Ranges in a set that is still quick to insert into.
const SMALL: usize = 2048;

/// A set of ranks that is still growing.
#[derive(Clone, Debug, Default)]
pub struct Pile {
    earlier: RankSet,
    /// Always small. It joins the rest in one pass when it is full.
    latest: RankSet,
}

impl Pile {
    #[inline]
    pub fn add(&mut self, rank: Option<Rank>, more: &RankSet) {
        if let Some(rank) = rank {
            self.latest.insert(rank);
        }
        if !more.is_empty() {
            self.latest.merge(more);
        }
        if self.latest.ranges().len() > SMALL {
            self.earlier.merge(&std::mem::take(&mut self.latest));
        }
    }

    /// How many ranges it holds. Some may yet turn out to be one.
    #[inline]
    pub fn size(&self) -> usize {
        self.earlier.ranges().len() + self.latest.ranges().len()
    }

    #[inline]
    pub fn contains(&self, rank: Rank) -> bool {
        self.latest.contains(rank) || self.earlier.contains(rank)
    }

    /// Those of `ranks` that it does not have.
    pub fn new_among(&self, ranks: &RankSet) -> RankSet {
        ranks.without(&self.latest).without(&self.earlier)
    }

    /// Empties it into `set`.
    pub fn pour_into(&mut self, set: &mut RankSet) {
        let Self { earlier, latest } = std::mem::take(self);
        set.merge(&earlier);
        set.merge(&latest);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_order_gives_the_same_set_and_inserts_only_into_a_small_one() {
        const COUNT: u32 = 30_011;
        let kept = |rank: &u32| !rank.is_multiple_of(3);
        let mut expected = RankSet::default();
        for rank in (0..COUNT).filter(kept) {
            expected.insert(Rank(rank));
        }
        for stride in [1, 2, 7919, COUNT - 2, COUNT - 1] {
            let (mut pile, mut set) = (Pile::default(), RankSet::default());
            for rank in (0..2 * COUNT).map(|n| n * stride % COUNT).filter(kept) {
                pile.add(Some(Rank(rank)), &RankSet::default());
                assert!(pile.contains(Rank(rank)) && pile.latest.ranges().len() <= SMALL);
            }
            pile.pour_into(&mut set);
            assert!(set == expected, "{stride}");
        }
    }
}

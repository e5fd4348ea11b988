//! One sort for every type. The standard library's is compiled anew for each type and key, at about 5 kB each, and
//! the page has a weight to keep. Sorts that every line passes through stay with that one.

use std::cmp::Ordering;

/// Sorting that costs no code of its own.
pub trait Order<T> {
    /// As `sort_by_cached_key`: it is stable, and asks for each key once.
    fn order_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Order<T> for [T] {
    fn order_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        if self.len() < 2 {
            return;
        }
        let keys: Vec<K> = self.iter().map(key).collect();
        sort(keys.len(), &|one, other| keys[one].cmp(&keys[other]), &mut |one, other| self.swap(one, other));
    }
}

/// Collecting that costs no sort.
pub trait Gather: Iterator + Sized {
    /// As `collect`, which for a `BTreeSet` or a `BTreeMap` would bring in a sort of its own.
    fn gather<Tree: Default + Extend<Self::Item> + IntoIterator<Item = Self::Item>>(self) -> Tree {
        let mut tree = Tree::default();
        tree.extend(self);
        tree
    }
}

impl<Items: Iterator> Gather for Items {}

#[inline(never)]
fn sort(count: usize, compare: &dyn Fn(usize, usize) -> Ordering, swap: &mut dyn FnMut(usize, usize)) {
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_by(|&one, &other| compare(one, other));
    // Each cycle of the permutation is followed once, and marked as done on the way.
    for start in 0..count {
        let mut place = start;
        while sources[place] != start {
            let source = std::mem::replace(&mut sources[place], place);
            swap(place, source);
            place = source;
        }
        sources[place] = place;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_sort() {
        for count in 0..200 {
            let mut ours: Vec<_> = (0..count).map(|at| (at * 7919 + count) % 257).collect();
            let mut standard = ours.clone();
            ours.order_by(|value| value % 13);
            standard.sort_by_key(|value| value % 13);
            assert_eq!(ours, standard);
        }
    }
}

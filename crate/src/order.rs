//! Sorting, with one copy of the sort's code. Each use of the standard one adds 2 kB to the page.

use std::cmp::Ordering;

pub trait Order<T> {
    /// A stable sort by `key`.
    fn order_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Order<T> for [T] {
    fn order_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        if self.len() < 2 {
            return;
        }
        let keys: Vec<K> = self.iter().map(key).collect();
        permute(self.len(), &|a, b| keys[a].cmp(&keys[b]), &mut |a, b| self.swap(a, b));
    }
}

#[inline(never)]
fn permute(length: usize, compare: &dyn Fn(usize, usize) -> Ordering, swap: &mut dyn FnMut(usize, usize)) {
    let mut source: Vec<usize> = (0..length).collect();
    source.sort_by(|&a, &b| compare(a, b));
    for start in 0..length {
        let mut at = start;
        while source[at] != start {
            let next = std::mem::replace(&mut source[at], at);
            swap(at, next);
            at = next;
        }
        source[at] = at;
    }
}

#[cfg(test)]
mod tests {
    use super::Order;

    #[test]
    fn agrees_with_the_standard_stable_sort() {
        let mut ours: Vec<_> = (0..200u32).map(|n| (n * 7919 % 23, n)).collect();
        let mut theirs = ours.clone();
        ours.order_by(|pair| pair.0);
        theirs.sort_by_key(|pair| pair.0);
        assert_eq!(ours, theirs);
    }
}

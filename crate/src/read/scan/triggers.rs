//! Finds any of thousands of literals at several gigabytes a second.
//!
//! Each literal has a five-byte anchor. Wherever that lies in the text, one of its two four-byte windows
//! starts at an even offset, so only even offsets go through the [`Filter`]. A window that passes is compared
//! with the literals that own it, which costs as much as a hundred that do not. So a [`Search`](super::Search) that keeps
//! comparing in vain moves each anchor to the part of its literal that this text has least of.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::filter::{Filter, window_at};
use super::literal::{Literal, Neighbours};

/// A set of literals, each with an id. Where they are anchored changes only the speed.
pub struct Triggers {
    literals: Arc<[Literal]>,
    filter: Filter,
    /// The literals that each window belongs to.
    owners: FxHashMap<u32, Vec<Owner>>,
    generation: u32,
}

#[derive(PartialEq)]
struct Owner {
    /// The literal's.
    index: usize,
    /// The window's, in the literal.
    offset: usize,
    neighbours: Neighbours,
}

impl Triggers {
    /// Literals shorter than [`SHORTEST_TRIGGER`](crate::pattern::SHORTEST_TRIGGER) are never found.
    pub fn new<'a>(literals: impl IntoIterator<Item = (&'a str, usize)>) -> Self {
        Self::anchored(literals.into_iter().map(|(text, id)| Literal::new(text, id)).collect(), &[], 0)
    }

    fn anchored(literals: Arc<[Literal]>, sample: &[u8], generation: u32) -> Self {
        let mut counts = FxHashMap::<u32, usize>::default();
        for at in 0..sample.len().saturating_sub(3) {
            *counts.entry(window_at(sample, at)).or_default() += 1;
        }
        let mut owners = FxHashMap::<u32, Vec<_>>::default();
        for (index, literal) in literals.iter().enumerate() {
            let mut best = None;
            for anchor in literal.anchors() {
                // A window that other literals own is one that many messages share.
                let (mut seen, mut shared) = (0, 0);
                literal.windows(anchor, &mut |window, _| {
                    seen += counts.get(&window).unwrap_or(&0);
                    shared += owners.get(&window).map_or(0, Vec::len);
                });
                best = best.filter(|&(cost, _)| cost <= (seen, shared)).or(Some(((seen, shared), anchor)));
                if (seen, shared) == (0, 0) {
                    break;
                }
            }
            let Some((_, anchor)) = best else { continue };
            literal.windows(anchor, &mut |window, offset| {
                let owners = owners.entry(window).or_default();
                let owner = Owner { index, offset, neighbours: literal.neighbours(offset) };
                if !owners.contains(&owner) {
                    owners.push(owner);
                }
            });
        }
        Self { filter: Filter::new(owners.keys().copied(), generation), literals, owners, generation }
    }

    /// The same literals, each anchored at the part of it that `sample` has least of.
    pub(super) fn fitted_to(&self, sample: &[u8]) -> Self {
        Self::anchored(self.literals.clone(), sample, self.generation + 1)
    }

    /// The ids of all literals in `text`, in ascending order.
    #[inline]
    pub fn ids_in(&self, text: &str) -> Vec<usize> {
        let mut ids = Vec::new();
        self.put_ids(text, &mut 0, &mut ids);
        ids
    }

    /// The same, in place of what `ids` holds. Comparisons in vain are added to `misses`.
    #[inline]
    pub(super) fn put_ids(&self, text: &str, misses: &mut u32, ids: &mut Vec<usize>) {
        ids.clear();
        self.search(text.as_bytes(), misses, &mut |id| {
            ids.push(id);
            false
        });
        ids.sort_unstable();
        ids.dedup();
    }

    /// A position within the first line of `text` that holds a literal.
    #[inline]
    pub(super) fn first_in(&self, text: &[u8], misses: &mut u32) -> Option<usize> {
        self.search(text, misses, &mut |_| true)
    }

    /// Calls `found` with the id of each literal in turn, until it returns true.
    #[inline]
    fn search(&self, text: &[u8], misses: &mut u32, found: &mut dyn FnMut(usize) -> bool) -> Option<usize> {
        let mut from = 0;
        loop {
            let at = self.filter.next(text, from)?;
            let mut is_in_vain = true;
            let owners = self.owners.get(&window_at(text, at)).map_or(&[][..], Vec::as_slice);
            for owner in owners.iter().filter(|owner| owner.neighbours.may_surround(text, at)) {
                let literal = &self.literals[owner.index];
                if literal.is_at(owner.offset, text, at) {
                    is_in_vain = false;
                    if found(literal.id) {
                        return Some(at);
                    }
                }
            }
            *misses += u32::from(is_in_vain);
            from = at + 2;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn ignores_the_width_of_gaps() {
        let triggers = Triggers::new([("Invalid read of", 7)]);
        assert_eq!(triggers.ids_in("x Invalid \t read   of size"), [7]);
        assert!(triggers.ids_in("Invalidread of size").is_empty());
    }

    #[test]
    fn compares_nothing_within_a_run_of_blanks() {
        let literals = Triggers::new([("Bus error", 0), ("a bcdef", 1)]).literals;
        let moved = Triggers::anchored(literals, b"Bus  us error bcdef", 1);
        assert!(moved.owners.keys().all(|window| !window.to_le_bytes().trim_ascii().is_empty()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn finds_what_a_plain_search_finds(literals in prop::collection::vec("[ab]{5,8}", 1..6), text in "[abc]{0,120}") {
            let triggers = Triggers::new(literals.iter().map(String::as_str).zip(0..));
            let expected: Vec<_> = (0..literals.len()).filter(|&id| text.contains(&literals[id])).collect();
            prop_assert_eq!(triggers.first_in(text.as_bytes(), &mut 0).is_some(), !expected.is_empty());
            prop_assert_eq!(triggers.ids_in(&text), expected);
        }

        #[test]
        fn neither_anchors_nor_alignment_change_what_is_found(
            words in prop::collection::vec(("[ab]{1,5}", "[ \t]{1,4}"), 2..5),
            sample in "[ab ]{0,40}",
        ) {
            let literal: String = words.iter().map(|(word, _)| format!("{word} ")).collect();
            let text: String = words.iter().map(|(word, gap)| format!("{word}{gap}")).collect();
            let triggers = Triggers::new([(literal.as_str(), 0)]);
            let moved = Triggers::anchored(triggers.literals.clone(), sample.as_bytes(), 1);
            prop_assert!(words[0].0.len() < 4 || triggers.ids_in(&text) == [0]);
            prop_assert_eq!(moved.ids_in(&text), triggers.ids_in(&text));
            prop_assert_eq!(moved.ids_in(&format!("c{text}")), triggers.ids_in(&text));
        }
    }
}

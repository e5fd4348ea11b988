//! Which kind of line of the good run stands for each kind of this run's.

use std::cmp::Reverse;

use super::hunks;
use super::sample::{Row, Sample};
use super::token::Sort;
use crate::limits;

/// Two samples, with their groups paired.
pub struct Pairing<'a> {
    pub good: &'a Sample,
    pub ours: &'a Sample,
    /// For each of our groups, the good run's.
    pub partners: Vec<Option<usize>>,
    /// For each of the good run's groups, whether it has a partner.
    pub is_taken: Vec<bool>,
}

/// A group of the good run with a shape that ours lacks.
struct Single {
    group: usize,
    words: u64,
}

impl<'a> Pairing<'a> {
    /// Groups of one shape are partners, and then those that differ in a few words, unless ours `is_trouble`.
    pub fn of(good: &'a Sample, ours: &'a Sample, is_trouble: &dyn Fn(&Row) -> bool) -> Self {
        let partners: Vec<_> = ours.groups.iter().map(|group| good.find(group.shape)).collect();
        let is_taken = good.groups.iter().map(|group| ours.find(group.shape).is_some()).collect();
        let mut pairing = Self { good, ours, partners, is_taken };
        let singles: Vec<_> = (0..good.groups.len())
            .filter(|&group| !pairing.is_taken[group])
            .take(limits::UNPAIRED_LINES)
            .map(|group| Single { group, words: word_bits(good.first_of(group)) })
            .collect();
        let mut tries = limits::UNPAIRED_LINES;
        for group in 0..ours.groups.len() {
            if pairing.partners[group].is_none() && tries > 0 && !is_trouble(ours.first_of(group)) {
                tries -= 1;
                if let Some(partner) = pairing.most_alike(group, &singles) {
                    (pairing.partners[group], pairing.is_taken[partner]) = (Some(partner), true);
                }
            }
        }
        pairing
    }

    fn most_alike(&self, group: usize, singles: &[Single]) -> Option<usize> {
        // Two words may share a bit, so the runner-up is tried too.
        let (row, mut best, mut second) = (self.ours.first_of(group), None, None);
        let words = word_bits(row);
        // The line after the partner of the line before.
        let in_place = group.checked_sub(1).map_or(Some(0), |before| Some(self.partners[before]? + 1));
        for single in singles.iter().filter(|single| !self.is_taken[single.group]) {
            let shared =
                100 * (words & single.words).count_ones() / (words | single.words).count_ones().max(1);
            let likeness = shared + if Some(single.group) == in_place { 20 } else { 0 };
            let this = Some((likeness, Reverse(single.group)));
            (best, second) = (best.max(this), second.max(best.min(this)));
        }
        let mut partners = [best, second].into_iter().flatten().map(|(_, Reverse(partner))| partner);
        partners.find(|&partner| is_alike(self.good.first_of(partner), row, Some(partner) == in_place))
    }

    pub fn has_partner(&self, row: &Row) -> bool {
        self.partners[row.group].is_some()
    }
}

/// One bit for each word, so that all pairs of lines can be tried.
fn word_bits(row: &Row) -> u64 {
    let telling = (0..row.tokens.len()).filter(|&at| row.is_telling(at));
    telling.fold(0, |bits, at| bits | 1 << (row.tokens[at].shape >> 58))
}

fn is_alike(old: &Row, new: &Row, is_in_place: bool) -> bool {
    let hunks::Difference { hunks, shared_words } = hunks::between(old, new);
    let words = old.telling_words().max(new.telling_words());
    let is_lone_name = |row: &Row| matches!(&row.tokens[..], [only] if only.sort == Sort::Name);
    if shared_words == 0 {
        return is_in_place && is_lone_name(old) && is_lone_name(new);
    }
    let is_reworded = |hunk: &&hunks::Hunk| {
        old.tokens.get(hunk.old.start).map(|it| it.shape) != new.tokens.get(hunk.new.start).map(|it| it.shape)
    };
    let Some(first) = hunks.iter().find(is_reworded) else { return true };
    let has_value_before = |row: &Row, end: usize| (0..=end).any(|at| row.is_assigned(at));
    if has_value_before(old, first.old.start) && has_value_before(new, first.new.start) {
        return is_in_place || first.old.start == first.new.start;
    }
    // `lower bound = 1` and `upper bound = 2` are two settings.
    let is_in_name = |row: &Row, start: usize| (start + 1..row.tokens.len()).any(|at| row.is_assigned(at));
    if is_in_name(old, first.old.start) && words < 2 * shared_words.min(words - shared_words) + 2 {
        return false;
    }
    if is_in_place { 2 * shared_words >= words } else { 3 * shared_words >= 2 * words && shared_words > 1 }
}

//! Where two similar rows differ.

use std::ops::Range;

use super::sample::Row;
use super::token::Sort;

/// After a difference, the rows must agree again within this many tokens.
const REACH: usize = 12;

/// Tokens of the good run's row, and those that stand in their place. One side may have none.
#[derive(Clone)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

pub struct Difference {
    pub hunks: Vec<Hunk>,
    /// How many telling words both rows have.
    pub shared_words: usize,
}

pub fn between(old: &Row, new: &Row) -> Difference {
    let agree = |i: usize, j: usize| match (old.tokens.get(i), new.tokens.get(j)) {
        (Some(one), Some(other)) => one.shape == other.shape,
        _ => i == old.tokens.len() && j == new.tokens.len(),
    };
    let (mut difference, mut i, mut j) = (Difference { hunks: Vec::new(), shared_words: 0 }, 0, 0);
    while i < old.tokens.len() || j < new.tokens.len() {
        let (mut next_i, mut next_j) = (i + 1, j + 1);
        if !agree(i, j) {
            // Any two numbers agree, so one that merely follows is no sign that the rows are in step again.
            let is_in_step = |&(i, j): &(usize, usize)| {
                agree(i, j)
                    && (old.tokens.get(i).is_none_or(|it| it.sort == Sort::Word) || agree(i + 1, j + 1))
            };
            let mut skips = (1..=REACH).flat_map(|far| {
                (0..=far).rev().flat_map(move |near| [(i + far, j + near), (i + near, j + far)])
            });
            (next_i, next_j) = skips.find(is_in_step).unwrap_or((old.tokens.len(), new.tokens.len()));
        } else if old.token(i) == new.token(j) {
            difference.shared_words += usize::from(old.is_telling(i));
            (i, j) = (next_i, next_j);
            continue;
        }
        difference.hunks.push(Hunk { old: i..next_i, new: j..next_j });
        (i, j) = (next_i, next_j);
    }
    difference
}

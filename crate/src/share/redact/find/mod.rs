//! Recognises private details by their form or by the words around them. Each file knows one family.

mod addresses;
mod hosts;
mod labelled;
mod paths;
mod secrets;

use std::ops::Range;

pub use hosts::host;

use super::kind::Shape;
use super::word::Word;

/// A private value in a line.
pub struct Found {
    pub range: Range<usize>,
    pub shape: Shape,
    /// Only its form suggests it, so it may as well be the name of a function or a directory.
    pub guess: bool,
}

impl Found {
    pub fn sure(range: Range<usize>, shape: Shape) -> Self {
        Self { range, shape, guess: false }
    }

    pub fn guess(range: Range<usize>, shape: Shape) -> Self {
        Self { range, shape, guess: true }
    }
}

/// Adds the values that `word` is, or introduces.
pub fn at(word: Word, found: &mut Vec<Found>) {
    secrets::find(word, found);
    addresses::find(word, found);
    paths::find(word, found);
    labelled::find(word, found);
    hosts::find(word, found);
}

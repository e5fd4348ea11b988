//! The page's core is compiled for size, but this crate for speed.
//!
//! A function that is generic or `#[inline]` is compiled anew in each crate that calls it. So the worker runs a fast
//! copy of all such functions that [`feed`] reaches without passing through one that is neither.

use firstfault::{Analyser, InputError};

/// As [`Analyser::feed`].
#[inline(never)]
pub fn feed(analyser: &mut Analyser, bytes: &[u8]) -> Result<(), InputError> {
    analyser.feed(bytes)
}

//! The hot loop: rules out nearly every four-byte window of a text with one multiplication and one test.

/// 16 kB, which leave room for the text in the first-level cache.
const FEWEST_SLOTS: usize = 1 << 12;
/// A slot that two members share passes twenty times the strangers that one member's does.
const SLOTS_PER_MEMBER: usize = 3;
/// The bytes probed between two looks at the text's length.
const BLOCK: usize = 32;
/// 2^32 over the golden ratio.
const MIXER: u32 = 0x9e37_79b1;

/// A set of windows that never misses a member, and passes about one stranger in a hundred at worst.
pub struct Filter {
    /// For the hashes that start with each index: the bits that no member's hash has.
    forbidden: Box<[u32]>,
    /// Leaves the index of a hash.
    shift: u32,
    multiplier: u32,
}

impl Filter {
    /// Each `generation` passes other strangers.
    pub fn new(windows: impl ExactSizeIterator<Item = u32>, generation: u32) -> Self {
        let slots = (windows.len() * SLOTS_PER_MEMBER).next_power_of_two().max(FEWEST_SLOTS);
        let (shift, multiplier) = (u32::BITS - slots.ilog2(), MIXER.wrapping_pow(generation + 1));
        let mut forbidden: Box<[u32]> = vec![u32::MAX; slots].into();
        for hash in windows.map(|window| window.wrapping_mul(multiplier)) {
            forbidden[(hash >> shift) as usize] &= !hash;
        }
        Self { forbidden, shift, multiplier }
    }

    /// The first of `at`, `at + 2`, `at + 4` and so on where a member may start.
    #[inline]
    pub fn next(&self, text: &[u8], mut at: usize) -> Option<usize> {
        let (forbidden, shift, multiplier) = (&*self.forbidden, self.shift, self.multiplier);
        // A macro, so that this stays straight-line code in a build that is optimised for size.
        macro_rules! probe {
            ($bytes:ident: $($offset:literal)*) => {$(
                let hash = window_at($bytes, $offset).wrapping_mul(multiplier);
                if hash & forbidden[(hash >> shift) as usize] == 0 {
                    return Some(at + $offset);
                }
            )*};
        }
        while let Some(block) = text.get(at..)?.first_chunk::<{ BLOCK + 2 }>() {
            probe!(block: 0 2 4 6 8 10 12 14 16 18 20 22 24 26 28 30);
            at += BLOCK;
        }
        loop {
            let last = text.get(at..)?.first_chunk::<4>()?;
            probe!(last: 0);
            at += 2;
        }
    }
}

/// The four bytes from `at` on, as one number.
#[inline(always)]
pub fn window_at(bytes: &[u8], at: usize) -> u32 {
    match bytes.split_at(at).1.first_chunk() {
        Some(window) => u32::from_le_bytes(*window),
        None => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lower-case words, which are as alike as windows get.
    fn window(number: u32) -> u32 {
        let number = number * 7919 % 26u32.pow(4);
        u32::from_le_bytes([0, 1, 2, 3].map(|place| b'a' + (number / 26u32.pow(place) % 26) as u8))
    }

    #[test]
    fn passes_few_strangers_however_many_members_it_has() {
        for members in [2_000, 16_000, 50_000] {
            let filter = Filter::new((0..members).map(window), 0);
            let passes = |&number: &u32| filter.next(&window(number).to_le_bytes(), 0).is_some();
            assert!((0..members).all(|number| passes(&number)));
            let strangers = (members..members + 100_000).filter(passes).count();
            assert!(strangers < 1500, "{strangers} with {members}");
        }
    }
}

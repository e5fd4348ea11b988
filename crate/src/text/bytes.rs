//! Looks at the bytes of one line sixteen at a time. On so short a text `memchr` spends longer getting ready.

use wide::u8x16;

const WIDTH: usize = 16;

/// Sixteen bytes of a text, or the outcome of a test on each of them.
#[derive(Clone, Copy)]
pub struct Block(u8x16);

impl Block {
    #[inline(always)]
    pub fn is(self, byte: u8) -> Self {
        Self(self.0.simd_eq(u8x16::splat(byte)))
    }

    #[inline(always)]
    pub fn is_within(self, low: u8, high: u8) -> Self {
        let above_low = self.0 - u8x16::splat(low);
        Self(above_low.min(u8x16::splat(high - low)).simd_eq(above_low))
    }

    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline(always)]
    pub fn not(self) -> Self {
        Self(!self.0)
    }
}

/// One bit for each byte, set if it passes `test`.
#[inline(always)]
fn bits(block: &[u8; WIDTH], test: impl Fn(Block) -> Block) -> u32 {
    test(Block(u8x16::from_array(*block))).0.to_bitmask()
}

/// The same for the last `count` bytes, which are fewer than a block.
#[inline(always)]
fn last_bits(bytes: &[u8], count: usize, test: impl Fn(Block) -> Block) -> u32 {
    let last = match bytes.last_chunk() {
        Some(last) => bits(last, test),
        None => bits(&padded(bytes).to_le_bytes(), test),
    };
    last >> (WIDTH - count)
}

/// Fewer than sixteen bytes, at the end of a block. It is put together from two words that may overlap, since to
/// copy the bytes to memory and load them again stalls the processor.
#[inline]
fn padded(bytes: &[u8]) -> u128 {
    let gap = 8 * (WIDTH - bytes.len());
    if let Some((first, last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        u128::from(u64::from_le_bytes(*first)) << gap | u128::from(u64::from_le_bytes(*last)) << 64
    } else {
        u128::from(bytes.iter().fold(0, |word: u64, &byte| word >> 8 | u64::from(byte) << 56)) << 64
    }
}

/// The first position from `at` on whose byte passes `test`.
#[inline(always)]
pub fn find_from(bytes: &[u8], mut at: usize, test: impl Fn(Block) -> Block) -> Option<usize> {
    let (blocks, rest) = bytes.get(at..)?.as_chunks();
    for block in blocks {
        let bits = bits(block, &test);
        if bits != 0 {
            return Some(at + bits.trailing_zeros() as usize);
        }
        at += WIDTH;
    }
    let bits = last_bits(bytes, rest.len(), test);
    (bits != 0).then(|| at + bits.trailing_zeros() as usize)
}

/// The first position of `byte` from `at` on.
#[inline]
pub fn find(bytes: &[u8], at: usize, byte: u8) -> Option<usize> {
    find_from(bytes, at, |block| block.is(byte))
}

/// The last position of `byte`.
#[inline]
pub fn find_last(mut bytes: &[u8], byte: u8) -> Option<usize> {
    while let Some((before, block)) = bytes.split_last_chunk() {
        if let Some(at) = bits(block, |block| block.is(byte)).checked_ilog2() {
            return Some(before.len() + at as usize);
        }
        bytes = before;
    }
    bytes.iter().rposition(|&other| other == byte)
}

/// Whether every byte lies in a range.
#[inline(always)]
pub fn all_within(bytes: &[u8], low: u8, high: u8) -> bool {
    let Some(last) = bytes.last_chunk() else { return bytes.iter().all(|byte| (low..=high).contains(byte)) };
    let above_low = |block: &[u8; WIDTH]| u8x16::from_array(*block) - u8x16::splat(low);
    let most = bytes.as_chunks().0.iter().fold(above_low(last), |most, block| most.max(above_low(block)));
    Block(most).is_within(0, high - low).0.all()
}

/// `==`, which in WASM would compare a byte at a time.
#[inline(always)]
pub fn are_same(one: &[u8], other: &[u8]) -> bool {
    if one.len() != other.len() {
        return false;
    }
    let (Some(last), Some(others_last)) = (one.last_chunk(), other.last_chunk()) else {
        return padded(one) == padded(other);
    };
    let difference =
        |one: &[u8; WIDTH], other: &[u8; WIDTH]| u8x16::from_array(*one) ^ u8x16::from_array(*other);
    let blocks = one.as_chunks().0.iter().zip(other.as_chunks().0);
    let any = blocks.fold(difference(last, others_last), |any, (one, other)| any | difference(one, other));
    Block(any).is(0).0.all()
}

/// One bit for each of the up to 64 bytes from `at` on, set if it passes `test`.
#[inline(always)]
pub fn word_at(bytes: &[u8], at: usize, test: impl Fn(Block) -> Block) -> u64 {
    let bytes = &bytes[..bytes.len().min(at + 64)];
    let (blocks, rest) = bytes[at..].as_chunks();
    let last = u64::from(last_bits(bytes, rest.len(), &test));
    blocks.iter().rev().fold(last, |word, block| word << WIDTH | u64::from(bits(block, &test)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn agrees_with_one_byte_at_a_time(bytes in prop::collection::vec(any::<u8>(), 0..100), at in 0..100usize, low: u8, span in 0..40u8) {
            let (at, high) = (at.min(bytes.len()), low.saturating_add(span));
            let within = |byte: &u8| (low..=high).contains(byte);
            let first = |test: &dyn Fn(&u8) -> bool| bytes[at..].iter().position(test).map(|found| at + found);
            prop_assert_eq!(find_from(&bytes, at, |block| block.is_within(low, high)), first(&within));
            prop_assert_eq!(find_from(&bytes, at, |block| block.is_within(0, high).not()), first(&|&byte| byte > high));
            let word = bytes[at..].iter().take(64).rev().fold(0, |word, byte| word << 1 | u64::from(within(byte)));
            prop_assert_eq!(word_at(&bytes, at, |block| block.is_within(low, high)), word);
            prop_assert_eq!(all_within(&bytes, low / 64, 250), bytes.iter().all(|byte| (low / 64..=250).contains(byte)));
            let changed: Vec<u8> = bytes.iter().enumerate().map(|(index, &byte)| if index == at { low } else { byte }).collect();
            for other in [&changed, &bytes[..at]] {
                prop_assert_eq!(are_same(&bytes, other), bytes == other);
            }
            for wanted in bytes.iter().copied().chain([0]) {
                prop_assert_eq!(find(&bytes, at, wanted), first(&|&byte| byte == wanted));
                prop_assert_eq!(find_last(&bytes[..at], wanted), bytes[..at].iter().rposition(|&byte| byte == wanted));
            }
        }
    }
}

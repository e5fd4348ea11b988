//! Remembers what was worked out from a text. In a large log, most lines of a report are another's over again.

use super::bytes::are_same;

const SLOTS: usize = 1024;
/// Longer texts are not kept.
const TEXT_BYTES: usize = 512;
/// Look-ups before any slot is made, so that a small log pays for none.
const WARM_UP: usize = 256;

/// The results of one pure function, for texts that came more than once. It changes only the speed.
#[derive(Default)]
pub struct Memo<T> {
    slots: Vec<Slot<T>>,
    looks: usize,
    /// The last result that was not kept.
    passing: T,
}

#[derive(Default)]
struct Slot<T> {
    /// The hash of the last text that was turned away. A line with an address in it may never come again.
    candidate: u32,
    /// Empty if nothing is kept.
    text: String,
    result: T,
}

/// Quick and weak, for a table whose texts are compared anyway. No step waits for the last one's product.
#[inline]
pub fn rough_hash(text: &str) -> u32 {
    const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
    let Some(last) = text.as_bytes().last_chunk() else {
        return text.bytes().fold(0, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    };
    let add =
        |hash: u64, word: &[u8; 8]| hash.rotate_left(23) ^ u64::from_le_bytes(*word).wrapping_mul(MIXER);
    let hash = text.as_bytes().as_chunks().0.iter().fold(add(0, last), add);
    (hash.wrapping_mul(MIXER) >> 32) as u32 ^ (hash >> 44) as u32
}

impl<T: Default> Memo<T> {
    /// The result for `text`. If it is not known, `work_out` writes it over an older one, to reuse its buffers.
    #[inline]
    pub fn of(&mut self, text: &str, work_out: impl FnOnce(&mut T)) -> &T {
        let mut result = &mut self.passing;
        if self.slots.is_empty() {
            self.looks += 1;
            if self.looks == WARM_UP {
                self.slots.resize_with(SLOTS, Slot::default);
            }
        } else if (1..=TEXT_BYTES).contains(&text.len()) {
            let hash = rough_hash(text);
            let slot = &mut self.slots[hash as usize % SLOTS];
            if are_same(slot.text.as_bytes(), text.as_bytes()) {
                return &slot.result;
            }
            if std::mem::replace(&mut slot.candidate, hash) == hash {
                text.clone_into(&mut slot.text);
                result = &mut slot.result;
            }
        }
        work_out(result);
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_each_text_its_own_result_and_spares_most_repeats() {
        let (mut memo, mut worked_out) = (Memo::<u32>::default(), 0);
        for n in 0..20_000 {
            // Ten texts keep coming, among more one-off texts than there are slots.
            for number in [n % 10, 100 + n] {
                let found =
                    memo.of(&number.to_string(), |result| (*result, worked_out) = (number, worked_out + 1));
                assert_eq!(*found, number);
            }
        }
        assert!(worked_out < 20_000 + WARM_UP, "{worked_out}");
    }
}

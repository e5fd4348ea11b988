//! Remembers what was worked out from a text. In a large log, most lines of a report are another's over again.

use super::KeyHasher;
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
    candidate: u64,
    kept: Option<Box<(String, T)>>,
}

impl<T: Default> Memo<T> {
    /// The result for `text`. If it is not known, `work_out` writes it over an older one, to reuse its buffers.
    #[inline]
    pub fn of(&mut self, text: &str, work_out: impl FnOnce(&mut T)) -> &T {
        if self.slots.is_empty() {
            self.warm_up();
        }
        let hash = if text.len() <= TEXT_BYTES { KeyHasher::of(text) } else { 0 };
        let mut result = &mut self.passing;
        if let Some(Slot { candidate, kept }) = self.slots.get_mut(hash as usize % SLOTS) {
            if kept.as_ref().is_some_and(|kept| are_same(kept.0.as_bytes(), text.as_bytes())) {
                return kept.as_ref().map_or(result, |kept| &kept.1);
            }
            if std::mem::replace(candidate, hash) == hash && text.len() <= TEXT_BYTES {
                let (key, value) = &mut **kept.get_or_insert_default();
                text.clone_into(key);
                result = value;
            }
        }
        work_out(result);
        result
    }

    #[cold]
    fn warm_up(&mut self) {
        self.looks += 1;
        if self.looks == WARM_UP {
            self.slots.resize_with(SLOTS, Slot::default);
        }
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

//! A report that is complete, with its raw lines, and where it goes.

use crate::limits;
use crate::read::event::Event;

/// Receives each report when it is complete.
pub trait Closed {
    fn closed(&mut self, event: Box<Event>, transcript: &Transcript);
}

/// The raw lines of one report, in case it turns out to be worth citing.
#[derive(Clone, Default)]
pub struct Transcript {
    text: String,
    /// Each line's number, and where it ends in `text`.
    ends: Vec<(u64, usize)>,
}

impl Transcript {
    #[inline]
    pub fn push(&mut self, number: u64, raw: &str) {
        if self.ends.last().is_none_or(|&(last, _)| last < number)
            && self.text.len() < limits::TRANSCRIPT_BYTES
        {
            self.text.push_str(&raw[..raw.floor_char_boundary(limits::LINE_BYTES / 4)]);
            self.ends.push((number, self.text.len()));
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = (u64, &str)> {
        let starts = [0].into_iter().chain(self.ends.iter().map(|&(_, end)| end));
        self.ends.iter().zip(starts).map(|(&(number, end), start)| (number, &self.text[start..end]))
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    #[inline]
    pub fn numbers(&self) -> impl Iterator<Item = u64> {
        self.ends.iter().map(|&(number, _)| number)
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
    }
}

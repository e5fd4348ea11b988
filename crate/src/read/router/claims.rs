//! Which of a file's last lines reports took, so that its ending is read from the others.

use std::collections::BTreeMap;

use super::Transcript;
use crate::knowledge::Nature;
use crate::limits;

/// Reports close out of order, so there is room to spare.
const MOST: usize = 4 * limits::SCORED_LINES;

#[derive(Default)]
pub struct Claims {
    older: Vec<(u64, Nature)>,
    newer: Vec<(u64, Nature)>,
}

impl Claims {
    #[inline]
    pub fn note(&mut self, transcript: &Transcript, nature: Nature) {
        self.newer.extend(transcript.numbers().map(|number| (number, nature)));
        if self.newer.len() > MOST {
            std::mem::swap(&mut self.older, &mut self.newer);
            self.newer.clear();
        }
    }

    /// The gravest nature of the reports that took each line.
    pub fn by_line(&self) -> BTreeMap<u64, Nature> {
        let mut claims = BTreeMap::new();
        for &(line, nature) in self.older.iter().chain(&self.newer) {
            let known = claims.entry(line).or_insert(nature);
            *known = nature.min(*known);
        }
        claims
    }
}

//! The lines that a search or the process filter found.
//!
//! Where there are too many to list, the worker gives counts, and a closer look lists those in one part of the file.

use std::sync::Arc;

use firstfault_protocol::{Find, Found, LineRange, Query, Reach, Stretch};

use super::rows::Rows;

/// A closer look goes on past the lines wanted, on each side, for this many matches or this many stretches.
const SPARE_MATCHES: u64 = 2000;
const SPARE_STRETCHES: usize = 100;

#[derive(PartialEq)]
pub struct Matches {
    pub file: usize,
    pub query: Query,
    /// Those of the whole file.
    pub stretches: Arc<[Stretch]>,
    /// One for each match.
    pub rows: Arc<Rows>,
}

impl Matches {
    pub fn new(query: Query, found: Found) -> Self {
        let rows = Arc::new(Rows::of_matches(&found.stretches));
        Self { file: found.file, query, stretches: found.stretches.into(), rows }
    }

    pub fn is_empty(&self) -> bool {
        self.stretches.is_empty()
    }

    /// The whole stretches in and around these lines, which hold a match.
    pub fn around(&self, lines: LineRange) -> LineRange {
        let all = &self.stretches;
        let start = all.partition_point(|stretch| stretch.lines.last < lines.first);
        let end = all.partition_point(|stretch| stretch.lines.first <= lines.last);
        let before = spare(&mut all[..start].iter().rev());
        let after = spare(&mut all[end..].iter());
        LineRange { first: all[start - before].lines.first, last: all[end + after - 1].lines.last }
    }

    /// The call that lists the matches in a `part` that [`around`](Self::around) gave.
    pub fn closer_look(&self, part: LineRange) -> Find {
        Find { file: self.file, query: self.query.clone(), reach: Reach::Lines(part) }
    }

    /// With that call's answer in place of any earlier one's, so that memory stays bounded.
    pub fn with_detail(&self, part: LineRange, detail: Found) -> Self {
        let all = &self.stretches;
        let start = all.partition_point(|stretch| stretch.lines.last < part.first);
        let end = all.partition_point(|stretch| stretch.lines.first <= part.last);
        let rows = Arc::new(Rows::of_matches(&[&all[..start], &detail.stretches, &all[end..]].concat()));
        Self { file: self.file, query: self.query.clone(), stretches: all.clone(), rows }
    }
}

/// How many of these stretches a closer look takes in.
fn spare(outwards: &mut dyn Iterator<Item = &Stretch>) -> usize {
    let mut matches = 0;
    let fits = |stretch: &&Stretch| {
        matches += stretch.matches;
        matches <= SPARE_MATCHES
    };
    outwards.take(SPARE_STRETCHES).take_while(fits).count()
}

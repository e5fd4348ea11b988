//! Learns the private values of a whole log as it streams, in bounded memory.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::find::{Columns, Finder, Found};
use super::kind::Replaced;
use super::table::Table;
use crate::Site;
use crate::text::{is_plain, strip};

/// Forms of line, and values in them, that are remembered. Past this, the learner starts afresh.
const REMEMBERED: usize = 1 << 17;

/// The private values of a job's logs. They do not depend on the sender's choices.
#[derive(Clone, Default)]
pub struct Learnt {
    pub(super) table: Table,
    /// For a job that came from a link: what its sender replaced.
    pub replaced_before: Replaced,
    /// Whether some of the log could not be read again.
    pub is_partial: bool,
}

/// Reads every line of a job once.
pub struct Learner {
    finder: Finder,
    columns: Columns,
    table: Table,
    /// Where the values stand in each form of line. Most lines repeat an earlier one with other numbers.
    places: FxHashMap<u64, Vec<Found>>,
    remembered: usize,
    form: Vec<u8>,
}

impl Learner {
    /// A learner that also knows a group's patterns.
    pub fn new(site: &Site) -> Self {
        Self {
            finder: Finder::new(site),
            columns: Columns::default(),
            table: Table::default(),
            places: FxHashMap::default(),
            remembered: 0,
            form: Vec::new(),
        }
    }

    /// Takes a line as it was written, without its line end.
    pub fn learn(&mut self, raw: &str) {
        if is_plain(raw) {
            return self.learn_plain(raw);
        }
        let mut text = String::new();
        strip(raw, &mut text);
        for redrawn in text.split('\r').filter(|part| !part.is_empty()) {
            self.learn_plain(redrawn);
        }
    }

    /// Ends the job.
    pub fn finish(self) -> Learnt {
        Learnt { table: self.table, ..Learnt::default() }
    }

    fn learn_plain(&mut self, line: &str) {
        if self.remembered >= REMEMBERED {
            self.places.clear();
            self.remembered = 0;
        }
        write_form(line, &mut self.form);
        let places = self.places.entry(FxBuildHasher.hash_one(&self.form)).or_insert_with(|| {
            let places = self.finder.find(line).private;
            self.remembered += 1 + places.len();
            places
        });
        let by_patterns =
            if self.finder.has_pattern_for(line) { self.finder.find(line).private } else { Vec::new() };
        for found in places.iter().chain(&by_patterns).chain(&self.columns.read(line)) {
            if let Some(value) = line.get(found.range.clone()) {
                self.table.enter(value, found.shape, found.guess);
            }
        }
    }
}

/// `line` with the same length, and a zero for each digit, those after `0x` included.
fn write_form(line: &str, form: &mut Vec<u8>) {
    let (mut in_address, mut last) = (false, 0);
    form.clear();
    form.extend(line.bytes().map(|byte| {
        in_address = in_address && byte.is_ascii_hexdigit() || last == b'0' && byte == b'x';
        last = byte;
        if in_address || byte.is_ascii_digit() { b'0' } else { byte }
    }));
}

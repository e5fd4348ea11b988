//! The text of lines that a report may cite. Standard input cannot be read twice, so it is kept on the way.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::knowledge::Nature;
use crate::limits;
use crate::read::origin::display_text;
use crate::text::abridged;

#[derive(Default)]
pub struct Cited {
    /// By file and line.
    pub lines: BTreeMap<(usize, u64), String>,
    /// Whether `lines` is the whole job.
    pub is_whole: bool,
    /// Each nature has its own budget, so that victims cannot use up the culprit's.
    spent: FxHashMap<Nature, usize>,
}

impl Cited {
    pub fn keep(&mut self, nature: Nature, file: usize, line: u64, raw: &str) {
        let spent = self.spent.entry(nature).or_default();
        if *spent < limits::CITED_BYTES {
            let text = self
                .lines
                .entry((file, line))
                .or_insert_with(|| abridged(&display_text(raw), limits::CITED_LINE_BYTES));
            *spent += text.len() + 32;
        }
    }

    /// Keeps a line of a small log, outside any budget and uncut.
    pub fn keep_whole(&mut self, file: usize, line: u64, raw: &str) {
        self.lines.insert((file, line), display_text(raw));
    }
}

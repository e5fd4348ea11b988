//! The numbers in a file's ordinary output, by name.
//!
//! A [`Follower`] reads the stretches of a file that the `sampler` picks. `numbers` finds a line's numbers, and
//! `names` or the heading of a `table` says what each is. The result is [`Readings`]: a [`Column`] for each name in
//! each kind of line, with the counters and the `clock` of each [`Row`]. Which of them show progress is not decided here.

mod cells;
mod clock;
mod names;
mod numbers;
mod readings;
mod sampler;
mod table;

use std::sync::Arc;

pub use clock::Time;
pub use readings::{Column, Count, Readings, Row};

use self::cells::Cells;
use self::clock::Clock;
use self::numbers::Number;
use self::readings::Label;
use self::sampler::Sampler;
use self::table::Tables;
use super::origin::without_prefixes;
use super::scan::Before;
use crate::knowledge::{Knowledge, Measure};
use crate::limits;
use crate::text::{is_plain, strip};

/// A time on a line of its own goes with this many lines after it.
const STAMP_REACH: u64 = 2;

pub struct Follower {
    knowledge: Arc<Knowledge>,
    sampler: Sampler,
    readings: Readings,
    tables: Tables,
    clock: Clock,
    /// The last line that had a time and no numbers.
    stamp: Option<(u64, Time)>,
    /// The last two counters, the newer first.
    counts: [Option<Count>; 2],
    /// How often text has been passed over.
    stretch: u32,
    /// These two are kept for their buffers. The second has the column of each number.
    numbers: Vec<Number>,
    columns: Vec<Option<usize>>,
}

impl Follower {
    /// With `is_brief`, only the file's end is read.
    pub fn new(knowledge: Arc<Knowledge>, is_brief: bool) -> Self {
        let (readings, tables, clock, stamp, counts, stretch, numbers, columns) = Default::default();
        let sampler = Sampler::new(is_brief);
        Self { knowledge, sampler, readings, tables, clock, stamp, counts, stretch, numbers, columns }
    }

    /// Takes the text before one of the scanner's milestones, or before the end of the file.
    pub fn read(&mut self, before: Before<'_>, is_end: bool) {
        let Some(sample) = self.sampler.pick(before, is_end) else { return };
        let (mut stripped, mut next_line) = (String::new(), None);
        if sample.follows_gap {
            self.lose_track();
        }
        for (number, mut raw) in before.within(sample.bytes, sample.follows_gap) {
            // A link leaves lines out.
            self.stretch += u32::from(next_line.is_some_and(|next| next < number));
            next_line = Some(number + 1);
            if !is_plain(raw) {
                stripped.clear();
                strip(raw, &mut stripped);
                raw = &stripped;
            }
            // A progress bar redraws itself after each CR.
            for update in raw.split('\r').map(str::trim_ascii_end) {
                if !update.is_empty() && update.len() <= limits::PROGRESS_LINE_BYTES {
                    self.read_line(number, update);
                }
            }
        }
    }

    /// Takes the text before the end of the file.
    pub fn finish(mut self, end: Before<'_>) -> Readings {
        self.read(end, true);
        self.readings
    }

    fn lose_track(&mut self) {
        self.stretch += 1;
        self.counts = [None; 2];
        self.tables.forget_headings();
    }

    fn read_line(&mut self, line: u64, raw: &str) {
        let (labels, text) = without_prefixes(raw);
        let stamp = self.clock.read(raw);
        let start = (raw.len() - text.len()).max(stamp.map_or(0, |stamp| stamp.prefix_end));
        numbers::find(raw, start, &mut self.numbers);
        self.tables.part_overflows(raw, &mut self.numbers);
        let kept = self.readings.keep(raw);
        if !self.numbers.iter().any(|number| number.stands_free(raw)) {
            self.tables.note_heading(line, kept.clone(), start, raw);
        }
        self.columns.clear();
        let measures = &self.knowledge.tables.measures;
        let cells = Cells { number: line, line: raw, start, numbers: &self.numbers };
        if self.numbers.is_empty() {
            let Some(stamp) = stamp else { return };
            self.stamp = Some((line, stamp.time));
        } else if cells.is_row() {
            self.tables.read_row(&cells, &mut self.readings, measures, &mut self.columns);
        } else {
            names::read(raw, start, &self.numbers, &mut self.readings, measures, &mut self.columns);
            self.tables.note_prose();
        }
        let earlier_time = self.stamp.filter(|(at, _)| line <= at + STAMP_REACH).map(|(_, time)| time);
        let mut row = Row {
            line,
            text: kept,
            stretch: self.stretch,
            author: labels.rank.or(labels.number),
            time: stamp.map(|stamp| stamp.time).or(earlier_time),
            counts: [None; 2],
        };
        self.count(&mut row, raw);
        let values = self.numbers.iter().map(|number| number.value);
        self.readings.add(row, &mut self.columns.iter().copied().zip(values));
    }

    /// Gives the row its own counters, or else the last that were printed.
    fn count(&mut self, row: &mut Row, raw: &str) {
        let mut leading = None;
        for (number, &index) in self.numbers.iter().zip(&self.columns) {
            let Some(column) = index.map(|index| &mut self.readings.columns[index]) else { continue };
            let count = index.map(|column| Count { column, value: number.value });
            match column.measure {
                Measure::Clock if row.time.is_none() && number.may_be_seconds(raw) => {
                    row.time = Some(Time::Counted(number.value as i64));
                }
                Measure::Counter if !number.value.is_finite() => {}
                // A list's items are numbered too, so such a number counts nothing but its own line.
                Measure::Counter if column.label == Label::Leading => leading = count,
                Measure::Counter => {
                    let is_new = self.counts[0].is_none_or(|last| Some(last.column) != index);
                    self.counts = [count, self.counts[usize::from(!is_new)]];
                }
                _ => {}
            }
        }
        row.counts = if leading.is_some() { [leading, self.counts[0]] } else { self.counts };
    }
}

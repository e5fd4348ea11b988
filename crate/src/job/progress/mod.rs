//! How the run went, by the numbers in its ordinary output.
//!
//! At the end of each file its [`Readings`] are boiled down. A `strand` is one column that shows progress. It becomes a
//! [`Track`] of thinned points, with what `blow_up`, `convergence` and `growth` find in all of its values. A counter
//! becomes a [`Pace`]. Results that are `spoilt` are a report of their own.

mod blow_up;
mod convergence;
mod growth;
mod pace;
mod spoilt;
mod strand;
mod thin;

use std::cmp::Reverse;

pub use blow_up::BlowUp;
pub use convergence::{Convergence, Tendency};
pub use growth::Growth;
pub use pace::Pace;
pub use strand::Reading;

use self::strand::Strand;
use super::Job;
use crate::knowledge::{Knowledge, Measure, Nature};
use crate::limits;
use crate::read::progress::Readings;
use crate::report::{Point, Span};
use crate::text::Order;

#[derive(Default)]
pub struct Progress {
    /// The most telling first.
    pub tracks: Vec<Track>,
    pub paces: Vec<Pace>,
    /// The last line with a NaN of each column that recovered or was never used.
    pub harmless: Vec<Span>,
    pub bytes_read: usize,
}

/// One value through the run.
pub struct Track {
    pub name: String,
    pub measure: Measure,
    pub unit: String,
    pub file: usize,
    pub curve: Curve,
    /// The line that names it, if it is in a table.
    pub heading: Option<u64>,
    pub last: Reading,
    pub blow_up: Option<BlowUp>,
    pub convergence: Option<Convergence>,
    pub growth: Option<Growth>,
    /// Of its readings.
    count: usize,
}

/// What can be drawn of a value.
#[derive(Clone, Default)]
pub struct Curve {
    pub axis: String,
    pub points: Vec<Point>,
    pub is_thinned: bool,
}

impl Track {
    pub fn line(&self, number: u64) -> Span {
        Span::line(self.file, number)
    }

    /// Those that went wrong come first, the earliest before the rest.
    fn rank(&self) -> impl Ord + use<> {
        let onset =
            self.blow_up.as_ref().map(|it| (!self.measure.is_telling(), it.onset.line, it.state != "NaN"));
        let is_minor = matches!(self.measure, Measure::Memory | Measure::Other);
        // A few readings at the start are a set-up stage.
        let is_brief = self.count < strand::ENOUGH_TO_DRAW;
        (onset.is_none(), onset, is_minor, is_brief, self.measure, Reverse(self.count.max(1).ilog2()))
    }
}

impl Job {
    /// Takes the readings of the file that has just ended.
    pub fn take_readings(&mut self, readings: &Readings, knowledge: &Knowledge) {
        let file = self.files.len() - 1;
        self.progress.bytes_read += readings.bytes_read();
        let is_followed = |measure: Measure| measure.is_result() || measure == Measure::Memory;
        let columns = readings.columns.iter().filter(|column| is_followed(column.measure));
        let strands: Vec<_> = columns.filter_map(|column| Strand::of(column, readings)).collect();
        let mut tracks = Vec::new();
        for (strand, blow_up) in strands.iter().zip(blow_up::among(&strands)) {
            if blow_up.is_none()
                && let Some(last_nan) = strand.values.iter().rposition(|value| !value.is_finite())
            {
                self.progress.harmless.push(Span::line(file, strand.rows[last_nan].line));
            }
            if blow_up.is_some() || strand.is_worth_drawing(self.files[file].lines) {
                tracks.push(Track::of(strand, blow_up, file));
            }
        }
        self.progress.harmless.truncate(limits::HARMLESS_NANS);
        keep_best(&mut tracks);
        for track in &tracks {
            self.keep_readings(track);
        }
        self.report_spoilt(&tracks, knowledge);
        self.progress.tracks.append(&mut tracks);
        keep_best(&mut self.progress.tracks);
        self.take_paces(readings);
    }

    fn keep_readings(&mut self, track: &Track) {
        let of_blow_up = track.blow_up.iter().flat_map(BlowUp::readings);
        let of_convergence = track.convergence.iter().flat_map(|it| [&it.earlier, &it.last]);
        let of_growth = track.growth.iter().map(|it| &it.first);
        for reading in of_blow_up.chain(of_convergence).chain(of_growth).chain([&track.last]) {
            self.keep_reading(track.file, reading);
        }
    }

    fn keep_reading(&mut self, file: usize, reading: &Reading) {
        for (line, text) in
            reading.heading.iter().map(|(line, text)| (*line, text)).chain([(reading.line, &reading.text)])
        {
            self.cited.keep(Nature::Context, file, line, text);
        }
    }
}

impl Track {
    fn of(strand: &Strand<'_>, blow_up: Option<BlowUp>, file: usize) -> Self {
        let column = strand.column;
        let marked: Vec<_> = blow_up.iter().flat_map(BlowUp::readings).map(|reading| reading.index).collect();
        Self {
            name: column.name.clone(),
            measure: column.measure,
            unit: column.unit.clone(),
            file,
            curve: strand.curve(&marked),
            heading: column.heading.as_ref().map(|(line, _)| *line),
            last: strand.reading(strand.values.len() - 1),
            blow_up,
            convergence: Convergence::of(strand),
            growth: Growth::of(strand),
            count: strand.values.len(),
        }
    }
}

/// Several files, or kinds of line, may give one value. Each measure keeps some room.
fn keep_best(tracks: &mut Vec<Track>) {
    tracks.order_by(Track::rank);
    let mut kept: Vec<(String, Measure)> = Vec::new();
    tracks.retain(|track| {
        let alike = || kept.iter().filter(|(_, measure)| *measure == track.measure);
        let has_room = alike().count() < limits::TRACKS_OF_A_KIND;
        let is_kept = has_room && !alike().any(|(name, _)| *name == track.name);
        kept.extend(is_kept.then(|| (track.name.clone(), track.measure)));
        is_kept
    });
}

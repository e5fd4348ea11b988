//! How far a counter got, and how long its steps took.

use std::cmp::Reverse;

use super::Curve;
use super::strand::{Reading, Strand, rises_and_falls, spoken};
use crate::job::Job;
use crate::knowledge::{Measure, Nature};
use crate::limits;
use crate::read::Moment;
use crate::read::progress::{Column, Readings, Row, Time};
use crate::text::{Order, cut, figure};

/// A clock that starts within this many seconds of midnight may well count from the start of the run.
const FROM_ZERO: i64 = 600;
/// At least this many of ten lines have a time, if any is to be trusted.
const TIMED_IN_TEN: usize = 8;
/// A counter is stuck when it repeats a value this many times as often as it ever did.
const STUCK: usize = 4;
/// A time stamp this many seconds before the first step is of something else, such as a build.
const LONGEST_START: i64 = 12 * 3600;
/// A clock this many seconds from the scheduler's is a simulation's.
const FAR_FROM_NOW: u64 = 30 * 86_400;

pub struct Pace {
    pub file: usize,
    /// The counter, as it stands in a sentence. `None` for the lines that have a time, whatever they say.
    pub counter: Option<String>,
    pub first: Reading,
    pub last: Reading,
    /// What it counts up to, and the line that says so if that is another.
    pub total: Option<f64>,
    pub total_line: Option<u64>,
    /// Whether it begins again, as the steps within an epoch do.
    pub restarts: bool,
    /// A counter that stood still all the while, and may have more rounds to go: `epoch 1 of 50`.
    pub within: Option<String>,
    /// The most lines of the log between two of its own.
    pub longest_gap_lines: u64,
    /// How much the file printed from its first line to its last, as far as that was read.
    pub bytes: usize,
    pub times: Option<Times>,
}

/// In seconds.
pub struct Times {
    /// From its first line to its last.
    pub span: i64,
    /// What a clock of its own already showed on the first.
    pub lead: i64,
    /// From the file's first time of day to its first line.
    pub start_up: i64,
    pub longest_pause: i64,
    /// If lines were passed over: the most time that their steps do not account for.
    pub unread_pause: Option<i64>,
    /// For one count, over the second half.
    pub recent_step: f64,
    /// The time of day of its last line.
    pub last: Option<Time>,
    /// If it has only a clock of its own: the last time of day before its first line.
    pub began_after: Option<Time>,
    /// The counter against the seconds since its first line.
    pub curve: Curve,
}

impl Pace {
    pub fn is_finished(&self) -> bool {
        // A counter may start at 0.
        let slack = if self.first.value == 0.0 && self.times.as_ref().is_none_or(|it| it.last.is_some()) {
            1.0
        } else {
            0.0
        };
        !self.restarts && self.total.is_some_and(|total| self.last.value + slack >= total)
    }

    fn of(strand: &Strand<'_>, readings: &Readings, file: usize) -> Option<Self> {
        let (rows, values, column) = (&strand.rows, &strand.values, strand.column);
        let (rises, falls) = rises_and_falls(values);
        if rises <= 2 * falls || values.iter().any(|value| !value.is_finite()) {
            return None;
        }
        let end = rows.len() - 1;
        let counter = (column.measure == Measure::Counter).then(|| spoken(&column.name));
        let stated = counter.as_deref().and_then(|name| stated_total(name, readings));
        let stated = stated.filter(|(_, total)| column.total.is_none() && *total >= values[end]);
        let next_to = || rows.windows(2).filter(|pair| pair[0].stretch == pair[1].stretch);
        Some(Self {
            file,
            counter,
            first: strand.reading(0),
            last: strand.reading(end),
            total: column.total.filter(|total| *total >= values[end]).or(stated.map(|(_, total)| total)),
            total_line: stated.map(|(row, _)| row.line),
            restarts: falls > 0,
            within: outer_round(strand, readings),
            longest_gap_lines: next_to().map(|pair| pair[1].line - pair[0].line).max().unwrap_or(0),
            bytes: rows[end].text.end - rows[0].text.start,
            times: Times::of(strand, readings),
        })
    }
}

fn outer_round(strand: &Strand<'_>, readings: &Readings) -> Option<String> {
    let (first, last) = (strand.rows.first()?, strand.rows.last()?);
    let mut counts = last.counts.iter().flatten();
    let count = counts.find(|count| first.count_of(count.column) == Some(count.value))?;
    let column = &readings.columns[count.column];
    let name = spoken(&column.name);
    let place = format!("{name} {}", figure(count.value));
    match column.total.or(stated_total(&name, readings).map(|(_, total)| total)) {
        Some(total) => (count.value < total).then(|| format!("{place} of {}", figure(total))),
        None => (name == "epoch").then_some(place),
    }
}

/// A line that goes on repeating its last count is no progress.
fn drop_stuck(beats: &mut Vec<(&Row, f64)>) {
    let mut runs = beats.chunk_by(|one, next| one.1 == next.1).map(<[_]>::len);
    if let (Some(last), Some(usual)) = (runs.next_back(), runs.max())
        && last > STUCK * usual
    {
        beats.truncate(beats.len() - last + 1);
    }
}

/// A setting such as `max_steps = 5000`, if it is given one value only.
fn stated_total<'a>(counter: &str, readings: &'a Readings) -> Option<(&'a Row, f64)> {
    let wanted = match counter {
        "epoch" => Measure::TotalEpochs,
        _ if counter.contains("step") || counter.contains("iter") => Measure::TotalSteps,
        _ => return None,
    };
    let mut given =
        readings.columns.iter().filter(|column| column.measure == wanted).flat_map(|it| &it.values);
    let &(row, total) = given.next()?;
    given.all(|(_, other)| *other == total).then_some((&readings.rows[row], total))
}

impl Times {
    fn of(strand: &Strand<'_>, readings: &Readings) -> Option<Self> {
        let rows = &strand.rows;
        let mut seconds = vec![None; rows.len()];
        let (mut previous, mut span, mut longest_pause): (Option<(&Row, Time)>, i64, i64) = (None, 0, 0);
        for (index, &row) in rows.iter().enumerate() {
            let Some(time) = row.time else { continue };
            if let Some((before, earlier)) = previous {
                let Some(pause) = time.since(earlier) else { continue };
                if pause < 0 && (matches!(time, Time::Counted(_)) || pause < -FROM_ZERO) {
                    return None;
                }
                if pause < 0 {
                    seconds[index] = Some(span);
                    continue;
                }
                span = span.saturating_add(pause);
                longest_pause = longest_pause.max(if before.stretch == row.stretch { pause } else { 0 });
            }
            (previous, seconds[index]) = (Some((row, time)), Some(span));
        }
        let (_, last) = previous?;
        let timed = seconds.iter().flatten().count();
        let is_of_each_step =
            matches!(last, Time::Counted(_)) && (span as usize) < timed.min(FROM_ZERO as usize) / 2;
        if timed * 10 < rows.len() * TIMED_IN_TEN || timed < 2 || is_of_each_step {
            return None;
        }
        let first = rows.iter().find_map(|row| row.time)?;
        let is_of_day = |time: Time| matches!(time, Time::At(_) | Time::OfDay(FROM_ZERO..));
        let before = readings.rows.iter().take_while(|row| row.line < rows[0].line);
        let before = before.filter_map(|row| row.time).filter(|time| is_of_day(*time));
        let starts = before.clone().filter_map(|time| first.since(time));
        let end_value = strand.values[rows.len() - 1];
        let half = (0..rows.len()).rfind(|&index| seconds[index].is_some_and(|it| it <= span / 2))?;
        let counted = (end_value - strand.values[half]).max(f64::MIN_POSITIVE);
        Some(Self {
            span,
            lead: if let Time::OfBar(lead) | Time::Counted(lead) = first { lead.max(0) } else { 0 },
            start_up: starts.filter(|seconds| (0..LONGEST_START).contains(seconds)).max().unwrap_or(0),
            longest_pause,
            unread_pause: unread_pause(strand, &seconds),
            recent_step: if end_value > strand.values[half] {
                (span - seconds[half]?) as f64 / counted
            } else {
                0.0
            },
            last: is_of_day(first).then_some(last),
            began_after: before.last(),
            curve: strand.curve_from(0, "seconds", &|index| Some(seconds[index]? as f64), &[]),
        })
    }
}

/// `seconds` are those of each of the strand's readings.
fn unread_pause(strand: &Strand<'_>, seconds: &[Option<i64>]) -> Option<i64> {
    let (mut read_seconds, mut read_lines, mut gaps) = (0, 0, Vec::new());
    for (rows, times) in strand.rows.windows(2).zip(seconds.windows(2)) {
        let &[Some(from), Some(to)] = times else { continue };
        let lines = rows[1].line - rows[0].line;
        if rows[0].stretch == rows[1].stretch {
            (read_seconds, read_lines) = (read_seconds + (to - from), read_lines + lines);
        } else {
            gaps.push((to - from, lines));
        }
    }
    let a_line = read_seconds as f64 / read_lines.max(1) as f64;
    gaps.into_iter().map(|(seconds, lines)| seconds - (lines as f64 * a_line) as i64).max()
}

impl Job {
    pub(super) fn take_paces(&mut self, readings: &Readings) {
        let file = self.files.len() - 1;
        let mut paces = Vec::new();
        let clocks: Vec<_> =
            readings.columns.iter().filter(|it| it.measure == Measure::Clock).take(limits::PACES).collect();
        let is_counter = |column: &Column| column.measure == Measure::Counter && column.values.len() > 1;
        let mut counters: Vec<_> =
            (0..readings.columns.len()).filter(|&it| is_counter(&readings.columns[it])).collect();
        counters.order_by(|&index| Reverse(readings.columns[index].values.last().map(|&(row, _)| row)));
        for index in counters.into_iter().take(limits::COUNTERS) {
            let column = &readings.columns[index];
            let pace_at = |marks: &Column| {
                let rows = marks.values.iter().map(|&(row, _)| &readings.rows[row]);
                let own = column.values.iter().map(|&(row, value)| (&readings.rows[row], value));
                let mut beats: Vec<_> = if std::ptr::eq(marks, column) {
                    own.collect()
                } else {
                    rows.filter_map(|row| Some((row, row.count_of(index)?))).collect()
                };
                drop_stuck(&mut beats);
                (beats.len() > 1)
                    .then(|| Pace::of(&Strand::along(column, beats, readings), readings, file))?
            };
            let Some(mut pace) = pace_at(column) else { continue };
            // The time may be on another line of each step.
            if pace.times.is_none() && column.is_named() {
                pace.times = clocks.iter().find_map(|clock| pace_at(clock)?.times);
            }
            if column.is_named() || pace.times.is_some() {
                paces.push(pace);
            }
        }
        paces.order_by(|pace| Reverse(pace.last.line));
        paces.truncate(limits::PACES);
        paces.extend(self.pace_of_stamps(readings));
        for pace in &paces {
            self.keep_reading(file, &pace.first);
            self.keep_reading(file, &pace.last);
            if let Some(row) = readings.rows.iter().find(|row| Some(row.line) == pace.total_line) {
                self.cited.keep(Nature::Context, file, row.line, readings.text(&row.text));
            }
        }
        self.progress.paces.append(&mut paces);
        // The file that printed most is the one that shows progress.
        if self.progress.paces.len() > limits::COUNTERS {
            self.progress.paces.order_by(|pace| Reverse(pace.bytes));
            self.progress.paces.truncate(limits::COUNTERS);
        }
    }

    fn pace_of_stamps(&self, readings: &Readings) -> Option<Pace> {
        let file = self.files.len() - 1;
        let stops = self.folds.iter().filter(|it| it.event.gist.nature == Nature::Stop).map(|it| it.first());
        let end = stops.filter(|stop| stop.file == file).map(|stop| stop.first_line).min();
        let is_stamped = |row: &&Row| matches!(row.time, Some(Time::At(_) | Time::OfDay(_)));
        let rows =
            readings.rows.iter().filter(is_stamped).take_while(|row| end.is_none_or(|end| row.line < end));
        let beats: Vec<_> = rows.map(|row| (row, row.line as f64)).collect();
        let column = Column::of_lines();
        let pace =
            (beats.len() > 1).then(|| Pace::of(&Strand::along(&column, beats, readings), readings, file))?;
        pace.filter(|pace| pace.times.is_some())
    }

    /// Forgets the times that turn out to be a simulation's own.
    pub(in crate::job) fn drop_simulated_times(&mut self) {
        let Some(end) = self.stopped_at() else { return };
        let is_far = |time: Time| end.since(time).is_some_and(|gap| gap.unsigned_abs() > FAR_FROM_NOW);
        for pace in &mut self.progress.paces {
            pace.times.take_if(|times| times.last.is_some_and(is_far));
        }
    }

    /// When the scheduler says that it ended the job.
    pub fn stopped_at(&self) -> Option<Time> {
        let stops =
            self.folds.iter().filter(|fold| fold.event.gist.nature == Nature::Stop && !fold.is_set_aside());
        let mut dates = stops.filter_map(|fold| cut(&fold.event.words.headline, "CANCELLED AT "));
        dates.find_map(|(_, date)| Moment::date_in(date)).map(Time::At)
    }
}

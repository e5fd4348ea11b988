//! Whether a run that was stopped from outside had hung or was still at work, and how long it needs.

use crate::diagnose::Case;
use crate::job::{Job, Pace};
use crate::read::progress::Time;
use crate::read::script::Resource;
use crate::report::Class;

const HOUR: i64 = 3600;
/// A silence of up to this many of the run's longest pauses, and some seconds, is its usual rhythm.
const USUAL_PAUSES: i64 = 2;
const USUAL_SECONDS: i64 = 10;
/// One of this many, and at least so many seconds, is a stop.
const LONG_PAUSES: i64 = 5;
const LONG_SECONDS: i64 = 30;
/// A silence under this part of the run is no reason to refuse it more time, unless it is this long.
const SMALL_PART: i64 = 10;
const NEVER_SMALL: i64 = HOUR / 2;
/// A run whose own clock covers this many hundredths of the job was at work until near the end.
const COVERED_PERCENT: i64 = 85;
/// A scheduler may let a job overrun by this much.
const OVERRUN: i64 = 600;
/// The C library and Python hold back this much output to a file.
const BUFFER_BYTES: usize = 8192;
/// More lines than this after the last progress line are work of another kind.
const STRAY_LINES: usize = 3;

pub struct Timing<'a> {
    pub state: State,
    /// What was printed last. `None` if nothing shows progress.
    pub pace: Option<&'a Pace>,
    /// The seconds from that to the end of the job, if both have a time of day.
    pub silence: Option<i64>,
    pub outlook: Option<Outlook<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Working,
    Hung,
    /// It was silent for long, which may be no hang.
    Silent(Doubt),
    /// Its own clock leaves this many seconds of the job unaccounted for.
    Unaccounted(i64),
    /// Nothing shows when it last printed.
    Untimed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// The silence is not much longer than earlier ones.
    Rhythm,
    Buffering,
    TimeZone,
    /// Its counter had reached its total.
    Finished,
    OtherOutput,
    /// Its lines count nothing, so it may just work quietly.
    NoCounter,
}

/// How far the run had to go.
pub struct Outlook<'a> {
    pub pace: &'a Pace,
    /// The seconds that the whole run takes.
    pub needed: Option<u64>,
}

impl<'a> Timing<'a> {
    pub fn of(case: &Case, job: &'a Job) -> Self {
        let (end, limit) = (job.stopped_at(), limit(case, job));
        let silence_of = |pace: &Pace| end?.since(pace.times.as_ref()?.last?);
        let counters = || job.progress.paces.iter().filter(|pace| pace.counter.is_some());
        // Within a file the lines' order tells which came last, and between files only the clock does.
        let is_last_of_file =
            |pace: &&Pace| counters().all(|it| it.file != pace.file || it.last.line <= pace.last.line);
        let latest = |pace: &&Pace| {
            (silence_of(pace).unwrap_or(i64::MAX), pace.times.is_none(), pace.restarts, pace.total.is_none())
        };
        let stamps = job.progress.paces.iter().filter(|pace| pace.counter.is_none()).min_by_key(latest);
        let counter = counters().filter(is_last_of_file).min_by_key(latest);
        let is_after_counter = |stamps: &&Pace| {
            counter.is_none_or(|it| {
                it.times.is_none() && it.file == stamps.file && it.last.line <= stamps.last.line
            })
        };
        let pace = stamps.filter(is_after_counter).filter(|it| silence_of(it).is_some()).or(counter);
        let Some(pace) = pace else {
            return Self { state: State::Untimed, pace, silence: None, outlook: None };
        };
        let scene = Scene { case, job, pace, end, limit, last_stamp: stamps.and_then(silence_of) };
        let (state, silence) = scene.judge(silence_of(pace));
        let outlook = counter.and_then(|latest| Outlook::of(latest, job, limit, state));
        Self { state, pace: Some(pace), silence, outlook }
    }
}

/// The seconds that the job was given, if it used them up.
fn limit(case: &Case, job: &Job) -> Option<i64> {
    let scheduler = |software| case.rule().shows.contains(&software);
    let asked = || {
        let scripts =
            job.scripts.as_ref().filter(|it| !it.is_doubtful && !it.overruled.contains(&Resource::Time))?;
        let script = &scripts.main().script;
        script
            .asked(&[Resource::Time])
            .filter(|_| script.scheduler.is_some_and(|it| scheduler(it.software())))?
            .amount
    };
    if case.class != Class::TimeLimit || case.event().says("cput") || case.event().says("CPU") {
        return None;
    }
    case.event()
        .number("limit")
        .or_else(asked)
        .and_then(|seconds| i64::try_from(seconds).ok())
        .filter(|it| *it > 0)
}

struct Scene<'a> {
    case: &'a Case,
    job: &'a Job,
    pace: &'a Pace,
    end: Option<Time>,
    limit: Option<i64>,
    /// The seconds from the last line of any kind that has a time to the end.
    last_stamp: Option<i64>,
}

impl Scene<'_> {
    /// With the `silence`, if it can be believed.
    fn judge(&self, silence: Option<i64>) -> (State, Option<i64>) {
        let Some(times) = &self.pace.times else { return (State::Untimed, None) };
        let usual = times.longest_pause.saturating_mul(USUAL_PAUSES).saturating_add(USUAL_SECONDS);
        let fits_limit = |silence: i64| {
            self.limit.map(|it| times.span.saturating_add(silence) <= it.saturating_add(OVERRUN))
        };
        let Some(silence) = silence.filter(|&it| it >= -OVERRUN && fits_limit(it) != Some(false)) else {
            return (
                self.by_own_clock(times.span.saturating_add(times.lead), times.began_after, usual),
                None,
            );
        };
        let is_small = silence < (times.span / SMALL_PART).min(NEVER_SMALL);
        if silence <= usual || is_small {
            let state = if self.pace.counter.is_some() { State::Working } else { State::Untimed };
            return (state, Some(silence.max(0)));
        }
        // A log in UTC beside a scheduler in local time looks like whole hours of silence.
        let is_whole_hours =
            silence >= HOUR - USUAL_SECONDS && (silence + USUAL_SECONDS) % HOUR <= usual + 60;
        let buffered_seconds = times.span as f64 * BUFFER_BYTES as f64 / self.pace.bytes.max(1) as f64;
        let doubts = [
            (fits_limit(silence).is_none() && is_whole_hours && times.span > OVERRUN / 2, Doubt::TimeZone),
            (self.pace.counter.is_none(), Doubt::NoCounter),
            (self.pace.is_finished(), Doubt::Finished),
            (self.has_later_output(silence, usual), Doubt::OtherOutput),
            (silence < times.longest_pause.saturating_mul(LONG_PAUSES).max(LONG_SECONDS), Doubt::Rhythm),
            (self.pace.bytes > BUFFER_BYTES / 4 && (silence as f64) < buffered_seconds, Doubt::Buffering),
        ];
        let doubt = doubts.into_iter().find(|(holds, _)| *holds);
        (doubt.map_or(State::Hung, |(_, doubt)| State::Silent(doubt)), Some(silence))
    }

    /// A progress bar tells how long it ran, and not when.
    fn by_own_clock(&self, span: i64, began_after: Option<Time>, usual: i64) -> State {
        let since_stamp = self.end.zip(began_after).and_then(|(end, began)| end.since(began));
        let lengths =
            since_stamp.into_iter().chain(self.limit).filter(|length| length.saturating_add(OVERRUN) >= span);
        match lengths.min() {
            _ if self.pace.counter.is_none() => State::Untimed,
            Some(length)
                if span
                    >= (length.saturating_mul(COVERED_PERCENT) / 100).min(length - usual.min(length / 2)) =>
            {
                State::Working
            }
            Some(length) if !self.pace.is_finished() => State::Unaccounted(length - span),
            _ => State::Untimed,
        }
    }

    fn has_later_output(&self, silence: i64, usual: i64) -> bool {
        let (stop, file) = (self.case.fold.first(), self.pace.file);
        let end = if stop.file == file { stop.first_line } else { u64::MAX };
        let lines = self.job.files[file].work_between(self.pace.last.line, end);
        let is_timed_to_its_end = self.last_stamp.is_some_and(|it| it + usual >= silence);
        let is_one_step = lines as u64 <= self.pace.longest_gap_lines.max(STRAY_LINES as u64);
        !is_timed_to_its_end || !is_one_step
    }
}

impl<'a> Outlook<'a> {
    /// By the widest counter that has a total, was still running, and counts the whole run.
    fn of(latest: &'a Pace, job: &'a Job, limit: Option<i64>, state: State) -> Option<Self> {
        let is_running = |pace: &&Pace| {
            let reach = pace.last.line.saturating_add(2 * pace.longest_gap_lines);
            pace.file == latest.file && reach >= latest.last.line && !pace.restarts && !pace.is_finished()
        };
        let counted = job.progress.paces.iter().filter(is_running).filter(|pace| pace.total.is_some());
        let pace = counted.min_by_key(|pace| (pace.first.line, pace.times.is_none()))?;
        let total = pace.total?;
        let (done, left) = (pace.last.value - pace.first.value, total - pace.last.value);
        let needed = match (&pace.times, limit) {
            (Some(times), _) if times.span > 0 => {
                let so_far =
                    if state == State::Working { times.span.max(limit.unwrap_or(0)) } else { times.span };
                Some(so_far as f64 + left * (times.span as f64 / done).max(times.recent_step))
            }
            (_, Some(limit)) => Some(limit as f64 * (1.0 + left / done)),
            _ => None,
        };
        Some(Self { pace, needed: needed.map(|seconds| seconds as u64) })
    }
}

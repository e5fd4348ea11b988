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
/// No two time zones are further apart, for a user and a cluster.
const WIDEST_ZONE: i64 = 14 * HOUR;
/// A run that hangs within this of its start is silent for whole hours too, since limits are whole hours.
const AT_ONCE: i64 = 90;
/// How much a buffer may add to the hours between two time zones.
const ZONE_SLACK: i64 = 300;
/// A run with no clock that is said to need this many times its limit more likely hung.
const MOST_LIMITS: f64 = 20.0;
/// Among this many steps or more, one pause that is most of the run was spent in the queue.
const MANY_STEPS: usize = 10;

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
    /// It may have paused as long in lines that were passed over.
    Unread,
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
    /// The seconds from the job's start until the counter reaches its total.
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
        let stamped = counters().filter(is_last_of_file).min_by_key(latest);
        // A bar in another file that ran for much longer did not run beside it.
        let span = |pace: &Pace| pace.times.as_ref().map_or(0, |times| times.span);
        let outlasts = |bar: &&Pace| {
            silence_of(bar).is_none()
                && stamped
                    .is_some_and(|it| span(bar) / 2 > span(it) && span(bar) > silence_of(it).unwrap_or(0) / 2)
        };
        let counter = counters().filter(is_last_of_file).find(outlasts).or(stamped);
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
        let is_in_doubt = state == State::Silent(Doubt::TimeZone);
        let to_the_end = if is_in_doubt { 0 } else { silence.unwrap_or(0) };
        let outlook = counter.and_then(|latest| Outlook::of(latest, job, limit, state, to_the_end));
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
        if !scheduler(script.scheduler?.software()) {
            return None;
        }
        script.asked(&[Resource::Time])?.amount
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
        let buffered_seconds = times.span as f64 * BUFFER_BYTES as f64 / self.pace.bytes.max(1) as f64;
        let held_back =
            if self.pace.bytes > BUFFER_BYTES { ZONE_SLACK.min(buffered_seconds as i64) } else { 0 };
        let zone = if silence > 3 * HOUR { HOUR / 2 } else { HOUR };
        let is_whole_hours = (HOUR - USUAL_SECONDS..WIDEST_ZONE + ZONE_SLACK).contains(&silence)
            && (silence + USUAL_SECONDS) % zone <= usual + held_back.max(60);
        let doubts = [
            (fits_limit(silence).is_none() && is_whole_hours && times.span > AT_ONCE, Doubt::TimeZone),
            (self.pace.counter.is_none(), Doubt::NoCounter),
            (self.pace.is_finished(), Doubt::Finished),
            (self.has_later_output(silence, usual), Doubt::OtherOutput),
            (silence < times.longest_pause.saturating_mul(LONG_PAUSES).max(LONG_SECONDS), Doubt::Rhythm),
            (
                times.unread_pause.is_some_and(|pause| silence < pause.saturating_mul(USUAL_PAUSES)),
                Doubt::Unread,
            ),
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
        // With no total, one line may be all that tells of the next stage.
        let stray = if self.pace.total.is_some() { STRAY_LINES as u64 } else { 0 };
        let is_one_step = lines as u64 <= self.pace.longest_gap_lines.saturating_sub(1).max(stray);
        !is_timed_to_its_end || !is_one_step
    }
}

impl<'a> Outlook<'a> {
    /// By the widest counter that has a total, was still running, and counts the whole run.
    fn of(latest: &'a Pace, job: &'a Job, limit: Option<i64>, state: State, silence: i64) -> Option<Self> {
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
                let was_requeued =
                    times.longest_pause > times.span / 2 && times.curve.points.len() >= MANY_STEPS;
                let at_work = times.span - if was_requeued { times.longest_pause } else { 0 };
                let so_far = at_work.saturating_add(times.start_up).saturating_add(times.lead);
                let used = limit.unwrap_or(so_far.saturating_add(silence));
                let step = (at_work as f64 / done).max(if was_requeued { 0.0 } else { times.recent_step });
                let needed =
                    if state == State::Working { so_far.max(used) } else { so_far } as f64 + left * step;
                // Less than it has had means that the time went to something else.
                (needed > used as f64).then_some(needed)
            }
            (_, Some(limit)) if left / done < MOST_LIMITS => Some(limit as f64 * (1.0 + left / done)),
            _ => None,
        };
        Some(Self { pace, needed: needed.map(|seconds| seconds as u64) })
    }
}

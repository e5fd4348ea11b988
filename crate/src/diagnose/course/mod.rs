//! What the run's progress says of one case: whether it hung, what blew up before it, how a solver or its memory went.
//!
//! A [`Course`] picks the job's tracks that bear on the case. `timing` weighs the last silence, and `series` makes
//! what is drawn.

mod series;
mod timing;

pub use series::series;
pub use timing::{Doubt, Outlook, State, Timing};

use super::{Case, Diagnosis};
use crate::job::{BlowUp, Convergence, Growth, Job, Tendency, Track};
use crate::knowledge::{Measure, Nature, Trait};
use crate::limits;
use crate::report::{Class, Device};

/// A message with one of these says that a solver gave up.
const GAVE_UP: [&str; 6] =
    ["converge", "diverged_its", "diverged_max_it", "iterations", "cycles", "electronic self"];
/// With one of these it is the loop around the solver, whose last round may well have converged.
const OUTER_LOOPS: [&str; 5] = ["geometr", "optimi", "relaxation", "ionic", "bfgs"];
/// With one of these it is a nonlinear solver, and a line without any is of the linear one within.
const NONLINEAR: [&str; 4] = ["newton", "line search", "nonlinear", "snes"];
const ON_GPU: [&str; 5] = ["gpu", "cuda", "vram", "reserved", "device"];
const ON_HOST: [&str; 4] = ["rss", "host", "heap", "cpu"];

#[derive(Default)]
pub struct Course<'a> {
    pub timing: Option<Timing<'a>>,
    pub blow_up: Option<(&'a Track, &'a BlowUp)>,
    pub convergence: Option<(&'a Track, &'a Convergence)>,
    pub growth: Option<(&'a Track, &'a Growth)>,
}

impl<'a> Course<'a> {
    pub fn of(case: &Case, Diagnosis { job, knowledge, .. }: Diagnosis<'a>) -> Self {
        let tracks = || job.progress.tracks.iter().filter(|track| leads_up_to(track, case, job));
        let blow_ups = || tracks().filter_map(|track| Some((track, track.blow_up.as_ref()?)));
        let is_stopped =
            case.class == Class::TimeLimit || (case.class == Class::Killed && case.nature == Nature::Stop);
        let mut course = Self::default();
        if is_stopped {
            course.timing = Some(Timing::of(case, job));
        }
        if is_stopped || case.rule().is(Trait::Course) {
            course.blow_up = blow_ups().find(|(_, blow_up)| blow_up.spoils);
        } else if case.may_follow_from_bad_numbers(knowledge) {
            course.blow_up = blow_ups().find(|(_, blow_up)| blow_up.spoils).or_else(|| blow_ups().next());
        }
        if course.blow_up.is_none() && case.class == Class::NumericalFailure && says_it_gave_up(case) {
            course.convergence = last_solver(case, job);
        }
        if case.class == Class::OutOfMemory || (case.class == Class::Killed && !is_stopped) {
            let others = if case.event().gist.device == Device::Gpu { &ON_HOST[..] } else { &ON_GPU };
            let is_that_memory = |track: &&Track| !has_any(&track.name, others);
            let growths =
                tracks().filter(is_that_memory).filter_map(|track| Some((track, track.growth.as_ref()?)));
            course.growth = growths.min_by_key(|(_, growth)| !growth.is_steady);
        }
        course
    }

    pub fn is_hung(&self) -> bool {
        self.timing.as_ref().is_some_and(|timing| timing.state == State::Hung)
    }

    /// Whether more time would only have been wasted.
    pub fn is_past_saving(&self) -> bool {
        self.is_hung() || (self.timing.is_some() && self.blow_up.is_some())
    }
}

fn has_any(text: &str, parts: &[&str]) -> bool {
    let text = text.to_ascii_lowercase();
    parts.iter().any(|part| text.contains(part))
}

fn says_it_gave_up(case: &Case) -> bool {
    let says =
        |words: &[&str]| has_any(case.event().text(), words) || has_any(&case.rule().meaning.title, words);
    says(&GAVE_UP) && !says(&OUTER_LOOPS)
}

/// Whether the track is of the stage that the case ended, and not of an earlier or a later one.
fn leads_up_to(track: &Track, case: &Case, job: &Job) -> bool {
    let fault = case.fold.first();
    if case.rule().is(Trait::Course) {
        // Two files may show it, and only one keeps its track.
        return true;
    }
    let file = &job.files[track.file];
    let began =
        track.blow_up.as_ref().map_or(track.curve.points.first().map_or(0, |it| it.line), |it| it.onset.line);
    let is_later =
        track.file == fault.file && began > case.fold.last.last_line && case.nature != Nature::Stop;
    // A later stage that ran out of time may owe nothing to it.
    let is_spoilt = track.blow_up.as_ref().is_some_and(|it| it.spoils) && case.nature != Nature::Stop;
    let end = if track.file == fault.file { fault.first_line } else { file.lines };
    let is_near = end.saturating_sub(track.last.line) < limits::WORK_LINES as u64
        || file.work_between(track.last.line, end) < limits::WORK_LINES;
    !is_later && (is_spoilt || is_near)
}

/// The residual, or else the energy, that was printed last before the solver gave up.
fn last_solver<'a>(case: &Case, job: &'a Job) -> Option<(&'a Track, &'a Convergence)> {
    let fault = case.fold.last;
    let ends_before = |track: &&Track| track.file != fault.file || track.last.line <= fault.last_line;
    let near = job.progress.tracks.iter().filter(ends_before).filter(|track| leads_up_to(track, case, job));
    let is_nonlinear = has_any(case.event().text(), &NONLINEAR);
    let near = near.filter(|track| !is_nonlinear || has_any(&track.last.text, &NONLINEAR));
    let judged: Vec<_> = near.filter_map(|track| Some((track, track.convergence.as_ref()?))).collect();
    let best = judged
        .iter()
        .min_by_key(|(track, _)| (track.file != fault.file, track.measure != Measure::Residual))?;
    // Two residuals that tell different stories settle nothing.
    let is_converging = |it: &Convergence| it.tendency == Tendency::Converging;
    let mut alike = judged.iter().filter(|(track, _)| track.measure == best.0.measure);
    alike.all(|(_, other)| is_converging(other) == is_converging(best.1)).then_some(*best)
}

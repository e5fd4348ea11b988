//! The time that the job asked for, when it ran out.

use super::wording::{duration, time_value};
use super::{Asked, Confidence, Remark, Resource, Scene, Scheduler, Setting, ignored};
use crate::diagnose::course::State;
use crate::report::Step;
use crate::text::code;

/// More minutes than this in `MM:SS` were hardly meant as hours.
const PLAUSIBLE_HOURS: u64 = 12;

pub fn remarks(scene: &Scene<'_>) -> Vec<Remark> {
    let Some(scheduler) = scene.script.scheduler else { return Vec::new() };
    // A test runner or the program itself may have a limit of its own.
    if !scene.is_about(Setting::Time) || !scene.subject.case.rule().shows.contains(&scheduler.software()) {
        return Vec::new();
    }
    if scene.subject.course.is_past_saving() {
        return Vec::new();
    }
    // PBS's `cput` is a limit of its own.
    if scene.is_unknown(&[Resource::Time]) || scene.subject.event().says("cput") {
        return Vec::new();
    }
    if let Some(remarks) = ignored::remarks(scene, &[Resource::Time], "time", Setting::Time) {
        return remarks;
    }
    let asked =
        if is_of_job(scene) { scene.directive(&[Resource::Time]) } else { scene.asked(&[Resource::Time]) };
    let Some(asked) = asked else {
        let text = format!(
            "{} asks for no time, so the queue's default applied, unless a limit was given on submission.",
            scene.whole()
        );
        return vec![Remark::Hint(scene.claim(
            "script-default-time",
            &text,
            Confidence::Likely,
            &[scene.whole()],
        ))];
    };
    let (Some(seconds @ 1..), place) = (asked.request.amount, asked.place) else { return Vec::new() };
    if let Some(limit) = scene.subject.event().number::<u64>("limit").filter(|limit| *limit != seconds) {
        let text = format!(
            "The limit was {}, but {place} asks for {}. It was overruled on submission, or the script has changed.",
            duration(limit),
            duration(seconds)
        );
        return vec![Remark::Note(scene.claim("script-other-time", &text, Confidence::Likely, &[place]))];
    }
    if let Some(remarks) = minutes_for_hours(scene, &asked, scheduler) {
        return remarks;
    }
    let note = format!("The job had the {} that {place} asks for.", duration(seconds));
    let is_working =
        scene.subject.course.timing.as_ref().is_some_and(|timing| timing.state == State::Working);
    let (text, wanted) = match scene.subject.time_to_ask().filter(|(_, wanted)| *wanted > seconds) {
        Some((text, wanted)) => {
            (format!("{text}: {} on {place}.", code(&time_value(wanted, scheduler))), wanted)
        }
        None => {
            let start = if is_working { "Ask" } else { "If the run was still making progress, ask" };
            (
                format!("{start} for more than {} on {place}: twice that is a first try.", duration(seconds)),
                seconds * 2,
            )
        }
    };
    vec![
        Remark::Note(scene.claim("script-time", &note, Confidence::Likely, &[place])),
        raise(scene, &asked, &text, wanted, scheduler),
    ]
}

fn minutes_for_hours(scene: &Scene<'_>, asked: &Asked<'_>, scheduler: Scheduler) -> Option<Vec<Remark>> {
    let (written, seconds, place) = (&asked.request.written, asked.request.amount?, asked.place);
    let has_one_colon = written.matches(':').count() == 1 && !written.contains('-');
    if scheduler == Scheduler::Lsf || !has_one_colon || seconds > PLAUSIBLE_HOURS * 60 {
        return None;
    }
    let (given, meant) = (duration(seconds), duration(seconds * 60));
    let cause = format!(
        "{place} asks for only {given}: a time with one colon is minutes and seconds, not hours and minutes."
    );
    let value = time_value(seconds * 60, scheduler);
    let text = format!("If you meant {meant}, write {}. Otherwise ask for more than {given}.", code(&value));
    Some(vec![
        Remark::Hint(scene.claim("script-time-in-minutes", &cause, Confidence::Likely, &[place])),
        raise(scene, asked, &text, seconds * 60, scheduler),
    ])
}

/// Whether it was the whole job's time that ran out. Its steps' messages then come first, and are folded with its own.
fn is_of_job(scene: &Scene<'_>) -> bool {
    let mut lines = scene.subject.diagnosis.job.cited.lines.values();
    lines.any(|line| line.contains("*** JOB ") && line.contains("TIME LIMIT"))
}

fn raise(scene: &Scene<'_>, asked: &Asked<'_>, text: &str, seconds: u64, scheduler: Scheduler) -> Remark {
    let value = time_value(seconds, scheduler);
    // A shorter limit of a step's own is not the one that was hit.
    let is_step_shorter =
        scene.asked(&[Resource::Time]).is_some_and(|it| it.request.amount < asked.request.amount);
    let step = if is_step_shorter {
        asked.place.step(text, &asked.changed_to(value))
    } else {
        scene.raise(asked, &[Resource::Time], text, seconds, &value)
    };
    Remark::Instead(Setting::Time, step.with_limits_of(scheduler))
}

impl Step {
    /// With a command that shows how much time may be asked for.
    pub(in crate::diagnose::explain::insights) fn with_limits_of(mut self, scheduler: Scheduler) -> Self {
        if scheduler == Scheduler::Slurm {
            self.text += " The command lists each partition's limit.";
            self.command = Some("sinfo -o '%P %l'".to_owned());
        }
        self
    }
}

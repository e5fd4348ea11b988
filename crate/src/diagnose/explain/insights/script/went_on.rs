//! A script that went on after the failure, for want of `set -e`.

use super::{Called, Confidence, Edit, Place, Remark, Scene};
use crate::knowledge::{Nature, Trait};
use crate::read::script::{Joint, Shell};
use crate::report::Role;

/// An `echo` of fewer fixed characters could match any line.
const TELLING_ECHO: usize = 4;

pub fn remarks(scene: &Scene<'_>) -> Vec<Remark> {
    let (subject, script) = (scene.subject, scene.script);
    let Some(failing) = subject.failing.filter(|it| it.is_in(scene.scripts.main())) else {
        return Vec::new();
    };
    let command = failing.command;
    // `set -e` passes over a command whose status is tested, and one in the background.
    let would_stop = command.starts_line
        && !command.is_nested
        && (command.joint == Joint::Line || (command.joint == Joint::Pipe && script.shell == Shell::Bash));
    let stops = scene.scripts.files.iter().any(|file| file.shares_shell && file.script.stops_at_errors);
    let later: Vec<_> = scene.scripts.commands().skip(failing.position + 1).collect();
    let tests_status = later.first().is_some_and(|next| {
        let mut words = next.command.words.iter().chain(next.command.assignments.iter().map(|it| &it.word));
        words.any(|word| word.raw.contains("$?"))
    });
    let is_first = subject.finding.role == Role::Primary && subject.case.nature != Nature::Stop;
    if !is_first || !would_stop || stops || tests_status || !shows_going_on(scene, &later) {
        return Vec::new();
    }
    let place = Place::of(failing);
    let note = format!(
        "The script went on after {place} failed, as it has no `set -e`. Its later output and its exit status may look like success."
    );
    let note = Remark::Note(scene.claim("script-went-on", &note, Confidence::Likely, &[place]));
    // Only `pipefail` would stop this pipeline, and it would also stop a sound one such as `ls | head`.
    let may_trip = |it: &Called| {
        let other = it.command;
        other.name() == Some("head") || (other.joint == Joint::Pipe && (other.starts_line || other.is_nested))
    };
    if command.joint == Joint::Pipe && later.iter().any(may_trip) {
        return vec![note];
    }
    let setting = if command.joint == Joint::Pipe { "set -eo pipefail" } else { "set -e" };
    let edit = Edit::InsertAfter(command.first_line - 1, setting.to_owned());
    vec![
        note,
        Remark::Aside(place.step(
            format!("To have the job stop at the first command that fails, add `{setting}`."),
            &[edit],
        )),
    ]
}

/// Whether the log has output of one of the `later` commands.
fn shows_going_on(scene: &Scene<'_>, later: &[Called<'_>]) -> bool {
    let (subject, job) = (scene.subject, scene.subject.diagnosis.job);
    let fault = subject.event().extent.span;
    let is_followed = subject.diagnosis.cases.iter().any(|other| subject.case.precedes(other));
    if subject.case.rule().is(Trait::SetUp) && is_followed && later.iter().any(Called::is_work) {
        return true;
    }
    let after = job.cited.lines.range((fault.file, fault.last_line + 1)..(fault.file + 1, 0));
    let Some((_, last_line)) = after.into_iter().next_back() else { return false };
    later.iter().filter(|it| it.command.name() == Some("echo")).any(|echo| {
        let first = echo.command.words.get(1).map_or("", |word| word.text());
        let fixed = first.trim_start_matches('"').split(['$', '`']).next().unwrap_or_default();
        fixed.len() >= TELLING_ECHO && last_line.starts_with(fixed)
    })
}

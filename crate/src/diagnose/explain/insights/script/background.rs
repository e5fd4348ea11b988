//! A program that was left in the background when the script ended, and was killed with it.

use super::{Called, Confidence, Edit, Place, Remark, Scene};
use crate::read::script::{Joint, Mention};
use crate::report::Class;

pub fn remarks(scene: &Scene<'_>) -> Vec<Remark> {
    if scene.subject.finding.class != Class::Killed || scene.script.scheduler.is_none() {
        return Vec::new();
    }
    let main = scene.scripts.main();
    let last_work = scene.scripts.commands().rfind(Called::is_work);
    let Some(last) = last_work.filter(|it| it.command.joint == Joint::Background && it.is_in(main)) else {
        return Vec::new();
    };
    let mut later = scene.scripts.commands().skip(last.position);
    if later.any(|it| matches!(it.command.name(), Some("wait" | "sleep" | "tail"))) {
        return Vec::new();
    }
    // A shell that reports a kill is still running.
    let subject = scene.subject;
    if subject.failing.is_some_and(|it| it.position != last.position)
        || subject.with_echoes().any(|case| Mention::in_line(&case.event().words.headline).is_some())
    {
        return Vec::new();
    }
    let place = Place::of(last);
    let cause = format!(
        "{place} starts its program in the background, and nothing waits for it. The job ends when the script does."
    );
    let edits =
        Vec::from_iter(line_before_wait(scene, last).map(|at| Edit::InsertAfter(at, "wait".to_owned())));
    vec![
        Remark::Cause(scene.claim("script-no-wait", &cause, Confidence::Likely, &[place])),
        Remark::Step(place.step("Add `wait` before the script ends.", &edits)),
    ]
}

/// `None` if no line of its own is sure to be run, and by the shell that started the program.
fn line_before_wait(scene: &Scene<'_>, last: Called<'_>) -> Option<u64> {
    let command = last.command;
    let later = scene.scripts.commands().skip(last.position + 1).filter(|it| it.is_in(last.file));
    let mut later = later.map(|it| it.command);
    if command.has_inline_input || command.subshell.is_some() {
        return None;
    }
    if !command.is_nested {
        // A here-document may also feed an earlier command of its pipeline.
        let mut all = last.file.script.commands.iter();
        let is_fed = all.any(|it| it.has_inline_input && it.covers(command.last_line));
        let ends_line = later.next().is_none_or(|next| next.first_line > command.last_line);
        return (ends_line && !is_fed).then_some(command.last_line);
    }
    // In a loop, the wait belongs after all its rounds.
    match later.find(|it| !it.is_nested || it.name() == Some("exit")) {
        Some(next) => (next.starts_line && !next.is_nested).then(|| next.first_line - 1),
        None => Some(last.file.document.text.lines().count() as u64),
    }
}

//! Lines that the start of a script lacks: the right shell, conda's set-up, or the change to the job's folder.

use super::{Confidence, Edit, Place, Remark, Scene, Scheduler, Setting};
use crate::read::script::Shell;
use crate::report::Class;

const NOT_FOUND: [&str; 4] = ["No such file", "annot open", "can't open", "not open"];

/// The pack's step stands, and gets its edit.
pub fn shell(scene: &Scene<'_>) -> Vec<Remark> {
    let (setting, wanted) = if scene.is_about(Setting::Bash) && scene.script.shell == Shell::Posix {
        (Setting::Bash, "#!/bin/bash")
    } else if scene.is_about(Setting::LoginShell) && scene.script.shell != Shell::Other {
        (Setting::LoginShell, "#!/bin/bash -l")
    } else {
        return Vec::new();
    };
    let place = scene.line(1);
    let is_own_line = scene.subject.place.is_some_and(|at| std::ptr::eq(at.document, place.document));
    let edits = match place.document.line(1).unwrap_or_default() {
        _ if !is_own_line => return Vec::new(),
        "#!/bin/sh" | "#!/bin/bash" | "#!/usr/bin/env bash" | "#!/usr/bin/env sh" => {
            vec![Edit::Remove(1), Edit::InsertAfter(1, wanted.to_owned())]
        }
        // Its options would be lost.
        other if other.starts_with("#!") => return Vec::new(),
        _ => vec![Edit::InsertAfter(0, wanted.to_owned())],
    };
    vec![Remark::Instead(setting, place.step("", &edits))]
}

/// The pack's command goes in above the first activation.
pub fn activation(scene: &Scene<'_>) -> Vec<Remark> {
    let command = scene.subject.case.rule().remedy.command.clone();
    let (true, Some(command)) = (scene.is_about(Setting::Activation), command) else { return Vec::new() };
    let mut commands = scene.scripts.commands();
    let first = commands.find(|it| it.command.words.get(1).is_some_and(|word| word.text() == "activate"));
    let Some(called) = first.filter(|it| it.command.starts_line) else { return Vec::new() };
    // The command is for one tool, and its rule for that tool's kin too.
    if !called.command.name().is_some_and(|tool| command.contains(&format!("({tool} "))) {
        return Vec::new();
    }
    let edit = Edit::InsertAfter(called.command.first_line - 1, command);
    vec![Remark::Instead(Setting::Activation, Place::of(called).step("", &[edit]))]
}

/// PBS starts a job in the home folder, where the others start it in the folder that it was submitted from.
pub fn folder(scene: &Scene<'_>) -> Vec<Remark> {
    let (subject, place) = (scene.subject, scene.whole());
    let is_not_found = matches!(subject.finding.class, Class::IoError | Class::LaunchFailure)
        && NOT_FOUND.iter().any(|words| subject.event().says(words));
    if scene.script.scheduler != Some(Scheduler::Pbs) || !is_not_found || names_absolute_path(scene) {
        return Vec::new();
    }
    let may_move = scene.before().any(|it| matches!(it.command.name(), Some("cd" | "pushd")))
        || ["PBS_O_WORKDIR", "#PBS -d", "#PBS -w"].iter().any(|words| place.document.text.contains(words));
    let Some(first) = scene.script.commands.first().filter(|first| first.starts_line && !may_move) else {
        return Vec::new();
    };
    let cause = format!(
        "{place} never changes folder, and PBS starts a job in your home folder, so a relative path starts from there."
    );
    let edit = Edit::InsertAfter(first.first_line - 1, r#"cd "$PBS_O_WORKDIR" || exit"#.to_owned());
    let text = "If the path is a relative one, start with `cd` to `$PBS_O_WORKDIR`, the folder that you submitted from.";
    vec![
        Remark::Hint(scene.claim("script-pbs-folder", &cause, Confidence::Possible, &[place])),
        Remark::Step(place.step(text, &[edit])),
    ]
}

/// Python shows a relative path in full, so one that the script has as a relative path does not count.
fn names_absolute_path(scene: &Scene<'_>) -> bool {
    let is_relative_in_script = |path: &str| {
        let mut words = scene.script.commands.iter().flat_map(|it| &it.words);
        words.any(|it| {
            path.strip_suffix(it.text().trim_start_matches("./")).is_some_and(|rest| rest.ends_with('/'))
        })
    };
    // The first word may be the path of whoever speaks.
    let event = scene.subject.event();
    let text = event.text();
    let words = event.words.headline.split(' ').skip(1).chain(text.split(' ').skip(1));
    let mut paths = words.map(|word| word.trim_matches(['\'', '"', '`', ':', ',']));
    paths.any(|path| path.starts_with('/') && !is_relative_in_script(path))
}

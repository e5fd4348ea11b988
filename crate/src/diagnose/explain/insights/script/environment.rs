//! What the script had loaded when a command, a package or a library was not found.

use super::{Called, Confidence, Edit, Place, Remark, Scene, Setting};
use crate::report::Role;

pub fn remarks(scene: &Scene<'_>) -> Vec<Remark> {
    let is_due = scene.is_about(Setting::Environment) && scene.subject.finding.role == Role::Primary;
    let (true, Some(failing)) = (is_due, scene.subject.failing) else { return Vec::new() };
    purged(scene).or_else(|| nothing_loaded(scene, failing)).unwrap_or_default()
}

fn purged(scene: &Scene<'_>) -> Option<Vec<Remark>> {
    let mut of_modules =
        scene.before().filter(|it| it.command.purges_modules() || !it.command.modules().is_empty());
    let purge = of_modules.next_back().filter(|last| last.command.purges_modules())?;
    let load = of_modules.rfind(|it| !it.command.modules().is_empty())?;
    // It is meant, if the modules have been used or something takes their place.
    let is_meant = |it: Called| {
        if it.position < purge.position {
            it.position > load.position && it.is_work()
        } else {
            it.command.loads_software() || it.command.sources()
        }
    };
    if scene.before().any(is_meant) {
        return None;
    }
    let (place, loaded) = (Place::of(purge), Place::of(load));
    let cause = format!("The purge on {place} unloads the modules that {loaded} has just loaded.");
    let edits = Vec::from_iter(purge.command.is_alone().then_some(Edit::Remove(purge.command.first_line)));
    Some(vec![
        Remark::Settled(scene.claim(
            "script-modules-purged",
            &cause,
            scene.confidence_in(purge),
            &[place, loaded],
        )),
        Remark::Step(place.step("Take the purge out, or move it above the lines that load modules.", &edits)),
    ])
}

fn nothing_loaded(scene: &Scene<'_>, failing: Called<'_>) -> Option<Vec<Remark>> {
    let may_set_up = |called: Called| {
        let command = called.command;
        command.loads_software()
            || (command.sources() && !called.is_call)
            || matches!(command.name(), Some("eval" | "spack" | "conda" | "module"))
            || command.assignments.iter().any(|it| it.name.ends_with("PATH"))
    };
    // A program with a full path, or in a container, brings its environment along.
    let program = failing.command.launch().program.first()?.text();
    let is_self_contained = program.starts_with(['/', '$', '~'])
        || program.contains("/bin/")
        || matches!(program, "apptainer" | "singularity");
    if is_self_contained || scene.before().chain([failing]).any(may_set_up) {
        return None;
    }
    let place = Place::of(failing);
    let mut later = scene.scripts.commands().skip(failing.position);
    let Some(load) = later.find(|it| it.command.loads_software()).map(Place::of) else {
        let cause = format!("The script loads no module and activates no environment before {place}.");
        return Some(vec![Remark::Guess(scene.claim(
            "script-nothing-loaded",
            &cause,
            Confidence::Possible,
            &[place],
        ))]);
    };
    let cause = format!("The script first loads software on {load}, after {place} has run.");
    Some(vec![
        Remark::Guess(scene.claim("script-loaded-late", &cause, Confidence::Possible, &[load, place])),
        Remark::Step(load.step(format!("If {load} provides what is missing, move it above {place}."), &[])),
    ])
}

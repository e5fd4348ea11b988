//! The command of the job's script that a fault came from.

use crate::diagnose::Case;
use crate::job::{Called, Ran, ScriptFile, Scripts};
use crate::knowledge::Trait;
use crate::read::Event;
use crate::read::script::Mention;
use crate::report::{Finding, Owner};
use crate::text::base_name;

/// The facts in which a failed set-up step names what it was given.
const OPERANDS: [&str; 5] = ["command", "name", "wanted", "folder", "path"];

/// `None` unless only one command fits. `cases` are the fault's own and its echoes.
pub fn of<'a>(
    scripts: &'a Scripts,
    cases: &[&Case],
    finding: &Finding,
    running: Option<&Ran>,
) -> Option<Called<'a>> {
    let events = || cases.iter().map(|case| case.event());
    if let Some(called) = events().find_map(|event| at_named_line(scripts, event)) {
        return Some(called);
    }
    if cases[0].rule().is(Trait::SetUp) {
        let operand = OPERANDS.iter().find_map(|name| cases[0].event().fact(name))?;
        let has_it = |called: &Called| called.command.words.iter().any(|word| word.text() == operand);
        return only(scripts.commands().filter(has_it));
    }
    let own_frames =
        finding.stacks.iter().flat_map(|stack| &stack.frames).filter(|it| it.owner == Owner::User);
    let modules = own_frames.filter_map(|frame| frame.location.module.as_deref());
    let names: Vec<_> = events()
        .filter_map(Event::executable)
        .chain(modules)
        .chain(python_script(finding))
        .map(base_name)
        .collect();
    let is_named = |path: &str| {
        names.contains(&base_name(path))
            || running.is_some_and(|ran| ran.program.detection.knows(base_name(path)))
    };
    let work = || scripts.commands().filter(Called::is_work);
    // The command that builds a program names it too, so the one that runs it comes first.
    let runs_it =
        |called: &Called| called.command.launch().program.first().is_some_and(|it| is_named(it.text()));
    let names_it = |called: &Called| called.command.words.iter().skip(1).any(|it| is_named(it.text()));
    only(work().filter(runs_it)).or_else(|| only(work().filter(names_it))).or_else(|| only(work()))
}

/// The outermost file of the user's in a traceback.
pub fn python_script(finding: &Finding) -> Option<&str> {
    let outermost = finding.stacks.first()?.frames.iter().rfind(|frame| frame.owner == Owner::User)?;
    outermost.location.file.as_deref().filter(|file| file.ends_with(".py"))
}

/// The script that a shell's message is about, and the line that it names, if that fits the message.
pub fn named_line<'a>(scripts: &'a Scripts, event: &Event) -> Option<(&'a ScriptFile, u64)> {
    let mention = Mention::in_line(&event.words.headline)?;
    let file = if mention.is_of_job_script() {
        scripts.main()
    } else {
        scripts.files.iter().find(|file| file.document.base_name() == base_name(mention.path))?
    };
    mention.fits(&file.document.text)?.then_some((file, mention.line))
}

fn at_named_line<'a>(scripts: &'a Scripts, event: &Event) -> Option<Called<'a>> {
    let (file, line) = named_line(scripts, event)?;
    let on_line = || scripts.commands().filter(move |it| it.is_in(file) && it.command.covers(line));
    let is_quoted =
        |called: &Called| called.command.name().is_some_and(|it| event.words.headline.contains(it));
    only(on_line()).or_else(|| only(on_line().filter(is_quoted)))
}

pub fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    items.next().is_none().then_some(first)
}

//! The stack limit that the script sets or leaves alone, after a crash that a small stack could explain.

use super::ulimits::InForce;
use super::wording::size;
use super::{Called, Confidence, Edit, Place, Remark, Scene, Setting};
use crate::read::script::Cap;
use crate::report::Class;

/// Linux's usual limit, in kilobytes.
const USUAL_STACK: u64 = 8192;

pub fn remarks(scene: &Scene<'_>) -> Vec<Remark> {
    if !scene.is_about(Setting::Stack) || scene.subject.known_bug.is_some() {
        return Vec::new();
    }
    let Some(in_force) = InForce::of(scene, 's') else { return left_alone(scene).unwrap_or_default() };
    let place = Place::of(in_force.called);
    match in_force.limit.cap {
        Cap::At(kilobytes) => {
            let is_clear = scene.subject.finding.class == Class::StackOverflow || kilobytes < USUAL_STACK;
            let confidence =
                if is_clear { scene.confidence_in(in_force.called) } else { Confidence::Possible };
            let cause = format!(
                "`ulimit -s` on {place} caps the stack at {}. Large local arrays or deep recursion overflow that.",
                size(kilobytes.saturating_mul(1024))
            );
            let text = format!(
                "Lift the stack limit on {place}, and rerun. With OpenMP, also set `OMP_STACKSIZE`, say to `512M`."
            );
            vec![
                Remark::Hint(scene.claim("script-stack", &cause, confidence, &[place])),
                Remark::Instead(Setting::Stack, place.step(text, &in_force.changed_to("unlimited"))),
            ]
        }
        Cap::Lifted => already_lifted(scene, place),
        Cap::Unknown => Vec::new(),
    }
}

fn already_lifted(scene: &Scene<'_>, place: Place<'_>) -> Vec<Remark> {
    let note = format!("{place} already lifts the stack limit, at least on the job's first node.");
    let note = Remark::Note(scene.claim("script-stack-lifted", &note, Confidence::Likely, &[place]));
    let assignment = |name: &str| {
        let commands = scene.before().chain(scene.subject.failing);
        commands.flat_map(|called| &called.command.assignments).rfind(|it| it.name == name)
    };
    let has_one_thread = assignment("OMP_NUM_THREADS").is_some_and(|it| it.value() == Some("1"));
    if has_one_thread || assignment("OMP_STACKSIZE").is_some() {
        return vec![note, Remark::Done(Setting::Stack)];
    }
    let text = "If the program uses OpenMP, set `OMP_STACKSIZE`, say to `512M`: lifting the limit does not enlarge its threads' stacks.";
    let mut step = place.step(text, &[]);
    step.command = Some("export OMP_STACKSIZE=512M".to_owned());
    vec![note, Remark::Instead(Setting::Stack, step)]
}

/// The usual step stands, and gets its edit.
fn left_alone(scene: &Scene<'_>) -> Option<Vec<Remark>> {
    // A file that is sourced and not given may set it.
    if scene
        .before()
        .any(|called| called.command.sources() && !called.is_call && !called.command.loads_software())
    {
        return None;
    }
    let is_open = |called: &Called| called.command.starts_line && !called.command.is_nested;
    let first_work = || scene.scripts.commands().find(|it| it.command.is_work());
    let target = scene.subject.failing.filter(is_open).or_else(|| first_work().filter(is_open))?;
    let edit = Edit::InsertAfter(target.command.first_line - 1, "ulimit -s unlimited".to_owned());
    let place = Place::whole(&target.file.document);
    let note = format!("{place} does not lift the stack limit before the program starts. It is often 8 MB.");
    Some(vec![
        Remark::Note(scene.claim("script-default-stack", &note, Confidence::Likely, &[place])),
        Remark::Instead(Setting::Stack, place.step("", &[edit])),
    ])
}

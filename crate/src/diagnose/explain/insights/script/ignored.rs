//! A directive that would have asked for what the job lacked, had the scheduler read it.

use std::slice;

use super::memory::MEMORY;
use super::{Confidence, Edit, Remark, Scene, Scheduler, Setting};
use crate::read::script::{Hearing, Request, Resource};

/// `wanted` is what one of `resources` gives, such as "memory".
pub fn remarks(
    scene: &Scene<'_>,
    resources: &[Resource],
    wanted: &str,
    setting: Setting,
) -> Option<Vec<Remark>> {
    let (script, scheduler) = (scene.script, scene.script.scheduler?);
    if scene.is_unknown(resources) {
        return None;
    }
    let is_late = |it: &&Request| it.hearing == Hearing::Late;
    let helpful = |&resource: &Resource| {
        let heeded =
            script.asked(if setting == Setting::Tasks { slice::from_ref(&resource) } else { resources });
        let is_unread = move |it: &&Request| it.hearing != Hearing::Heeded && it.resource == resource;
        script.requests.iter().filter(is_unread).filter(move |it| would_help(it, heeded, setting))
    };
    let request = resources.iter().flat_map(helpful).min_by_key(|it| (!is_late(it), it.line))?;
    // `sbatch` refuses two kinds of request for memory.
    let memory = script.asked(&MEMORY).map(|it| it.resource);
    let mut late_memory = script.requests.iter().filter(is_late).filter(|it| MEMORY.contains(&it.resource));
    let would_clash =
        scheduler == Scheduler::Slurm && late_memory.any(|it| memory.is_some_and(|kind| kind != it.resource));
    let (place, name, mark) = (scene.line(request.line), scheduler.name(), scheduler.mark());
    let moved = |line: &u64| {
        let text = place.document.line(*line).unwrap_or_default();
        let options = text.find('-').map_or("", |start| &text[start..]);
        [Edit::Remove(*line), scene.added(scheduler, options)]
    };
    let (cause, step) = if request.hearing == Hearing::Late {
        let text = format!(
            "{name} ignored the request for {wanted} on {place}: it stops reading `#{mark}` lines at the script's first command."
        );
        let (edits, proviso) = if would_clash {
            (Vec::new(), " keep only one request for memory,")
        } else {
            (script.late_lines.iter().flat_map(moved).collect(), "")
        };
        (
            scene.claim("script-late-directive", &text, Confidence::Likely, &[place]),
            place.step(
                format!("Move every `#{mark}` line above the first command,{proviso} and submit again."),
                &edits,
            ),
        )
    } else {
        let text = format!(
            "{name} took the request for {wanted} on {place} for a comment: the line must start with exactly `#{mark}`."
        );
        (
            // A space after the `#` is also a way to switch one off.
            scene.claim("script-malformed-directive", &text, Confidence::Possible, &[place]),
            place.step(
                format!("If {place} is meant to count, start it with `#{mark}`."),
                &moved(&request.line),
            ),
        )
    };
    Some(if request.hearing == Hearing::Late {
        vec![Remark::Settled(cause), Remark::Step(step), Remark::Done(setting)]
    } else {
        vec![Remark::Hint(cause), Remark::Step(step)]
    })
}

fn would_help(unread: &Request, heeded: Option<&Request>, setting: Setting) -> bool {
    let is_late = unread.hearing == Hearing::Late;
    if setting == Setting::Tasks {
        // Each of these counts is 1 unless it is asked for.
        let given = heeded.map_or(Some(1), |it| it.amount);
        return unread.amount > given && (is_late || given == Some(1));
    }
    match heeded {
        Some(heeded) if heeded.resource == unread.resource => is_late && unread.amount > heeded.amount,
        Some(_) => is_late && setting == Setting::Memory,
        None => true,
    }
}

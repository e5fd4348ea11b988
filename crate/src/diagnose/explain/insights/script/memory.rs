//! The memory that the job asked for, when it ran out or may have.

use super::wording::{GB, size, size_value};
use super::{Asked, Confidence, Remark, Resource, Scene, Scheduler, Setting, ignored, java, ranks, ulimits};
use crate::knowledge::Nature;
use crate::report::Class;
use crate::text::code;

pub const MEMORY: [Resource; 3] = [Resource::Memory, Resource::MemoryPerCpu, Resource::MemoryPerGpu];
/// A bare number below this was meant as gigabytes, since hardly anything runs in so few megabytes.
const MEANT_AS_GIGABYTES: u64 = 100;
/// Few nodes have more, so a larger request would only be refused.
const LARGEST_REQUEST: u64 = 1024 * GB;

pub fn remarks(scene: &Scene<'_>) -> Vec<Remark> {
    let Some(scheduler) = scene.script.scheduler else { return Vec::new() };
    if !scene.is_about(Setting::Memory)
        || scene.is_unknown(&MEMORY)
        || ulimits::address_space_cap(scene).is_some()
    {
        return Vec::new();
    }
    if let Some(remarks) = ignored::remarks(scene, &MEMORY, "memory", Setting::Memory) {
        return remarks;
    }
    if scene.asked(&MEMORY).is_none() {
        return by_default(scene);
    }
    let Some(asked) = in_force(scene) else { return Vec::new() };
    let (Some(bytes), place) = (asked.request.amount, asked.place) else { return Vec::new() };
    if bytes == 0 {
        let note = format!("{place} already asks for all of each node's memory.");
        let text =
            "Run fewer ranks or workers on each node, use more nodes, or choose nodes with more memory.";
        return vec![
            Remark::Note(scene.claim("script-whole-memory", &note, Confidence::Likely, &[place])),
            Remark::Instead(Setting::Memory, place.step(text, &[])),
        ];
    }
    let particular = without_unit(scene, &asked, scheduler).or_else(|| java::above_the_job(scene));
    particular.unwrap_or_else(|| too_little(scene, &asked, bytes, scheduler))
}

/// The request that limits the job, if that is clear. PBS and LSF take several at once.
pub fn in_force<'a>(scene: &Scene<'a>) -> Option<Asked<'a>> {
    if scene.is_unknown(&MEMORY) {
        return None;
    }
    if scene.script.scheduler.is_none_or(|it| it == Scheduler::Slurm) {
        return scene.asked(&MEMORY);
    }
    let all = || scene.script.heeded().filter(|it| MEMORY.contains(&it.resource));
    let limit = scene.subject.event().bytes("limit");
    let request = all().rfind(|it| limit.is_some() && it.amount == limit).or_else(|| {
        let has_limit = all().any(|it| !it.is_reservation);
        let mut rivals = all().filter(|it| it.is_reservation != has_limit);
        let last = rivals.next_back()?;
        rivals.all(|it| it.amount == last.amount).then_some(last)
    })?;
    Some(Asked { request: request.clone(), place: scene.line(request.line) })
}

/// What one process may use of the job's memory, if that is clear.
pub fn of_one_process(scene: &Scene<'_>) -> Option<u64> {
    let request = in_force(scene)?.request;
    match request.resource {
        _ if scene.script.tasks() != Some(1) || scene.is_unknown(&ranks::SHAPE) => None,
        Resource::Memory => request.amount,
        Resource::MemoryPerCpu => request.amount?.checked_mul(scene.script.count(Resource::CpusPerTask, 1)?),
        _ => None,
    }
    .filter(|bytes| *bytes > 0)
}

/// Only a verdict shows that it was the job's limit that was hit.
pub fn confidence(scene: &Scene<'_>) -> Confidence {
    if scene.subject.case.nature == Nature::Verdict { Confidence::Likely } else { Confidence::Possible }
}

/// There is no edit, since any number might be less than the default.
fn by_default(scene: &Scene<'_>) -> Vec<Remark> {
    if scene.script.asked(&[Resource::Exclusive]).is_some() {
        return Vec::new();
    }
    let place = scene.whole();
    let text = format!(
        "{place} asks for no memory, so the site's default applied, unless some was asked for on submission."
    );
    vec![Remark::Hint(scene.claim("script-default-memory", &text, confidence(scene), &[place]))]
}

fn without_unit(scene: &Scene<'_>, asked: &Asked<'_>, scheduler: Scheduler) -> Option<Vec<Remark>> {
    let number: u64 = asked.request.written.parse().ok().filter(|number| *number < MEANT_AS_GIGABYTES)?;
    let (place, value) = (asked.place, size_value(number * GB, scheduler));
    let unit = if scheduler == Scheduler::Slurm { "megabytes" } else { "bytes" };
    let cause = format!(
        "{place} asks for only {} of memory: {} takes a number with no unit as {unit}.",
        size(asked.request.amount?),
        scheduler.name()
    );
    let text = format!("If you meant {number} GB, write {} on {place}.", code(&value));
    Some(vec![
        Remark::Settled(scene.claim("script-memory-unit", &cause, Confidence::Likely, &[place])),
        Remark::Step(scene.raise(asked, &MEMORY, &text, number * GB, &value)),
        Remark::Done(Setting::Memory),
    ])
}

fn too_little(scene: &Scene<'_>, asked: &Asked<'_>, bytes: u64, scheduler: Scheduler) -> Vec<Remark> {
    let (subject, place) = (scene.subject, asked.place);
    let each = match asked.request.resource {
        Resource::MemoryPerCpu => " for each CPU",
        Resource::MemoryPerGpu => " for each GPU",
        _ if scheduler == Scheduler::Slurm && scene.script.count(Resource::Nodes, 1) != Some(1) => {
            " on each node"
        }
        _ => "",
    };
    let had = format!("{}{each}", size(bytes));
    // Only Slurm has one memory option, whose meaning is the same at every site.
    let is_only_request = scene.script.heeded().filter(|it| MEMORY.contains(&it.resource)).count() <= 1;
    let raised_to = |bytes: u64, text: &str| {
        let is_plain = scheduler == Scheduler::Slurm || is_only_request;
        if is_plain && bytes <= LARGEST_REQUEST {
            scene.raise(asked, &MEMORY, text, bytes, &size_value(bytes, scheduler))
        } else {
            place.step(text, &[])
        }
    };
    let wanted = subject.event().bytes("requested");
    if let Some(wanted) =
        wanted.filter(|wanted| asked.request.resource == Resource::Memory && *wanted > bytes)
    {
        let cause = format!("One allocation wanted {}, and {place} asks for only {had}.", size(wanted));
        let text = format!(
            "If {} is far more than you expect, check the input that sets it. Otherwise ask for that and some more on {place}.",
            size(wanted)
        );
        let step = raised_to(wanted.saturating_add(bytes).div_ceil(GB).saturating_mul(GB), &text);
        return vec![
            Remark::Hint(scene.claim("script-allocation-too-large", &cause, Confidence::Likely, &[place])),
            Remark::Instead(Setting::Memory, step),
        ];
    }
    let note = scene.claim(
        "script-memory",
        &format!("The memory that {place} asks for is {had}."),
        Confidence::Likely,
        &[place],
    );
    let lead = match subject.finding.class {
        Class::Killed => "If nobody cancelled it and time was left, the likeliest reason is memory. Ask",
        _ if confidence(scene) == Confidence::Likely => "Ask",
        // A refused allocation may have met another limit than the job's.
        _ => return vec![Remark::Note(note)],
    };
    let text = format!(
        "{lead} for more memory than the {had} on {place}. The log does not show how much is needed, so twice that is a first try."
    );
    vec![Remark::Note(note), Remark::Instead(Setting::Memory, raised_to(bytes.saturating_mul(2), &text))]
}

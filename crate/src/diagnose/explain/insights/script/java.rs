//! Java's `-Xmx` against the job's memory.

use super::wording::{GB, MB, size};
use super::{Confidence, Edit, Place, Remark, Scene, Setting, memory};
use crate::diagnose::explain::failing::only;
use crate::read::script::Heap;
use crate::text::code;

struct Set<'a> {
    heap: Heap,
    bytes: u64,
    place: Place<'a>,
}

/// The heap was full.
pub fn remarks(scene: &Scene<'_>) -> Vec<Remark> {
    if !scene.is_about(Setting::JavaHeap) {
        return Vec::new();
    }
    let Some(set) = heap(scene) else { return Vec::new() };
    let (place, capped) = (set.place, size(set.bytes));
    let Some(memory) = own_memory(scene) else {
        let cause = format!("`-Xmx` on {place} caps Java's heap at {capped}, whatever memory the job has.");
        let mut remarks =
            vec![Remark::Settled(scene.claim("script-heap", &cause, Confidence::Likely, &[place]))];
        if is_shared(scene) {
            let text = "Raise `-Xmx`, but keep the heaps of all that run at once within about four fifths of the job's memory.";
            remarks.extend([Remark::Step(place.step(text, &[])), Remark::Done(Setting::JavaHeap)]);
        }
        return remarks;
    };
    let (cause, step) = if set.bytes < memory / 3 * 2 {
        let value = written(fitting(memory));
        let text = format!(
            "Raise it to {}, which leaves room in the job's memory for the rest of Java.",
            code(&format!("-Xmx{value}"))
        );
        let cause =
            format!("The job has {}, but `-Xmx` on {place} caps Java's heap at {capped}.", size(memory));
        (cause, place.step(text, &changed(set.heap, value)))
    } else {
        let cause = format!(
            "`-Xmx` on {place} caps Java's heap at {capped}, and the job's {} leave no room for more.",
            size(memory)
        );
        (
            cause,
            place.step(
                "Ask for more memory, and raise `-Xmx` with it, to about four fifths of the new amount.",
                &[],
            ),
        )
    };
    vec![
        Remark::Settled(scene.claim("script-heap", &cause, Confidence::Likely, &[place])),
        Remark::Step(step),
        Remark::Done(Setting::JavaHeap),
    ]
}

/// The job ran out of memory, and the heap may take all of it.
pub fn above_the_job(scene: &Scene<'_>) -> Option<Vec<Remark>> {
    let (set, memory) = (heap(scene)?, own_memory(scene)?);
    if set.bytes < memory {
        return None;
    }
    let (place, value) = (set.place, written(fitting(memory)));
    let cause = format!(
        "`-Xmx` on {place} lets Java's heap grow to {}, but the job has {} for that and the rest of Java.",
        size(set.bytes),
        size(memory)
    );
    // Java does not start with `-Xms` above `-Xmx`.
    let mut initial = scene.scripts.commands().filter_map(|called| called.command.initial_heap());
    let starts_above = initial.any(|heap| heap.bytes.is_none_or(|bytes| bytes > fitting(memory)));
    let text = format!(
        "Lower it to {}{}, or ask for a quarter more memory than `-Xmx`.",
        code(&format!("-Xmx{value}")),
        if starts_above { " and `-Xms` with it" } else { "" }
    );
    let edits = if starts_above { Vec::new() } else { changed(set.heap, value) };
    Some(vec![
        Remark::Settled(scene.claim("script-heap-too-large", &cause, memory::confidence(scene), &[place])),
        Remark::Step(place.step(text, &edits)),
        Remark::Done(Setting::Memory),
    ])
}

/// The failing command's own, or else the only one that may have reached it.
fn heap<'a>(scene: &Scene<'a>) -> Option<Set<'a>> {
    let failing = scene.subject.failing;
    let (called, heap) = match failing.and_then(|called| Some((called, called.command.heap()?))) {
        Some(own) => own,
        None if failing.is_some() => {
            let exports = scene.before().filter(|it| it.command.name() == Some("export"));
            only(exports.filter_map(|called| Some((called, called.command.heap()?))))?
        }
        None => only(scene.scripts.commands().filter_map(|called| Some((called, called.command.heap()?))))?,
    };
    Some(Set { bytes: heap.bytes?, place: Place::new(&called.file.document, heap.line), heap })
}

/// Whether several programs may use the job's memory at once.
fn is_shared(scene: &Scene<'_>) -> bool {
    scene.scripts.files.iter().any(|file| file.script.runs_in_parallel)
}

fn own_memory(scene: &Scene<'_>) -> Option<u64> {
    if is_shared(scene) { None } else { memory::of_one_process(scene) }
}

/// Four fifths of `memory`, rounded down.
fn fitting(memory: u64) -> u64 {
    let bytes = memory / 5 * 4;
    bytes - bytes % if bytes >= 4 * GB { GB } else { MB }
}

fn written(bytes: u64) -> String {
    if bytes >= 4 * GB { format!("{}g", bytes / GB) } else { format!("{}m", bytes / MB) }
}

fn changed(heap: Heap, value: String) -> Vec<Edit> {
    Vec::from_iter(heap.spot.map(|spot| Edit::Replace(spot, value)))
}

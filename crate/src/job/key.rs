//! Which reports are repeats of one another.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::read::Event;
use crate::report::StackKind;
use crate::text::{KeyHasher, stable_words};

/// Address space randomisation keeps these bits, which tell nameless frames apart.
const WITHIN_PAGE: u64 = 0xfff;

#[inline]
fn hash_kind(event: &Event) -> KeyHasher {
    let mut hasher = KeyHasher::default();
    (Arc::as_ptr(&event.rule), event.gist.nature, event.gist.class, event.codes.signal_number())
        .hash(&mut hasher);
    event.recorded.is_some().hash(&mut hasher);
    hasher
}

/// The same for every report under one rule.
pub fn coarse(event: &Event) -> u64 {
    hash_kind(event).finish()
}

/// The same for reports that differ only in process, thread, addresses and other numbers.
#[inline]
pub fn fine(event: &Event) -> u64 {
    let mut hasher = hash_kind(event);
    (event.extent.mixed, event.extent.cut_off, event.gist.is_logged_low).hash(&mut hasher);
    (event.codes.exit_status, event.codes.gpu_error_number()).hash(&mut hasher);
    (&event.gpu.kernel, event.memory.access.map(|access| access.write)).hash(&mut hasher);
    for word in event.words.message.iter().flat_map(|message| stable_words(message)) {
        word.hash(&mut hasher);
    }
    for name in &event.rule.matcher.fold_by {
        event.fact(name).hash(&mut hasher);
    }
    if let Some(row) = &event.recorded {
        // Each row may be about another job.
        (&row.jobs, &row.could_be, row.pid, &row.process, &row.host, row.time, row.file).hash(&mut hasher);
    }
    if event.signs.is_some() {
        // The signs around a passage are those of its own file.
        event.extent.span.file.hash(&mut hasher);
    }
    if event.memory.map.is_some() {
        event.extent.span.hash(&mut hasher);
    }
    let stack = event.stacks.all.first().filter(|stack| stack.kind == StackKind::Fault);
    for frame in
        event.position.as_deref().into_iter().chain(stack.into_iter().flat_map(|stack| &stack.frames))
    {
        let in_page = frame.address.map(|address| address & WITHIN_PAGE);
        let place = frame.line.map(u64::from).or(frame.module_offset).or(in_page);
        hasher.write(frame.symbol.as_deref().or(frame.file.as_deref()).unwrap_or_default().as_bytes());
        hasher.write_u64(place.unwrap_or_default());
    }
    hasher.finish()
}

//! Tells a stack that one process cannot have printed. Processes that fail together write among each other's lines.

use crate::read::Event;
use crate::read::stack::{RawFrame, RawStack, Style};
use crate::report::StackKind;

/// One module's code spans less than this. Each process loads it somewhere else, nearly always further off.
const MODULE_BYTES: u64 = 1 << 32;
/// Functions that are in a stack once at most.
const START_UP: [&str; 2] = ["_start", "__libc_start_main"];

/// Whether the report's first stack may have another process's frames in it.
pub fn is_interleaved(event: &Event) -> bool {
    let Some((stack, others)) = event.stacks.all.split_first() else { return false };
    event.extent.mixed
        || starts_twice(&stack.frames)
        || loads_a_module_twice(&stack.frames)
        || others.iter().any(|other| is_rival(stack, other))
}

fn starts_twice(frames: &[RawFrame]) -> bool {
    // A script's function may have any name.
    let is_named = |frame: &RawFrame, name| frame.address.is_some() && frame.symbol.as_deref() == Some(name);
    // gfortran goes on past `_start` to an address that is none.
    let real = frames
        .iter()
        .rev()
        .skip_while(|frame| frame.symbol.is_none() && matches!(frame.address, Some(0 | u64::MAX)));
    let is_called = real.skip(1).any(|frame| is_named(frame, "_start"));
    is_called || START_UP.iter().any(|name| frames.iter().filter(|frame| is_named(frame, name)).count() > 1)
}

fn loads_a_module_twice(frames: &[RawFrame]) -> bool {
    let placed = || frames.iter().filter_map(|frame| Some((frame.module.as_ref()?, frame.address?)));
    placed().any(|(module, address)| {
        let first = placed().find(|(other, _)| *other == module);
        first.is_some_and(|(_, first)| first.abs_diff(address) >= MODULE_BYTES)
    })
}

/// Whether `other` is a second process's stack, whose frames only their numbers told from those of `stack`.
fn is_rival(stack: &RawStack, other: &RawStack) -> bool {
    let (Some(first), Some(last), Some(rival)) =
        (stack.frames.first(), stack.frames.last(), other.frames.first())
    else {
        return false;
    };
    // gfortran prints one stack for a process.
    let is_second = rival.style == Style::Gfortran && first.style == Style::Gfortran;
    other.kind == StackKind::Other && (is_second || (first.log_line..last.log_line).contains(&rival.log_line))
}

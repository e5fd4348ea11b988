//! The digest that `cores` makes of a core file.

use crate::knowledge::Knowledge;
use crate::limits;
use crate::read::core_lines as words;
use crate::read::event::{Core, Event, Remark};
use crate::read::format::{Context, Format, Opened, Read, Reader, literals};
use crate::read::origin::Line;
use crate::read::stack::{RawFrame, RawStack, SIGNAL_FRAME, Style};
use crate::report::{Address, Pid, Rank, StackKind};
use crate::text::parse::{after, hex, number};
use crate::text::{cut, cut_last};

pub const FORMAT: Format = Format {
    name: "Core files",
    about: "The signal, threads and mappings of an x86-64 or aarch64 [core file](cores.md), as firstfault writes them down.",
    triggers: |_| literals(&[words::START]),
    open,
    reads_messages: false,
};

fn open(line: &Line<'_>, context: &Context<'_>) -> Option<Opened> {
    let (text, pid) = number(line.text.strip_prefix(words::START)?).ok()?;
    let signal = after(text, words::SIGNAL, number);
    let rule = match signal {
        Some(_) if text.ends_with(words::OVERFLOW) => "core-stack-overflow",
        Some(_) => "core-signal",
        None if text.ends_with(words::SNAPSHOT) => "core-snapshot",
        None => return None,
    };
    let mut event = context.event(rule, line);
    event.source.who.pid = Some(Pid(pid));
    event.source.who.rank = after(text, words::RANK, number).map(Rank);
    event.codes.signal = signal.and_then(|number| context.knowledge.signal(number));
    event.memory.address = after(text, words::ADDRESS, hex).map(Address);
    event.core = Some(Box::default());
    Opened::reading(event, Digest)
}

struct Digest;

impl Reader for Digest {
    fn read(&mut self, line: &Line<'_>, event: &mut Event, _: &Context<'_>) -> Read {
        let (text, stacks) = (line.text, &mut event.stacks.all);
        let core: &mut Core = event.core.get_or_insert_default();
        let remark = |start| Some(Remark { text: text.strip_prefix(start)?.to_owned(), line: line.number });
        if let Some(frame) = frame(text) {
            // A link may lack a thread's heading.
            let follows = |last: &RawFrame| last.number < frame.number;
            if stacks.last().is_none_or(|stack| !stack.frames.last().is_none_or(follows)) {
                begin_stack(stacks, core, 1);
            }
            if let Some(stack) = stacks.last_mut().filter(|stack| stack.frames.len() < limits::FRAMES) {
                stack.frames.push(RawFrame { log_line: line.number, ..frame });
            }
        } else if text.starts_with(words::THREAD) && text.ends_with(':') {
            begin_stack(stacks, core, after(text, " and ", number).map_or(1, |more| u64::from(more) + 1));
        } else if let Some((id, path)) = text.strip_prefix(words::BUILD_ID).and_then(|rest| cut(rest, " is "))
        {
            let frames = stacks.iter_mut().flat_map(|stack| &mut stack.frames);
            for frame in frames.filter(|frame| frame.module.as_deref() == Some(path)) {
                frame.build_id = Some(id.into());
            }
        } else if let Some(path) = text.strip_prefix(words::PROGRAM) {
            event.add_fact("program", path);
        } else if let Some(command) = text.strip_prefix(words::COMMAND_LINE.trim_end()) {
            event.add_fact("command_line", command.trim_start());
        } else if let Some(size) = remark(words::CUT_OFF) {
            core.cut_off = Some(size);
        } else if let Some(binary) = remark(words::NOT_USED) {
            core.not_used.push(binary);
        } else if let Some(path) = remark(words::NOT_GIVEN) {
            core.not_given.push(path);
        } else if let Some(what) = remark(words::LEFT_OUT) {
            core.left_out.push(what);
        } else {
            return Read::Past;
        }
        let core = event.core.get_or_insert_default();
        let remarks = core.not_used.len() + core.not_given.len() + core.left_out.len();
        if remarks < limits::CORE_MODULES && core.threads.len() <= limits::CORE_STACKS {
            Read::Taken
        } else {
            Read::Last
        }
    }

    fn finish(&mut self, event: &mut Event, _: &Knowledge) -> bool {
        while event.stacks.all.last().is_some_and(|stack| stack.frames.is_empty()) {
            event.stacks.all.pop();
        }
        true
    }
}

fn begin_stack(stacks: &mut Vec<RawStack>, core: &mut Core, threads: u64) {
    let kind = if stacks.is_empty() { StackKind::Fault } else { StackKind::Other };
    stacks.push(RawStack { kind, ..RawStack::default() });
    core.threads.push(threads);
}

/// `#2 0x55e1 in solve (/run/app+0x11f0) (a guess)`
fn frame(text: &str) -> Option<RawFrame> {
    let (text, index) = number(text.strip_prefix('#')?).ok()?;
    let text = text.strip_prefix(' ')?;
    if text == SIGNAL_FRAME {
        return Some(RawFrame { number: Some(index), ..RawFrame::named(Style::Core, text) });
    }
    let (text, address) = hex(text).ok()?;
    let sure = text.trim_end_matches(words::GUESS);
    let (name, place) = cut(sure, " (").unwrap_or((sure, ""));
    let mut frame = RawFrame::named(Style::Core, name.trim_start_matches(" in "));
    (frame.number, frame.address, frame.is_guess) = (Some(index), Some(address), sure != text);
    if let Some((module, offset)) = cut_last(place, "+") {
        (frame.module, frame.module_offset) =
            (Some(module.into()), hex(offset).ok().map(|(_, offset)| offset));
    }
    Some(frame)
}

//! Writes a core down. Links hold these lines, so a form of line that has been released must stay readable.

use std::fmt::{self, Write};

use super::CoreDigest;
use super::memory::Mapping;
use super::process::{Process, VDSO};
use super::shelf::Match;
use super::unwind::{Frame, Stack, Unwinder};
use crate::limits;
use crate::read::core_lines as words;
use crate::read::stack::SIGNAL_FRAME;
use crate::text::counted;

/// Threads that are at the same place, by the same calls.
struct Group {
    first: u32,
    count: u64,
    stack: Stack,
}

struct Writer<'a> {
    process: &'a Process,
    unwinder: Unwinder<'a>,
    out: CoreDigest,
}

pub fn write<'a>(process: &'a Process, unwinder: Unwinder<'a>, shows_map: bool) -> CoreDigest {
    let mut writer = Writer { process, unwinder, out: CoreDigest::default() };
    writer.all(shows_map).expect("a string takes any text");
    writer.out
}

impl Writer<'_> {
    fn all(&mut self, shows_map: bool) -> fmt::Result {
        let groups = self.groups();
        self.heading(&groups[0].stack)?;
        for Group { first, count, stack } in &groups {
            write!(self.out.text, "{}{first}", words::THREAD)?;
            if *count > 1 {
                write!(self.out.text, " and {} more", count - 1)?;
            }
            writeln!(self.out.text, ":")?;
            for (number, frame) in stack.frames.iter().enumerate() {
                self.frame(number, frame)?;
            }
            if stack.is_cut {
                writeln!(self.out.text, "{}the frames further out", words::LEFT_OUT)?;
            }
        }
        let unshown = self.process.threads.len() as u64 - groups.iter().map(|group| group.count).sum::<u64>();
        if unshown > 0 {
            writeln!(self.out.text, "{}{}", words::LEFT_OUT, counted(unshown, "more thread"))?;
        }
        self.modules(&groups)?;
        if shows_map {
            writeln!(self.out.text, "Memory map:")?;
            for mapping in self.unwinder.memory.mappings.iter().take(limits::MAP_ROWS) {
                map_row(&mut self.out.text, mapping)?;
            }
        }
        Ok(())
    }

    /// The first thread stands alone.
    fn groups(&mut self) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        for thread in &self.process.threads {
            let stack = self.unwinder.stack_from(&thread.registers);
            if let Some(group) = groups.iter_mut().skip(1).find(|group| group.stack.frames == stack.frames) {
                group.count += 1;
            } else if groups.len() < limits::CORE_STACKS {
                groups.push(Group { first: thread.id, count: 1, stack });
            }
        }
        groups
    }

    fn heading(&mut self, first: &Stack) -> fmt::Result {
        let (Process { pid, signal, .. }, text) = (self.process, &mut self.out.text);
        write!(text, "{}{pid}", words::START)?;
        if let Some(rank) = self.process.rank {
            write!(text, "{}{rank}", words::RANK)?;
        }
        if signal.is_snapshot() {
            write!(text, "{}", words::SNAPSHOT)?;
        } else {
            write!(text, "{}{}", words::SIGNAL, signal.number)?;
            // A handler that raises the signal again leaves the address only in its frame.
            let handled = if signal.is_about_memory() { first.handled_address } else { None };
            if let Some(address) = signal.address.or(handled) {
                write!(text, "{}{address:#x}", words::ADDRESS)?;
            }
            let pointer = self.process.threads[0].registers.sp().unwrap_or_default();
            if signal.is_stack_overflow(pointer, &self.unwinder.memory) {
                write!(text, "{}", words::OVERFLOW)?;
            }
        }
        writeln!(text)?;
        if let Some(program) = self.process.program {
            writeln!(text, "{}{}", words::PROGRAM, self.process.modules[program].path)?;
        }
        writeln!(text, "{}{}", words::COMMAND_LINE, self.process.command_line)?;
        let (size, whole) = (self.unwinder.memory.file_size(), self.process.whole_size);
        if size < whole {
            writeln!(text, "{}{size} of its {whole} bytes", words::CUT_OFF)?;
        }
        Ok(())
    }

    fn frame(&mut self, number: usize, frame: &Frame) -> fmt::Result {
        let text = &mut self.out.text;
        if frame.is_signal {
            return writeln!(text, "#{number} {SIGNAL_FRAME}");
        }
        write!(text, "#{number} {:#x}", frame.address)?;
        if let Some(function) = &frame.function {
            write!(text, " in {function}")?;
        }
        if let Some((module, linked)) = frame.place {
            write!(text, " ({}+{linked:#x})", self.process.modules[module].path)?;
        }
        writeln!(text, "{}", if frame.is_guess { words::GUESS } else { "" })
    }

    /// The program, and each library that a frame is in.
    fn modules(&mut self, groups: &[Group]) -> fmt::Result {
        let frames = groups.iter().flat_map(|group| &group.stack.frames).filter(|frame| !frame.is_signal);
        let mut listed = Vec::new();
        for module in self.process.program.into_iter().chain(frames.filter_map(|frame| Some(frame.place?.0)))
        {
            let path = &self.process.modules[module].path;
            if listed.contains(&module) || path == VDSO {
                continue;
            }
            listed.push(module);
            let (known, text) = (self.unwinder.known(module), &mut self.out.text);
            if let Some(id) = known.identity.as_ref().and_then(|identity| identity.build_id.as_ref()) {
                writeln!(text, "{}{id} is {path}", words::BUILD_ID)?;
            }
            match known.found.clone() {
                Match::File(index) => {
                    let file = &self.unwinder.shelf.files[index];
                    self.out.found.extend(file.was_found.then(|| file.name.clone()));
                    continue;
                }
                Match::Unlike(name, how) => writeln!(text, "{}`{name}` {how}", words::NOT_USED)?,
                Match::Nothing => {}
            }
            writeln!(text, "{}{path}", words::NOT_GIVEN)?;
        }
        Ok(())
    }
}

/// As `/proc/PID/maps` has it.
fn map_row(text: &mut String, mapping: &Mapping) -> fmt::Result {
    let Mapping { start, end, file_offset, name, .. } = mapping;
    write!(text, "{start:08x}-{end:08x} ")?;
    for (is_allowed, letter) in
        [(mapping.is_readable, 'r'), (mapping.is_writable, 'w'), (mapping.is_code, 'x')]
    {
        text.push(if is_allowed { letter } else { '-' });
    }
    writeln!(text, "p {file_offset:08x} 00:00 0 {name}")
}

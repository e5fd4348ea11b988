//! cuda-memcheck and compute-sanitizer: memcheck, racecheck, initcheck and synccheck.

use nom::Parser;
use nom::bytes::complete::tag;
use nom::character::complete::char;

use crate::knowledge::{Knowledge, Nature};
use crate::read::event::{Access, Block, Event, GpuThread};
use crate::read::format::{Context, Format, Opened, Read, Reader, literals};
use crate::read::origin::{Line, Mark};
use crate::read::stack::{RawFrame, Style, known, source_position};
use crate::report::{Address, Class, StackKind};
use crate::text::parse::{Parsed, after, amount, bare_hex, hex, number, word};
use crate::text::{cut, cut_last, holds};

pub const FORMAT: Format = Format {
    name: "cuda-memcheck and compute-sanitizer",
    about: "Reports of all four tools in the old and new layouts, with device and host frames, the faulting threads and the nearest allocation; failed API calls; leaks; the checker's own failure.",
    triggers: |_| literals(&HEADINGS.map(|(heading, ..)| heading)),
    open,
    reads_messages: false,
};

/// How each heading starts, its rule, and its class where the rule has several.
const HEADINGS: [(&str, &str, Option<Class>); 25] = [
    ("Invalid __", "cuda-access", None),
    ("Invalid managed ", "cuda-access", None),
    ("Out-of-range Shared or Local Address", "cuda-access", None),
    ("Out of Range Shared or Local Address", "cuda-access", None),
    ("Misaligned Shared or Local Address", "cuda-access", Some(Class::MisalignedAccess)),
    ("Uninitialized __", "cuda-uninitialised", None),
    ("Host API memory access error", "cuda-uninitialised", None),
    ("Race reported between", "cuda-race", None),
    ("Potential RAW hazard", "cuda-race", None),
    ("Potential WAR hazard", "cuda-race", None),
    ("Potential WAW hazard", "cuda-race", None),
    ("Barrier error detected", "cuda-barrier", None),
    ("Stack overflow", "cuda-exception", Some(Class::StackOverflow)),
    ("Hardware Stack Overflow", "cuda-exception", Some(Class::StackOverflow)),
    ("Illegal instruction", "cuda-exception", Some(Class::IllegalInstruction)),
    ("Illegal Instruction", "cuda-exception", Some(Class::IllegalInstruction)),
    ("Warp illegal instruction", "cuda-exception", Some(Class::IllegalInstruction)),
    ("Invalid PC", "cuda-exception", Some(Class::InvalidAccess)),
    ("Invalid Address Space", "cuda-exception", Some(Class::InvalidAccess)),
    ("Malloc/Free error encountered", "cuda-exception", Some(Class::InvalidFree)),
    ("Use-after-free on allocation", "cuda-exception", Some(Class::UseAfterFree)),
    ("Program hit ", "cuda-api", None),
    ("Leaked ", "cuda-leak", None),
    ("Internal Memcheck Error", "cuda-checker-failed", None),
    ("Internal Sanitizer Error", "cuda-checker-failed", None),
];

#[inline]
fn open(line: &Line<'_>, context: &Context<'_>) -> Option<Opened> {
    let levels =
        ["Error: ", "ERROR: ", "Warning: ", "WARN: ", "WARN:", "WARNING: ", "(Warp Level Programming) "];
    let text = levels.iter().fold(line.text, |text, level| text.strip_prefix(level).unwrap_or(text));
    let &(heading, rule, class) = HEADINGS.iter().find(|(heading, ..)| text.starts_with(heading))?;
    // Some headings are everyday words, which count only behind the checker's prefix.
    if line.labels.mark != Mark::NineBars && !heading.contains("__") && !text.contains("on CUDA API call") {
        return None;
    }
    let mut event = context.event(rule, line);
    event.gist.class = class.or(event.gist.class);
    let mut reader =
        Report { mark: line.labels.mark, in_global_memory: holds(text, "__global__"), on_host: false };
    if let Some((action, size)) = cut(text, " of size ") {
        event.memory.access =
            Some(Access { write: !action.ends_with("read"), size: amount(size).ok().map(|(_, size)| size) });
    }
    match rule {
        "cuda-api" => read_api_call(text, &mut event, context),
        "cuda-leak" => event.memory.address = after(text, " at ", hex).map(Address),
        "cuda-race" => {
            if let Some((_, place)) = cut(text, " access at ") {
                reader.read_device_frame(place, line, &mut event);
            }
        }
        "cuda-exception" if text.contains("Double free") => event.gist.class = Some(Class::DoubleFree),
        _ => {}
    }
    Opened::reading(event, reader)
}

fn read_api_call(text: &str, event: &mut Event, context: &Context<'_>) {
    let knowledge = context.knowledge;
    let call = cut(text, "API call to ").map_or("", |(_, call)| call.trim_end_matches('.'));
    event.set_gpu_error(context.gpu_error_in(text));
    event.add_fact("call", call);
    if event.has_sticky_error() {
        event.gist.nature = Nature::Error;
    } else if knowledge.tables.lists.probing_calls.iter().any(|probe| call.starts_with(probe)) {
        event.change_rule(knowledge.rule("cuda-api-probe"));
    }
}

struct Report {
    mark: Mark,
    in_global_memory: bool,
    on_host: bool,
}

impl Reader for Report {
    #[inline]
    fn read(&mut self, line: &Line<'_>, event: &mut Event, _: &Context<'_>) -> Read {
        let text = line.text;
        if line.labels.mark != self.mark {
            return Read::Foreign;
        }
        let taken =
            if let Some(place) = text.strip_prefix("at ").or_else(|| text.strip_prefix("Device Frame:")) {
                self.read_device_frame(place.trim_ascii_start(), line, event)
            } else if let Some(place) = text.strip_prefix("Host Frame:") {
                if !std::mem::replace(&mut self.on_host, true) && event.stacks.has_frames() {
                    event.stacks.announce(StackKind::Launch);
                }
                event.stacks.push(host_frame(place.trim_ascii_start()), line.number);
                true
            } else if let Ok((_, thread)) = thread(text) {
                event.gpu.thread = Some(thread);
                true
            } else if let Some(rest) =
                ["Address ", "Access to ", "Access at "].iter().find_map(|start| text.strip_prefix(start))
            {
                self.read_address(rest, event)
            } else if let Some(rest) = text.strip_prefix("and is ") {
                read_allocation(rest, event);
                true
            } else if let Some((module, frame)) = text.strip_prefix("in ").zip(event.stacks.last_frame()) {
                frame.module = known(module);
                true
            } else if text.starts_with("Saved host backtrace") {
                true
            } else if let Some(place) = other_access(text) {
                if event.stacks.has_frames() {
                    event.stacks.announce(StackKind::Conflict);
                }
                self.read_device_frame(place, line, event)
            } else {
                ["Current Value", "Uninitialized access at", "Invalid access"]
                    .iter()
                    .any(|start| text.starts_with(start))
            };
        // Any other line behind the prefix is the next heading, unless it is the first half of a wrapped frame.
        if taken || self.mark != Mark::NineBars || holds(text, "0x") {
            Read::taken_if(taken)
        } else {
            Read::Past
        }
    }

    #[inline]
    fn finish(&mut self, event: &mut Event, _: &Knowledge) -> bool {
        // The kernel is the outermost device frame.
        let outermost =
            event.stacks.all.first().and_then(|stack| stack.frames.last()).filter(|frame| frame.on_gpu);
        event.gpu.kernel = outermost.and_then(|frame| frame.symbol.as_deref()).map(str::to_owned);
        event.extent.cut_off = event.memory.access.is_some() && event.memory.address.is_none();
        // The line with the address also says whether it was out of bounds or misaligned.
        if event.extent.cut_off && event.gist.class == Some(Class::OutOfBounds) {
            event.gist.class = Some(Class::InvalidAccess);
        }
        true
    }
}

impl Report {
    #[inline]
    fn read_device_frame(&mut self, place: &str, line: &Line<'_>, event: &mut Event) -> bool {
        let Some(frame) = device_frame(place) else { return false };
        // cuda-memcheck repeats the faulting place as the first device frame.
        let repeats = |last: &mut RawFrame| {
            place.ends_with(')') && last.line == frame.line && last.symbol == frame.symbol
        };
        if event.stacks.is_announced() || !event.stacks.last_frame().is_some_and(repeats) {
            event.stacks.push(frame, line.number);
        }
        true
    }

    #[inline]
    fn read_address(&self, text: &str, event: &mut Event) -> bool {
        let Ok((verdict, address)) = hex(text) else { return false };
        event.memory.address = Some(Address(address));
        if event.rule.id == "cuda-access" {
            if verdict.ends_with("misaligned") {
                event.gist.class = Some(Class::MisalignedAccess);
            } else if self.in_global_memory && Address(address).in_page_zero() {
                event.gist.class = Some(Class::NullDereference);
            }
        }
        true
    }
}

/// `9 bytes after the nearest allocation at 0x7f70 of size 1,920 bytes`
#[inline]
fn read_allocation(text: &str, event: &mut Event) -> Option<()> {
    let (rest, (start, _, size)) =
        (hex, tag(" of size "), amount).parse(cut(text, "allocation at ")?.1).ok()?;
    // The tool counts "after" from the last byte, so the addresses are the safer source.
    let offset = event.memory.address?.0.wrapping_sub(start) as i64;
    event.memory.block = Some(Block { size, offset, freed: holds(rest, "freed") });
    Some(())
}

/// Racecheck's `and Write access at <place> [4 hazards]` and `Read Thread (0,0,0) at <place>`
fn other_access(text: &str) -> Option<&str> {
    let (_, kind) = word(text.strip_prefix("and ").unwrap_or(text)).ok()?;
    if !matches!(kind, "Read" | "Write") {
        return None;
    }
    let (_, place) = cut(text, " at ")?;
    match cut_last(place, " [") {
        Some((place, count)) if count.ends_with("hazards]") => Some(place),
        _ => Some(place),
    }
}

#[inline]
fn thread(text: &str) -> Parsed<'_, GpuThread> {
    let triple = || {
        (char('('), number, char(','), number, char(','), number, char(')'))
            .map(|(_, x, _, y, _, z, _)| [x, y, z])
    };
    (tag("by thread "), triple(), tag(" in block "), triple())
        .map(|(_, thread, _, block)| GpuThread { block, thread })
        .parse(text)
}

/// `f(int)+0x1e0 in a.cu:7`, `0x00000ae8 in /src/a.cu:148:f(float)`, `0x150 in f(int)`
#[inline]
fn device_frame(text: &str) -> Option<RawFrame> {
    let mut frame = if let Ok((place, _)) = (hex, tag(" in ")).parse(text) {
        file_line_function(place)?
    } else if let Some((name, rest)) = cut_last(text, "+0x") {
        let mut frame = RawFrame::named(Style::CudaChecker, name);
        if let Some((file, line)) = bare_hex(rest).ok()?.0.strip_prefix(" in ").and_then(source_position) {
            frame.set_source(file, line);
        }
        frame
    } else {
        // `<place> (<kernel> : 0x46c0)` or `<place> [0x46c0]`
        let repeated =
            |(place, _): (&str, &str)| (text.contains(" : 0x") || text.ends_with(']')).then_some(place.len());
        let end = cut(text, " (").and_then(repeated).or_else(|| cut_last(text, " [0x").and_then(repeated));
        file_line_function(&text[..end.unwrap_or(text.len())])?
    };
    frame.on_gpu = true;
    Some(frame)
}

/// `/src/a.cu:148:f(float)`, or a function alone. A path without its line is a wrapped line's first half.
fn file_line_function(text: &str) -> Option<RawFrame> {
    let position = text.match_indices(':').find_map(|(at, _)| {
        let (function, (line, _)) = (number, char(':')).parse(&text[at + 1..]).ok()?;
        Some((&text[..at], line, function))
    });
    let Some((file, line, function)) = position else {
        return (!text.contains(['/', '\\'])).then(|| RawFrame::named(Style::CudaChecker, text));
    };
    let mut frame = RawFrame::named(Style::CudaChecker, function);
    frame.set_source(file, line);
    Some(frame)
}

/// `f(int) in a.cu:20 [0x8d98] in app`, `/lib/libcuda.so (cuLaunchKernel + 0x2cd) [0x24c3ad]`, and parts of them.
#[inline]
fn host_frame(text: &str) -> RawFrame {
    let (place, rest) =
        cut_last(text, "[0x").map_or((text, ""), |(place, rest)| (place.trim_ascii_end(), rest));
    let (module, offset) = bare_hex(rest).map_or(("", None), |(rest, offset)| (rest, Some(offset)));
    let is_path = place.starts_with(['/', '.']) || place.get(1..3) == Some(":\\");
    let mut frame = RawFrame::named(Style::CudaChecker, "");
    if let Some((module, call)) =
        place.strip_suffix(')').and_then(|place| cut(cut_last(place, " + 0x")?.0, " ("))
    {
        (frame.module, frame.symbol) = (known(module), known(call));
    } else if is_path {
        frame = file_line_function(place).unwrap_or(RawFrame { module: known(place), ..frame });
    } else if let Some((name, (file, line))) =
        cut_last(place, " in ").and_then(|(name, at)| Some((name, source_position(at)?)))
    {
        frame.symbol = known(name);
        frame.set_source(file, line);
    } else {
        frame.symbol = known(place);
    }
    frame.module = module.strip_prefix("] in ").and_then(known).or(frame.module);
    RawFrame { module_offset: offset, ..frame }
}

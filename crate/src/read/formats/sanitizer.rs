//! AddressSanitizer, LeakSanitizer, MemorySanitizer and ThreadSanitizer. UBSan's one-liners are signatures.

use nom::Parser;
use nom::bytes::complete::tag;

use crate::knowledge::{Knowledge, Nature};
use crate::limits;
use crate::read::event::{Access, Block, Event};
use crate::read::format::{Context, Format, Opened, Read, Reader, literals};
use crate::read::origin::Line;
use crate::read::stack::{RawFrame, parse_frame, unnumbered_frame};
use crate::report::{Address, Class, Device, Pid, StackKind};
use crate::text::cut;
use crate::text::parse::{after, amount, hex, number};

pub const FORMAT: Format = Format {
    name: "Sanitizers",
    about: "ASan, LSan, MSan and TSan reports from GCC and Clang, symbolised or not, with their allocation, free, origin and conflicting stacks, and the block or variable that was overrun.",
    triggers: |_| literals(&["Sanitizer: ", "Direct leak of", "Indirect leak of"]),
    open,
    reads_messages: false,
};

/// Parts of the functions, files and libraries in which ASan stands in for the C library.
const RUNTIME_NAMES: [&str; 4] = ["_interceptor", "__asan_", "libasan", "clang_rt.asan"];
/// In bytes: AVX-512's.
const WIDEST_REGISTER: u64 = 64;

/// How each kind of report starts, after the sanitizer's name. The first match counts.
const KINDS: [(&str, Class); 37] = [
    ("heap-use-after-free", Class::UseAfterFree),
    ("stack-use-after", Class::UseAfterFree),
    ("use-after-poison", Class::UseAfterFree),
    ("heap-buffer-", Class::OutOfBounds),
    ("stack-buffer-", Class::OutOfBounds),
    ("global-buffer-", Class::OutOfBounds),
    ("dynamic-stack-buffer-", Class::OutOfBounds),
    ("container-overflow", Class::OutOfBounds),
    ("intra-object-overflow", Class::OutOfBounds),
    ("stack-overflow", Class::StackOverflow),
    ("attempting double-free", Class::DoubleFree),
    ("double-free", Class::DoubleFree),
    ("attempting free", Class::InvalidFree),
    ("attempting to call", Class::InvalidFree),
    ("bad-free", Class::InvalidFree),
    ("alloc-dealloc-mismatch", Class::InvalidFree),
    ("new-delete-type-mismatch", Class::InvalidFree),
    ("SEGV", Class::InvalidAccess),
    ("unknown-crash", Class::InvalidAccess),
    ("access-violation", Class::InvalidAccess),
    ("tag-mismatch", Class::InvalidAccess),
    ("BUS", Class::BusError),
    ("FPE", Class::Arithmetic),
    ("ILL", Class::IllegalInstruction),
    ("ABRT", Class::Abort),
    ("requested allocation size", Class::OutOfMemory),
    ("allocation-size-too-big", Class::OutOfMemory),
    ("allocator is out of memory", Class::OutOfMemory),
    ("out of memory", Class::OutOfMemory),
    ("out-of-memory", Class::OutOfMemory),
    ("calloc", Class::OutOfMemory),
    ("use-of-uninitialized-value", Class::UninitializedValue),
    ("data race", Class::DataRace),
    ("lock-order-inversion", Class::Deadlock),
    ("double lock", Class::Deadlock),
    ("detected memory leaks", Class::Leak),
    ("thread leak", Class::Leak),
];

fn open(line: &Line<'_>, context: &Context<'_>) -> Option<Opened> {
    let text = line.text;
    if text.starts_with("Direct leak of") || text.starts_with("Indirect leak of") {
        return Opened::reading(
            context.event(
                if text.starts_with('D') { "sanitizer-leak" } else { "sanitizer-indirect-leak" },
                line,
            ),
            Report,
        );
    }
    let (lead, rest) = cut(text, "Sanitizer: ")?;
    let (level, tool) = lead.rsplit_once(": ")?;
    let is_summary = level.ends_with("SUMMARY");
    if !(is_summary || level.ends_with("ERROR") || level.ends_with("WARNING"))
        || rest.starts_with("failed to")
    {
        return None;
    }
    let class = KINDS.iter().find(|(start, _)| rest.starts_with(start)).map(|&(_, class)| class);
    let class =
        class.or(rest.contains("leaked in").then_some(Class::Leak)).unwrap_or(Class::UndefinedBehavior);
    let mut event = context.event(if class == Class::Leak { "sanitizer-leak" } else { "sanitizer" }, line);
    event.gist.class = Some(class);
    event.add_fact("tool", &format!("{tool}Sanitizer"));
    event.source.who.pid = event.source.who.pid.or(after(rest, "(pid=", number).map(Pid));
    event.memory.address = after(rest, "address ", hex)
        .or_else(|| after(rest, " on ", hex))
        .or_else(|| after(rest, "ed: ", hex))
        .map(Address);
    event.codes.signal = rest
        .split(' ')
        .next()
        .filter(|word| word.len() <= 4)
        .and_then(|word| context.knowledge.signal_named(word));
    if event
        .codes
        .signal
        .as_ref()
        .is_some_and(|signal| !matches!(signal.class, Class::InvalidAccess | Class::BusError))
    {
        event.memory.address = None;
    }
    if event.codes.signal.is_none() && matches!(tool, "Thread" | "UndefinedBehavior") {
        event.gist.nature = Nature::Survivable;
    }
    if class == Class::Abort {
        event.gist.nature = Nature::Crash;
    }
    if rest.contains("amdgpu device") {
        event.gist.device = Device::Gpu;
    }
    if !is_summary {
        return Opened::reading(event, Report);
    }
    // A summary alone is all that is left of a report cut off at the top. UBSan's and LSan's only repeat.
    if tool == "UndefinedBehavior" || (class == Class::Leak && has_leak_above(context)) {
        return None;
    }
    read_summary(line, &mut event);
    event.extent.cut_off = true;
    Opened::whole(event)
}

fn has_leak_above(context: &Context<'_>) -> bool {
    context.before.lines().take(limits::LEAK_LINES).any(|(_, raw)| raw.contains("irect leak"))
}

struct Report;

impl Reader for Report {
    fn read(&mut self, line: &Line<'_>, event: &mut Event, _: &Context<'_>) -> Read {
        let text = line.text;
        if let Some(frame) = parse_frame(text) {
            // Each stack has a heading, so a second #0 without one is another process's.
            if frame.number == Some(0) && event.stacks.has_frames() && !event.stacks.is_announced() {
                return Read::Foreign;
            }
            event.stacks.push(frame, line.number);
            return Read::Taken;
        }
        if text.starts_with("SUMMARY: ") {
            read_summary(line, event);
            return Read::Last;
        }
        if text.contains("irect leak of") {
            if event.gist.class != Some(Class::Leak) || event.stacks.has_frames() {
                return Read::Past;
            }
            event.words.headline = text.to_owned();
            return Read::Taken;
        }
        let readers = [read_access, read_location, read_variable, read_heading];
        Read::taken_if(readers.iter().any(|read| read(text, event)))
    }

    fn finish(&mut self, event: &mut Event, _: &Knowledge) -> bool {
        event.extent.cut_off = !event.stacks.has_frames();
        let is_at_end = |block: Block| u64::try_from(block.offset) == Ok(block.size);
        event.memory.began_earlier = event.memory.block.is_some_and(is_at_end) && is_of_a_range(event);
        true
    }

    fn patience(&self) -> u32 {
        24
    }
}

/// `WRITE of size 8 at 0x61f0 thread T0`, `The signal is caused by a READ memory access.`
fn read_access(text: &str, event: &mut Event) -> bool {
    let lower = text[..text.floor_char_boundary(40)].to_ascii_lowercase();
    let action = lower.trim_start_matches("atomic ").trim_start_matches("the signal is caused by a ");
    let is_access = ["read of size", "write of size", "read memory", "write memory"]
        .iter()
        .any(|start| action.starts_with(start));
    if is_access && event.memory.access.is_none() {
        event.memory.access =
            Some(Access { write: action.starts_with('w'), size: after(text, " size ", amount) });
        event.memory.address = event.memory.address.or(after(text, " at ", hex).map(Address));
    }
    is_access
}

/// `0x61f0 is located 0 bytes to the right of 3072-byte region`, `... after global variable 'a' ... of size 40`
fn read_location(text: &str, event: &mut Event) -> bool {
    let Some((_, rest)) = cut(text, " is located ") else { return false };
    let Ok((rest, (distance, _))) = (amount, tag(" bytes ")).parse(rest) else {
        event.stacks.announce(StackKind::Allocation);
        return true;
    };
    let side = match rest.trim_start_matches("to the ").split(' ').next() {
        Some("right" | "after") => "after",
        Some("left" | "before") => "before",
        _ => "inside",
    };
    let region_size = || cut(rest, "-byte region")?.0.rsplit(' ').next()?.parse().ok();
    if let Some(size) = region_size().or_else(|| after(rest, ") of size ", amount)) {
        let mut block = Block::near(side, distance, size, is_freed(event));
        // For an access that runs over the end, this line may give the end's address in place of its own.
        if let Some((accessed, (_, located))) = event.memory.address.zip(hex(text).ok()) {
            block.offset = block.offset.saturating_add(accessed.0.wrapping_sub(located).cast_signed());
        }
        event.memory.block.get_or_insert(block);
    }
    if let Some(name) = rest.split('\'').nth(1) {
        event.add_fact("variable", name);
    }
    true
}

/// One of a frame's variables: `[64, 104) 'a' (line 8) <== Memory access at offset 104 overflows this variable`
fn read_variable(text: &str, event: &mut Event) -> bool {
    let Ok((rest, (_, start, _, end, _))) = (tag("["), number, tag(", "), number, tag(") '")).parse(text)
    else {
        return false;
    };
    if let Some(accessed) = after(rest, "<== Memory access at offset ", number) {
        let (size, offset) = (end.saturating_sub(start).into(), i64::from(accessed) - i64::from(start));
        let block = Block { size, offset, freed: is_freed(event) };
        event.memory.block.get_or_insert(block);
        event.add_fact("variable", rest.split('\'').next().unwrap_or(rest));
    }
    true
}

fn is_freed(event: &Event) -> bool {
    matches!(event.gist.class, Some(Class::UseAfterFree | Class::DoubleFree))
}

/// Whether ASan checked a call such as `memcpy`. It then gives the size of the whole range, and its first bad byte.
fn is_of_a_range(event: &Event) -> bool {
    let Some(size) = event.memory.access.and_then(|access| access.size) else { return false };
    let is_in_runtime = |frame: &RawFrame| {
        let mut names = [&frame.symbol, &frame.file, &frame.module].into_iter().flatten();
        names.any(|name| RUNTIME_NAMES.iter().any(|part| name.contains(part)))
    };
    let innermost = event.stacks.all.first().and_then(|stack| stack.frames.first());
    let fits_an_instruction = size.is_power_of_two() && size <= WIDEST_REGISTER;
    size > 1 && (!fits_an_instruction || innermost.is_some_and(is_in_runtime))
}

fn read_heading(text: &str, event: &mut Event) -> bool {
    let has = |parts: &[&str]| parts.iter().any(|part| text.contains(part));
    let kind = if has(&["freed by thread"]) {
        StackKind::Free
    } else if has(&["allocated by thread", "Location is heap block"]) {
        StackKind::Allocation
    } else if text.starts_with("Previous ") {
        StackKind::Conflict
    } else if has(&["Uninitialized value was created"]) {
        StackKind::Origin
    } else if has(&["acquired here while holding"]) && !event.stacks.has_frames() {
        StackKind::Fault
    } else if has(&[
        "was stored to memory at",
        " created by ",
        " created at:",
        "acquired here",
        "acquired by the same",
    ]) {
        StackKind::Other
    } else {
        event.memory.address_unreliable |= has(&["dereference of a high value address"]);
        if has(&["Location is global"])
            && let Some(name) = text.split('\'').nth(1)
        {
            event.add_fact("variable", name);
        }
        return has(&["Hint: ", "Location is ", "can not provide additional info"]);
    };
    event.stacks.announce(kind);
    true
}

/// `SUMMARY: AddressSanitizer: SEGV /src/forces.c:8 in cutoff`, which stands in for a missing stack.
fn read_summary(line: &Line<'_>, event: &mut Event) {
    if event.stacks.has_frames() || event.gist.class == Some(Class::Leak) {
        return;
    }
    let Some((place, function)) = cut(line.text, " in ") else { return };
    let place = place.rsplit(' ').next().unwrap_or(place);
    if let Some(frame) = unnumbered_frame(&format!("{function} {place}")) {
        event.position = Some(Box::new(RawFrame { log_line: line.number, ..frame }));
    }
}

//! Valgrind's text output: Memcheck, Helgrind and DRD.

pub mod xml;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;

use crate::knowledge::{Knowledge, Nature};
use crate::read::event::{Access, Block, Event};
use crate::read::format::{Context, Format, Opened, Read, Reader, literals};
use crate::read::origin::{Line, Mark};
use crate::read::stack::{RawFrame, Style, known, source_position};
use crate::report::{Address, Class, StackKind};
use crate::text::parse::{after, amount, hex, number, word};
use crate::text::{cut, cut_last};

pub const FORMAT: Format = Format {
    name: "Valgrind",
    about: "Every Memcheck error with its allocation, free and origin stacks; leak records; fatal signals; Helgrind's and DRD's races and lock errors. Processes may interleave, and a report may start mid-line.",
    triggers: |_| {
        let headings = HEADINGS.iter().map(|(heading, _)| (*heading).to_owned());
        headings.chain(literals(&["by 0x", "Address 0x"])).collect()
    },
    open,
    reads_messages: false,
};

/// A part of each heading, and the rule that it reports under.
const HEADINGS: [(&str, &str); 33] = [
    ("Invalid read of size", "valgrind-access"),
    ("Invalid write of size", "valgrind-access"),
    ("points to unaddressable byte", "valgrind-access"),
    ("Unaddressable byte(s) found", "valgrind-access"),
    ("Jump to the invalid address", "valgrind-access"),
    ("Conditional jump or move depends", "valgrind-uninitialised"),
    ("Use of uninitialised value", "valgrind-uninitialised"),
    ("Uninitialised byte(s) found", "valgrind-uninitialised"),
    ("contains uninitialised byte", "valgrind-syscall"),
    ("points to uninitialised byte", "valgrind-syscall"),
    ("Invalid free() / delete", "valgrind-free"),
    ("Mismatched free() / delete", "valgrind-mismatch"),
    ("Mismatched new/delete", "valgrind-mismatch"),
    ("Mismatched new[]/delete[]", "valgrind-mismatch"),
    ("Mismatched aligned_alloc", "valgrind-mismatch"),
    ("Source and destination overlap in", "valgrind-argument"),
    ("has a fishy (possibly negative) value", "valgrind-argument"),
    ("() with size 0", "valgrind-argument"),
    ("Invalid alignment value", "valgrind-argument"),
    ("Invalid size value", "valgrind-argument"),
    ("are definitely lost in loss record", "valgrind-leak"),
    ("are indirectly lost in loss record", "valgrind-weak-leak"),
    ("are possibly lost in loss record", "valgrind-weak-leak"),
    ("are still reachable in loss record", "valgrind-weak-leak"),
    ("Process terminating with default action of signal", "valgrind-signal"),
    ("Unrecognised instruction at address", "valgrind-instruction"),
    ("Possible data race during", "valgrind-race"),
    ("Conflicting load by thread", "valgrind-race"),
    ("Conflicting store by thread", "valgrind-race"),
    (": lock order \"", "valgrind-lock-order"),
    ("unlocked a not-locked lock", "valgrind-lock-misuse"),
    ("Exiting thread still holds", "valgrind-lock-misuse"),
    ("Mutex not locked", "valgrind-lock-misuse"),
];

/// The event that a heading starts. The XML output has the same headings.
fn event_for(line: &Line<'_>, context: &Context<'_>) -> Option<Box<Event>> {
    let text = line.text;
    let (_, rule) = HEADINGS.iter().find(|(heading, _)| cut(text, heading).is_some())?;
    let mut event = context.event(rule, line);
    if matches!(*rule, "valgrind-access" | "valgrind-race")
        && let Some(size) = after(text, " size ", amount)
    {
        event.memory.access =
            Some(Access { write: text.contains("write") || text.contains("store"), size: Some(size) });
    }
    event.codes.signal =
        after(text, "action of signal ", number).and_then(|number| context.knowledge.signal(number));
    if *rule == "valgrind-race" {
        event.memory.address = after(text, " at ", hex).map(Address);
    }
    Some(event)
}

fn open(line: &Line<'_>, context: &Context<'_>) -> Option<Opened> {
    if let Some(event) = event_for(line, context) {
        return Opened::reading(event, Report { headless: false });
    }
    // The paste may start below the heading.
    let (mut event, mut reader) = (context.event("valgrind-access", line), Report { headless: true });
    let is_ours = line.labels.mark == Mark::PidFence && reader.read(line, &mut event, context) == Read::Taken;
    is_ours.then(|| Opened::reading(event, reader))?
}

struct Report {
    headless: bool,
}

impl Reader for Report {
    fn read(&mut self, line: &Line<'_>, event: &mut Event, _: &Context<'_>) -> Read {
        if let Some((is_top, frame)) = frame(line.text) {
            if is_top && event.stacks.has_frames() && !event.stacks.is_announced() {
                return Read::Past;
            }
            event.stacks.push(frame, line.number);
            return Read::Taken;
        }
        if line.text.starts_with("Address ") && event.fact("region").is_some() {
            return Read::Past;
        }
        let is_over =
            ["HEAP SUMMARY", "LEAK SUMMARY", "ERROR SUMMARY"].iter().any(|end| line.text.starts_with(end));
        if is_over { Read::Past } else { Read::taken_if(read_detail(line.text, event)) }
    }

    fn finish(&mut self, event: &mut Event, _: &Knowledge) -> bool {
        let lacks_address = event.rule.id == "valgrind-access" && event.memory.address.is_none();
        event.extent.cut_off = self.headless || lacks_address || !event.stacks.has_frames();
        !self.headless || event.gist.class != Some(Class::InvalidAccess) || event.gist.nature == Nature::Fault
    }

    fn patience(&self) -> u32 {
        24
    }
}

/// Takes a line between the stacks, which says what the next one shows.
fn read_detail(text: &str, event: &mut Event) -> bool {
    if let Some(rest) = text.strip_prefix("Address ") {
        return read_address(rest, event).is_some();
    }
    let starts = |starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
    if starts(&["Block was alloc'd at"]) {
        event.stacks.announce(StackKind::Allocation);
    } else if starts(&["Uninitialised value was created"]) {
        event.stacks.announce(StackKind::Origin);
        event.add_fact("origin", text.rsplit(" by ").next().unwrap_or(text));
    } else if starts(&["This conflicts with", "Other segment start"]) {
        event.stacks.announce(StackKind::Conflict);
    } else if starts(&["Observed (incorrect) order"]) {
        event.stacks.announce(StackKind::Fault);
    } else if starts(&[
        "followed by a later",
        "Required order was",
        "Other segment end",
        "Allocation context",
    ]) {
        event.stacks.announce(StackKind::Other);
    } else if starts(&[
        "Access not within mapped region",
        "Bad permissions for mapped region",
        "Non-existent physical",
    ]) {
        event.memory.address = after(text, "at address ", hex).map(Address);
    } else if starts(&["General Protection Fault"]) {
        event.memory.address_unreliable = true;
    } else if text.ends_with("bytes below stack pointer") && event.rule.id == "valgrind-access" {
        event.gist.class = Some(Class::UseAfterFree);
    } else {
        return starts(&["Locks held"])
            || (event.codes.signal.is_some() && starts(&["Stack overflow in thread"]));
    }
    true
}

/// `0x4a43080 is 0 bytes after a block of size 3,072 alloc'd`
fn read_address(text: &str, event: &mut Event) -> Option<()> {
    let (region, (address, _)) = (hex, tag(" is ")).parse(text).ok()?;
    event.memory.address = Some(Address(address));
    event.add_fact("region", region);
    let freed = region.ends_with("free'd") && !region.starts_with("not ");
    if let Ok((_, (distance, _, side))) = (amount, tag(" bytes "), word).parse(region)
        && let Some(size) = after(region, "block of size ", amount)
        && !region.contains("in arena")
    {
        event.memory.block = Some(Block::near(side, distance, size, freed));
        event.stacks.announce(if freed { StackKind::Free } else { StackKind::Allocation });
    }
    let inside = |block: Block| u64::try_from(block.offset).is_ok_and(|offset| offset < block.size);
    match (event.rule.id.as_str(), event.memory.block) {
        ("valgrind-free", Some(Block { freed: true, offset: 0, .. })) => {
            event.gist.class = Some(Class::DoubleFree)
        }
        ("valgrind-access", Some(block)) if block.freed && inside(block) => {
            event.gist.class = Some(Class::UseAfterFree)
        }
        ("valgrind-access", Some(block)) if !inside(block) || event.memory.access.is_some() => {
            event.gist.class = Some(Class::OutOfBounds)
        }
        // Nothing is ever mapped there, so the process cannot have survived.
        ("valgrind-access", None) if Address(address).in_page_zero() && event.memory.access.is_some() => {
            event.gist.nature = Nature::Fault
        }
        _ => {}
    }
    Some(())
}

/// `at 0x10918F: score (tally.c:7)` or `by 0x6E50B16: PMPI_Isend (in /lib/libmpi.so)`, and whether it is `at`.
fn frame(text: &str) -> Option<(bool, RawFrame)> {
    let (rest, (lead, address, _)) = (alt((tag("at "), tag("by "))), hex, tag(": ")).parse(text).ok()?;
    let (name, place) = cut_last(rest, " (")
        .and_then(|(name, place)| Some((name, place.strip_suffix(')')?)))
        .unwrap_or((rest, ""));
    let mut frame = RawFrame { address: Some(address), ..RawFrame::named(Style::Valgrind, name) };
    match (place.strip_prefix("in ").or_else(|| place.strip_prefix("within ")), source_position(place)) {
        (Some(module), _) => frame.module = known(module),
        (None, Some((file, line))) => frame.set_source(file, line),
        (None, None) => frame.symbol = known(rest),
    }
    Some((lead == "at ", frame))
}

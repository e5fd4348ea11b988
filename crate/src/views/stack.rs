//! A finding's stacks, with the user's frames in the open and the rest folded.

use super::figure::{Layout, Row, Section, Tone, some_of};
use super::interleaving::is_interleaved;
use crate::diagnose::{Case, Diagnosis};
use crate::knowledge::Trait;
use crate::report::{Finding, Frame, Location, Owner, Stack, StackKind};
use crate::text::{base_name, clipped, code, counted};

/// A run of library frames, or of one recursive call, is folded from this length.
const FOLDED_RUN: usize = 3;
/// Frames in the open when none is the user's.
const OPEN_FRAMES: usize = 8;
/// Rows before all the rest is folded.
const OPEN_ROWS: usize = 24;
const NAME_BYTES: usize = 100;

pub fn sections(finding: &Finding, case: Option<&Case>, diagnosis: Diagnosis<'_>) -> Vec<Section> {
    use StackKind::{Allocation, Conflict, Fault, Free, Origin};
    let compares = |kind| matches!(kind, Allocation | Free | Origin | Conflict);
    let side_by_side = finding.stacks.iter().any(|stack| compares(stack.kind));
    let mut sections = Vec::new();
    // A core's other threads are in the tree.
    let is_of_core = case.is_some_and(|case| case.event().core.is_some());
    let is_shown =
        |stack: &&Stack| !(stack.frames.is_empty() || (is_of_core && stack.kind == StackKind::Other));
    for stack in finding.stacks.iter().filter(is_shown) {
        let frames: Vec<_> = stack.frames.iter().collect();
        let mut rows = Vec::new();
        for (number, frame) in frames.iter().enumerate() {
            let mut row = Row { lead: number.to_string(), ..frame_row(frame) };
            if matches!(frame.owner, Owner::User | Owner::Disowned) {
                row.key.clone_from(&frame.key);
            }
            let is_it = |blame: &Location| blame.evidence == row.line || *blame == frame.location;
            if frame.owner == Owner::User && finding.blame.as_ref().is_some_and(is_it) {
                (row.tone, row.badge) =
                    (Tone::Fault, if frame.guessed { "blamed, a guess" } else { "blamed" }.to_owned());
            }
            rows.push(row);
        }
        let innermost = frames.iter().position(|frame| frame.owner != Owner::Handler).unwrap_or(0);
        let open = if frames.iter().any(|frame| is_own(frame)) { 1 } else { OPEN_FRAMES };
        let is_beside = side_by_side && (stack.kind == Fault || compares(stack.kind));
        let layout = if is_beside { Layout::Column } else { Layout::Frames };
        let heading = match stack.kind {
            Fault if case.is_some_and(|case| case.rule().is(Trait::Dumped)) => "The suspect's call",
            Fault => "Happened at",
            kind => kind.name(),
        };
        let mut section = Section::list(heading, layout, folded(&frames, rows, innermost..innermost + open));
        if stack.omitted > 0 {
            section.caption = format!("The log has {} further out.", counted(stack.omitted, "more frame"));
        }
        sections.push(section);
    }
    let Some(first) = sections.first_mut() else { return sections };
    if case.is_some_and(|case| is_interleaved(case.event())) {
        first.remark("Several processes wrote at once here, so some of these frames may be another's.");
    }
    if let Some(binary) = diagnosis.unconfirmed_binary(finding) {
        first.remark(&format!(
            "No build id confirms that the lines from {} are those of the build that ran.",
            code(binary)
        ));
    }
    sections
}

fn is_own(frame: &Frame) -> bool {
    matches!(frame.owner, Owner::User | Owner::Disowned)
}

/// Whether two frames are one place in the program, though perhaps in different processes.
pub fn same_place(a: &Frame, b: &Frame) -> bool {
    // Address space randomisation keeps the low 12 bits.
    let spot = |frame: &Frame| {
        if frame.location.function.is_some() {
            return None;
        }
        frame.location.offset.or(frame.address).map(|address| address.0 & 0xfff)
    };
    a.location.short_name == b.location.short_name && a.location.line == b.location.line && spot(a) == spot(b)
}

pub fn frame_row(frame: &Frame) -> Row {
    let place = &frame.location;
    let (tone, badge) = match frame.owner {
        Owner::Disowned => (Tone::Disowned, "not yours"),
        Owner::User if frame.guessed => (Tone::Notable, "a guess"),
        _ if frame.guessed => (Tone::Quiet, "a guess"),
        Owner::User if frame.inlined => (Tone::Notable, "inlined"),
        Owner::User => (Tone::Notable, ""),
        _ => (Tone::Quiet, ""),
    };
    let address = frame.address.map(|address| address.to_string());
    let (name, position) = match (place.short_name.as_ref().or(place.function.as_ref()), place.position()) {
        (Some(name), position) => (clipped(name, NAME_BYTES), position),
        (None, Some(position)) if place.offset.is_some() => (position, None),
        (None, Some(position)) => (position, address),
        (None, None) => (address.unwrap_or_else(|| "unknown".to_owned()), None),
    };
    let function = place.function.as_deref().filter(|&function| function != name);
    let path = place.file.as_deref().or(place.module.as_deref()).filter(|&path| base_name(path) != path);
    Row {
        badge: badge.to_owned(),
        full: function.into_iter().chain(path).collect::<Vec<_>>().join("\n"),
        line: place.evidence,
        ..Row::new(tone, "", &name, &position.unwrap_or_default().replace('`', "'"))
    }
}

/// `rows`, one for each of `frames`, with dull runs folded. Those in `open` stay in the open.
pub fn folded(frames: &[&Frame], rows: Vec<Row>, open: std::ops::Range<usize>) -> Vec<Row> {
    let (mut rows, mut shown, mut at) = (rows.into_iter(), Vec::new(), 0);
    while at < frames.len() {
        let run_of =
            |is_in: &dyn Fn(usize) -> bool| (at..frames.len()).take_while(|&next| is_in(next)).count();
        let handlers = run_of(&|next| frames[next].owner == Owner::Handler && !open.contains(&next));
        let repeats = run_of(&|next| at > 0 && same_place(frames[at - 1], frames[next]));
        let foreign = run_of(&|next| !is_own(frames[next]) && !open.contains(&next));
        let (length, noun, detail) = if shown.len() == OPEN_ROWS {
            (frames.len() - at, "more frame", String::new())
        } else if handlers > 1 {
            (handlers, "frame", "reporting the fault".to_owned())
        } else if repeats >= FOLDED_RUN {
            (repeats, "more call", "from the same place".to_owned())
        } else if foreign >= FOLDED_RUN {
            (foreign, "frame", some_of(&mut frames[at..at + foreign].iter().map(|frame| origin(frame))))
        } else {
            shown.extend(rows.next());
            at += 1;
            continue;
        };
        shown.push(Row::fold(&counted(length as u64, noun), &detail, rows.by_ref().take(length).collect()));
        at += length;
    }
    shown
}

fn origin(frame: &Frame) -> &str {
    let path = frame.location.module.as_deref().or(frame.location.file.as_deref());
    frame.library.as_deref().or(path.map(base_name)).unwrap_or_default()
}

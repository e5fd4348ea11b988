//! Each block of memory that a finding names, with the bad accesses drawn against it.

use super::figure::{Bar, Figure, Layout, Section, Tone};
use super::partial_link;
use crate::diagnose::Case;
use crate::job::{Side, Touched};
use crate::read::Event;
use crate::report::{Finding, Span};
use crate::text::counted;

/// GPU buffers that are no further apart than this are neighbours, however small they are.
const NEIGHBOURING_BYTES: u64 = 512;

/// One picture for each side of each buffer, that of the finding's own report first.
pub fn sections(finding: &Finding, case: &Case) -> Vec<Section> {
    let (event, all) = (case.event(), &case.fold.gpu.touched);
    let Some(own) = Touched::by(event) else { return Vec::new() };
    let mut main = all.iter().copied().find(|touched| touched.is_same_place(&own)).unwrap_or(own);
    let (mut others, mut nearer_the_next) = (Vec::new(), 0);
    for other in all.iter().filter(|touched| !touched.is_same_place(&own)) {
        if shares_gap(&main, other) {
            main.absorb(other);
            nearer_the_next += other.count;
        } else {
            others.push(other);
        }
    }
    let mut sections = vec![picture(&main, event)];
    if nearer_the_next > 0 {
        sections[0].remark(&format!(
            "The checker measures {nearer_the_next} of these from the neighbouring buffer."
        ));
    }
    let mut drawn = main.count;
    for other in others {
        sections.push(picture(other, event));
        drawn += other.count;
    }
    if drawn < case.fold.count {
        sections[0].remark(&format!("It shows {drawn} of {}.", counted(case.fold.count, "report")));
    }
    if let Some(sentence) = partial_link(finding, case) {
        sections[0].remark(&sentence);
    }
    sections
}

/// Whether the two lie between the same two buffers. The checker names whichever is nearer, so a long overrun of
/// one turns into an underrun of the next.
fn shares_gap(main: &Touched, other: &Touched) -> bool {
    let (lower, upper) = match (main.side, other.side) {
        (Side::After, Side::Before) => (main, other),
        (Side::Before, Side::After) => (other, main),
        _ => return false,
    };
    let gap = upper.start.checked_sub(lower.start.saturating_add(lower.size));
    // Two slips of one element at either side of a wide gap are not one long overrun.
    let untouched = upper
        .start
        .saturating_add_signed(upper.low)
        .saturating_sub(lower.start.saturating_add_signed(lower.high));
    gap.is_some_and(|gap| {
        gap <= main.size.max(NEIGHBOURING_BYTES) && untouched <= (gap / 2).max(NEIGHBOURING_BYTES)
    })
}

fn picture(touched: &Touched, event: &Event) -> Section {
    let Touched { mut low, mut high, .. } = *touched;
    let (stated_width, began_earlier) =
        (event.memory.access.and_then(|access| access.size), event.memory.began_earlier);
    let width = stated_width.unwrap_or(1);
    let action = match event.memory.access {
        Some(access) if access.write => "write",
        Some(_) => "read",
        None => "address",
    };
    let label = match stated_width {
        _ if low < high => format!("{action}s at offsets {low} to {high}"),
        Some(_) if began_earlier => {
            format!("{action} of {}, out of bounds from offset {low}", counted(width, "byte"))
        }
        Some(_) => format!("{action} of {} at offset {low}", counted(width, "byte")),
        None => format!("{action} at offset {low}"),
    };
    if began_earlier {
        low = low.saturating_sub_unsigned(width - 1).max(0);
        high = low;
    }
    // Drawn to scale, a far access would shrink the block to nothing. These sizes also keep the sums in range.
    let size = touched.size.clamp(1, 1 << 48) as i64;
    let near = |offset: i64| offset.clamp(-2 * size, 3 * size);
    let end = high.saturating_add_unsigned(width);
    let (from, to) = (near(low).min(0), near(end).max(size));
    let at = |offset| ((near(offset) - from) * 100 / (to - from)) as u32;
    let start = at(low).min(99);
    let block = format!("{} of {}", noun(touched, event), counted(touched.size, "byte"));
    let access = Bar { tone: Tone::Fault, start, end: at(end).max(start + 1), label };
    let nearest = if touched.side == Side::Before { high } else { low };
    let mut heading = format!("{} a {block}", place(nearest, width, touched.size));
    let whole = Bar {
        tone: if touched.freed { Tone::Absent } else { Tone::Plain },
        start: at(0).max(u32::from(low < 0)),
        end: at(size),
        label: block,
    };
    if began_earlier {
        heading.insert_str(0, "At least ");
    }
    let mut section = Section::new(&heading, Layout::Scale, Figure::Scale(vec![whole, access]));
    if began_earlier {
        section.remark(&format!(
            "The log does not say where it began. It is drawn from the earliest place, offset {low}."
        ));
    }
    if near(low) != low || near(end) != end {
        section.remark("The distance is not to scale.");
    }
    section.evidence = match event.extent.lines.first() {
        Some(&own) if touched.first == event.extent.span => vec![own],
        _ => vec![Span::line(touched.first.file, touched.first.first_line)],
    };
    section
}

fn noun(touched: &Touched, event: &Event) -> &'static str {
    // On a GPU, a block is a group of threads.
    match (event.gpu.thread, event.fact("variable"), touched.freed) {
        (Some(_), _, false) => "buffer",
        (Some(_), _, true) => "freed buffer",
        (None, Some(_), false) => "variable",
        (None, Some(_), true) => "dead variable",
        (None, None, false) => "block",
        (None, None, true) => "freed block",
    }
}

/// `4 bytes past the end of`
fn place(offset: i64, width: u64, size: u64) -> String {
    let distance = offset.unsigned_abs();
    let (bytes, relation) = match distance.checked_sub(size) {
        _ if offset < 0 => (distance, "before the start of"),
        Some(0) => (0, "Just past the end of"),
        Some(past) => (past, "past the end of"),
        None if width > size - distance => (width - (size - distance), "over the end of"),
        None if distance == 0 => (0, "At the start of"),
        None => (distance, "into"),
    };
    if bytes > 0 { format!("{} {relation}", counted(bytes, "byte")) } else { relation.to_owned() }
}

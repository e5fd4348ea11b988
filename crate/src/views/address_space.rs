//! A process's memory map as a column of mappings, with the fault and the frames pinned on it.

use super::figure::{Layout, Row, Section, Tone, some_of};
use super::stack::frame_row;
use crate::diagnose::Case;
use crate::job::{Job, Mapped};
use crate::limits::{VIEW_MAPPINGS, VIEW_PINS};
use crate::report::{Address, Finding, Span};
use crate::text::{base_name, counted};

/// A smaller gap gets a row only if something is pinned in it.
const WIDE_GAP: u64 = 1 << 30;

/// Addresses up to `end`, and what is pinned there.
struct Stretch {
    end: u64,
    is_dull: bool,
    row: Row,
}

pub fn section(finding: &Finding, case: &Case, job: &Job) -> Option<Section> {
    let Mapped { file, map } = job.map_of(&case.fold)?;
    let (mut stretches, mut reached) = (Vec::new(), 0);
    let gap = |start: u64, end: u64| Stretch {
        end,
        is_dull: end - start < WIDE_GAP,
        row: Row::new(Tone::Absent, &Address(start).to_string(), "nothing listed", &size(end - start)),
    };
    for parts in map.regions.chunk_by(|a, b| a.name == b.name && b.start == a.end) {
        let (first, end) = (&parts[0], parts[parts.len() - 1].end);
        if reached < first.start {
            stretches.push(gap(reached, first.start));
        }
        let name = if first.name.is_empty() { "anonymous" } else { base_name(&first.name) };
        let mut row =
            Row::new(Tone::Plain, &Address(first.start).to_string(), name, &size(end - first.start));
        row.line = Some(Span::new(file, first.log_line, parts[parts.len() - 1].log_line));
        if name != first.name {
            row.full = first.name.to_string();
        }
        stretches.push(Stretch { end, is_dull: !matches!(name, "[heap]" | "[stack]"), row });
        reached = end;
    }
    stretches.push(Stretch { is_dull: true, ..gap(reached, u64::MAX) });

    let mut pin = |address: Address, row: Row| {
        let index = stretches.partition_point(|stretch| stretch.end <= address.0).min(stretches.len() - 1);
        stretches[index].is_dull = false;
        let pins = &mut stretches[index].row.children;
        let at = pins.partition_point(|pin| Address::parse(&pin.lead) <= Some(address));
        pins.insert(at, Row { lead: address.to_string(), ..row });
    };
    if let Some(address) = finding.address {
        let within = map.region_of(address.0).map(|region| {
            format!("{} into a mapping ({})", counted(address.0 - region.start, "byte"), region.permissions)
        });
        let row = Row::new(Tone::Fault, "", "Address in the report", &within.unwrap_or_default());
        pin(
            address,
            Row {
                line: case.event().extent.lines.first().map(|run| Span::line(run.file, run.first_line)),
                ..row
            },
        );
    }
    for (number, frame) in case.fault_frames().iter().enumerate().take(VIEW_PINS) {
        if let Some(address) = frame.address {
            pin(address, Row { badge: format!("frame {number}"), full: String::new(), ..frame_row(frame) });
        }
    }
    let mut section = Section::list("Address space", Layout::Regions, folded(stretches));
    section.caption = "From the process's memory map, lowest address first.".to_owned();
    if job.files[file].has_gaps {
        section.remark("These lines are not the whole log, so mappings may be missing.");
    }
    Some(section)
}

fn folded(stretches: Vec<Stretch>) -> Vec<Row> {
    fn flush(dull: &mut Vec<Row>, rows: &mut Vec<Row>) {
        if dull.len() > 1 {
            let names = some_of(&mut dull.iter().map(|row| row.name.as_str()));
            let (lead, count) = (dull[0].lead.clone(), counted(dull.len() as u64, "mapping"));
            dull.truncate(VIEW_MAPPINGS);
            rows.push(Row { lead, ..Row::fold(&count, &names, std::mem::take(dull)) });
        }
        rows.append(dull);
    }
    let (mut rows, mut dull) = (Vec::new(), Vec::new());
    for Stretch { is_dull, row, .. } in stretches {
        // A map with thousands of wide gaps still gives a short list.
        let is_dull = is_dull || (row.children.is_empty() && rows.len() > VIEW_MAPPINGS);
        if !is_dull {
            flush(&mut dull, &mut rows);
            rows.push(row);
        } else if row.tone != Tone::Absent {
            dull.push(row);
        }
    }
    flush(&mut dull, &mut rows);
    rows
}

/// `132 KiB`, rounded down.
fn size(bytes: u64) -> String {
    let power = (bytes / 4).max(1).ilog2() / 10;
    format!(
        "{} {}",
        bytes >> (10 * power),
        ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][power as usize]
    )
}

//! The kernel, and which of its blocks and threads faulted.

use super::figure::{Cell, Cells, Figure, Layout, Row, Section, Tone};
use super::{block, dispatches, partial_link};
use crate::diagnose::{Case, Diagnosis};
use crate::limits::GPU_THREADS;
use crate::read::GpuThread;
use crate::report::{Confidence, Finding};
use crate::text::counted;

/// Cells in a row: one warp.
const COLUMNS: u32 = 32;

pub fn sections(finding: &Finding, case: &Case, diagnosis: Diagnosis<'_>) -> Vec<Section> {
    let (event, gpu) = (case.event(), &case.fold.gpu);
    if gpu.bounds.is_none() && event.gpu.dispatches.is_empty() {
        return Vec::new();
    }
    let mut rows = Vec::new();
    if let Some(kernel) = &finding.kernel {
        let mut row = Row::new(Tone::Notable, "Kernel", kernel, "");
        row.full = finding.kernel_full.clone().unwrap_or_default();
        if finding.kernel_confidence != Confidence::Proven {
            finding.kernel_confidence.name().clone_into(&mut row.badge);
        }
        let traced = event.gpu.dispatches.last().and_then(|last| dispatches::lines(last, event));
        let outermost = case.fault_frames().last().and_then(|frame| frame.location.evidence);
        rows.push(Row { line: traced.or(outermost), ..row });
    }
    rows.extend(event.gpu.dispatches.last().map(dispatches::geometry).unwrap_or_default());
    let mut sections = vec![Section::list("", Layout::Table, rows)];
    if let Some((low, high)) = gpu.bounds {
        let (kept, count) = (&gpu.threads, case.fold.count);
        let has_more = kept.len() == GPU_THREADS && count > kept.len() as u64;
        let mut blocks = lattice("block", (low, high), kept, has_more, |thread| thread.block);
        let mut threads = lattice("thread", (low, high), kept, has_more, |thread| thread.thread);
        if let Some(sentence) = partial_link(finding, case) {
            blocks.remark(&sentence);
            threads.remark(&sentence);
        } else if has_more {
            threads.remark(&format!(
                "Solid cells are from the first {} of {}. The rest lie among them and the tinted cells.",
                kept.len(),
                counted(count, "report")
            ));
        } else {
            threads.remark(&format!(
                "Solid cells are from {}. A checker prints only so many, so others may have faulted too.",
                counted(kept.len() as u64, "report")
            ));
        }
        threads.remark("The log does not give the launch's size.");
        threads.evidence.clone_from(&finding.evidence);
        sections.extend([blocks, threads]);
        sections.extend(block::sections(finding, case));
    }
    sections.extend(dispatches::sections(event, diagnosis));
    sections.retain(|section| !matches!(&section.figure, Figure::Rows(rows) if rows.is_empty()));
    sections
}

/// The indices from 0 to the highest, with those that faulted filled. One dimension wraps; of three, z is left out.
fn lattice(
    noun: &str,
    bounds: (GpuThread, GpuThread),
    faulted: &[GpuThread],
    has_more: bool,
    index_of: fn(&GpuThread) -> [u32; 3],
) -> Section {
    let (low, high) = (index_of(&bounds.0), index_of(&bounds.1));
    let is_flat = high[1] == 0;
    let most_across = match (is_flat, noun) {
        (true, "thread") => 1024,
        (true, _) => 256,
        (false, _) => COLUMNS,
    };
    let (step_x, step_y) =
        ((high[0] / most_across + 1).next_power_of_two(), (high[1] / COLUMNS + 1).next_power_of_two());
    let (across, down) = (high[0] / step_x + 1, high[1] / step_y + 1);
    let span = |index: u32, step: u32| range(index * step, (index * step).saturating_add(step - 1));
    let mut cells = Vec::new();
    for (x, y) in (0..across * down).map(|at| (at % across, at / across)) {
        let title = match is_flat {
            true => format!("{noun} {}", span(x, step_x)),
            false => format!("{noun} x {}, y {}", span(x, step_x), span(y, step_y)),
        };
        let may_have = has_more && x >= low[0] / step_x && y >= low[1] / step_y;
        cells.push(Cell {
            tone: if may_have { Tone::Victim } else { Tone::Absent },
            title,
            rank: None,
            line: None,
        });
    }
    for [x, y, _] in faulted.iter().map(index_of) {
        cells[(y / step_y * across + x / step_x) as usize].tone = Tone::Fault;
    }
    let mut rows = Vec::new();
    for (row, cells) in (0..).zip(cells.chunks(if is_flat { COLUMNS } else { across } as usize)) {
        let label =
            if is_flat { (row * COLUMNS * step_x).to_string() } else { format!("y {}", row * step_y) };
        rows.push(Cells { label, cells: cells.to_vec() });
    }
    let axes = high.iter().rposition(|&index| index > 0).map_or(1, |last| last + 1);
    let ranges: Vec<_> = (0..axes).map(|axis| range(low[axis], high[axis])).collect();
    let which = if axes == 1 { ranges.concat() } else { format!("({})", ranges.join(", ")) };
    let mut heading = format!("Faults in {noun}{} {which}", if low == high { "" } else { "s" });
    if step_x > 1 || step_y > 1 {
        heading += &format!(", drawn {} to a cell", u64::from(step_x) * u64::from(step_y));
    }
    Section::new(&heading, Layout::Lattice, Figure::Grid(rows))
}

fn range(first: u32, last: u32) -> String {
    if first == last { first.to_string() } else { format!("{first}-{last}") }
}

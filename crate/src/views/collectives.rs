//! Every rank against its last collective, and who waits for whom.

use super::figure::{Cell, Cells, Figure, Layout, Row, Section, Tone};
use super::ranks::describe;
use crate::job::{At, Collectives, Stand};
use crate::report::{Rank, RankSet};
use crate::text::{Order, counted};

/// How many calls get a row of the picture, and how many waits one of the list.
const CALLS: usize = 24;
const WAITS: usize = 12;
/// How many ranks a row draws.
const ROW_CELLS: usize = 4096;
const NAMED_RANGES: usize = 6;

/// A rank, and the row that it belongs in.
struct Placed {
    row: String,
    cell: Cell,
}

pub fn sections(all: &Collectives) -> Vec<Section> {
    // A part of a dump does not show which call was the last.
    if all.lineup.dumps.is_empty() || all.is_partial {
        return Vec::new();
    }
    let suspects = all.holdup.as_ref().map(|holdup| holdup.suspects.clone()).unwrap_or_default();
    let mut sections = vec![picture(all, &suspects)];
    if all.holdup.is_some() {
        sections.push(waits(all, &suspects));
    }
    sections
}

fn picture(all: &Collectives, suspects: &RankSet) -> Section {
    let mut placed = placed(all, suspects);
    placed.order_by(|it| it.row.clone());
    let mut rows = Vec::new();
    for alike in placed.chunk_by(|one, next| one.row == next.row) {
        rows.push(Cells {
            label: alike[0].row.clone(),
            cells: alike.iter().map(|it| it.cell.clone()).collect(),
        });
    }
    rows.order_by(|row| (row.cells.iter().map(|cell| cell.tone).min(), row.cells[0].rank));
    if rows.len() > CALLS {
        let cells = rows.drain(CALLS - 1..).flat_map(|row| row.cells).collect();
        rows.push(Cells { label: "at other calls".to_owned(), cells });
    }
    let is_cut = rows.iter().any(|row| row.cells.len() > ROW_CELLS);
    for row in &mut rows {
        row.label = format!("{}: {}", counted(row.cells.len() as u64, "rank"), row.label);
        if row.cells.len() > ROW_CELLS {
            row.cells.order_by(|cell| cell.tone);
            row.cells.truncate(ROW_CELLS);
        }
    }
    let mut section = Section::new("Where each rank is", Layout::of_ranks(placed.len()), Figure::Grid(rows));
    section.remark("A rank stands at its oldest unfinished call, or else after its last.");
    if all.holdup.is_some() {
        section.remark("Red discs are suspects, and amber cells only wait.");
    }
    if is_cut {
        section.remark("A row draws only its first few thousand ranks.");
    }
    section
}

fn placed(all: &Collectives, suspects: &RankSet) -> Vec<Placed> {
    let lineup = &all.lineup;
    let mut waits_in = vec![None; lineup.dumps.len()];
    for &at in all.stands.iter().flat_map(|stand| &stand.calls) {
        waits_in[at.dump] = Some(at);
    }
    let mut placed = Vec::new();
    let mut place = |rank: Rank, row: String, line, is_waiting: bool| {
        let (tone, fate) = match &all.holdup {
            _ if suspects.contains(rank) => (Tone::Fault, "suspect, "),
            Some(_) if is_waiting => (Tone::Victim, ""),
            _ => (Tone::Absent, ""),
        };
        let cell = Cell { tone, title: format!("Rank {rank}: {fate}{row}"), rank: Some(rank), line };
        placed.push(Placed { row, cell });
    };
    for (dump, waits_in) in lineup.dumps.iter().zip(waits_in) {
        let call = waits_in.map(|at| lineup.call(at)).or(dump.calls.last());
        let row = call.map_or("no unfinished call".to_owned(), |call| {
            let place = if waits_in.is_some() { "in" } else { "after" };
            format!("{place} {} #{} of {}", call.operation, call.number, lineup.groups[call.group].family)
        });
        place(dump.rank, row, Some(call.map_or(dump.heading, |call| call.line)), waits_in.is_some());
    }
    let lacking = lineup.undumped();
    for rank in lacking.ranges().iter().flat_map(|&(first, last)| first..=last).take(crate::limits::DUMPS) {
        let needing = all.stands.iter().find(|stand| stand.undumped.contains(Rank(rank)));
        let line = needing.map_or(lineup.dumps[0].heading, |stand| lineup.call(stand.calls[0]).line);
        place(Rank(rank), "no dump".to_owned(), Some(line), false);
    }
    placed
}

/// The waits, from those for a suspect outwards.
fn waits(all: &Collectives, suspects: &RankSet) -> Section {
    let mut rest: Vec<_> = all.stands.iter().map(|stand| (stand, stand.awaited())).collect();
    let (mut reached, mut rows) = (suspects.clone(), Vec::new());
    while !rest.is_empty() && rows.len() < WAITS {
        let by_suspect =
            rest.iter().position(|(stand, needs)| needs.meets(suspects) || stand.ranks.meets(suspects));
        let next = by_suspect.or_else(|| rest.iter().position(|(_, needs)| needs.meets(&reached)));
        let (stand, needs) = rest.remove(next.unwrap_or(0));
        reached.merge(&stand.ranks);
        rows.push(wait(stand, &needs, suspects, all));
    }
    let mut section = Section::list("Who waits for whom", Layout::Table, rows);
    if !rest.is_empty() {
        section.remark(&format!("Not listed: {}.", counted(rest.len() as u64, "further wait")));
    }
    section
}

fn wait(stand: &Stand, needs: &RankSet, suspects: &RankSet, all: &Collectives) -> Row {
    let is_bystander = |at: &&At| !suspects.contains(all.lineup.dumps[at.dump].rank);
    let call = all.lineup.call(*stand.calls.iter().find(is_bystander).unwrap_or(&stand.calls[0]));
    let (lead, which) = describe(&stand.ranks);
    let mut detail = format!("of group `{}` {which}", all.lineup.groups[call.group].label);
    if !needs.is_empty() {
        detail = format!("{}, for {}", detail.trim_end(), needs.named(NAMED_RANGES));
    }
    let tone = if stand.ranks.without(suspects).is_empty() { Tone::Fault } else { Tone::Plain };
    Row {
        line: Some(call.line),
        ..Row::new(tone, &lead, &format!("{} #{}", call.operation, call.number), &detail)
    }
}

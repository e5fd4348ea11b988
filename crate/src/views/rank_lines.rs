//! The lines that each cell of the rank grid leads to.

use std::ops::RangeInclusive;

use super::figure::{Cell, Tone};
use crate::diagnose::Diagnosis;
use crate::job::{Process, RankLine};
use crate::report::{Finding, Rank, Report, Role, Span};

/// Gives each of `cells`, which are in order of rank, the best place that is known for it.
pub fn add(cells: &mut [Cell], report: &Report, diagnosis: Diagnosis<'_>) {
    let job = diagnosis.job;
    // The culprit's own report need not name it, and is still where to look.
    if let Some((finding, case)) = report.primary().zip(diagnosis.primary())
        && let (Some(rank), Some(span)) = (finding.rank, finding.evidence.first())
        && finding.reported_by.is_empty()
        && !case.fold.ranks.contains(rank)
    {
        link(cells, rank.0..=rank.0, first_line(*span));
    }
    for case in diagnosis.cases.iter().filter(|case| case.role != Role::Noise) {
        for fold in case.members.iter().map(|member| &job.folds[member.fold]) {
            for Process { who, first, .. } in &fold.processes {
                if let Some(Rank(rank)) = who.rank {
                    link(cells, rank..=rank, first_line(*first));
                }
            }
            // A leading `N:` may have turned out to be no rank.
            for RankLine { ranks, line } in &fold.rank_lines {
                if fold.ranks.contains(Rank(*ranks.start())) {
                    link(cells, ranks.clone(), *line);
                }
            }
        }
    }
    for dump in &job.collectives.lineup.dumps {
        link(cells, dump.rank.0..=dump.rank.0, dump.heading);
    }
    for (index, file) in job.files.iter().enumerate() {
        if let (Some(Rank(rank)), Some(&last)) = (file.who.rank, file.worth_reading.first()) {
            link(cells, rank..=rank, Span::line(index, last));
        }
    }
    // A suspect that never spoke, or a rank whose lines a link left out, leads to the finding that names it.
    for cell in cells.iter_mut().filter(|cell| cell.line.is_none() && cell.tone != Tone::Absent) {
        let Some(rank) = cell.rank else { continue };
        let names_it =
            |finding: &&Finding| finding.ranks.contains(rank) || finding.reported_by.contains(rank);
        let has_own_lines =
            job.labelled_ranks.contains(rank) || job.folds.iter().any(|fold| fold.ranks.contains(rank));
        if !has_own_lines {
            cell.line =
                report.findings.iter().find(names_it).and_then(|finding| finding.evidence.first().copied());
        }
    }
}

fn first_line(span: Span) -> Span {
    Span::line(span.file, span.first_line)
}

/// A cell keeps the first line that it is given.
fn link(cells: &mut [Cell], ranks: RangeInclusive<u32>, line: Span) {
    let start = cells.partition_point(|cell| cell.rank < Some(Rank(*ranks.start())));
    for cell in cells[start..].iter_mut().take_while(|cell| cell.rank <= Some(Rank(*ranks.end()))) {
        cell.line.get_or_insert(line);
    }
}

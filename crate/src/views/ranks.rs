//! Every rank of the job as a cell: culprit, victim or silent.

use super::figure::{Cell, Cells, Figure, Layout, Row, Section, Tone};
use super::rank_lines;
use crate::diagnose::{Case, Diagnosis, echoes_of};
use crate::job::Job;
use crate::knowledge::Nature;
use crate::report::{Rank, RankSet, Report, Role, Span};
use crate::text::counted;

/// Up to this many ranks, each has a cell.
const CELLS: u64 = 10_000;
/// Beyond that, there are at most this many bins.
const BINS: u64 = 2048;
/// Up to this many hosts, each is labelled.
const LABELLED_HOSTS: usize = 32;

/// The ranks that had one fate.
struct Fate {
    tone: Tone,
    name: &'static str,
    ranks: RankSet,
    line: Option<Span>,
}

pub fn sections(report: &Report, diagnosis: Diagnosis<'_>) -> Vec<Section> {
    let job = diagnosis.job;
    let stated = job.profile.world_size.unwrap_or(0);
    let mut everyone = RankSet::default();
    // A link's findings may have ranks that its lines do not.
    let of_findings =
        report.findings.iter().flat_map(|finding| [finding.ranks.last(), finding.reported_by.last()]);
    if let Some(Rank(highest)) = of_findings.chain([job.profile.highest_rank]).flatten().max() {
        everyone.insert_range(0, highest);
    }
    let has_unranked = has_unranked_failures(report, diagnosis);
    // A link may have left out what the other ranks said.
    let rest = if has_unranked || job.has_gaps() { "Not known" } else { "Silent" };
    let (size, fates) = (everyone.len(), fates(report, everyone, rest));
    if size < 2 || fates.iter().all(|fate| fate.tone == Tone::Absent) {
        return Vec::new();
    }
    let bin = if size <= CELLS { 1 } else { size.div_ceil(BINS).next_power_of_two() };
    let mut cells: Vec<_> = (0..size.div_ceil(bin))
        .filter_map(|index| cell(&fates, (index * bin) as u32, ((index * bin + bin).min(size) - 1) as u32))
        .collect();
    rank_lines::add(&mut cells, report, diagnosis);
    let layout = Layout::of_ranks(cells.len());
    let groups = if bin == 1 { by_host(cells, job) } else { vec![Cells { label: String::new(), cells }] };
    let mut grid = Section::new("", layout, Figure::Grid(groups));
    if bin > 1 {
        grid.caption = format!("Each cell is {}, and shows the worst among them.", counted(bin, "rank"));
    }
    if has_unranked && fates.iter().any(|fate| fate.tone == Tone::Absent) {
        grid.remark("Some failures name no rank, and may be those of the hollow cells.");
    }
    let row = |fate: &Fate| {
        let (name, detail) = describe(&fate.ranks);
        Row { line: fate.line, ..Row::new(fate.tone, fate.name, &name, &detail) }
    };
    let heading = counted(size, "rank") + if size == u64::from(stated) { "" } else { " or more" };
    vec![Section::list(&heading, Layout::Legend, fates.iter().map(row).collect()), grid]
}

/// How many ranks there are, and which.
pub fn describe(ranks: &RankSet) -> (String, String) {
    match ranks.len() {
        1 => (format!("rank {ranks}"), String::new()),
        count => (counted(count, "rank"), format!("({})", ranks.abridged(6))),
    }
}

/// Whether some process failed whose rank is not known, so that no rank can be called silent.
fn has_unranked_failures(report: &Report, diagnosis: Diagnosis<'_>) -> bool {
    let is_placed =
        report.primary().is_some_and(|finding| finding.rank.is_some() && finding.reported_by.is_empty());
    let mut of_culprit = Vec::new();
    if is_placed && let Some(primary) = diagnosis.primary() {
        of_culprit = echoes_of(primary, diagnosis.cases);
        of_culprit.push(primary);
    }
    let is_by_a_process = |case: &&Case| {
        let is_about_the_job =
            matches!(case.nature, Nature::Verdict | Nature::Stop | Nature::Aftermath | Nature::Launcher);
        case.role != Role::Noise && !is_about_the_job
    };
    diagnosis.cases.iter().filter(is_by_a_process).any(|case| {
        let unranked = case.fold.processes.iter().filter(|process| process.who.rank.is_none());
        let processes: u64 =
            unranked.map(|process| if process.who.pid.is_some() { 1 } else { process.count }).sum();
        processes > u64::from(of_culprit.iter().any(|own| std::ptr::eq(*own, case)))
    })
}

/// Each rank has the first fate that fits it, or else `last_name`. A fate that no rank had is left out.
fn fates(report: &Report, mut rest: RankSet, last_name: &'static str) -> Vec<Fate> {
    let waited = report.primary().is_some_and(|finding| !finding.reported_by.is_empty());
    // With no culprit named, a rank that failed later may be the culprit itself.
    let has_culprit = waited || report.primary().is_some_and(|finding| !finding.ranks.is_empty());
    let kinds = [
        (Role::Primary, if waited { "Suspect" } else { "Culprit" }),
        (Role::Independent, "Another fault"),
        (Role::Consequence, if has_culprit { "Victim" } else { "Failed" }),
    ];
    let mut fates = Vec::new();
    for (role, name) in kinds {
        let (mut ranks, mut line) = (RankSet::default(), None);
        for finding in &report.findings {
            let own = (finding.role == role).then_some(&finding.ranks);
            let waiting = (role == Role::Consequence).then_some(&finding.reported_by);
            for set in own.into_iter().chain(waiting) {
                if line.is_none() && set.meets(&rest) {
                    line = finding.evidence.first().copied();
                }
                ranks.merge(set);
            }
        }
        let left = rest.without(&ranks);
        fates.push(Fate { tone: Tone::of(role), name, ranks: rest.without(&left), line });
        rest = left;
    }
    fates.push(Fate { tone: Tone::Absent, name: last_name, ranks: rest, line: None });
    fates.retain(|fate| !fate.ranks.is_empty());
    fates
}

fn cell(fates: &[Fate], first: u32, last: u32) -> Option<Cell> {
    let (fate, rank) = fates.iter().find_map(|fate| {
        let ranges = fate.ranks.ranges();
        let &(start, _) = ranges.get(ranges.partition_point(|&(_, end)| end < first))?;
        (start <= last).then_some((fate, start.max(first)))
    })?;
    let mut title = format!("Rank {rank}: {}", fate.name.to_ascii_lowercase());
    if first < last {
        title += &format!(", among {first}-{last}");
    }
    Some(Cell { tone: fate.tone, title, rank: Some(Rank(rank)), line: None })
}

/// Groups one cell for each rank, in order, by host if most ranks' hosts are known.
fn by_host(cells: Vec<Cell>, job: &Job) -> Vec<Cells> {
    let names: Vec<_> = job.hosts.keys().collect();
    let mut host_of = vec![None; cells.len()];
    for (host, ranks) in job.hosts.values().enumerate() {
        for &(first, last) in ranks.ranges() {
            host_of
                .iter_mut()
                .take((last as usize).saturating_add(1))
                .skip(first as usize)
                .for_each(|of| *of = Some(host));
        }
    }
    let is_grouped = 2 * host_of.iter().flatten().count() > cells.len();
    let (mut groups, mut group_of) = (Vec::<Cells>::new(), vec![None; names.len() + 1]);
    for (mut cell, host) in cells.into_iter().zip(host_of) {
        let name = host.map(|host| names[host].as_str());
        cell.title.extend(name.into_iter().flat_map(|name| [", on ", name]));
        let slot = if is_grouped { host.unwrap_or(names.len()) } else { names.len() };
        let group = *group_of[slot].get_or_insert_with(|| {
            groups.push(Cells::default());
            groups.len() - 1
        });
        if is_grouped && names.len() <= LABELLED_HOSTS {
            name.unwrap_or("host not named").clone_into(&mut groups[group].label);
        }
        groups[group].cells.push(cell);
    }
    groups
}

//! `--good`: reads the run that worked, or finds one to suggest.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use firstfault::internal::evidence::{self, GOOD_RUN_CANDIDATE_BYTES, GOOD_RUN_CANDIDATES, JobFiles};
use firstfault::report::FileRole;
use firstfault::{Analysis, Site};

use crate::input::{self, Onlooker, Origin, Ticket};

/// A run that worked, as it was read.
pub struct Good {
    pub name: String,
    pub analysis: Analysis,
}

/// Reads the run that `paths` name: its files, one of the `ticket`'s jobs, or one that Slurm knows if `asks_slurm`.
/// Its logs are then no part of the ticket.
pub fn read(
    paths: &[PathBuf],
    asks_slurm: bool,
    ticket: &mut Ticket,
    site: &Site,
    onlooker: &mut dyn Onlooker,
) -> Result<Option<Good>, String> {
    let Some(first) = paths.first() else { return Ok(None) };
    let mut name = first.to_string_lossy().into_owned();
    let jobs = ticket.evidence.submissions();
    let is_among_jobs = jobs.len() > 1 && jobs.iter().any(|job| job.is_called(&name));
    let mut good = if paths.len() == 1 && is_among_jobs && !first.is_dir() {
        // That job's other logs belong to it too.
        Ticket { wanted: Some(name.clone()), ..Ticket::of(ticket.evidence.clone())? }
    } else if paths.len() == 1
        && asks_slurm
        && !first.exists()
        && name.starts_with(|c: char| c.is_ascii_digit())
    {
        crate::ask_slurm(&name).and_then(Ticket::settled)?
    } else if name == "-"
        && ticket.evidence.entries.iter().any(|it| matches!(it.given.file, Origin::StandardInput(_)))
    {
        return Err("standard input cannot be both runs".to_owned());
    } else {
        Ticket::of(input::gather(paths)?)?
    };
    let jobs = good.evidence.submissions();
    if good.wanted.is_none() && jobs.len() > 1 {
        // A folder may hold later runs too, even the one that failed.
        good.wanted = success_among(&good, &jobs, 0, site).map(|job| job.name.clone());
        name = good.wanted.clone().unwrap_or(name);
    }
    let job = &jobs[good.choose(&jobs, site)?.index];
    let (mut analysis, troubles) = input::analyse(&good.evidence, job, &good.ids, site, onlooker)?;
    evidence::warn_of(&troubles, &mut analysis);
    set_aside(&good, job, ticket);
    Ok(Some(Good { name, analysis }))
}

/// The first of the `jobs` from `first` on that worked, as far as it is quick to look.
pub fn success_among<'a>(
    ticket: &Ticket,
    jobs: &'a [JobFiles],
    first: usize,
    site: &Site,
) -> Option<&'a JobFiles> {
    let mut room = GOOD_RUN_CANDIDATE_BYTES;
    let is_affordable = |&at: &usize| {
        let left =
            room.checked_sub(jobs[at].logs.iter().map(|&log| ticket.evidence.entries[log].given.size).sum());
        room = left.unwrap_or(room);
        left.is_some()
    };
    let places: Vec<_> = (first..jobs.len()).filter(is_affordable).take(GOOD_RUN_CANDIDATES).collect();
    let success = ticket.tally(jobs, &places, site).finish().success_from(0)?;
    Some(&jobs[places[success]])
}

/// Takes the logs of the `good` ticket's `job` out of the other, unless that has no more.
fn set_aside(good: &Ticket, job: &JobFiles, ticket: &mut Ticket) {
    let identity = |ticket: &Ticket, at: usize| {
        let given = &ticket.evidence.entries[at].given;
        let Origin::Disk(path) = &given.file else { return None };
        // An archive's files all have its path.
        let member = given.name.strip_prefix(&*path.to_string_lossy())?.to_owned();
        Some((fs::canonicalize(path).ok()?, member))
    };
    let theirs: BTreeSet<_> = job.logs.iter().filter_map(|&at| identity(good, at)).collect();
    let is_log = |&at: &usize| ticket.evidence.entries[at].role() == FileRole::Log;
    let (shared, own): (Vec<_>, Vec<_>) = (0..ticket.evidence.entries.len())
        .filter(is_log)
        .partition(|&at| identity(ticket, at).is_some_and(|it| theirs.contains(&it)));
    if !own.is_empty() {
        ticket.evidence.set_aside_as_good(&shared);
    }
}

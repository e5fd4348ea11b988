//! Decides which rows of a scheduler's or the kernel's record are about this job.
//!
//! What is `known` of the job is compared with each row, which gets its [`Tie`]. `docs/records.md` gives the rules.

mod known;
mod tie;

pub use tie::{Bond, Mismatch, Shared, Sort, Tie};

use known::Known;

use super::ids::{Ids, ShownBy};
use super::{Fold, Job, Ran};
use crate::knowledge::{Nature, Software};
use crate::read::{JobId, Keeper, Recorded, Who};
use crate::report::{Class, Confidence};

/// Gives each row its tie, and `ids` what the job's own rows add.
pub fn resolve(job: &mut Job, ids: &mut Ids, ran: &[Ran]) {
    // A record's last lines are some job's, and say nothing of how this one's output ends.
    if job.files.iter().any(|file| file.record.is_none() && file.lines > 0) {
        for file in job.files.iter_mut().filter(|file| file.record.is_some()) {
            file.worth_reading.clear();
        }
    }
    if rows(job).next().is_none() {
        return;
    }
    let ties = ties(job, ids, ran);
    for (fold, tie) in job.folds.iter_mut().zip(ties) {
        fold.tie = tie;
    }
    tie_openings(&mut job.folds);
    job.folds.retain(|fold| fold.tie.as_ref().is_none_or(|tie| tie.is_own() || is_known_trouble(fold)));
    for fold in job.folds.iter_mut().filter(|fold| fold.is_set_aside()) {
        forget_process(fold);
    }
}

/// One for each fold. The rows that an id or a pid ties come first, since they tell more of the job.
fn ties(job: &Job, ids: &mut Ids, ran: &[Ran]) -> Vec<Option<Tie>> {
    let mut known = Known::of(job, ran);
    let by_name = |fold: &Fold| known.by_name(fold.event.recorded.as_ref()?, ids).filter(Tie::is_own);
    let named: Vec<_> = job.folds.iter().map(by_name).collect();
    for (fold, tie) in job.folds.iter().zip(&named) {
        if let Some((row, tie)) = fold.event.recorded.as_ref().zip(tie.as_ref()) {
            known.learn(fold, row);
            let is_by_id = matches!(tie.bond, Bond::Own(Shared::Job(_), _));
            let own = ids.named_by(row).map(|known| known.id);
            // A job that it submitted does not lend it its id.
            if own.is_some() || !is_by_id {
                learn_ids(ids, fold, row, tie.confidence());
            }
            if is_known_trouble(fold) {
                ids.failed = own.max(ids.failed);
            }
        }
    }
    let has_log = has_log(job, ids);
    let of_scheduler = || rows(job).filter(|(_, row)| row.keeper != Keeper::Kernel);
    let is_listed = of_scheduler().any(|(_, row)| ids.named_by(row).is_some());
    let meant = if has_log { None } else { last_failed(job) };
    let is_of_meant = |row: &Recorded| meant.is_some_and(|meant| row.jobs.iter().any(|id| id.is(meant)));
    if !has_log {
        // The scheduler's record is then all that there is of the job.
        for (fold, row) in of_scheduler().filter(|(_, row)| is_of_meant(row)) {
            known.learn(fold, row);
            learn_ids(ids, fold, row, Confidence::Proven);
        }
    }
    let tie_of = |fold: &Fold, row: &Recorded| match (row.keeper, row.jobs.first().zip(meant)) {
        (Keeper::Kernel, _) if !has_log && meant.is_none() => Tie::of(Bond::Alone),
        (Keeper::Kernel, _) => known.of_kernel_row(row, fold.event.class(), ids),
        (_, Some((&named, meant))) if !is_of_meant(row) => {
            Tie::of(Bond::Other(vec![Mismatch::NotLast { named, meant }]))
        }
        _ if !has_log => Tie::of(Bond::Alone),
        _ => known.of_scheduler_row(row, ids, is_listed),
    };
    let settle = |(fold, tie): (&Fold, Option<Tie>)| match &fold.event.recorded {
        Some(row) => tie.or_else(|| Some(tie_of(fold, row))),
        None if is_listed => of_earlier_run(fold, ids),
        None => None,
    };
    job.folds.iter().zip(named).map(settle).collect()
}

/// A log that is appended to holds Slurm's messages to the runs before the one that was asked about.
fn of_earlier_run(fold: &Fold, ids: &Ids) -> Option<Tie> {
    let ours = ids.own.first().filter(|known| matches!(known.shown_by, ShownBy::Request))?.id;
    let named = JobId::parse(fold.event.fact("job")?)?;
    let is_earlier = named.number < ours.number && fold.event.rule.shows.contains(&Software::Slurm);
    is_earlier.then(|| Tie::of(Bond::Other(vec![Mismatch::Job { named, ours }])))
}

fn rows(job: &Job) -> impl Iterator<Item = (&Fold, &Recorded)> {
    job.folds.iter().filter_map(|fold| Some((fold, fold.event.recorded.as_deref()?)))
}

/// Whether a rule knows it, and it is no sign of progress or of an ending.
pub fn is_known_trouble(fold: &Fold) -> bool {
    fold.event.signs.is_none()
        && !matches!(fold.event.gist.nature, Nature::Context | Nature::Completed | Nature::Noise)
}

/// Whether there is anything to compare a record with. A few words around one in a paste are no log.
fn has_log(job: &Job, ids: &Ids) -> bool {
    let mut holds_rows = vec![false; job.files.len()];
    for (fold, _) in rows(job) {
        holds_rows[fold.last.file] = true;
    }
    let is_own_report = |fold: &Fold| {
        let tells_of_the_run = is_known_trouble(fold) || fold.event.gist.nature == Nature::Completed;
        fold.event.recorded.is_none() && job.files[fold.last.file].record.is_none() && tells_of_the_run
    };
    !ids.own.is_empty()
        || job
            .files
            .iter()
            .zip(holds_rows)
            .any(|(file, holds_rows)| file.record.is_none() && file.lines > 0 && !holds_rows)
        || job.folds.iter().any(is_own_report)
}

fn learn_ids(ids: &mut Ids, fold: &Fold, row: &Recorded, confidence: Confidence) {
    for id in &row.jobs {
        // PBS and LSF write a task in brackets.
        let in_brackets = id
            .task
            .filter(|_| !fold.event.rule.shows.contains(&Software::Slurm) && row.keeper != Keeper::Table);
        let text = in_brackets.map_or(id.to_string(), |task| format!("{}[{task}]", id.number));
        ids.add(&text, ShownBy::Line(fold.event.extent.span), confidence);
    }
}

/// Of the scheduler's jobs, the last that failed, or else the last.
fn last_failed(job: &Job) -> Option<JobId> {
    let open = rows(job).filter(|(_, row)| row.keeper != Keeper::Kernel);
    open.filter_map(|(fold, row)| Some((is_known_trouble(fold), *row.jobs.first()?))).max().map(|(_, id)| id)
}

/// The OOM killer's first line names only whoever asked for memory. It is about the same job as the kill below it.
fn tie_openings(folds: &mut [Fold]) {
    let mut kill: Option<(usize, Option<Tie>)> = None;
    for fold in folds.iter_mut().rev().filter(|fold| fold.event.class() == Class::OutOfMemory) {
        let Some(row) = fold.event.recorded.as_ref().filter(|row| row.keeper == Keeper::Kernel) else {
            continue;
        };
        let file = fold.event.extent.span.file;
        if row.pid.is_some() {
            kill = Some((file, fold.tie.clone()));
        } else if let Some((_, tie)) = kill.take().filter(|(of_kill, _)| *of_kill == file) {
            fold.tie = tie;
        }
    }
}

/// Another job's processes, hosts and libraries are not to be taken for this one's.
fn forget_process(fold: &mut Fold) {
    let event = &mut fold.event;
    (event.source, event.position, event.stacks) = Default::default();
    (fold.ranks, fold.labels, fold.rank_lines, fold.hosts) = Default::default();
    for process in &mut fold.processes {
        process.who = Who::default();
    }
}

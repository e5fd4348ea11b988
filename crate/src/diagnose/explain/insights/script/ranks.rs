//! A launch line that starts more ranks, or takes more CPUs, than the job has.

use super::{
    Asked, Called, Confidence, Launcher, Place, Remark, Resource, Scene, Scheduler, Setting, ignored,
};
use crate::diagnose::explain::failing::only;
use crate::report::Step;
use crate::text::counted;

pub const SHAPE: [Resource; 4] =
    [Resource::Tasks, Resource::TasksPerNode, Resource::Nodes, Resource::CpusPerTask];

pub fn remarks(scene: &Scene<'_>) -> Vec<Remark> {
    if !scene.is_about(Setting::Tasks) || scene.is_unknown(&SHAPE) {
        return Vec::new();
    }
    let unread = ignored::remarks(scene, &SHAPE, "tasks or CPUs", Setting::Tasks);
    let launches = scene.scripts.commands().filter(|it| it.is_work() && may_be_refused(scene, *it));
    unread.or_else(|| only(launches.filter_map(|called| oversized(scene, called)))).unwrap_or_default()
}

/// Whether the message can be about this command.
fn may_be_refused(scene: &Scene<'_>, called: Called<'_>) -> bool {
    let headline = &scene.subject.event().words.headline;
    let refused =
        headline.split_once("satisfy the ").and_then(|(_, rest)| rest.split(' ').next()?.parse::<u64>().ok());
    let started = called.command.launch().asked(&[Resource::Tasks]).and_then(|it| it.amount);
    let mut words = called.command.words.iter().map(|word| word.text());
    scene.subject.failing.is_none_or(|it| it.position == called.position)
        && (refused.is_none() || refused == started)
        && !words
            .any(|it| it.ends_with("-oversubscribe") || it.contains(":OVERSUBSCRIBE") || it == "--overcommit")
}

fn oversized(scene: &Scene<'_>, called: Called<'_>) -> Option<Vec<Remark>> {
    let (script, scheduler, launch) = (scene.script, scene.script.scheduler?, called.command.launch());
    let source = scene.directive(&[Resource::Tasks]).or_else(|| scene.directive(&[Resource::TasksPerNode]));
    // Whole nodes have as many slots as cores, and other schedulers' defaults vary.
    if source.is_none() && (scheduler != Scheduler::Slurm || script.asked(&[Resource::Exclusive]).is_some()) {
        return None;
    }
    let own = |resource| {
        let request = launch.asked(&[resource])?.clone();
        Some(Asked { place: Place::new(&called.file.document, request.line), request })
    };
    let (tasks, source_place) = (script.tasks()?, source.as_ref().map_or(scene.whole(), |it| it.place));
    let (cause, step, place) = match own(Resource::Tasks).filter(|it| it.request.amount > Some(tasks)) {
        Some(started) => {
            let ranks = started.request.amount?;
            let cause = format!(
                "{} starts {}, but the job has {}.",
                started.place,
                counted(ranks, "rank"),
                counted(tasks, "task")
            );
            (cause, more_tasks(scene, &started, ranks, scheduler)?, started.place)
        }
        None if launch.launcher == Some(Launcher::Srun) => {
            let (taken, given) = (own(Resource::CpusPerTask)?, script.count(Resource::CpusPerTask, 1)?);
            let ranks = own(Resource::Tasks).map_or(Some(tasks), |it| it.request.amount)?;
            let (cpus, wanted) = (tasks.checked_mul(given)?, ranks.checked_mul(taken.request.amount?)?);
            if wanted <= cpus {
                return None;
            }
            let each = taken.request.amount?;
            let edits = match scene.directive(&[Resource::CpusPerTask]) {
                Some(directive) => directive.changed_to(each),
                None => vec![scene.added(scheduler, &format!("--cpus-per-task={each}"))],
            };
            let cause = format!("{} takes {}, but the job has {cpus}.", taken.place, counted(wanted, "CPU"));
            let text =
                format!("Ask for {} for each task, or give `srun` a smaller `-c`.", counted(each, "CPU"));
            (cause, scene.whole().step(text, &edits), taken.place)
        }
        None => return None,
    };
    let cause = scene.claim("script-too-few-tasks", &cause, Confidence::Likely, &[place, source_place]);
    Some(vec![Remark::Settled(cause), Remark::Step(step), Remark::Done(Setting::Tasks)])
}

fn more_tasks(scene: &Scene<'_>, started: &Asked<'_>, ranks: u64, scheduler: Scheduler) -> Option<Step> {
    let tasks = scene.script.tasks()?;
    if scheduler != Scheduler::Slurm || scene.script.asked(&[Resource::TasksPerNode]).is_some() {
        let text = format!("Start only {}, or ask {} for {ranks}.", counted(tasks, "rank"), scheduler.name());
        return Some(started.place.step(text, &started.changed_to(tasks)));
    }
    let mut edits = match scene.directive(&[Resource::Tasks]) {
        Some(directive) => directive.changed_to(ranks),
        None => vec![scene.added(scheduler, &format!("--ntasks={ranks}"))],
    };
    let mut text =
        format!("Ask for {ranks} tasks with `--ntasks`, or start only {}.", counted(tasks, "rank"));
    // The CPUs were there, but were asked for as one task's threads.
    if let Some(cpus) = scene.directive(&[Resource::CpusPerTask])
        && let Some(total) = cpus.request.amount.map(|each| each.saturating_mul(tasks))
        && total >= ranks
        && !has_more_threads(scene, total / ranks)
    {
        edits.extend(cpus.changed_to(total / ranks));
        text = format!("Ask for {ranks} tasks with `--ntasks`: `--cpus-per-task` is for one rank's threads.");
    }
    Some(scene.whole().step(text, &edits))
}

/// Whether the script gives each rank more OpenMP threads than `cpus`.
fn has_more_threads(scene: &Scene<'_>, cpus: u64) -> bool {
    let mut assignments = scene.scripts.commands().flat_map(|it| &it.command.assignments);
    assignments.any(|it| {
        it.name == "OMP_NUM_THREADS" && it.value().and_then(|value| value.parse().ok()) > Some(cpus)
    })
}

//! Why a program saw no GPU, or too few for its ranks.

use super::{Asked, Confidence, Edit, Place, Remark, Resource, Scene, Scheduler, Setting, ignored, ranks};
use crate::knowledge::Condition;
use crate::read::script::Launcher;
use crate::report::Step;
use crate::text::{base_name, code, counted};

const GPUS: [Resource; 3] = [Resource::Gpus, Resource::GpusPerNode, Resource::GpusPerTask];
const VISIBLE: [&str; 3] = ["CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"];

pub fn remarks(scene: &Scene<'_>) -> Vec<Remark> {
    let found = if scene.is_about(Setting::GpuCount) {
        too_many_ranks(scene)
    } else if scene.is_about(Setting::Gpus) {
        let unread = ignored::remarks(scene, &GPUS, "GPUs", Setting::Gpus);
        unread.or_else(|| hidden(scene)).or_else(|| none_asked(scene)).or_else(|| left_outside(scene))
    } else {
        None
    };
    found.unwrap_or_default()
}

fn settled(scene: &Scene<'_>, id: &str, cause: &str, places: &[Place<'_>], step: Step) -> Vec<Remark> {
    let cause = scene.claim(id, cause, Confidence::Likely, places);
    vec![
        Remark::Settled(cause),
        Remark::Step(step),
        Remark::Done(Setting::Gpus),
        Remark::Done(Setting::GpuCount),
    ]
}

fn none_asked(scene: &Scene<'_>) -> Option<Vec<Remark>> {
    let (scheduler, place) = (scene.script.scheduler?, scene.whole());
    // Whole nodes may come with their GPUs.
    let has_whole_nodes = scene.script.asked(&[Resource::Exclusive]).is_some()
        || (scheduler == Scheduler::Lsf && scene.script.asked(&[Resource::Nodes]).is_some());
    if has_whole_nodes || scene.script.asked(&GPUS).is_some() || scene.is_unknown(&GPUS) {
        return None;
    }
    let step = match scheduler {
        Scheduler::Slurm => place.step(
            "Ask for one with `--gres=gpu:1`, in a partition that has GPUs.",
            &[scene.added(scheduler, "--gres=gpu:1")],
        ),
        Scheduler::Pbs => {
            // Many of its sites give out whole nodes, or have a resource of their own for GPUs.
            let cause = format!("{place} asks for no GPU, so the job may have had none.");
            let text = "Unless the queue's nodes come with GPUs, ask for one in the `-l` request: `ngpus=1`, or in Torque `gpus=1`.";
            return Some(vec![
                Remark::Hint(scene.claim("script-no-gpu", &cause, Confidence::Possible, &[place])),
                Remark::Step(place.step(text, &[])),
            ]);
        }
        Scheduler::Lsf => place.step("Ask for one with `-gpu num=1`, in a queue that has GPUs.", &[]),
    };
    Some(settled(
        scene,
        "script-no-gpu",
        &format!("{place} asks for no GPU, so the job had none, unless one was asked for on submission."),
        &[place],
        step,
    ))
}

/// The job's GPUs on each node.
fn per_node(scene: &Scene<'_>) -> Option<u64> {
    let request = scene.script.asked(&GPUS)?;
    let is_on_one_node = scene.script.count(Resource::Nodes, 1) == Some(1);
    match request.resource {
        _ if scene.is_unknown(&GPUS) => None,
        Resource::GpusPerNode => request.amount,
        Resource::Gpus if is_on_one_node => request.amount,
        _ => None,
    }
}

fn hidden(scene: &Scene<'_>) -> Option<Vec<Remark>> {
    let setters = scene.before().filter(|it| it.command.only_assigns()).chain(scene.subject.failing);
    let (called, assignment) = setters.rev().find_map(|called| {
        Some((called, called.command.assignments.iter().rfind(|it| VISIBLE.contains(&it.name.as_str()))?))
    })?;
    let mut unsets =
        scene.before().filter(|it| it.position > called.position && it.command.name() == Some("unset"));
    if unsets.any(|it| it.command.names(&assignment.name)) {
        return None;
    }
    let first = assignment.value()?.split(',').next()?;
    let (place, name) = (Place::of(called), code(&assignment.name));
    let cause = match first.parse::<u64>() {
        _ if matches!(first, "" | "-1") => format!("{place} hides every GPU with {name}."),
        Ok(index) if index >= per_node(scene)? => format!(
            "{place} picks GPU {index} with {name}, but the job has {} on each node, usually numbered from 0.",
            counted(per_node(scene)?, "GPU")
        ),
        _ => return None,
    };
    let command = called.command;
    let is_all_of_line = command.is_alone() && command.only_assigns() && command.assignments.len() == 1;
    let edits = Vec::from_iter(is_all_of_line.then_some(Edit::Remove(command.first_line)));
    let step = place.step(format!("Do not set {name}: the scheduler sets it to the job's GPUs."), &edits);
    Some(settled(scene, "script-gpus-hidden", &cause, &[place], step))
}

/// Apptainer passes no GPU driver in unless it is told to.
fn left_outside(scene: &Scene<'_>) -> Option<Vec<Remark>> {
    let called = scene.subject.failing?;
    let [runtime, verb, rest @ ..] = called.command.launch().program else { return None };
    let is_container = matches!(base_name(runtime.text()), "apptainer" | "singularity");
    let may_pass_them = |text: &str| {
        text.starts_with("--nv") || text == "--rocm" || text.trim_start_matches('"').starts_with('$')
    };
    let mut assignments = scene.before().flat_map(|it| &it.command.assignments);
    if !is_container
        || !matches!(verb.text(), "exec" | "run")
        || rest.iter().any(|word| may_pass_them(word.text()))
        || assignments.any(|it| it.name.ends_with("_NV") || it.name.ends_with("_ROCM"))
    {
        return None;
    }
    let flag = if scene.subject.is(Condition::Amd) { "--rocm" } else { "--nv" };
    let place = Place::of(called);
    let edits = Vec::from_iter(
        verb.spot("", verb.text()).map(|at| Edit::Replace(at, format!("{} {flag}", verb.text()))),
    );
    let cause = format!(
        "{place} starts the container without `{flag}`, so the GPU's driver is not in it, unless the site always passes it in."
    );
    Some(settled(
        scene,
        "script-container-gpu",
        &cause,
        &[place],
        place.step(format!("Add `{flag}` on {place}."), &edits),
    ))
}

fn too_many_ranks(scene: &Scene<'_>) -> Option<Vec<Remark>> {
    if scene.is_unknown(&ranks::SHAPE) {
        return None;
    }
    let (gpus, granted) = (per_node(scene)?, scene.directive(&GPUS)?.place);
    let mut launches =
        scene.scripts.commands().filter(|it| it.is_work() && it.command.launch().launcher.is_some());
    let called = scene.subject.failing.or_else(|| launches.next_back())?;
    let launch = called.command.launch();
    let is_on_one_node = scene.script.count(Resource::Nodes, 0) == Some(1)
        || (scene.script.asked(&[Resource::Nodes]).is_none()
            && scene.script.asked(&[Resource::Gpus]).is_some());
    let counts: &[_] =
        if is_on_one_node { &[Resource::Tasks, Resource::TasksPerNode] } else { &[Resource::TasksPerNode] };
    let started = match (launch.launcher?, launch.asked(counts)) {
        (_, Some(request)) => {
            Asked { request: request.clone(), place: Place::new(&called.file.document, request.line) }
        }
        (Launcher::Srun | Launcher::Mpi, None) if launch.asked(&[Resource::Tasks]).is_none() => {
            scene.directive(counts)?
        }
        _ => return None,
    };
    let (ranks, place) = (started.request.amount.filter(|ranks| *ranks > gpus && gpus > 0)?, started.place);
    let cause = format!(
        "{place} starts {ranks} ranks on a node, but {granted} asks for {} there.",
        counted(gpus, "GPU")
    );
    let text = format!("Start only {} on each node, or ask for {ranks} GPUs.", counted(gpus, "rank"));
    Some(settled(
        scene,
        "script-too-few-gpus",
        &cause,
        &[place, granted],
        place.step(text, &started.changed_to(gpus)),
    ))
}

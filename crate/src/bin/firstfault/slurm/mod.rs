//! `--job`: asks Slurm for a job's output files, script and record. It only reads, and writes nothing to disk.
//!
//! [`scontrol`] knows a job until a few minutes after its end. [`sacct`] knows it for good, but knows less, and only
//! where the cluster keeps accounts. Each gives [`Task`]s, whose files [`output`] and [`script`] then find.

mod array;
mod id;
mod options;
mod output;
mod pattern;
mod sacct;
mod scontrol;
mod script;
mod task;
mod time;
mod tool;

use std::path::PathBuf;

use id::JobId;
use script::Script;
use task::Task;
use tool::Failure;

/// What is to be diagnosed together.
#[derive(Default)]
pub struct Asked {
    /// The output files, and the script if Slurm has no copy of it.
    pub paths: Vec<PathBuf>,
    /// The record and Slurm's copy of the script, each with its name.
    pub texts: Vec<(String, Vec<u8>)>,
    /// Sentences on what could not be had, or was guessed.
    pub warnings: Vec<String>,
    /// The job's ids, of which a task of an array has two. There are none if several tasks were read.
    pub ids: Vec<String>,
    /// What a reply must say first, if the output is gone or may be another job's.
    pub caveat: &'static str,
}

/// Gathers what Slurm knows of `job`, an id as the user typed it. The error is a message for that user.
pub fn ask(job: &str) -> Result<Asked, String> {
    let id = JobId::parse(job)?;
    let (current, accounted) = (scontrol::tasks(id), sacct::tasks(id));
    let mut asked = Asked::default();
    let known = join(current.as_deref().unwrap_or_default(), accounted.as_deref().unwrap_or_default());
    if known.is_empty() {
        return Err(why_unknown(id, current.err(), accounted.err()));
    }
    if let Err(failure) = &current {
        asked.warnings.push(format!("Only sacct was of use: {failure}."));
    }
    if known.iter().all(Task::awaits_first_run) {
        let reason = known[0].reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
        return Err(format!("job {id} is still pending{reason}, so there is nothing to diagnose yet"));
    }
    let is_whole_array =
        id.index.is_none() && known.iter().any(|task| task.id.job == id.job && task.id != id);
    if is_whole_array && accounted.is_err() {
        asked
            .warnings
            .push(format!("Without sacct, tasks of array {id} that ended a while ago are left out."));
    }

    let tasks = array::choose(known, &mut asked.warnings);
    let script = Script::of(&tasks[0]);
    output::find(&tasks, script.as_ref(), &mut asked);
    match script {
        Some(script) => script.add_to(&tasks[0], &mut asked),
        None if tasks[0].is_batch => asked
            .warnings
            .push(format!("The script of job {id} was not found, and Slurm gave no copy of it.")),
        None => {}
    }
    if let [only] = &tasks[..] {
        asked.ids = vec![only.id.to_string(), only.number.to_string()];
    }
    let id = if let [only] = &tasks[..] { only.id } else { id };
    add_record(id, &tasks, accounted.as_deref().unwrap_or_default(), &mut asked);
    if tasks.iter().any(Task::is_unfinished) {
        asked.warnings.push(format!("Job {id} has not ended. This is its output so far."));
    }
    Ok(asked)
}

/// The controller's word on a task is the newer, but it forgets an array's tasks one by one.
fn join(current: &[Task], accounted: &[Task]) -> Vec<Task> {
    let mut tasks = [current, accounted].concat();
    // The sort is stable, so the controller's comes first and is kept.
    tasks.sort_by_key(|task| task.id);
    tasks.dedup_by_key(|task| task.id);
    tasks
}

fn why_unknown(id: JobId, scontrol: Option<Failure>, sacct: Option<Failure>) -> String {
    let instead = "Give the job's folder or output file instead.";
    match (scontrol, sacct) {
        (Some(Failure::Absent(_)), Some(Failure::Absent(_))) => {
            format!(
                "--job needs Slurm's scontrol or sacct, as on a login node, and neither is on PATH. {instead}"
            )
        }
        (None, None) => format!(
            "Slurm knows no job {id}, or does not show it to you. `sacct -X -S now-7days` lists your recent jobs."
        ),
        (None, Some(sacct)) => {
            format!(
                "scontrol knows no job {id} (it forgets a job soon after its end), and {sacct}. {instead}"
            )
        }
        (Some(scontrol), None) => format!("sacct knows no job {id}, and {scontrol}. {instead}"),
        (Some(scontrol), Some(sacct)) => {
            format!("cannot ask about job {id}: {scontrol}, and {sacct}. {instead}")
        }
    }
}

/// sacct's record is the better, since it has each step and its memory. But it can be late to hear of a job's end.
fn add_record(id: JobId, tasks: &[Task], accounted: &[Task], asked: &mut Asked) {
    let is_up_to_date = |task: &Task| {
        let found = accounted.iter().find(|other| other.id == task.id);
        found.is_some_and(|other| task.is_unfinished() || !other.is_unfinished())
    };
    let (name, record) = if tasks.iter().all(is_up_to_date) {
        ("sacct output", sacct::record(id))
    } else {
        ("scontrol output", scontrol::record(id))
    };
    match record {
        Ok(text) => asked.texts.push((name.to_owned(), text)),
        Err(failure) => asked.warnings.push(format!("The job's record is missing: {failure}.")),
    }
}

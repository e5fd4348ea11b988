//! Chooses which of an array's tasks to read.

use super::task::Task;

const LISTED_TASKS: usize = 10;

/// The first task that failed, since each is a run of its own. If none did, a script may have hidden a failure, so
/// all that have started are read.
pub fn choose(mut tasks: Vec<Task>, warnings: &mut Vec<String>) -> Vec<Task> {
    if tasks.len() == 1 {
        return tasks;
    }
    let array = tasks[0].id.job;
    // People cancel the rest when they see one task fail.
    let is_cancelled = |task: &Task| task.state == "CANCELLED";
    let failed: Vec<_> = tasks.iter().filter(|task| task.has_failed() && task.has_run()).collect();
    let Some(&chosen) = failed.iter().min_by_key(|task| is_cancelled(task)) else {
        if tasks.iter().any(Task::has_run) {
            tasks.retain(Task::has_run);
            warnings.push(format!(
                "Job {array} is an array, and Slurm saw no task fail. Each that has started was read."
            ));
        } else {
            tasks.truncate(1);
        }
        return tasks;
    };
    let others: Vec<_> = failed.iter().filter(|task| task.id != chosen.id).collect();
    let mut listed: Vec<_> =
        others.iter().take(LISTED_TASKS).map(|task| format!("{} ({})", task.id, task.state)).collect();
    if others.len() > LISTED_TASKS {
        listed.push(format!("and {} more", others.len() - LISTED_TASKS));
    }
    warnings.push(if listed.is_empty() {
        format!("Job {array} is an array. This is task {}, the only one that Slurm saw fail.", chosen.id)
    } else {
        format!(
            "Job {array} is an array. This is task {}; give --job another that failed: {}.",
            chosen.id,
            listed.join(", ")
        )
    });
    vec![chosen.clone()]
}

//! What `scontrol` and `sacct` say of a job, in one form.

use std::path::PathBuf;

use super::id::JobId;

/// A job, or one task of an array. Times are in seconds since 1970.
#[derive(Clone, Default)]
pub struct Task {
    /// Tasks of an array that Slurm has not yet made are one entry, with no index.
    pub id: JobId,
    /// What `%j` stands for. Each task of an array has its own.
    pub number: u32,
    pub name: String,
    pub user: String,
    /// Such as `FAILED`.
    pub state: String,
    /// Why it is pending.
    pub reason: Option<String>,
    pub was_requeued: bool,
    /// It was submitted with `sbatch`, as far as is known, and not `srun` or `salloc`.
    pub is_batch: bool,
    /// The controller still knows it.
    pub is_current: bool,
    /// The node that ran the script.
    pub host: Option<String>,
    pub submitted: Option<u64>,
    pub started: Option<u64>,
    pub ended: Option<u64>,
    pub folder: PathBuf,
    /// A path, or a pattern for one.
    pub stdout: Option<String>,
    pub stderr: Option<String>,
    /// The script's path and its arguments, from `scontrol`.
    pub command: Option<String>,
    /// The `sbatch` command, from `sacct`.
    pub submit_line: Option<String>,
}

impl Task {
    pub fn awaits_first_run(&self) -> bool {
        self.state == "PENDING" && !self.was_requeued
    }

    pub fn has_run(&self) -> bool {
        self.host.is_some() || self.was_requeued
    }

    pub fn is_unfinished(&self) -> bool {
        let states = ["PENDING", "CONFIGURING", "RUNNING", "SUSPENDED", "STOPPED", "RESIZING", "COMPLETING"];
        states.contains(&self.state.as_str()) || self.state.starts_with("REQUEUE")
    }

    pub fn has_failed(&self) -> bool {
        !self.is_unfinished() && self.state != "COMPLETED"
    }
}

/// A field's text, unless it is one of Slurm's ways to say that there is none.
pub fn given(field: &str) -> Option<String> {
    if matches!(field, "" | "(null)" | "None" | "None assigned") { None } else { Some(field.to_owned()) }
}

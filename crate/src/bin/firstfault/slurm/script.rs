//! Finds the job's script. Slurm's copy is preferred, since the file may have been edited after the failure.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::options::{self, Options};
use super::task::Task;
use super::time::{is_later, modified};
use super::{Asked, sacct, scontrol};

/// Slurm's default `max_script_size`.
const LONGEST_SCRIPT: u64 = 4 << 20;

pub enum Script {
    Stored { text: Vec<u8>, path: Option<PathBuf> },
    OnDisk(PathBuf),
}

impl Script {
    pub fn of(task: &Task) -> Option<Self> {
        if !task.is_batch {
            return None;
        }
        let path = match (&task.command, &task.submit_line) {
            (Some(command), _) => options::script_among(&Vec::from_iter(command.split(' ')), &task.folder),
            (None, Some(line)) => Options::of_command(line, &task.folder).script,
            // A job is named after its script, unless it was given a name.
            (None, None) => options::script_among(&[&task.name], &task.folder),
        };
        let stored = if task.is_current { scontrol::script(task) } else { None };
        match stored.or_else(|| sacct::script(task)) {
            Some(text) => Some(Self::Stored { text, path }),
            None => path.map(Self::OnDisk),
        }
    }

    pub fn options(&self) -> Options {
        match self {
            Self::Stored { text, .. } => Options::of_script(text),
            Self::OnDisk(path) => Options::of_script(&read(path)),
        }
    }

    pub fn add_to(self, task: &Task, asked: &mut Asked) {
        match self {
            Self::Stored { text, path: None } => asked.texts.push(("job script".to_owned(), text)),
            Self::Stored { text, path: Some(path) } => {
                if read(&path).trim_ascii_end() != text.trim_ascii_end() {
                    asked.warnings.push(format!(
                        "{} has changed since the job was submitted. Slurm's copy, which is what ran, was read instead.",
                        path.display()
                    ));
                }
                asked.texts.push((path.to_string_lossy().into_owned(), text));
            }
            Self::OnDisk(path) => {
                if is_later(modified(&path), task.submitted) {
                    asked.warnings.push(format!(
                        "{} has changed since the job was submitted, and Slurm gave no copy of what ran.",
                        path.display()
                    ));
                }
                asked.paths.push(path);
            }
        }
    }
}

fn read(path: &Path) -> Vec<u8> {
    let mut text = Vec::new();
    // Reading the file in earnest reports any error.
    _ = File::open(path).and_then(|file| file.take(LONGEST_SCRIPT).read_to_end(&mut text));
    text
}

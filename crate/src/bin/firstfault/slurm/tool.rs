//! Runs one of Slurm's commands, without a shell.

use std::process::Command;
use std::{fmt, io};

/// Why a command gave no answer.
pub enum Failure {
    Absent(&'static str),
    Refused { tool: &'static str, words: String },
}

/// How times are printed, whatever the user's own `SLURM_TIME_FORMAT` is.
#[derive(Clone, Copy)]
pub enum Times {
    Dates,
    /// Since 1970, which can be compared with a file's time without knowing the time zone.
    Seconds,
}

/// What the command printed, if it succeeded.
pub fn run(tool: &'static str, arguments: &[&str], times: Times) -> Result<Vec<u8>, Failure> {
    let format = match times {
        Times::Dates => "standard",
        Times::Seconds => "%s",
    };
    let mut command = Command::new(tool);
    command.args(arguments).env("SLURM_TIME_FORMAT", format).env_remove("SACCT_FORMAT");
    let output = command.output().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => Failure::Absent(tool),
        _ => Failure::Refused { tool, words: error.to_string() },
    })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    // Some refusals are on standard output, such as `Job 4411_9 not found` before Slurm 26.05.
    let words = last_line(&output.stderr).or_else(|| last_line(&output.stdout));
    Err(Failure::Refused { tool, words: words.unwrap_or_else(|| output.status.to_string()) })
}

fn last_line(bytes: &[u8]) -> Option<String> {
    String::from_utf8_lossy(bytes).trim().lines().next_back().map(str::to_owned)
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Absent(tool) => write!(formatter, "{tool} is not on PATH"),
            Self::Refused { tool, words } => write!(formatter, "{tool} failed with \"{words}\""),
        }
    }
}

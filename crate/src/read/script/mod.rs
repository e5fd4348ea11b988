//! Reads a job script into facts: what it asks its scheduler for, and the commands that it runs.
//!
//! `shell` splits the text into [`Command`]s, and `directives` finds the [`Request`]s in its comments. A command
//! knows its own [`Launch`], [`Limit`]s and modules. A [`Mention`] is a log's line that names a script's.

mod amounts;
mod command;
mod directives;
mod launch;
mod mention;
mod request;
mod shell;
#[cfg(test)]
mod tests;
mod word;

pub use command::{Cap, Command, Heap, Joint, Limit};
pub use launch::Launcher;
pub use mention::Mention;
pub use request::{Hearing, Request, Resource, Scheduler};
pub use word::{Spot, Word};

use crate::text::base_name;

/// The language that a script's first line asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shell {
    Bash,
    /// `sh` or one of its kin, or none at all.
    Posix,
    /// Such as `csh` or Python. Only its directives are read.
    Other,
}

/// What one script says.
#[derive(Debug)]
pub struct Script {
    pub shell: Shell,
    /// Whose directives it has.
    pub scheduler: Option<Scheduler>,
    /// In order, those that the scheduler passes over included.
    pub requests: Vec<Request>,
    /// The lines of the directives that stand below the first command.
    pub late_lines: Vec<u64>,
    /// The line after which another directive would be read. It is 0 at the very top.
    pub header_end: u64,
    pub commands: Vec<Command>,
    /// Whether `set -e`, a trap on `ERR` or the first line makes it stop at an error.
    pub stops_at_errors: bool,
    /// Whether it has `&`, `parallel` or `xargs`, so that its programs may share the job's memory.
    pub runs_in_parallel: bool,
    /// Whether its requests are for several parts of one job, and so do not add up as usual.
    pub is_heterogeneous: bool,
    pub has_crlf: bool,
}

impl Script {
    pub fn read(text: &str) -> Self {
        let first_line: Vec<_> = match text.lines().next().and_then(|line| line.strip_prefix("#!")) {
            Some(line) => line.split_whitespace().map(base_name).filter(|word| *word != "env").collect(),
            None => Vec::new(),
        };
        let shell = match first_line.first().copied() {
            Some("bash") => Shell::Bash,
            None | Some("sh" | "dash" | "ksh" | "zsh") => Shell::Posix,
            Some(_) => Shell::Other,
        };
        let shell::Parsed { mut commands, comments, forks } = shell::parse(text, 0..text.len(), 1);
        if shell == Shell::Other {
            commands.clear();
        }
        let directives::Header { scheduler, requests, late_lines, end } = directives::read(text, &comments);
        Self {
            shell,
            scheduler,
            requests,
            late_lines,
            header_end: end,
            stops_at_errors: first_line.iter().any(|word| command::is_errexit(word))
                || commands.iter().any(Command::sets_errexit),
            runs_in_parallel: forks || commands.iter().any(|it| it.names("parallel") || it.names("xargs")),
            is_heterogeneous: comments.iter().any(|it| directives::starts_component(&text[it.range.clone()])),
            commands,
            has_crlf: text.contains("\r\n"),
        }
    }

    /// The requests that the scheduler reads.
    pub fn heeded(&self) -> impl DoubleEndedIterator<Item = &Request> {
        self.requests.iter().filter(|request| request.hearing == Hearing::Heeded)
    }

    /// The last of them for one of `resources`, which is the one that counts.
    pub fn asked(&self, resources: &[Resource]) -> Option<&Request> {
        self.heeded().rfind(|request| resources.contains(&request.resource))
    }

    /// How many of `resource` it asks for, or else `default`. `None` if the number cannot be read.
    pub fn count(&self, resource: Resource, default: u64) -> Option<u64> {
        self.asked(&[resource]).map_or(Some(default), |request| request.amount)
    }

    /// How many tasks the job has in all.
    pub fn tasks(&self) -> Option<u64> {
        if let Some(request) = self.asked(&[Resource::Tasks]) {
            return request.amount;
        }
        self.count(Resource::Nodes, 1)?.checked_mul(self.count(Resource::TasksPerNode, 1)?)
    }
}

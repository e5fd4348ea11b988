//! The script that this job ran, with the helpers that it calls.
//!
//! `choice` picks it out from the job's documents. [`Scripts`] then lists the commands in the order of the run.

mod choice;
mod output_name;

use super::{Document, Job};
use crate::limits;
use crate::read::script::{Command, Resource, Script};
use crate::report::FileRole;
use crate::text::base_name;

pub struct ScriptFile {
    pub document: Document,
    pub script: Script,
    /// Whether it runs in the job script's own shell, so that what it sets lasts.
    pub shares_shell: bool,
}

pub struct Scripts {
    /// The job script, then its helpers.
    pub files: Vec<ScriptFile>,
    /// Whether the log names a program that the job script does not seem to run.
    pub is_doubtful: bool,
    /// What another script's `sbatch` line asks for it, which overrules its directives.
    pub overruled: Vec<Resource>,
    order: Vec<Entry>,
}

struct Entry {
    file: usize,
    command: usize,
    is_call: bool,
}

/// A command in its place in the run.
#[derive(Clone, Copy)]
pub struct Called<'a> {
    pub file: &'a ScriptFile,
    pub command: &'a Command,
    /// It is greater for a later command.
    pub position: usize,
    /// Whether it only starts a helper, whose commands follow.
    pub is_call: bool,
}

impl Called<'_> {
    pub fn is_work(&self) -> bool {
        !self.is_call && self.command.is_work()
    }

    pub fn is_in(&self, file: &ScriptFile) -> bool {
        std::ptr::eq(self.file, file)
    }
}

impl Scripts {
    /// `None` if the job has no script, or it is unclear which.
    pub fn of(job: &Job) -> Option<Self> {
        let is_script = |it: &&Document| it.role == FileRole::Script && it.text.len() <= limits::SCRIPT_BYTES;
        let all: Vec<_> = job.documents.iter().filter(is_script).collect();
        let choice::Choice { document, is_doubtful } = choice::of(job, &all)?;
        let overruled = asked_on_submission(document.base_name(), &all);
        let mut scripts = Self { files: Vec::new(), is_doubtful, overruled, order: Vec::new() };
        scripts.add(document, true, &all);
        Some(scripts)
    }

    pub fn main(&self) -> &ScriptFile {
        &self.files[0]
    }

    pub fn commands(&self) -> impl DoubleEndedIterator<Item = Called<'_>> + Clone {
        self.order.iter().enumerate().map(|(position, &Entry { file, command, is_call })| {
            let file = &self.files[file];
            Called { file, command: &file.script.commands[command], position, is_call }
        })
    }

    fn add(&mut self, document: &Document, shares_shell: bool, all: &[&Document]) {
        let (file, script) = (self.files.len(), Script::read(&document.text));
        let mut calls = Vec::new();
        let mut looked_up = 0;
        for command in &script.commands {
            let path = if looked_up < limits::HELPER_CALLS { script_run_by(command) } else { None };
            looked_up += usize::from(path.is_some());
            calls.push((path.and_then(|path| helper(path, document, all)), command.sources()));
        }
        self.files.push(ScriptFile { document: document.clone(), script, shares_shell });
        for (command, (helper, is_sourced)) in calls.into_iter().enumerate() {
            self.order.push(Entry { file, command, is_call: helper.is_some() });
            if let Some(helper) = helper
                && self.files.len() <= limits::HELPER_SCRIPTS
                && self.files.iter().all(|known| known.document.name != helper.name)
            {
                self.add(helper, shares_shell && is_sourced, all);
            }
        }
    }
}

fn asked_on_submission(name: &str, all: &[&Document]) -> Vec<Resource> {
    let mut resources = Vec::new();
    for document in all.iter().filter(|it| it.text.contains("sbatch") && it.text.contains(name)) {
        // The reader does not look into `ID=$(sbatch …)`.
        for command in Script::read(&document.text.replace("$(sbatch", ";sbatch")).commands {
            resources.append(&mut command.submits(name));
        }
    }
    resources
}

/// The path that the command runs or sources, if it may be a script's.
fn script_run_by(command: &Command) -> Option<&str> {
    let mut words = command.launch().program.iter().map(|word| word.text());
    let first = words.next()?;
    if matches!(base_name(first), "source" | "." | "bash" | "sh") {
        return words.find(|word| !word.starts_with('-'));
    }
    (first.contains('/') || first.ends_with(".sh")).then_some(first)
}

/// The only script of that name, or else the one in the caller's folder.
fn helper<'a>(path: &str, caller: &Document, all: &[&'a Document]) -> Option<&'a Document> {
    let named: Vec<_> = all.iter().copied().filter(|it| it.base_name() == base_name(path)).collect();
    match named[..] {
        [only] => Some(only),
        _ => named.into_iter().find(|it| it.folder() == caller.folder()),
    }
}

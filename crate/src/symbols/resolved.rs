//! All of a job's stacks, looked up once, so that the diagnosis reads no file and changes no binary.

use std::collections::BTreeSet;

use compact_str::CompactString;

use super::binary::stem;
use super::{Doubts, Symbols};
use crate::job::Job;
use crate::read::stack::{RawStack, interrupted};
use crate::report::{Location, Span};

/// What the binaries add to a job.
#[derive(Default)]
pub struct Resolved {
    /// By fold. Empty if there are no binaries.
    stacks: Vec<Vec<RawStack>>,
    /// The stems of the names of the binaries that are the right build, and have debug information.
    with_lines: BTreeSet<String>,
    /// The frames whose lines are from a binary that no build id confirms, and its name.
    unconfirmed: Vec<(Span, CompactString)>,
    pub warnings: Vec<String>,
}

impl Resolved {
    /// The stacks of the job's fold with this index.
    pub fn stacks_of<'a>(&'a self, fold: usize, job: &'a Job) -> &'a [RawStack] {
        self.stacks.get(fold).unwrap_or(&job.folds[fold].event.stacks.all)
    }

    /// The binary that gave `place` its line, if nothing proves that to be the build that ran.
    pub fn unconfirmed_source_of(&self, place: &Location) -> Option<&str> {
        place.line?;
        let (_, binary) = self.unconfirmed.iter().find(|(frame, _)| Some(*frame) == place.evidence)?;
        Some(binary)
    }

    /// Whether the right build of `module` has been given, with debug information.
    pub fn has_lines_of(&self, module: &str) -> bool {
        self.with_lines.contains(stem(module))
    }
}

impl Symbols {
    pub fn resolve_job(&self, job: &Job) -> Resolved {
        let mut resolved = Resolved::default();
        if !self.binaries().is_empty() {
            // Any one stack may show a binary to be another build, so it meets them all before one relies on it.
            self.resolve_folds(job);
            resolved = self.resolve_folds(job);
        }
        resolved.warnings.extend(self.warnings());
        for binary in self.binaries().iter() {
            let served = binary.names.iter().filter(|name| binary.has_served_as(name));
            resolved.with_lines.extend(served.map(|name| stem(name).to_owned()));
        }
        resolved
    }

    fn resolve_folds(&self, job: &Job) -> Resolved {
        let (mut resolved, mut doubts) = (Resolved::default(), Doubts::default());
        for fold in &job.folds {
            let (event, map) = (&fold.event, job.map_of(fold).map(|mapped| mapped.map));
            let resolve = |raw: &RawStack| {
                self.resolve(raw, interrupted(&raw.frames, event.is_after_signal()), map, &mut doubts)
            };
            resolved.stacks.push(event.stacks.all.iter().map(resolve).collect());
            for (line, binary) in doubts.unconfirmed.drain(..) {
                resolved.unconfirmed.push((Span::line(event.extent.span.file, line), binary));
            }
        }
        Resolved { warnings: doubts.warnings, ..resolved }
    }
}

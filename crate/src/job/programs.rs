//! Which packs' programs the job ran, and so which of their entries explain its messages.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{File, Fold, Job};
use crate::knowledge::{Breadth, Knowledge, Program, Rule, Scope};
use crate::limits;
use crate::read::entries;
use crate::report::Span;
use crate::text::{Order, base_name};

/// A program that the job ran.
pub struct Ran {
    pub program: Arc<Program>,
    /// The line that shows it, unless only a file's name does.
    pub shown_at: Option<Span>,
    pub last_shown_at: Option<Span>,
}

#[derive(Clone, Copy)]
struct Seen {
    first: Span,
    last: Span,
}

/// The first line that shows each name.
type Sightings<'a> = BTreeMap<&'a str, Span>;

/// The names in a job's reports that may give a program away.
#[derive(Default)]
struct Names<'a> {
    /// By their pack and their id, which a group may choose freely.
    rules: BTreeMap<(Option<usize>, &'a str), Seen>,
    binaries: Sightings<'a>,
    sources: Sightings<'a>,
}

pub fn detect(job: &Job, knowledge: &Knowledge) -> Vec<Ran> {
    let names = Names::of(job);
    let mut ran = Vec::new();
    for program in &knowledge.programs {
        let lines = names.lines_showing(program);
        let (shown_at, last_shown_at) =
            (lines.first().map(|it| it.first), lines.iter().map(|it| it.last).max());
        let is_its_log =
            |file: &File| program.detection.files.iter().any(|it| it.is_match(base_name(&file.name)));
        if shown_at.is_some() || job.files.iter().any(is_its_log) {
            ran.push(Ran { program: program.clone(), shown_at, last_shown_at });
        }
    }
    ran
}

pub fn apply_entries(job: &mut Job, ran: &[Ran], knowledge: &Knowledge) {
    let owner_of = |rule: &Rule| ran.iter().find(|it| Some(it.program.pack) == rule.pack);
    let rules = || knowledge.rules.iter();
    let own: Vec<_> =
        rules().filter(|rule| rule.matcher.scope == Scope::OwnProgram && owner_of(rule).is_some()).collect();
    // An envelope's message has met these already. A passage has not, nor have the later lines of a cut report.
    let unmistakable = rules()
        .filter(|rule| rule.matcher.scope == Scope::AnyMessage && rule.matcher.breadth == Breadth::Exact);
    let for_passages: Vec<_> =
        own.iter().copied().chain(unmistakable.filter(|rule| rule.pack.is_some())).collect();
    for fold in &mut job.folds {
        let is_cut_short = fold.event.words.unconfirmed.is_some() && fold.event.rule.matcher.wraps;
        let in_force = if fold.event.signs.is_some() || is_cut_short { &for_passages } else { &own };
        if !entries::apply(in_force, &mut fold.event, knowledge) {
            continue;
        }
        // The reader of a link needs that line to come to the same entry, unless the envelope is a sign itself.
        if let Some(owner) = owner_of(&fold.event.rule)
            && !is_sign(fold.event.opener(), &owner.program)
        {
            fold.program_shown_at = owner.shown_at;
        }
        let (span, rank) = (fold.event.extent.span, fold.event.source.who.rank);
        if let Some(exemplar) = fold.processes.iter_mut().find(|process| process.first == span) {
            exemplar.who.rank = exemplar.who.rank.or(rank);
        }
    }
}

fn is_sign(rule: &Rule, program: &Program) -> bool {
    rule.pack == Some(program.pack) && program.detection.messages.contains(&rule.id)
}

impl<'a> Names<'a> {
    fn of(job: &'a Job) -> Self {
        let mut names = Self::default();
        for fold in &job.folds {
            names.note(fold);
        }
        names
    }

    fn note(&mut self, fold: &'a Fold) {
        let event = &fold.event;
        let line = |number| Span::line(event.extent.span.file, number);
        let first = line(event.extent.span.first_line);
        for rule in [event.opener(), &event.rule] {
            let seen = self
                .rules
                .entry((rule.pack, &rule.id))
                .or_insert(Seen { first: event.extent.span, last: fold.last });
            seen.last = seen.last.max(fold.last);
        }
        if let Some(path) = event.executable() {
            self.binaries.entry(base_name(path)).or_insert(first);
        }
        let in_stacks = event.stacks.all.iter().flat_map(|stack| &stack.frames);
        for frame in in_stacks.chain(event.position.as_deref()) {
            if let Some(path) = &frame.module {
                self.binaries.entry(base_name(path)).or_insert(line(frame.log_line));
            }
            if let Some(path) = &frame.file
                && self.sources.len() < limits::SOURCE_PATHS
            {
                self.sources.entry(path).or_insert(line(frame.log_line));
            }
        }
        for (path, number) in event.mapped_paths() {
            self.binaries.entry(base_name(path)).or_insert(line(number));
        }
    }

    /// The lines that show it, those of its own messages first.
    fn lines_showing(&self, program: &Program) -> Vec<Seen> {
        let signs = &program.detection;
        let messages =
            signs.messages.iter().filter_map(|id| self.rules.get(&(Some(program.pack), id.as_str())));
        let mut lines: Vec<_> = messages.copied().collect();
        lines.order_by(|seen| seen.first);
        let binaries = self.binaries.iter().filter(|(name, _)| signs.knows(name));
        let sources =
            self.sources.iter().filter(|(path, _)| signs.paths.iter().any(|part| path.contains(part)));
        lines.extend(binaries.chain(sources).map(|(_, &line)| Seen { first: line, last: line }));
        lines
    }
}

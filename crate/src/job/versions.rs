//! The software versions that the log reveals, and which of them clash.

use std::collections::BTreeMap;

use super::Job;
use crate::knowledge::{Knowledge, Software};
use crate::limits;
use crate::report::{Component, Span};
use crate::text::Order;

/// Where a path was seen.
struct Sighting<'a> {
    path: &'a str,
    /// The index of the fold whose stack or map has it.
    report: usize,
    span: Span,
}

/// A component that one report shows to be in its process.
struct Loaded {
    report: usize,
    /// Its index among the components.
    component: usize,
    is_mpi: bool,
}

pub fn components(job: &Job, knowledge: &Knowledge) -> Vec<Component> {
    let (mut all, mut loaded) = (Vec::new(), Vec::new());
    for event in job.folds.iter().map(|fold| &fold.event) {
        if let Some((name, version)) = event.fact("component").zip(event.fact("version")) {
            add(&mut all, name, version, event.extent.span);
        }
    }
    let sightings = sightings(job);
    for versioned in &knowledge.tables.versioned {
        for &Sighting { path, report, span } in &sightings {
            let Some(version) = versioned.version_in(path) else { continue };
            let component = add(&mut all, &versioned.name, &version, span);
            if versioned.loaded {
                loaded.push(Loaded { report, component, is_mpi: versioned.shows.contains(&Software::Mpi) });
            }
        }
    }
    for ours in &loaded {
        for theirs in loaded.iter().filter(|it| it.report == ours.report && it.component != ours.component) {
            let Component { name, version, .. } = &all[theirs.component];
            // No process should have two MPIs either.
            if *name == all[ours.component].name || (ours.is_mpi && theirs.is_mpi) {
                all[ours.component].conflict =
                    Some(format!("{name} {version} is loaded in the same process."));
            }
        }
    }
    all.truncate(limits::COMPONENTS);
    all
}

/// The first of each path in a stack or a memory map, in the log's order.
fn sightings(job: &Job) -> Vec<Sighting<'_>> {
    let mut by_path = BTreeMap::new();
    for (report, event) in job.folds.iter().map(|fold| &fold.event).enumerate() {
        let mapped = event.mapped_paths();
        let frames = event.stacks.all.iter().flat_map(|stack| &stack.frames);
        let in_stacks =
            frames.filter_map(|frame| Some((frame.module.as_ref().or(frame.file.as_ref())?, frame.log_line)));
        for (path, line) in mapped.chain(in_stacks) {
            if by_path.len() < limits::VERSIONED_PATHS {
                by_path.entry(path).or_insert(Sighting {
                    path,
                    report,
                    span: Span::line(event.extent.span.file, line),
                });
            }
        }
    }
    let mut all: Vec<_> = by_path.into_values().collect();
    all.order_by(|sighting| sighting.span);
    all
}

/// `4.1` and `4.1.4` are one entry, with the more exact version.
fn add(all: &mut Vec<Component>, name: &str, version: &str, span: Span) -> usize {
    let extends = |long: &str, short: &str| {
        long.strip_prefix(short).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let same = all.iter().position(|known| {
        known.name == name && (extends(&known.version, version) || extends(version, &known.version))
    });
    let component = Component {
        name: name.to_owned(),
        version: version.to_owned(),
        evidence: vec![span],
        conflict: None,
    };
    match same {
        Some(index) if version.len() > all[index].version.len() => all[index] = component,
        Some(_) => {}
        None => all.push(component),
    }
    same.unwrap_or(all.len() - 1)
}

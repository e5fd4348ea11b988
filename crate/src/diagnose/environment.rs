//! The software versions that the log reveals, and which of them clash.

use std::collections::BTreeMap;

use crate::job::Job;
use crate::knowledge::builtin;
use crate::order::Order;
use crate::report::{Component, Span};

/// How many distinct library paths are searched for versions.
const PATHS: usize = 600;
const COMPONENTS: usize = 40;
/// No process should have two of these.
const MPIS: [&str; 4] = ["Open MPI", "MPICH", "Intel MPI", "MVAPICH"];

pub fn components(job: &Job) -> Vec<Component> {
    let mut all = Vec::new();
    // Each entry: which report showed it loaded, and its index in `all`.
    let mut loaded: Vec<(usize, usize)> = Vec::new();
    let mut paths = BTreeMap::new();
    for (index, fold) in job.folds.iter().enumerate() {
        let event = &fold.event;
        if let Some((name, version)) = event.fact("component").zip(event.fact("version")) {
            add(&mut all, name, version, event.span);
        }
        let mapped =
            event.map.iter().flat_map(|map| &map.regions).map(|region| (&region.name, region.log_line));
        let frames = event.stacks.all.iter().flat_map(|stack| &stack.frames);
        for (path, line) in mapped.chain(
            frames.filter_map(|frame| Some((frame.module.as_ref().or(frame.file.as_ref())?, frame.log_line))),
        ) {
            if paths.len() < PATHS {
                paths.entry(path.as_str()).or_insert((index, Span::line(event.span.file, line)));
            }
        }
    }
    let mut paths: Vec<_> = paths.into_iter().collect();
    paths.order_by(|&(_, (_, span))| span);
    for versioned in &builtin().versioned {
        let literals = versioned.triggers();
        for (path, (report, span)) in
            paths.iter().filter(|(path, _)| literals.iter().any(|literal| path.contains(literal)))
        {
            if let Some(version) = versioned.version_in(path) {
                let index = add(&mut all, &versioned.name, &version, *span);
                loaded.extend(versioned.loaded.then_some((*report, index)));
            }
        }
    }
    for (&(report, first), &(other_report, second)) in
        loaded.iter().flat_map(|a| loaded.iter().map(move |b| (a, b)))
    {
        let (ours, theirs) = (&all[first], &all[second]);
        let clashes = ours.name == theirs.name
            || (MPIS.contains(&ours.name.as_str()) && MPIS.contains(&theirs.name.as_str()));
        if report == other_report && first != second && clashes {
            all[first].conflict =
                Some(format!("{} {} is loaded in the same process.", theirs.name, theirs.version));
        }
    }
    all.truncate(COMPONENTS);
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

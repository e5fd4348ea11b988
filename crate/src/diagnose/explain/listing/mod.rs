//! The line of the user's own files that a finding is about: in its `source`, its `input` or its script.

mod input;
mod source;

pub use input::{spot_of, tokens};

use super::failing;
use super::place::Place;
use crate::diagnose::Case;
use crate::job::{Called, Document, Job, shared_folders};
use crate::knowledge::Trait;
use crate::limits;
use crate::read::origin::display_text;
use crate::report::{Class, Finding, Listing};
use crate::text::{base_name, clipped, is_disruptive};

/// Lines on each side of the one that is meant.
const CONTEXT: u64 = 2;

/// `cases` are the fault's own and its echoes.
pub fn place<'a>(
    job: &'a Job,
    cases: &[&Case],
    finding: &Finding,
    failing: Option<Called<'a>>,
) -> Option<Place<'a>> {
    if job.documents.is_empty() {
        return None;
    }
    let in_source = || source::blamed_line(job, finding.blame.as_ref()?);
    let in_input = || input::rejected_line(job, cases[0]);
    let in_script = || {
        let scripts = job.scripts.as_ref()?;
        match cases.iter().find_map(|case| failing::named_line(scripts, case.event())) {
            Some((file, line)) => Some(Place::new(&file.document, line)),
            None if cases[0].rule().is(Trait::SetUp) => failing.map(Place::of),
            None => None,
        }
    };
    if cases[0].rule().is(Trait::SetUp) && cases[0].blame.is_none() {
        // Its blame is borrowed from what failed for want of it.
        in_script()
    } else if finding.class == Class::InputError {
        // Where a program checks its input is not what is wrong with it.
        in_input().or_else(in_source).or_else(in_script)
    } else {
        in_source().or_else(in_input).or_else(in_script)
    }
}

pub fn at(Place { document, line }: Place<'_>) -> Option<Listing> {
    let line = line?;
    let first_line = line.saturating_sub(CONTEXT).max(1);
    let numbered = (1..).zip(document.text.lines());
    let around = numbered.skip_while(|(at, _)| *at < first_line).take_while(|(at, _)| *at <= line + CONTEXT);
    let lines = around.map(|(_, text)| shown(text)).collect();
    Some(Listing { file: document.name.clone(), role: document.role, line, first_line, lines })
}

fn shown(line: &str) -> String {
    let text = display_text(&line.replace('\t', "    "));
    clipped(&text, limits::LISTED_LINE_BYTES).replace(is_disruptive, "\u{fffd}")
}

/// A file that has the name in a log's `path`.
struct Namesake<'a> {
    document: &'a Document,
    /// Whether their folders agree too, as far as both are known.
    is_in_same_folder: bool,
}

/// The file whose name ends most like `path`, which the log with this index names. `None` if several do.
fn namesake<'a>(job: &'a Job, path: &str, log: usize) -> Option<Namesake<'a>> {
    fn from_end(path: &str) -> impl Iterator<Item = &str> {
        path.rsplit(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."))
    }
    let log = &job.files.get(log)?.name;
    let alike = |it: &Document| from_end(&it.name).zip(from_end(path)).take_while(|(a, b)| a == b).count();
    // The folders that it shares with the log are the sender's, and need not be those of the run.
    let own_parts = |it: &Document| from_end(&it.name).count().saturating_sub(shared_folders(&it.name, log));
    let likeness = |it: &Document| {
        let is_whole = alike(it) >= own_parts(it);
        (is_whole || alike(it) == from_end(path).count(), shared_folders(&it.name, log), alike(it), is_whole)
    };
    let named = || job.documents.iter().filter(|it| it.base_name() == base_name(path));
    let document = named().max_by_key(|it| likeness(it))?;
    let best = likeness(document);
    if named().any(|other| likeness(other) == best && other.text != document.text) {
        return None;
    }
    Some(Namesake { document, is_in_same_folder: best.0 })
}

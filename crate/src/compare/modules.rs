//! The modules that each run lists. One more module moves all those after it, so the lines cannot be compared.

use super::change::{Change, Kind, quoted, went};
use super::sample::{Row, Sample};
use super::token::{Sort, is_integer};
use super::words::is_in;
use crate::limits;
use crate::report::Span;
use crate::text::listed;

/// How many modules one sentence names.
const NAMED: usize = 4;
/// The heading of a list has no more words.
const HEADING_WORDS: usize = 4;

struct Module<'a> {
    name: &'a str,
    /// Empty if it has none.
    version: &'a str,
    whole: &'a str,
    at: Span,
}

/// Follows the rows of a log, to tell which are the output of `module list`.
#[derive(Default)]
pub struct Lists {
    is_under_heading: bool,
}

impl Lists {
    /// Takes the next row. A list is numbered, or has a heading such as `Currently Loaded Modules:`.
    pub fn include(&mut self, row: &Row) -> bool {
        let is_numbered = is_number(row, 0);
        let is_list = (is_numbered || self.is_under_heading) && has_only_modules(row);
        let is_heading = row.tokens.len() <= HEADING_WORDS
            && (0..row.tokens.len()).any(|at| is_in("module modules modulefiles", row.token(at)));
        // A module need not have a version.
        let goes_on = self.is_under_heading && !is_numbered && (is_list || row.tokens.len() == 1);
        self.is_under_heading = is_heading || goes_on;
        is_list
    }
}

/// `1) gcc/13.2.0 2) ucx/1.16.0`, or just `gcc/13.2.0`.
fn has_only_modules(row: &Row) -> bool {
    let is_versioned = |at: usize| {
        row.token(at).split('/').skip(1).any(|part| part.starts_with(|c: char| c.is_ascii_digit()))
    };
    let is_module = |at: usize| row.token(at).starts_with(char::is_alphabetic) && is_versioned(at);
    let all = || 0..row.tokens.len();
    let has_no_prose = all().all(|at| {
        is_module(at) || is_number(row, at) || is_number(row, at.wrapping_sub(1)) || row.token(at).len() == 1
    });
    has_no_prose && (all().any(is_module) || (is_number(row, 0) && is_number(row, 2)))
}

/// The `3` of `3) openmpi`.
fn is_number(row: &Row, at: usize) -> bool {
    is_integer(row.token(at))
        && row.gap_before(at + 1).starts_with(") ")
        && !row.gap_before(at).ends_with('(')
}

fn modules(sample: &Sample) -> Vec<Module<'_>> {
    let mut all: Vec<Module<'_>> = Vec::new();
    for row in sample.rows.iter().filter(|row| row.lists_modules) {
        for at in
            (0..row.tokens.len()).filter(|&at| row.tokens[at].sort != Sort::Number && row.token(at).len() > 1)
        {
            let whole = row.token(at);
            let is_version =
                |&(slash, _): &(usize, &str)| whole[slash + 1..].starts_with(|c: char| c.is_ascii_digit());
            let slash = whole.match_indices('/').find(is_version).map(|(slash, _)| slash);
            let (name, version) = slash.map_or((whole, ""), |slash| (&whole[..slash], &whole[slash + 1..]));
            // A later list is the one in force.
            all.retain(|known| known.name != name);
            if all.len() < limits::COMPARED_MODULES {
                all.push(Module { name, version, whole, at: row.at });
            }
        }
    }
    all
}

pub fn changes(good: &Sample, ours: &Sample, all: &mut Vec<Change>) {
    let (old, new) = (modules(good), modules(ours));
    // A run that lists none may have loaded any.
    if old.is_empty() || new.is_empty() {
        return;
    }
    for module in &new {
        if let Some(was) = old.iter().find(|was| was.name == module.name && was.version != module.version) {
            let text = went(&format!("The module {}", quoted(module.name)), was.version, module.version);
            let is_major = was.version.split('.').next() != module.version.split('.').next();
            all.push(Change {
                values: Some((was.version.to_owned(), module.version.to_owned())),
                bonus: 3 * i32::from(is_major),
                ..Change::new(Kind::Module, text, module.name, Some(module.at), Some(was.at))
            });
        }
    }
    let (lost, added) = (only_in(&old, &new), only_in(&new, &old));
    let text = match (&lost[..], &added[..]) {
        ([], []) => return,
        (_, []) => format!("The good run had {} loaded, and this one has not.", names(&lost)),
        ([], _) => format!("This run has {} loaded, and the good one had not.", names(&added)),
        _ => format!("The good run had {} loaded, and this one has {} instead.", names(&lost), names(&added)),
    };
    let about: Vec<_> = lost.iter().chain(&added).map(|module| module.name).collect();
    let (ours, good) =
        (added.first().map_or(new[0].at, |it| it.at), lost.first().map_or(old[0].at, |it| it.at));
    all.push(Change::new(Kind::Module, text, &about.join(" "), Some(ours), Some(good)));
}

fn only_in<'a>(these: &'a [Module<'a>], others: &[Module<'_>]) -> Vec<&'a Module<'a>> {
    these.iter().filter(|module| others.iter().all(|other| other.name != module.name)).collect()
}

fn names(modules: &[&Module<'_>]) -> String {
    let mut names: Vec<_> = modules.iter().take(NAMED).map(|module| quoted(module.whole)).collect();
    if modules.len() > NAMED {
        names.push(format!("{} more", modules.len() - NAMED));
    }
    format!("the module{} {}", if modules.len() == 1 { "" } else { "s" }, listed(&names))
}

/// Whether the row is a command that loads or unloads modules.
pub fn is_command(row: &Row) -> bool {
    row.token(0) == "ml" || (row.token(0) == "module" && is_in("load add unload swap switch", row.token(1)))
}

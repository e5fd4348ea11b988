//! What a pack can say, tried on a pack for a program that does not exist.

use crate::knowledge::{Knowledge, Pack, compiled_packs};
use crate::report::{Class, Report};
use crate::{Analyser, Site};

/// `pattern.source` is what the build makes of `pattern`.
const PACK: &str = r#"
name = "Tidal"

[detect]
messages = ["tidal-banner"]
files = [{ source = '^TIDES\b' }]
modules = ["libtidal"]

[[rule]]
id = "tidal-banner"
pattern.source = '^This is Tidal \d'
kind = "context"

[[envelope]]
id = "tidal-box"
pattern.source = '^=== stopped ===$'
body.source = '^Why: (?<text>.*)'
end.source = '^===============$'
kind = "abort"
class = "abort"

[[entry]]
id = "tidal-grid"
pattern.source = 'grid of (?<cells>\d+) cells does not fit'
class = "out-of-memory"
title = "No room for {cells} cells"
causes = [
  { id = "fine", text = "The grid is too fine." },
  { id = "nodes", text = "Too few nodes.", when = ["slurm"] },
  { id = "laptop", text = "Too small a machine.", unless = ["slurm"] },
]

[[entry]]
id = "tidal-spool"
pattern.source = 'spool: No space left on device'
class = "io-error"
title = "The spool is full"

[[bug]]
id = "tidal-7"
pattern.source = 'grid of 0 cells'
title = "An empty grid is refused"
"#;

const BOX: &str = "=== stopped ===\nWhy: the grid of 4096 cells\nWhy: does not fit\n===============\n";

fn report(files: &[(&str, &str)]) -> Report {
    let mut compiled = compiled_packs();
    let pack: Pack = toml::from_str(PACK).unwrap();
    let (first, count) =
        (compiled.precedence.len(), pack.rules.len() + pack.envelopes.len() + pack.entries.len());
    compiled.precedence.extend(first..first + count);
    compiled.packs.push(pack);
    let mut analyser = Analyser::with_site(&Site::with_knowledge(Knowledge::of(compiled)));
    for (name, text) in files {
        analyser.begin_file(name).unwrap();
        analyser.feed(text.as_bytes()).unwrap();
    }
    analyser.finish().unwrap().report()
}

fn title(files: &[(&str, &str)]) -> String {
    report(files).findings.remove(0).title
}

fn cause_ids(log: &str) -> Vec<String> {
    report(&[("TIDES", log)]).findings.remove(0).causes.into_iter().map(|cause| cause.id).collect()
}

#[test]
fn an_entry_waits_for_its_program() {
    let found = report(&[("log", BOX)]).findings.remove(0);
    assert_eq!(
        (found.class, found.message.as_deref()),
        (Class::InputError, Some("the grid of 4096 cells does not fit"))
    );
}

#[test]
fn a_program_is_shown_by_a_banner_a_file_name_or_a_module() {
    let stack = format!("{BOX}#0 0x7f00 in stop_here () from /sw/lib/libtidal.so.2\n");
    for files in [
        &[("log", BOX), ("other", "This is Tidal 2\n")][..],
        &[("run/TIDES.out", BOX)],
        &[("log", stack.as_str())],
    ] {
        assert_eq!(title(files), "No room for 4096 cells", "{files:?}");
    }
}

#[test]
fn an_entry_is_not_looked_for_outside_an_envelope() {
    assert!(report(&[("TIDES", "the grid of 4096 cells does not fit\n")]).primary().is_none());
}

#[test]
fn a_programs_own_entry_wins_over_a_rule_for_any_program() {
    let log = "=== stopped ===\nWhy: spool: No space left on device\n===============\n";
    assert_eq!(title(&[("TIDES", log)]), "The spool is full");
    let general = report(&[("log", log)]).findings.remove(0);
    assert!(general.class == Class::IoError && general.title != "The spool is full");
}

#[test]
fn a_cause_is_given_only_under_its_conditions() {
    assert_eq!(cause_ids(BOX), ["tidal-grid.fine", "tidal-grid.laptop"]);
    let under_slurm = format!("{BOX}srun: error: n7: task 0: Exited with exit code 1\n");
    assert_eq!(cause_ids(&under_slurm), ["tidal-grid.fine", "tidal-grid.nodes"]);
}

#[test]
fn a_known_bug_can_be_matched_by_its_message() {
    assert_eq!(cause_ids(&BOX.replace("4096", "0"))[0], "known-bug.tidal-7");
}

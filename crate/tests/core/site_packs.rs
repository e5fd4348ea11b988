//! A group can write a whole pack. These tests use the manual's own example.

use firstfault::report::{Finding, Outcome};
use firstfault::{Analyser, Report, Site};

use crate::common::analyse_with;

const STOP: &str = "=== Tidal stopped ===\nWhy: grid of 512 cells\nWhy: does not fit\n=====\n";

fn manual() -> &'static str {
    let page = include_str!("../../../docs/your-own-pack.md");
    page.split_once("```toml\n").unwrap().1.split_once("```").unwrap().0
}

fn with_pack(pack: &str, log: &str) -> Report {
    let site = Site::parse(pack).unwrap();
    analyse_with(Analyser::with_site(&site), &[("job.log".into(), log.into())], usize::MAX)
}

fn fault(log: &str) -> Finding {
    with_pack(manual(), log).primary().unwrap().clone()
}

#[test]
fn the_manuals_pack_passes_its_check() {
    let check = Site::parse(manual()).unwrap().check();
    assert_eq!((check.rules, check.errors, check.warnings), (5, vec![], vec![]));
}

#[test]
fn an_entry_gives_its_steps_in_order_with_the_logs_values() {
    let found = fault(STOP);
    assert_eq!((found.title.as_str(), found.tool.as_str()), ("No room for a grid of 512 cells", "Tidal"));
    let steps: Vec<_> = found.next.iter().map(|step| &step.text[..15]).collect();
    assert_eq!(steps, ["Set `cells` in ", "Or ask for a no", "Do not set `ign"]);
    assert!(found.next[0].text.ends_with("below `512`.") && found.next[0].url.is_some());
    assert!(found.next.iter().all(|step| step.group.is_some()));
}

#[test]
fn a_message_that_no_entry_knows_is_still_the_programs() {
    assert_eq!(fault("=== Tidal stopped ===\nWhy: no moon\n=====\n").title, "Tidal stopped: no moon");
}

#[test]
fn an_entry_knows_a_passage_only_in_its_own_program() {
    let error = "Error: grid of 8 cells does not fit\n";
    assert_eq!(fault(&format!("This is Tidal 2.1\n{error}")).title, "No room for a grid of 8 cells");
    assert_eq!(fault(error).group, None);
}

#[test]
fn a_symptom_comes_before_the_usual_steps_only_in_its_own_program() {
    let limit = "slurmstepd: error: *** JOB 7 ON n7 CANCELLED AT 2026-03-04T05:06:07 DUE TO TIME LIMIT ***\n";
    let (ours, other) = (fault(&format!("This is Tidal 2.1\n{limit}")), fault(limit));
    assert!(ours.next[0].text.starts_with("Set `restart = yes`"));
    assert_eq!(ours.next[1], other.next[0]);
}

#[test]
fn a_normal_ending_completes_the_run() {
    assert_eq!(
        with_pack(manual(), "This is Tidal 2.1\nTidal: all tides computed\n").outcome,
        Outcome::Completed
    );
}

#[test]
fn a_mistake_in_a_pack_is_named_by_its_line() {
    for (old, new, expected) in [
        (
            "\"tidal-box\"]",
            "\"tidal-grid\"]",
            "line 1: pack `Tidal`: `tidal-grid` in `detect.messages` is no rule",
        ),
        ("detect = ", "# ", "line 1: pack `Tidal`: it needs a `detect`"),
        ("[\"tidal\"]", "[\"\"]", "line 1: pack `Tidal`: an empty name"),
        ("end = ", "# ", "line 20: rule `tidal-box`: `body` and `end` go together"),
        ("pattern = 'grid of (", "  pattern = 'grid of ((", "line 28: rule `tidal-grid`: bad pattern"),
        ("https://example.org/tidal", "javascript:", "line 37: rule `tidal-grid`: a link must"),
        ("\"tidal-time\"", "\"tidal-grid\"", "line 39: symptom `tidal-grid`: it needs an `id`"),
    ] {
        let message = Site::parse(&manual().replace(old, new)).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn an_example_that_does_not_show_the_program_is_reported() {
    let pack = manual().replace("Why: {message}", "Why: {message}\"\"\"\n#").replace("#\n=====\"\"\"", "");
    let pack = pack.replace("\n=== Tidal stopped ===\nWhy", "\nError").replace("This is Tidal 2.1\n", "");
    let errors = Site::parse(&pack).unwrap().check().errors;
    assert_eq!(errors.len(), 2, "{errors:?}");
    assert!(errors.iter().all(|error| error.message.contains("show the program")), "{errors:?}");
}

#[test]
fn a_vague_rule_may_match_its_own_message() {
    let rule = "[[rule]]\nid = 'a'\npattern = '(?<message>RUN FAILED.*)'\nvague = true\nclass = 'abort'";
    assert!(with_pack(rule, "RUN FAILED again\n").primary().unwrap().group.is_some());
}

#[test]
fn braces_between_backticks_pass_the_check_where_the_text_is_shown_as_written() {
    let errors_with = |keys: &str| {
        let rule = format!("[[rule]]\nid = 'a'\npattern = 'scratch is purged'\nclass = 'io-error'\n{keys}");
        Site::parse(&rule).unwrap().check().errors.len()
    };
    for (keys, errors) in [
        ("advice = 'Set `output: {name}.h5`, or run `awk {print}`.'", 0),
        ("avoid = '`{name}`'\ncauses = ['`{name}` is unset']\nthen = [{ text = 'Set `{name}`.' }]", 0),
        ("advice = 'Set `{name}` for {projct} in `a.toml`.'", 1),
        ("advice = 'A stray ` before {projct}.'", 1),
        ("title = 'Purged `{projct}`'", 1),
        ("command = 'ls `cat {list}`'", 1),
    ] {
        assert_eq!(errors_with(keys), errors, "{keys}");
    }
}

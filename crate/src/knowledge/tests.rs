//! Every built-in entry is complete, and its example gives what it says.

use super::*;
use crate::site_check::try_example;

fn assert_none(problems: impl Iterator<Item = String>) {
    let problems: Vec<_> = problems.collect();
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
}

fn signatures() -> impl Iterator<Item = &'static Arc<Rule>> {
    builtin().rules.iter().filter(|rule| rule.pattern.is_some())
}

#[test]
fn every_pattern_compiles() {
    let patterns = builtin().rules.iter().flat_map(|rule| rule.patterns());
    assert_none(patterns.filter_map(|pattern| Some(format!("{}: {}", pattern.source, pattern.error()?))));
}

#[test]
fn every_signature_has_triggers_and_an_example() {
    assert_none(
        signatures()
            .filter(|rule| rule.triggers().is_none() || rule.example.is_empty())
            .map(|rule| rule.id.clone()),
    );
}

#[test]
fn every_example_gives_its_rule() {
    let examples = signatures().flat_map(|rule| rule.example.iter().map(move |example| (rule, example)));
    assert_none(examples.filter_map(|(rule, example)| {
        Some(format!("{}: {}", rule.id, try_example(rule, example, &Site::default()).err()?))
    }));
}

#[test]
fn ids_are_unique() {
    assert_eq!(builtin().by_id.len(), builtin().rules.len());
}

#[test]
fn every_class_is_explained_and_has_advice() {
    let is_complete = |class: &&Class| {
        builtin()
            .classes
            .get(class)
            .is_some_and(|info| !info.explanation.is_empty() && !info.steps.is_empty())
    };
    assert_none(Class::FAULTS.iter().filter(|class| !is_complete(class)).map(|class| class.id().to_owned()));
}

#[test]
fn the_steps_named_are_the_steps_defined() {
    let known = builtin();
    let lists =
        known.rules.iter().map(|rule| &rule.steps).chain(known.classes.values().map(|class| &class.steps));
    let named: std::collections::BTreeSet<_> =
        lists.chain(known.gpu_errors.iter().map(|error| &error.steps)).flatten().collect();
    assert_none(named.symmetric_difference(&known.steps.keys().collect()).map(|id| (*id).clone()));
}

#[test]
fn every_version_pattern_reads_its_example() {
    let works = |entry: &&Versioned| {
        entry.version_in(&entry.example).is_some()
            && entry.triggers().iter().any(|literal| entry.example.contains(literal))
    };
    assert_none(builtin().versioned.iter().filter(|entry| !works(entry)).map(|entry| entry.example.clone()));
}

#[test]
fn every_known_bug_cites_its_report() {
    assert_none(builtin().bugs.iter().filter(|bug| bug.url.is_none()).map(|bug| bug.id.clone()));
}

#[test]
fn no_trigger_fires_on_everyday_output() {
    let everyday = "[rank 3] step 12: L2 error 1e-9, Error norm 0.1, errors: 0, failure rate 0 (default), signal to noise 3, \
                    hipGetLastError ( ) hip_error.cpp kernel launched on device 0 at 0x7f00, memory used, time remaining";
    let signatures =
        signatures().filter(|rule| !rule.wrapped_only).flat_map(|rule| rule.triggers().unwrap_or_default());
    assert_none(signatures.filter(|literal| everyday.contains(literal)));
}

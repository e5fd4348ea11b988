//! What must hold of a `site.toml` besides its syntax.

use std::sync::Arc;

use crate::knowledge::{Bug, Knowledge, Matcher, Program, Rule, Scope, Symptom};
use crate::pattern::Pattern;
use crate::report::Class;

/// What is wrong with a rule, and with which key if that is present.
pub struct Mistake {
    pub key: Option<&'static str>,
    pub problem: String,
}

fn fail(key: Option<&'static str>, problem: &str) -> Result<(), Mistake> {
    Err(Mistake { key, problem: problem.to_owned() })
}

pub fn rule(rule: &Rule, has_new_id: bool, knowledge: &Knowledge) -> Result<(), Mistake> {
    let Some(pattern) = &rule.matcher.pattern else { return fail(None, "it needs a `pattern`") };
    for (key, pattern) in patterns_by_key(&rule.matcher) {
        if let Some(error) = pattern.error() {
            let place =
                if key == "pattern" { String::new() } else { format!(" in `{key}`, `{}`", pattern.source()) };
            return fail(Some(key), &format!("bad pattern{place}: {error}"));
        }
    }
    if pattern.is_match("") {
        return fail(Some("pattern"), "its pattern matches every line");
    }
    if rule.matcher.body.is_some() != rule.matcher.end.is_some() {
        return fail(None, "`body` and `end` go together");
    }
    if rule.matcher.anywhere && rule.matcher.scope == Scope::Line {
        return fail(Some("anywhere"), "`anywhere` is for a pack's entries");
    }
    if !rule.matcher.given.is_empty() && rule.matcher.scope != Scope::OwnProgram {
        return fail(Some("given"), "`given` is for a pack's entries that are not for `anywhere`");
    }
    if rule.id.is_empty() || !has_new_id {
        return fail(None, "it needs an `id` that no other rule has");
    }
    if rule.meaning.kind.needs_class() && rule.meaning.class.is_none_or(|class| class == Class::Notice) {
        return fail(None, "it needs a `class`, or `kind = \"noise\"` if the message is harmless");
    }
    if let Some(step) = rule.remedy.steps.iter().find(|step| !knowledge.tables.steps.contains_key(*step)) {
        return fail(Some("steps"), &format!("there is no step `{step}`"));
    }
    rule.remedy.url.as_deref().map_or(Ok(()), link).or_else(|problem| fail(Some("url"), &problem))
}

fn patterns_by_key(matcher: &Matcher) -> Vec<(&'static str, &Pattern)> {
    let Matcher { pattern, unless, body, end, details, before, given, .. } = matcher;
    let mut all = Vec::new();
    for (key, single) in [("pattern", pattern), ("unless", unless), ("body", body), ("end", end)] {
        all.extend(single.iter().map(|pattern| (key, pattern)));
    }
    for (key, list) in [("details", details), ("before", before)] {
        all.extend(list.iter().map(|pattern| (key, pattern)));
    }
    all.extend(given.values().map(|pattern| ("given", pattern)));
    all
}

pub fn bug(bug: &Bug) -> Result<(), String> {
    if bug.title.is_empty() || bug.frames.is_empty() || bug.frames.iter().any(String::is_empty) {
        return Err(format!("bug `{}`: it needs a `title` and `frames`", bug.id));
    }
    bug.url.as_deref().map_or(Ok(()), link)
}

/// `signs` are its rules and envelopes.
pub fn pack(program: &Program, signs: &[Arc<Rule>]) -> Result<(), String> {
    let detection = &program.detection;
    if program.name.is_empty() {
        return Err("it needs a `name`".to_owned());
    }
    if let Some(id) = detection.messages.iter().find(|id| !signs.iter().any(|rule| rule.id == **id)) {
        return Err(format!("`{id}` in `detect.messages` is no rule or envelope of this pack"));
    }
    if let Some(error) = detection.files.iter().find_map(|pattern| pattern.error()) {
        return Err(format!("bad pattern in `detect.files`: {error}"));
    }
    let names = [&detection.messages, &detection.modules, &detection.paths, &detection.programs];
    let mut names = names.into_iter().flatten().peekable();
    if names.peek().is_none() && detection.files.is_empty() {
        return Err("it needs a `detect` that says how a job shows this program".to_owned());
    }
    if names.any(String::is_empty) {
        Err("an empty name in `detect` matches every job".to_owned())
    } else {
        Ok(())
    }
}

pub fn symptom(symptom: &Symptom, has_new_id: bool) -> Result<(), String> {
    if let Some(error) = symptom.pattern.as_ref().and_then(|pattern| pattern.error()) {
        return Err(format!("bad pattern: {error}"));
    }
    if symptom.id.is_empty() || !has_new_id {
        return Err("it needs an `id` that no other table has".to_owned());
    }
    if symptom.fits_any_fault() {
        return Err("it needs `classes`, a `pattern` or `frames`".to_owned());
    }
    if symptom.title.is_empty() || symptom.remedy.advice.is_empty() {
        return Err("it needs a `title` and `advice`".to_owned());
    }
    symptom.remedy.url.as_deref().map_or(Ok(()), link)
}

pub fn link(url: &str) -> Result<(), String> {
    let allowed = ["https://", "http://", "mailto:"].iter().any(|scheme| url.starts_with(scheme));
    if allowed { Ok(()) } else { Err("a link must start with https://, http:// or mailto:".to_owned()) }
}

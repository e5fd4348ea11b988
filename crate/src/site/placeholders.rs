//! Finds the `{placeholders}` that nothing can fill. The file still loads with them, as it always has.

use std::cell::RefCell;
use std::collections::BTreeSet;

use crate::knowledge::{Cause, Remedy};
use crate::pattern::Pattern;
use crate::text::fill;

/// Groups that have a meaning of their own, and so are not facts.
const NOT_FACTS: [&str; 23] = [
    "rank",
    "ranks",
    "pid",
    "host",
    "address",
    "unreliable",
    "write",
    "read",
    "kernel",
    "thread",
    "signal",
    "status",
    "wait_status",
    "file",
    "module",
    "function",
    "line",
    "message",
    "frame",
    "position",
    "end",
    "sequel",
    "continuation",
];
const IN_TITLE: &[&str] = &["message"];
const IN_ADVICE: &[&str] = &["program", "script", "job", "host"];

/// One use of a placeholder that only a fact can fill.
pub struct Placeholder {
    key: &'static str,
    pub name: String,
}

impl Placeholder {
    /// What is wrong with it, when there is no such fact.
    pub fn problem(&self) -> String {
        let Self { key, name } = self;
        let why = if NOT_FACTS.contains(&name.as_str()) {
            "a group of that name has a meaning of its own; capture the text under another name".to_owned()
        } else {
            format!("no pattern has a group `(?<{name}>…)`")
        };
        format!("nothing fills `{{{name}}}` in its `{key}`: {why}")
    }
}

pub fn in_title(title: &str) -> Vec<Placeholder> {
    in_text("title", title, IN_TITLE)
}

pub fn in_advice(causes: &[Cause], remedy: &Remedy) -> Vec<Placeholder> {
    let mut texts = vec![("advice", &remedy.advice), ("avoid", &remedy.avoid)];
    texts.extend(causes.iter().map(|cause| ("causes", &cause.text)));
    texts.extend(remedy.then.iter().map(|step| ("then", &step.text)));
    let mut commands = Vec::from_iter(remedy.command.iter().map(|command| ("command", command)));
    commands.extend(remedy.then.iter().flat_map(|step| &step.command).map(|command| ("then", command)));
    let mut all = Vec::new();
    for (key, text) in texts {
        // A text that cannot be filled is shown as written, which suits code and a shell's `${name}`. A command is
        // left out.
        all.extend(in_text(key, &without_code(text).replace("${", "$"), IN_ADVICE));
    }
    for (key, command) in commands {
        all.extend(in_text(key, command, IN_ADVICE));
    }
    all
}

/// `text` with a space for each span between backticks.
fn without_code(mut text: &str) -> String {
    let mut prose = String::new();
    while let Some((before, opened)) = text.split_once('`')
        && let Some((_, after)) = opened.split_once('`')
    {
        prose.extend([before, " "]);
        text = after;
    }
    prose + text
}

fn in_text(key: &'static str, text: &str, always_filled: &[&str]) -> Vec<Placeholder> {
    let names = RefCell::new(BTreeSet::new());
    fill(text, |name| {
        names.borrow_mut().insert(name.to_owned());
        Some(String::new())
    });
    let names = names.into_inner().into_iter().filter(|name| !always_filled.contains(&name.as_str()));
    names.map(|name| Placeholder { key, name }).collect()
}

/// Whether one of `patterns` has a group called `name`. `size2` counts as `size`, since names cannot repeat.
pub fn has_group<'a>(mut patterns: impl Iterator<Item = &'a Pattern>, name: &str) -> bool {
    let opening = format!("<{name}");
    patterns.any(|pattern| {
        let mut rests = pattern.source().split(&opening).skip(1);
        rests.any(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with('>'))
    })
}

/// The same, for a group whose text becomes a fact.
pub fn has_fact<'a>(patterns: impl Iterator<Item = &'a Pattern>, name: &str) -> bool {
    !NOT_FACTS.contains(&name) && has_group(patterns, name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Site;
    use crate::site::check::try_example;

    #[test]
    fn the_groups_that_are_not_facts_give_none() {
        let gives_fact = |name: &str| {
            let rule = format!(
                "[[rule]]\nid = 'a'\npattern = 'disk gone'\ndetails = ['^code (?<{name}>7)']\nclass = 'io-error'"
            );
            let site = Site::parse(&rule).unwrap();
            let event = try_example(&site.knowledge().rules[0], "disk gone\ncode 7", &site).unwrap();
            event.fact(name).is_some()
        };
        assert!(gives_fact("project"));
        assert_eq!(NOT_FACTS.into_iter().find(|name| gives_fact(name)), None);
    }
}

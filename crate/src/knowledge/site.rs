//! A group's `site.toml`.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;

use super::{Bug, Nature, Rule, builtin};
use crate::report::Class;

/// A hosting group's name, links and local knowledge, read from its `site.toml`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Site {
    /// The group's name.
    pub name: Option<String>,
    /// Where the group hosts the page, for links made from the single file.
    pub url: Option<String>,
    /// Where to get help: http(s) or mailto.
    pub support_url: Option<String>,
    /// What "report this" opens: http(s) or mailto, with `{title}` and `{body}` to be filled in.
    pub report_url: Option<String>,
    /// Regular expressions for further text to redact when sharing.
    pub redact: Vec<String>,
    /// Path prefixes of site-installed software, which is not the user's code.
    pub(crate) software_paths: Vec<String>,
    /// Notes added to a class's advice.
    pub(crate) advice: BTreeMap<Class, String>,
    /// Each with the line that it starts on.
    pub(crate) rules: Vec<(usize, Arc<Rule>)>,
    pub(crate) bugs: Vec<Bug>,
}

/// The file as written. Spans give a mistake its line.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SiteFile {
    name: Option<String>,
    url: Option<Spanned<String>>,
    support_url: Option<Spanned<String>>,
    report_url: Option<Spanned<String>>,
    redact: Vec<Spanned<String>>,
    software_paths: Vec<String>,
    advice: BTreeMap<Class, String>,
    rule: Vec<Spanned<Rule>>,
    bug: Vec<Spanned<Bug>>,
}

impl Site {
    /// Reads and checks the text of a `site.toml`.
    pub fn parse(text: &str) -> Result<Self, SiteError> {
        let line_at = |offset: usize| text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
        let at = |offset: usize| move |message: String| SiteError { line: line_at(offset), message };
        let file: SiteFile = toml::from_str(text)
            .map_err(|error| at(error.span().map_or(0, |span| span.start))(error.message().to_owned()))?;
        let link = |url: Option<Spanned<String>>| {
            url.map(|url| check_link(url.get_ref()).map_err(at(url.span().start)).map(|()| url.into_inner()))
                .transpose()
        };
        let mut site = Self {
            url: link(file.url)?,
            support_url: link(file.support_url)?,
            report_url: link(file.report_url)?,
            name: file.name,
            software_paths: file.software_paths.into_iter().filter(|path| !path.is_empty()).collect(),
            advice: file.advice,
            ..Self::default()
        };
        for pattern in file.redact {
            regex_lite::Regex::new(pattern.get_ref())
                .map_err(|error| at(pattern.span().start)(format!("bad pattern in `redact`: {error}")))?;
            site.redact.push(pattern.into_inner());
        }
        for rule in file.rule {
            let start = rule.span().start;
            let rule = Rule { group: Some(site.label()), ..rule.into_inner() };
            site.check_rule(&rule).map_err(|(key, problem)| {
                let key_at = text[start..].find(&format!("\n{key}")).filter(|_| !key.is_empty());
                at(key_at.map_or(start, |offset| start + offset + 1))(format!(
                    "rule `{}`: {problem}",
                    rule.id
                ))
            })?;
            site.rules.push((line_at(start), Arc::new(rule)));
        }
        for bug in file.bug {
            check_bug(bug.get_ref()).map_err(at(bug.span().start))?;
            site.bugs.push(Bug { group: Some(site.label()), ..bug.into_inner() });
        }
        Ok(site)
    }

    /// What the group's contributions are labelled with.
    pub(crate) fn label(&self) -> String {
        self.name.clone().unwrap_or_else(|| "This site".to_owned())
    }

    /// On failure: the key that is wrong, if it is present, and why.
    fn check_rule(&self, rule: &Rule) -> Result<(), (&'static str, String)> {
        let fail = |key, problem: &str| Err((key, problem.to_owned()));
        let Some(pattern) = &rule.pattern else { return fail("", "it needs a `pattern`") };
        if let Some(error) = pattern.error() {
            return fail("pattern", &format!("bad pattern: {error}"));
        }
        if let Some(error) = rule.patterns().find_map(|pattern| pattern.error()) {
            return fail("", &format!("bad pattern: {error}"));
        }
        if pattern.is_match("") {
            return fail("pattern", "its pattern matches every line");
        }
        if rule.id.is_empty() || self.rules.iter().any(|(_, other)| other.id == rule.id) {
            return fail("", "it needs an `id` that no other rule has");
        }
        let needs_class =
            !matches!(rule.kind, Nature::Noise | Nature::Completed | Nature::Context | Nature::Aftermath);
        let decided_by_signal = matches!(rule.kind, Nature::Crash | Nature::Launcher);
        if needs_class && !decided_by_signal && rule.class.is_none_or(|class| class == Class::Notice) {
            return fail("", "it needs a `class`, or `kind = \"noise\"` if the message is harmless");
        }
        if let Some(step) = rule.steps.iter().find(|step| !builtin().steps.contains_key(*step)) {
            return fail("steps", &format!("there is no step `{step}`"));
        }
        rule.url.as_deref().map_or(Ok(()), check_link).map_err(|problem| ("url", problem))
    }
}

fn check_bug(bug: &Bug) -> Result<(), String> {
    if bug.title.is_empty() || bug.frames.is_empty() || bug.frames.iter().any(String::is_empty) {
        return Err(format!("bug `{}`: it needs a `title` and `frames`", bug.id));
    }
    bug.url.as_deref().map_or(Ok(()), check_link)
}

fn check_link(url: &str) -> Result<(), String> {
    let allowed = ["https://", "http://", "mailto:"].iter().any(|scheme| url.starts_with(scheme));
    if allowed { Ok(()) } else { Err("a link must start with https://, http:// or mailto:".to_owned()) }
}

/// The result of [`Site::check`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SiteCheck {
    /// How many rules the file has.
    pub rules: usize,
    /// Examples that do not give their rule's finding.
    pub errors: Vec<SiteError>,
    /// Rules that work, but slowly.
    pub warnings: Vec<SiteError>,
}

/// A mistake in a `site.toml`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SiteError {
    /// The line it is on, from 1.
    pub line: usize,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for SiteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for SiteError {}

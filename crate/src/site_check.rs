//! Tries a group's rules on their own examples.

use crate::knowledge::{Nature, Rule};
use crate::{Analyser, Site, SiteCheck, SiteError};

impl Site {
    /// Runs each rule's example, and lists what fails and what is merely slow.
    pub fn check(&self) -> SiteCheck {
        let mut check = SiteCheck { rules: self.rules.len(), ..SiteCheck::default() };
        for (line, rule) in &self.rules {
            let problem =
                |text: &str| SiteError { line: *line, message: format!("rule `{}`: {text}", rule.id) };
            if rule.triggers().is_none() && !rule.wrapped_only {
                check.warnings.push(problem(
                    "it runs on every line, which is slow on large logs; give it a `literal` of 5 or more characters that every matching line holds",
                ));
            }
            check.errors.extend(
                rule.example
                    .iter()
                    .filter_map(|example| try_example(rule, example, self).err())
                    .map(|text| problem(&text)),
            );
        }
        check
    }
}

/// Whether analysing `example` gives an event under `rule`, and if not, why.
pub fn try_example(rule: &Rule, example: &str, site: &Site) -> Result<(), String> {
    let mut analyser = Analyser::with_site(site);
    // A rule for wrapped messages needs something to wrap its example.
    let wrapper = "terminate called after throwing an instance of 'example'\n  what(): ";
    let is_bare = rule.wrapped_only && !example.contains('\n');
    [if is_bare { wrapper } else { "" }, example].concat().lines().for_each(|line| analyser.feed_line(line));
    let job = analyser.finish().map_err(|error| format!("its example cannot be read: {error}"))?.job;
    let rules = || job.folds.iter().map(|fold| &fold.event.rule);
    if rules().any(|found| found.id == rule.id && found.group == rule.group) {
        return Ok(());
    }
    Err(match rules().find(|other| other.kind != Nature::Context) {
        _ if !rule.literal.is_empty() && !rule.literal.iter().any(|literal| example.contains(literal)) => "its example does not hold its `literal`".to_owned(),
        Some(other) => format!("its example is taken by the rule `{}`", other.id),
        None => "its example does not match its pattern (which sees the line without prefixes, and with single spaces)".to_owned(),
    })
}

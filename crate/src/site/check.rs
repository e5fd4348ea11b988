//! Tries a group's rules on their own examples.

use std::sync::Arc;

use super::loader::{Subject, Written};
use super::placeholders::{self, Placeholder, has_fact, has_group};
use super::{Site, SiteCheck, SiteError};
use crate::job::Job;
use crate::knowledge::{Nature, Rule, Scope, Symptom};
use crate::read::Event;
use crate::{Analyser, Analysis};

impl Site {
    /// Runs each rule's example, and lists what fails and what is merely slow.
    pub fn check(&self) -> SiteCheck {
        let tables = self.own.as_ref().map_or(&[][..], |own| &own.written);
        let mut check = SiteCheck { rules: tables.len(), ..SiteCheck::default() };
        for Written { subject, line, examples } in tables {
            let name = match subject {
                Subject::Rule(rule) => format!("rule `{}`", rule.id),
                Subject::Symptom(program, index) => format!("symptom `{}`", program.symptoms[*index].id),
            };
            let problem = |text: &str| SiteError { line: *line, message: format!("{name}: {text}") };
            if let Subject::Rule(rule) = subject
                && rule.matcher.triggers().is_none()
                && rule.matcher.scope == Scope::Line
            {
                check.warnings.push(problem(
                    "it runs on every line, which is slow on large logs; give it a `literal` of 5 or more characters that every matching line holds",
                ));
            }
            let unfilled = unfilled_placeholders(subject, examples, self);
            check.errors.extend(unfilled.iter().map(|placeholder| problem(&placeholder.problem())));
            for example in examples {
                let outcome = match subject {
                    Subject::Rule(rule) => try_example(rule, example, self).map(drop),
                    Subject::Symptom(program, index) => try_symptom(&program.symptoms[*index], example, self),
                };
                check.errors.extend(outcome.err().map(|text| problem(&text)));
            }
        }
        check
    }
}

fn unfilled_placeholders(subject: &Subject, examples: &[String], site: &Site) -> Vec<Placeholder> {
    let knowledge = site.knowledge();
    let rules = || knowledge.rules.iter();
    let mut left = Vec::new();
    match subject {
        Subject::Rule(rule) => {
            left.extend(placeholders::in_title(&rule.meaning.title));
            left.extend(placeholders::in_advice(&rule.meaning.causes, &rule.remedy));
            left.retain(|it| !has_fact(rule.matcher.patterns(), &it.name));
            if rule.matcher.scope != Scope::Line {
                let envelopes = || rules().filter(|other| other.matcher.wraps);
                left.retain(|it| {
                    !envelopes().any(|envelope| has_fact(envelope.matcher.patterns(), &it.name))
                });
            }
        }
        Subject::Symptom(program, index) => {
            let symptom = &program.symptoms[*index];
            left.extend(placeholders::in_advice(&symptom.causes, &symptom.remedy));
            left.retain(|it| !has_group(symptom.pattern.iter(), &it.name));
            // Its fault may be any rule's.
            left.retain(|it| !rules().any(|rule| has_fact(rule.matcher.patterns(), &it.name)));
        }
    }
    // Formats written in Rust give facts too, such as a Python `exception`, and only an example shows those.
    for example in examples {
        if !left.is_empty()
            && let Ok(analysis) = analyse(example, site)
        {
            left.retain(|it| analysis.job.folds.iter().all(|fold| fold.event.fact(&it.name).is_none()));
        }
    }
    left
}

/// Whether the fault in `example` is taken for `symptom`.
pub fn try_symptom(symptom: &Symptom, example: &str, site: &Site) -> Result<(), String> {
    let report = analyse(example, site)?.report();
    let fault = report.primary().ok_or("its example shows no fault")?;
    let texts = [&symptom.remedy.advice].into_iter().chain(symptom.remedy.then.iter().map(|step| &step.text));
    // What follows a placeholder depends on the log.
    let mut starts = texts.filter_map(|text| text.split('{').next()).filter(|start| !start.is_empty());
    if starts.any(|start| fault.next.iter().any(|step| step.text.starts_with(start))) {
        return Ok(());
    }
    Err(format!(
        "its advice is not given for its example's fault, of class `{}`: does the example show the program?",
        fault.class.id()
    ))
}

/// The event under `rule` that analysing `example` gives, or why there is none. An envelope may have handed it on.
pub fn try_example(rule: &Arc<Rule>, example: &str, site: &Site) -> Result<Event, String> {
    let job = read_example(rule, example, site)?;
    let events = || job.folds.iter().map(|fold| &fold.event);
    if let Some(event) =
        events().find(|event| Arc::ptr_eq(&event.rule, rule) || std::ptr::eq(event.opener(), &**rule))
    {
        return Ok(event.clone());
    }
    let is_shown = job.profile.ran.iter().any(|ran| Some(ran.program.pack) == rule.pack);
    if rule.matcher.scope == Scope::OwnProgram && !is_shown {
        return Err("its example does not show the program: add an `example_frame`, or the lines around it"
            .to_owned());
    }
    let literals = &rule.matcher.literal;
    if !literals.is_empty() && !literals.iter().any(|literal| example.contains(literal)) {
        return Err("its example does not hold its `literal`".to_owned());
    }
    Err(match events().find(|other| other.rule.meaning.kind != Nature::Context) {
        Some(other) => format!("its example is taken by the rule `{}`", other.rule.id),
        None => "its example does not match its pattern (which sees the line without prefixes, and with single spaces)"
            .to_owned(),
    })
}

fn read_example(rule: &Rule, example: &str, site: &Site) -> Result<Job, String> {
    // An entry for any envelope needs one around its example.
    let is_bare = rule.matcher.scope == Scope::AnyMessage && !example.contains('\n');
    let envelope =
        if is_bare { "terminate called after throwing an instance of 'example'\n  what(): " } else { "" };
    Ok(analyse(&[envelope, example].concat(), site)?.job)
}

fn analyse(example: &str, site: &Site) -> Result<Analysis, String> {
    let mut analyser = Analyser::with_site(site);
    for line in example.lines() {
        analyser.feed_line(line);
    }
    analyser.finish().map_err(|error| format!("its example cannot be read: {error}"))
}

//! Puts this log's values into a pack's causes and steps.

use super::failing::python_script;
use super::invocation::Invocation;
use super::subject::Subject;
use crate::knowledge::{Advice, Condition, Remedy, Setting};
use crate::report::{FileRole, Step};
use crate::text::{base_name, code, fill, shell_argument};

/// A pack's step, and what it says to change.
pub struct Offer {
    pub step: Step,
    pub about: Option<Setting>,
}

pub struct Filler<'a> {
    subject: &'a Subject<'a>,
    remedy: &'a Remedy,
    /// The name of the group whose remedy it is.
    group: Option<&'a String>,
}

impl<'a> Filler<'a> {
    pub fn new(subject: &'a Subject<'a>, remedy: &'a Remedy, group: Option<&'a String>) -> Self {
        Self { subject, remedy, group }
    }

    /// The remedy's `advice` and what follows it. The first that can be given carries the link.
    pub fn own_steps(&self) -> Vec<Offer> {
        let Remedy { advice, command, url, about, then, .. } = self.remedy;
        let has_first = !advice.is_empty() || command.is_some() || (url.is_some() && self.group.is_some());
        let first = if has_first { self.step(advice, command.as_deref(), false) } else { None };
        let first = first.map(|step| Offer { step, about: *about });
        let mut steps: Vec<_> =
            first.into_iter().chain(then.iter().filter_map(|it| self.step_if_met(it))).collect();
        for Offer { step, .. } in &mut steps {
            step.group = self.group.cloned();
        }
        if let Some(first) = steps.first_mut() {
            first.step.url.clone_from(url);
        }
        steps
    }

    /// What not to do.
    pub fn warning(&self) -> Option<Step> {
        let text = self.text(&self.remedy.avoid)?;
        (!text.is_empty()).then(|| Step { text, group: self.group.cloned(), ..Step::default() })
    }

    pub fn step_if_met(&self, advice: &Advice) -> Option<Offer> {
        if !self.subject.meets(&advice.when, &advice.unless) {
            return None;
        }
        Some(Offer {
            step: self.step(&advice.text, advice.command.as_deref(), advice.reruns)?,
            about: advice.about,
        })
    }

    /// `None` if the log lacks one of its values. A group's text is then shown as it is written.
    pub fn text(&self, template: &str) -> Option<String> {
        let filled = fill(template, |name| self.value(name).as_deref().map(code));
        filled.or_else(|| self.group.map(|_| template.to_owned()))
    }

    fn step(&self, text: &str, command: Option<&str>, reruns: bool) -> Option<Step> {
        let filled =
            command.and_then(|command| fill(command, |name| self.value(name).as_deref().map(shell_argument)));
        if command.is_some() && filled.is_none() && self.group.is_none() {
            return None;
        }
        let text = self.text(text)?;
        Some(match command.and_then(|command| self.as_in_script(command, reruns)) {
            Some(own) if Some(&own) != filled.as_ref() => {
                Step { text, command: Some(own), general_command: filled, ..Step::default() }
            }
            _ => Step { text, command: filled, ..Step::default() },
        })
    }

    /// The command with what the job's script adds to the log: its program or script, and their arguments.
    fn as_in_script(&self, template: &str, reruns: bool) -> Option<String> {
        let subject = self.subject;
        let command = subject.failing.map(|called| called.command);
        let (name, logged, invocation) = if template.contains("{program}") {
            ("program", subject.program(), Invocation::of_program(command?))
        } else if subject.is(Condition::Python) {
            let logged = python_script(subject.finding).map(str::to_owned);
            ("script", logged, Invocation::of_python_script(command?))
        } else {
            let shell_script =
                subject.place.filter(|place| place.document.role == FileRole::Script)?.document;
            ("script", None, Some(Invocation { path: shell_script.base_name(), arguments: None }))
        };
        let Invocation { path, arguments } = invocation?;
        let is_another = logged.as_ref().is_some_and(|logged| base_name(logged) != base_name(path));
        // `ldd` does not search `PATH`.
        if is_another || (name == "program" && !reruns && !path.contains('/')) {
            return None;
        }
        let value = |wanted: &str| if wanted == name { Some(path.to_owned()) } else { self.value(wanted) };
        let filled = fill(template, |wanted| value(wanted).as_deref().map(shell_argument))?;
        Some(match arguments {
            Some(arguments) if reruns => filled + &arguments,
            _ => filled,
        })
    }

    fn value(&self, name: &str) -> Option<String> {
        let Subject { finding, diagnosis, .. } = self.subject;
        Some(match name {
            "program" => self.subject.program().unwrap_or_else(|| "YOUR_PROGRAM".to_owned()),
            "script" => python_script(finding).unwrap_or("YOUR_SCRIPT").to_owned(),
            "job" => diagnosis.job_id(),
            "host" => finding.host.as_deref().unwrap_or("THE_NODE").to_owned(),
            _ => self.remedy.value(name, &|fact| self.subject.fact(fact))?,
        })
    }
}

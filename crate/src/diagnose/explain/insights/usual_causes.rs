//! What usually causes this kind of fault: in this program, after this message, or else at all.

use super::{Remark, Statement, Subject};
use crate::diagnose::explain::filler::Filler;
use crate::knowledge::{Cause, Scope};

/// The causes of one symptom, rule or class.
struct Causes<'a> {
    /// What their claims' ids start with.
    owner: &'a str,
    group: Option<&'a String>,
    all: &'a [Cause],
    filler: Filler<'a>,
}

pub fn of_symptom(subject: &Subject<'_>) -> Vec<Remark> {
    let Some(known) = subject.symptom else { return Vec::new() };
    let causes = Causes {
        owner: &known.symptom.id,
        group: known.ran.program.group.as_ref(),
        all: &known.symptom.causes,
        filler: known.filler(subject),
    };
    causes.statements(subject).into_iter().map(Remark::Usual).collect()
}

pub fn remarks(subject: &Subject<'_>) -> Vec<Remark> {
    let (rule, class) = (subject.case.rule(), subject.case.class);
    let filler = Filler::new(subject, &rule.remedy, rule.group.as_ref());
    // A message with an explanation of its own is more particular than its class's causes.
    let is_as_its_class = rule.meaning.explanation.is_empty() || rule.matcher.pattern.is_none();
    let class_name = format!("class.{}", class.id());
    let causes = match subject.diagnosis.knowledge.class(class) {
        Some(info) if rule.meaning.causes.is_empty() && is_as_its_class => {
            Causes { owner: &class_name, group: None, all: &info.causes, filler }
        }
        _ => Causes { owner: &rule.id, group: rule.group.as_ref(), all: &rule.meaning.causes, filler },
    };
    // An entry is about this very message, so its causes stand beside what the evidence shows.
    let is_entry = rule.matcher.scope != Scope::Line && !rule.meaning.causes.is_empty();
    let remark = if is_entry { Remark::Usual } else { Remark::Guess };
    causes.statements(subject).into_iter().map(remark).collect()
}

impl Causes<'_> {
    fn statements(&self, subject: &Subject<'_>) -> Vec<Statement> {
        let site = if self.group.is_some() { "site." } else { "" };
        let mut statements = Vec::new();
        for cause in self.all.iter().filter(|cause| subject.meets(&cause.when, &cause.unless)) {
            let Some(text) = self.filler.text(&cause.text) else { continue };
            let id = format!("{site}{}.{}", self.owner, cause.id);
            let mut guess = Statement::new(&id, &text, &[]).possible(subject.own_lines());
            (guess.claim.url, guess.claim.group) = (cause.url.clone(), self.group.cloned());
            statements.push(guess);
        }
        statements
    }
}

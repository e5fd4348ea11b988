//! Turns the tables of a `site.toml` into knowledge, and stops at the first mistake.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use toml::Spanned;

use super::pack::Pack;
use super::{SiteError, file, validate};
use crate::knowledge::{Knowledge, Local, Nature, Program, Rule};
use crate::report::Class;

/// Rules with one trigger, after which further ones are given another if they have one.
const TRIGGER_SHARERS: u32 = 16;

/// A table's examples, which only `--check-site` uses.
pub struct Written {
    pub subject: Subject,
    /// The line that it starts on.
    pub line: usize,
    pub examples: Vec<String>,
}

pub enum Subject {
    Rule(Arc<Rule>),
    /// With its index among the program's.
    Symptom(Arc<Program>, usize),
}

/// The file's text, to give a mistake its line.
pub struct Source<'a> {
    text: &'a str,
    line_ends: Vec<usize>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, line_ends: text.match_indices('\n').map(|(offset, _)| offset).collect() }
    }

    fn line_at(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }

    pub fn error(&self, offset: usize, message: String) -> SiteError {
        SiteError { line: self.line_at(offset), message }
    }

    /// Where `key` is set in the table at `start`.
    fn offset_of(&self, key: &str, start: usize) -> Option<usize> {
        let mut offset = start;
        for line in self.text[start..].split_inclusive('\n') {
            if line.trim_start().strip_prefix(key).is_some_and(|rest| rest.trim_start().starts_with('=')) {
                return Some(offset);
            }
            if offset > start && line.trim_start().starts_with("[[") {
                break;
            }
            offset += line.len();
        }
        None
    }
}

pub struct Loader<'a> {
    source: &'a Source<'a>,
    built_in: &'a Knowledge,
    ids: BTreeSet<String>,
    /// How many rules have each trigger.
    sharers: BTreeMap<String, u32>,
    /// The triggers that enough rules have.
    common: Vec<String>,
    pub local: Local,
    pub written: Vec<Written>,
}

impl<'a> Loader<'a> {
    pub fn new(source: &'a Source<'a>, built_in: &'a Knowledge, local: Local) -> Self {
        let (ids, sharers, common, written) = Default::default();
        Self { source, built_in, ids, sharers, common, local, written }
    }

    /// `place` says what the rule's table and pack make of it.
    pub fn rule(&mut self, table: Spanned<file::Rule>, place: impl Fn(&mut Rule)) -> Result<(), SiteError> {
        let (start, mut table) = (table.span().start, table.into_inner());
        let examples = std::mem::take(&mut table.example);
        let mut rule = table.into_knowledge(&self.local.group);
        place(&mut rule);
        self.set_apart(&mut rule);
        if let Err(mistake) = validate::rule(&rule, self.ids.insert(rule.id.clone()), self.built_in) {
            let offset = mistake.key.and_then(|key| self.source.offset_of(key, start)).unwrap_or(start);
            return Err(self.source.error(offset, format!("rule `{}`: {}", rule.id, mistake.problem)));
        }
        let rule = Arc::new(rule);
        self.local.rules.push(rule.clone());
        self.written.push(Written {
            subject: Subject::Rule(rule),
            line: self.source.line_at(start),
            examples,
        });
        Ok(())
    }

    /// A line is tried against every rule whose trigger it has, so rules that are written alike need different ones.
    fn set_apart(&mut self, rule: &mut Rule) {
        let Some(pattern) = &mut rule.matcher.pattern else { return };
        if pattern.required().iter().any(|literal| self.sharers.get(literal) >= Some(&TRIGGER_SHARERS)) {
            *pattern = pattern.avoiding(&self.common);
        }
        for literal in pattern.required() {
            let sharers = self.sharers.entry(literal.clone()).or_default();
            *sharers += 1;
            if *sharers == TRIGGER_SHARERS {
                self.common.push(literal.clone());
            }
        }
    }

    pub fn bug(&mut self, table: Spanned<file::Bug>) -> Result<(), SiteError> {
        let (start, bug) = (table.span().start, table.into_inner().into_knowledge(&self.local.group));
        validate::bug(&bug).map_err(|problem| self.source.error(start, problem))?;
        self.local.bugs.push(Arc::new(bug));
        Ok(())
    }

    pub fn pack(&mut self, table: Spanned<Pack>) -> Result<(), SiteError> {
        let (start, pack) = (table.span().start, table.into_inner());
        let mut program = Program {
            pack: self.built_in.tables.packs + self.local.programs.len(),
            name: pack.name,
            is_application: pack.application,
            shows: Vec::new(),
            detection: pack.detect.into_knowledge(),
            symptoms: Vec::new(),
            group: Some(self.local.group.clone()),
        };
        let first_rule = self.local.rules.len();
        for table in pack.rule {
            self.rule(table, |rule| adopt(rule, &program))?;
        }
        for table in pack.envelope {
            self.envelope(table, &program)?;
        }
        // What stands in an envelope is the sign of no program, so the entries are not among these.
        validate::pack(&program, &self.local.rules[first_rule..])
            .map_err(|problem| self.source.error(start, format!("pack `{}`: {problem}", program.name)))?;
        for table in pack.entry {
            self.entry(table, pack.example_frame.as_deref(), &program)?;
        }
        let mut examples = Vec::new();
        for table in pack.symptom {
            let (start, mut table) = (table.span().start, table.into_inner());
            examples.push((self.source.line_at(start), std::mem::take(&mut table.example)));
            let symptom = table.into_knowledge();
            validate::symptom(&symptom, self.ids.insert(symptom.id.clone())).map_err(|problem| {
                self.source.error(start, format!("symptom `{}`: {problem}", symptom.id))
            })?;
            program.symptoms.push(symptom);
        }
        let program = Arc::new(program);
        for (index, (line, examples)) in examples.into_iter().enumerate() {
            self.written.push(Written { subject: Subject::Symptom(program.clone(), index), line, examples });
        }
        self.local.programs.push(program);
        Ok(())
    }

    fn envelope(&mut self, mut table: Spanned<file::Rule>, program: &Program) -> Result<(), SiteError> {
        let envelope = table.get_mut();
        envelope.kind.get_or_insert(Nature::Abort);
        envelope.class.get_or_insert(Class::Abort);
        if envelope.title.is_empty() {
            envelope.title = format!("{} stopped: {{message}}", program.name);
        }
        self.rule(table, |rule| {
            adopt(rule, program);
            rule.matcher.wraps = true;
        })
    }

    fn entry(
        &mut self,
        mut table: Spanned<file::Rule>,
        frame: Option<&str>,
        program: &Program,
    ) -> Result<(), SiteError> {
        for example in table.get_mut().example.iter_mut().filter(|example| !example.contains('\n')) {
            *example = frame.unwrap_or("{message}").replace("{message}", example);
        }
        self.rule(table, |rule| {
            adopt(rule, program);
            rule.matcher.make_entry();
        })
    }
}

fn adopt(rule: &mut Rule, program: &Program) {
    rule.pack = Some(program.pack);
    rule.application = program.is_application.then(|| program.name.clone());
    if rule.tool.is_empty() {
        rule.tool.clone_from(&program.name);
    }
}

#[cfg(test)]
mod tests {
    use super::TRIGGER_SHARERS;
    use crate::Site;

    #[test]
    fn an_example_triggers_few_of_many_rules_that_are_written_alike() {
        let rule = |n| {
            format!(
                "[[rule]]\nid = 'r{n}'\nclass = 'io-error'\npattern = '\\w+ Q{n}X: \\S+ is full on oss\\d+ for the project'\n\
                 example = 'fs Q{n}X: /a is full on oss1 for the project'\n"
            )
        };
        let site = Site::parse(&(0..200).map(rule).collect::<String>()).unwrap();
        let triggered = site.recogniser().triggers().ids_in("fs Q199X: /a is full on oss1 for the project");
        assert!(triggered.len() < 3 * TRIGGER_SHARERS as usize, "{}", triggered.len());
        let check = site.check();
        assert_eq!((check.rules, check.errors, check.warnings), (200, vec![], vec![]));
    }
}

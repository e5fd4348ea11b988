//! What must hold of the packs besides their syntax. The tests run their examples.

use std::collections::{BTreeMap, BTreeSet};

use crate::pattern::{SHORTEST_TRIGGER, are_triggers};
use crate::report::Class;
use crate::schema::{Cause, Nature, Pack, Rule, Scope, Trait};

/// A mistake, and the index of the pack that it is in.
pub struct Problem {
    pub pack: usize,
    pub text: String,
}

/// `rules` have been taken out of `packs`.
pub fn problems(packs: &[Pack], rules: &[Rule]) -> Vec<Problem> {
    let mut checker = Checker {
        rules: rules.iter().map(|rule| (rule.id.as_str(), rule)).collect(),
        steps: packs.iter().flat_map(|pack| pack.steps.keys()).map(String::as_str).collect(),
        seen: BTreeSet::new(),
        problems: Vec::new(),
        pack: 0,
        subject: String::new(),
    };
    for rule in rules {
        checker.pack = rule.pack.unwrap_or_default();
        checker.rule(rule, &packs[checker.pack]);
    }
    for (index, pack) in packs.iter().enumerate() {
        checker.pack = index;
        checker.tables(pack);
    }
    checker.problems
}

struct Checker<'a> {
    rules: BTreeMap<&'a str, &'a Rule>,
    steps: BTreeSet<&'a str>,
    /// Every subject so far, of which there must be one each.
    seen: BTreeSet<String>,
    problems: Vec<Problem>,
    /// What is being checked, and where it stands.
    pack: usize,
    subject: String,
}

impl Checker<'_> {
    fn require(&mut self, holds: bool, otherwise: &str) {
        if !holds {
            self.problems.push(Problem { pack: self.pack, text: format!("{}: {otherwise}", self.subject) });
        }
    }

    fn begin(&mut self, table: &str, id: &str) {
        self.subject = format!("{table} `{id}`");
        let is_new = self.seen.insert(self.subject.clone());
        self.require(is_new && !id.is_empty(), "it needs a name that no other has");
    }

    fn rule(&mut self, rule: &Rule, pack: &Pack) {
        self.begin("rule", &rule.id);
        let (matcher, meaning) = (&rule.matcher, &rule.meaning);
        if matcher.pattern.is_some() {
            self.require(rule.proof.example.is_some(), "it needs an `example`");
            let is_found = matcher.scope == Scope::OwnProgram || matcher.triggers().is_some();
            self.require(is_found, &format!("it needs a `literal` of {SHORTEST_TRIGGER} or more characters"));
        }
        self.require(matcher.scope == Scope::Line || matcher.pattern.is_some(), "an entry needs a `pattern`");
        self.require(!matcher.anywhere || matcher.scope != Scope::Line, "`anywhere` is for entries");
        let can_apply = matcher.scope != Scope::OwnProgram || pack.detect.is_some();
        self.require(can_apply, "its pack needs a `[detect]`, or it needs `anywhere = true`");
        self.require(matcher.body.is_some() == matcher.end.is_some(), "`body` and `end` go together");
        self.require(meaning.class.is_some() || !meaning.kind.needs_class(), "it needs a `class`");
        self.require(
            matches!(meaning.tells, None | Some(crate::schema::Topic::OtherFile))
                || meaning.kind == Nature::Context,
            "`tells` is for context, unless it names another file",
        );
        for id in &matcher.overrides {
            match self.rules.get(id.as_str()) {
                Some(other) => {
                    let can_win = !rule.is(Trait::Vague) || other.is(Trait::Vague);
                    self.require(can_win, &format!("a vague rule cannot override `{id}`"));
                }
                None => self.require(false, &format!("there is no rule `{id}`")),
            }
        }
        self.require(
            matcher.given.is_empty() || matcher.scope == Scope::OwnProgram,
            "`given` is for entries that are not for `anywhere`",
        );
        let is_cited =
            matcher.scope != Scope::OwnProgram || !rule.remedy.has_own_steps() || rule.remedy.url.is_some();
        self.require(is_cited, "an entry's advice needs the `url` that it was checked against");
        if let Some(among) = meaning.rejects.as_ref().and_then(|rejects| rejects.among.as_ref()) {
            let start = among.split('{').next().unwrap_or_default();
            let is_listed = pack.keywords.keys().any(|name| name.starts_with(start));
            self.require(is_listed, &format!("its pack's `keywords` have no list `{among}`"));
        }
        self.causes(&meaning.causes);
        self.step_ids(&rule.remedy.steps);
    }

    fn tables(&mut self, pack: &Pack) {
        if let Some(detect) = &pack.detect {
            self.begin("detection of", &pack.name);
            self.require(!pack.source.is_empty(), "a pack for one program needs a `source`");
            for id in &detect.messages {
                let is_own = |rule: &&Rule| rule.pack == Some(self.pack) && rule.matcher.scope == Scope::Line;
                let is_own = self.rules.get(id.as_str()).is_some_and(is_own);
                self.require(is_own, &format!("`{id}` is no rule or envelope of this pack"));
            }
        }
        for symptom in &pack.symptoms {
            // Its claims and its address share a rule's form.
            self.begin("rule", &symptom.id);
            self.require(pack.detect.is_some(), "its pack needs a `[detect]`");
            self.require(!symptom.fits_any_fault(), "it needs `classes`, a `pattern` or `frames`");
            self.require(
                !symptom.title.is_empty() && symptom.remedy.url.is_some(),
                "it needs a `title` and a `url`",
            );
            self.require(symptom.remedy.has_own_steps(), "it needs `advice`");
            self.require(
                symptom.remedy.steps.is_empty(),
                "the fault's own `steps` follow it, so it has none",
            );
            self.require(symptom.proof.example.is_some(), "it needs an `example`");
            self.causes(&symptom.causes);
        }
        for bug in &pack.bugs {
            self.begin("bug", &bug.id);
            self.require(bug.pattern.is_some() || !bug.frames.is_empty(), "it needs `frames` or a `pattern`");
            self.require(
                !bug.title.is_empty() && bug.url.is_some(),
                "it needs a `title` and its report's `url`",
            );
            self.require(bug.proof.example.is_some(), "it needs an `example`");
        }
        for (class, info) in &pack.classes {
            self.begin("class", class.id());
            let is_complete =
                *class == Class::Notice || !(info.explanation.is_empty() || info.steps.is_empty());
            self.require(is_complete, "it needs an `explanation` and `steps`");
            self.causes(&info.causes);
            self.step_ids(&info.steps);
        }
        for error in &pack.gpu_errors {
            self.begin("GPU error", &error.number.to_string());
            self.require(!error.names.is_empty() && !error.texts.is_empty(), "it needs `names` and `texts`");
            self.step_ids(&error.steps);
        }
        for versioned in &pack.versioned {
            self.subject = format!("version of {}", versioned.name);
            self.require(are_triggers(versioned.pattern.required()), "its pattern needs longer fixed text");
            self.require(versioned.proof.example.is_some(), "it needs an `example`");
        }
        for id in pack.steps.keys() {
            self.begin("step", id);
        }
        for name in pack.keywords.keys() {
            self.begin("list of keywords", name);
        }
        for library in &pack.libraries {
            self.begin("library", &library.name);
        }
        if pack.lists.is_some() {
            self.begin("table", "lists");
        }
    }

    fn causes(&mut self, causes: &[Cause]) {
        let ids: BTreeSet<_> =
            causes.iter().map(|cause| cause.id.as_str()).filter(|id| !id.is_empty()).collect();
        self.require(ids.len() == causes.len(), "each cause needs an `id` of its own");
    }

    fn step_ids(&mut self, ids: &[String]) {
        for id in ids {
            self.require(self.steps.contains(id.as_str()), &format!("there is no step `{id}`"));
        }
    }
}

//! `site.toml` as it is written. Groups keep these files for ever, so no key here may change its meaning, and
//! the packs' own schema is free to.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::pack::Pack;
use crate::knowledge::{
    self, Advice, Cause, Matcher, Meaning, Nature, Remedy, Scope, Software, Trait, one_or_many,
};
use crate::pattern::Pattern;
use crate::report::{Class, Device, Party};
use crate::text::Gather;

/// Spans give a mistake its line.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SiteFile {
    pub name: Option<String>,
    pub url: Option<Spanned<String>>,
    pub support_url: Option<Spanned<String>>,
    pub report_url: Option<Spanned<String>>,
    pub redact: Vec<Spanned<String>>,
    pub software_paths: Vec<String>,
    pub advice: BTreeMap<Class, String>,
    pub rule: Vec<Spanned<Rule>>,
    pub bug: Vec<Spanned<Bug>>,
    pub pack: Vec<Spanned<Pack>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rule {
    id: String,
    tool: String,
    pattern: Option<String>,
    unless: Option<String>,
    #[serde(deserialize_with = "one_or_many")]
    literal: Vec<String>,
    details: Vec<String>,
    before: Vec<String>,
    body: Option<String>,
    end: Option<String>,
    given: BTreeMap<String, String>,
    anywhere: bool,
    #[serde(deserialize_with = "one_or_many")]
    pub example: Vec<String>,
    pub kind: Option<Nature>,
    pub class: Option<Class>,
    device: Device,
    party: Option<Party>,
    pub title: String,
    explanation: String,
    causes: Vec<String>,
    advice: String,
    command: Option<String>,
    url: Option<String>,
    then: Vec<Step>,
    avoid: String,
    steps: Vec<String>,
    signal: Option<u32>,
    fold_by: Vec<String>,
    wraps: bool,
    wrapped_only: bool,
    vague: bool,
    late: bool,
    waiting: bool,
    locates: bool,
    identifies: bool,
    traced: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    text: String,
    command: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bug {
    id: String,
    #[serde(deserialize_with = "one_or_many")]
    frames: Vec<String>,
    innermost: bool,
    class: Option<Class>,
    write: bool,
    library: Option<String>,
    since: Option<String>,
    fixed: Option<String>,
    title: String,
    advice: String,
    command: Option<String>,
    workaround: Option<String>,
    url: Option<String>,
}

/// A word anywhere in a rule's `tool`, and the advice that it brings.
const TOOL_WORDS: [(&str, Software); 17] = [
    ("CUDA", Software::Cuda),
    ("cuda-memcheck", Software::Cuda),
    ("ROC", Software::Rocm),
    ("amdgpu", Software::Rocm),
    ("HIP ", Software::Rocm),
    ("Level Zero", Software::Sycl),
    ("SYCL", Software::Sycl),
    ("MPI", Software::Mpi),
    ("UCX", Software::Mpi),
    ("Slurm", Software::Slurm),
    ("PBS", Software::Pbs),
    ("LSF", Software::Lsf),
    ("ortran", Software::Fortran),
    ("Intel Fortran", Software::IntelFortran),
    ("Valgrind", Software::Checker),
    ("anitizer", Software::Checker),
    ("kernel log", Software::KernelLog),
];
/// The same for a `tool` that is just this.
const TOOL_NAMES: [(&str, Software); 2] = [("Python", Software::Python), ("Valgrind", Software::Valgrind)];

/// A claim's id is its place in the list.
pub fn causes(texts: Vec<String>) -> Vec<Cause> {
    let numbered = texts.into_iter().zip(1..);
    numbered.map(|(text, number)| Cause { id: format!("{number}"), text, ..Cause::default() }).collect()
}

pub fn advice(steps: Vec<Step>) -> Vec<Advice> {
    steps.into_iter().map(|Step { text, command }| Advice { text, command, ..Advice::default() }).collect()
}

impl Rule {
    pub fn into_knowledge(self, group: &str) -> knowledge::Rule {
        let patterns = |sources: &[String]| sources.iter().map(|source| Pattern::new(source)).collect();
        let matcher = Matcher {
            pattern: self.pattern.as_deref().map(Pattern::new),
            unless: self.unless.as_deref().map(Pattern::new),
            literal: self.literal,
            details: patterns(&self.details),
            before: patterns(&self.before),
            body: self.body.as_deref().map(Pattern::new),
            end: self.end.as_deref().map(Pattern::new),
            given: self.given.into_iter().map(|(fact, source)| (fact, Pattern::new(&source))).gather(),
            anywhere: self.anywhere,
            fold_by: self.fold_by,
            locates: self.locates,
            identifies: self.identifies,
            traced: self.traced,
            wraps: self.wraps,
            scope: if self.wrapped_only { Scope::AnyMessage } else { Scope::Line },
            ..Matcher::default()
        };
        let flags = [
            (self.vague, Trait::Vague),
            (self.late, Trait::Late),
            (self.waiting, Trait::Waiting),
            (self.tool == "glibc", Trait::Guard),
        ];
        let meaning = Meaning {
            kind: self.kind.unwrap_or_default(),
            class: self.class,
            device: self.device,
            party: self.party,
            signal: self.signal,
            title: self.title,
            explanation: self.explanation,
            causes: causes(self.causes),
            traits: flags.into_iter().filter_map(|(is_set, it)| is_set.then_some(it)).collect(),
            ..Meaning::default()
        };
        let by_word = TOOL_WORDS.into_iter().filter(|(word, _)| self.tool.contains(word));
        let by_name = TOOL_NAMES.into_iter().filter(|(name, _)| self.tool == *name);
        knowledge::Rule {
            id: self.id,
            shows: by_word.chain(by_name).map(|(_, software)| software).collect(),
            tool: self.tool,
            matcher,
            meaning,
            remedy: Remedy {
                advice: self.advice,
                command: self.command,
                url: self.url,
                then: advice(self.then),
                avoid: self.avoid,
                steps: self.steps,
                ..Remedy::default()
            },
            group: Some(group.to_owned()),
            ..knowledge::Rule::default()
        }
    }
}

impl Bug {
    pub fn into_knowledge(self, group: &str) -> knowledge::Bug {
        knowledge::Bug {
            id: self.id,
            frames: self.frames,
            innermost: self.innermost,
            class: self.class,
            write: self.write,
            library: self.library,
            since: self.since,
            fixed: self.fixed,
            title: self.title,
            advice: self.advice,
            command: self.command,
            workaround: self.workaround,
            url: self.url,
            group: Some(group.to_owned()),
            ..knowledge::Bug::default()
        }
    }
}

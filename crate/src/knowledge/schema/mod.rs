//! What a pack holds. The build script compiles these files too, so that a pack is checked with the very types
//! that the product reads it into. `docs/packs.md` describes the keys.

mod advice;
mod program;
mod progress;
mod rule;
mod tables;
mod words;

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};

pub use advice::{Advice, Cause, Condition, Derived, Remedy, Setting, Software, Unit};
pub use program::{Detection, Symptom};
pub use progress::{Measure, ProgressWords};
pub use rule::{Breadth, Matcher, Meaning, Nature, Rejects, Rule, Scope, Topic, Trait};
pub use tables::{Bug, ClassInfo, Code, GpuError, Library, Lists, Signal, Telltale, Versioned};
pub use words::{Cue, Vocabulary};

use crate::report::Class;

/// All the built-in packs, as the build script hands them to the product.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Compiled {
    pub packs: Vec<Pack>,
    /// Every rule's index among those of all the packs. Where two rules match a line, the earlier one wins.
    pub precedence: Vec<usize>,
}

/// One file of `crate/knowledge`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pack {
    /// The tool or application, and so the `tool` of each rule that names none.
    pub name: String,
    /// What each of its messages shows that the job uses.
    pub shows: Vec<Software>,
    /// What it was checked against.
    #[serde(skip_serializing, deserialize_with = "one_or_many")]
    pub source: Vec<String>,
    /// People run it and do not write it, so a position in its messages is not theirs.
    pub application: bool,
    pub detect: Option<Detection>,
    /// The lines around an entry's one-line example, which stands for `{message}`.
    #[serde(skip_serializing)]
    #[allow(dead_code, reason = "the tests read it from the file")]
    pub example_frame: String,
    /// Messages that stand on a line of their own.
    #[serde(rename = "rule")]
    pub rules: Vec<Rule>,
    /// Reports that carry a message, which an entry or a rule may know better.
    #[serde(rename = "envelope")]
    pub envelopes: Vec<Rule>,
    /// Messages inside an envelope.
    #[serde(rename = "entry")]
    pub entries: Vec<Rule>,
    #[serde(rename = "symptom")]
    pub symptoms: Vec<Symptom>,
    #[serde(rename = "bug")]
    pub bugs: Vec<Bug>,
    #[serde(rename = "telltale")]
    pub telltales: Vec<Telltale>,
    #[serde(rename = "library")]
    pub libraries: Vec<Library>,
    #[serde(rename = "step")]
    pub steps: BTreeMap<String, Advice>,
    #[serde(rename = "class")]
    pub classes: BTreeMap<Class, ClassInfo>,
    pub versioned: Vec<Versioned>,
    pub gpu_errors: Vec<GpuError>,
    pub signals: Vec<Signal>,
    pub exit_statuses: Vec<Code>,
    pub xids: Vec<Code>,
    /// Named lists of the words that its program takes, with spaces between them.
    pub keywords: BTreeMap<String, String>,
    /// What its program calls the numbers in its progress lines.
    pub progress: ProgressWords,
    pub lists: Option<Lists>,
    pub words: Option<Vocabulary>,
}

impl Pack {
    /// Takes its rules, envelopes and entries out, each marked with what its table and its pack say of it.
    pub fn take_rules(&mut self, index: usize) -> Vec<Rule> {
        for envelope in &mut self.envelopes {
            envelope.matcher.wraps = true;
        }
        for entry in &mut self.entries {
            entry.matcher.make_entry();
        }
        let mut rules = std::mem::take(&mut self.rules);
        rules.append(&mut self.envelopes);
        rules.append(&mut self.entries);
        for rule in &mut rules {
            rule.pack = Some(index);
            rule.application = self.application.then(|| self.name.clone());
            rule.shows.extend(&self.shows);
            if rule.tool.is_empty() {
                rule.tool.clone_from(&self.name);
            }
        }
        rules
    }
}

pub fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string or a list of strings")]
    enum Strings {
        One(String),
        Many(Vec<String>),
    }
    Ok(match Strings::deserialize(deserializer)? {
        Strings::One(text) => vec![text],
        Strings::Many(texts) => texts,
    })
}

//! What firstfault knows, as data: the TOML files in `crate/knowledge`, and a group's `site.toml`.
//!
//! [`builtin`] is the [`Knowledge`] compiled in. A [`Rule`] describes one kind of message, and a group's
//! [`Site`] adds rules and known [`Bug`]s in the same schema.

mod engine;
mod literal;
mod pattern;
mod rule;
mod site;
mod tables;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;
use serde::Deserialize;

pub use pattern::Pattern;
pub use rule::{Nature, Rule};
pub use site::{Site, SiteCheck, SiteError};
pub use tables::{Advice, Bug, ClassInfo, Code, GpuError, Library, Signal, Telltale, Versioned};

use crate::report::Class;

macro_rules! files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../knowledge/", $name, ".toml")))),*] };
}

/// Where two rules match a line, the one in the earlier file wins.
const FILES: [(&str, &str); 22] = files![
    "harmless",
    "context",
    "kernel",
    "schedulers",
    "glibc",
    "checkers",
    "amd",
    "collectives",
    "mpi",
    "fabric",
    "gpu",
    "fortran",
    "runtimes",
    "signals",
    "applications",
    "classes",
    "steps",
    "libraries",
    "bugs",
    "gpu-errors",
    "codes",
    "versions"
];

/// The built-in knowledge. Each file fills in some of these tables.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Knowledge {
    #[serde(rename = "rule")]
    pub rules: Vec<Arc<Rule>>,
    #[serde(rename = "class")]
    pub classes: BTreeMap<Class, ClassInfo>,
    #[serde(rename = "step")]
    pub steps: BTreeMap<String, Advice>,
    #[serde(rename = "library")]
    pub libraries: Vec<Library>,
    #[serde(rename = "bug")]
    pub bugs: Vec<Bug>,
    #[serde(rename = "telltale")]
    pub telltales: Vec<Telltale>,
    #[serde(rename = "versioned")]
    pub versioned: Vec<Versioned>,
    pub gpu_errors: Vec<GpuError>,
    pub signals: Vec<Signal>,
    pub exit_statuses: Vec<Code>,
    pub xids: Vec<Code>,
    /// Named lists of words, such as the folders that hold installed software.
    pub lists: BTreeMap<String, Vec<String>>,
    #[serde(skip)]
    by_id: FxHashMap<String, Arc<Rule>>,
}

pub fn builtin() -> &'static Knowledge {
    static KNOWLEDGE: LazyLock<Knowledge> = LazyLock::new(|| {
        let mut all = Knowledge::default();
        for (name, text) in FILES {
            all.extend(toml::from_str(text).unwrap_or_else(|error| panic!("knowledge/{name}.toml: {error}")));
        }
        all.by_id = all.rules.iter().map(|rule| (rule.id.clone(), rule.clone())).collect();
        all
    });
    &KNOWLEDGE
}

impl Knowledge {
    fn extend(&mut self, more: Self) {
        self.rules.extend(more.rules);
        self.classes.extend(more.classes);
        self.steps.extend(more.steps);
        self.libraries.extend(more.libraries);
        self.bugs.extend(more.bugs);
        self.telltales.extend(more.telltales);
        self.versioned.extend(more.versioned);
        self.gpu_errors.extend(more.gpu_errors);
        self.signals.extend(more.signals);
        self.exit_statuses.extend(more.exit_statuses);
        self.xids.extend(more.xids);
        self.lists.extend(more.lists);
    }

    /// The rule that a format written in Rust reports under.
    pub fn rule(&self, id: &str) -> Arc<Rule> {
        self.by_id.get(id).unwrap_or_else(|| panic!("no built-in rule {id}")).clone()
    }

    pub fn list(&self, name: &str) -> &[String] {
        self.lists.get(name).unwrap_or_else(|| panic!("no built-in list {name}"))
    }

    pub fn signal(&self, number: u32) -> Option<&Signal> {
        self.signals.iter().find(|signal| signal.number == number)
    }

    /// The signal that `text` names: `11`, `SIGSEGV`, `SEGV` or `Segmentation fault`.
    pub fn signal_named(&self, text: &str) -> Option<&Signal> {
        if let Ok(number) = text.parse() {
            return self.signal(number);
        }
        let starts_with =
            |word: &String| text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        let is_named = |signal: &&Signal| signal.name == text || signal.name[3..] == *text;
        self.signals.iter().find(|signal| is_named(signal) || signal.words.iter().any(starts_with))
    }
}

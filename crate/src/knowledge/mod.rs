//! What firstfault knows, as a value that the other stages are given.
//!
//! The build script checks the [`schema::Pack`]s in `crate/knowledge` and compiles them into
//! [`Knowledge::builtin`]. A group's [`Local`] knowledge is one more pack, which goes in front.

mod derived;
mod measures;
mod phrases;
pub mod schema;
#[cfg(test)]
pub mod tests;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

pub use measures::Measures;
pub use phrases::{Phrases, Sense};
pub use schema::*;

use crate::report::{Class, Frame};
use crate::text::Order;

// The signals that the code treats apart, by their numbers on Linux.
pub const SIGABRT: u32 = 6;
pub const SIGBUS: u32 = 7;
pub const SIGFPE: u32 = 8;
pub const SIGKILL: u32 = 9;
pub const SIGSEGV: u32 = 11;

pub struct Knowledge {
    /// A group's own in their order, then the packs' by precedence.
    pub rules: Vec<Arc<Rule>>,
    /// A group's own first.
    pub bugs: Vec<Arc<Bug>>,
    /// A group's own first.
    pub programs: Vec<Arc<Program>>,
    pub tables: Arc<Tables>,
    /// Path prefixes of software that a group has installed.
    pub software_paths: Vec<String>,
    /// A group's last word on each class of fault.
    pub local_advice: BTreeMap<Class, String>,
    /// What a group's contributions are labelled with.
    pub group: String,
}

/// A pack that can tell whether a job ran its program.
#[derive(Debug)]
pub struct Program {
    /// The index that its rules have too.
    pub pack: usize,
    pub name: String,
    /// People run it and do not write it.
    pub is_application: bool,
    pub shows: Vec<Software>,
    pub detection: Detection,
    pub symptoms: Vec<Symptom>,
    /// The name of the group whose pack it is.
    pub group: Option<String>,
}

/// What a group adds.
#[derive(Default)]
pub struct Local {
    pub group: String,
    pub rules: Vec<Arc<Rule>>,
    pub bugs: Vec<Arc<Bug>>,
    pub programs: Vec<Arc<Program>>,
    pub software_paths: Vec<String>,
    pub advice: BTreeMap<Class, String>,
}

/// The packs' tables, joined. A group cannot add to these.
#[derive(Default)]
pub struct Tables {
    /// How many there are. A group's packs are numbered on from here.
    pub packs: usize,
    pub classes: BTreeMap<Class, ClassInfo>,
    pub steps: BTreeMap<String, Advice>,
    /// The first match counts.
    pub libraries: Vec<Library>,
    pub telltales: Vec<Telltale>,
    pub versioned: Vec<Versioned>,
    pub gpu_errors: Vec<Arc<GpuError>>,
    pub signals: Vec<Arc<Signal>>,
    pub exit_statuses: Vec<Code>,
    pub xids: Vec<Code>,
    pub keywords: BTreeMap<String, String>,
    pub lists: Lists,
    pub phrases: Phrases,
    pub measures: Measures,
    /// The rules that formats written in Rust report under.
    without_pattern: FxHashMap<String, Arc<Rule>>,
}

impl Knowledge {
    /// The packs alone. Only the entry points call this.
    pub fn builtin() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Knowledge>> =
            LazyLock::new(|| Arc::new(Knowledge::of(compiled_packs())));
        BUILT_IN.clone()
    }

    fn of(Compiled { packs, precedence }: Compiled) -> Self {
        let (mut tables, mut bugs, mut as_written) = (Tables::default(), Vec::new(), Vec::new());
        let mut programs = Vec::new();
        for (index, mut pack) in packs.into_iter().enumerate() {
            as_written.extend(pack.take_rules(index).into_iter().map(Arc::new));
            bugs.extend(pack.bugs.drain(..).map(Arc::new));
            programs.extend(pack.take_program(index).map(Arc::new));
            tables.add(pack);
        }
        let rules = precedence.iter().map(|&index| as_written[index].clone()).collect();
        as_written.retain(|rule| rule.matcher.pattern.is_none());
        tables.without_pattern = as_written.into_iter().map(|rule| (rule.id.clone(), rule)).collect();
        tables.libraries.order_by(|library| library.general);
        let Local { group, software_paths, advice, .. } = Local::default();
        Self { rules, bugs, programs, tables: Arc::new(tables), software_paths, local_advice: advice, group }
    }

    /// This knowledge behind a group's own.
    pub fn with(&self, local: Local) -> Self {
        let Local { group, mut rules, mut bugs, mut programs, software_paths, advice } = local;
        rules.extend_from_slice(&self.rules);
        bugs.extend_from_slice(&self.bugs);
        programs.extend_from_slice(&self.programs);
        Self {
            rules,
            bugs,
            programs,
            tables: self.tables.clone(),
            software_paths,
            local_advice: advice,
            group,
        }
    }

    /// The rule that a format written in Rust reports under.
    #[inline]
    pub fn rule(&self, id: &str) -> Arc<Rule> {
        self.tables.without_pattern.get(id).unwrap_or_else(|| panic!("no pack has the rule {id}")).clone()
    }

    pub fn class(&self, class: Class) -> Option<&ClassInfo> {
        self.tables.classes.get(&class)
    }

    /// The library that a frame was found to be in.
    pub fn library_of(&self, frame: &Frame) -> Option<&Library> {
        let name = frame.library.as_ref()?;
        self.tables.libraries.iter().find(|library| library.name == *name)
    }

    pub fn is_inside(&self, frame: &Frame, software: Software) -> bool {
        self.library_of(frame).is_some_and(|library| library.shows.contains(&software))
    }

    #[inline]
    pub fn signal(&self, number: u32) -> Option<Arc<Signal>> {
        self.tables.signals.iter().find(|signal| signal.number == number).cloned()
    }

    /// The signal that `text` names: `11`, `SIGSEGV`, `SEGV` or `Segmentation fault`.
    pub fn signal_named(&self, text: &str) -> Option<Arc<Signal>> {
        if let Ok(number) = text.parse() {
            return self.signal(number);
        }
        let starts_with =
            |word: &String| text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        let is_named = |signal: &Signal| signal.name == text || signal.name.strip_prefix("SIG") == Some(text);
        self.tables
            .signals
            .iter()
            .find(|signal| is_named(signal) || signal.words.iter().any(starts_with))
            .cloned()
    }
}

/// The packs as the build wrote them, in JSON and without their examples.
pub static COMPILED_TEXT: &str = include_str!(concat!(env!("OUT_DIR"), "/knowledge.json"));

fn compiled_packs() -> Compiled {
    serde_json::from_str(COMPILED_TEXT).expect("the build wrote it from these types")
}

impl Pack {
    pub fn take_program(&mut self, index: usize) -> Option<Program> {
        Some(Program {
            pack: index,
            detection: self.detect.take()?,
            name: self.name.clone(),
            is_application: self.application,
            shows: self.shows.clone(),
            symptoms: std::mem::take(&mut self.symptoms),
            group: None,
        })
    }
}

impl Tables {
    fn add(&mut self, pack: Pack) {
        self.packs += 1;
        self.classes.extend(pack.classes);
        self.steps.extend(pack.steps);
        self.libraries.extend(pack.libraries);
        self.telltales.extend(pack.telltales);
        self.versioned.extend(pack.versioned);
        self.gpu_errors.extend(pack.gpu_errors.into_iter().map(Arc::new));
        self.signals.extend(pack.signals.into_iter().map(Arc::new));
        self.exit_statuses.extend(pack.exit_statuses);
        self.xids.extend(pack.xids);
        self.keywords.extend(pack.keywords);
        self.measures.add(&pack.progress);
        if let Some(lists) = pack.lists {
            self.lists = lists;
        }
        if let Some(words) = pack.words {
            self.phrases = Phrases::of(&words);
        }
    }
}

impl Versioned {
    pub fn version_in(&self, text: &str) -> Option<String> {
        let found = self.pattern.groups(text)?.get(1).unwrap_or_default();
        Some(self.version.as_ref().map_or(found.to_owned(), |version| version.replace("$1", found)))
    }
}

//! One simple command of a script, and what it sets: limits, modules, variables and Java's heap.

use super::amounts;
use super::word::{Spot, Word};
use crate::text::base_name;

/// Commands that prepare, report or tidy up, and are not the job's work.
const HOUSEKEEPING: &str = ". : [ [[ activate awk basename break case cat cd chmod command conda continue cp cut date \
    deactivate declare df dirname du echo eval exit export false for free grep head hostname let ln local ls \
    lscpu mamba micromamba mkdir ml module mv nproc nvidia-smi popd printenv printf pushd pwd read readonly return \
    rm rmdir rsync sacct scontrol sed seff select set shift shopt sleep source spack squeue tail tee test touch \
    trap true type ulimit umask uname unset wait wc which whoami";

/// What ends a command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Joint {
    #[default]
    Line,
    Semicolon,
    /// `&&` or `||`.
    Condition,
    Pipe,
    Background,
}

#[derive(Debug, Default)]
pub struct Command {
    pub first_line: u64,
    pub last_line: u64,
    /// Those before it, or those that it exports.
    pub assignments: Vec<Assignment>,
    /// Its name and arguments.
    pub words: Vec<Word>,
    /// The file after `<`.
    pub input: Option<Word>,
    /// Whether a here-document or a here-string feeds it.
    pub has_inline_input: bool,
    pub joint: Joint,
    /// Whether it is in a branch, a loop, a function or a subshell.
    pub is_nested: bool,
    /// Where the innermost `( … )` around it starts.
    pub subshell: Option<usize>,
    /// Whether a line may be put in above it.
    pub starts_line: bool,
}

#[derive(Debug)]
pub struct Assignment {
    pub name: String,
    /// All of `NAME=VALUE`.
    pub word: Word,
}

impl Assignment {
    pub fn value(&self) -> Option<&str> {
        Some(self.word.value.as_ref()?.split_once('=')?.1)
    }
}

/// What `ulimit` sets one limit to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cap {
    /// `unlimited` or `hard`.
    Lifted,
    /// In that limit's own unit.
    At(u64),
    Unknown,
}

#[derive(Debug)]
pub struct Limit {
    /// As the `v` of `ulimit -v`.
    pub flag: char,
    pub cap: Cap,
    pub spot: Option<Spot>,
}

/// An `-Xmx` or an `-Xms`.
#[derive(Debug)]
pub struct Heap {
    pub bytes: Option<u64>,
    pub line: u64,
    pub spot: Option<Spot>,
}

impl Command {
    pub(super) fn is_empty(&self) -> bool {
        self.words.is_empty() && self.assignments.is_empty()
    }

    /// Its first word, without a folder.
    pub fn name(&self) -> Option<&str> {
        self.words.first().map(|word| base_name(word.text()))
    }

    fn arguments(&self) -> impl Iterator<Item = &str> {
        self.words.iter().skip(1).map(Word::text)
    }

    /// Whether its assignments last beyond it.
    pub fn only_assigns(&self) -> bool {
        matches!(self.name(), None | Some("export" | "declare" | "readonly" | "local"))
    }

    pub fn covers(&self, line: u64) -> bool {
        (self.first_line..=self.last_line).contains(&line)
    }

    /// Whether its line can be taken out with no harm to the rest.
    pub fn is_alone(&self) -> bool {
        self.starts_line && !self.is_nested && self.joint == Joint::Line && self.first_line == self.last_line
    }

    /// Whether it runs a program that the job may be about.
    pub fn is_work(&self) -> bool {
        let ends_a_test = self.words.last().is_some_and(|word| word.raw == "]]");
        !ends_a_test && self.name().is_some_and(|name| !HOUSEKEEPING.split(' ').any(|known| known == name))
    }

    /// Whether one of its words is this file, in whatever folder.
    pub fn names(&self, path: &str) -> bool {
        self.words.iter().chain(&self.input).any(|word| base_name(word.text()) == base_name(path))
    }

    /// Whether it reads another script into this shell.
    pub fn sources(&self) -> bool {
        matches!(self.name(), Some("source" | "."))
    }

    pub fn limits(&self) -> Vec<Limit> {
        let mut limits = Vec::new();
        if self.name() != Some("ulimit") {
            return limits;
        }
        // With no flag it means the size of files.
        let (mut flag, mut is_hard, mut is_soft) = ('f', false, false);
        for word in &self.words[1..] {
            if let Some(flags) = word.text().strip_prefix('-') {
                (is_hard, is_soft) = (is_hard || flags.contains('H'), is_soft || flags.contains('S'));
                flag = flags.chars().rfind(char::is_ascii_lowercase).unwrap_or(flag);
                continue;
            }
            let cap = match word.text() {
                _ if is_hard && !is_soft => Cap::Unknown,
                "unlimited" | "hard" => Cap::Lifted,
                number => number.parse().map_or(Cap::Unknown, Cap::At),
            };
            limits.push(Limit { flag, cap, spot: word.spot("", word.text()) });
        }
        limits
    }

    /// The most that Java's heap may take.
    pub fn heap(&self) -> Option<Heap> {
        self.heap_option("-Xmx")
    }

    /// What it starts with.
    pub fn initial_heap(&self) -> Option<Heap> {
        self.heap_option("-Xms")
    }

    /// The last one, which is the one that Java takes. It may be within a quoted list of options.
    fn heap_option(&self, option: &str) -> Option<Heap> {
        let words = self.assignments.iter().map(|it| &it.word).chain(&self.words);
        words.rev().find_map(|word| {
            let size = word.text().rsplit_once(option)?.1.split(' ').next()?;
            Some(Heap { bytes: amounts::size(size, Some(1)), line: word.line, spot: word.spot(option, size) })
        })
    }

    /// The environment modules that it loads.
    pub fn modules(&self) -> &[Word] {
        match (self.name(), self.arguments().next()) {
            (Some("module" | "ml"), Some("load" | "add")) => &self.words[2..],
            (Some("ml"), Some(first)) if !["purge", "list", "reset", "unload"].contains(&first) => {
                &self.words[1..]
            }
            _ => &[],
        }
    }

    pub fn purges_modules(&self) -> bool {
        matches!(self.name(), Some("module" | "ml")) && self.arguments().any(|word| word == "purge")
    }

    /// Whether it loads a module or activates an environment.
    pub fn loads_software(&self) -> bool {
        !self.modules().is_empty() || self.words.iter().take(2).any(|it| base_name(it.text()) == "activate")
    }

    pub(super) fn sets_errexit(&self) -> bool {
        match self.name() {
            Some("set") => self.arguments().any(|word| word == "errexit" || is_errexit(word)),
            Some("trap") => self.arguments().any(|word| word == "ERR"),
            _ => false,
        }
    }
}

/// `-e`, alone or among other short options.
pub(super) fn is_errexit(word: &str) -> bool {
    word.starts_with('-') && !word.starts_with("--") && word.contains('e')
}

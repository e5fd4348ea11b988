//! One difference between the runs, and how likely it is to be why this one failed.

use super::words::{self, OF_DURATION, OF_MEMORY, OF_NUMERICS, any_in};
use crate::report::{Class, Finding, Span};
use crate::text::code;

/// Bytes of a line or a value that are quoted.
pub const QUOTED_BYTES: usize = 140;
/// A word of the fault's message with fewer letters says nothing about a change.
const TELLING_LETTERS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Module,
    Version,
    /// Ranks, threads, GPUs or nodes.
    Parallelism,
    Hardware,
    Setting,
    SoftwarePath,
    Path,
    /// A value with no name, which may as well follow from a setting.
    Value,
    /// A value that the run worked out. It is never listed.
    Result,
    NewLines,
    LostLines,
}

pub struct Change {
    pub kind: Kind,
    pub text: String,
    /// The words around the value, and the value itself.
    pub about: String,
    /// The old value and the new, if another line with the same two shows the same change.
    pub values: Option<(String, String)>,
    /// What makes it likelier or less likely than others of its kind.
    pub bonus: i32,
    pub ours: Option<Span>,
    pub good: Option<Span>,
}

impl Kind {
    pub fn id(self) -> &'static str {
        match self {
            Self::Module => "changed-module",
            Self::Version => "changed-version",
            Self::Parallelism => "changed-parallelism",
            Self::Hardware => "changed-hardware",
            Self::Setting => "changed-setting",
            Self::SoftwarePath => "changed-software-path",
            Self::Path => "changed-path",
            Self::Value | Self::Result => "changed-value",
            Self::NewLines => "new-lines",
            Self::LostLines => "lost-lines",
        }
    }

    fn weight(self) -> i32 {
        match self {
            Self::Module => 72,
            Self::Version => 70,
            Self::Parallelism => 66,
            Self::Setting => 60,
            Self::Hardware => 58,
            Self::SoftwarePath => 56,
            Self::Value => 46,
            Self::Path => 44,
            Self::NewLines => 34,
            Self::LostLines => 28,
            Self::Result => 0,
        }
    }
}

impl Change {
    pub fn new(kind: Kind, text: String, about: &str, ours: Option<Span>, good: Option<Span>) -> Self {
        Self { kind, text, about: about.to_owned(), values: None, bonus: 0, ours, good }
    }

    /// The higher, the likelier. `fault_words` are those of the `fault`'s message and frames.
    pub fn weight(&self, fault: Option<&Finding>, fault_words: &[&str]) -> i32 {
        let mut own = Vec::new();
        words::split(&self.about, &mut own);
        let is_in_fault = |word: &&str| {
            word.len() >= TELLING_LETTERS && fault_words.iter().any(|it| it.eq_ignore_ascii_case(word))
        };
        let is_in_fault = own.iter().any(is_in_fault);
        let suits_fault = fault.is_some_and(|fault| self.suits(fault.class, &own));
        self.kind.weight() + self.bonus + 10 * i32::from(is_in_fault) + 16 * i32::from(suits_fault)
    }

    /// Whether such a change is a usual cause of such a fault.
    fn suits(&self, class: Class, own: &[&str]) -> bool {
        use Kind::*;
        let is_set = matches!(self.kind, Setting | Parallelism | Value);
        match class {
            Class::OutOfMemory | Class::Killed => is_set && any_in(OF_MEMORY, own),
            Class::NumericalFailure | Class::Arithmetic => is_set && any_in(OF_NUMERICS, own),
            Class::TimeLimit => is_set && any_in(OF_DURATION, own),
            Class::MissingSoftware | Class::IncompatibleBinary => {
                matches!(self.kind, Module | Version | SoftwarePath)
            }
            Class::IllegalInstruction | Class::HardwareFault => self.kind == Hardware,
            Class::Hang | Class::Deadlock | Class::LaunchFailure => self.kind == Parallelism,
            Class::IoError => self.kind == Path,
            Class::InputError => matches!(self.kind, Setting | Parallelism),
            _ => false,
        }
    }
}

/// The words of a fault's message, and of the libraries that it happened in.
pub fn words_of(fault: &Finding) -> Vec<&str> {
    let mut all = Vec::new();
    let frames = fault.stacks.iter().take(1).flat_map(|stack| &stack.frames);
    for text in fault.message.iter().chain(frames.filter_map(|frame| frame.library.as_ref())) {
        words::split(text, &mut all);
    }
    all
}

/// A long text is cut between two values or two folders, since redaction would not know half of an address or a key.
pub fn quoted(text: &str) -> String {
    if text.len() <= QUOTED_BYTES {
        return code(text);
    }
    let start = &text[..text.floor_char_boundary(QUOTED_BYTES)];
    let mut end = start.rfind([' ', ',', ';', '=', '"', '\'', '(', '{']).map_or(0, |at| at + 1);
    if start[end..].starts_with('/') {
        end = start.rfind('/').map_or(end, |at| at + 1);
    }
    code(&format!("{}…", &start[..end]))
}

/// `subject went from old to new.`
pub fn went(subject: &str, old: &str, new: &str) -> String {
    format!("{subject} went from {} to {}.", quoted(old), quoted(new))
}

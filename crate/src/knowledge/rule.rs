//! One kind of message: how to recognise it, what it means and what to do about it.

use serde::{Deserialize, Deserializer};

use super::{Pattern, literal};
use crate::report::{Class, Device, Party};
use crate::scan::SHORTEST_TRIGGER;

/// What a message is, which decides before its position does whether it is the first fault.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Nature {
    /// The scheduler's or the kernel's account of a death, which explains whatever else was printed.
    Verdict,
    /// A fault that ends the process.
    Fault,
    /// A fault, unless the run went on to complete.
    #[default]
    Error,
    /// A signal, reported from inside the process or by its debugger.
    Crash,
    /// The program stopped itself. The reason is elsewhere.
    Abort,
    /// A launcher's, shell's or scheduler's report that a process ended.
    Launcher,
    /// The scheduler stopped the job: a time limit, a cancellation, a pre-emption.
    Stop,
    /// A checker's report of a real fault that the run may survive.
    Survivable,
    /// Fatal in one log and harmless in another: a fault only if the run stopped soon after.
    Suspect,
    /// A process noticed that another one had gone.
    Reaction,
    /// Clean-up and summaries that follow any failure.
    Aftermath,
    /// Alarming but harmless.
    Noise,
    /// The run reached its end.
    Completed,
    /// Not a finding: a version, a count or a name that other findings use.
    Context,
}

/// An entry of a knowledge file or of `site.toml`. `docs/site-toml.md` describes the fields.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rule {
    pub id: String,
    pub tool: String,
    /// Absent when a format written in Rust does the recognising.
    pub pattern: Option<Pattern>,
    /// A line that matches this too is not this message.
    pub unless: Option<Pattern>,
    /// The triggers, when those derived from the pattern will not do.
    #[serde(deserialize_with = "one_or_many")]
    pub literal: Vec<String>,
    /// Lines that may follow, whose named groups add to the event.
    pub details: Vec<Pattern>,
    /// Lines that may come just before, likewise.
    pub before: Vec<Pattern>,
    /// A test runs each.
    #[serde(deserialize_with = "one_or_many")]
    pub example: Vec<String>,
    pub kind: Nature,
    /// Absent when the signal or exit status decides.
    pub class: Option<Class>,
    pub device: Device,
    pub party: Option<Party>,
    /// May name the pattern's groups, as `{name}`.
    pub title: String,
    pub explanation: String,
    /// What usually causes it.
    pub causes: Vec<String>,
    pub advice: String,
    pub command: Option<String>,
    pub url: Option<String>,
    /// Steps from `steps.toml`, used instead of the class's.
    pub steps: Vec<String>,
    /// The signal that the message implies.
    pub signal: Option<u32>,
    /// Reports whose values of these groups differ are not folded together.
    pub fold_by: Vec<String>,
    /// Its `message` may be a message that another rule knows better, which then takes over.
    pub wraps: bool,
    /// It applies only to such a wrapped message, never to a line of its own.
    pub wrapped_only: bool,
    /// It says that something failed and not why, so any more specific report comes first.
    pub vague: bool,
    /// The place where it is reported is not the place where it happened.
    pub late: bool,
    /// The process that reports it was waiting for others.
    pub waiting: bool,
    /// A source position anywhere in its message counts as a frame.
    pub locates: bool,
    /// A rank or pid anywhere in its line is that of the process that printed it.
    pub identifies: bool,
    /// An AMD runtime trace before it shows which kernel was running.
    pub traced: bool,
    /// The name of the group whose rule it is.
    #[serde(skip)]
    pub group: Option<String>,
}

impl Rule {
    /// Literals of which every matching line holds one, or `None` if the rule must see every line.
    pub fn triggers(&self) -> Option<Vec<String>> {
        if self.literal.is_empty() {
            return literal::required_literals(&self.pattern.as_ref()?.source, SHORTEST_TRIGGER);
        }
        self.literal.iter().all(|text| text.len() >= SHORTEST_TRIGGER).then(|| self.literal.clone())
    }

    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.pattern.iter().chain(&self.unless).chain(&self.details).chain(&self.before)
    }

    /// Whether a stack that follows the message belongs to it.
    pub fn takes_stack(&self) -> bool {
        use Nature::*;
        matches!(self.kind, Fault | Error | Crash | Abort | Survivable | Suspect | Reaction)
    }
}

pub(super) fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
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

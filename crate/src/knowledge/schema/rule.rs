//! One kind of message: its [`Matcher`] recognises it, its [`Meaning`] explains it, and its [`Remedy`] says what to do.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::{Cause, Remedy, Software, one_or_many};
use crate::pattern::Pattern;
use crate::report::{Class, Device, Party};

/// A rule, an envelope or an entry.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rule {
    /// Fingerprints and the ids of claims depend on it, so it never changes.
    pub id: String,
    /// What prints it, for people to read.
    pub tool: String,
    /// What it shows that the job uses.
    pub shows: Vec<Software>,
    #[serde(flatten)]
    pub matcher: Matcher,
    #[serde(flatten)]
    pub meaning: Meaning,
    #[serde(flatten)]
    pub remedy: Remedy,
    #[serde(flatten, skip_serializing)]
    #[allow(dead_code, reason = "the build checks it")]
    pub proof: Proof,
    /// The index of its pack; `None` for a group's rule that stands in none.
    #[serde(skip)]
    pub pack: Option<usize>,
    /// The name of its pack, if that is an application's.
    #[serde(skip)]
    pub application: Option<String>,
    /// The name of the group whose rule it is.
    #[serde(skip)]
    pub group: Option<String>,
}

/// How a message is recognised, and which lines around it belong to it.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Matcher {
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
    /// The lines of a message that follows its heading. The group `text` is the message's part of the line.
    pub body: Option<Pattern>,
    /// The line after the last of those.
    pub end: Option<Pattern>,
    pub breadth: Breadth,
    /// The ids of rules that this one wins over, where breadth does not settle it.
    #[serde(skip_serializing)]
    pub overrides: Vec<String>,
    /// For an entry: it applies whether or not its pack's program is detected.
    pub anywhere: bool,
    /// For an entry: facts that its envelope must have read, such as the routine that failed.
    pub given: BTreeMap<String, Pattern>,
    /// Reports whose values of these groups differ are not folded together.
    pub fold_by: Vec<String>,
    /// A source position anywhere in its message counts as a frame.
    pub locates: bool,
    /// A rank or pid anywhere in its line is that of the process that printed it.
    pub identifies: bool,
    /// An AMD runtime trace before it shows which kernel was running.
    pub traced: bool,
    /// It is an envelope: its message may be one that another rule knows better, which then takes over.
    #[serde(skip)]
    pub wraps: bool,
    #[serde(skip)]
    pub scope: Scope,
}

/// Where a rule is looked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    /// On any line, and in any envelope's message.
    #[default]
    Line,
    /// Only in an envelope's message.
    AnyMessage,
    /// Only in an envelope's message, in a job that shows the pack's program.
    OwnProgram,
}

/// How many different things a pattern matches. Where two match a line, the narrower wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Breadth {
    /// One tool's words for one thing.
    #[default]
    Exact,
    /// Whatever else one tool prints in that form.
    Broad,
    /// Words that any program may print.
    General,
}

/// What a message says about the run.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Meaning {
    pub kind: Nature,
    /// Absent when the signal or exit status decides.
    pub class: Option<Class>,
    pub device: Device,
    pub party: Option<Party>,
    /// The signal that the message implies.
    pub signal: Option<u32>,
    /// May name the pattern's groups, as `{name}`.
    pub title: String,
    pub explanation: String,
    pub causes: Vec<Cause>,
    pub traits: Vec<Trait>,
    /// For a line of context: what the job learns from it.
    pub tells: Option<Topic>,
    pub excuse: Option<Excuse>,
    pub rejects: Option<Rejects>,
}

/// The word of the user's that a message turns down.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rejects {
    /// The fact that holds it. Without one, it is a name that a quoted line of a Fortran namelist assigns.
    pub word: Option<String>,
    /// The list of `keywords` that it should be in. It may name a fact, as `{section}`.
    pub among: Option<String>,
    /// Case, `-` and `_` matter to the program.
    pub exact: bool,
    /// A version may follow it, after a `/`.
    pub versioned: bool,
}

/// What a message is, which decides before its position does whether it is the first fault.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Nature {
    /// The scheduler's or the kernel's account of a death, which explains whatever else was printed.
    Verdict,
    /// The scheduler stopped the job: a time limit, a cancellation, a pre-emption.
    Stop,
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
    /// A checker's report of a real fault that the run may survive.
    Survivable,
    /// A process noticed that another one had gone.
    Reaction,
    /// Clean-up and summaries that follow any failure.
    Aftermath,
    /// Fatal in one log and harmless in another: a fault only if the run stopped soon after.
    Suspect,
    /// Alarming but harmless.
    Noise,
    /// The run reached its end.
    Completed,
    /// Not a finding: a version, a count or a name that other findings use.
    Context,
}

impl Nature {
    /// Whether a rule of this kind must give a class. A signal or an exit status gives the others theirs.
    pub fn needs_class(self) -> bool {
        use Nature::*;
        !matches!(self, Noise | Completed | Context | Aftermath | Crash | Launcher)
    }
}

/// Something unusual about a message that the diagnosis must allow for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trait {
    /// It says that something failed and not why, so any more specific report comes first.
    Vague,
    /// The place where it is reported is not the place where it happened.
    Late,
    /// The process that reports it was waiting for others.
    Waiting,
    /// It is a stack and nothing else.
    StackOnly,
    /// It shows that a signal came and not which, so its stack may tell more.
    SignalUnnamed,
    /// Its frames carry no pid, so the stacks of two processes cannot be matched to them.
    FramesUnlabelled,
    /// A guard around a buffer raised it, so the blamed line need not hold the bad index.
    Guard,
    /// The checker stops only the GPU kernel, and the host may never look.
    HostSurvives,
    /// The launcher ends the other ranks with SIGKILL, and lists them all in no useful order.
    KillsTheRest,
    /// It only adds up its pack's other reports of that class.
    Total,
    /// The GPU checker never got to judge the kernels.
    NoVerdict,
    /// A step that prepares the run failed, and its script went on.
    SetUp,
    /// No line reports it: the values in the progress lines show it.
    Course,
    /// It shows where a process was as it ran, and no failure.
    Snapshot,
    /// No line reports it: the flight recorder's dumps show it together.
    Dumped,
}

/// What a line of context tells, in the groups named here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    /// A checker saw the program end, and counted `contexts` kinds of error.
    CheckerSummary,
    /// A checker left `count` reports unprinted.
    UnprintedReports,
    /// The process had an uninitialised value.
    UninitialisedHint,
    /// A leading `N:` is the number of a test, not a rank.
    TestLabels,
    /// More is in the file at `path`.
    OtherFile,
    /// The job has `size` ranks.
    WorldSize,
    /// A rank has `enqueued` that many collectives in a process `group`.
    CollectiveProgress,
    /// What a rank had called, by its flight-recorder dump.
    Dump,
    /// The GPU has this `architecture`.
    GpuArchitecture,
    /// Some program reached its end, by its words alone. That excuses no fault that a rule knows.
    Ending,
}

/// A report is a false alarm when it comes from inside some library.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Excuse {
    pub inside: Software,
    pub why: String,
}

/// What shows that a rule is right. The tests read it from the pack's file, and none of it is in the product.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Proof {
    pub source: Option<IgnoredAny>,
    pub example: Option<IgnoredAny>,
    pub counter_example: Option<IgnoredAny>,
}

impl Rule {
    pub fn is(&self, wanted: Trait) -> bool {
        self.meaning.traits.contains(&wanted)
    }

    /// Whether a stack that follows the message belongs to it.
    pub fn takes_stack(&self) -> bool {
        use Nature::*;
        matches!(self.meaning.kind, Fault | Error | Crash | Abort | Survivable | Suspect | Reaction)
    }
}

impl Matcher {
    pub fn make_entry(&mut self) {
        self.scope = if self.anywhere { Scope::AnyMessage } else { Scope::OwnProgram };
    }

    /// Literals of which every matching line holds one, or `None` if the rule must see every line.
    pub fn triggers(&self) -> Option<&[String]> {
        let literals =
            if self.literal.is_empty() { self.pattern.as_ref()?.required() } else { &self.literal };
        crate::pattern::are_triggers(literals).then_some(literals)
    }

    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        let single = [&self.pattern, &self.unless, &self.body, &self.end].into_iter().flatten();
        single.chain(&self.details).chain(&self.before).chain(self.given.values())
    }
}

//! One fault, or one thing that only looks like a fault, with all its repeats folded in.

use serde::{Deserialize, Serialize};

use super::{
    Address, Citation, Claim, Class, Confidence, Device, Listing, Location, Party, Pid, Rank, RankSet, Span,
    Stack, Step,
};

/// One fault, consequence or piece of noise. What the log does not support is `None`, never a guess.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// What the log proves.
    pub class: Class,
    /// Its place in the chain of events.
    pub role: Role,
    /// Where the failing code or memory was.
    pub device: Device,
    /// One line of plain text that says what happened.
    pub title: String,
    /// How far to trust the class and the title.
    pub confidence: Confidence,
    /// The lines that report it: the exemplar's first, then some of the repeats'.
    pub evidence: Vec<Span>,
    /// What it means; for a consequence or noise, why it can be ignored.
    pub explanation: String,
    /// The tool's or the application's own words.
    pub message: Option<String>,
    /// What printed it, such as `Valgrind` or `Slurm`.
    pub tool: String,
    /// The hosting group's name, when one of its rules recognised this.
    pub group: Option<String>,
    /// The innermost frame of the user's own code.
    pub blame: Option<Location>,
    /// The blamed or rejected line, if its file was given.
    #[serde(default)]
    pub listing: Option<Listing>,
    /// The application that `blame` is in, if the user only runs that code.
    #[serde(default)]
    pub application: Option<String>,
    /// The innermost frame, whoever owns it.
    pub innermost: Option<Location>,
    /// Whose problem it is.
    pub responsibility: Option<Responsibility>,
    /// The culprit's process id.
    pub pid: Option<Pid>,
    /// The culprit's rank.
    pub rank: Option<Rank>,
    /// The culprit's host.
    pub host: Option<String>,
    /// How far to trust `pid`, `rank` and `host`: likely when one came from another report or a file's name.
    pub place_confidence: Confidence,
    /// The other reports that `pid`, `rank` or `host` came from.
    pub place_evidence: Vec<Span>,
    /// What else they came from, such as a file's name.
    #[serde(default)]
    pub place_citations: Vec<Citation>,
    /// The GPU kernel, as a person would call it.
    pub kernel: Option<String>,
    /// The kernel's whole demangled name, when that is longer.
    pub kernel_full: Option<String>,
    /// How far to trust `kernel`: the last launch in a trace is only a suspect.
    pub kernel_confidence: Confidence,
    /// The address accessed, or the one that glibc's heap message names.
    pub address: Option<Address>,
    /// How many reports were folded into this finding.
    pub count: u64,
    /// Every rank that has this fault.
    pub ranks: RankSet,
    /// For a timeout: the ranks that only waited.
    pub reported_by: RankSet,
    /// The hosts that have this fault, up to a limit.
    pub hosts: Vec<String>,
    /// The same for the same fault in another run: it holds no address, directory, host or rank.
    pub fingerprint: String,
    /// For a consequence: the index of the finding that it follows from.
    pub follows: Option<usize>,
    /// For an independent fault: whether it competes with the primary one for being first.
    pub runner_up: bool,
    /// Values that an operator acts on: the GPU, adapter or peer; bytes requested and free.
    pub facts: Vec<Fact>,
    /// Why it probably happened, most likely first.
    pub causes: Vec<Claim>,
    /// What else the log shows about it.
    pub notes: Vec<Claim>,
    /// What to do, best first.
    pub next: Vec<Step>,
    /// Its stacks, the faulting one first.
    pub stacks: Vec<Stack>,
}

/// A finding's place in the chain of events.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Role {
    /// The one to fix first.
    Primary,
    /// Another real fault.
    Independent,
    /// It follows from another finding.
    Consequence,
    /// Harmless, or an artefact of the crash.
    #[default]
    Noise,
}

impl Role {
    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Primary => "primary",
            Self::Independent => "independent",
            Self::Consequence => "consequence",
            Self::Noise => "noise",
        }
    }
}

/// Whose problem a finding is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Responsibility {
    /// What the evidence points at.
    pub party: Party,
    /// Why, and how surely.
    pub claim: Claim,
    /// The library at fault, when it is known by name.
    pub library: Option<String>,
    /// A prefix that, followed by a percent-encoded query, searches that library's issue tracker.
    pub tracker_search: Option<String>,
}

/// A labelled value from the log.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fact {
    /// Such as `requested` or `adapter`.
    pub label: String,
    /// As the log has it.
    pub value: String,
}

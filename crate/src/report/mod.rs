//! The result of an analysis, as plain data: all that renderers and the page see.
//!
//! A [`Report`] lists [`Finding`]s, one of which is primary. What is said about a finding is a [`Claim`],
//! with its [`Confidence`] and the [`Span`]s of lines and other [`Citation`]s that support it. In prose fields,
//! text between backticks is code or comes from the log; every string is to be shown as text.

mod citation;
mod class;
mod comparison;
mod finding;
mod frame;
mod ids;
mod inventory;
mod listing;
mod party;
mod rank_set;
mod series;

use serde::{Deserialize, Serialize};

pub use citation::{Citation, FileRole, Part};
pub use class::{Class, Device};
pub use comparison::Comparison;
pub use finding::{Fact, Finding, Responsibility, Role};
pub use frame::{Frame, Location, Owner, Stack, StackKind};
pub use ids::{Address, Pid, Rank, Span};
pub use inventory::{GivenFile, Inventory};
pub use listing::Listing;
pub use party::Party;
pub use rank_set::RankSet;
pub use series::{Mark, MarkKind, Point, Series};

/// The diagnosis of one job.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The version of this structure: 1. Fields are only ever added.
    pub schema: u32,
    /// How the run ended.
    pub outcome: Outcome,
    /// The scheduler's id for the job, as its messages, its files' names or its record give it.
    #[serde(default)]
    pub job_id: Option<String>,
    /// The index of the finding to fix first; `None` when the log holds no fault, or only noise.
    pub primary: Option<usize>,
    /// The primary finding, then independent faults, consequences and noise.
    pub findings: Vec<Finding>,
    /// What the log lacks: a cut-off report, debug information, a rank that never spoke.
    pub missing: Vec<Claim>,
    /// When the log cannot settle the matter: a request for what would, for a help desk to send.
    pub request: Option<String>,
    /// Executables and libraries that would turn the user's bare addresses into source lines.
    pub wanted_binaries: Vec<String>,
    /// The software versions that the log reveals.
    pub environment: Vec<Component>,
    /// How the run went: the few series that matter, the most telling first.
    #[serde(default)]
    pub progress: Vec<Series>,
    /// What changed since a run that worked, if one was given, likeliest cause first.
    #[serde(default)]
    pub changes: Vec<Claim>,
    /// The rest of the comparison with that run.
    #[serde(default)]
    pub comparison: Option<Comparison>,
    /// With no primary finding: the lines most worth reading.
    pub worth_reading: Vec<Span>,
    /// Trouble with the input itself: a limit reached, a damaged archive, an unusable binary.
    pub warnings: Vec<String>,
    /// The logs and records read, in the order given.
    pub files: Vec<LogFile>,
    /// What became of each file, when there were more than the job's logs.
    #[serde(default)]
    pub inventory: Option<Inventory>,
    /// The text of cited lines and some context, within a budget, in file and line order.
    pub excerpts: Vec<Excerpt>,
}

impl Report {
    /// The finding to fix first.
    pub fn primary(&self) -> Option<&Finding> {
        self.findings.get(self.primary?)
    }

    /// The kept lines within `span`.
    pub fn text_of(&self, span: Span) -> &[Excerpt] {
        let start =
            self.excerpts.partition_point(|kept| (kept.file, kept.line) < (span.file, span.first_line));
        let rest = &self.excerpts[start..];
        &rest[..rest.partition_point(|kept| span.contains(kept.file, kept.line))]
    }
}

/// How a run ended. A healthy run is not the same as a fragment without a fault.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Outcome {
    /// The log shows the run reaching its end.
    Completed,
    /// The log shows the run dying.
    Died,
    /// The log shows neither.
    #[default]
    Unknown,
}

/// How far a claim can be trusted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Confidence {
    /// The cited lines say so.
    #[default]
    Proven,
    /// Inferred from the cited lines.
    Likely,
    /// Consistent with the cited lines, and worth checking.
    Possible,
}

impl Confidence {
    /// `proven`, `likely` or `possible`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Proven => "proven",
            Self::Likely => "likely",
            Self::Possible => "possible",
        }
    }
}

/// One statement about the log, with its support.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Claim {
    /// What kind of statement it is, such as `runaway-recursion`. It stays the same when `text` is reworded.
    #[serde(default)]
    pub id: String,
    /// A sentence or two.
    pub text: String,
    /// How far to trust it.
    pub confidence: Confidence,
    /// The lines that support it.
    pub evidence: Vec<Span>,
    /// What supports it besides lines of a log.
    #[serde(default)]
    pub citations: Vec<Citation>,
    /// Further reading, from the built-in knowledge or `site.toml`, never from the log.
    pub url: Option<String>,
    /// The hosting group's name, when the claim comes from its `site.toml`.
    pub group: Option<String>,
}

impl Claim {
    pub(crate) fn new(id: &str, text: impl Into<String>, confidence: Confidence, evidence: &[Span]) -> Self {
        Self {
            id: id.to_owned(),
            text: text.into(),
            confidence,
            evidence: evidence.to_vec(),
            ..Self::default()
        }
    }
}

/// Something to do next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Step {
    /// What to do, and why.
    pub text: String,
    /// A shell command to copy. Words taken from the log are quoted.
    pub command: Option<String>,
    /// If `command` has words from the job's script: the same without them, which is what is shared.
    #[serde(default)]
    pub general_command: Option<String>,
    /// An edit to the job's script or input, as a unified diff.
    #[serde(default)]
    pub diff: Option<String>,
    /// The parts of the job's script or input that it rests on.
    #[serde(default)]
    pub citations: Vec<Citation>,
    /// Further reading, from the built-in knowledge or `site.toml`, never from the log.
    pub url: Option<String>,
    /// The hosting group's name, when the step comes from its `site.toml`.
    pub group: Option<String>,
}

/// A piece of software whose version the log reveals.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Component {
    /// Such as `Open MPI` or `CUDA runtime`.
    pub name: String,
    /// As exact as the log allows: `3.0.0`, `4.1`.
    pub version: String,
    /// Where the log shows it.
    pub evidence: Vec<Span>,
    /// Why it clashes with another component, if it does.
    pub conflict: Option<String>,
}

/// One input file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LogFile {
    /// The name it was given under.
    pub name: String,
    /// How many lines it has, omitted ones included.
    pub lines: u64,
}

/// The text of one line, without colour codes or control characters, and cut if very long.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Excerpt {
    /// An index into [`Report::files`].
    pub file: usize,
    /// The line's number, from 1.
    pub line: u64,
    /// The line, with its prefixes.
    pub text: String,
}

//! Evidence that is not a run of lines in a log.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::base_name;

/// What a file is to its job.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FileRole {
    /// Output of the job, its scheduler or its nodes. It may report faults.
    #[default]
    Log,
    /// An executable, a library or a separate debug file. It supplies symbols.
    Binary,
    /// What the scheduler or the kernel says of jobs, this one perhaps among them. It may report faults.
    Record,
    /// A job script or another shell script. It supplies context.
    Script,
    /// A program's source. It supplies context.
    Source,
    /// A program's input or settings. It supplies context.
    Input,
    /// Anything else. It is not read.
    Skipped,
    /// A process's core file. It may report a fault.
    Core,
    /// One rank's dump from PyTorch's flight recorder. With the others', it may report a fault.
    Dump,
}

impl FileRole {
    /// Every role.
    pub const ALL: &[Self] = &[
        Self::Log,
        Self::Record,
        Self::Core,
        Self::Dump,
        Self::Script,
        Self::Source,
        Self::Input,
        Self::Binary,
        Self::Skipped,
    ];

    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Log => "log",
            Self::Binary => "binary",
            Self::Record => "record",
            Self::Core => "core",
            Self::Dump => "dump",
            Self::Script => "script",
            Self::Source => "source",
            Self::Input => "input",
            Self::Skipped => "skipped",
        }
    }

    pub(crate) fn reports_faults(self) -> bool {
        matches!(self, Self::Log | Self::Record | Self::Core | Self::Dump)
    }

    pub(crate) fn supplies_context(self) -> bool {
        matches!(self, Self::Script | Self::Source | Self::Input)
    }
}

/// A part of one of the job's files that supports a statement.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Citation {
    /// The file's name.
    pub file: String,
    /// What that file is to the job.
    pub role: FileRole,
    /// What in it is cited.
    pub part: Part,
}

/// What a [`Citation`] points at within its file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Part {
    /// Its name, as in `rank.3.err`.
    Name,
    /// A binary's debug information.
    DebugInformation,
    /// The line of a script, a source file or an input with this number, from 1.
    Line(u64),
    /// All of such a file, as when it lacks something.
    Text,
}

impl fmt::Display for Citation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.part {
            // The folder may be what says it, as in `rank.3/stderr`.
            Part::Name => write!(f, "the name of {}", self.file),
            Part::DebugInformation => write!(f, "the debug information of {}", base_name(&self.file)),
            Part::Line(line) => write!(f, "{}:{line}", base_name(&self.file)),
            Part::Text => f.write_str(base_name(&self.file)),
        }
    }
}

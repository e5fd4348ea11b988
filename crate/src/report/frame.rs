//! Stacks as reported: demangled, shortened, and with each frame's owner decided.

use serde::{Deserialize, Serialize};

use super::{Address, Span};

/// A place in a program.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// The whole function name, demangled.
    pub function: Option<String>,
    /// The function as a person would call it, without parameters or template arguments.
    pub short_name: Option<String>,
    /// The source file, as the log names it.
    pub file: Option<String>,
    /// The line in `file`.
    pub line: Option<u32>,
    /// The executable or shared library.
    pub module: Option<String>,
    /// The offset into `module`.
    pub offset: Option<Address>,
    /// The log line that shows it.
    pub evidence: Option<Span>,
}

impl Location {
    /// The position without directories: `halo.c:8`, `libfoo.so+0x1a0167` or `a.out`.
    pub fn position(&self) -> Option<String> {
        let base = |path: &str| crate::text::base_name(path).to_owned();
        match (&self.file, self.line, &self.module, self.offset) {
            (Some(file), Some(line), ..) => Some(format!("{}:{line}", base(file))),
            (Some(file), None, ..) => Some(base(file)),
            (None, _, Some(module), Some(offset)) => Some(format!("{}+{offset}", base(module))),
            (None, Some(line), None, _) => Some(format!("line {line}")),
            (None, _, module, _) => module.as_deref().map(base),
        }
    }
}

/// One frame of a stack.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Frame {
    /// Where it is.
    pub location: Location,
    /// The program counter in the process, when the log gives one.
    pub address: Option<Address>,
    /// Whose code it is.
    pub owner: Owner,
    /// The library's name, when the owner is a known one.
    pub library: Option<String>,
    /// Whether it ran on the GPU.
    pub on_gpu: bool,
    /// Whether a binary's debug information showed it to be inlined into the next frame.
    pub inlined: bool,
    /// Whether it was found by scanning a core file's stack, and so may be wrong.
    #[serde(default)]
    pub guessed: bool,
    /// What to give [`Analysis::disown`](crate::Analysis::disown) to say "this is not my code".
    pub key: String,
}

/// Whose code a frame is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Owner {
    /// The user's own.
    User,
    /// A runtime, a library or installed software.
    Library,
    /// A signal handler or stack printer, which ran after the fault.
    Handler,
    /// The user said that it is not theirs.
    Disowned,
    /// The frame has no name, file or module.
    #[default]
    Unknown,
}

/// A call stack, innermost frame first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stack {
    /// What moment it shows.
    pub kind: StackKind,
    /// The frames kept.
    pub frames: Vec<Frame>,
    /// How many more frames the log has.
    pub omitted: u64,
}

/// What moment a stack shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum StackKind {
    /// The fault itself.
    #[default]
    Fault,
    /// Where the block was allocated.
    Allocation,
    /// Where the block was freed.
    Free,
    /// Where an uninitialised value came from.
    Origin,
    /// The other access of a race.
    Conflict,
    /// Where the host launched the kernel.
    Launch,
    /// Where the process later reported the fault or died of it.
    Surfaced,
    /// Another thread, or a later exception in a chain.
    Other,
}

impl StackKind {
    /// A heading, such as "Freed at".
    pub fn name(self) -> &'static str {
        match self {
            Self::Fault => "Fault",
            Self::Allocation => "Allocated at",
            Self::Free => "Freed at",
            Self::Origin => "Value came from",
            Self::Conflict => "Conflicting access",
            Self::Launch => "Launched from",
            Self::Surfaced => "Surfaced at",
            Self::Other => "Other stack",
        }
    }
}

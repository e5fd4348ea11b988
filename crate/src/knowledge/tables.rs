//! The knowledge that is not about one message: classes, advice, libraries, known bugs and codes.

use serde::Deserialize;

use super::Pattern;
use crate::report::{Class, Party};

/// What to say of a class when its rule says nothing more specific.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ClassInfo {
    pub explanation: String,
    /// Absent when the stack decides between the user's code and a library.
    pub party: Option<Party>,
    pub causes: Vec<String>,
    pub steps: Vec<String>,
}

/// A next step. `{program}`, `{job}`, `{host}` and the like are filled in from the log.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Advice {
    pub text: String,
    pub command: Option<String>,
    /// Conditions that must all hold; `!` negates one. `diagnose::advice` lists them.
    pub when: Vec<String>,
}

/// Software that is never the user's own, wherever it was built.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Library {
    pub name: String,
    /// A runtime only carries out or checks what its caller asked for, so a fault in it is the caller's.
    pub runtime: bool,
    /// Whether it is an MPI or a layer under one.
    pub mpi: bool,
    /// `owner/name` of its issue tracker on GitHub.
    pub github: Option<String>,
    /// How its modules' file names start.
    pub modules: Vec<String>,
    /// Parts of its source or installation paths.
    pub paths: Vec<String>,
    /// How its functions' names start. A trailing `$` asks for the whole name.
    pub functions: Vec<String>,
}

/// A known bug, recognised by its stack.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bug {
    pub id: String,
    /// Parts of function names that must all be in the stack, innermost first.
    #[serde(deserialize_with = "super::rule::one_or_many")]
    pub frames: Vec<String>,
    /// Whether the first of `frames` must be the faulting frame.
    pub innermost: bool,
    pub class: Option<Class>,
    /// Whether the fault must be a write, where the log says.
    pub write: bool,
    /// The component whose version is compared with `since` and `fixed`.
    pub library: Option<String>,
    pub since: Option<String>,
    pub fixed: Option<String>,
    pub title: String,
    pub advice: String,
    pub command: Option<String>,
    pub workaround: Option<String>,
    pub url: Option<String>,
    #[serde(skip)]
    pub group: Option<String>,
}

/// Frames that show what a stack is about.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Telltale {
    /// How function names start; any one is enough.
    pub frames: Vec<String>,
    /// The class of a bare abort or stack that has such a frame.
    pub class: Option<Class>,
    /// The classes of checker report that are false alarms under such a frame.
    pub excuses: Vec<Class>,
    pub why: String,
}

/// A component whose version a line or a library's path reveals.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Versioned {
    pub name: String,
    pub pattern: Pattern,
    /// With `$1` for the pattern's group.
    #[serde(default = "first_group")]
    pub version: String,
    /// Whether a match shows that this version was loaded, so that two are a conflict.
    #[serde(default)]
    pub loaded: bool,
    #[cfg_attr(not(test), expect(dead_code, reason = "a test runs it"))]
    pub example: String,
}

fn first_group() -> String {
    "$1".to_owned()
}

/// One CUDA or HIP error code.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GpuError {
    /// From CUDA 10.1 on, and in HIP.
    pub number: u32,
    /// The runtime's number before CUDA 10.1, where no newer code has taken it.
    pub old: Option<u32>,
    /// Without `cudaError`, `hipError` or `CUDA_ERROR_`; the runtime's comes first.
    pub names: Vec<String>,
    /// The runtime's own comes first. The first letter matches in either case.
    pub texts: Vec<String>,
    /// Whether the texts are common phrases, which count only beside a word such as CUDA.
    pub common: bool,
    /// Absent for a code that is no failure.
    pub class: Option<Class>,
    /// Whether every later call in the process returns it too.
    pub sticky: bool,
    pub meaning: String,
    pub steps: Vec<String>,
}

/// A signal, with its number on Linux for x86 and Arm.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signal {
    pub number: u32,
    pub name: String,
    /// How descriptions of it start; the usual one comes first.
    pub words: Vec<String>,
    pub class: Class,
    pub meaning: String,
}

/// Exit statuses or Xids that mean one thing.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Code {
    pub numbers: Vec<i64>,
    pub meaning: String,
}

impl Versioned {
    pub fn triggers(&self) -> Vec<String> {
        super::literal::required_literals(&self.pattern.source, crate::scan::SHORTEST_TRIGGER)
            .unwrap_or_default()
    }

    pub fn version_in(&self, text: &str) -> Option<String> {
        Some(self.version.replace("$1", self.pattern.groups(text)?.get(1).unwrap_or_default()))
    }
}

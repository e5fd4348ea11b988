//! The knowledge that is not about one message: classes, libraries, known bugs, versions and codes.

use serde::{Deserialize, Serialize};

use super::rule::Proof;
use super::{Cause, Software, one_or_many};
use crate::pattern::Pattern;
use crate::report::{Class, Party};

/// What to say of a class when its rule says nothing more specific.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ClassInfo {
    pub explanation: String,
    /// Absent when the stack decides between the user's code and a library.
    pub party: Option<Party>,
    pub causes: Vec<Cause>,
    pub steps: Vec<String>,
}

/// Software that is never the user's own, wherever it was built.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Library {
    pub name: String,
    pub shows: Vec<Software>,
    /// A runtime only carries out or checks what its caller asked for, so a fault in it is the caller's.
    pub runtime: bool,
    /// It is tried only after every library that is not general.
    pub general: bool,
    /// `owner/name` of its issue tracker on GitHub.
    pub github: Option<String>,
    /// How its modules' file names start.
    pub modules: Vec<String>,
    /// Parts of its source or installation paths.
    pub paths: Vec<String>,
    /// How its functions' names start.
    pub functions: Vec<String>,
}

/// Lists of words. `knowledge/common/libraries.toml` explains each.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lists {
    pub system_prefixes: Vec<String>,
    pub software_prefixes: Vec<String>,
    pub package_folders: Vec<String>,
    pub handler_words: Vec<String>,
    pub launcher_words: Vec<String>,
    pub plumbing_words: Vec<String>,
    pub plumbing_names: Vec<String>,
    pub probing_calls: Vec<String>,
}

/// A known bug: a fault that was found some other way, and meets all of these conditions.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bug {
    pub id: String,
    /// The fault's message must match.
    pub pattern: Option<Pattern>,
    /// Parts of function names that must all be in the stack, innermost first.
    #[serde(deserialize_with = "one_or_many")]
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
    /// Ordinary mistakes look the same, so it matches only where the log shows a version that has it.
    pub needs_version: bool,
    pub title: String,
    pub advice: String,
    pub command: Option<String>,
    pub workaround: Option<String>,
    pub url: Option<String>,
    #[serde(flatten, skip_serializing)]
    #[allow(dead_code, reason = "the build checks it")]
    pub proof: Proof,
    /// The name of the group whose bug it is.
    #[serde(skip)]
    pub group: Option<String>,
}

/// Frames that show what a stack is about.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Telltale {
    /// How function names start; any one is enough.
    pub frames: Vec<String>,
    /// A function that must be on the stack as well.
    pub with: Option<String>,
    /// The class of a bare abort or stack that has such a frame.
    pub class: Option<Class>,
    /// The classes of checker report that are false alarms under such a frame.
    pub excuses: Vec<Class>,
    pub why: String,
}

/// A component whose version a line or a library's path reveals.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Versioned {
    pub name: String,
    #[serde(default)]
    pub shows: Vec<Software>,
    pub pattern: Pattern,
    /// With `$1` for the pattern's group, which is the whole version unless this is given.
    pub version: Option<String>,
    /// Whether a match shows that this version was loaded, so that two are a conflict.
    #[serde(default)]
    pub loaded: bool,
    #[serde(flatten, skip_serializing)]
    #[allow(dead_code, reason = "the build checks it")]
    pub proof: Proof,
}

/// One CUDA or HIP error code.
#[derive(Debug, Default, Serialize, Deserialize)]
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
    /// Whether it is what code built for another GPU gives.
    pub wrong_architecture: bool,
    pub meaning: String,
    pub steps: Vec<String>,
}

/// A signal, with its number on Linux for x86 and Arm.
#[derive(Debug, Serialize, Deserialize)]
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
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Code {
    pub numbers: Vec<i64>,
    pub meaning: String,
}

//! Causes and next steps, and the conditions under which they are given.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// What usually lies behind a fault.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cause {
    /// Its name within its rule or class. Links refer to it, so it outlives any rewording.
    pub id: String,
    pub text: String,
    /// Further reading.
    pub url: Option<String>,
    #[serde(default)]
    pub when: Vec<Condition>,
    #[serde(default)]
    pub unless: Vec<Condition>,
}

/// What to do about a fault.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Remedy {
    /// The first thing to change.
    pub advice: String,
    pub command: Option<String>,
    /// What that changes.
    pub about: Option<Setting>,
    /// What it was checked against, which is also the user's further reading.
    pub url: Option<String>,
    /// What to do if that does not help.
    pub then: Vec<Advice>,
    /// A popular workaround that only hides the problem.
    pub avoid: String,
    /// The ids of shared steps, used instead of the class's.
    pub steps: Vec<String>,
    /// Further placeholders, worked out from the facts.
    pub values: BTreeMap<String, Derived>,
}

impl Remedy {
    pub fn has_own_steps(&self) -> bool {
        !self.advice.is_empty() || !self.then.is_empty()
    }
}

/// A value that the log does not print: a `formula` over its facts, or the name that one `from` them stands for.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Derived {
    /// Whole numbers and facts, with `+ - * / ( )`.
    pub formula: Option<String>,
    pub unit: Option<Unit>,
    pub from: String,
    pub names: BTreeMap<String, String>,
    /// Those that stand for themselves. Any other gives no value.
    pub same: Vec<String>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    Bytes,
}

/// A next step. `{program}`, `{job}`, `{host}` and the like are filled in from the log.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Advice {
    pub text: String,
    pub command: Option<String>,
    /// The command ends in the program, and runs it. So the arguments that the job script gives it follow.
    pub reruns: bool,
    /// What it changes.
    pub about: Option<Setting>,
    /// All of these must hold.
    pub when: Vec<Condition>,
    /// None of these may hold.
    pub unless: Vec<Condition>,
}

/// Something of the job's that a step says to change. That makes the job script worth reading for it, and the
/// step gives way to a more exact one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Setting {
    Time,
    Memory,
    /// `ulimit -v`.
    AddressSpace,
    /// `ulimit -s`.
    Stack,
    /// CPU time, open files, locked memory or room for files.
    OtherLimit,
    JavaHeap,
    /// Tasks and CPUs.
    Tasks,
    /// Whether there is any GPU.
    Gpus,
    /// Whether there is one for each rank.
    GpuCount,
    /// Modules, environments and paths.
    Environment,
    LineEnds,
    /// The script's first line, which must name bash.
    Bash,
    /// The same, for a shell that reads the login files.
    LoginShell,
    /// The step's command must come before an environment is activated.
    Activation,
    /// The word that the message rejects.
    Spelling,
    /// Finding where the calculation went wrong, which its progress lines may show.
    Onset,
    /// Finding whether the run had hung, likewise.
    Silence,
}

/// Something that is or is not so of a finding and its job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Condition {
    /// The fault is on the GPU.
    Gpu,
    /// The job uses AMD's GPU software.
    Amd,
    /// Nothing shows another maker's GPU software.
    Nvidia,
    /// The fault's trace is from AMD's HCC era.
    Hcc,
    Cuda,
    Mpi,
    Slurm,
    Pbs,
    Lsf,
    /// Python reported the fault, or is in its stack.
    Python,
    /// The job uses Intel Fortran.
    Intel,
    Fortran,
    /// Java reported the fault, or is in its stack.
    Java,
    Pytorch,
    Container,
    /// The program is one that the user runs and did not write, so they cannot rebuild or debug it.
    Installed,
    /// The program stopped itself, and said why.
    Stated,
    /// A checker reported the fault.
    Checked,
    /// Valgrind reported the fault.
    Valgrind,
    /// The user's source line is known.
    Line,
    Stack,
    /// A stack shows where an uninitialised value came from.
    Origin,
    /// The culprit's host is known.
    Host,
    /// The blamed line is the very one whose index was out of bounds.
    Indexed,
    /// A core file of the process was read.
    Core,
}

/// A kind of software that changes the advice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Software {
    Cuda,
    Rocm,
    /// SYCL or Level Zero.
    Sycl,
    /// An MPI, or a layer under one.
    Mpi,
    Slurm,
    Pbs,
    Lsf,
    Python,
    Fortran,
    IntelFortran,
    Java,
    Pytorch,
    /// A container runtime.
    Container,
    /// Valgrind, a sanitizer or a GPU checker.
    Checker,
    Valgrind,
    /// The log of the operating system's kernel.
    KernelLog,
}

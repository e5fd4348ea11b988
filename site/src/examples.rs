//! The logs that the start page offers.

/// A log to try.
pub struct Example {
    pub title: &'static str,
    /// The tools that it shows.
    pub tools: &'static str,
    /// Whether it was written for the purpose, rather than captured from a program with a planted bug.
    pub synthetic: bool,
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! examples {
    ($($name:literal, $title:literal, $tools:literal, $synthetic:literal;)*) => {
        pub const EXAMPLES: &[Example] = &[$(Example {
            title: $title,
            tools: $tools,
            synthetic: $synthetic,
            name: $name,
            text: include_str!(concat!("../examples/", $name)),
        }),*];
    };
}

examples! {
    "torchrun.log", "The wrong rank gets the blame", "PyTorch, torchrun", false;
    "synthetic-many-ranks.log", "One rank takes 63 down", "Slurm, Intel Fortran", true;
    "compute-sanitizer.log", "A kernel reads past its array", "CUDA, compute-sanitizer", false;
    "synthetic-amd-trace.log", "A GPU page fault after a trace", "ROCm, HIP", true;
    "valgrind.log", "A block is used after it was freed", "Valgrind", false;
    "synthetic-memory-map.log", "An abort and a wall of addresses", "glibc", true;
}

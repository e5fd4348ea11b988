//! The logs that the start page offers.

/// A log to try.
pub struct Example {
    /// Its file in `site/examples`. A log that was written for the purpose is named `synthetic-…`.
    pub name: &'static str,
    pub title: &'static str,
    /// The tools that it shows.
    pub tools: &'static str,
}

pub const EXAMPLES: &[Example] = &[
    Example { name: "torchrun.log", title: "The wrong rank gets the blame", tools: "PyTorch, torchrun" },
    Example {
        name: "synthetic-many-ranks.log",
        title: "One rank takes 63 down",
        tools: "Slurm, Intel Fortran",
    },
    Example { name: "blow-up.log", title: "A simulation blows up, then crashes", tools: "LAMMPS" },
    Example { name: "stall.log", title: "Out of time, but more would not help", tools: "Slurm, MPI" },
    Example {
        name: "compute-sanitizer.log",
        title: "A kernel reads past its array",
        tools: "CUDA, compute-sanitizer",
    },
    Example { name: "synthetic-amd-trace.log", title: "A GPU page fault after a trace", tools: "ROCm, HIP" },
    Example { name: "valgrind.log", title: "A block is used after it was freed", tools: "Valgrind" },
    Example { name: "synthetic-memory-map.log", title: "An abort and a wall of addresses", tools: "glibc" },
];

//! Words that name nobody.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

/// A set of lower-case words, written with spaces between them.
pub struct List(LazyLock<FxHashSet<&'static str>>);

macro_rules! list {
    ($words:literal) => {
        List(LazyLock::new(|| $words.split_ascii_whitespace().collect()))
    };
}

impl List {
    /// Whether `word` is listed, in either case.
    pub fn has(&self, word: &str) -> bool {
        word.len() < 32 && self.0.contains(word.to_ascii_lowercase().as_str())
    }
}

/// Accounts that many machines have.
pub static SYSTEM_ACCOUNTS: List = list!(
    "root nobody daemon admin administrator user username guest public default shared ubuntu debian centos
    ec2-user azureuser runner runneradmin jenkins gitlab-runner circleci travis buildbot builder conda jovyan
    vagrant docker linuxbrew slurm munge git mpiuser mpiexec mpirun proxy"
);

/// Directories that hold software or a part of a project, whoever's it is.
pub static PLAIN_DIRECTORIES: List = list!(
    "app apps bin build builds cache code codes common config containers cpp csrc dataset datasets dev dist doc
    docs env envs etc example examples external git images include input inputs install job jobs lib libs libexec
    local log logs model models module modules opt out output outputs packages pkg pkgs repo repos results run runs
    sbin scripts share soft software source sources src sw sys system temp test tests third_party tmp tools usr
    util utils var venv anaconda miniconda miniforge mambaforge micromamba spack easybuild eb python site-packages
    julia gcc llvm intel oneapi nvidia nvhpc cuda rocm hip amd cray mpi openmpi ompi mpich mvapich ucx libfabric
    pmix nccl rccl hdf netcdf petsc trilinos kokkos boost fftw pytorch torch aten tensorflow jax xla openfoam"
);

/// Words that logs use in their own right. Replacing one everywhere would garble the log.
pub static ORDINARY: List = list!(
    "the and not for all any are was has with from this that none null nil true false yes unknown unavailable
    unreachable undefined failed failure error errors warning info debug trace fatal abort aborted signal fault
    invalid killed exit exited stack heap free read write size block thread process task step rank ranks pid tid
    node nodes host hosts localhost localdomain hostname name login head master main worker server client
    compute batch device memory address file line time date max min mean sum mark will set get put run job test
    data code core cpu gpu cuda hip mpi nccl python local remote global default error call frame kernel
    srun slurmstepd sbatch mpirun mpiexec proxy entry plt develop module function program type value"
);

/// What a number follows when the two name a device, a type or a process rather than a host.
pub static NUMBERED_THINGS: List = list!(
    "rank pid tid thread task proc process step stream device dev cuda hip nvidia card gfx sm x amd arm aarch
    ppc mlx hfi cxi hsn ib eth eno ens bond lo numa socket port int uint float fp bf utf sha md python gcc cu
    line level default iter epoch h a v mi"
);

/// The endings of source, library and log files.
pub static FILE_ENDINGS: List = list!(
    "c cc cpp cxx cu cuh h hh hpp hxx inl hip cl f for ftn f77 f90 f95 f03 f08 s py pyx jl rs go java js sh pl
    so a o exe dll log out err txt dat json yaml toml cfg"
);

/// The last labels of domain names that are unlikely to be a file's ending or an object's field.
pub static DOMAIN_ENDINGS: List = list!(
    "edu gov mil org com net local localdomain internal lan cluster at au be br ca ch cn cz de dk es eu fi fr hk
    ie il it jp kr lu nl no nz pt ru sa se sg tw uk za"
);

/// Sites that tools point to in their messages.
pub static PUBLIC_SITES: List = list!(
    "github.com gitlab.com nvidia.com amd.com intel.com pytorch.org tensorflow.org open-mpi.org mpich.org
    valgrind.org gnu.org llvm.org python.org petsc.org schedmd.com sourceware.org kernel.org readthedocs.io
    huggingface.co rust-lang.org julialang.org openucx.org openfoam.org openfoam.com lammps.org gromacs.org
    vasp.at doi.org arxiv.org google.com debian.org ubuntu.com redhat.com"
);

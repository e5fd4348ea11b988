//! Words that name nobody.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::knowledge::COMPILED_TEXT;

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

/// The words of the packs' patterns and advice, which make a dictionary of what logs say in their own right.
static PACKS_WORDS: LazyLock<FxHashSet<String>> = LazyLock::new(|| {
    // An address holds the names of people and of machines.
    let texts =
        COMPILED_TEXT.split("\"https://").map(|text| text.split_once('"').map_or(text, |(_, rest)| rest));
    let written: FxHashSet<_> = texts.flat_map(pattern_words).collect();
    written.into_iter().map(str::to_ascii_lowercase).collect()
});

/// The words of a regular expression or of JSON, without the letters of its escapes: `lost` for `\blost\s`.
pub fn pattern_words(source: &str) -> impl Iterator<Item = &str> {
    let pieces = source.split('\\').enumerate();
    let texts = pieces.map(|(index, piece)| if index == 0 { piece } else { piece.get(1..).unwrap_or(piece) });
    let runs = texts.flat_map(|text| text.split(|c: char| !c.is_ascii_alphanumeric()));
    runs.filter(|run| run.starts_with(|c: char| c.is_ascii_alphabetic()))
}

/// Whether logs use `word` in their own right, so that replacing it everywhere would garble one.
pub fn is_common(word: &str) -> bool {
    word.len() < 32 && (ORDINARY.has(word) || PACKS_WORDS.contains(&word.to_ascii_lowercase()))
}

/// Whether the packs link to this site.
pub fn is_packs_site(name: &str) -> bool {
    static SITES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        COMPILED_TEXT.split("\"https://").skip(1).filter_map(|rest| rest.split(['/', '"']).next()).collect()
    });
    // A computing centre's manual is linked too, but its name in a log says where the job ran.
    SITES.contains(name) && ![".edu", ".gov"].iter().any(|ending| name.ends_with(ending))
}

/// Whether the packs link to this account on a site such as GitHub.
pub fn is_packs_account(name: &str) -> bool {
    [format!(".com/{name}/"), format!("\"{name}/")].iter().any(|start| COMPILED_TEXT.contains(start))
}

/// Whether every part of `text` is such a word, as in `input_file`.
pub fn is_common_phrase(text: &str) -> bool {
    parts(text).all(is_common)
}

/// The runs of letters and digits in `text`.
pub fn parts(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty())
}

/// Accounts that many machines have.
pub static SYSTEM_ACCOUNTS: List = list!(
    "root nobody daemon admin administrator user username guest public default shared ubuntu debian centos
    ec2-user azureuser runner runneradmin jenkins gitlab-runner circleci travis buildbot builder conda jovyan
    vagrant docker linuxbrew slurm munge git mpiuser mpiexec mpirun proxy"
);

/// Folders that any machine or project may have.
pub static PLAIN_FOLDERS: List = list!(
    "app apps appl bin build builds cache code codes common config configs containers cpp csrc data dataset datasets
    debug dev dist doc docs env envs etc example examples exe external git images include input inputs install job
    jobs lib libs libexec local log logs main model models module modules obj opt out output outputs package packages
    pkg pkgs release repo repos results run runs sbin script scripts share shared site soft software source sources
    src sw sys system temp test tests third party tmp tool tools usr util utils var venv venvs versions constant core
    home homes users user private global mnt media net nfs afs gpfs lustre beegfs scratch work workspace storage
    project projects proj group groups cluster spool shm stage checkpoints hub snapshots platforms compiler compilers
    desktop documents downloads library appdata programs program files windows volumes linux gnu x86 x64 amd64 arm64
    aarch64 ppc64le"
);

/// Software whose name is nobody's. A name that may be a person's, such as Julia or Amber, needs its version.
pub static SOFTWARE: List = list!(
    "anaconda miniconda miniforge mambaforge micromamba conda pyenv pixi spack easybuild eb python gcc gcccore llvm
    clang intel oneapi mkl nvidia nvhpc cuda cudnn rocm hip amd cray mpi openmpi ompi mpich mvapich hpcx ucx libfabric
    pmix nccl rccl hdf netcdf petsc trilinos kokkos boost fftw openblas lapack pytorch torch aten tensorflow jax xla
    huggingface transformers triton deepspeed openfoam lammps gromacs vasp nwchem namd gamess cp2k wrf cesm amrex
    slurm slurmd pbs lsf singularity apptainer docker valgrind cmake cmakefiles glibc"
);

/// What a folder's number counts when it names nobody: `rank.3`, `processor12`.
pub static COUNTED_FOLDERS: List = list!("rank task pet processor attempt step epoch checkpoint version");

/// What hosts are named after, though they are common words: `gpu017`.
pub static HOST_STEMS: List = list!(
    "gpu cpu node compute login cn nid worker host server head master mem bigmem himem hpc cluster dgx knl exec"
);

/// Words that logs use, whether or not a pack does.
pub static ORDINARY: List = list!(
    "the and not for all any are was has with from this that none null nil true false yes unknown unavailable
    unreachable undefined failed failure error errors warning info debug trace fatal abort aborted signal fault
    invalid killed exit exited stack heap free read write size block thread process task step rank ranks pid tid
    node nodes host hosts localhost localdomain hostname hostnames name login head master main worker server client
    compute batch device memory address file line time date max min mean sum mark will set get put run job test
    data code core cpu gpu cuda hip mpi nccl python local remote global default error call frame kernel
    srun slurmstepd sbatch mpirun mpiexec proxy entry plt develop module function program type value"
);

/// What a number follows when the two name a device, a type or a process rather than a host.
pub static NUMBERED_THINGS: List = list!(
    "rank pid tid thread task proc process step stream device dev cuda hip nvidia card gfx sm x amd arm aarch
    ppc mlx hfi cxi hsn ib eth eno ens bond lo numa socket port int uint float fp bf utf sha md python gcc cu
    line level default iter epoch h a v mi pasid vmid iso resnet densenet vgg llama gpt"
);

/// The endings of source files and of what is built from them.
pub static CODE_ENDINGS: List = list!(
    "c cc cpp cxx cu cuh h hh hpp hxx inl inc hip cl f for ftn f77 f90 f95 f03 f08 s py pyx pxi jl r rs go java js sh
    pl so a o x exe dll"
);

/// The endings of logs, inputs and data.
pub static DATA_ENDINGS: List = list!(
    "log out err txt dat json jsonl yaml yml toml cfg conf ini csv tsv h5 hdf5 nc pt pth ckpt safetensors npy npz pkl
    parquet gz zip tar fa fasta fastq fq bam vcf bed xml inp pdb gro tpr xyz cif png jpg tif mat rds sif ipynb"
);

pub fn is_file_ending(ending: &str) -> bool {
    CODE_ENDINGS.has(ending) || DATA_ENDINGS.has(ending)
}

/// Whether `name` ends as a file does.
pub fn is_file_name(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| is_file_ending(ending)) || name.contains(".so.")
}

/// The last labels of domain names that are unlikely to be a file's ending or an object's field.
pub static DOMAIN_ENDINGS: List = list!(
    "edu gov mil org com net local localdomain internal lan cluster at au be br ca ch cn cz de dk es eu fi fr hk
    ie il it jp kr lu nl no nz ru sa se sg tw uk za"
);

/// Sites that tools point to in their messages.
pub static PUBLIC_SITES: List = list!(
    "github.com gitlab.com nvidia.com amd.com intel.com pytorch.org tensorflow.org open-mpi.org mpich.org
    valgrind.org gnu.org llvm.org python.org petsc.org schedmd.com sourceware.org kernel.org readthedocs.io
    huggingface.co rust-lang.org julialang.org openucx.org openfoam.org openfoam.com lammps.org gromacs.org
    vasp.at doi.org arxiv.org google.com debian.org ubuntu.com redhat.com"
);

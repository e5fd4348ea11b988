//! What a file's name suggests that it is. Its content may say otherwise: see `sort`.

use crate::knowledge::Knowledge;
use crate::pasted::Pasted;
use crate::read::origin::labels_in_file_name;
use crate::report::FileRole;
use crate::text::base_name;

/// Endings that packing, attaching and editing add to a name.
const ADDED_ENDINGS: &str = "gz xz zst bz2 txt bak orig";
const LOG_ENDINGS: &str = "out err log stdout stderr output error o e ou er rout";
const LOG_WORDS: &str = "out err log logs stdout stderr output error errors crash nohup";
const SCRIPT_ENDINGS: &str = "sh bash csh tcsh ksh zsh sbatch";
const SOURCE_ENDINGS: &str = "c cc cpp cxx h hh hpp hxx cu cuh hip cl f f77 f90 f95 f03 f08 for ftn inc py pyx r rmd \
    jl m java scala rs go pl pm lua js ts tcl smk nf wdl cwl mk cmake do sas";
const SOURCE_NAMES: &str = "makefile gnumakefile snakefile dockerfile cmakelists";
const INPUT_ENDINGS: &str = "in inp input mdp top itp gjf com nml namelist nw abi fdf pwi cell param lmp conf config \
    cfg ini yaml yml toml json xml prm par def env";
const INPUT_NAMES: &str =
    "in inp input inputs namelist mdin incar kpoints poscar requirements machinefile hostfile";
const DATA_ENDINGS: &str = "csv tsv jsonl gro xyz extxyz pdb cif mol2 sdf psf crd inpcrd prmtop rst7 ndx xvg cube xsf upf psp8 \
    molden fchk lammpstrj vtk vtu vtp stl obj msh ply sam fa fna faa fasta fq fastq vcf bed gff gff3 gtf svg eps ps d s";
const DATA_NAMES: &str =
    "potcar contcar xdatcar chg chgcar doscar eigenval procar ibzkpt pcdat locpot elfcar";
const PROSE_ENDINGS: &str = "md rst tex bib html htm css eml patch diff";
const PROSE_NAMES: &str = "readme notes note todo license licence copying changelog faq authors email ticket";
/// Logs of a build's probes, which fail on purpose.
const PROBE_LOGS: &str = "config.log cmakeerror.log cmakeoutput.log cmakecache";
/// Folders of installed software and of tools' own records.
const PASSED_OVER: &str = "__MACOSX __pycache__ node_modules site-packages conda-meta CMakeFiles";
/// Where workflow managers hide their logs.
const HIDDEN_LOGS: &str = ".nextflow.log .command.err .command.out .command.log .command.sh .snakemake";
const SNAKEMAKE_LOGS: &str = "log slurm_logs";

/// What a name suggests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    Log,
    Context(FileRole),
    Data,
    Prose,
    Probe,
    Notebook,
    None,
}

pub fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// The base name in lower case, without what was added to it.
pub fn plain_name(path: &str) -> String {
    let mut name = base_name(path).trim_end_matches('~').to_ascii_lowercase();
    while let Some((stem, ending)) = name.rsplit_once('.')
        && is_among(ADDED_ENDINGS, ending)
    {
        name.truncate(stem.len());
    }
    name
}

fn ending_of(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, ending)| ending)
}

/// The role of a script, source file or input that has this name.
fn context_named(name: &str) -> Option<FileRole> {
    let ending = ending_of(name);
    if is_among(SCRIPT_ENDINGS, ending) {
        Some(FileRole::Script)
    } else if is_among(SOURCE_ENDINGS, ending) || is_among(SOURCE_NAMES, name) {
        Some(FileRole::Source)
    } else {
        is_among(INPUT_ENDINGS, ending).then_some(FileRole::Input)
    }
}

/// Whether the name is that of a script or a source file, which is no job by itself.
pub fn is_code(path: &str) -> bool {
    matches!(context_named(&plain_name(path)), Some(FileRole::Script | FileRole::Source))
}

pub fn hint_of(path: &str) -> Hint {
    let name = plain_name(path);
    let ending = ending_of(&name);
    let first_word = name.split(['.', '_', '-']).next().unwrap_or_default();
    if is_among(PROBE_LOGS, &name) {
        Hint::Probe
    } else if is_among(LOG_ENDINGS, ending) || path == Pasted::NAME {
        Hint::Log
    } else if let Some(role) = context_named(&name) {
        Hint::Context(role)
    } else if is_among(DATA_ENDINGS, ending) || is_among(DATA_NAMES, first_word) {
        Hint::Data
    } else if ending == "ipynb" {
        Hint::Notebook
    } else if is_among(PROSE_ENDINGS, ending) || is_among(PROSE_NAMES, first_word) {
        Hint::Prose
    } else if name.split(|c: char| !c.is_ascii_alphabetic()).any(|word| is_among(LOG_WORDS, word))
        || is_programs_own(path)
    {
        Hint::Log
    } else if is_among(INPUT_NAMES, first_word) {
        Hint::Context(FileRole::Input)
    } else {
        Hint::None
    }
}

/// Whether a program or its ranks chose the name, so that it is the same in every run: `OUTCAR`, `rank.3.err`.
pub fn is_programs_own(path: &str) -> bool {
    let name = base_name(path);
    labels_in_file_name(name) != (None, None)
        || ["CRASH", "md.log"].contains(&name)
        || Knowledge::builtin()
            .programs
            .iter()
            .any(|it| it.detection.files.iter().any(|file| file.is_match(name)))
}

/// Whether a file or folder at this path within a folder or an archive is not even listed.
pub fn is_passed_over(path: &str) -> bool {
    let mut parent = "";
    path.split('/').any(|part| {
        let is_hidden = part.starts_with('.') && ![".", ".."].contains(&part) && !is_among(HIDDEN_LOGS, part);
        let is_bookkeeping =
            std::mem::replace(&mut parent, part) == ".snakemake" && !is_among(SNAKEMAKE_LOGS, part);
        is_hidden || is_bookkeeping || is_among(PASSED_OVER, part)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passes_over_what_is_hidden_but_for_workflows_logs() {
        for path in [".git/HEAD", "__MACOSX/run/._job.out", "run/.job.out.swp", ".snakemake/conda/a.log"] {
            assert!(is_passed_over(path), "{path}");
        }
        for path in ["./run/job.out", ".snakemake", ".snakemake/log/a.log", "work/3f/a1/.command.err"] {
            assert!(!is_passed_over(path), "{path}");
        }
    }
}

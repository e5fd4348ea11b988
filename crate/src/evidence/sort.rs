//! Gives a file its role, by its first bytes and, where those leave it open, by its name.

use super::jobs::is_schedulers_name;
use super::magic::Unprintable;
use super::naming::{Hint, hint_of, is_code};
use super::{DumpForm, FileKind, InputError, JSON_LOG_KEYS, Record, sniff};
use crate::cores::is_core;
use crate::limits;
use crate::report::FileRole;

const DIRECTIVES: [&str; 6] = ["#SBATCH", "#PBS", "#BSUB", "#$ -", "#FLUX", "#COBALT"];
const SHELLS: [&str; 7] = ["sh", "bash", "dash", "csh", "tcsh", "ksh", "zsh"];
const SOURCE_STARTS: [&str; 3] = ["#include <", "#include \"", "#pragma once"];
/// How text formats for data start.
const DATA_STARTS: [&str; 6] =
    ["ITEM: TIMESTEP", "@HD\t", "@SQ\t", "##fileformat=", "# vtk DataFile", "#! FIELDS"];
/// Files that are zip archives only by the way: office documents, NumPy's, PyTorch's and Java's.
const ZIPPED_DOCUMENT_PARTS: [&str; 5] = ["[Content_Types].xml", "mimetype", ".npy", "data.pkl", "META-INF/"];
/// How many of a sample's last lines show whether it is a table of numbers.
const TABLE_LINES: usize = 200;

const DATA: &str = "data";
const DOCUMENT: &str = "a document";
const NUMBERS: &str = "a table of numbers";

/// What a file is taken for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sort {
    Used(FileRole),
    /// A script with a scheduler's directives.
    JobScript,
    Archive,
    /// It is no text. This says what it is.
    Data(&'static str),
    /// It is text that is unlikely to be a log, and is read as one if there is no other. This says what it is.
    Doubtful(&'static str),
    /// The user said to skip it.
    Unwanted,
    /// A log of the run that the job is compared with.
    OfGoodRun,
    /// It could not be read. This says why.
    Unreadable(String),
}

impl Sort {
    /// `head` is the file's start, inflated. `size` is at least what it has, and `is_named` says that the user picked
    /// this very file.
    pub fn of(name: &str, head: &[u8], size: u64, is_named: bool) -> Self {
        match sniff(head) {
            FileKind::Text if DumpForm::of(head).is_some() => return Self::Used(FileRole::Dump),
            FileKind::Text => {}
            FileKind::Elf if is_core(head) => return Self::Used(FileRole::Core),
            FileKind::Elf if is_named => return Self::Used(FileRole::Binary),
            FileKind::Elf => return of_elf(head),
            FileKind::Zip if is_zipped_document(head) => return Self::Data("a zipped document or data file"),
            FileKind::Zip | FileKind::Tar => return Self::Archive,
            FileKind::Refused(InputError::NotText { kind, .. }) => return Self::Data(kind),
            FileKind::Compressed(_) | FileKind::Refused(_) => return Self::Data("compressed twice"),
        }
        let (text, ..) = encoding_rs::UTF_8.decode(head);
        let mut unprintable = Unprintable::default();
        unprintable.see(&text);
        let hint = if is_schedulers_name(name) { Hint::Log } else { hint_of(name) };
        if unprintable.are_too_many(true)
            || (hint != Hint::Log && 2 * text.matches('\0').count() > text.len())
        {
            return Self::Data("binary data");
        }
        let is_whole = head.len() < limits::HEAD_BYTES;
        let text = if is_whole { &text } else { text.rsplit_once('\n').map_or(&*text, |(lines, _)| lines) };
        Sample { name, text, hint, size, is_whole, is_named }.sort()
    }

    pub fn role(&self) -> FileRole {
        match self {
            Self::Used(role) => *role,
            Self::JobScript => FileRole::Script,
            Self::Archive
            | Self::Data(_)
            | Self::Doubtful(_)
            | Self::Unwanted
            | Self::OfGoodRun
            | Self::Unreadable(_) => FileRole::Skipped,
        }
    }

    pub fn is_document(&self) -> bool {
        *self == Self::Doubtful(DOCUMENT)
    }

    pub fn is_data(&self) -> bool {
        matches!(self, Self::Data(_) | Self::Doubtful(DATA | NUMBERS))
    }

    /// Why it is skipped.
    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Used(_) | Self::JobScript => None,
            Self::Archive => Some("an archive too large or too deep to open here; give it by itself"),
            Self::Data(what) | Self::Doubtful(what) => Some(what),
            Self::Unwanted => Some("as you chose"),
            Self::OfGoodRun => Some("the good run's"),
            Self::Unreadable(why) => Some(why),
        }
    }
}

/// Whether a file of this name and start is no job by itself, but may add to one.
pub fn only_adds_to_a_job(name: &str, head: &[u8]) -> bool {
    sniff(head) == FileKind::Elf || is_code(name)
}

fn of_elf(head: &[u8]) -> Sort {
    // `e_type`, in either byte order.
    match head.get(16..18) {
        Some([1, 0] | [0, 1]) => Sort::Data("an object file"),
        _ => Sort::Used(FileRole::Binary),
    }
}

/// Judges by the name of the first entry, which follows its header of 30 bytes.
fn is_zipped_document(head: &[u8]) -> bool {
    let Some(&[low, high]) = head.get(26..28) else { return false };
    let name = head.get(30..30 + usize::from(u16::from_le_bytes([low, high]))).unwrap_or_default();
    // An array may be the first file of a job's folder too, but then has that folder in its name.
    let is_in_a_folder = name.contains(&b'/') && name.ends_with(b".npy");
    !is_in_a_folder && ZIPPED_DOCUMENT_PARTS.iter().any(|part| name.ends_with(part.as_bytes()))
}

/// The whole lines at the start of a text file.
struct Sample<'a> {
    name: &'a str,
    text: &'a str,
    hint: Hint,
    size: u64,
    is_whole: bool,
    is_named: bool,
}

impl Sample<'_> {
    fn sort(&self) -> Sort {
        let start = self.text.trim_start();
        if Record::of(self.text).is_some() {
            return Sort::Used(FileRole::Record);
        }
        if self.is_log_in_markup() {
            return Sort::Used(FileRole::Log);
        }
        if DATA_STARTS.iter().any(|known| start.starts_with(known)) && !is_schedulers_name(self.name) {
            return Sort::Doubtful(DATA);
        }
        // A job may print its own script first.
        if self.hint != Hint::Log
            && let Some(code) = self.as_code()
        {
            return code;
        }
        match self.hint {
            Hint::Log
                if self.size > limits::DOUBTFUL_BYTES
                    && !is_schedulers_name(self.name)
                    && self.is_table() =>
            {
                Sort::Doubtful(NUMBERS)
            }
            Hint::Log => Sort::Used(FileRole::Log),
            _ if start.is_empty() => Sort::Doubtful("empty"),
            Hint::Context(role) => Sort::Used(role),
            Hint::Data => Sort::Doubtful(DATA),
            Hint::Prose => Sort::Doubtful(DOCUMENT),
            Hint::Probe | Hint::Notebook if self.is_named => Sort::Used(FileRole::Log),
            Hint::Probe => Sort::Doubtful("a build's probes, which fail on purpose"),
            Hint::Notebook => Sort::Doubtful("a notebook"),
            Hint::None => self.by_shape(),
        }
    }

    fn by_shape(&self) -> Sort {
        if (self.is_whole || self.size > limits::NUMBERS_BYTES) && self.is_table() {
            Sort::Doubtful(NUMBERS)
        } else if self.text.contains("\nFoamFile") || (self.is_whole && self.lines().all(is_setting)) {
            Sort::Used(FileRole::Input)
        } else if self.size > limits::DOUBTFUL_BYTES && !self.is_named {
            Sort::Doubtful("a large text that is not named as a log")
        } else {
            Sort::Used(FileRole::Log)
        }
    }

    fn lines(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.text.lines().map(str::trim).filter(|line| !line.is_empty())
    }

    fn is_log_in_markup(&self) -> bool {
        let first = self.lines().next().unwrap_or_default();
        let has_key = |key: &&str| first.contains(&format!("\"{key}\":"));
        (first.starts_with('{') && JSON_LOG_KEYS.iter().any(has_key))
            || (first.starts_with("<?xml") && self.text.contains("<valgrindoutput>"))
    }

    fn as_code(&self) -> Option<Sort> {
        let is_directive = |line: &str| DIRECTIVES.iter().any(|start| line.starts_with(start));
        let first = self.lines().next()?;
        let interpreter = first.strip_prefix("#!");
        let is_shell =
            interpreter.is_some_and(|line| line.split(['/', ' ']).any(|word| SHELLS.contains(&word)));
        let is_script = is_shell
            || self.hint == Hint::Context(FileRole::Script)
            || self.lines().take_while(|line| line.starts_with('#')).any(is_directive);
        if is_script {
            return Some(if self.lines().any(is_directive) {
                Sort::JobScript
            } else {
                Sort::Used(FileRole::Script)
            });
        }
        let is_source = interpreter.is_some_and(|line| line.trim_start().starts_with('/'))
            || (self.hint == Hint::None && SOURCE_STARTS.iter().any(|start| first.starts_with(start)));
        is_source.then_some(Sort::Used(FileRole::Source))
    }

    /// Whether nine in ten of its last lines are mostly numbers.
    fn is_table(&self) -> bool {
        let rows: Vec<bool> = self
            .lines()
            .rev()
            .filter(|line| !line.starts_with(['#', '@']))
            .take(TABLE_LINES)
            .map(is_row)
            .collect();
        // After a heading, any line of words in a whole file may be a program's message.
        let has_words =
            self.is_whole && self.lines().skip(1).any(|line| !line.starts_with(['#', '@']) && !is_row(line));
        !rows.is_empty() && !has_words && 10 * rows.iter().filter(|&&is_row| is_row).count() >= 9 * rows.len()
    }
}

/// Numbers, with at most a short label or two: `C 0.000 1.397 0.000`.
fn is_row(line: &str) -> bool {
    const LABEL_CHARS: usize = 6;
    let fields =
        || line.split([' ', '\t', ',', ';']).filter(|field| !field.is_empty()).take(limits::LINE_TOKENS);
    let is_number = |field: &str| {
        field.contains(|c: char| c.is_ascii_digit()) && field.chars().all(|c| "0123456789+-.eEdD".contains(c))
    };
    let numbers = fields().filter(|field| is_number(field)).count();
    2 * numbers > fields().count() && fields().all(|field| is_number(field) || field.len() <= LABEL_CHARS)
}

/// `name = value`, a section's heading or a comment.
fn is_setting(line: &str) -> bool {
    let is_name = |text: &str| {
        !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.()".contains(c))
    };
    let heading = line.strip_prefix('&').or(line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')));
    line == "/"
        || line.starts_with("# ")
        || line.starts_with("! ")
        || heading.is_some_and(is_name)
        || line.split_once('=').is_some_and(|(name, _)| is_name(name.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use FileRole::*;

    fn role(name: &str, text: &str) -> FileRole {
        Sort::of(name, text.as_bytes(), text.len() as u64, false).role()
    }

    #[test]
    fn content_comes_before_the_name() {
        for (name, text, wanted) in [
            ("submit", "#!/bin/bash -l\n# was killed: out of memory\nsrun ./a\n", Script),
            ("job.txt", "# my job\n#PBS -l walltime=1:00\n./a\n", Script),
            ("train", "#!/usr/bin/env python3\nraise SystemExit\n", Source),
            ("copy", "#include <stdio.h>\n", Source),
            ("info", "JobID|State|ExitCode\n4411|TIMEOUT|0:0\n", Record),
            ("fort.12", "1 0.5 1.0D-03\n2 0.6 1.1D-03\n", Skipped),
            ("params", "&run\n dt = 0.1\n/\n", Input),
            ("job.log", "\u{1}\u{2}\u{3}\u{4}\u{5}", Skipped),
            ("dump.out", "ITEM: TIMESTEP\n0\n", Skipped),
            ("container.json", "{\"log\":\"step 1\\n\",\"stream\":\"stdout\"}\n", Log),
            ("vg.xml", "<?xml version=\"1.0\"?>\n<valgrindoutput>\n", Log),
        ] {
            assert_eq!(role(name, text), wanted, "{name}");
        }
    }

    #[test]
    fn the_name_decides_what_the_content_leaves_open() {
        for (wanted, names) in [
            (Log, "screen result.txt run.sh.o4411 train.py.log OUTCAR output.dat log.lammps job.err.gz"),
            (Script, "env.sh job.sh.txt"),
            (Source, "error.py ocean.F90 Makefile CMakeLists.txt"),
            (Input, "in.melt md.mdp INCAR namelist.input config.yaml"),
            (Skipped, "README notes.txt output.csv conf.gro config.log plots.ipynb"),
        ] {
            for name in names.split(' ') {
                assert_eq!(role(name, "some words: out of memory\n"), wanted, "{name}");
            }
        }
    }

    #[test]
    fn a_log_may_start_with_its_script_or_with_numbers() {
        assert_eq!(role("slurm-4411.out", "#!/bin/bash\n#SBATCH -n 2\nKilled\n"), Log);
        assert_eq!(role("mail", "Sender: LSF System\n#BSUB -n 2\nTERM_MEMLIMIT\n"), Log);
        assert_eq!(role("screen", &("1 0.5 0.25\n".repeat(500) + "Killed\n")), Log);
    }

    #[test]
    fn gigabytes_of_numbers_are_known_by_their_start() {
        let head = "1 0.5 0.25\n".repeat(limits::HEAD_BYTES / 10);
        let role = |name, size| Sort::of(name, &head.as_bytes()[..limits::HEAD_BYTES], size, false).role();
        assert_eq!([role("field", 1 << 20), role("field", 1 << 30)], [Log, Skipped]);
        assert_eq!([role("field.out", 1 << 30), role("slurm-7.out", 1 << 30)], [Skipped, Log]);
    }
}

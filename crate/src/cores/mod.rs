//! Boils a core file down to a few lines of text, which the later stages read as they read any backtrace.
//!
//! A [`CoreReader`] holds the binaries on its `shelf`. For each core it finds the `process` in the notes, has `unwind`
//! follow each thread by the binaries' `tables`, or else `scan` its stack, and writes the `digest`. Of the process's
//! `memory`, only return addresses, build ids and the rank get into that. `read/formats/core_file.rs` reads it.

mod digest;
mod elf;
mod memory;
mod process;
mod rank;
mod registers;
mod scan;
mod shelf;
mod signal;
mod tables;
mod unwind;

use std::fmt;

use crate::limits;
pub use crate::symbols::Source;
pub use elf::is_core;
use process::Process;
pub use shelf::Finder;
use shelf::Shelf;
use unwind::Unwinder;

/// Turns the core files of one job into logs.
///
/// ```no_run
/// use std::fs::File;
/// use firstfault::Analyser;
/// use firstfault::internal::evidence::CoreReader;
///
/// let mut cores = CoreReader::new();
/// cores.add_binary("app", File::open("app")?);
/// let digest = cores.read(File::open("core")?)?;
///
/// let mut analyser = Analyser::new();
/// analyser.begin_file("core")?;
/// analyser.feed(digest.text.as_bytes())?;
/// let mut analysis = analyser.finish()?;
/// analysis.add_binary("app", File::open("app")?);
/// println!("{:?}", analysis.report().primary());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct CoreReader {
    shelf: Shelf,
    cores_read: usize,
}

/// What a core file says.
#[derive(Clone, Debug, Default)]
pub struct CoreDigest {
    /// The signal, the stacks and the mappings, for an [`Analyser`](crate::Analyser).
    pub text: String,
    /// The paths of the binaries that nobody gave, and that were found where the core has them.
    pub found: Vec<String>,
}

/// Why a core file gives nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoreError {
    /// It is some other file.
    NotACore,
    /// It is from a machine of the kind named.
    OtherMachine(&'static str),
    /// It ends before the threads' registers.
    CutOff,
    /// Its headers make no sense.
    Damaged,
}

impl CoreReader {
    /// A reader with no binaries yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the program or one of its libraries. A stack is followed only through those that are given.
    pub fn add_binary(&mut self, name: &str, file: impl std::io::Read + std::io::Seek + Send + 'static) {
        self.shelf.add(name, Box::new(file), false);
    }

    /// Has it look for any other binary at its path in the core.
    pub fn find_with(&mut self, finder: Finder) {
        self.shelf.finder = Some(finder);
    }

    /// Reads the headers and the stacks of one core, and nothing else of it.
    pub fn read(
        &mut self,
        mut core: impl std::io::Read + std::io::Seek + Send,
    ) -> Result<CoreDigest, CoreError> {
        self.digest(&mut core)
    }

    fn digest(&mut self, core: &mut dyn Source) -> Result<CoreDigest, CoreError> {
        let (process, memory) = Process::read(core)?;
        self.cores_read += 1;
        let shows_map = self.cores_read <= limits::CORE_MAPS;
        Ok(digest::write(&process, Unwinder::new(&process, memory, &mut self.shelf), shows_map))
    }
}

impl fmt::Display for CoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotACore => f.write_str("it is not a core file"),
            Self::OtherMachine(machine) => write!(
                f,
                "it is a core file from {machine}, and only those from x86-64 and aarch64 are read; give the output \
                 of `gdb -batch -ex bt PROGRAM CORE`"
            ),
            Self::CutOff => f.write_str(
                "the core file is cut off before its threads' registers; check `ulimit -c` and the disk quota, or \
                 copy it again",
            ),
            Self::Damaged => f.write_str("the core file is damaged; copy it again"),
        }
    }
}

impl std::error::Error for CoreError {}

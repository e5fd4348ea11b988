//! Frames and stacks exactly as a tool printed them.

use compact_str::CompactString;

use super::grammar::{known, source_position};
use crate::report::StackKind;

/// The grammar that a frame was printed in. It decides what the frame's numbers mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Style {
    /// A source position within a message, such as an assertion's.
    #[default]
    Message,
    /// `backtrace_symbols`, also as glibc, Open MPI and UCX print it.
    Backtrace,
    /// UCX with libbfd: the number is an offset into an unnamed module.
    Ucx,
    Sanitizer,
    Valgrind,
    CudaChecker,
    Gdb,
    Lldb,
    Gfortran,
    IntelFortran,
    Python,
    /// Python's faulthandler, which prints the innermost frame first.
    Faulthandler,
    Rust,
    Julia,
    Glog,
    Backward,
    Boost,
    OpenFoam,
    Torch,
    Petsc,
    CrayAtp,
    /// The digest of a core file.
    Core,
    /// Java, MATLAB or Octave, whose frames have no addresses.
    Script,
}

/// One frame, with its raw module, symbol, offset and address.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RawFrame {
    pub style: Style,
    /// The number printed before the frame.
    pub number: Option<u32>,
    /// Possibly mangled.
    pub symbol: Option<CompactString>,
    /// The offset from `symbol`, as in `(main+0x2a)`.
    pub symbol_offset: Option<i64>,
    /// Intel Fortran cuts this to 17 characters or so.
    pub module: Option<CompactString>,
    /// The offset from the module's load bias, as in `lib.so(+0x721af)`.
    pub module_offset: Option<u64>,
    /// The program counter in the process.
    pub address: Option<u64>,
    pub build_id: Option<CompactString>,
    pub file: Option<CompactString>,
    pub line: Option<u32>,
    pub on_gpu: bool,
    /// Set only from a binary's debug information.
    pub inlined: bool,
    /// Whether scanning a core's stack found it.
    pub is_guess: bool,
    /// The log line that shows the frame.
    pub log_line: u64,
}

impl RawFrame {
    #[inline]
    pub fn named(style: Style, symbol: &str) -> Self {
        Self { style, symbol: known(symbol), ..Self::default() }
    }

    /// Line 0 means that the line is unknown.
    #[inline]
    pub fn set_source(&mut self, file: &str, line: u32) {
        self.file = known(file);
        self.line = (line > 0 && self.file.is_some()).then_some(line);
    }

    /// Takes `place` as a source position if it looks like one, and otherwise as a module.
    pub fn set_place(&mut self, place: &str) {
        match source_position(place) {
            Some((file, line)) => self.set_source(file, line),
            None => match place.strip_suffix(":?") {
                Some(file) => self.set_source(file, 0),
                None => self.module = known(place),
            },
        }
    }
}

/// A stack, innermost frame first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RawStack {
    pub kind: StackKind,
    pub frames: Vec<RawFrame>,
    /// Frames past the limit, counted and not kept.
    pub omitted: u64,
}

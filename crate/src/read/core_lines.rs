//! The words of a core file's digest, which `cores` writes and `formats/core_file.rs` reads.

/// The parts of the first line.
pub const START: &str = "Core file of pid ";
pub const RANK: &str = ", rank ";
pub const SNAPSHOT: &str = ", taken while it ran";
pub const SIGNAL: &str = ", ended by signal ";
pub const ADDRESS: &str = " at address ";
pub const OVERFLOW: &str = ", past the end of its stack";

/// How the other lines start.
pub const PROGRAM: &str = "Executable: ";
pub const COMMAND_LINE: &str = "Command line: ";
pub const CUT_OFF: &str = "Cut off: the file has ";
pub const THREAD: &str = "Thread ";
pub const LEFT_OUT: &str = "Left out: ";
pub const BUILD_ID: &str = "BuildId ";
pub const NOT_USED: &str = "Not used: ";
pub const NOT_GIVEN: &str = "Not given: ";

/// How a frame ends that was found by scanning.
pub const GUESS: &str = " (a guess)";

/// Where the kernel and gdb cut a command line off, and how it then ends.
pub const COMMAND_LINE_BYTES: usize = 79;
pub const CUT_SHORT: &str = " …";

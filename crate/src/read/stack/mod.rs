//! Frame grammars, memory maps and demangling. Nothing here knows whose code a frame is.
//!
//! [`parse_frame`] reads one line as a [`RawFrame`], and [`Stacks`] gathers frames into [`RawStack`]s.

mod collector;
mod frame;
mod grammar;
mod memory_map;
mod names;
mod numbered;
mod trampoline;

pub use collector::Stacks;
pub use frame::{RawFrame, RawStack, Style};
pub use grammar::{continue_frame, known, parse_frame, source_position};
pub use memory_map::{MemoryMap, Region};
pub use names::{Demangled, demangle, outline, short_name, template_arguments};
pub use numbered::{SIGNAL_FRAME, unnumbered_frame};
pub use trampoline::interrupted;

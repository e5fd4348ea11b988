//! Frame grammars, memory maps and demangling. Nothing here knows whose code a frame is.

mod frame;
mod memory_map;

pub use frame::{RawFrame, RawStack, Style};
pub use memory_map::{MemoryMap, Region};

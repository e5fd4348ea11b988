//! What the numbers and names in each tool's frames mean.

use crate::read::stack::{MemoryMap, RawFrame, Style};
use crate::text::base_name;

/// Intel Fortran cuts the names of modules and routines to this many characters.
const INTEL_COLUMN: usize = 17;

/// What a frame's program counter points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counter {
    /// The instruction that was running.
    Running,
    /// The instruction after a call, which may belong to the next line.
    AfterCall,
    /// The call itself: the tool has already stepped back.
    WithinCall,
    /// After or within a call, depending on the tool's version.
    NearCall,
}

impl Counter {
    pub fn of(frame: &RawFrame, interrupted: bool) -> Self {
        match frame.style {
            _ if interrupted => Self::Running,
            Style::Gdb | Style::Lldb | Style::Sanitizer | Style::Core if frame.number == Some(0) => {
                Self::Running
            }
            Style::Sanitizer | Style::Valgrind | Style::Gfortran | Style::Backward => Self::WithinCall,
            Style::CudaChecker => Self::NearCall,
            _ => Self::AfterCall,
        }
    }

    /// The address to look up for a frame at `address`.
    pub fn probe(self, address: u64) -> u64 {
        address.wrapping_sub(u64::from(matches!(self, Self::AfterCall | Self::NearCall)))
    }
}

/// Whether the frame is host machine code, which an ELF binary can describe.
pub fn is_native(frame: &RawFrame) -> bool {
    !frame.on_gpu && !matches!(frame.style, Style::Message | Style::Python | Style::Petsc)
}

/// The frame's module: as it names it, or else as the memory map does.
pub fn module<'a>(frame: &'a RawFrame, map: Option<&'a MemoryMap>) -> Option<&'a str> {
    frame.module.as_deref().or_else(|| Some(map?.module_of(frame.address?)?.0))
}

/// Whether a name in this frame may be only the start of the real one.
pub fn is_cut(frame: &RawFrame, name: &str) -> bool {
    frame.style == Style::IntelFortran && name.len() >= INTEL_COLUMN
}

/// `distance`, if one module's code can span it in either direction. Ranks that print at once mix their frames,
/// and each has its own load bias.
pub fn within_reach(distance: u64) -> Option<u64> {
    (distance.cast_signed().unsigned_abs() < 1 << 32).then_some(distance)
}

/// Whether the file name is a shared library's.
pub fn is_library(module: &str) -> bool {
    let name = base_name(module);
    name.ends_with(".so") || name.contains(".so.")
}

/// The frame's name, when it is spelt as in a symbol table and so can be looked up there.
pub fn linker_name(frame: &RawFrame) -> Option<&str> {
    let plain = |name: &&str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.$".contains(&byte));
    frame.symbol.as_deref().filter(|name| !name.is_empty()).filter(plain)
}

/// The frame's function and where it starts in the process, from `(name+offset)[address]`.
pub fn function_start(frame: &RawFrame) -> Option<(&str, u64)> {
    let start = frame.address?.wrapping_sub(frame.symbol_offset?.cast_unsigned());
    Some((linker_name(frame).filter(|_| frame.style == Style::Backtrace)?, start))
}

/// A word that the function's symbol must hold, mangled or not: `Send` for `ns::Send<int>(void*)`.
pub fn identifier(name: &str) -> Option<&str> {
    if name.contains("operator") || name.contains("lambda") || name.starts_with("std::") {
        return None;
    }
    let name = name.trim_start_matches("(anonymous namespace)::");
    let head = name.split(['(', '<', '[', '@', '.']).next()?.trim_end();
    let last = head.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
    (!last.is_empty()).then_some(last)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_word_that_survives_mangling() {
        for (name, word) in [
            ("main", Some("main")),
            ("_ZN3amr4stepEv", Some("_ZN3amr4stepEv")),
            ("void amr::Level::refine<int>(int) const", Some("refine")),
            ("amr::Grid<3>::~Grid()", Some("Grid")),
            ("(anonymous namespace)::sweep(double*)", Some("sweep")),
            ("solve.constprop.0", Some("solve")),
            ("amr::operator+(amr::Box, int)", None),
            ("(below main)", None),
            ("???", None),
        ] {
            assert_eq!(identifier(name), word, "{name}");
        }
    }
}

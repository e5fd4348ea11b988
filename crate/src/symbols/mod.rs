//! Turns bare addresses into source lines.
//!
//! [`Symbols`] holds each [`Binary`] that the user gave. For a stack, `placement` works out where its frames
//! lie in a binary and whether that is the build that ran; only then is a frame looked up. The result is
//! [`Resolved`]. Without a binary, [`addr2line_steps`] gives the commands that do the same.
//! `form` knows what each tool's numbers mean.

mod binary;
mod calls;
mod commands;
mod elf;
mod form;
mod functions;
mod lines;
mod placement;
mod resolved;

use std::io::{Read, Seek};
use std::sync::{Mutex, MutexGuard, PoisonError};

use compact_str::CompactString;

use crate::limits;
use crate::read::stack::{MemoryMap, RawFrame, RawStack, Style};
use crate::text::{base_name, code};
use binary::Fit;
pub use binary::{Binary, UnwindSection, stem};
pub use calls::Machine;
pub use commands::addr2line_steps;
use elf::Refusal;
pub use elf::read_for_unwinding;
pub use lines::text as printable;
use placement::Trace;
pub use resolved::Resolved;

/// An open file, of which only the needed parts are read.
pub trait Source: Read + Seek + Send {}

impl<T: Read + Seek + Send> Source for T {}

/// The binaries given so far, the latest last.
#[derive(Default)]
pub struct Symbols {
    /// A lookup seeks in the file, parses more DWARF, and records whether the binary fits the log.
    binaries: Mutex<Vec<Binary>>,
    /// The files that were refused, by name.
    refusals: Vec<(CompactString, Refusal)>,
}

/// What looking stacks up leaves in doubt.
#[derive(Default)]
struct Doubts {
    warnings: Vec<String>,
    /// The log line of each frame whose source line is from a binary that no build id confirms, and that binary.
    unconfirmed: Vec<(u64, CompactString)>,
}

impl Symbols {
    /// Reads an executable, a shared library or a separate debug file.
    pub fn add(&mut self, name: &str, source: Box<dyn Source>) {
        let name = lines::text(base_name(name).as_bytes());
        let binaries = self.binaries.get_mut().unwrap_or_else(PoisonError::into_inner);
        let read =
            if binaries.len() < limits::BINARIES { elf::read(&name, source) } else { Err(Refusal::TooMany) };
        match read {
            Ok(new) => match binaries.iter().position(|old| old.is_same_build(&new)) {
                Some(index) => {
                    let old = binaries.remove(index);
                    binaries.push_mut(old).merge(new);
                }
                None => binaries.push(new),
            },
            Err(refusal) => self.refusals.push((name, refusal)),
        }
    }

    /// `stack` with function, file, line and inlined callers filled in where the log lacks a line.
    /// `interrupted` is the frame that a signal interrupted, whose address is not a return address.
    ///
    /// A binary that contradicts one stack is not trusted for any later one. Of those that fit, the latest counts.
    fn resolve(
        &self,
        stack: &RawStack,
        interrupted: Option<usize>,
        map: Option<&MemoryMap>,
        doubts: &mut Doubts,
    ) -> RawStack {
        let trace = Trace { frames: &stack.frames, interrupted, map };
        let mut found: Vec<Vec<RawFrame>> = vec![Vec::new(); stack.frames.len()];
        let has_line = |frames: &[RawFrame]| frames.iter().any(|frame| frame.line.is_some());
        let mut binaries = self.binaries();
        for at in (0..binaries.len()).rev() {
            let (given, later) = binaries.split_at_mut(at + 1);
            let binary = &mut given[at];
            if matches!(binary.fit, Fit::OtherBuild(_)) {
                continue;
            }
            let placement = placement::place(&trace, binary);
            binary.record(placement.fit);
            if later.iter().any(|later| later.replaces(binary)) {
                continue;
            }
            for (index, address) in placement.addresses {
                let logged = &stack.frames[index];
                binary.is_in_core |= logged.style == Style::Core;
                if logged.line.is_some() || has_line(&found[index]) {
                    continue;
                }
                found[index] = binary.frames_at(address, logged, &mut doubts.warnings);
                if binary.fit != Fit::Proven && has_line(&found[index]) {
                    doubts.unconfirmed.push((logged.log_line, binary.names[0].clone()));
                }
            }
        }
        let or_logged = |(found, logged): (Vec<RawFrame>, &RawFrame)| {
            if found.is_empty() { vec![logged.clone()] } else { found }
        };
        let frames = found.into_iter().zip(&stack.frames).flat_map(or_logged).collect();
        RawStack { frames, kind: stack.kind, omitted: stack.omitted }
    }

    /// What is wrong with the files given, once every stack has been resolved.
    fn warnings(&self) -> Vec<String> {
        let binaries = self.binaries();
        // Once a better copy has been given, what was wrong with the earlier one no longer matters.
        let is_replaced = |name: &str| binaries.iter().any(|other| other.has_served_as(name));
        let unfit = binaries.iter().filter_map(|binary| Some((binary.names[0].as_str(), binary.warning()?)));
        let refused =
            self.refusals.iter().map(|(name, refusal)| (name.as_str(), format!("{} {refusal}.", code(name))));
        let mut warnings = Vec::new();
        for (_, warning) in unfit.chain(refused).filter(|(name, _)| !is_replaced(name)) {
            add_once(&mut warnings, warning);
        }
        // A whole build folder may have been given.
        if warnings.len() > limits::BINARY_WARNINGS {
            let more = warnings.drain(limits::BINARY_WARNINGS - 1..).count();
            warnings.push(format!("{more} more binaries could not be used, or not in full."));
        }
        warnings
    }

    fn binaries(&self) -> MutexGuard<'_, Vec<Binary>> {
        self.binaries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn add_once(warnings: &mut Vec<String>, warning: String) {
    if !warnings.contains(&warning) {
        warnings.push(warning);
    }
}

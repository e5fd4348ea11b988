//! One build of an executable or library, gathered from its own file, its debug file, or both.

use std::ops::Range;
use std::sync::Arc;

use compact_str::CompactString;

use super::calls::Code;
use super::functions::Functions;
use super::lines::{self, Lines, Position};
use super::{add_once, form};
use crate::limits;
use crate::read::stack::RawFrame;
use crate::text::{base_name, code};

/// An executable or shared library. Its addresses are those it was linked at, which `addr2line` takes.
pub struct Binary {
    /// The names of the files it came from.
    pub names: Vec<CompactString>,
    /// In lower-case hex.
    pub build_id: Option<String>,
    /// The name of its separate debug file.
    pub debug_link: Option<CompactString>,
    /// Whether it is loaded at the addresses it was linked at: an executable that is not a PIE.
    pub is_fixed: bool,
    /// The address of the file's first byte.
    pub image_base: u64,
    /// The address of `_start`.
    pub entry: u64,
    /// Where its machine code lies.
    pub text: Vec<Range<u64>>,
    /// The code itself, which a debug file lacks.
    pub code: Option<Code>,
    pub functions: Functions,
    pub lines: Result<Lines, NoLines>,
    pub fit: Fit,
    /// Whether it is an executable, and no library.
    pub is_program: bool,
    /// Where its procedure linkage tables lie.
    pub stubs: Vec<Range<u64>>,
    /// Read only to follow a core's stacks.
    pub unwind_section: Option<UnwindSection>,
    /// Whether a frame of a core lies in it.
    pub is_in_core: bool,
}

/// `.eh_frame`
#[derive(Default)]
pub struct UnwindSection {
    pub address: u64,
    pub bytes: Arc<[u8]>,
}

/// Why a binary gives no source lines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoLines {
    Absent,
    Damaged,
    NotZlib,
    TooLarge,
}

/// How a binary relates to the log. Of what several stacks say, the latest variant counts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// No frame is known to lie in it.
    Unused,
    /// Frames lie in it, but nothing says where it was loaded.
    NotPlaced,
    /// Frames lie in it, with nothing to check them by.
    Unchecked,
    /// The log's names or return addresses agree with it, as they still do after an edit that moves none of them.
    Consistent,
    /// The log has its build id.
    Proven,
    /// The log contradicts it, in the way described.
    OtherBuild(String),
}

impl Binary {
    /// Whether the two are the same file, or a stripped file and its debug file.
    pub fn is_same_build(&self, other: &Self) -> bool {
        let links =
            |from: &Self, to: &Self| from.debug_link.as_ref().is_some_and(|link| to.names.contains(link));
        let is_pair = links(self, other) || links(other, self);
        self.build_id == other.build_id && self.text == other.text && (self.build_id.is_some() || is_pair)
    }

    /// Takes from another file of the same build whatever this one lacks.
    pub fn merge(&mut self, other: Self) {
        // The file with the code has the name that people know.
        let at = if self.code.is_none() && other.code.is_some() { 0 } else { self.names.len() };
        self.names.splice(at..at, other.names);
        self.code = self.code.take().or(other.code);
        if !self.functions.is_complete {
            self.functions = other.functions;
        }
        if self.lines.is_err() && !matches!(other.lines, Err(NoLines::Absent)) {
            self.lines = other.lines;
        }
        self.fit = Fit::Unused;
    }

    /// Whether `module`, as `frame` prints it, names this binary.
    pub fn is_called(&self, module: &str, frame: &RawFrame) -> bool {
        let module = base_name(module);
        let is_start = |name: &str| form::is_cut(frame, module) && name.starts_with(module);
        self.names.iter().any(|name| stem(name) == stem(module) || is_start(name))
    }

    /// Whether it has given lines under the name of that other file.
    pub fn has_served_as(&self, file: &str) -> bool {
        matches!(self.fit, Fit::Consistent | Fit::Proven) && self.lines.is_ok() && self.goes_by(file)
    }

    /// Whether it takes the place of a binary that was given before it.
    pub fn replaces(&self, earlier: &Self) -> bool {
        let gives_lines =
            matches!(self.fit, Fit::Unchecked | Fit::Consistent | Fit::Proven) && self.lines.is_ok();
        gives_lines && earlier.fit != Fit::Proven && earlier.names.iter().any(|name| self.goes_by(name))
    }

    fn goes_by(&self, file: &str) -> bool {
        self.names.iter().any(|name| stem(name) == stem(file))
    }

    pub fn has_code_at(&self, address: u64) -> bool {
        self.text.iter().any(|range| range.contains(&address))
    }

    pub fn record(&mut self, fit: Fit) {
        if fit > self.fit {
            self.fit = fit;
        }
    }

    /// `logged` with what is known of `address`: the inlined functions first, the real frame last.
    pub fn frames_at(&self, address: u64, logged: &RawFrame, warnings: &mut Vec<String>) -> Vec<RawFrame> {
        let mut positions = match self.lines.as_ref().map(|lines| lines.at(address)) {
            Ok(Some(positions)) => positions,
            Ok(None) => {
                add_once(warnings, self.lack(NoLines::Damaged));
                Vec::new()
            }
            Err(_) => Vec::new(),
        };
        let mut real = positions.pop().unwrap_or_default();
        real.function = self.function_name(address, real.function).or_else(|| logged.symbol.clone());
        let inlined = positions.len();
        let frame = |(depth, position): (usize, Position)| RawFrame {
            symbol_offset: logged.symbol_offset.filter(|_| position.function == logged.symbol),
            symbol: position.function,
            file: position.file.or_else(|| logged.file.clone()),
            line: position.line,
            module: logged.module.clone().or_else(|| Some(self.names[0].clone())),
            inlined: depth < inlined,
            ..logged.clone()
        };
        positions.into_iter().chain([real]).enumerate().map(frame).collect()
    }

    /// DWARF names a static C++ function without its scope, and the symbol table does better.
    fn function_name(&self, address: u64, in_dwarf: Option<CompactString>) -> Option<CompactString> {
        let in_table = self.functions.at(address).next().map(|function| self.functions.name(function));
        // The compiler marks its clones of a function: `solve.cold`, `solve.isra.0`.
        let in_table = in_table.and_then(|name| name.split(|&byte| byte == b'.').next()).map(lines::text);
        match (in_dwarf, in_table) {
            (Some(plain), Some(mangled)) if mangled.starts_with("_Z") && !plain.starts_with("_Z") => {
                Some(mangled)
            }
            (in_dwarf, in_table) => in_dwarf.or(in_table).filter(|name| !name.is_empty()),
        }
    }

    /// What to tell the user about this binary, if anything.
    pub fn warning(&self) -> Option<String> {
        let name = code(&self.names[0]);
        Some(match (&self.fit, &self.lines) {
            (Fit::OtherBuild(how), _) => {
                format!("{name} looks like another build than the one that ran, so it was not used: {how}.")
            }
            (Fit::Unused, _) => format!(
                "{name} was not used: no frame in the log could be matched to it. It must be the build that ran, \
                 under the same file name."
            ),
            // A core needs the system's libraries for its stacks, and nobody wants their lines.
            (_, Err(NoLines::Absent)) if self.is_in_core && form::is_library(&self.names[0]) => return None,
            (Fit::Proven, Err(NoLines::Absent)) if self.is_in_core && self.debug_link.is_none() => format!(
                "{name} has no debug information, so it gives no lines. A core file fits only the build that wrote \
                 it, so build with `-g` and run it again."
            ),
            (_, Err(reason)) => self.lack(*reason),
            (Fit::NotPlaced, _) => format!(
                "{name} was not used: it is position-independent, and the log shows neither offsets nor where it \
                 was loaded."
            ),
            (Fit::Unchecked, _) => format!(
                "Nothing in the log confirms that {name} is the build that ran. If it is not, its lines are wrong."
            ),
            (Fit::Consistent | Fit::Proven, _) => return None,
        })
    }

    fn lack(&self, reason: NoLines) -> String {
        let name = code(&self.names[0]);
        match (reason, &self.debug_link) {
            (NoLines::Absent, Some(link)) => {
                format!(
                    "{name} is stripped of its debug information. Give its debug file, {}, too.",
                    code(link)
                )
            }
            (NoLines::Absent, None) if self.functions.is_complete => format!(
                "{name} has no debug information, so it gives function names but no lines. Rebuild it with `-g` \
                 added and nothing else changed."
            ),
            (NoLines::Absent, None) => format!(
                "{name} is stripped. Give a copy from before stripping, or rebuild it with `-g` added and nothing \
                 else changed."
            ),
            (NoLines::Damaged, _) => {
                format!("The debug information of {name} is damaged; copy the file again.")
            }
            (NoLines::NotZlib, _) => format!(
                "The debug information of {name} is compressed with zstd, which is not read. Unpack it with \
                 `objcopy --decompress-debug-sections`."
            ),
            (NoLines::TooLarge, _) => format!(
                "The debug information of {name} is over the limit of {} GiB. Use `addr2line` on it instead.",
                limits::BINARY_BYTES >> 30
            ),
        }
    }
}

/// A file's name without what differs between a library, its links and its debug file.
pub fn stem(name: &str) -> &str {
    let name = [".debug", ".dbg"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
    name.find(".so.").map_or(name, |at| &name[..at + ".so".len()])
}

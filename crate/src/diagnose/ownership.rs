//! Whose code each frame is.

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::Context;
use crate::knowledge::{Library, builtin};
use crate::report::{Address, Frame, Location, Owner, Span, Stack};
use crate::stack::{MemoryMap, RawFrame, RawStack, SIGNAL_FRAME, Style, demangle, short_name};
use crate::text::base_name;

/// Turns raw frames into reported ones. The same few frames recur in many stacks, so verdicts are cached.
pub struct Attributor<'a> {
    context: &'a Context<'a>,
    cache: FxHashMap<([Option<CompactString>; 3], bool), Frame>,
}

impl<'a> Attributor<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self { context, cache: FxHashMap::default() }
    }

    /// `after_signal` says that a handler in the process printed the stack, so that its own frames come first.
    pub fn stack(
        &mut self,
        raw: &RawStack,
        file: usize,
        after_signal: bool,
        map: Option<&MemoryMap>,
    ) -> Stack {
        let mut frames: Vec<_> = raw.frames.iter().map(|frame| self.frame(frame, file, map)).collect();
        let handlers = interrupted(&raw.frames, after_signal).unwrap_or(0);
        frames[..handlers].iter_mut().for_each(|frame| frame.owner = Owner::Handler);
        // Whatever calls libc's start-up function is the program's entry stub.
        if let [.., start_main, stub] = &mut frames[..]
            && start_main.location.function.as_ref().is_some_and(|name| name.starts_with("__libc_start_main"))
        {
            (stub.owner, stub.library) = (Owner::Library, start_main.library.clone());
        }
        // What MPI calls is MPI too, whatever its helpers are named.
        let is_mpi = |frame: &Frame| {
            frame.owner == Owner::Library && library_named(frame).is_some_and(|library| library.mpi)
        };
        if let Some(entry) = frames.iter().rposition(is_mpi) {
            let library = frames[entry].library.clone();
            let has_no_path = |frame: &Frame| {
                frame.location.module.is_none()
                    && !frame.location.file.as_ref().is_some_and(|file| file.starts_with('/'))
            };
            for frame in
                frames[..entry].iter_mut().filter(|frame| frame.owner == Owner::User && has_no_path(frame))
            {
                (frame.owner, frame.library) = (Owner::Library, library.clone());
            }
        }
        Stack { kind: raw.kind, frames, omitted: raw.omitted }
    }

    pub fn frame(&mut self, raw: &RawFrame, file: usize, map: Option<&MemoryMap>) -> Frame {
        let mapped = raw.address.zip(map).and_then(|(address, map)| map.module_of(address));
        let module = raw.module.clone().or(mapped.map(|(name, _)| name.into()));
        let key = ([raw.symbol.clone(), raw.file.clone(), module], raw.line.is_some());
        let mut frame = self
            .cache
            .entry(key)
            .or_insert_with_key(|(names, has_line)| attribute(names, *has_line, self.context))
            .clone();
        // An executable at the traditional address is not relocated, so its addresses are its offsets.
        let in_module = raw
            .address
            .zip(mapped)
            .map(|(address, (_, base))| if base == 0x40_0000 { address } else { address - base });
        frame.location.line = raw.line;
        frame.location.offset = raw.module_offset.or(in_module).map(Address);
        frame.location.evidence = Some(Span::line(file, raw.log_line));
        Frame { address: raw.address.map(Address), on_gpu: raw.on_gpu, inlined: raw.inlined, ..frame }
    }
}

pub fn library_named(frame: &Frame) -> Option<&'static Library> {
    builtin().libraries.iter().find(|library| Some(&library.name) == frame.library.as_ref())
}

/// The index of the frame that a signal interrupted: the one after the kernel's trampoline.
pub fn interrupted(frames: &[RawFrame], after_signal: bool) -> Option<usize> {
    let in_libc = |frame: &RawFrame| {
        let module = base_name(frame.module.as_deref().unwrap_or(""));
        ["libc.so", "libc-", "libpthread", "linux-vdso"].iter().any(|start| module.starts_with(start))
    };
    let is_named = |frame: &RawFrame| {
        let names = [
            SIGNAL_FRAME,
            "__restore_rt",
            "__funlockfile",
            "_L_unlock",
            "killpg",
            "__kernel_rt_sigreturn",
            "_sigtramp",
            "__sigaction",
        ];
        frame.symbol.as_ref().is_some_and(|symbol| names.iter().any(|name| symbol.starts_with(name)))
            || frame.file.as_ref().is_some_and(|file| file.ends_with("sigaction.c"))
    };
    // Unnamed, it is the first anonymous frame in libc, unless that is only the start-up code's.
    let is_start_up = |frame: &RawFrame| {
        frame.symbol.as_ref().is_some_and(|name| name.contains("start") || name.starts_with("clone"))
    };
    let is_unnamed = |at: &usize| {
        let (frame, callers) = (&frames[*at], &frames[at + 1..]);
        let in_process = matches!(
            frame.style,
            Style::Backtrace | Style::IntelFortran | Style::OpenFoam | Style::Backward | Style::Boost
        );
        let is_inner = *at == 0
            || (callers.iter().any(|caller| !in_libc(caller)) && !callers.first().is_some_and(is_start_up));
        // On aarch64 and ppc64le it is in the vDSO, which may be the one frame with no module.
        let in_vdso = frame.style == Style::Backtrace
            && frame.module.is_none()
            && callers.first().is_some_and(|caller| caller.module.is_some());
        after_signal && in_process && frame.symbol.is_none() && (in_libc(frame) || in_vdso) && is_inner
    };
    let trampoline =
        frames.iter().rposition(is_named).or_else(|| (0..frames.len().min(12)).find(is_unnamed))?;
    Some(trampoline + 1)
}

fn attribute(
    [symbol, file, module]: &[Option<CompactString>; 3],
    has_line: bool,
    context: &Context<'_>,
) -> Frame {
    let function = symbol.as_deref().map(demangle);
    let short = function.as_deref().map(short_name);
    let names = Names {
        function: short.as_deref().unwrap_or(""),
        file: file.as_deref().unwrap_or(""),
        module: module.as_deref().unwrap_or(""),
        has_line,
    };
    let libraries = &builtin().libraries;
    let library = (libraries.iter().find(|library| names.is_in_module_of(library)))
        .or_else(|| libraries.iter().find(|library| names.is_part_of(library)));
    // What "not my code" covers: a source file, else a shared library, else one function.
    let shared = Some(names.module).filter(|_| names.is_shared_library());
    let key = [names.file, shared.unwrap_or(""), names.function, names.module]
        .into_iter()
        .find(|name| !name.is_empty())
        .unwrap_or("");
    let owner = if key.is_empty() {
        Owner::Unknown
    } else if names.is_handler() {
        Owner::Handler
    } else if library.is_some() || names.is_installed(&context.site.software_paths) {
        Owner::Library
    } else if context.disowned.iter().any(|disowned| disowned == key) {
        Owner::Disowned
    } else {
        Owner::User
    };
    let (key, library) = (key.to_owned(), library.map(|library| library.name.clone()));
    let (file, module) = (file.as_deref().map(str::to_owned), module.as_deref().map(str::to_owned));
    Frame {
        location: Location { function, short_name: short, file, module, ..Location::default() },
        owner,
        library,
        key,
        ..Frame::default()
    }
}

/// A frame's names, empty where unknown.
struct Names<'a> {
    function: &'a str,
    file: &'a str,
    module: &'a str,
    has_line: bool,
}

impl Names<'_> {
    fn is_shared_library(&self) -> bool {
        let name = base_name(self.module);
        name.contains(".so") || name.ends_with(".dylib") || name.ends_with(".dll")
    }

    fn is_in_module_of(&self, library: &Library) -> bool {
        let name = base_name(self.module);
        library
            .modules
            .iter()
            .any(|start| start.strip_suffix('$').map_or(name.starts_with(start), |whole| name == whole))
    }

    /// `knowledge/libraries.toml` explains the notation.
    fn is_part_of(&self, library: &Library) -> bool {
        let function = self.function.trim_start_matches('<');
        let has_function = |pattern: &String| match (pattern.strip_suffix('$'), pattern.strip_suffix('?')) {
            (Some(whole), _) => function == whole,
            (_, Some(start)) => !self.has_line && function.starts_with(start),
            _ => function.starts_with(pattern),
        };
        let has_path = |pattern: &String| match (pattern.split_at(1), pattern.split_once('*')) {
            (("^", start), _) => self.file.starts_with(start),
            (("=", name), _) => base_name(self.file) == name,
            (_, Some((first, then))) => {
                self.file.split_once(first).is_some_and(|(_, rest)| rest.contains(then))
            }
            _ => self.file.contains(pattern) || (self.is_shared_library() && self.module.contains(pattern)),
        };
        library.functions.iter().any(has_function) || library.paths.iter().any(has_path)
    }

    fn is_handler(&self) -> bool {
        let name = self.function.to_ascii_lowercase().replace('_', "");
        builtin().list("handler_words").iter().any(|word| name.contains(word))
    }

    fn is_installed(&self, site_paths: &[String]) -> bool {
        let starts = |path: &str, prefixes: &[String]| prefixes.iter().any(|prefix| path.starts_with(prefix));
        let anywhere = |path: &str| {
            starts(path, site_paths)
                || starts(path, builtin().list("system_prefixes"))
                || builtin().list("package_folders").iter().any(|folder| path.contains(folder))
        };
        // A program under /opt is still the one that the user ran.
        let in_software_tree =
            self.is_shared_library() && starts(self.module, builtin().list("software_prefixes"));
        anywhere(self.file) || anywhere(self.module) || in_software_tree
    }
}

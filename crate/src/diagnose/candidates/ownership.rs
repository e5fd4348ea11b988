//! Whose code each frame is.

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use crate::diagnose::Inputs;
use crate::knowledge::{Knowledge, Library, Software};
use crate::limits;
use crate::read::stack::{MemoryMap, RawFrame, RawStack, demangle, outline, short_name};
use crate::report::{Address, Frame, Location, Owner, Span, Stack};
use crate::text::base_name;

/// An executable that is loaded here is not relocated, so its addresses are its offsets.
const TRADITIONAL_BASE: u64 = 0x40_0000;

/// Turns raw frames into reported ones.
pub struct Attributor<'a> {
    knowledge: &'a Knowledge,
    disowned: &'a [String],
    /// The same few frames recur in many stacks, and demangling is slow.
    known: FxHashMap<Identity, Frame>,
    /// What demangling has added to the frames. A short symbol may stand for a very long name.
    added_bytes: usize,
    pub has_name_past_limit: bool,
}

/// All that a frame's owner depends on.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    symbol: Option<CompactString>,
    file: Option<CompactString>,
    module: Option<CompactString>,
    has_line: bool,
}

impl<'a> Attributor<'a> {
    pub fn new(Inputs { knowledge, disowned, .. }: Inputs<'a>) -> Self {
        Self { knowledge, disowned, known: FxHashMap::default(), added_bytes: 0, has_name_past_limit: false }
    }

    /// The frames before the one that a signal `interrupted` are its handler's.
    pub fn stack(
        &mut self,
        raw: &RawStack,
        interrupted: Option<usize>,
        file: usize,
        map: Option<&MemoryMap>,
    ) -> Stack {
        let mut frames: Vec<_> = raw.frames.iter().map(|frame| self.frame(frame, file, map)).collect();
        for frame in &mut frames[..interrupted.unwrap_or(0)] {
            frame.owner = Owner::Handler;
        }
        // Whatever calls libc's start-up function is the program's entry stub.
        if let [.., start_main, stub] = &mut frames[..]
            && start_main.location.function.as_ref().is_some_and(|name| name.starts_with("__libc_start_main"))
        {
            (stub.owner, stub.library) = (Owner::Library, start_main.library.clone());
        }
        // What MPI calls is MPI too, whatever its helpers are named.
        let is_mpi =
            |frame: &Frame| frame.owner == Owner::Library && self.knowledge.is_inside(frame, Software::Mpi);
        if let Some(entry) = frames.iter().rposition(is_mpi) {
            let library = frames[entry].library.clone();
            for frame in
                frames[..entry].iter_mut().filter(|frame| frame.owner == Owner::User && !has_path(frame))
            {
                (frame.owner, frame.library) = (Owner::Library, library.clone());
            }
        }
        Stack { kind: raw.kind, frames, omitted: raw.omitted }
    }

    pub fn frame(&mut self, raw: &RawFrame, file: usize, map: Option<&MemoryMap>) -> Frame {
        let mapped = raw.address.zip(map).and_then(|(address, map)| map.module_of(address));
        let identity = Identity {
            symbol: raw.symbol.clone(),
            file: raw.file.clone(),
            module: raw.module.clone().or(mapped.map(|(name, _)| name.into())),
            has_line: raw.line.is_some(),
        };
        let mut frame = match self.known.get(&identity) {
            Some(frame) => frame.clone(),
            None => {
                let frame = self.attribute(&identity);
                if self.added_bytes < limits::DEMANGLED_BYTES {
                    self.known.insert(identity, frame.clone());
                }
                frame
            }
        };
        if let Some((name, symbol)) = frame.location.function.as_mut().zip(raw.symbol.as_ref()) {
            if self.added_bytes < limits::DEMANGLED_BYTES {
                self.added_bytes += name.len().saturating_sub(symbol.len());
            } else if name.len() > symbol.len() + limits::CUT_NAME_BYTES {
                (*name, self.has_name_past_limit) = (outline(symbol), true);
            }
        }
        let offset = |(address, (_, base))| if base == TRADITIONAL_BASE { address } else { address - base };
        frame.location.line = raw.line;
        frame.location.offset = raw.module_offset.or(raw.address.zip(mapped).map(offset)).map(Address);
        frame.location.evidence = Some(Span::line(file, raw.log_line));
        Frame {
            address: raw.address.map(Address),
            on_gpu: raw.on_gpu,
            inlined: raw.inlined,
            guessed: raw.is_guess,
            ..frame
        }
    }

    fn attribute(&mut self, Identity { symbol, file, module, has_line }: &Identity) -> Frame {
        let demangled = symbol.as_deref().map(demangle);
        self.has_name_past_limit |= demangled.as_ref().is_some_and(|it| it.is_past_limit);
        let function = demangled.map(|it| it.name);
        let short = function.as_deref().map(short_name);
        let names = Names {
            function: short.as_deref().unwrap_or(""),
            file: file.as_deref().unwrap_or(""),
            module: module.as_deref().unwrap_or(""),
            has_line: *has_line,
        };
        let libraries = &self.knowledge.tables.libraries;
        let by_module = libraries.iter().find(|library| names.is_in_module_of(library));
        let library = by_module.or_else(|| libraries.iter().find(|library| names.is_part_of(library)));
        let key = names.key().to_owned();
        let owner = if key.is_empty() {
            Owner::Unknown
        } else if names.is_handler(self.knowledge) {
            Owner::Handler
        } else if library.is_some() || names.is_installed(self.knowledge) {
            Owner::Library
        } else if self.disowned.contains(&key) {
            Owner::Disowned
        } else {
            Owner::User
        };
        let (file, module) = (file.as_deref().map(str::to_owned), module.as_deref().map(str::to_owned));
        Frame {
            location: Location { function, short_name: short, file, module, ..Location::default() },
            owner,
            library: library.map(|library| library.name.clone()),
            key,
            ..Frame::default()
        }
    }
}

fn has_path(frame: &Frame) -> bool {
    frame.location.module.is_some() || frame.location.file.as_ref().is_some_and(|file| file.starts_with('/'))
}

/// A frame's names, empty where unknown.
struct Names<'a> {
    function: &'a str,
    file: &'a str,
    module: &'a str,
    has_line: bool,
}

impl Names<'_> {
    /// What "not my code" covers: a source file, else a shared library, else one function.
    fn key(&self) -> &str {
        let shared = if self.is_shared_library() { self.module } else { "" };
        [self.file, shared, self.function, self.module]
            .into_iter()
            .find(|name| !name.is_empty())
            .unwrap_or("")
    }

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

    /// `knowledge/common/libraries.toml` explains the notation.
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

    fn is_handler(&self, knowledge: &Knowledge) -> bool {
        let name = self.function.to_ascii_lowercase().replace('_', "");
        knowledge.tables.lists.handler_words.iter().any(|word| name.contains(word))
    }

    fn is_installed(&self, knowledge: &Knowledge) -> bool {
        let lists = &knowledge.tables.lists;
        let starts = |path: &str, prefixes: &[String]| prefixes.iter().any(|prefix| path.starts_with(prefix));
        let anywhere = |path: &str| {
            starts(path, &knowledge.software_paths)
                || starts(path, &lists.system_prefixes)
                || lists.package_folders.iter().any(|folder| path.contains(folder))
        };
        // A program under /opt is still the one that the user ran.
        let in_software_tree = self.is_shared_library() && starts(self.module, &lists.software_prefixes);
        // Julia's own files, and the sources that Cython compiled into a package, are named relative to their build.
        let is_julia_base = self.file.starts_with("./") && self.file.ends_with(".jl");
        let is_cython = !self.file.starts_with('/')
            && [".pyx", ".pxi", ".pxd"].iter().any(|end| self.file.ends_with(end));
        anywhere(self.file) || anywhere(self.module) || in_software_tree || is_julia_base || is_cython
    }
}

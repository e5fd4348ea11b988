//! What a core's headers and notes say of its process.

use object::LittleEndian as LE;
use object::elf::{PF_R, PF_W, PF_X};
use object::read::elf::ProgramHeader;

use super::elf::{Headers, Identity, Segment, bytes_at, is_core, u32_at, u64_at};
use super::memory::{Mapping, Memory, PAGE};
use super::registers::Registers;
use super::signal::Signal;
use super::{CoreError, Source, rank};
use crate::limits;
use crate::read::core_lines::{COMMAND_LINE_BYTES, CUT_SHORT};
use crate::symbols::{Machine, printable};
use crate::text::Order;

const NT_PRSTATUS: u32 = 1;
const NT_PRPSINFO: u32 = 3;
const NT_AUXV: u32 = 6;
const NT_SIGINFO: u32 = 0x5349_4749;
const NT_FILE: u32 = 0x4649_4c45;
/// A thread has a note for each set of registers.
const NOTES_OF_A_THREAD: usize = 12;
/// The notes other than `NT_FILE` are shorter than this.
const NOTE_BYTES: usize = 1024;

const AT_PHDR: u64 = 3;
const AT_ENTRY: u64 = 9;
const AT_EXECFN: u64 = 31;
const AT_SYSINFO_EHDR: u64 = 33;

pub const VDSO: &str = "[vdso]";
pub const STACK: &str = "[stack]";

pub struct Process {
    pub machine: Machine,
    pub pid: u32,
    pub rank: Option<u32>,
    /// Its first words, which is all that the kernel keeps.
    pub command_line: String,
    pub signal: Signal,
    /// There is at least one. The first got the signal, or else is the main thread.
    pub threads: Vec<Thread>,
    pub modules: Vec<Module>,
    /// The executable's index among them.
    pub program: Option<usize>,
    /// The size that the core should have.
    pub whole_size: u64,
}

pub struct Thread {
    pub id: u32,
    pub registers: Registers,
}

/// A mapped file.
pub struct Module {
    pub path: String,
    /// Where its first byte is.
    pub base: u64,
}

/// The notes that there is one of. Of those that each thread has, these are the first's.
#[derive(Default)]
struct Notes {
    status: Vec<u8>,
    process: Vec<u8>,
    auxiliary: Vec<u8>,
    signal: Vec<u8>,
    files: Vec<u8>,
}

impl Process {
    pub fn read(file: &mut dyn Source) -> Result<(Self, Memory<'_>), CoreError> {
        if !bytes_at(file, 0, 18).is_some_and(|head| is_core(&head)) {
            return Err(CoreError::NotACore);
        }
        let headers = Headers::read(file)?;
        let machine = headers.machine.map_err(CoreError::OtherMachine)?;
        let (notes, mut threads) = Notes::read(&headers, machine, file);
        let end = |segment: &Segment| segment.p_offset(LE).saturating_add(segment.p_filesz(LE));
        let whole_size = headers.segments.iter().map(end).max().unwrap_or(0);
        let mut memory = Memory::new(file, headers.loaded().map(mapping_of).collect());
        let Some(first) = threads.first() else {
            return Err(if memory.file_size() < whole_size { CoreError::CutOff } else { CoreError::Damaged });
        };
        let pid = u32_at(&notes.process, 24).unwrap_or(first.id);
        let signal = Signal::of(&notes.status, &notes.signal, pid);
        if signal.is_snapshot() {
            threads.order_by(|thread| thread.id != pid);
        }
        let modules = notes.name_mappings(&mut memory);
        let process = Self {
            machine,
            pid,
            rank: notes.auxiliary(AT_EXECFN).and_then(|top| rank::in_environment(top, &mut memory)),
            command_line: command_line(notes.process.get(56..).unwrap_or_default()),
            signal,
            threads,
            modules,
            program: notes.auxiliary(AT_ENTRY).and_then(|entry| memory.mapping_of(entry)?.module),
            whole_size,
        };
        Ok((process, memory))
    }
}

impl Module {
    /// The kernel and gdb keep a binary's first page, unless they are told not to.
    pub fn identity(&self, memory: &mut Memory<'_>) -> Option<Identity> {
        Identity::read(&mut memory.as_file(self.base, PAGE)?)
    }
}

fn mapping_of(segment: &Segment) -> Mapping {
    let (start, flags) = (segment.p_vaddr(LE), segment.p_flags(LE));
    Mapping {
        start,
        end: start.saturating_add(segment.p_memsz(LE)),
        is_readable: flags.contains(PF_R),
        is_writable: flags.contains(PF_W),
        is_code: flags.contains(PF_X),
        stored_at: segment.p_offset(LE),
        stored: segment.p_filesz(LE),
        ..Mapping::default()
    }
}

fn c_string(bytes: &[u8]) -> String {
    let text = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    printable(&text[..text.len().min(limits::MESSAGE_BYTES)]).trim().to_owned()
}

/// A word that was cut short is left out: half a token or half a path is not recognised as private.
fn command_line(bytes: &[u8]) -> String {
    if bytes.iter().take_while(|&&byte| byte != 0).count() < COMMAND_LINE_BYTES {
        return c_string(bytes);
    }
    let whole_words = bytes.iter().rposition(|&byte| byte == b' ').unwrap_or(0);
    format!("{}{CUT_SHORT}", c_string(&bytes[..whole_words])).trim_start().to_owned()
}

impl Notes {
    fn read(headers: &Headers, machine: Machine, file: &mut dyn Source) -> (Self, Vec<Thread>) {
        let (mut notes, mut threads, mut has_files) = (Self::default(), Vec::new(), false);
        for note in headers.notes(file, NOTES_OF_A_THREAD * limits::CORE_THREADS) {
            let (first, most) = match note.kind {
                _ if note.owner != *b"CORE" => continue,
                NT_PRSTATUS => (&mut notes.status, NOTE_BYTES),
                NT_PRPSINFO => (&mut notes.process, NOTE_BYTES),
                NT_AUXV => (&mut notes.auxiliary, NOTE_BYTES),
                NT_SIGINFO => (&mut notes.signal, NOTE_BYTES),
                NT_FILE if !std::mem::replace(&mut has_files, true) => {
                    (&mut notes.files, limits::CORE_PATHS_BYTES)
                }
                _ => continue,
            };
            let Some(bytes) = bytes_at(file, note.offset, note.size.min(most)) else { continue };
            if note.kind == NT_PRSTATUS
                && threads.len() < limits::CORE_THREADS
                && let Some((id, registers)) = u32_at(&bytes, 32).zip(Registers::in_status(machine, &bytes))
            {
                threads.push(Thread { id, registers });
            }
            if first.is_empty() {
                *first = bytes;
            }
        }
        (notes, threads)
    }

    fn auxiliary(&self, key: u64) -> Option<u64> {
        u64_at(self.auxiliary.chunks(16).find(|pair| u64_at(pair, 0) == Some(key))?, 8)
    }

    /// The mappings of files, with nothing but their places and names.
    fn mapped_files(&self) -> Option<Vec<Mapping>> {
        const ROW_BYTES: usize = 24;
        let (count, page) = (usize::try_from(u64_at(&self.files, 0)?).ok()?, u64_at(&self.files, 8)?);
        let (rows, paths) = self.files[16..].split_at_checked(count.checked_mul(ROW_BYTES)?)?;
        let mut mappings = Vec::new();
        for (row, path) in rows.chunks(ROW_BYTES).zip(paths.split(|&byte| byte == 0)) {
            mappings.push(Mapping {
                start: u64_at(row, 0)?,
                end: u64_at(row, 8)?,
                file_offset: u64_at(row, 16)?.wrapping_mul(page),
                name: c_string(path.strip_suffix(b" (deleted)").unwrap_or(path)),
                is_readable: true,
                ..Mapping::default()
            });
        }
        Some(mappings)
    }

    /// Puts the mappings in order, says what each maps, and gives the modules.
    fn name_mappings(&self, memory: &mut Memory<'_>) -> Vec<Module> {
        memory.mappings.order_by(|mapping| mapping.start);
        let (files, mut left_out) = (self.mapped_files().unwrap_or_default(), Vec::new());
        let lists_files = !files.is_empty();
        for file in files {
            match memory.index_of(file.start).map(|index| &mut memory.mappings[index]) {
                Some(mapping) => (mapping.name, mapping.file_offset) = (file.name, file.file_offset),
                None => left_out.push(file),
            }
        }
        memory.mappings.extend(left_out);
        memory.mappings.retain(|mapping| mapping.start < mapping.end);
        memory.mappings.order_by(|mapping| mapping.start);
        // An emulator lists no files, but the program's own name is at the top of the stack.
        let program = self.auxiliary(AT_EXECFN).and_then(|name| memory.bytes(name, PAGE)).unwrap_or_default();
        let program = if lists_files { String::new() } else { c_string(&program) };
        for (key, name) in [(AT_EXECFN, STACK), (AT_SYSINFO_EHDR, VDSO), (AT_PHDR, &program)] {
            if let Some(index) = self.auxiliary(key).and_then(|address| memory.index_of(address))
                && memory.mappings[index].name.is_empty()
            {
                memory.mappings[index].name = name.to_owned();
            }
        }
        group_into_modules(memory)
    }
}

/// A module is the mapping of a file's start, and those of the same file that follow it.
fn group_into_modules(memory: &mut Memory<'_>) -> Vec<Module> {
    let (mut modules, mut identity) = (Vec::<Module>::new(), None);
    for index in 0..memory.mappings.len() {
        let Mapping { start, file_offset, ref name, .. } = memory.mappings[index];
        if name.is_empty() || name == STACK {
            continue;
        }
        // Some linkers start several segments in the file's first page.
        let is_same_file = modules.last().is_some_and(|last| last.path == *name);
        if !is_same_file && file_offset == 0 && modules.len() < limits::CORE_MODULES {
            let module = Module { path: name.clone(), base: start };
            identity = module.identity(memory);
            modules.push(module);
        } else if !is_same_file {
            continue;
        }
        let mapping = &mut memory.mappings[index];
        mapping.module = Some(modules.len() - 1);
        // gdb leaves out what can be had from the file, and with it the permissions.
        if mapping.stored_at == 0 {
            mapping.is_code |= identity.as_ref().is_none_or(|identity| identity.has_code_at(file_offset));
        }
    }
    modules
}

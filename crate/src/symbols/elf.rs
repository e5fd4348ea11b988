//! Reads the headers, symbol table and line information of an ELF file, and nothing else of it.

use std::io::{Read, SeekFrom};
use std::sync::Arc;
use std::{fmt, iter};

use flate2::bufread::ZlibDecoder;
use object::elf::{self, FileHeader64, SectionHeader64};
use object::read::elf::{CompressionHeader, FileHeader, ProgramHeader, SectionHeader, SectionTable};
use object::{LittleEndian as LE, ReadCache, ReadRef, pod};

use super::Source;
use super::binary::{Binary, Fit, NoLines, UnwindSection};
use super::calls::{Code, CodeSection, Machine};
use super::functions::Functions;
use super::lines::{self, Lines};
use crate::limits;

/// The most that deflate can shrink anything.
const DEFLATE_RATIO: u64 = 1032;

type Headers<'a> = &'a ReadCache<Box<dyn Source>>;
type Section = SectionHeader64<LE>;

/// Why a file supplies nothing. It reads on from the file's name.
#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    NotElf,
    Damaged,
    OtherMachine,
    GpuCode,
    CoreDump,
    NotLinked,
    TooMany,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotElf => {
                "is not an ELF file; give the executable or library itself, not a script that runs it"
            }
            Self::Damaged => "is a damaged or cut-off ELF file; copy it again",
            Self::OtherMachine => "is not built for x86-64, aarch64 or ppc64le, so it was not read",
            Self::GpuCode => "is GPU code, which is not read; give the host executable or library",
            Self::CoreDump => "is a core dump, and was given as a binary; give the executable",
            Self::TooMany => return write!(f, "was not read: a job may have {} binaries", limits::BINARIES),
            Self::NotLinked => "is an object file; give the executable or library that it was linked into",
        })
    }
}

impl From<object::Error> for Refusal {
    fn from(_: object::Error) -> Self {
        Self::Damaged
    }
}

/// Reads the file called `name`.
pub fn read(name: &str, source: Box<dyn Source>) -> Result<Binary, Refusal> {
    read_for(Purpose::Lines, name, source)
}

/// The same, with its unwinding tables in the place of its lines.
pub fn read_for_unwinding(name: &str, source: Box<dyn Source>) -> Option<Binary> {
    read_for(Purpose::Unwinding, name, source).ok()
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Lines,
    Unwinding,
}

fn read_for(purpose: Purpose, name: &str, source: Box<dyn Source>) -> Result<Binary, Refusal> {
    let cache = ReadCache::new(source);
    let (header, machine) = header(&cache)?;
    let segments = header.program_headers(LE, &cache)?;
    let table = header.sections(LE, &cache)?;
    let by_name = |name: &str| table.section_by_name(LE, name.as_bytes()).map(|(_, section)| *section);

    let first_load =
        segments.iter().find(|segment| segment.p_type(LE) == elf::PT_LOAD).ok_or(Refusal::Damaged)?;
    let image_base = first_load.p_vaddr(LE).wrapping_sub(first_load.p_offset(LE));
    let (entry, is_fixed) = (header.e_entry(LE), header.e_type(LE) == elf::ET_EXEC);
    let build_id = by_name(".note.gnu.build-id").and_then(|section| build_id(&section, &cache));
    let debug_link = by_name(".gnu_debuglink")
        .and_then(|section| section.data(LE, &cache).ok()?.split(|&byte| byte == 0).next())
        .map(lines::text);

    let is_code = |section: &&Section| section.sh_flags(LE).contains(elf::SHF_EXECINSTR);
    let addresses =
        |section: &Section| section.sh_addr(LE)..section.sh_addr(LE).saturating_add(section.sh_size(LE));
    let text = table.iter().filter(is_code).map(addresses).collect();
    let in_file = |section: &Section| {
        Some(CodeSection { addresses: addresses(section), file_offset: section.file_range(LE)?.0 })
    };
    let sections: Vec<_> = table.iter().filter(is_code).filter_map(in_file).collect();

    let symbol_table = symbol_table(&table)?;
    let stubs =
        [".plt", ".plt.sec", ".plt.got"].into_iter().filter_map(by_name).map(|it| addresses(&it)).collect();
    let is_program = is_fixed || (by_name(".interp").is_some() && !super::form::is_library(name));
    let (wanted_lines, eh_frame) = match purpose {
        Purpose::Lines => (&lines::SECTIONS[..], None),
        Purpose::Unwinding => (&[][..], by_name(".eh_frame")),
    };
    let debug_sections: Vec<_> = wanted_lines
        .iter()
        .filter_map(|&id| {
            let plain = by_name(id.name()).map(|section| (id, section, false));
            plain.or_else(|| Some((id, by_name(&format!(".z{}", &id.name()[1..]))?, true)))
        })
        .collect();

    let file_size = (&cache).len().map_err(|()| Refusal::Damaged)?;
    let mut loader = Loader { source: cache.into_inner(), file_size, budget: limits::BINARY_BYTES };
    let functions = symbol_table.map(|(symbols, strings)| loader.functions(&symbols, &strings));
    let (functions, lines) = match functions {
        Some(Err(NoLines::Damaged)) => return Err(Refusal::Damaged),
        Some(Err(reason)) => (Functions::default(), Err(reason)),
        Some(Ok(functions)) => (functions, loader.lines(&debug_sections)),
        None => (Functions::default(), loader.lines(&debug_sections)),
    };
    let unwind_section = eh_frame.and_then(|section| {
        Some(UnwindSection { address: section.sh_addr(LE), bytes: loader.stored(&section).ok()? })
    });
    let code = (!sections.is_empty()).then(|| Code { machine, sections, source: loader.source });
    let (names, fit) = (vec![name.into()], Fit::Unused);
    Ok(Binary {
        names,
        build_id,
        debug_link,
        is_fixed,
        image_base,
        entry,
        text,
        code,
        functions,
        lines,
        fit,
        is_program,
        stubs,
        unwind_section,
        is_in_core: false,
    })
}

fn header(file: Headers<'_>) -> Result<(&FileHeader64<LE>, Machine), Refusal> {
    if file.read_bytes_at(0, 4) != Ok(&elf::ELFMAG) {
        return Err(Refusal::NotElf);
    }
    let header: &FileHeader64<LE> = file.read_at(0).map_err(|()| Refusal::Damaged)?;
    let machine = match header.e_machine(LE) {
        elf::EM_CUDA | elf::EM_AMDGPU => return Err(Refusal::GpuCode),
        _ if header.is_class_32() || header.is_big_endian() => return Err(Refusal::OtherMachine),
        _ if !header.is_supported() => return Err(Refusal::Damaged),
        elf::EM_X86_64 => Machine::X86_64,
        elf::EM_AARCH64 => Machine::Aarch64,
        elf::EM_PPC64 => Machine::Ppc64le,
        _ => return Err(Refusal::OtherMachine),
    };
    match header.e_type(LE) {
        elf::ET_EXEC | elf::ET_DYN => Ok((header, machine)),
        elf::ET_CORE => Err(Refusal::CoreDump),
        elf::ET_REL => Err(Refusal::NotLinked),
        _ => Err(Refusal::Damaged),
    }
}

fn build_id(section: &Section, file: Headers<'_>) -> Option<String> {
    let note = section.notes(LE, file).ok()??.next().ok()??;
    Some(note.desc().iter().take(64).map(|byte| format!("{byte:02x}")).collect())
}

/// The fullest table of symbols, and its strings.
fn symbol_table<'a>(
    table: &SectionTable<'a, FileHeader64<LE>, Headers<'a>>,
) -> Result<Option<(Section, Section)>, Refusal> {
    let of_type = |kind| table.iter().find(|section| section.sh_type(LE) == kind);
    let Some(symbols) = of_type(elf::SHT_SYMTAB).or_else(|| of_type(elf::SHT_DYNSYM)) else {
        return Ok(None);
    };
    Ok(Some((*symbols, *table.section(symbols.link(LE))?)))
}

/// Reads whole sections, each straight into the memory that keeps it.
struct Loader {
    source: Box<dyn Source>,
    file_size: u64,
    /// How many more bytes may be kept.
    budget: u64,
}

impl Loader {
    fn functions(&mut self, symbols: &Section, strings: &Section) -> Result<Functions, NoLines> {
        let bytes = self.stored(symbols)?;
        let entries = pod::slice_from_all_bytes(&bytes).map_err(|()| NoLines::Damaged)?;
        Ok(Functions::new(entries, self.stored(strings)?, symbols.sh_type(LE) == elf::SHT_SYMTAB))
    }

    /// `sections` are marked true if they are compressed the old GNU way, as `.zdebug_*`.
    fn lines(&mut self, sections: &[(gimli::SectionId, Section, bool)]) -> Result<Lines, NoLines> {
        if !sections.iter().any(|(id, ..)| *id == gimli::SectionId::DebugLine) {
            return Err(NoLines::Absent);
        }
        let mut loaded = Vec::new();
        for (id, section, is_gnu_zlib) in sections {
            loaded.push((*id, self.contents(section, *is_gnu_zlib)?));
        }
        Lines::new(&loaded).ok_or(NoLines::Damaged)
    }

    fn contents(&mut self, section: &Section, is_gnu_zlib: bool) -> Result<Arc<[u8]>, NoLines> {
        let stored = self.stored(section)?;
        let (size, deflated) = if section.sh_flags(LE).contains(elf::SHF_COMPRESSED) {
            let (header, rest) =
                pod::from_bytes::<elf::CompressionHeader64<LE>>(&stored).map_err(|()| NoLines::Damaged)?;
            if header.ch_type(LE) != elf::ELFCOMPRESS_ZLIB {
                return Err(NoLines::NotZlib);
            }
            (header.ch_size(LE), rest)
        } else if is_gnu_zlib {
            let parts = stored.strip_prefix(b"ZLIB").and_then(<[u8]>::split_first_chunk);
            parts.map(|(size, rest)| (u64::from_be_bytes(*size), rest)).ok_or(NoLines::Damaged)?
        } else {
            return Ok(stored);
        };
        if size / DEFLATE_RATIO > deflated.len() as u64 {
            return Err(NoLines::Damaged);
        }
        self.budget += stored.len() as u64;
        fill(&mut ZlibDecoder::new(deflated), size, &mut self.budget)
    }

    /// The section's bytes as the file has them.
    fn stored(&mut self, section: &Section) -> Result<Arc<[u8]>, NoLines> {
        let (offset, size) = section.file_range(LE).unwrap_or_default();
        if offset.saturating_add(size) > self.file_size || self.source.seek(SeekFrom::Start(offset)).is_err()
        {
            return Err(NoLines::Damaged);
        }
        fill(&mut self.source, size, &mut self.budget)
    }
}

fn fill(reader: &mut dyn Read, size: u64, budget: &mut u64) -> Result<Arc<[u8]>, NoLines> {
    *budget = budget.checked_sub(size).ok_or(NoLines::TooLarge)?;
    let mut bytes: Arc<[u8]> = iter::repeat_n(0, size as usize).collect();
    let buffer = Arc::get_mut(&mut bytes).expect("not shared yet");
    reader.read_exact(buffer).map_err(|_| NoLines::Damaged)?;
    Ok(bytes)
}

//! The headers of an ELF file, be it a core, a binary, or the first page of a binary within a core.

use std::io::SeekFrom;

use object::elf::{self, FileHeader64, ProgramHeader64, SectionHeader64};
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader};
use object::{LittleEndian as LE, pod};

use super::{CoreError, Source};
use crate::limits;
use crate::symbols::Machine;

const NT_GNU_BUILD_ID: u32 = 3;
const BUILD_ID_BYTES: usize = 64;
/// In `e_phnum`, this says that the first section header has the number.
const MANY_SEGMENTS: u16 = 0xffff;
/// How many of a binary's notes may come before its build id.
const LEADING_NOTES: usize = 16;

pub type Segment = ProgramHeader64<LE>;

pub struct Headers {
    /// Or else the name of one that is not read.
    pub machine: Result<Machine, &'static str>,
    pub segments: Vec<Segment>,
}

/// What tells one build of a binary from another, and where it was linked.
pub struct Identity {
    pub machine: Result<Machine, &'static str>,
    /// In lower-case hex.
    pub build_id: Option<String>,
    /// The segments that are loaded.
    pub layout: Vec<Segment>,
}

pub struct Note {
    pub kind: u32,
    /// The first four bytes of its owner's name.
    pub owner: [u8; 4],
    /// Where its contents are in the file.
    pub offset: u64,
    pub size: usize,
}

/// Whether a file that starts with `head` is a core, of any machine.
pub fn is_core(head: &[u8]) -> bool {
    // `e_type`, in either byte order.
    head.starts_with(&elf::ELFMAG) && matches!(head.get(16..18), Some([4, 0] | [0, 4]))
}

pub fn bytes_at(file: &mut dyn Source, offset: u64, size: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; size];
    file.seek(SeekFrom::Start(offset)).ok()?;
    file.read_exact(&mut bytes).ok()?;
    Some(bytes)
}

pub fn u32_at(bytes: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

pub fn u64_at(bytes: &[u8], offset: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

impl Headers {
    pub fn read(file: &mut dyn Source) -> Result<Self, CoreError> {
        let start = bytes_at(file, 0, size_of::<FileHeader64<LE>>()).ok_or(CoreError::CutOff)?;
        let (header, _) = pod::from_bytes::<FileHeader64<LE>>(&start).map_err(|()| CoreError::Damaged)?;
        if !start.starts_with(&elf::ELFMAG) {
            return Err(CoreError::NotACore);
        }
        let machine = match header.e_machine(LE) {
            _ if header.is_big_endian() => Err("a big-endian machine"),
            _ if header.is_class_32() => Err("a 32-bit machine"),
            elf::EM_X86_64 => Ok(Machine::X86_64),
            elf::EM_AARCH64 => Ok(Machine::Aarch64),
            elf::EM_PPC64 => Err("ppc64le"),
            elf::EM_RISCV => Err("RISC-V"),
            elf::EM_CUDA | elf::EM_AMDGPU => Err("a GPU"),
            _ => Err("another architecture"),
        };
        let count = match header.e_phnum(LE) {
            _ if machine.is_err() => 0,
            MANY_SEGMENTS => {
                let first = bytes_at(file, header.e_shoff(LE), size_of::<SectionHeader64<LE>>());
                let first = first.ok_or(CoreError::CutOff)?;
                pod::from_bytes::<SectionHeader64<LE>>(&first).map_or(0, |(it, _)| it.sh_info(LE) as usize)
            }
            count => count.into(),
        };
        let size = count.min(limits::CORE_SEGMENTS) * size_of::<Segment>();
        let table = bytes_at(file, header.e_phoff(LE), size).ok_or(CoreError::CutOff)?;
        Ok(Self { machine, segments: pod::slice_from_all_bytes(&table).unwrap_or_default().to_vec() })
    }

    /// The first notes, as far as the file goes.
    pub fn notes(&self, file: &mut dyn Source, most: usize) -> Vec<Note> {
        let mut notes = Vec::new();
        for segment in self.segments.iter().filter(|segment| segment.p_type(LE) == elf::PT_NOTE) {
            let (mut at, size) = segment.file_range(LE);
            let end = at.saturating_add(size);
            while at < end
                && notes.len() < most
                && let Some(note) = note_at(file, at)
            {
                at = note.offset + (note.size as u64).next_multiple_of(4);
                notes.push(note);
            }
        }
        notes
    }

    pub fn loaded(&self) -> impl Iterator<Item = &Segment> {
        self.segments.iter().filter(|segment| segment.p_type(LE) == elf::PT_LOAD)
    }
}

fn note_at(file: &mut dyn Source, at: u64) -> Option<Note> {
    const HEADER_BYTES: u64 = 12;
    let header = bytes_at(file, at, HEADER_BYTES as usize + 4)?;
    Some(Note {
        kind: u32_at(&header, 8)?,
        owner: *header.last_chunk()?,
        offset: at + HEADER_BYTES + u64::from(u32_at(&header, 0)?).next_multiple_of(4),
        size: u32_at(&header, 4)? as usize,
    })
}

impl Identity {
    pub fn read(file: &mut dyn Source) -> Option<Self> {
        let headers = Headers::read(file).ok()?;
        let is_id = |note: &Note| note.kind == NT_GNU_BUILD_ID && note.owner == *b"GNU\0";
        let note = headers.notes(file, LEADING_NOTES).into_iter().find(is_id);
        let id = note.and_then(|note| bytes_at(file, note.offset, note.size.min(BUILD_ID_BYTES)));
        Some(Self {
            machine: headers.machine,
            build_id: id.map(|id| id.iter().map(|byte| format!("{byte:02x}")).collect()),
            layout: headers.loaded().copied().collect(),
        })
    }

    /// The address that the file's first byte was linked at.
    pub fn image_base(&self) -> u64 {
        self.layout.first().map_or(0, |first| first.p_vaddr(LE).wrapping_sub(first.p_offset(LE)))
    }

    pub fn has_code_at(&self, file_offset: u64) -> bool {
        let mut code = self.layout.iter().filter(|segment| segment.p_flags(LE).contains(elf::PF_X));
        code.any(|segment| file_offset.wrapping_sub(segment.p_offset(LE) & !0xfff) < segment.p_filesz(LE))
    }

    pub fn has_layout_of(&self, other: &Self) -> bool {
        pod::bytes_of_slice(&self.layout) == pod::bytes_of_slice(&other.layout)
    }
}

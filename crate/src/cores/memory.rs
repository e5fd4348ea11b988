//! A process's address space, left in its core file and read a page at a time.

use std::io::{Cursor, SeekFrom};

use super::Source;
use super::elf::{bytes_at, u64_at};

pub const PAGE: u64 = 4096;

/// A range of addresses.
#[derive(Clone, Default)]
pub struct Mapping {
    pub start: u64,
    pub end: u64,
    pub is_readable: bool,
    pub is_writable: bool,
    pub is_code: bool,
    /// A path, `[stack]`, `[vdso]`, or empty.
    pub name: String,
    /// Where it starts in the file that it maps.
    pub file_offset: u64,
    /// The index of that file among the process's modules.
    pub module: Option<usize>,
    /// Where its contents start in the core.
    pub stored_at: u64,
    /// How much of them the core has.
    pub stored: u64,
}

pub struct Memory<'a> {
    file: &'a mut dyn Source,
    /// In order of address.
    pub mappings: Vec<Mapping>,
    /// The address of the page last read, and its bytes.
    page: (u64, Vec<u8>),
}

impl<'a> Memory<'a> {
    pub fn new(file: &'a mut dyn Source, mappings: Vec<Mapping>) -> Self {
        Self { file, mappings, page: (u64::MAX, Vec::new()) }
    }

    pub fn file_size(&mut self) -> u64 {
        self.file.seek(SeekFrom::End(0)).unwrap_or(0)
    }

    pub fn index_of(&self, address: u64) -> Option<usize> {
        let index = self.mappings.partition_point(|mapping| mapping.start <= address).checked_sub(1)?;
        (address < self.mappings[index].end).then_some(index)
    }

    pub fn mapping_of(&self, address: u64) -> Option<&Mapping> {
        Some(&self.mappings[self.index_of(address)?])
    }

    pub fn is_code(&self, address: u64) -> bool {
        self.mapping_of(address).is_some_and(|mapping| mapping.is_code)
    }

    /// Up to `most` bytes, as far as the core has them in one mapping.
    pub fn bytes(&mut self, address: u64, most: u64) -> Option<Vec<u8>> {
        let mapping = self.mapping_of(address)?;
        let within = address - mapping.start;
        let (offset, size) = (mapping.stored_at.checked_add(within)?, mapping.stored.checked_sub(within)?);
        bytes_at(self.file, offset, size.min(most) as usize)
    }

    /// The same, to be read as a file.
    pub fn as_file(&mut self, address: u64, most: u64) -> Option<Cursor<Vec<u8>>> {
        self.bytes(address, most).map(Cursor::new)
    }

    pub fn word(&mut self, address: u64) -> Option<u64> {
        let start = address & !(PAGE - 1);
        if self.page.0 != start {
            self.page = (start, self.bytes(start, PAGE)?);
        }
        u64_at(&self.page.1, (address - start) as usize)
    }
}

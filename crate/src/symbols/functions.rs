//! The functions in a binary's symbol table.

use std::sync::Arc;

use memchr::memmem;
use object::LittleEndian as LE;
use object::elf::{STT_FUNC, STT_GNU_IFUNC, Sym64};
use object::read::elf::Sym;

/// Function symbols, by address.
#[derive(Default)]
pub struct Functions {
    sorted: Vec<Function>,
    strings: Arc<[u8]>,
    /// Whether this is the whole table, and not just the exported names that stripping leaves.
    pub is_complete: bool,
}

/// One function symbol.
#[derive(Clone, Copy)]
pub struct Function {
    pub start: u64,
    pub size: u64,
    name_offset: u32,
}

impl Functions {
    pub fn new(symbols: &[Sym64<LE>], strings: Arc<[u8]>, is_complete: bool) -> Self {
        let mut sorted: Vec<_> = symbols
            .iter()
            .filter(|symbol| matches!(symbol.st_type(), STT_FUNC | STT_GNU_IFUNC) && !symbol.is_undefined(LE))
            .map(|symbol| Function {
                start: symbol.st_value(LE),
                size: symbol.st_size(LE),
                name_offset: symbol.st_name(LE),
            })
            .collect();
        sorted.sort_unstable_by_key(|function| function.start);
        Self { sorted, strings, is_complete }
    }

    /// Its name, without a version such as `@@GLIBC_2.34`.
    pub fn name(&self, function: &Function) -> &[u8] {
        let rest = self.strings.get(function.name_offset as usize..).unwrap_or_default();
        &rest[..memchr::memchr2(0, b'@', rest).unwrap_or(0)]
    }

    /// The function that holds `address`, under each of its names.
    pub fn at(&self, address: u64) -> impl Iterator<Item = &Function> {
        let before = &self.sorted[..self.sorted.partition_point(|function| function.start <= address)];
        let nearest = before.last().map(|function| function.start);
        let aliases = before.iter().rev().take_while(move |function| Some(function.start) == nearest);
        aliases.filter(move |function| address - function.start < function.size.max(1))
    }

    /// The functions called exactly `name`.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &Function> {
        self.sorted.iter().filter(move |function| self.name(function) == name.as_bytes())
    }

    /// The functions whose symbol holds `word`.
    pub fn holding(&self, word: &str) -> impl Iterator<Item = &Function> {
        let finder = memmem::Finder::new(word);
        self.sorted.iter().filter(move |function| finder.find(self.name(function)).is_some())
    }
}

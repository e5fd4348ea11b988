//! Source positions from DWARF.

use std::sync::Arc;

use compact_str::CompactString;
use gimli::{EndianArcSlice, LittleEndian, Reader, SectionId};

use crate::limits;

type Bytes = EndianArcSlice<LittleEndian>;

/// The sections that lines and inlined calls need. Variables' locations, often the bulk, are not among them.
pub const SECTIONS: [SectionId; 10] = [
    SectionId::DebugAbbrev,
    SectionId::DebugAddr,
    SectionId::DebugAranges,
    SectionId::DebugInfo,
    SectionId::DebugLine,
    SectionId::DebugLineStr,
    SectionId::DebugRanges,
    SectionId::DebugRngLists,
    SectionId::DebugStr,
    SectionId::DebugStrOffsets,
];

/// A binary's debug information, parsed as far as lookups have needed.
pub struct Lines(addr2line::Context<Bytes>);

/// A function and a place in it.
#[derive(Default)]
pub struct Position {
    pub function: Option<CompactString>,
    pub file: Option<CompactString>,
    pub line: Option<u32>,
}

impl Lines {
    pub fn new(sections: &[(SectionId, Arc<[u8]>)]) -> Option<Self> {
        let load = |wanted| {
            let bytes = sections.iter().find(|(id, _)| *id == wanted).map(|(_, bytes)| bytes.clone());
            Ok::<_, ()>(Bytes::new(bytes.unwrap_or_default(), LittleEndian))
        };
        addr2line::Context::from_dwarf(gimli::Dwarf::load(load).ok()?).ok().map(Self)
    }

    /// The position of `address`, then of each call that was inlined to get there. `None` if damaged.
    pub fn at(&self, address: u64) -> Option<Vec<Position>> {
        let mut frames = self.0.find_frames(address).skip_all_loads().ok()?;
        let mut positions = Vec::new();
        while positions.len() < limits::FRAMES
            && let Some(frame) = frames.next().ok()?
        {
            let function = frame.function.and_then(|function| Some(text(&function.name.to_slice().ok()?)));
            // Line 0 marks code that the compiler made up.
            let line = frame.location.as_ref().and_then(|location| location.line).filter(|&line| line > 0);
            let file = frame.location.and_then(|location| location.file).map(|file| text(file.as_bytes()));
            positions.push(Position { function, file, line });
        }
        Some(positions)
    }
}

/// A string from a binary, made as safe to show as a line of a log.
pub fn text(bytes: &[u8]) -> CompactString {
    let bytes = &bytes[..bytes.len().min(limits::NAME_BYTES)];
    String::from_utf8_lossy(bytes).chars().filter(|c| !c.is_control()).collect()
}

//! Parts a module's instructions from their operands, by kind, after which LZMA makes them a twelfth smaller.
//!
//! [`part`] and [`join`] take the same [`walk`], so any bytes come back as they were. What it misreads, such as a
//! function's header or a rare instruction, only compresses less well.

#[path = "crc_tables.rs"]
mod crc_tables;

use std::ops::Range;

/// LZMA's settings, which the packed files do not hold. WASM is not aligned, so a byte's position predicts nothing.
pub const LITERAL_CONTEXT_BITS: u32 = 3;
pub const POSITION_BITS: u32 = 0;
pub const DICTIONARY_BYTES: u32 = 6 << 20;

#[derive(Clone, Copy)]
enum Stream {
    Instructions,
    Locals,
    Offsets,
    Constants,
    WideConstants,
    Branches,
    Calls,
    Before,
    /// Where the tables are that `After` lacks.
    Tables,
    After,
}

const STREAMS: usize = Stream::After as usize + 1;

fn operands(opcode: u8) -> &'static [Stream] {
    match opcode {
        // Blocks, globals, and the prefixes of longer opcodes.
        0x02..=0x04 | 0x23 | 0x24 | 0xfc | 0xfd => &[Stream::Instructions],
        0x0c | 0x0d => &[Stream::Branches],
        0x10 => &[Stream::Calls],
        0x20..=0x22 => &[Stream::Locals],
        // Loads and stores, whose alignment follows from the opcode.
        0x28..=0x3e => &[Stream::Instructions, Stream::Offsets],
        0x41 => &[Stream::Constants],
        0x42 => &[Stream::WideConstants],
        _ => &[],
    }
}

/// `copy` moves the code's next byte, which belongs to the stream that it is given, until there is none.
fn walk(mut copy: impl FnMut(Stream) -> Option<u8>) -> Option<()> {
    loop {
        for &stream in operands(copy(Stream::Instructions)?) {
            // The top bit says that a number goes on.
            while copy(stream)? >= 0x80 {}
        }
    }
}

/// Each stream, after its length. `code` is where the module's code section lies.
pub fn part(module: &[u8], code: Range<usize>) -> Vec<u8> {
    let mut streams: [Vec<u8>; STREAMS] = Default::default();
    streams[Stream::Before as usize] = module[..code.start].to_vec();
    streams[Stream::After as usize] = module[code.end..].to_vec();
    streams[Stream::Tables as usize] = crc_tables::blank(&mut streams[Stream::After as usize]);
    let mut bytes = module[code].iter().copied();
    walk(|stream| bytes.next().inspect(|&byte| streams[stream as usize].push(byte)));
    streams.iter().flat_map(|stream| [&(stream.len() as u32).to_le_bytes()[..], stream].concat()).collect()
}

/// `None` if `parted` is cut short.
pub fn join(mut parted: &[u8]) -> Option<Vec<u8>> {
    let mut module = Vec::with_capacity(parted.len());
    let mut streams: [&[u8]; STREAMS] = Default::default();
    for stream in &mut streams {
        let (length, rest) = parted.split_first_chunk()?;
        (*stream, parted) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    }
    module.extend_from_slice(streams[Stream::Before as usize]);
    walk(|stream| {
        let &byte = streams[stream as usize].split_off_first()?;
        module.push(byte);
        Some(byte)
    });
    let code_end = module.len();
    module.extend_from_slice(streams[Stream::After as usize]);
    crc_tables::refill(&mut module[code_end..], streams[Stream::Tables as usize])?;
    Some(module)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_come_back_wherever_the_code_ends() {
        let bytes: Vec<_> =
            (0u32..2000).map(|index| (index.wrapping_mul(2_654_435_761) >> 13) as u8).collect();
        for end in 7..bytes.len() {
            assert_eq!(join(&part(&bytes, 7..end)).as_ref(), Some(&bytes));
        }
    }

    #[test]
    fn operands_of_a_kind_lie_together() {
        // local.get 5, i32.const 300, local.set 6
        let parted = part(&[0x20, 5, 0x41, 0xac, 2, 0x21, 6], 0..7);
        assert!(parted.starts_with(&[3, 0, 0, 0, 0x20, 0x41, 0x21, 2, 0, 0, 0, 5, 6]));
        assert_eq!(join(&parted[..9]), None);
    }
}

//! Blanks `encoding_rs`'s tables for legacy encodings, so that they compress to nothing.
//!
//! We decode only UTF-8 and UTF-16, which use none of them. But that crate picks its decoder at run time, so the
//! linker keeps them all, and they weigh as much as 400 entries.

use std::io;
use std::ops::Range;

use wasmparser::{Data, DataKind, Operator, Parser, Payload};

pub fn blank(wasm: &mut [u8], linker_map: &str) -> io::Result<()> {
    let tables: Vec<Range<usize>> = linker_map.lines().filter_map(legacy_table).collect();
    for (address, bytes) in data_segments(wasm).map_err(io::Error::other)? {
        for table in &tables {
            let in_file = |end: usize| bytes.start + end.saturating_sub(address).min(bytes.len());
            wasm[in_file(table.start)..in_file(table.end)].fill(0);
        }
    }
    Ok(())
}

/// The addresses of the table that a line of the map describes: `address offset size symbol`, in hex.
fn legacy_table(line: &str) -> Option<Range<usize>> {
    let mut numbers = line.split_whitespace().map(|word| usize::from_str_radix(word, 16).ok());
    let (address, size) = (numbers.next()??, numbers.nth(1)??);
    (line.contains(":(.rodata.") && line.contains("11encoding_rs4data")).then_some(address..address + size)
}

/// Each data segment's address in memory, and its place in the file.
fn data_segments(wasm: &[u8]) -> wasmparser::Result<Vec<(usize, Range<usize>)>> {
    let mut segments = Vec::new();
    for payload in Parser::new(0).parse_all(wasm) {
        let Payload::DataSection(section) = payload? else { continue };
        for segment in section {
            if let Data { kind: DataKind::Active { offset_expr, .. }, data, range } = segment?
                && let Operator::I32Const { value } = offset_expr.get_operators_reader().read()?
            {
                segments.push((value as usize, range.end - data.len()..range.end));
            }
        }
    }
    Ok(segments)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blanks_only_the_legacy_tables() {
        // A module with one segment: 2000 bytes at address 16.
        let header = b"\0asm\x01\0\0\0\x0b\xd7\x0f\x01\0\x41\x10\x0b\xd0\x0f";
        let mut wasm = [&header[..], &[7; 2000]].concat();
        let map = "14 0 400 a.o:(.rodata._ZN11encoding_rs4data4BIG5E)\n414 0 3f0 a.o:(.rodata._ZN11encoding_rs5utf_84DATAE)";
        blank(&mut wasm, map).unwrap();
        assert_eq!(wasm, [&header[..], &[7; 4], &[0; 1024], &[7; 972]].concat());
    }
}

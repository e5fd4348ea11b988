//! Where a file's lines are, in 8 bytes for every 256 KiB.

use firstfault::internal::{Codec, Decoder, FileKind, sniff};

/// Even, so that a mark never splits a UTF-16 unit.
const STRIDE: u64 = 256 << 10;
/// Enough for a byte order mark or gzip's magic number.
const HEAD_BYTES: usize = 4;

/// A sparse map from line numbers to byte offsets.
#[derive(Default)]
pub struct LineIndex {
    /// `ends[n]` line ends lie within the first `n + 1` strides.
    ends: Vec<u64>,
    bytes: u64,
    head: Vec<u8>,
}

impl LineIndex {
    /// The most bytes that the next [`advance`](Self::advance) may take.
    pub fn room(&self) -> usize {
        (STRIDE - self.bytes % STRIDE) as usize
    }

    /// Notes the next bytes of the file, and how many line ends it has had up to their end.
    pub fn advance(&mut self, bytes: &[u8], line_ends: u64) {
        self.head.extend(bytes.iter().take(HEAD_BYTES - self.head.len()));
        self.bytes += bytes.len() as u64;
        if self.bytes.is_multiple_of(STRIDE) {
            self.ends.push(line_ends);
        }
    }

    /// Whether the file can only be read from its start.
    pub fn is_gzip(&self) -> bool {
        sniff(&self.head) == FileKind::Compressed(Codec::Gzip)
    }

    /// A decoder for the file's bytes from an offset that [`before`](Self::before) gave.
    pub fn decoder(&self) -> Decoder {
        if self.is_gzip() { Decoder::default() } else { Decoder::resuming(&self.head) }
    }

    /// An offset at or before the start of `line`, and the number of the line that the offset lies in.
    pub fn before(&self, line: u64) -> (u64, u64) {
        let strides = if self.is_gzip() { 0 } else { self.ends.partition_point(|&ends| ends + 1 < line) };
        (strides as u64 * STRIDE, strides.checked_sub(1).map_or(0, |last| self.ends[last]) + 1)
    }

    /// An offset at or after the end of `line`.
    pub fn after(&self, line: u64) -> u64 {
        // An inflater holds text back, so its marks are too late to stop at.
        if self.is_gzip() {
            return self.bytes;
        }
        ((self.ends.partition_point(|&ends| ends < line) as u64 + 1) * STRIDE).min(self.bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_every_line() {
        // Lines of 1024 bytes end exactly on the marks; the last is longer than a stride.
        let lengths = [1024; 600].into_iter().chain([77; 5000]).chain([700_000]);
        let lines: Vec<String> = lengths.map(|length| "x".repeat(length - 1) + "\n").collect();
        let (mut index, mut ends) = (LineIndex::default(), 0);
        let text = lines.concat();
        let mut rest = text.as_bytes();
        while !rest.is_empty() {
            let piece = rest.split_off(..rest.len().min(index.room()).min(100_001)).unwrap();
            ends += memchr::memchr_iter(b'\n', piece).count() as u64;
            index.advance(piece, ends);
        }
        let mut start = 0;
        for (number, line) in (1..).zip(&lines) {
            let (offset, line_there) = index.before(number);
            assert!(offset <= start && start - offset <= STRIDE + 1024);
            assert!(line_there < number || offset == 0);
            start += line.len() as u64;
            assert!((start..=start + STRIDE).contains(&index.after(number)));
        }
    }
}

//! Takes the tables of checksums out of a module's data. They look random, and so do not compress, but eight entries
//! of each give the rest: `table[a ^ b]` is `table[a] ^ table[b]`.

const ENTRIES: usize = 256;
const ENTRY_BYTES: usize = 4;
const TABLE_BYTES: usize = ENTRIES * ENTRY_BYTES;

/// Zeroes the entries that follow from others, and gives where each table starts.
pub fn blank(data: &mut [u8]) -> Vec<u8> {
    let (mut starts, mut at) = (Vec::new(), 0);
    while let Some(table) = data.get_mut(at..at + TABLE_BYTES) {
        let (entries, _) = table.as_chunks_mut();
        let is_table =
            entries[1] != [0; ENTRY_BYTES] && derived().all(|index| entries[index] == entry(entries, index));
        if is_table {
            for index in derived() {
                entries[index] = [0; ENTRY_BYTES];
            }
            starts.extend((at as u32).to_le_bytes());
        }
        at += if is_table { TABLE_BYTES } else { 1 };
    }
    starts
}

/// Undoes [`blank`]. `None` if a table lies outside `data`.
pub fn refill(data: &mut [u8], starts: &[u8]) -> Option<()> {
    for &start in starts.as_chunks().0 {
        let (entries, _) =
            data.get_mut(u32::from_le_bytes(start) as usize..)?.get_mut(..TABLE_BYTES)?.as_chunks_mut();
        for index in derived() {
            entries[index] = entry(entries, index);
        }
    }
    Some(())
}

/// The indices with more than one bit.
fn derived() -> impl Iterator<Item = usize> {
    (1..ENTRIES).filter(|index| !index.is_power_of_two())
}

/// What two earlier entries make of this one.
fn entry(entries: &[[u8; ENTRY_BYTES]], index: usize) -> [u8; ENTRY_BYTES] {
    let lowest_bit = 1 << index.trailing_zeros();
    (u32::from_le_bytes(entries[lowest_bit]) ^ u32::from_le_bytes(entries[index ^ lowest_bit])).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_shrinks_to_eight_entries_and_comes_back() {
        let crc = |byte: u32| (0..8).fold(byte, |crc, _| (crc >> 1) ^ ((crc & 1) * 0xedb8_8320));
        let table: Vec<u8> = (0..256).flat_map(|byte| crc(byte).to_le_bytes()).collect();
        let original = [&b"odd"[..], &table, &table[..1000]].concat();
        let mut data = original.clone();
        let starts = blank(&mut data);
        assert_eq!(starts, 3u32.to_le_bytes());
        assert_eq!(data[3..][..TABLE_BYTES].chunks(4).filter(|entry| *entry != [0; 4]).count(), 8);
        assert_eq!((refill(&mut data, &starts), data), (Some(()), original));
    }
}

//! Unpacks the page's and the worker's code. Static hosts compress with gzip at best, and LZMA makes the same
//! code a quarter smaller.

use std::io::Read;

use lzma_rust2::LzmaReader;
use wasm_bindgen::prelude::*;

/// Undoes `site/pack`'s `lzma`, whose settings these are. Damaged data gives nothing.
#[wasm_bindgen]
pub fn unpack(packed: &[u8], dictionary: Option<Vec<u8>>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let reader = LzmaReader::new(packed, u64::MAX, 3, 0, 0, 4 << 20, dictionary.as_deref());
    reader.and_then(|mut reader| reader.read_to_end(&mut bytes)).map_or(Vec::new(), |_| bytes)
}

fn main() {}

//! Unpacks the page's and the worker's code. Static hosts compress with gzip at best, and LZMA makes the same
//! code a quarter smaller.

use std::io::Read;

use lzma_rust2::LzmaReader;
use wasm_bindgen::prelude::*;

/// The content of an `.lzma` file, or nothing if it is damaged.
#[wasm_bindgen]
pub fn unpack(packed: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let read =
        LzmaReader::new_mem_limit(packed, u32::MAX, None).and_then(|mut lzma| lzma.read_to_end(&mut bytes));
    read.map_or(Vec::new(), |_| bytes)
}

fn main() {}

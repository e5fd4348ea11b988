//! Unpacks the page's and the worker's code. Static hosts compress with gzip at best, and LZMA is a quarter smaller.

use std::io::Read;

use lzma_rust2::LzmaReader;
use wasm_bindgen::prelude::*;

/// Undoes `site/pack`'s `lzma`, for `site/js/boot.js`.
#[wasm_bindgen]
pub fn unpack(packed: &[u8]) -> Result<Vec<u8>, JsError> {
    let mut bytes = Vec::new();
    LzmaReader::new_mem_limit(packed, u32::MAX, None)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn main() {}

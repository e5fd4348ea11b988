//! Undoes `site/pack`'s packing of the page's and the worker's code, for `site/js/boot.js`. Static hosts compress
//! with gzip at best, and this is a third smaller.

#[allow(dead_code, reason = "site/pack uses the rest")]
mod streams;

use std::io::Read;

use lzma_rust2::LzmaReader;
use streams::{DICTIONARY_BYTES, LITERAL_CONTEXT_BITS, POSITION_BITS};
use wasm_bindgen::prelude::*;

/// A module's streams. `earlier` are those of the module that was packed before it, which it may refer to.
#[wasm_bindgen]
pub fn inflate(packed: &[u8], earlier: &[u8]) -> Result<Vec<u8>, JsError> {
    let mut parted = Vec::new();
    LzmaReader::new(
        packed,
        u64::MAX,
        LITERAL_CONTEXT_BITS,
        0,
        POSITION_BITS,
        DICTIONARY_BYTES,
        Some(earlier),
    )
    .and_then(|mut reader| reader.read_to_end(&mut parted))
    .map_err(|_| damaged())?;
    Ok(parted)
}

/// The module that `parted` are the streams of.
#[wasm_bindgen]
pub fn join(parted: &[u8]) -> Result<Vec<u8>, JsError> {
    streams::join(parted).ok_or_else(damaged)
}

fn damaged() -> JsError {
    JsError::new("its code is damaged")
}

fn main() {}

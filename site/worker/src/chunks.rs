//! Reads a file in chunks, which the browser fetches ahead of their use.

use firstfault_protocol::Failure;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::File;

// From `site/js/worker.js`.
#[wasm_bindgen]
extern "C" {
    type ChunkReader;
    #[wasm_bindgen(constructor)]
    fn new(file: &File, start: f64, end: f64) -> ChunkReader;
    #[wasm_bindgen(method, catch)]
    async fn read(this: &ChunkReader) -> Result<JsValue, JsValue>;
}

/// A stretch of a file, to be read in order.
pub struct Chunks {
    reader: ChunkReader,
    name: String,
    buffer: Vec<u8>,
    /// The offset just past the last chunk.
    pub offset: u64,
}

impl Chunks {
    pub fn whole(file: &File) -> Self {
        Self::between(file, 0, file.size() as u64)
    }

    pub fn between(file: &File, start: u64, end: u64) -> Self {
        let reader = ChunkReader::new(file, start as f64, end as f64);
        Self { reader, name: file.name(), buffer: Vec::new(), offset: start }
    }

    /// The next chunk, which is never empty, or `None` at the end.
    pub async fn next(&mut self) -> Result<Option<&[u8]>, Failure> {
        let chunk = self.reader.read().await.map_err(|_| Failure::Unreadable(self.name.clone()))?;
        let Ok(chunk) = chunk.dyn_into::<Uint8Array>() else { return Ok(None) };
        let length = chunk.length() as usize;
        if self.buffer.len() < length {
            self.buffer.resize(length, 0);
        }
        chunk.copy_to(&mut self.buffer[..length]);
        self.offset += length as u64;
        Ok(Some(&self.buffer[..length]))
    }
}

//! Reads a file in chunks, which the browser fetches ahead of their use.

use std::collections::VecDeque;

use firstfault_protocol::Failure;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::File;

/// Most of the time for a small file goes in waiting for the browser, which can fetch many at once.
const FILES_AHEAD: usize = 16;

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

/// The same `items`, each made a little before its use. [`Chunks`] start to fetch when they are made.
pub fn made_ahead<T>(mut items: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
    let mut made = VecDeque::new();
    std::iter::from_fn(move || {
        made.extend(items.by_ref().take(FILES_AHEAD - made.len()));
        made.pop_front()
    })
}

//! Random access to the user's files, which stay on disk.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use firstfault::internal::evidence::HEAD_BYTES;
use js_sys::Uint8Array;
use wasm_bindgen::JsValue;
use web_sys::{File, FileReaderSync};

/// The most that is held twice, by the browser and by the core, while a section is copied.
const SLICE_BYTES: usize = 16 << 20;
/// The most that is fetched ahead of a small read.
const WINDOW_BYTES: usize = 2 << 20;
pub const CHANGED: &str =
    "it has changed or moved since it was picked. If the job is still writing to it, pick a copy";

/// Up to `most` bytes of a file, or `None` if it cannot be read.
pub fn bytes_at(file: &File, position: u64, most: usize) -> Option<Vec<u8>> {
    Some(slice(file, position, most).ok()?.to_vec())
}

fn slice(file: &File, start: u64, most: usize) -> Result<Uint8Array, JsValue> {
    let slice = file.slice_with_f64_and_f64(start as f64, (start + most as u64) as f64)?;
    Ok(Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&slice)?.into()))
}

/// A file as a reader. Asking the browser costs about a millisecond, so it keeps a window, which outlasts a seek.
pub struct Slices {
    file: File,
    position: u64,
    window: Vec<u8>,
    window_start: u64,
    /// A binary's reader must be `Send`.
    reached: Arc<AtomicU64>,
}

impl Slices {
    pub fn new(file: &File) -> Self {
        Self { file: file.clone(), position: 0, window: Vec::new(), window_start: 0, reached: Arc::default() }
    }

    /// For a file whose first bytes have been fetched already.
    pub fn with_head(file: &File, head: &[u8]) -> Self {
        Self { window: head.to_vec(), ..Self::new(file) }
    }

    /// Where it last read, from now on.
    pub fn reached(&self) -> Arc<AtomicU64> {
        self.reached.clone()
    }

    fn fetch(&self, most: usize) -> io::Result<Uint8Array> {
        self.reached.store(self.position, Ordering::Relaxed);
        slice(&self.file, self.position, most).map_err(|_| io::Error::other(CHANGED))
    }
}

impl Read for Slices {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let window_end = self.window_start + self.window.len() as u64;
        if buffer.len() >= WINDOW_BYTES {
            let bytes = self.fetch(buffer.len().min(SLICE_BYTES))?;
            let length = bytes.length() as usize;
            bytes.copy_to(&mut buffer[..length]);
            self.position += length as u64;
            return Ok(length);
        }
        if !self.window.is_empty() && self.position >= self.file.size() as u64 {
            return Ok(0);
        }
        if !(self.window_start..window_end).contains(&self.position) {
            // It grows only while the file is read straight through.
            let wanted = if self.position == window_end { 2 * self.window.len() } else { 0 };
            self.window = self.fetch(wanted.clamp(HEAD_BYTES, WINDOW_BYTES))?.to_vec();
            self.window_start = self.position;
        }
        let length = (&self.window[(self.position - self.window_start) as usize..]).read(buffer)?;
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for Slices {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(by) => self.position.checked_add_signed(by),
            SeekFrom::End(by) => (self.file.size() as u64).checked_add_signed(by),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

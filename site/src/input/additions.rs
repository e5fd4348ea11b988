//! Tells files that only add to a job from those that start one.

use firstfault::internal::{SNIFF_BYTES, only_adds_to_a_job};
use js_sys::Uint8Array;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

/// Whether there are files, and every one is a binary, a script or a source file.
pub async fn only_add(files: &[File]) -> bool {
    for file in files {
        let Ok(head) = file.slice_with_i32_and_i32(0, SNIFF_BYTES as i32) else { return false };
        let Ok(head) = JsFuture::from(head.array_buffer()).await else { return false };
        if !only_adds_to_a_job(&file.name(), &Uint8Array::new(&head).to_vec()) {
            return false;
        }
    }
    !files.is_empty()
}

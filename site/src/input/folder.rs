//! Makes a folder that was chosen the same as one that was dropped.

use firstfault::internal::evidence::is_passed_over;
use gloo_file::File;
use js_sys::{Array, Reflect};
use wasm_bindgen::JsValue;
use wasm_bindgen::closure::Closure;
use web_sys::FilePropertyBag;

/// Whether the file or folder at this path is left out. The path starts with the folder that the user gave.
fn is_left_out(path: &str) -> bool {
    path.split_once('/').is_some_and(|(_, within)| is_passed_over(within))
}

/// The same, for the script that walks a dropped folder.
pub fn is_passed_over_in_js() -> JsValue {
    Closure::<dyn Fn(String) -> bool>::new(|path: String| is_left_out(&path)).into_js_value()
}

/// The folder's files, named by their paths.
pub fn with_paths(files: &[File]) -> Vec<File> {
    let mut shown = Vec::new();
    for file in files {
        let file: &web_sys::File = file.as_ref();
        let path = Reflect::get(file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
        let (path, times) = (path.unwrap_or_else(|| file.name()), FilePropertyBag::new());
        times.set_last_modified(file.last_modified());
        // This wraps the file, and copies nothing.
        if !is_left_out(&path)
            && let Ok(named) =
                web_sys::File::new_with_blob_sequence_and_options(&Array::of1(file), &path, &times)
        {
            shown.push(File::from(named));
        }
    }
    shown
}

//! What `site/js/boot.js` does for the page. The glue is a classic script, so JavaScript goes there and not
//! in `inline_js`.

use wasm_bindgen::prelude::*;
use web_sys::DataTransfer;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    /// Tells the user that the page has panicked.
    pub fn crashed(panic: &str);
    /// Whether this is `firstfault.html`, which has no server behind it.
    #[wasm_bindgen(js_name = isSingleFile)]
    pub fn is_single_file() -> bool;
    /// The text of `site.toml`.
    #[wasm_bindgen(catch, js_name = siteToml)]
    pub async fn site_toml() -> Result<JsValue, JsValue>;
    /// One of `site/examples`, as a `File`.
    #[wasm_bindgen(catch)]
    pub async fn example(name: &str) -> Result<JsValue, JsValue>;
    /// A promise of a new `Worker`.
    #[wasm_bindgen(js_name = startWorker)]
    pub fn start_worker() -> js_sys::Promise;
    /// A promise of the `File`s in a paste or a drop. It must be asked for during the event.
    #[wasm_bindgen(js_name = filesOf)]
    pub fn files_of(
        transfer: &DataTransfer,
        text_name: &str,
        unreadable_type: &str,
        is_passed_over: &JsValue,
    ) -> js_sys::Promise;
    /// Puts text on the clipboard.
    #[wasm_bindgen(catch)]
    pub async fn copy(text: &str) -> Result<(), JsValue>;
    /// Downloads the file that the worker last posted.
    #[wasm_bindgen(js_name = saveExport)]
    pub fn save_export(name: &str);
    #[wasm_bindgen(catch, js_name = downloadSingleFile)]
    pub async fn download_single_file() -> Result<(), JsValue>;
    /// Registers the service worker.
    #[wasm_bindgen(js_name = keepOffline)]
    pub fn keep_offline();
}

/// What a JavaScript exception says.
pub fn describe(error: JsValue) -> String {
    error.unchecked_into::<js_sys::Object>().to_string().into()
}

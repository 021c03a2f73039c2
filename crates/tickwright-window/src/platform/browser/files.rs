//! Blobs in `localStorage`. Unlike a browser's larger stores, it has taken a write by the time that the call returns.

use std::path::{Path, PathBuf};

use wasm_bindgen::prelude::*;

use crate::Error;
use crate::platform::{COMPARED_BYTES, Cause, packed};

/// All the pages of a site share about 5 MB.
pub(crate) const REPLAY_BYTES: usize = 512 << 10;

#[wasm_bindgen(module = "/src/platform/browser/storage.js")]
extern "C" {
    #[wasm_bindgen(js_name = attachStorage)]
    pub(super) fn attach();
    #[wasm_bindgen(catch)]
    fn load(key: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(catch)]
    fn store(key: &str, text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(catch)]
    fn grow(key: &str, bytes: &[u8], compared: usize) -> Result<bool, JsValue>;
    #[wasm_bindgen(catch)]
    fn forget(key: &str) -> Result<(), JsValue>;
    fn describe(error: JsValue) -> String;
    #[wasm_bindgen(js_name = exportSaves)]
    pub(crate) fn export_saves();
    /// Returns whether the file is one of exported saves, and so has been dealt with.
    #[wasm_bindgen(js_name = importSaves)]
    pub(super) fn import_saves(bytes: &[u8]) -> bool;
}

pub(crate) fn data_folder() -> Option<PathBuf> {
    Some(PathBuf::new())
}

pub(crate) use data_folder as config_folder;

pub(crate) fn read(path: &Path) -> Result<Option<Vec<u8>>, Cause> {
    let text = load(&path.to_string_lossy()).map_err(describe)?;
    text.as_deref().map(packed::to_bytes).transpose()
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write_text(path, &packed::to_text(bytes))
}

/// Such a blob stays plain, so that it need not be compressed again each time.
pub(crate) fn write_grown(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    if grow(&path.to_string_lossy(), bytes, COMPARED_BYTES).unwrap_or(false) {
        return Ok(());
    }
    write_text(path, &packed::plain(bytes))
}

fn write_text(path: &Path, text: &str) -> Result<(), Error> {
    store(&path.to_string_lossy(), text)
        .map_err(|cause| Error::file("write", path.display(), describe(cause)))
}

pub(crate) fn remove(path: &Path) -> Result<(), Cause> {
    Ok(forget(&path.to_string_lossy()).map_err(describe)?)
}

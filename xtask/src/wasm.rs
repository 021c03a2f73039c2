//! Builds Rust for the browser.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;

use crate::chore;

const TARGET: &str = "wasm32-unknown-unknown";

/// Builds a package's library with the `web` profile, and returns the path of the module.
pub(crate) fn build(package: &str) -> Result<PathBuf> {
    // A folder of its own: the cargo that builds for wasm may be another version than the usual one.
    let folder = chore::target().join("wasm");
    let mut cargo = chore::cargo("rustc", &folder);
    cargo.args(["--lib", "--crate-type=cdylib", "--profile=web", "--target", TARGET]);
    chore::run(cargo.args(["--package", package])).with_context(|| {
        format!("cannot build {package} for the browser; it needs `rustup target add {TARGET}`")
    })?;
    Ok(folder.join(TARGET).join("web").join(package.replace('-', "_")).with_extension("wasm"))
}

/// Writes the module and the JavaScript that loads it into `folder`.
pub(crate) fn bind(module: &Path, folder: &Path) -> Result<()> {
    Bindgen::new()
        .input_path(module)
        .web(true)?
        .omit_default_module_path(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)
}

//! The plugin's own files. Each call waits for a program that has the file open, and fails in a browser.

use std::path::Path;
use std::{fs, io};

use tickwright::{Error, ErrorKind, Result};

pub(super) fn read(path: &Path) -> Result<Vec<u8>> {
    attempt("read", path, || fs::read(path))
}

/// It is all or nothing, and makes the folder.
#[cfg(not(target_family = "wasm"))]
pub(super) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if let Some(folder) = path.parent() {
        attempt("create", folder, || fs::create_dir_all(folder))?;
    }
    tickwright::file::write_atomically(path, bytes)
}

#[cfg(target_family = "wasm")]
pub(super) fn write(path: &Path, _: &[u8]) -> Result<()> {
    attempt("write", path, || Err(io::ErrorKind::Unsupported.into()))
}

pub(super) fn rename(from: &Path, to: &Path) -> Result<()> {
    attempt("rename", from, || fs::rename(from, to))
}

pub(super) fn remove(path: &Path) -> Result<()> {
    attempt("remove", path, || fs::remove_file(path))
}

fn attempt<T>(verb: &str, path: &Path, call: impl Fn() -> io::Result<T>) -> Result<T> {
    #[cfg(not(target_family = "wasm"))]
    let outcome = tickwright::internals::retry_while_in_use(call);
    #[cfg(target_family = "wasm")]
    let outcome = call();
    outcome.map_err(|cause| Error::new(ErrorKind::Io, format!("cannot {verb} {}: {cause}", path.display())))
}

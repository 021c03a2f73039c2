//! Keeps a command from writing over a file that it reads, or writes for something else.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

/// A path, after the words that tell the user what it is for.
pub(super) type Named = (&'static str, PathBuf);

pub(super) fn named(purpose: &'static str, path: &Option<PathBuf>) -> Option<Named> {
    path.clone().map(|path| (purpose, path))
}

pub(super) fn keep_apart(
    outputs: impl IntoIterator<Item = Named>,
    inputs: impl IntoIterator<Item = Named>,
) -> Result<()> {
    let (outputs, inputs): (Vec<_>, Vec<_>) = (outputs.into_iter().collect(), inputs.into_iter().collect());
    for (purpose, path) in &outputs {
        // Only the file system knows which spellings are one file, and only once the file is there.
        let is_new = File::create_new(path).is_ok();
        let mut others = outputs.iter().chain(&inputs).filter(|(other, _)| other != purpose);
        let clash = others.find(|(_, other)| is_same_file(path, other));
        if is_new {
            fs::remove_file(path)?;
        }
        if let Some((other_purpose, other)) = clash {
            bail!(
                "{purpose} {} would overwrite {other_purpose} {}: choose another name",
                path.display(),
                other.display()
            );
        }
    }
    Ok(())
}

/// A device or a pipe can be shared, and opening one may block.
pub(super) fn is_same_file(one: &Path, other: &Path) -> bool {
    one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
}

//! What every chore needs: the project's folders, and a way to run its tools.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub(crate) const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

/// The top of the repository.
pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the repository")
}

/// Where everything that is built goes.
pub(crate) fn target() -> PathBuf {
    root().join("target")
}

/// A cargo command that builds into `folder` whatever `CARGO_TARGET_DIR` says, so that its output can be found.
pub(crate) fn cargo(verb: &str, folder: &Path) -> Command {
    let mut cargo = Command::new("cargo");
    cargo.args([verb, "--target-dir"]).arg(folder);
    cargo
}

/// Runs a command at the top of the repository, and fails if it does.
pub(crate) fn run(command: &mut Command) -> Result<()> {
    let name = command.get_program().display().to_string();
    let status = command
        .current_dir(root())
        .status()
        .with_context(|| format!("cannot run `{name}`; is it installed?"))?;
    ensure!(status.success(), "`{name}` failed ({status})");
    Ok(())
}

/// Makes `folder` a copy of `source`, with nothing left of what it held.
pub(crate) fn replace(folder: &Path, source: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder).with_context(|| format!("cannot empty {}", folder.display()))?;
    }
    copy(source, folder).with_context(|| format!("cannot copy {} to {}", source.display(), folder.display()))
}

fn copy(from: &Path, to: &Path) -> std::io::Result<()> {
    if !from.is_dir() {
        return fs::copy(from, to).map(drop);
    }
    fs::create_dir_all(to)?;
    fs::read_dir(from)?
        .try_for_each(|entry| entry.and_then(|entry| copy(&entry.path(), &to.join(entry.file_name()))))
}

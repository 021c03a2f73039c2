//! Puts the web site together, and tests it.

use std::{fs, path::Path, process::Command};

use anyhow::{Context, Result};

use crate::{games, playground, run};

pub(crate) const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

/// Builds every part.
pub(crate) fn build(site: &Path) -> Result<()> {
    playground::build(site)?;
    games::build(site)?;
    api_docs(site)?;
    eprintln!("The site is in {}", site.display());
    Ok(())
}

/// Builds the site and runs the browser tests on it.
pub(crate) fn test(site: &Path) -> Result<()> {
    build(site)?;
    // The tests pass replays between the browser and the desktop game.
    run(Command::new("cargo").args(["build", "--package=tanks", "--target-dir"]).arg(crate::target()))?;
    run(Command::new(NPM).args(["run", "test:games"]))?;
    run(Command::new(NPM).args(["run", "test:playground"]))
}

fn api_docs(site: &Path) -> Result<()> {
    // Built for the desktop, in a folder of their own so that no other crate's pages are among them.
    let folder = crate::target().join("api");
    let mut cargo = Command::new("cargo");
    cargo.args(["doc", "--no-deps", "--lib", "--features=tickwright/serde,tickwright/sleep"]);
    cargo.args(["-p=tickwright", "-p=tickwright-canvas", "-p=tickwright-window"]);
    run(cargo.arg("--target-dir").arg(&folder))?;
    replace(&site.join("api"), &folder.join("doc"))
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

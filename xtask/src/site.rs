//! Puts the web site together, and tests it.

use std::{fs, path::Path, process::Command};

use anyhow::{Context, Result};

use crate::{cargo, games, playground, run, target};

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
    // The tests pass saves and replays between the browser and the desktop's commands, and play against them.
    run(cargo("build", &target()).args([
        "--no-default-features",
        "--package=tanks",
        "--features=webrtc",
        "--package=tickwright-cli",
        "--package=tickwright-rooms",
    ]))?;
    run(Command::new(NPM).args(["run", "test:games"]))?;
    if cfg!(target_os = "linux") {
        run(Command::new(NPM).args(["run", "test:rooms"]))?;
    }
    run(Command::new(NPM).args(["run", "test:playground"]))
}

fn api_docs(site: &Path) -> Result<()> {
    // Pages of other crates may be left from an earlier `cargo doc`.
    run(cargo("clean", &target()).args(["--doc", "--quiet"]))?;
    let mut doc = cargo("doc", &target());
    for entry in fs::read_dir(crate::root().join("crates"))? {
        let entry = entry?;
        if entry.path().join("src/lib.rs").exists() {
            doc.arg("--package").arg(entry.file_name());
        }
    }
    run(doc.args([
        "--lib",
        "--no-deps",
        "--features=tickwright-net/webrtc,tickwright/explorer,tickwright-window/debugger",
    ]))?;
    replace(&site.join("api"), &target().join("doc"))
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

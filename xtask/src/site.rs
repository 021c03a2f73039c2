//! Puts the web site together, and tests it.

use std::{fs, path::Path, process::Command};

use anyhow::Result;

use crate::chore::{NPM, cargo, replace, run, target};
use crate::{games, playground};

/// The features that add to the libraries' API.
const API_FEATURES: &str = "--features=tickwright/fs,tickwright/sleep,tickwright/explorer,\
    tickwright-canvas/ttf,tickwright-net/webrtc,tickwright-window/ogg,tickwright-window/net,tickwright-window/debugger";

const BEVY_FEATURES: &str = "--features=avian2d,avian3d,check,debugger,explorer,leafwing";

const LIBRARIES: [&str; 4] = ["tickwright", "tickwright-canvas", "tickwright-net", "tickwright-window"];

/// Builds every part.
pub(crate) fn build(site: &Path) -> Result<()> {
    // The manual links to what it finds in these.
    api_docs(site)?;
    playground::build(site)?;
    games::build(site, &[])?;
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
        "--package=shove",
        "--features=webrtc",
        "--package=tickwright-cli",
        "--package=tickwright-rooms",
    ]))?;
    run(Command::new(NPM).args(["run", "test:chromium"]))?;
    if cfg!(target_os = "linux") {
        run(Command::new(NPM).args(["run", "test:rooms"]))?;
    }
    Ok(())
}

pub(crate) fn api_docs(site: &Path) -> Result<()> {
    // Pages of other crates may be left from an earlier `cargo doc`.
    run(cargo("clean", &target()).args(["--doc", "--quiet"]))?;
    let packages = LIBRARIES.map(|name| format!("--package={name}"));
    run(cargo("doc", &target()).args(["--lib", "--no-deps", API_FEATURES]).args(packages))?;
    // It is in another workspace. With the same folder, rustdoc gives all crates one search index.
    run(cargo("doc", &target()).args([
        "--lib",
        "--no-deps",
        "--manifest-path=bevy/Cargo.toml",
        BEVY_FEATURES,
    ]))?;
    let api = site.join("api");
    replace(&api, &target().join("doc"))?;
    // Rustdoc's help and settings link to a front page that it does not write.
    fs::write(
        api.join("index.html"),
        r#"<!doctype html><meta http-equiv="refresh" content="0;URL=tickwright/index.html">"#,
    )?;
    mend_tracings_link(&api)
}

/// Every type's page quotes a trait of the `tracing` crate, with a link that works only in that crate's own docs.
fn mend_tracings_link(path: &Path) -> Result<()> {
    if path.is_dir() {
        return fs::read_dir(path)?.try_for_each(|entry| mend_tracings_link(&entry?.path()));
    }
    if path.extension().is_some_and(|extension| extension == "html") {
        let whole = "href=\"https://docs.rs/tracing/latest/tracing/dispatcher/index.html#";
        fs::write(path, fs::read_to_string(path)?.replace("href=\"dispatcher#", whole))?;
    }
    Ok(())
}

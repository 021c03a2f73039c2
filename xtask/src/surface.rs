//! Lists all that users may depend on, and compares it with the lists in `surface/`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::chore::{API_FEATURES, LIBRARIES, cargo, root, run, target};
use crate::commands::{self, Listing};

/// It is in another workspace.
const BEVY_PLUGIN: [&str; 3] =
    ["--manifest-path=compare/Cargo.toml", "--package=bevy_tickwright", "--features=check"];

/// With `update`, additions are written down. A line that has gone is an error either way.
pub(crate) fn check(update: bool) -> Result<()> {
    let mut listings = libraries()?;
    listings.extend(commands::listings()?);
    listings.push(("features", &features("Cargo.toml")? | &features("compare/Cargo.toml")?));
    let mut faults = Vec::new();
    for (name, now) in listings {
        let path = root().join("surface").join(name).with_extension("txt");
        let text = if path.exists() { fs::read_to_string(&path)? } else { String::new() };
        let promised: Listing = text.lines().map(str::to_owned).collect();
        let spellings: BTreeMap<_, _> = promised.iter().map(|line| (meaning(line), line)).collect();
        let now: Listing =
            now.iter().map(|line| spellings.get(&meaning(line)).map_or(line, |old| old).clone()).collect();
        faults.extend(promised.difference(&now).map(|line| format!("{name} has lost: {line}")));
        if update {
            fs::write(&path, promised.union(&now).map(|line| format!("{line}\n")).collect::<String>())?;
        } else {
            faults.extend(now.difference(&promised).map(|line| format!("{name} has gained: {line}")));
        }
    }
    ensure!(
        faults.is_empty(),
        "the public surface has changed:\n{}\nRestore what was lost. Promise what was gained with `--update`.",
        faults.join("\n")
    );
    println!("The public surface is as listed.");
    Ok(())
}

/// Rustdoc lists the bounds of `Send` and `Sync` in the order in which it meets them among private fields.
fn meaning(item: &str) -> (&str, BTreeSet<&str>) {
    let (head, bounds) = item.split_once(" where ").unwrap_or((item, ""));
    (head, bounds.split(", ").collect())
}

fn libraries() -> Result<Vec<(&'static str, Listing)>> {
    // Rustdoc's JSON is unstable, and the switch that allows it would rebuild the usual target folder.
    let folder = target().join("surface");
    let own = LIBRARIES.map(|name| format!("--package={name}"));
    let own: Vec<_> = own.iter().map(String::as_str).chain([API_FEATURES]).collect();
    for packages in [&own[..], &BEVY_PLUGIN] {
        let mut cargo = cargo("doc", &folder);
        cargo.args(["--quiet", "--no-deps", "--lib"]).args(packages).env("RUSTC_BOOTSTRAP", "1");
        run(cargo.env("RUSTDOCFLAGS", "-D warnings -Z unstable-options --output-format=json"))?;
    }

    let list = |name: &'static str| {
        let json = folder.join("doc").join(name.replace('-', "_")).with_extension("json");
        let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build();
        let items =
            api.with_context(|| format!("cannot read the API of {name}; the lists are made with Rust 1.95"))?;
        let items = items.items().map(ToString::to_string).filter(|item| is_promised(item));
        Ok((name, items.map(|item| without_foreign_modules(&item, &name.replace('-', "_"))).collect()))
    };
    LIBRARIES.into_iter().chain(["bevy_tickwright"]).map(list).collect()
}

fn features(manifest: &str) -> Result<Listing> {
    let mut cargo = Command::new("cargo");
    cargo.args(["metadata", "--no-deps", "--format-version=1", "--manifest-path", manifest]);
    let output = cargo.current_dir(root()).output()?;
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let mut listing = Listing::new();
    let packages = metadata["packages"].as_array().context("cargo lists no packages")?;
    for package in packages.iter().filter(|package| package["publish"].is_null()) {
        let (name, features) =
            (package["name"].as_str().unwrap_or_default(), package["features"].as_object());
        let promised =
            features.into_iter().flat_map(|all| all.keys()).filter(|feature| *feature != "internals");
        listing.extend(promised.map(|feature| format!("{name}/{feature}")));
    }
    Ok(listing)
}

/// Rustdoc names another crate's types by their private modules, which may move: `std::io::error::Error` becomes
/// `std::Error`.
fn without_foreign_modules(item: &str, own_crate: &str) -> String {
    let shorten = |piece: &str| {
        let is_module = |segment: &str| segment.starts_with(char::is_lowercase);
        match piece.split_once("::") {
            Some((first, rest)) if is_module(first) && first != own_crate => {
                let kept: Vec<_> = rest.split("::").skip_while(|segment| is_module(segment)).collect();
                format!("{first}::{}", kept.join("::"))
            }
            _ => piece.to_owned(),
        }
    };
    item.split_inclusive(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).map(shorten).collect()
}

/// Leaves out what a type lacks, and the marker traits that come and go with the compiler.
fn is_promised(item: &str) -> bool {
    let markers = [
        "marker::Freeze",
        "marker::Unpin",
        "marker::UnsafeUnpin",
        "UnwindSafe",
        "StructuralPartialEq",
        " !core::",
    ];
    !markers.iter().any(|marker| item.contains(marker))
}

//! The core's modules use each other in one direction only.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

/// A module may use those in earlier rows. An update takes a step, and a step is of a game.
const LAYERS: &[&[&str]] = &[
    &["error"],
    &["math", "progress", "random", "time", "state"],
    &["input", "pacing", "dev_link"],
    &["roster"],
    &["game", "step"],
    &["snapshot", "source", "frame"],
    &["stepper", "file"],
    &["trial"],
    &["timeline"],
    &["sim"],
    &["playback"],
    &["runner"],
    &["determinism", "explorer", "debugger", "judge", "regression", "report"],
    &["internals"],
];

/// The source under `path`, without comments.
fn code(path: &Path) -> String {
    let Ok(entries) = fs::read_dir(path) else {
        let text = fs::read_to_string(path).unwrap();
        return text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    };
    entries.map(|entry| code(&entry.unwrap().path())).collect()
}

/// The first name of each path that follows `prefix`, as in `A`, `b::C` and `{A, b::C}`.
fn names_after<'a>(code: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    let paths = code.split(prefix).skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list[..list.find('}').unwrap()].split(',').collect(),
        None => vec![rest],
    });
    let names = paths.filter_map(|path| path.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next());
    names.filter(|name| !name.is_empty())
}

#[test]
fn no_module_uses_one_of_its_own_layer_or_above() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (root, mut home_of) = (code(&source.join("lib.rs")), HashMap::new());
    for module in LAYERS.iter().copied().flatten() {
        let prefix = format!("pub use {module}::");
        home_of.extend(names_after(&root, &prefix).chain([*module]).map(|name| (name.to_owned(), *module)));
    }
    let layer = |module: &str| LAYERS.iter().position(|layer| layer.contains(&module)).expect(module);
    for path in fs::read_dir(&source).unwrap().map(|entry| entry.unwrap().path()) {
        let (user, code) = (path.file_stem().unwrap().to_str().unwrap(), code(&path));
        for used in names_after(&code, "crate::").map(|name| *home_of.get(name).expect(name)) {
            let is_pair = [user, used].iter().all(|module| ["game", "step"].contains(module));
            assert!(used == user || is_pair || layer(used) < layer(user), "{user} uses {used}");
        }
    }
}

//! The files that a game is built from. Their times are polled, which no editor's way of saving can get past.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::{DirEntry, WalkDir};

pub(super) struct Sources {
    /// Their Rust files and manifests count. What else a game writes there, such as a save, must not.
    folders: Vec<PathBuf>,
    /// `None` for a file that is gone.
    seen: BTreeMap<PathBuf, Option<SystemTime>>,
}

impl Sources {
    pub(super) fn new(folders: Vec<PathBuf>, workspace_manifest: PathBuf) -> Self {
        let mut sources = Self { folders, seen: BTreeMap::from([(workspace_manifest, None)]) };
        sources.have_changed();
        sources
    }

    /// Adds those in the list that cargo leaves beside a program. It has included files, and the crates nearby.
    pub(super) fn add_those_of(&mut self, program: &Path) {
        let list = fs::read_to_string(program.with_extension("d")).unwrap_or_default();
        let files = list.lines().next().and_then(|line| line.split_once(": ")).map_or("", |(_, files)| files);
        for file in files.replace("\\ ", "\0").split(' ').filter(|file| !file.is_empty()) {
            self.seen.entry(file.replace('\0', " ").into()).or_insert_with_key(|file| modified(file));
        }
    }

    /// Since the last call.
    pub(super) fn have_changed(&mut self) -> bool {
        for folder in &self.folders {
            let entries = WalkDir::new(folder).into_iter().filter_entry(is_watched).flatten();
            for entry in entries.filter(|entry| !entry.file_type().is_dir()) {
                self.seen.entry(entry.into_path()).or_default();
            }
        }
        let mut have_changed = false;
        for (file, seen) in &mut self.seen {
            let now = modified(file);
            have_changed |= std::mem::replace(seen, now) != now;
        }
        have_changed
    }
}

fn is_watched(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    if entry.depth() == 0 {
        true
    } else if entry.file_type().is_dir() {
        // Cargo marks its build folders so.
        !name.starts_with('.')
            && name != "target"
            && name != "node_modules"
            && !entry.path().join("CACHEDIR.TAG").exists()
    } else {
        !name.starts_with('.') && (name.ends_with(".rs") || name == "Cargo.toml")
    }
}

pub(super) fn modified(file: &Path) -> Option<SystemTime> {
    fs::metadata(file).and_then(|facts| facts.modified()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_or_an_included_file_counts_and_what_the_game_writes_does_not() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::create_dir(path("target")).unwrap();
        fs::write(path("my level.txt"), "").unwrap();
        let escaped = path("my level.txt").display().to_string().replace(' ', "\\ ");
        fs::write(path("target/game.d"), format!("target/game: {escaped}\n")).unwrap();
        let mut sources = Sources::new(vec![folder.path().into()], path("Cargo.toml"));
        sources.add_those_of(&path("target/game"));

        for (name, counts) in
            [("last.replay", false), ("target/out.rs", false), (".#main.rs", false), ("main.rs", true)]
        {
            fs::write(path(name), "").unwrap();
            assert_eq!(sources.have_changed(), counts, "{name}");
        }
        fs::remove_file(path("my level.txt")).unwrap();
        assert_eq!([sources.have_changed(), sources.have_changed()], [true, false]);
    }
}

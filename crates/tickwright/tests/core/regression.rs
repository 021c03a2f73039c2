//! A folder of replays and reports as a test.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use tickwright::{Sim, check_replays};

use crate::arena::record;
use crate::fixed;
use crate::reports::{FAULTY, Sevens, crash_after};

const MENDED: Sevens = Sevens { is_fixed: true, gain: 1 };
const CHANGED: Sevens = Sevens { is_fixed: true, gain: 2 };
const FOLDER: &str = "TICKWRIGHT_TEST_FOLDER";

fn failure(game: Sevens, folder: &Path) -> String {
    check_replays(game, folder).unwrap_err().to_string()
}

/// The variable that accepts a change is for a whole process.
#[test]
#[ignore = "the test below runs it"]
fn accepting() {
    let Some(folder) = env::var_os(FOLDER) else { return };
    assert!(failure(Sevens { gain: 2, ..FAULTY }, folder.as_ref()).contains("step 103 panics: three sevens"));
    check_replays(CHANGED, folder).unwrap();
}

#[test]
fn a_report_fails_until_it_is_fixed_and_a_change_until_it_is_accepted() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    assert!(failure(MENDED, folder).ends_with("holds no .replay or .save file"));
    assert!(failure(MENDED, &folder.join("missing")).starts_with("cannot read"));

    let mut sim = Sim::new(MENDED, (0, 0));
    fs::create_dir(folder.join("from players")).unwrap();
    fs::write(folder.join("from players/Crash.REPLAY"), crash_after(100, fixed(60))).unwrap();
    fs::write(folder.join("run.replay"), record(&mut sim, |sim| _ = sim.step(&[5]))).unwrap();
    fs::write(folder.join("old.save"), sim.save().unwrap()).unwrap();
    fs::write(folder.join("notes.txt"), "").unwrap();
    let told = failure(FAULTY, folder);
    assert!(
        told.contains("Crash.REPLAY: step 103 panics: three sevens") && !told.contains("run.replay"),
        "{told}"
    );
    check_replays(MENDED, folder).unwrap();

    assert_eq!(failure(CHANGED, folder).matches("run the test once with TICKWRIGHT_ACCEPT=1").count(), 2);
    let mut child = Command::new(env::current_exe().unwrap());
    child.args(["--ignored", "regression::accepting"]).env("TICKWRIGHT_ACCEPT", "1").env(FOLDER, folder);
    let output = child.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    check_replays(CHANGED, folder).unwrap();
    assert!(failure(MENDED, folder).contains("run.replay: the world differs"));
    assert!(failure(Sevens { gain: 2, ..FAULTY }, folder).contains("step 103 panics"));

    fs::write(folder.join("old.save"), "not a save").unwrap();
    assert!(failure(CHANGED, folder).contains("old.save: the file is not a tickwright save"));
}

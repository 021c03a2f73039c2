//! A folder of replays, reports and saves as a test.

use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use crate::file::{FileKind, GameFile, write_atomically};
use crate::playback::Cursor;
use crate::stepper::Stepper;
use crate::trial::message_of;
use crate::{Error, ErrorKind, Result, Storable};

const ACCEPT: &str = "TICKWRIGHT_ACCEPT";

/// For a test: plays every `.replay` in a folder and its subfolders, and loads every `.save`. It fails, naming each file,
/// if one panics, ends in a world that [`validate`](crate::Game::validate) refuses, or no longer plays as recorded.
///
/// So a bug report fails until its panic is fixed. When you mean a change, run the test once with the environment
/// variable `TICKWRIGHT_ACCEPT=1`. That records the replays that differ anew, from the same inputs. A panic is never accepted.
///
/// ```no_run
/// # struct Hopper;
/// # impl tickwright::Game for Hopper {
/// #     type World = u32; type Input = (); type Effect = ();
/// #     fn update(&self, _: &mut u32, _: &mut tickwright::Step<Self>) {}
/// # }
/// tickwright::check_replays(Hopper, "tests/replays")?;
/// # Ok::<(), tickwright::Error>(())
/// ```
pub fn check_replays<G: Storable>(mut game: G, folder: impl AsRef<Path>) -> Result<()> {
    let folder = folder.as_ref();
    let accepts = std::env::var_os(ACCEPT).is_some_and(|value| !value.is_empty() && value != "0");
    let mut paths = Vec::new();
    list(folder, &mut paths)
        .map_err(|error| Error::from(error).after(format_args!("cannot read {}", folder.display())))?;
    if paths.is_empty() {
        return Err(Error::invalid(format!("{} holds no .replay or .save file", folder.display())));
    }
    paths.sort();
    let mut failures = String::new();
    for path in &paths {
        let outcome = match open(&game, path) {
            Ok(Some((file, start))) => {
                let mut stepper = Stepper::new(game, start, file.timestep());
                let outcome = check(&mut stepper, file, accepts.then_some(path));
                game = stepper.game;
                outcome.map_err(|error| error.after(path.display()))
            }
            opened => opened.map(drop),
        };
        if let Err(error) = outcome {
            write!(failures, "\n{error}").ok();
        }
    }
    if failures.is_empty() {
        Ok(())
    } else {
        Err(Error::new(ErrorKind::Diverged, format!("these files fail:{failures}\n")))
    }
}

fn list(folder: &Path, paths: &mut Vec<PathBuf>) -> std::io::Result<()> {
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        let extension = path.extension().unwrap_or_default();
        if entry.file_type()?.is_dir() {
            list(&path, paths)?;
        } else if extension.eq_ignore_ascii_case("replay") || extension.eq_ignore_ascii_case("save") {
            paths.push(path);
        }
    }
    Ok(())
}

/// A replay and its start. For a save, loading is the whole test.
fn open<G: Storable>(game: &G, path: &Path) -> Result<Option<(GameFile, crate::Snapshot<G>)>> {
    let file = GameFile::open(path)?;
    if let Some(damage) = file.fault().filter(|fault| fault.kind() != ErrorKind::CutShort) {
        return Err(damage.clone());
    }
    let load = || {
        if file.kind() == FileKind::Save {
            return file.saved_snapshot(game).map(|_| None);
        }
        file.expect_any_replay_of(game)?;
        file.expect_readable(game)?;
        file.load(game, file.tape.start()).map(Some)
    };
    let start = load().map_err(|error| error.after(path.display()))?;
    Ok(start.map(|start| (file, start)))
}

/// If the replay differs, it is recorded anew at `accepted`.
fn check<G: Storable>(stepper: &mut Stepper<G>, file: GameFile, accepted: Option<&PathBuf>) -> Result<()> {
    let game = &stepper.game;
    let is_outdated =
        (file.rules_version(), file.schema_version()) != (game.rules_version(), game.schema_version());
    // Such a report never played as recorded.
    let is_inexact = file.report().is_some_and(|report| report.reproduces == Some(false));
    let mut cursor = Cursor::new(file);
    cursor.ignores_checksums = is_outdated || is_inexact;
    let difference = match catching(stepper, |stepper| cursor.play_all(stepper)) {
        Ok(()) if is_outdated => "it is of another rules or schema version".to_owned(),
        Ok(()) => return validate(stepper),
        Err(error) if error.kind() == ErrorKind::Diverged => error.to_string(),
        Err(error) => return Err(error),
    };
    let Some(path) = accepted else {
        return Err(Error::invalid(format!(
            "{difference}. If you mean that, run the test once with {ACCEPT}=1"
        )));
    };
    cursor.ignores_checksums = true;
    let replay = catching(stepper, |stepper| cursor.start(stepper).and_then(|()| cursor.rewrite(stepper)))?;
    validate(stepper)?;
    write_atomically(path, &replay)
}

fn validate<G: Storable>(stepper: &Stepper<G>) -> Result<()> {
    stepper
        .game
        .validate(&stepper.state.world)
        .map_err(|error| error.after("`validate` refuses its last world"))
}

fn catching<G: Storable, T>(
    stepper: &mut Stepper<G>,
    play: impl FnOnce(&mut Stepper<G>) -> Result<T>,
) -> Result<T> {
    catch_unwind(AssertUnwindSafe(|| play(stepper))).unwrap_or_else(|panic| {
        Err(Error::invalid(format!("step {} panics: {}", stepper.state.steps + 1, message_of(&*panic))))
    })
}

//! A named place in storage for one save. A save that the game refuses is never written over or removed.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tickwright::file::GameFile;
use tickwright::internals::REPORT_NAMES;
use tickwright::{Runner, Snapshot, Storable};

use super::LastReplay;
use crate::{Error, ErrorKind, Storage};

/// The most play that a killed process loses.
const AUTOSAVE_PERIOD: Duration = Duration::from_secs(20);
/// How many names a slot has for its save, and for the saves from before a migration.
const PLACES: usize = 9;
const BACKUPS: usize = 3;

/// A quick save, an autosave or one of a game's slots.
///
/// A save that this build of the game refuses, as it does one from a newer build, stays where it is. The slot then
/// uses `NAME.2`, or the next such name. Each build takes the first of them that it can load, so the refused save
/// comes back with a build that can read it.
///
/// A save of an older schema is copied to `NAME.old` when it is first used. If the new build is withdrawn, the older
/// one goes on from there.
#[derive(Clone, Debug)]
pub struct SaveSlot {
    storage: Storage,
    name: String,
    /// The number of the place that was last loaded or saved.
    in_use: Arc<AtomicUsize>,
    unsaved_for: Duration,
}

/// What a slot holds for one build of a game.
pub(super) struct Contents<G: Storable> {
    /// The name to write to. `None` if every name holds a refused save.
    pub(super) place: Option<String>,
    pub(super) save: Option<Save<G>>,
    /// Why the first save was refused, unless the game has a later one of its own.
    pub(super) refusal: Option<Error>,
}

pub(super) struct Save<G: Storable> {
    pub(super) bytes: Vec<u8>,
    pub(super) snapshot: Snapshot<G>,
    pub(super) is_migrated: bool,
}

impl SaveSlot {
    /// The blob of this name, such as `quick.save`.
    pub fn new(storage: &Storage, name: impl Into<String>) -> Self {
        Self {
            storage: storage.clone(),
            name: name.into(),
            in_use: Arc::default(),
            unsaved_for: Duration::ZERO,
        }
    }

    /// Saves the game as it stands. On an error the former save stays. If the storage is full, the shell's replays
    /// are removed to make room.
    pub fn save<G: Storable>(&self, runner: &Runner<G>) -> Result<(), Error> {
        let save = runner.sim().save().map_err(not_saved)?;
        self.replace(&self.contents(runner.sim().game()), &save)
    }

    /// Returns whether there was a save to load. If it is refused, the game goes on as it was.
    pub fn load<G: Storable>(&self, runner: &mut Runner<G>) -> Result<bool, Error> {
        let Some(snapshot) = self.peek(runner.sim().game())? else { return Ok(false) };
        runner.restore(&snapshot);
        Ok(true)
    }

    /// The moment that [`load`](Self::load) would go to.
    pub fn peek<G: Storable>(&self, game: &G) -> Result<Option<Snapshot<G>>, Error> {
        match self.contents(game) {
            Contents { save: None, refusal: Some(refusal), .. } => Err(refusal),
            Contents { save, .. } => Ok(save.map(|save| save.snapshot)),
        }
    }

    /// Whether it holds anything.
    pub fn exists(&self) -> bool {
        self.places().any(|name| matches!(self.storage.read(&name), Ok(Some(_))))
    }

    /// Removes the save that was last loaded or saved, or else the first one. It leaves one that was refused.
    pub fn remove(&self) -> Result<(), Error> {
        match self.places().nth(self.in_use.load(Ordering::Relaxed)) {
            Some(name) => self.storage.remove(&name),
            None => Ok(()),
        }
    }

    /// For an autosave: lets `elapsed` of play pass, and returns true every 20 seconds.
    pub fn is_due(&mut self, elapsed: Duration) -> bool {
        self.unsaved_for = self.unsaved_for.saturating_add(elapsed);
        let is_due = self.unsaved_for >= AUTOSAVE_PERIOD;
        if is_due {
            self.unsaved_for = Duration::ZERO;
        }
        is_due
    }

    pub(super) fn contents<G: Storable>(&self, game: &G) -> Contents<G> {
        let mut first_free = None;
        let mut refusal = None;
        for (number, name) in self.places().enumerate() {
            match self.open(&name, game) {
                Ok(Some(save)) => {
                    self.in_use.store(number, Ordering::Relaxed);
                    // A failure shows when the save is about to be replaced.
                    self.back_up(&save).ok();
                    return Contents { place: Some(name), save: Some(save), refusal: None };
                }
                Ok(None) => first_free = first_free.or(Some(number)),
                // A name that is too long for a suffix has only its first place.
                Err(_) if !Storage::is_name(&name) && number > 0 => break,
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        let number = first_free.unwrap_or(PLACES);
        self.in_use.store(number, Ordering::Relaxed);
        let place = self.places().nth(number);
        let save =
            place.as_ref().filter(|_| refusal.is_some()).and_then(|place| self.restore_backup(place, game));
        Contents { place, save, refusal }
    }

    /// Moves the newest backup that the game can load to a free place.
    fn restore_backup<G: Storable>(&self, place: &str, game: &G) -> Option<Save<G>> {
        self.backups().iter().find_map(|name| {
            let save = self.open(name, game).ok().flatten()?;
            self.storage.write(place, &save.bytes).and_then(|()| self.storage.remove(name)).ok();
            Some(save)
        })
    }

    /// Writes a save in place of what the slot has just been found to hold.
    pub(super) fn replace<G: Storable>(&self, former: &Contents<G>, save: &[u8]) -> Result<(), Error> {
        let Some(place) = &former.place else {
            return Err(not_saved(former.refusal.as_ref().map(Error::to_string).unwrap_or_default()));
        };
        let write = || {
            if let Some(save) = &former.save {
                self.back_up(save)?;
            }
            self.storage.write(place, save)
        };
        write().or_else(|error| self.write_in_place_of_replays(place, write).ok_or(error)).map_err(not_saved)
    }

    /// Makes a save the first, and keeps the others behind it.
    pub(super) fn push_front(&self, save: &[u8]) -> Result<(), Error> {
        let places: Vec<String> = self.places().collect();
        if self.storage.read(&places[PLACES - 1])?.is_some() {
            return Err(Error::file("make room for", &self.name, "all of its names are taken"));
        }
        self.storage.push_front(&places, save, |_| false)
    }

    pub(super) fn open<G: Storable>(&self, name: &str, game: &G) -> Result<Option<Save<G>>, Error> {
        let Some(bytes) = self.storage.read(name)? else { return Ok(None) };
        let refused = |cause| Error::file("load", name, cause);
        let file = GameFile::from_bytes(&bytes).map_err(refused)?;
        let snapshot = file.saved_snapshot(game).map_err(refused)?;
        Ok(Some(Save { bytes, snapshot, is_migrated: file.schema_version() < game.schema_version() }))
    }

    /// A migration may be faulty without failing, and the older build cannot read its result.
    fn back_up<G: Storable>(&self, save: &Save<G>) -> Result<(), Error> {
        if save.is_migrated {
            self.storage.push_front(&self.backups(), &save.bytes, |_| false)
        } else {
            Ok(())
        }
    }

    /// A save matters more than a replay. If removing them all does not help, they are put back.
    fn write_in_place_of_replays(&self, place: &str, write: impl Fn() -> Result<(), Error>) -> Option<()> {
        let own = replay_name(place);
        let mut removed = Vec::new();
        let of_bugs = LastReplay::CRASH_NAMES.into_iter().rev().chain(REPORT_NAMES.into_iter().rev());
        for name in [LastReplay::NAME, &own].into_iter().chain(of_bugs) {
            let Ok(Some(replay)) = self.storage.read(name) else { continue };
            if self.storage.remove(name).is_ok() {
                removed.push((name, replay));
                if write().is_ok() {
                    return Some(());
                }
            }
        }
        for (name, replay) in removed {
            self.storage.write(name, &replay).ok();
        }
        None
    }

    fn places(&self) -> impl Iterator<Item = String> {
        numbered(self.name.clone(), PLACES)
    }

    fn backups(&self) -> Vec<String> {
        numbered(format!("{}.old", self.name), BACKUPS).collect()
    }
}

/// `name`, `name.2`, and so on.
pub(super) fn numbered(name: String, count: usize) -> impl Iterator<Item = String> {
    (1..=count).map(move |number| if number == 1 { name.clone() } else { format!("{name}.{number}") })
}

/// The name of the replay that leads up to an autosave.
pub(super) fn replay_name(place: &str) -> String {
    match place.rsplit_once(".save") {
        Some((before, after)) => format!("{before}.replay{after}"),
        None => format!("{place}.replay"),
    }
}

pub(super) fn not_saved(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::File, format!("the game was not saved: {cause}"))
}

//! Keeps a game's save and its replay, so that no launch, patch or second window loses progress.

mod background;

use std::thread::JoinHandle;

use tickwright::{Checksum, Event, Runner, Snapshot, Storable};

use self::background::{Job, Outcome};
use super::save_slot::{Contents, not_saved, numbered, replay_name};
use super::{LastReplay, Notices, SaveSlot};
use crate::{Error, Host, Storage};

const SAVE: &str = "auto.save";
const FINISHED: &str = "finished.save";
/// Holds a number that each window raises when the player turns to it.
const TURN: &str = "auto.turn";
/// For the saves that lost to another window's.
const DISPLACED: &str = "displaced.save";
const MOST_DISPLACED: usize = 3;
/// Where the first release moved a save that it refused.
const REFUSED: &str = "refused.save";

/// Saves a game every 20 seconds and whenever the window loses focus, and records it beside any recording of the
/// game's own.
///
/// - It saves to a [`SaveSlot`], which never loses a save that is refused.
/// - On a desktop, the save of every 20 seconds is read back and written by another thread. Any other save, and a drop,
///   wait for that.
/// - Of two windows, the one that the player used last is saved. The other one goes on from that save when the
///   player comes back to it.
/// - The replay is written after the save, and keeps to 4 MiB, or 512 KiB in a browser, by losing its oldest part.
/// - If a panic unwinds, it keeps the replay and not the world, which is half updated. For that replay to end with
///   the step that panicked, the runner must be dropped first: declare it first in your struct.
///
/// Under `tickwright dev` it keeps to a temporary folder, so the real save is neither loaded nor replaced.
///
/// [`Play::autosave`](crate::Play::autosave) adds one. In an app of your own, [`resume`](Self::resume) or
/// [`begin`](Self::begin) a game, call [`update`](Self::update) after each of its frames, and [`save`](Self::save)
/// on exit.
#[derive(Debug)]
pub struct Autosave {
    storage: Storage,
    prefix: String,
    slot: SaveSlot,
    replay: LastReplay,
    joins_replays: bool,
    /// Of the save that this window last loaded or wrote.
    known_save: Option<Checksum>,
    /// The turn that this window last took, or found when it began.
    known_turn: u64,
    /// Whether the player has pressed anything since the window last lost focus.
    is_in_use: bool,
    /// Whether another window has saved since this one did, so that this one does not.
    is_behind: bool,
    was_visible: bool,
    /// The step at which the game began, until it is first saved.
    began_at: Option<u64>,
    /// Where the known save is, if the next can simply take its place.
    place: Option<String>,
    background: Option<JoinHandle<Outcome>>,
    is_background_possible: bool,
}

impl Autosave {
    /// One that keeps `auto.save` in `storage`.
    pub fn new(storage: &Storage) -> Self {
        Self::named(storage, "")
    }

    /// One of several in the same storage. The names of its saves begin with `prefix`.
    pub fn named(storage: &Storage, prefix: &str) -> Self {
        let storage = &storage.unless_live_editing();
        Self {
            storage: storage.clone(),
            prefix: prefix.into(),
            slot: SaveSlot::new(storage, format!("{prefix}{SAVE}")),
            replay: LastReplay::default(),
            joins_replays: false,
            known_save: None,
            known_turn: 0,
            is_in_use: false,
            is_behind: false,
            was_visible: true,
            began_at: None,
            place: None,
            background: None,
            is_background_possible: true,
        }
    }

    /// Keeps the replay beside the save, as `auto.replay`, so that a game which is resumed has one replay from its
    /// start. Without this, the replay begins where the game was resumed.
    #[must_use]
    pub fn with_joined_replays(mut self) -> Self {
        self.joins_replays = true;
        self
    }

    /// The game's replay. It is written as `last.replay` once you [keep](LastReplay::keep_in) it.
    pub fn replay(&self) -> &LastReplay {
        &self.replay
    }

    /// The moment that [`resume`](Self::resume) would go to.
    pub fn peek<G: Storable>(&self, game: &G) -> Result<Option<Snapshot<G>>, Error> {
        self.slot.peek(game)
    }

    /// Goes on from the save, records from there, and returns whether there was one. If it is refused, the game stays
    /// as it was. A save that would [quit again by itself](Runner::save_to_resume) is finished, and counts as none.
    pub fn resume<G: Storable>(
        &mut self,
        runner: &mut Runner<G>,
        notices: &mut Notices,
    ) -> Result<bool, Error> {
        self.wait_for_background();
        notices.check(self.take_up_refused(runner.sim().game()));
        let contents = self.slot.contents(runner.sim().game());
        let Some(save) = &contents.save else { return contents.refusal.map_or(Ok(false), Err) };
        if let Some(refusal) = &contents.refusal {
            notices.warn(format_args!("this game goes on from an older save: {refusal}. That save is kept"));
        }
        let before = runner.sim().snapshot().clone();
        runner.restore(&save.snapshot);
        if let Ok(None) = runner.save_to_resume() {
            runner.restore(&before);
            return self.remove(&contents, &save.bytes).map(|()| false);
        }
        notices.check(self.replay.stop(runner));
        self.follow(&contents, runner, notices);
        Ok(true)
    }

    /// Starts to keep a new game from this moment. Its first save replaces that of any unfinished one.
    pub fn begin<G: Storable>(&mut self, runner: &mut Runner<G>, notices: &mut Notices) {
        self.wait_for_background();
        notices.check(self.replay.stop(runner));
        self.note_stored(&self.slot.contents(runner.sim().game()));
        self.began_at = Some(runner.sim().steps());
        notices.check(self.replay.restart(runner, Vec::new()));
    }

    /// Saves if it is time to, and follows another window if the player comes back from one.
    pub fn update<G: Storable>(&mut self, runner: &mut Runner<G>, host: &Host, notices: &mut Notices) {
        let was_visible = std::mem::replace(&mut self.was_visible, host.is_visible());
        let is_turned_to = !self.is_in_use && host.controls().events().iter().any(is_press);
        if is_turned_to || (host.is_visible() && !was_visible) {
            self.catch_up(runner, notices);
        }
        if is_turned_to {
            self.take_turn();
        }
        let is_due = !host.lost_focus() && host.is_visible() && self.slot.is_due(host.elapsed());
        if host.lost_focus() || (is_due && !self.save_in_background(runner)) {
            self.save(runner, notices);
        }
        if self.background.as_ref().is_some_and(|thread| host.is_headless || thread.is_finished())
            && !self.wait_for_background()
        {
            self.save(runner, notices);
        }
        self.is_in_use &= !host.lost_focus();
        notices.check(self.replay.keep_short(runner));
        notices.check(self.replay.check());
    }

    /// Saves now, unless no step has run. A game that has quit is saved [where it can go on](Runner::save_to_resume),
    /// or else [finished](Self::finish).
    pub fn save<G: Storable>(&mut self, runner: &mut Runner<G>, notices: &mut Notices) {
        self.wait_for_background();
        if self.began_at == Some(runner.sim().steps()) {
            return;
        }
        self.began_at = None;
        match runner.save_to_resume() {
            Ok(Some(save)) => {
                notices.check(self.write(&save, runner));
            }
            Ok(None) if runner.has_quit() => self.finish(runner, notices),
            // The player may yet turn it round.
            Ok(None) => {}
            Err(cause) => notices.warn(not_saved(cause)),
        }
        self.store_replay(runner, notices);
    }

    /// Makes the next launch a new game, and keeps this one as `finished.save`.
    pub fn finish<G: Storable>(&mut self, runner: &mut Runner<G>, notices: &mut Notices) {
        self.wait_for_background();
        let contents = self.slot.contents(runner.sim().game());
        if self.may_replace(&contents) {
            let save = runner.sim().save().map_err(not_saved);
            notices.check(save.and_then(|save| self.remove(&contents, &save)));
        }
    }

    /// Writes `last.replay` as a whole file, if the replay is kept. [`save`](Self::save) does so too.
    pub fn store_replay<G: Storable>(&self, runner: &mut Runner<G>, notices: &mut Notices) {
        notices.check(self.replay.store_whole(runner));
        notices.check(self.replay.check());
    }

    /// Ends the recording, as when the player goes back to a title screen.
    pub fn end<G: Storable>(&mut self, runner: &mut Runner<G>, notices: &mut Notices) {
        notices.check(self.replay.stop(runner));
        notices.check(self.replay.check());
    }

    /// Returns whether it could begin.
    fn save_in_background<G: Storable>(&mut self, runner: &mut Runner<G>) -> bool {
        if self.background.is_some() {
            // The disk has not finished with the last save, and the next must not overtake it.
            return true;
        }
        // A recording begins only on a world that `validate` accepts once it is loaded, which the thread cannot ask.
        let is_usual = self.is_background_possible && !self.is_behind && !self.replay.is_empty();
        if cfg!(target_arch = "wasm32") || !is_usual || self.began_at == Some(runner.sim().steps()) {
            return false;
        }
        let (Some(place), Ok(replay)) =
            (self.place.clone(), self.joins_replays.then(|| self.replay.whole(runner)).transpose())
        else {
            return false;
        };
        let Some(save) = runner.begin_save() else { return false };
        let storage = self.storage.clone();
        let known_turn = (self.name(TURN), self.known_turn);
        self.began_at = None;
        self.background =
            Job { storage, place, save, replay, known_save: self.known_save, known_turn }.start();
        self.background.is_some()
    }

    /// Returns false if that save has failed.
    fn wait_for_background(&mut self) -> bool {
        let Some(thread) = self.background.take().filter(|_| !cfg!(target_arch = "wasm32")) else {
            return true;
        };
        match thread.join().unwrap_or(Outcome::NotExact) {
            Outcome::Saved(checksum, is_whole) => {
                self.known_save = Some(checksum);
                is_whole
            }
            Outcome::NotExact => {
                self.is_background_possible = false;
                false
            }
            Outcome::NotSaved => false,
        }
    }

    fn write<G: Storable>(&mut self, save: &[u8], runner: &mut Runner<G>) -> Result<(), Error> {
        let checksum = Checksum::of(save).ok();
        let contents = self.slot.contents(runner.sim().game());
        if !self.may_replace(&contents) {
            return self.fall_behind(save, checksum);
        }
        self.set_behind(false);
        if checksum == self.known_save && checksum == checksum_of(&contents) {
            return Ok(());
        }
        if let Some(other) = contents.save.as_ref().filter(|_| !self.is_known(&contents)) {
            self.keep_displaced(&other.bytes)?;
        }
        self.slot.replace(&contents, save)?;
        self.known_save = checksum;
        self.place.clone_from(&contents.place);
        match contents.place.filter(|_| self.joins_replays && !self.replay.is_empty()) {
            Some(place) => self.storage.write(&replay_name(&place), &self.replay.whole(runner)?),
            None => Ok(()),
        }
    }

    fn remove<G: Storable>(&mut self, contents: &Contents<G>, last_save: &[u8]) -> Result<(), Error> {
        self.storage.write(&self.name(FINISHED), last_save)?;
        self.known_save = None;
        let Some(place) = &contents.place else { return Ok(()) };
        self.storage.remove(place)?;
        self.storage.remove(&replay_name(place))
    }

    fn take_up_refused<G: Storable>(&self, game: &G) -> Result<(), Error> {
        let name = self.name(REFUSED);
        let Ok(Some(save)) = self.slot.open(&name, game) else { return Ok(()) };
        self.slot.push_front(&save.bytes)?;
        self.storage.remove(&name)
    }

    fn name(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }
}

/// Other windows.
impl Autosave {
    fn may_replace<G: Storable>(&self, contents: &Contents<G>) -> bool {
        let has_turn = self.stored_turn() == self.known_turn;
        let is_known = self.is_known(contents);
        // A window that runs on by itself must not race the one that is being played.
        if self.is_in_use { has_turn || is_known } else { has_turn && is_known }
    }

    /// Whether the slot holds no save that this window has not seen.
    fn is_known<G: Storable>(&self, contents: &Contents<G>) -> bool {
        contents.save.is_none() || checksum_of(contents) == self.known_save
    }

    /// Keeps what this window has played since its last save. From then on it only runs on by itself.
    fn fall_behind(&mut self, save: &[u8], checksum: Option<Checksum>) -> Result<(), Error> {
        let has_news = !self.is_behind && checksum != self.known_save;
        self.is_in_use = false;
        self.set_behind(true);
        if !has_news {
            return Ok(());
        }
        self.keep_displaced(save)?;
        let place = self.storage.path(&self.name(DISPLACED));
        Err(not_saved(format_args!(
            "another window is further on. This one's game is in {}",
            place.display()
        )))
    }

    fn keep_displaced(&self, save: &[u8]) -> Result<(), Error> {
        let names: Vec<String> = numbered(self.name(DISPLACED), MOST_DISPLACED).collect();
        self.storage.push_front(&names, save, |_| false).map_err(not_saved)
    }

    /// Goes on from another window's save, if there is one.
    fn catch_up<G: Storable>(&mut self, runner: &mut Runner<G>, notices: &mut Notices) {
        self.wait_for_background();
        let contents = self.slot.contents(runner.sim().game());
        if let Some(save) = contents.save.as_ref().filter(|_| !self.is_known(&contents)) {
            runner.restore(&save.snapshot);
            self.follow(&contents, runner, notices);
            notices.say("CONTINUED FROM ANOTHER WINDOW");
        }
    }

    /// The runner has just gone to the slot's save.
    fn follow<G: Storable>(&mut self, contents: &Contents<G>, runner: &mut Runner<G>, notices: &mut Notices) {
        // The end of a recording that is behind must not reach the storage.
        self.replay.hold_back(true);
        self.began_at = Some(runner.sim().steps());
        let place = contents.place.as_ref().filter(|_| self.joins_replays);
        let earlier = place.and_then(|place| self.storage.read(&replay_name(place)).ok().flatten());
        notices.check(self.replay.restart(runner, earlier.unwrap_or_default()));
        self.note_stored(contents);
    }

    fn note_stored<G: Storable>(&mut self, contents: &Contents<G>) {
        self.known_save = checksum_of(contents);
        // A migrated save must be backed up before it is replaced.
        self.place =
            contents.place.clone().filter(|_| !contents.save.as_ref().is_some_and(|save| save.is_migrated));
        self.known_turn = self.stored_turn();
        self.is_in_use = false;
        self.set_behind(false);
    }

    fn take_turn(&mut self) {
        // If this fails, so will the save, and that is reported.
        self.storage.write(&self.name(TURN), self.stored_turn().wrapping_add(1).to_string().as_bytes()).ok();
        self.known_turn = self.stored_turn();
        self.is_in_use = true;
        self.set_behind(false);
    }

    fn set_behind(&mut self, is_behind: bool) {
        self.is_behind = is_behind;
        self.replay.hold_back(is_behind);
    }

    fn stored_turn(&self) -> u64 {
        stored_turn(&self.storage, &self.name(TURN))
    }
}

fn stored_turn(storage: &Storage, name: &str) -> u64 {
    let text = storage.read(name).ok().flatten().unwrap_or_default();
    String::from_utf8_lossy(&text).parse().unwrap_or(0)
}

impl Drop for Autosave {
    fn drop(&mut self) {
        self.wait_for_background();
        if std::thread::panicking() {
            // The panic is the failure to report.
            self.replay.store_crash(&self.storage).ok();
        }
    }
}

fn checksum_of<G: Storable>(contents: &Contents<G>) -> Option<Checksum> {
    Checksum::of(&contents.save.as_ref()?.bytes[..]).ok()
}

fn is_press(event: &Event) -> bool {
    match *event {
        Event::Key(_, is_down) | Event::Mouse(_, is_down) | Event::Gamepad(_, _, is_down) => is_down,
        Event::Touch { zones, .. } => zones != 0,
        Event::Stick(_, _, [x, y]) => x.hypot(y) > 0.5,
        _ => false,
    }
}

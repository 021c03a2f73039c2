//! Where an open run is kept from one build to the next. A bookmark says that there is one.
//!
//! Each window that has the debugger open stores a run of its own. A launch returns to the one that was written last.

use tickwright::file::GameFile;
use tickwright::internals::debugger::{Bookmark, Model, Written};
use tickwright::{Checksum, Runner, Storable, Stored};

use crate::storage::plain_name;
use crate::{Error, Storage};

const MOST_RUNS: u8 = 4;

pub(super) struct StoredRun {
    storage: Storage,
    game: String,
    /// From 1.
    number: u8,
    /// Of the replay that this window has left there or taken from there.
    own_replay: Option<Checksum>,
    /// Of the replay file that the run came from.
    origin: u64,
    /// Whether the run came from here.
    is_resumed: bool,
    has_run: bool,
    bookmark: Option<Bookmark>,
}

impl StoredRun {
    pub(super) fn new(storage: &Storage, game: &str) -> Self {
        let (storage, game) = (storage.clone(), plain_name(game));
        Self {
            storage,
            game,
            number: 1,
            own_replay: None,
            origin: 0,
            is_resumed: false,
            has_run: false,
            bookmark: None,
        }
    }

    pub(super) fn is_of(&self, game: &str) -> bool {
        self.game == plain_name(game)
    }

    pub(super) fn with_origin(self, origin: Checksum) -> Self {
        Self { origin: origin.to_u64(), ..self }
    }

    fn name(&self, kind: &str) -> String {
        self.name_on(self.number, kind)
    }

    fn name_on(&self, number: u8, kind: &str) -> String {
        match number {
            1 => format!("{}-debugger.{kind}", self.game),
            _ => format!("{}-debugger-{number}.{kind}", self.game),
        }
    }

    fn is_taken(&self, number: u8) -> bool {
        matches!(self.storage.read(&self.name_on(number, "bookmark")), Ok(Some(_)))
    }

    /// Whether the storage holds this window's run, which another window may have removed or replaced.
    fn is_own(&self) -> bool {
        let replay = self.storage.read(&self.name("replay")).ok().flatten();
        self.own_replay.is_some() && replay.and_then(|replay| Checksum::of(&replay).ok()) == self.own_replay
    }

    fn latest(&self) -> Option<u8> {
        self.storage.read(&self.name_on(1, "latest")).ok()??.first().copied()
    }

    /// The run that was left open, if there is one, and if it has the `origin` that is asked for.
    pub(super) fn load<G: Storable>(
        &mut self,
        runner: &mut Runner<G>,
        origin: Option<Checksum>,
    ) -> Result<Option<Model<G>>, Error> {
        let mut numbers = self.latest().into_iter().chain(1..=MOST_RUNS);
        self.number = numbers.find(|number| self.is_taken(*number)).unwrap_or(1);
        let Some(bookmark) = self.storage.read(&self.name("bookmark"))? else { return Ok(None) };
        let replay = self.storage.read(&self.name("replay"))?;
        let trail = self.storage.read(&self.name("trail"))?;
        let replay = replay.unwrap_or_default();
        let place = self.storage.path(&self.name("replay"));
        // A run that is not returned to is replaced by the next, as it would be in its own window.
        self.own_replay = Checksum::of(&replay).ok();
        let read = || -> tickwright::Result<_> {
            let bookmark: Bookmark = Stored::from_bytes(&bookmark)?.read()?;
            if origin.is_some_and(|origin| origin.to_u64() != bookmark.origin) {
                return Ok(None);
            }
            let trail = trail.and_then(|trail| Written::checked_trail(&replay, &trail));
            let mut model = Model::of_replay(runner, GameFile::from_bytes(&replay)?, trail)?;
            self.origin = bookmark.origin;
            self.is_resumed = true;
            model.return_to(runner.sim().game(), bookmark);
            Ok(Some(model))
        };
        read().map_err(|cause| Error::file("return to", place.display(), cause))
    }

    /// Stores whatever has changed. A failure is reported once.
    pub(super) fn keep<G: Storable>(&mut self, model: &Model<G>) -> Result<(), Error> {
        // The next build may not panic there, and will want the rest.
        if self.is_resumed && model.is_cut_short() {
            return Ok(());
        }
        // There it is handed from build to build.
        if crate::dev::link().is_some() {
            return Ok(());
        }
        let is_new = !std::mem::replace(&mut self.has_run, model.written().is_some());
        let bookmark = model.bookmark(self.origin);
        let has_moved = self.bookmark.as_ref().is_some_and(|kept| *kept != bookmark);
        match model.written() {
            Some(Err(error)) if is_new => Err(Error::file("keep", "this run", error)),
            Some(Ok(written)) if is_new || (has_moved && !self.is_own()) => self.write_run(written, bookmark),
            Some(Ok(_)) if has_moved => self.mark(bookmark),
            _ => Ok(()),
        }
    }

    /// Has the run written again if another window has removed it, and makes it the latest.
    pub(super) fn reclaim(&mut self) {
        if self.bookmark.is_none() {
            return;
        }
        if !self.is_own() {
            self.has_run = false;
        } else if self.latest() != Some(self.number) {
            self.storage.write(&self.name_on(1, "latest"), &[self.number]).ok();
        }
    }

    fn write_run(&mut self, written: &Written, bookmark: Bookmark) -> Result<(), Error> {
        if !self.is_own() {
            let free = (1..=MOST_RUNS).find(|number| !self.is_taken(*number));
            self.number =
                free.ok_or_else(|| Error::file("keep", "this run", "four others are kept already"))?;
        }
        self.storage.write(&self.name("replay"), &written.replay)?;
        self.own_replay = Checksum::of(&written.replay).ok();
        self.mark(bookmark)?;
        self.storage.write(&self.name_on(1, "latest"), &[self.number])?;
        self.storage.write(&self.name("trail"), &written.trail)
    }

    fn mark(&mut self, bookmark: Bookmark) -> Result<(), Error> {
        self.bookmark = None;
        self.storage.write(&self.name("bookmark"), Stored::new(&bookmark)?.as_bytes())?;
        self.bookmark = Some(bookmark);
        Ok(())
    }

    /// The run is about to be written anew.
    pub(super) fn forget_run(&mut self) {
        self.has_run = false;
    }

    /// Makes the next launch an ordinary one, unless another window has left a run.
    pub(super) fn clear(&self) -> Result<(), Error> {
        if !self.is_own() {
            return Ok(());
        }
        if self.latest() == Some(self.number) {
            self.storage.remove(&self.name_on(1, "latest"))?;
        }
        ["bookmark", "trail", "replay"].into_iter().try_for_each(|kind| self.storage.remove(&self.name(kind)))
    }

    /// Gives the user a replay, and says where it is.
    pub(super) fn export(&self, replay: &[u8]) -> Result<String, Error> {
        let name = format!("{}-{:.8}.replay", self.game, Checksum::of(replay)?.to_string());
        #[cfg(target_arch = "wasm32")]
        {
            crate::download(&name, replay);
            Ok(name)
        }
        #[cfg(not(target_arch = "wasm32"))]
        self.storage.write(&name, replay).map(|()| self.storage.path(&name).display().to_string())
    }
}

//! Where an open run is kept from one build to the next. A bookmark says that there is one.

use tickwright::debugger::{Bookmark, Model, Written};
use tickwright::file::GameFile;
use tickwright::{Checksum, Storable, Stored};

use crate::{Error, Storage};

pub(super) struct Shelf {
    storage: Storage,
    game: String,
    /// Of the replay file that the run came from.
    origin: u64,
    /// Whether the run came from here.
    is_resumed: bool,
    has_run: bool,
    bookmark: Option<Bookmark>,
}

/// Any text as a name in storage.
pub(crate) fn plain_name(text: &str) -> String {
    let plain =
        text.chars().take(40).map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' });
    if text.is_empty() { "game".into() } else { plain.collect() }
}

impl Shelf {
    pub(super) fn new(storage: &Storage, game: &str) -> Self {
        let (storage, game) = (storage.clone(), plain_name(game));
        Self { storage, game, origin: 0, is_resumed: false, has_run: false, bookmark: None }
    }

    pub(super) fn with_origin(self, origin: Checksum) -> Self {
        Self { origin: origin.to_u64(), ..self }
    }

    fn name(&self, kind: &str) -> String {
        format!("{}-debugger.{kind}", self.game)
    }

    /// The run that was left open, if there is one, and if it has the `origin` that is asked for.
    pub(super) fn take_down<G: Storable>(
        &mut self,
        game: &G,
        origin: Option<Checksum>,
    ) -> Result<Option<Model<G>>, Error> {
        let Some(bookmark) = self.storage.read(&self.name("bookmark"))? else { return Ok(None) };
        let (replay, trail) =
            (self.storage.read(&self.name("replay"))?, self.storage.read(&self.name("trail"))?);
        let replay = replay.unwrap_or_default();
        let read = || -> tickwright::Result<_> {
            let bookmark: Bookmark = Stored::from_bytes(&bookmark)?.read()?;
            if origin.is_some_and(|origin| origin.to_u64() != bookmark.origin) {
                return Ok(None);
            }
            let trail = trail.and_then(|trail| Written::checked_trail(&replay, &trail));
            let mut model = Model::of_replay(game, &GameFile::from_bytes(&replay)?, trail)?;
            (self.origin, self.is_resumed) = (bookmark.origin, true);
            model.return_to(bookmark);
            Ok(Some(model))
        };
        read().map_err(|cause| {
            Error::file("return to", self.storage.path(&self.name("replay")).display(), cause)
        })
    }

    /// Stores whatever has changed. A failure is reported once.
    pub(super) fn keep<G: Storable>(&mut self, model: &Model<G>) -> Result<(), Error> {
        // The next build may not panic there, and will want the rest.
        if self.is_resumed && model.is_cut_short() {
            return Ok(());
        }
        let is_new = !std::mem::replace(&mut self.has_run, model.written().is_some());
        let bookmark = model.bookmark(self.origin);
        match model.written() {
            Some(Err(error)) if is_new => return Err(Error::file("keep", "this run", error)),
            Some(Ok(written)) if is_new => {
                self.storage.write(&self.name("replay"), &written.replay)?;
                self.mark(bookmark)?;
                self.storage.write(&self.name("trail"), &written.trail)?;
            }
            Some(Ok(_)) if self.bookmark.as_ref().is_some_and(|kept| *kept != bookmark) => {
                self.mark(bookmark)?
            }
            _ => {}
        }
        Ok(())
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

    /// Makes the next launch an ordinary one.
    pub(super) fn clear(&self) -> Result<(), Error> {
        ["bookmark", "trail", "replay"].into_iter().try_for_each(|kind| self.storage.remove(&self.name(kind)))
    }

    /// Gives the user a replay, and says where it is.
    pub(super) fn hand_over(&self, replay: &[u8]) -> Result<String, Error> {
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

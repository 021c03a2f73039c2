//! The debugger around an app: when it opens, on what, and how it gives the window back.

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;

use tickwright::file::GameFile;
use tickwright::internals::debugger::{Model, Turn, follow, has_stopped, is_in_update};
use tickwright::{Checksum, Frame, Game, Key, Mode, Runner, Storable};
use tickwright_canvas::Canvas;

use super::draw;
use super::live_edit::LiveEditing;
use super::screen::{DebuggerScreen, Leaving};
use super::stored_run::StoredRun;
use crate::shell::{Notices, Theme};
use crate::storage::plain_name;
use crate::{Error, Host, Storage, platform};

/// The app without its debugger.
pub(crate) trait Target<G: Game> {
    fn runner(&mut self) -> &mut Runner<G>;
    fn update(&mut self, host: &mut Host);
    fn exit(&mut self);
    /// The game has been put where the last build was, so no title screen is due.
    fn skip_opening(&mut self, _host: &mut Host) {}
    fn present(&mut self, frame: Frame<'_, G>, host: &mut Host);
    fn draw(&self, canvas: &mut Canvas);
    fn draw_frame(&self, frame: Frame<'_, G>, canvas: &mut Canvas);
}

pub(crate) struct Attached<G: Game> {
    /// Without one, it uses the user's data under the window's title.
    pub(crate) storage: Option<Storage>,
    pub(super) screen: Option<Box<DebuggerScreen<G>>>,
    /// Whether the game has asked for it, rather than having it from the feature alone.
    is_asked_for: bool,
    /// `None` if effects are not known to be `Debug`.
    effect_name: Option<fn(&G::Effect) -> String>,
    /// The replay that the environment names, until it has been opened.
    named: Option<PathBuf>,
    /// Holds a run that could not be returned to, which the next one replaces.
    used_run: Option<StoredRun>,
    live_editing: LiveEditing<G>,
    notices: Notices,
    // A `Play` has no serde bounds, so these carry the functions that need them.
    update: fn(&mut Self, &mut dyn Target<G>, &mut Host),
    exit: fn(&mut Self, &mut dyn Target<G>),
    draw: fn(&Self, &dyn Target<G>, &mut Canvas),
}

impl<G: Game> Attached<G> {
    pub(crate) fn update(&mut self, app: &mut dyn Target<G>, host: &mut Host) {
        (self.update)(self, app, host);
    }

    pub(crate) fn exit(&mut self, app: &mut dyn Target<G>) {
        (self.exit)(self, app);
    }

    pub(crate) fn draw(&self, app: &dyn Target<G>, canvas: &mut Canvas) {
        (self.draw)(self, app, canvas);
    }

    pub(crate) fn is_open(&self) -> bool {
        self.screen.is_some()
    }
}

impl<G: Storable<Input: 'static>> Attached<G> {
    pub(crate) fn new(storage: Storage) -> Self
    where
        G::Effect: Debug,
    {
        Self {
            storage: Some(storage),
            is_asked_for: true,
            effect_name: Some(|effect| format!("{effect:?}")),
            ..Self::unasked()
        }
    }

    pub(crate) fn unasked() -> Self {
        Self {
            storage: None,
            screen: None,
            is_asked_for: false,
            effect_name: None,
            named: std::env::var_os("TICKWRIGHT_REPLAY").filter(|path| !path.is_empty()).map(PathBuf::from),
            used_run: None,
            live_editing: LiveEditing::default(),
            notices: Notices::default(),
            update: Self::run_frame,
            exit: Self::keep_and_exit,
            draw: Self::draw_frame,
        }
    }

    /// A game's headless tests must pass and fail as they do without the feature.
    fn may_open_by_itself(&self, host: &Host) -> bool {
        self.is_asked_for || !host.is_headless
    }

    fn run_frame(&mut self, app: &mut dyn Target<G>, host: &mut Host) {
        self.notices.update(host.elapsed());
        let model = self.screen.as_ref().map(|screen| &screen.model);
        let opened = match self.live_editing.update(app.runner(), model, host, &mut self.notices) {
            Turn::Wait => return,
            Turn::Resume => {
                app.skip_opening(host);
                Ok(())
            }
            Turn::Debug(model) => {
                app.skip_opening(host);
                let stored_run = self.stored_run(app.runner().sim().game(), host);
                stored_run.map(|stored_run| self.open(*model, stored_run, app.runner(), host))
            }
            Turn::Play if self.screen.is_none() => self.open_if_due(app.runner(), host),
            Turn::Play => Ok(()),
        };
        self.notices.check(opened);
        if self.screen.is_none() {
            self.update_app(app, host);
        }
        // A file that the game has no use for.
        if let Some(file) = host.opened.pop_front_if(|_| self.screen.is_none()) {
            let opened = file.and_then(|file| self.open_replay(&file.bytes, app.runner(), host));
            self.notices.check(opened);
        }
        if self.screen.is_some() {
            self.update_screen(app, host);
        }
    }

    fn open_if_due(&mut self, runner: &mut Runner<G>, host: &mut Host) -> Result<(), Error> {
        if follow(runner) && self.may_open_by_itself(host) {
            return self.resume(runner, host);
        }
        if let Some(path) = self.named.take_if(|_| self.live_editing.is_first_build()) {
            return self.open_replay(&read_replay(path)?, runner, host);
        }
        if let Some(file) =
            host.opened.pop_front_if(|file| file.as_ref().is_ok_and(|file| shows_bug(&file.bytes)))
        {
            return self.open_replay(&file?.bytes, runner, host);
        }
        if host.controls().pressed(Key::F2) { self.open_on_show(runner, host) } else { Ok(()) }
    }

    fn stored_run(&mut self, game: &G, host: &Host) -> Result<StoredRun, Error> {
        if let Some(used) = self.used_run.take_if(|used| used.is_of(game.name())) {
            return Ok(used);
        }
        let storage = self.storage.clone().map_or_else(|| Storage::data(&plain_name(&host.title)), Ok)?;
        Ok(StoredRun::new(&storage, game.name()))
    }

    fn open(&mut self, model: Model<G>, stored_run: StoredRun, runner: &mut Runner<G>, host: &mut Host) {
        self.close(Leaving::Cancel, runner, host);
        self.screen = Some(DebuggerScreen::new(model, stored_run, host).into());
    }

    fn open_on_show(&mut self, runner: &mut Runner<G>, host: &mut Host) -> Result<(), Error> {
        let stored_run = self.stored_run(runner.game(), host)?;
        self.open(Model::of_runner(runner)?, stored_run, runner, host);
        Ok(())
    }

    fn open_replay(&mut self, bytes: &[u8], runner: &mut Runner<G>, host: &mut Host) -> Result<(), Error> {
        let stored_run = self.stored_run(runner.sim().game(), host)?.with_origin(Checksum::of(bytes)?);
        let model = Model::of_replay(runner, GameFile::from_bytes(bytes)?, None)?;
        self.open(model, stored_run, runner, host);
        Ok(())
    }

    /// Returns to the run that was left open, unless another replay is named than the one that it came from.
    fn resume(&mut self, runner: &mut Runner<G>, host: &mut Host) -> Result<(), Error> {
        let named = self.named.take().map(read_replay).transpose()?;
        let origin = named.as_deref().map(Checksum::of).transpose()?;
        let mut stored_run = self.stored_run(runner.sim().game(), host)?;
        let kept = stored_run.load(runner, origin);
        if let Some(model) = self.notices.check(kept).flatten() {
            self.open(model, stored_run, runner, host);
            return Ok(());
        }
        self.used_run = Some(stored_run);
        named.map_or(Ok(()), |bytes| self.open_replay(&bytes, runner, host))
    }

    fn close(&mut self, leaving: Leaving, runner: &mut Runner<G>, host: &mut Host) {
        let Some(screen) = self.screen.take() else { return };
        let (model, cleared) = screen.close(host);
        self.notices.check(cleared);
        match leaving {
            Leaving::PlayOn => model.play_on(runner),
            Leaving::Cancel => model.cancel(runner),
        }
    }

    fn update_app(&mut self, app: &mut dyn Target<G>, host: &mut Host) {
        let panic = catch_unwind(AssertUnwindSafe(|| app.update(host))).err();
        let runner = app.runner();
        let panic = match panic {
            Some(panic) if !(is_in_update(runner) && self.may_open_by_itself(host)) => resume_unwind(panic),
            None if !has_stopped(runner) => return,
            panic => panic,
        };
        match (self.stored_run(runner.sim().game(), host), panic) {
            (Ok(stored_run), panic) => {
                self.open(Model::of_live(runner, panic.as_deref()), stored_run, runner, host)
            }
            (Err(_), Some(panic)) => resume_unwind(panic),
            (Err(error), None) => self.notices.warn(error),
        }
    }

    fn update_screen(&mut self, app: &mut dyn Target<G>, host: &mut Host) {
        host.needs_cursor = true;
        let runner = app.runner();
        if runner.mode() == Mode::Online {
            // The other players must not wait for this one.
            host.is_online = true;
            runner.frame(host.elapsed(), &mut |_, _: &G::World| G::Input::default());
        }
        let dropped = host.take_file().map(|file| self.open_replay(&file?.bytes, runner, host));
        let Some(screen) = &mut self.screen else { return };
        if let Some(Err(error)) = dropped {
            screen.warn(error);
        }
        match screen.update(runner.game(), host) {
            Some(leaving) => self.close(leaving, runner, host),
            None => {
                let size = std::mem::replace(&mut host.size, screen.game_size);
                app.present(screen.model.frame(), host);
                host.size = size;
            }
        }
    }

    fn draw_frame(&self, app: &dyn Target<G>, canvas: &mut Canvas) {
        match &self.screen {
            Some(screen) => {
                draw::all(screen, self.effect_name, canvas, |canvas| {
                    app.draw_frame(screen.model.frame(), canvas)
                });
            }
            None => app.draw(canvas),
        }
        self.notices.draw(Theme::default(), canvas);
    }

    fn keep_and_exit(&mut self, app: &mut dyn Target<G>) {
        if let Some(screen) = &mut self.screen {
            self.notices.check(screen.keep_now(app.runner().game()));
        }
        // An autosave tries a step, and so meets the panic that is on show again.
        let is_at_fault = self.screen.as_ref().is_some_and(|screen| screen.model.fault().is_some());
        match catch_unwind(AssertUnwindSafe(|| app.exit())) {
            Err(panic) if !is_at_fault => resume_unwind(panic),
            _ => {}
        }
    }
}

/// Such a file is for the debugger, even in a game that has a viewer.
fn shows_bug(replay: &[u8]) -> bool {
    GameFile::from_bytes(replay).is_ok_and(|file| file.report().is_some() || file.checksum().is_none())
}

fn read_replay(path: PathBuf) -> Result<Vec<u8>, Error> {
    let bytes = platform::read(&path).and_then(|bytes| bytes.ok_or_else(|| "there is no such file".into()));
    bytes.map_err(|cause| Error::file("open", path.display(), cause))
}

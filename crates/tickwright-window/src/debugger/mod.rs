//! The debugger: it wraps an app, and takes the window over while it is open.

mod draw;
mod orders;
mod screen;
mod stored_run;
mod track;

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;

use tickwright::file::GameFile;
use tickwright::internals::debugger::{Model, follow, has_stopped, is_in_update};
use tickwright::{Checksum, Clock, Frame, Game, Key, Mode, Playback, Runner, Storable};
use tickwright_canvas::Canvas;

use self::screen::{DebuggerScreen, Leaving};
use self::stored_run::StoredRun;
pub(crate) use self::stored_run::plain_name;
use crate::shell::{Notices, Theme};
use crate::{App, Error, Host, Storage, platform};

/// An [`App`] that a [`Debugger`] can look into. [`Play`](crate::Play) is one.
pub trait Debuggable: App {
    /// Its game.
    type Game: Storable<Effect: fmt::Debug> + 'static;

    /// The live game.
    fn runner_mut(&mut self) -> &mut Runner<Self::Game>;

    /// The replay on its screen, if there is one. The debugger then opens on that.
    fn playback(&self) -> Option<&Playback<Self::Game>> {
        None
    }

    /// Takes in each frame that the debugger shows: the place for sounds and particles.
    fn present(&mut self, _frame: Frame<'_, Self::Game>, _host: &mut Host) {}

    /// Draws a frame of the game, with no menu over it.
    fn draw_frame(&self, frame: Frame<'_, Self::Game>, canvas: &mut Canvas);
}

/// An app with a time-travel debugger on F2. It also opens when update panics on a desktop, and on the replay that
/// the environment variable `TICKWRIGHT_REPLAY` names. See `docs/debugger.md`.
///
/// ```no_run
/// # use tickwright::{Frame, Game, Pad, Runner, Sim, Step};
/// # use tickwright_window::{Debugger, Play, Storage, View, Window};
/// # struct Count;
/// # impl Game for Count {
/// #     type World = u32; type Input = Pad; type Effect = ();
/// #     fn update(&self, count: &mut u32, _: &mut Step<Self>) { *count += 1 }
/// # }
/// # impl View<Count> for Count { fn draw(&self, _: Frame<Count>, _: &mut tickwright_canvas::Canvas) {} }
/// # let (app, window) = (Play::new(Runner::new(Sim::new(Count, 0)), Count), Window::new("Count", [320.0, 180.0]));
/// window.run(Debugger::new(app, Storage::data("count")?))?;
/// # Ok::<(), tickwright_window::Error>(())
/// ```
pub struct Debugger<A: Debuggable> {
    app: A,
    storage: Storage,
    screen: Option<Box<DebuggerScreen<A::Game>>>,
    /// The replay that the environment names, until it has been opened.
    named: Option<PathBuf>,
    /// Holds a run that could not be returned to, which the next one replaces.
    used_run: Option<StoredRun>,
    notices: Notices,
}

impl<A: Debuggable> Debugger<A> {
    /// It keeps an open run in `storage`, so that the next launch returns to it.
    pub fn new(app: A, storage: Storage) -> Self {
        let named = std::env::var_os("TICKWRIGHT_REPLAY").filter(|path| !path.is_empty()).map(PathBuf::from);
        Self { app, storage, screen: None, named, used_run: None, notices: Notices::default() }
    }

    /// The app.
    pub fn app(&self) -> &A {
        &self.app
    }

    /// The step on show. `None` while it is closed, or still on its way to what was asked for.
    pub fn step(&self) -> Option<u64> {
        let model = &self.screen.as_ref().filter(|screen| screen.model.is_ready())?.model;
        Some(model.step_at(model.position()))
    }

    /// What it last had to say, such as when a field changed.
    pub fn message(&self) -> &str {
        self.screen.as_ref().map_or("", |screen| &screen.message)
    }

    fn stored_run(&mut self) -> StoredRun {
        let game = self.app.runner_mut().sim().game();
        self.used_run.take().unwrap_or_else(|| StoredRun::new(&self.storage, game.name()))
    }

    fn open(&mut self, model: Model<A::Game>, stored_run: StoredRun, host: &mut Host) {
        self.close(Leaving::Cancel, host);
        self.screen = Some(DebuggerScreen::new(model, stored_run, host).into());
    }

    fn open_replay(&mut self, bytes: &[u8], stored_run: StoredRun, host: &mut Host) -> Result<(), Error> {
        let model = Model::of_replay(self.app.runner_mut(), GameFile::from_bytes(bytes)?, None)?;
        self.open(model, stored_run.with_origin(Checksum::of(bytes)?), host);
        Ok(())
    }

    /// Returns to the run that was left open, unless another replay is named than the one that it came from.
    fn resume(&mut self, host: &mut Host) -> Result<(), Error> {
        let read = |path: &PathBuf| {
            let bytes =
                platform::read(path).and_then(|bytes| bytes.ok_or_else(|| "there is no such file".into()));
            bytes.map_err(|cause| Error::file("open", path.display(), cause))
        };
        let (named, mut stored_run) = (self.named.as_ref().map(read).transpose()?, self.stored_run());
        let origin = named.as_deref().map(Checksum::of).transpose()?;
        let kept = stored_run.load(self.app.runner_mut(), origin);
        match (self.notices.check(kept).flatten(), named) {
            (Some(model), _) => self.open(model, stored_run, host),
            (None, Some(bytes)) => self.open_replay(&bytes, stored_run, host)?,
            (None, None) => self.used_run = Some(stored_run),
        }
        self.named = None;
        Ok(())
    }

    fn open_on_screen(&mut self, host: &mut Host) -> Result<(), Error> {
        // The debugger takes the window over, and the other players would wait for this one.
        if self.app.runner_mut().mode() == Mode::Online {
            self.notices.say("NO DEBUGGER IN AN ONLINE MATCH");
            return Ok(());
        }
        let watched = self.app.playback().map(|playback| (playback.file().clone(), playback.position()));
        let (stored_run, runner) = (self.stored_run(), self.app.runner_mut());
        let model = match watched {
            Some((file, position)) => {
                let mut model = Model::of_replay(runner, file, None)?;
                model.go_to(position);
                model
            }
            None => Model::of_live(runner, None),
        };
        self.open(model, stored_run, host);
        Ok(())
    }

    fn close(&mut self, leaving: Leaving, host: &mut Host) {
        let Some(screen) = self.screen.take() else { return };
        let (model, cleared) = screen.close(host);
        self.notices.check(cleared);
        match leaving {
            Leaving::PlayOn if self.app.playback().is_none() => model.play_on(self.app.runner_mut()),
            _ => model.cancel(self.app.runner_mut()),
        }
    }

    fn update_app(&mut self, host: &mut Host) {
        let panic = catch_unwind(AssertUnwindSafe(|| self.app.update(host))).err();
        let runner = self.app.runner_mut();
        match panic {
            Some(panic) if !is_in_update(runner) => resume_unwind(panic),
            None if !has_stopped(runner) => {}
            _ => {
                let (model, stored_run) = (Model::of_live(runner, panic.as_deref()), self.stored_run());
                self.open(model, stored_run, host);
            }
        }
    }

    fn update_screen(&mut self, host: &mut Host) {
        let dropped = host.take_file().map(|file| {
            let stored_run = self.stored_run();
            self.open_replay(&file?.bytes, stored_run, host)
        });
        let Some(screen) = &mut self.screen else { return };
        if let Some(Err(error)) = dropped {
            screen.warn(error);
        }
        match screen.update(self.app.runner_mut().sim().game(), host) {
            Some(leaving) => self.close(leaving, host),
            None => {
                let size = std::mem::replace(&mut host.size, screen.game_size);
                self.app.present(screen.model.frame(), host);
                host.size = size;
            }
        }
    }
}

impl<A: Debuggable> App for Debugger<A> {
    fn update(&mut self, host: &mut Host) {
        if self.screen.is_none() {
            if self.app.runner_mut().mode() != Mode::Online && follow(self.app.runner_mut()) {
                let resumed = self.resume(host);
                self.notices.check(resumed);
            } else if host.controls().pressed(Key::F2) {
                let opened = self.open_on_screen(host);
                self.notices.check(opened);
            }
        }
        if self.screen.is_none() {
            self.update_app(host);
            self.notices.update(host.elapsed());
        }
        if self.screen.is_some() {
            self.update_screen(host);
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        match &self.screen {
            Some(screen) => {
                draw::all(screen, canvas, |canvas| self.app.draw_frame(screen.model.frame(), canvas))
            }
            None => {
                self.app.draw(canvas);
                self.notices.draw(Theme::default(), canvas);
            }
        }
    }

    fn clock(&mut self) -> Option<&mut Clock> {
        self.app.clock().filter(|_| self.screen.is_none())
    }

    fn exit(&mut self) {
        if let Some(screen) = &mut self.screen {
            self.notices.check(screen.keep_now(self.app.runner_mut().sim().game()));
        }
        // An autosave tries a step, and so meets the panic that is on show again.
        let is_at_fault = self.screen.as_ref().is_some_and(|screen| screen.model.fault().is_some());
        match catch_unwind(AssertUnwindSafe(|| self.app.exit())) {
            Err(panic) if !is_at_fault => resume_unwind(panic),
            _ => {}
        }
    }
}

impl<A: Debuggable> fmt::Debug for Debugger<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Debugger").field("step", &self.step()).finish_non_exhaustive()
    }
}

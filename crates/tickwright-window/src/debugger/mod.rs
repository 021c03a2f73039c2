//! The debugger: it wraps an app, and takes the window over while it is open.

mod attached;
mod draw;
mod live_edit;
mod orders;
mod screen;
mod stored_run;
mod track;

use std::fmt;

use tickwright::{Clock, Frame, Runner, Storable};
use tickwright_canvas::Canvas;

pub(crate) use self::attached::{Attached, Target};
use crate::{App, Host, Storage};

/// An [`App`] that a [`Debugger`] can look into. [`Play`](crate::Play) is one.
pub trait Debuggable: App {
    /// Its game.
    type Game: Storable<Effect: fmt::Debug> + 'static;

    /// Its runner. The debugger opens on whatever that shows.
    fn runner_mut(&mut self) -> &mut Runner<Self::Game>;

    /// Takes in each frame that the debugger shows: the place for sounds and particles.
    fn present(&mut self, _frame: Frame<'_, Self::Game>, _host: &mut Host) {}

    /// Draws a frame of the game, with no menu over it.
    fn draw_frame(&self, frame: Frame<'_, Self::Game>, canvas: &mut Canvas);
}

/// An app with a time-travel debugger on F2. It also opens when update panics on a desktop, and on the replay that
/// the environment variable `TICKWRIGHT_REPLAY` names. A [`Play`](crate::Play) has its own, and needs no
/// wrapping. See `docs/reference/debugger.md`.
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
    app: Wrapped<A>,
    attached: Attached<A::Game>,
}

struct Wrapped<A>(A);

impl<A: Debuggable> Debugger<A> {
    /// It keeps an open run in `storage`, so that the next launch returns to it.
    pub fn new(app: A, storage: Storage) -> Self {
        Self { app: Wrapped(app), attached: Attached::new(storage) }
    }

    /// The app.
    pub fn app(&self) -> &A {
        &self.app.0
    }

    /// The step on show. `None` while it is closed, or still on its way to what was asked for.
    pub fn step(&self) -> Option<u64> {
        let model = &self.attached.screen.as_ref().filter(|screen| screen.model.is_ready())?.model;
        Some(model.step_at(model.position()))
    }

    /// What it last had to say, such as when a field changed.
    pub fn message(&self) -> &str {
        self.attached.screen.as_ref().map_or("", |screen| &screen.message)
    }
}

impl<A: Debuggable> App for Debugger<A> {
    fn update(&mut self, host: &mut Host) {
        host.is_in_debugger = true;
        self.attached.update(&mut self.app, host);
    }

    fn draw(&self, canvas: &mut Canvas) {
        self.attached.draw(&self.app, canvas);
    }

    fn clock(&mut self) -> Option<&mut Clock> {
        self.app.0.clock().filter(|_| !self.attached.is_open())
    }

    fn exit(&mut self) {
        self.attached.exit(&mut self.app);
    }
}

impl<A: Debuggable> Target<A::Game> for Wrapped<A> {
    fn runner(&mut self) -> &mut Runner<A::Game> {
        self.0.runner_mut()
    }

    fn update(&mut self, host: &mut Host) {
        self.0.update(host);
    }

    fn exit(&mut self) {
        self.0.exit();
    }

    fn present(&mut self, frame: Frame<'_, A::Game>, host: &mut Host) {
        self.0.present(frame, host);
    }

    fn draw(&self, canvas: &mut Canvas) {
        self.0.draw(canvas);
    }

    fn draw_frame(&self, frame: Frame<'_, A::Game>, canvas: &mut Canvas) {
        self.0.draw_frame(frame, canvas);
    }
}

impl<A: Debuggable> fmt::Debug for Debugger<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Debugger").field("step", &self.step()).finish_non_exhaustive()
    }
}

//! The app of a game that has no menus: one runner, and a view of its frames.

mod autosave;
mod extras;
#[cfg(feature = "net")]
mod online;

use std::fmt;

use tickwright::{Clock, Frame, Game, Mode, Pad, Problem, Runner, Storable};
use tickwright_canvas::Canvas;

use crate::shell::{Notices, Theme};
use crate::{App, Host, Storage};
use autosave::Saving;
use extras::Extras;

/// What the player sees and hears of a game. It keeps what cannot change the future, such as particles and
/// sounds. See [`Play`] for an example.
pub trait View<G: Game>: 'static {
    /// Called once a frame, after its steps: the place to handle [`Frame::effects`].
    fn update(&mut self, _frame: Frame<'_, G>, _host: &mut Host) {}

    /// Draws on a canvas that starts black and empty.
    fn draw(&self, frame: Frame<'_, G>, canvas: &mut Canvas);
}

/// The view that [`Window::play`](crate::Window::play) makes of a draw function.
pub(crate) struct Draw<F>(pub(crate) F);

impl<G: Game, F: Fn(Frame<'_, G>, &mut Canvas) + 'static> View<G> for Draw<F> {
    fn draw(&self, frame: Frame<'_, G>, canvas: &mut Canvas) {
        self.0(frame, canvas);
    }
}

/// A ready-made [`App`] that plays a game on the window's controls and shows it through a [`View`], until a
/// step quits or the player closes the window. The game stands still while the window is hidden, unless it is online.
///
/// A line each adds an [`autosave`](Self::autosave), a [`quick_save`](Self::quick_save), [`rewind`](Self::rewind) and
/// a replay [`viewer`](Self::viewer). With the feature `net`, `online` adds a match.
///
/// ```no_run
/// use tickwright::{Frame, Runner, Sim};
/// use tickwright_canvas::{Canvas, Text};
/// use tickwright_window::{Host, Play, Sound, Storage, View, Window};
/// # struct Coins;
/// # impl tickwright::Game for Coins {
/// #     type World = u32;
/// #     type Input = tickwright::Pad;
/// #     type Effect = ();
/// #     fn update(&self, _: &mut u32, _: &mut tickwright::Step<Self>) {}
/// # }
///
/// struct Purse { clink: Sound }
///
/// impl View<Coins> for Purse {
///     fn update(&mut self, frame: Frame<Coins>, host: &mut Host) {
///         frame.effects().iter().for_each(|_| host.play(&self.clink));
///     }
///
///     fn draw(&self, frame: Frame<Coins>, canvas: &mut Canvas) {
///         canvas.text(frame.current(), Text::at([4.0, 4.0]));
///     }
/// }
///
/// let view = Purse { clink: Sound::from_samples(8000, &[0.5, -0.5].repeat(200))? };
/// let play = Play::new(Runner::new(Sim::new(Coins, 0)), view).autosave(Storage::data("coins")?);
/// Window::new("Coins", [320.0, 180.0]).run(play)?;
/// # Ok::<(), tickwright_window::Error>(())
/// ```
pub struct Play<G: Game, V> {
    // Dropped before `autosave`, so that the step in which update panicked is in the replay.
    runner: Runner<G>,
    view: V,
    autosave: Option<Saving<G>>,
    extras: Option<Extras<G>>,
    #[cfg(feature = "net")]
    match_screen: Option<online::MatchScreen<G>>,
    notices: Notices,
    theme: Theme,
}

impl<G: Game<Input = Pad>, V: View<G>> Play<G, V> {
    /// Plays on from where `runner` stands, and keeps nothing.
    pub fn new(runner: Runner<G>, view: V) -> Self {
        Self {
            runner,
            view,
            autosave: None,
            extras: None,
            #[cfg(feature = "net")]
            match_screen: None,
            notices: Notices::default(),
            theme: Theme::default(),
        }
    }

    /// Restyles its notices, its rewind sign and its viewer.
    #[must_use]
    pub fn theme(self, theme: Theme) -> Self {
        Self { theme, ..self }
    }

    /// Adds an [`Autosave`](crate::shell::Autosave) in `storage`: it goes on from the last launch, and records from
    /// then on, beside any recording of your own. A failure is shown as a notice and on standard error, and the
    /// game goes on.
    #[must_use]
    pub fn autosave(mut self, storage: Storage) -> Self
    where
        G: Storable,
    {
        let saving = Saving::start(storage, &mut self.runner, &mut self.notices);
        if let Some(extras) = &mut self.extras {
            self.notices.check((extras.use_replay)(extras, &mut self.runner, saving.replay().clone()));
        }
        self.autosave = Some(saving);
        self
    }

    /// The runner, for a test to look at.
    pub fn runner(&self) -> &Runner<G> {
        &self.runner
    }

    fn play_frame(&mut self, host: &mut Host) {
        let Self { runner, extras, notices, .. } = self;
        if !extras.as_mut().is_some_and(|extras| (extras.update)(extras, runner, host, notices)) {
            runner.frame(host.elapsed(), host.controls_mut());
        }
        self.view.update(runner.latest_frame(), host);
        while let Some(problem) = self.runner.poll() {
            // The lobby's banner says why a match has ended.
            if !(self.has_lobby() && matches!(problem, Problem::Match(_))) {
                self.notices.warn(problem);
            }
        }
        #[cfg(feature = "net")]
        if let Some(screen) = &mut self.match_screen
            && !screen.update(&mut self.runner, host, &mut self.notices)
        {
            self.match_screen = None;
            self.runner.resume();
        }
        self.notices.update(host.elapsed());
    }

    fn has_lobby(&self) -> bool {
        #[cfg(feature = "net")]
        return self.match_screen.is_some();
        #[cfg(not(feature = "net"))]
        false
    }
}

impl<G: Game<Input = Pad> + 'static, V: View<G>> App for Play<G, V> {
    fn update(&mut self, host: &mut Host) {
        if host.is_visible() || self.runner.mode() == Mode::Online {
            self.play_frame(host);
        }
        if let Some(autosave) = &mut self.autosave {
            autosave.update(&mut self.runner, host, &mut self.notices);
        }
        if self.runner.has_quit() {
            host.quit();
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        self.view.draw(self.runner.latest_frame(), canvas);
        if let Some(extras) = &self.extras {
            (extras.draw)(extras, &self.runner, self.theme, canvas);
        }
        #[cfg(feature = "net")]
        if let Some(screen) = &self.match_screen {
            screen.draw(&self.runner, self.theme, canvas);
        }
        self.notices.draw(self.theme, canvas);
    }

    fn clock(&mut self) -> Option<&mut Clock> {
        Some(self.runner.clock_mut())
    }

    fn exit(&mut self) {
        if let Some(autosave) = &mut self.autosave {
            autosave.save(&mut self.runner, &mut self.notices);
        }
    }
}

#[cfg(feature = "debugger")]
impl<G: Storable<Input = Pad, Effect: fmt::Debug> + 'static, V: View<G>> crate::Debuggable for Play<G, V> {
    type Game = G;

    fn runner_mut(&mut self) -> &mut Runner<G> {
        &mut self.runner
    }

    fn playback(&self) -> Option<&tickwright::Playback<G>> {
        self.runner.playback()
    }

    fn present(&mut self, frame: Frame<'_, G>, host: &mut Host) {
        self.view.update(frame, host);
    }

    fn draw_frame(&self, frame: Frame<'_, G>, canvas: &mut Canvas) {
        self.view.draw(frame, canvas);
    }
}

impl<G: Game, V> fmt::Debug for Play<G, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Play").field("runner", &self.runner).finish_non_exhaustive()
    }
}

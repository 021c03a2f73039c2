//! The ready-made app: one runner, a view of its frames, and the shell around them.

#[cfg(feature = "debugger")]
mod debugging;
mod extras;
mod keeper;
mod menus;
#[cfg(not(feature = "debugger"))]
mod no_debugging;
#[cfg(feature = "net")]
mod online;
mod rebinding;
mod reports;
mod screens;
mod shell;
mod source;

use std::fmt;

use tickwright::{Clock, Frame, Game, Pad, Runner, Sim, Storable};
use tickwright_canvas::Canvas;

use self::keeper::Saving;
pub use self::menus::{Menus, Screen};
pub use self::shell::Shell;
use crate::shell::{Menu, Theme};
use crate::{App, Host, Storage};

/// What the player sees and hears of a game. It keeps what cannot change the future, such as particles and
/// sounds. See [`Play`] for an example.
pub trait View<G: Game>: 'static {
    /// Called once a frame, after its steps: the place to handle [`Frame::effects`].
    fn update(&mut self, _frame: Frame<'_, G>, _host: &mut Host) {}

    /// Draws on a canvas that starts black and empty.
    fn draw(&self, frame: Frame<'_, G>, canvas: &mut Canvas);

    /// Called first in every update, also while the window is hidden. A press that it
    /// [consumes](tickwright::Controls::consume) reaches neither a menu nor a step.
    fn before_frame(&mut self, _shell: &mut Shell<G>, _host: &mut Host) {}

    /// Called after [`update`](Self::update), for whatever needs more than the frame: a notice, a clip or a new game.
    /// The debugger does not call it for the frames that it shows.
    fn after_frame(&mut self, _shell: &mut Shell<G>, _host: &mut Host) {}

    /// Adds the game's own rows to the screen that is open, in every frame. They come after the screen's first rows,
    /// and before those that lead away from it.
    fn menu(&mut self, _screen: Screen, _menu: &mut Menu, _shell: &mut Shell<G>, _host: &mut Host) {}

    /// Adds the game's own rows to an online lobby, in every frame. They may change this machine's `data`, such as a
    /// name and a character, which the others then see.
    fn lobby_rows(&mut self, _menu: &mut Menu, _data: &mut Vec<u8>) {}

    /// Makes the simulation of a match, when the host starts one from a lobby. It is given each player's data.
    fn new_match(&mut self, _players: &[&[u8]]) -> tickwright::Result<Sim<G>> {
        let message = "this game has no world for a lobby's match: implement View::new_match";
        Err(tickwright::Error::new(tickwright::ErrorKind::Invalid, message))
    }

    /// Changes a player's input before a step gets it, as to turn the pointer into a place in the world.
    fn input(&mut self, pad: Pad, _world: &G::World) -> Pad {
        pad
    }

    /// Called once, when the window [closes](App::exit).
    fn exit(&mut self, _shell: &mut Shell<G>) {}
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
/// A line each adds [`menus`](Self::menus), an [`autosave`](Self::autosave), a [`quick_save`](Self::quick_save), [`rewind`](Self::rewind) and
/// a replay [`viewer`](Self::viewer). With the feature `net`, `online` adds a match. Any of these but the menus also keeps a bug
/// report after a crash or on F4, and with the feature `debugger` puts a [debugger](Self::debugger) on F2.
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
///         for _ in frame.effects() {
///             host.play(&self.clink);
///         }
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
    shell: Shell<G>,
    view: V,
}

impl<G: Game<Input = Pad>, V: View<G>> Play<G, V> {
    /// Plays on from where `runner` stands, and keeps nothing.
    pub fn new(runner: Runner<G>, view: V) -> Self {
        Self { shell: Shell::new(runner), view }
    }

    /// Adds a pause menu, options and perhaps a title. Escape, Start on a gamepad or a button on a touch screen then
    /// pauses the game, and so does turning to another window.
    #[must_use]
    pub fn menus(mut self, menus: Menus) -> Self {
        self.shell.menus = Some(menus);
        self
    }

    /// Restyles or translates its notices, its menus, its rewind sign, its viewer and its lobby.
    #[must_use]
    pub fn theme(mut self, theme: Theme) -> Self {
        self.shell.theme = theme;
        self
    }

    /// Adds an [`Autosave`](crate::shell::Autosave) in `storage`: it goes on from the last launch, and records from
    /// then on, beside any recording of your own. A failure is shown as a notice and on standard error, and the
    /// game goes on.
    #[must_use]
    pub fn autosave(mut self, storage: Storage) -> Self
    where
        G: Storable,
    {
        self.shell.attach_tools(Some(&storage));
        let Shell { runner, notices, keeper, .. } = &mut self.shell;
        if let Some(former) = keeper {
            former.end(runner, notices);
        }
        *keeper = Some(Box::new(Saving::start(storage, runner, notices)));
        self
    }

    /// With the feature `debugger`, puts a time-travel debugger on F2, which keeps an open run in `storage`. Without
    /// the feature it does nothing.
    ///
    /// A game with an autosave, quick saves, rewind, a viewer or a match has the debugger without this call, but it then
    /// shows effects by number and not by name.
    #[must_use]
    pub fn debugger(mut self, storage: Storage) -> Self
    where
        G: Storable<Effect: fmt::Debug>,
    {
        self.shell.attach_tools(Some(&storage));
        self.shell.ask_for_debugger(storage);
        self
    }

    /// The runner, for a test to look at.
    pub fn runner(&self) -> &Runner<G> {
        self.shell.runner()
    }

    /// The shell, likewise.
    pub fn shell(&self) -> &Shell<G> {
        &self.shell
    }

    /// The view, likewise.
    pub fn view(&self) -> &V {
        &self.view
    }

    /// The shell and the view, to change them between two updates.
    pub fn parts_mut(&mut self) -> (&mut Shell<G>, &mut V) {
        (&mut self.shell, &mut self.view)
    }

    fn update_game(&mut self, host: &mut Host) {
        self.shell.update(&mut self.view, host);
    }

    fn draw_game(&self, canvas: &mut Canvas) {
        self.view.draw(self.shell.runner.latest_frame(), canvas);
        self.shell.draw(canvas);
    }

    fn exit_game(&mut self) {
        self.view.exit(&mut self.shell);
        self.shell.save();
    }
}

impl<G: Game<Input = Pad> + 'static, V: View<G>> App for Play<G, V> {
    fn update(&mut self, host: &mut Host) {
        self.update_all(host);
    }

    fn draw(&self, canvas: &mut Canvas) {
        self.draw_all(canvas);
    }

    fn clock(&mut self) -> Option<&mut Clock> {
        (!self.is_debugger_open()).then(|| self.shell.runner.clock_mut())
    }

    fn exit(&mut self) {
        self.exit_all();
    }
}

impl<G: Game, V> fmt::Debug for Play<G, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Play").field("shell", &self.shell).finish_non_exhaustive()
    }
}

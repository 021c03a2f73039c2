//! What a window runs.

use tickwright::Clock;
use tickwright_canvas::Canvas;

use crate::Host;

/// All that is around a game: menus, sound, saves, a replay, a connection. Each frame the window reads
/// its devices, calls [`update`](Self::update), then [`draw`](Self::draw). [`Play`](crate::Play) is one
/// ready-made.
///
/// ```
/// use tickwright::{Clock, Key, Runner};
/// use tickwright_canvas::{Canvas, Text};
/// use tickwright_window::{App, Host};
/// # struct Tanks;
/// # impl tickwright::Game for Tanks {
/// #     type World = u32;
/// #     type Input = tickwright::Pad;
/// #     type Effect = ();
/// #     fn update(&self, _: &mut u32, _: &mut tickwright::Step<Self>) {}
/// # }
///
/// struct Arcade(Runner<Tanks>);
///
/// impl App for Arcade {
///     fn update(&mut self, host: &mut Host) {
///         let clock = self.0.clock_mut();
///         if host.controls().pressed(Key::P) {
///             clock.set_paused(!clock.is_paused());
///         }
///         self.0.frame(host.elapsed(), host.controls_mut());
///     }
///
///     fn draw(&self, canvas: &mut Canvas) {
///         canvas.text(self.0.latest_frame().current(), Text::at([4.0, 4.0]));
///     }
///
///     fn clock(&mut self) -> Option<&mut Clock> {
///         Some(self.0.clock_mut())
///     }
/// }
/// ```
pub trait App: 'static {
    /// Lets [`Host::elapsed`] pass. It goes on while a desktop window is hidden, so that a connection
    /// lives. A hidden browser tab gets one last call, and more only if it is online or [asks](Host::set_runs_hidden).
    fn update(&mut self, host: &mut Host);

    /// Draws on a canvas that starts black and empty.
    fn draw(&self, canvas: &mut Canvas);

    /// The clock that `update` advances, if there is one now. The window turns on its smoothing, tells it
    /// the display's rate, times and graphs its steps, and points the debug keys at it.
    fn clock(&mut self) -> Option<&mut Clock> {
        None
    }

    /// Called once, when the app quits, the player closes the window, or the display is lost. It is not called
    /// after a panic, a signal or a Windows log-off, and a closing browser tab may not get to it. So also save when
    /// [`Host::lost_focus`].
    fn exit(&mut self) {}
}

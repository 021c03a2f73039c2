//! A window's settings, and the three ways to start it.

use std::path::PathBuf;

use tickwright::{Bindings, Frame, Game, Pad, Rate, Runner};
use tickwright_canvas::{Canvas, Image};

use crate::driver::{self, Settings};
use crate::{App, Error, ErrorKind, Headless, Host, Play, TouchPad, play::Draw};

/// A desktop window, or a canvas in a web page, that has yet to open.
///
/// The picture has a logical size. It is drawn at the screen's own resolution, as large as fits, with
/// black bars beside it. F3 shows the frame-time overlay and F11 fills the screen.
///
/// ```no_run
/// # use tickwright::{Game, Pad, Rate, Runner, Sim, Step};
/// # use tickwright_canvas::Text;
/// # use tickwright_window::Window;
/// # struct Count;
/// # impl Game for Count {
/// #     type World = u32; type Input = Pad; type Effect = ();
/// #     fn update(&self, count: &mut u32, _: &mut Step<Self>) { *count += 1 }
/// # }
/// Window::new("Count", [320.0, 180.0])
///     .vsync(false)
///     .frame_cap(Some(Rate::HZ_60))
///     .play(Runner::new(Sim::new(Count, 0)), |frame, canvas| canvas.text(frame.current(), Text::at([4.0, 4.0])))?;
/// # Ok::<(), tickwright_window::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "a window opens when `play` or `run` is called"]
pub struct Window {
    settings: Settings,
}

impl Window {
    /// A window for a picture of this logical size, with vsync on and nothing bound.
    pub fn new(title: impl Into<String>, size: [f32; 2]) -> Self {
        Self { settings: Settings { frame_log: None, icon: None, host: Host::new(title.into(), size) } }
    }

    /// Says which keys and buttons mean which actions.
    pub fn bindings(mut self, bindings: Bindings) -> Self {
        self.settings.host.controls.set_bindings(bindings);
        self
    }

    /// Gives players with a touch screen these controls.
    pub fn touch_pad(mut self, pad: TouchPad) -> Self {
        self.settings.host.set_touch_pad(Some(pad));
        self
    }

    /// Gives the window an icon, for its title bar and the task bar. A square of 32 to 256 pixels suits. macOS, Wayland
    /// and browsers ignore it: they take the icon from the bundle, the desktop entry and the page.
    pub fn icon(mut self, icon: Image) -> Self {
        self.settings.icon = Some(icon);
        self
    }

    /// Starts with vsync on or off.
    pub fn vsync(mut self, vsync: bool) -> Self {
        self.settings.host.set_vsync(vsync);
        self
    }

    /// Starts with or without [low latency](Host::set_low_latency).
    pub fn low_latency(mut self, on: bool) -> Self {
        self.settings.host.set_low_latency(on);
        self
    }

    /// Starts with or without a frame cap.
    pub fn frame_cap(mut self, cap: Option<Rate>) -> Self {
        self.settings.host.set_frame_cap(cap);
        self
    }

    /// Starts in fullscreen, or not.
    pub fn fullscreen(mut self, fullscreen: bool) -> Self {
        self.settings.host.set_fullscreen(fullscreen);
        self
    }

    /// Writes every frame's times to a CSV file that `tickwright frames` reads. A browser has no files,
    /// so there it is an error.
    pub fn frame_log(self, path: impl Into<PathBuf>) -> Self {
        Self { settings: Settings { frame_log: Some(path.into()), ..self.settings } }
    }

    /// [Runs](Self::run) a [`Play`] whose view is only a draw function.
    pub fn play<G>(
        self,
        runner: Runner<G>,
        draw: impl Fn(Frame<'_, G>, &mut Canvas) + 'static,
    ) -> Result<(), Error>
    where
        G: Game<Input = Pad> + 'static,
    {
        self.run(Play::new(runner, Draw(draw)))
    }

    /// Like [`play`](Self::play), with a [debugger](Play::debugger) if the feature `debugger` is on. That keeps its
    /// files in the user's [data](crate::Storage::data), under the window's title.
    pub fn debug<G>(
        self,
        runner: Runner<G>,
        draw: impl Fn(Frame<'_, G>, &mut Canvas) + 'static,
    ) -> Result<(), Error>
    where
        G: tickwright::Storable<Input = Pad, Effect: std::fmt::Debug> + 'static,
    {
        let play = Play::new(runner, Draw(draw));
        #[cfg(feature = "debugger")]
        let play =
            play.debugger(crate::Storage::data(&crate::storage::plain_name(&self.settings.host.title))?);
        self.run(play)
    }

    /// Opens the window and runs an app in it. Call it once, on the main thread.
    ///
    /// On a desktop it returns when the window closes. In a browser it returns at once while the app runs
    /// on, and any error is shown in the canvas's place. On Windows, a program with no console also shows an error or a
    /// panic in a message box.
    pub fn run(self, app: impl App) -> Result<(), Error> {
        let bindings = self.settings.host.controls.bindings();
        bindings.check().map_err(|mistake| Error::new(ErrorKind::Bindings, mistake.to_string()))?;
        if let Some(mistake) = self.settings.host.touch_pad.as_ref().and_then(|pad| pad.mistake.as_ref()) {
            return Err(Error::new(ErrorKind::Bindings, mistake));
        }
        driver::run(self.settings, app)
    }

    /// Runs an app with no window, on events and times of your choosing.
    pub fn headless<A: App>(mut self, app: A) -> Headless<A> {
        self.settings.host.is_headless = true;
        Headless::new(self.settings.host, app)
    }
}

//! An app's frame, apart from any display. The real window drives this same code.

use std::time::Duration;

use tickwright::{Event, Key, MouseButton, Rate};
use tickwright_canvas::Canvas;

use crate::debug_keys::DebugKeys;
use crate::{App, Host, OpenedFile, Sound};

/// An [`App`] with no window, for tests: give it events and elapsed times, and look at what it does.
///
/// ```
/// use std::time::Duration;
/// use tickwright::Key;
/// use tickwright_canvas::Canvas;
/// use tickwright_window::{App, Host, Window};
///
/// struct Menu;
/// impl App for Menu {
///     fn update(&mut self, host: &mut Host) {
///         if host.controls().pressed(Key::Escape) {
///             host.quit();
///         }
///     }
///     fn draw(&self, _: &mut Canvas) {}
/// }
///
/// let mut window = Window::new("Menu", [320.0, 180.0]).headless(Menu);
/// window.tap(Key::Escape);
/// window.update(Duration::from_millis(16));
/// assert!(window.has_quit());
/// ```
#[derive(Debug)]
pub struct Headless<A> {
    pub(crate) host: Host,
    pub(crate) app: A,
    pub(crate) canvas: Canvas,
    debug_keys: DebugKeys,
}

impl<A: App> Headless<A> {
    pub(crate) fn new(host: Host, app: A) -> Self {
        Self { canvas: Canvas::new(host.size), host, app, debug_keys: DebugKeys::default() }
    }

    /// Takes in an event, for the next update.
    pub fn handle(&mut self, event: Event) {
        self.host.handle(event);
    }

    /// Presses and releases a key.
    pub fn tap(&mut self, key: Key) {
        self.handle(Event::Key(key, true));
        self.handle(Event::Key(key, false));
    }

    /// Clicks on a point of the picture with the mouse or, if `is_touch`, taps it with a finger.
    pub fn click(&mut self, point: [f32; 2], is_touch: bool) {
        self.handle(Event::Pointer(point));
        self.handle(Event::Mouse(MouseButton::Left, true));
        self.handle(Event::Mouse(MouseButton::Left, false));
        self.host.is_touch = is_touch;
    }

    /// Drops a file on the window.
    pub fn open_file(&mut self, name: impl Into<String>, bytes: Vec<u8>) {
        self.host.opened.push_back(Ok(OpenedFile { name: name.into(), bytes }));
    }

    /// Runs one update, `elapsed` after the last. Time is not smoothed.
    pub fn update(&mut self, elapsed: Duration) {
        let host = &mut self.host;
        host.elapsed = elapsed;
        host.sound_requests.begin_update();
        host.notes.clear();
        host.rumbles.clear();
        host.copied = None;
        host.needs_cursor = false;
        host.overlay ^= host.controls.pressed(Key::F3);
        host.fullscreen ^= host.controls.pressed(Key::F11);
        if let Some(clock) = self.app.clock() {
            self.debug_keys.apply(host, clock);
        }

        host.is_online = false;
        self.app.update(host);
        host.is_online |= self.app.clock().is_some_and(|clock| clock.is_online());

        host.sound_requests.end_update(host.is_visible);
        host.controls.end_frame();
        host.opened.clear();
        host.lost_focus = false;
    }

    /// Draws the app.
    pub fn draw(&mut self) -> &Canvas {
        self.canvas.reset(self.host.size);
        self.app.draw(&mut self.canvas);
        &self.canvas
    }

    /// The sounds that the last update started, and the volume of each.
    pub fn sounds(&self) -> impl Iterator<Item = (&Sound, f32)> {
        self.host.sound_requests.effects.iter().map(|(sound, volume)| (sound, *volume))
    }

    /// The rumbles that the last update started: for each, the player, the strength and the seconds.
    pub fn rumbles(&self) -> impl Iterator<Item = (usize, f32, f32)> {
        self.host.rumbles.iter().map(|rumble| (rumble.player, rumble.strength, rumble.length.as_secs_f32()))
    }

    /// The text that the last update put on the clipboard.
    pub fn copied(&self) -> Option<&str> {
        self.host.copied.as_deref()
    }

    /// Whether the app has asked to close the window.
    pub fn has_quit(&self) -> bool {
        self.host.quit
    }

    /// The app.
    pub fn app(&self) -> &A {
        &self.app
    }

    /// The app, to change it between two updates.
    pub fn app_mut(&mut self) -> &mut A {
        &mut self.app
    }

    /// The window as the app has set it.
    pub fn host(&self) -> &Host {
        &self.host
    }

    /// Closes the window, and hands back the app after its [`exit`](App::exit).
    pub fn close(mut self) -> A {
        self.app.exit();
        self.app
    }

    /// The frame rate that the app aims at.
    pub(crate) fn target_rate(&self) -> Rate {
        let display = self.host.refresh_rate.filter(|_| self.host.vsync);
        crate::pace::slower(self.host.frame_cap, display).or(self.host.refresh_rate).unwrap_or(Rate::HZ_60)
    }
}

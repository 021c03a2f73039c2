//! What an app sees of its window, and what it asks of it. It is plain data: the window fills it in
//! before an update and acts on it afterwards, so an app behaves the same with no window at all.

use std::collections::VecDeque;
use std::fmt::{Display, Write};
use std::time::Duration;

use tickwright::{Controls, Event, Rate};

use crate::sound::{Bus, SoundRequests};
use crate::{Error, Sound, TouchPad, Voice};

/// An app's window during one update. See [`App`](crate::App) for an example.
#[derive(Debug)]
pub struct Host {
    pub(crate) title: String,
    /// Whether a test drives it.
    pub(crate) is_headless: bool,
    /// Whether the app is wrapped in a `Debugger`, so that a `Play` in it needs none of its own.
    #[cfg(feature = "debugger")]
    pub(crate) is_in_debugger: bool,
    pub(crate) elapsed: Duration,
    pub(crate) controls: Controls,
    pub(crate) lost_focus: bool,
    pub(crate) is_visible: bool,
    pub(crate) is_touch: bool,
    pub(crate) can_fullscreen: bool,
    pub(crate) refresh_rate: Option<Rate>,
    pub(crate) opened: VecDeque<Result<OpenedFile, Error>>,
    /// On the window's clock: when the last frame read its input, when the events now being handled happened, and
    /// the oldest press that no picture has answered.
    pub(crate) frame_began: Duration,
    pub(crate) event_at: Option<Duration>,
    pub(crate) pressed_at: Option<Duration>,

    pub(crate) size: [f32; 2],
    pub(crate) vsync: bool,
    pub(crate) low_latency: bool,
    pub(crate) frame_cap: Option<Rate>,
    pub(crate) smoothing: bool,
    pub(crate) fullscreen: bool,
    pub(crate) touch_pad: Option<TouchPad>,
    pub(crate) overlay: bool,
    pub(crate) debug_keys: bool,
    pub(crate) runs_hidden: bool,
    /// Whether the last update played a match.
    pub(crate) is_online: bool,
    pub(crate) notes: String,
    pub(crate) sound_requests: SoundRequests,
    pub(crate) cursor: Cursor,
    /// Whether the last update showed something to click on, such as a menu.
    pub(crate) needs_cursor: bool,
    /// What the last update asked of the gamepads and the clipboard.
    pub(crate) rumbles: Vec<Rumble>,
    pub(crate) copied: Option<String>,
    pub(crate) quit: bool,
    #[cfg(feature = "raw-window-handle")]
    pub(crate) window: Option<std::sync::Arc<winit::window::Window>>,
}

/// What the mouse's cursor does over the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cursor {
    /// The system draws it.
    #[default]
    Shown,
    /// It moves as usual, but is not drawn, so that the game can draw its own.
    Hidden,
    /// It is not drawn and cannot leave the window. The game steers by [`Pad::motion`](tickwright::Pad::motion).
    Locked,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rumble {
    pub(crate) player: usize,
    pub(crate) strength: f32,
    pub(crate) length: Duration,
}

/// Any rumble ends within this time, so that a game which hangs does not leave a motor on.
const LONGEST_RUMBLE: f32 = 5.0;

/// A file that the player dropped on the window, or chose in a web page.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OpenedFile {
    /// The name, without any folder.
    pub name: String,
    /// The contents: at most 64 MiB.
    pub bytes: Vec<u8>,
}

impl Host {
    pub(crate) fn new(title: String, size: [f32; 2]) -> Self {
        Self {
            title,
            is_headless: false,
            #[cfg(feature = "debugger")]
            is_in_debugger: false,
            elapsed: Duration::ZERO,
            controls: Controls::default(),
            lost_focus: false,
            is_visible: true,
            is_touch: false,
            can_fullscreen: true,
            refresh_rate: None,
            opened: VecDeque::new(),
            frame_began: Duration::ZERO,
            event_at: None,
            pressed_at: None,
            size,
            vsync: true,
            low_latency: false,
            frame_cap: None,
            smoothing: true,
            fullscreen: false,
            touch_pad: None,
            overlay: false,
            debug_keys: cfg!(debug_assertions),
            runs_hidden: false,
            is_online: false,
            notes: String::new(),
            sound_requests: SoundRequests::new(),
            cursor: Cursor::Shown,
            needs_cursor: false,
            rumbles: Vec::new(),
            copied: None,
            quit: false,
            #[cfg(feature = "raw-window-handle")]
            window: None,
        }
    }

    /// The time since the last update, as measured. It leaves out the time that a hidden tab got no updates.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// The devices, for menus.
    pub fn controls(&self) -> &Controls {
        &self.controls
    }

    /// The devices, as a runner's input or to change the bindings.
    pub fn controls_mut(&mut self) -> &mut Controls {
        &mut self.controls
    }

    /// Whether the window lost focus or was hidden since the last update: the moment to pause and save.
    /// All keys have been released.
    pub fn lost_focus(&self) -> bool {
        self.lost_focus
    }

    /// Whether this update will be drawn. It is not while the window is known to be hidden.
    pub fn is_visible(&self) -> bool {
        self.is_visible
    }

    /// Whether the player is using a touch screen, rather than keys or a gamepad.
    pub fn is_touch(&self) -> bool {
        self.is_touch
    }

    /// The canvas's logical size.
    pub fn size(&self) -> [f32; 2] {
        self.size
    }

    /// Changes the canvas's logical size from this frame on.
    pub fn set_size(&mut self, size: [f32; 2]) {
        self.size = size;
    }

    /// Whether frames wait for the display.
    pub fn vsync(&self) -> bool {
        self.vsync
    }

    /// Turns vsync on or off. In a browser it is always in effect.
    pub fn set_vsync(&mut self, vsync: bool) {
        self.vsync = vsync;
    }

    /// Whether [low latency](Self::set_low_latency) is on.
    pub fn low_latency(&self) -> bool {
        self.low_latency
    }

    /// Starts each frame just before the refresh that shows it, so that its input is up to a refresh newer. A
    /// frame that takes far longer than the recent ones then misses its refresh, and the next ones start earlier.
    /// It acts while vsync holds the frame rate, and not in a browser. A [`Play`](crate::Play) also
    /// [runs ahead](tickwright::Runner::set_run_ahead) while it is on.
    pub fn set_low_latency(&mut self, on: bool) {
        self.low_latency = on;
    }

    /// The most frames a second, if there is a cap.
    pub fn frame_cap(&self) -> Option<Rate> {
        self.frame_cap
    }

    /// Sets or lifts the frame cap.
    pub fn set_frame_cap(&mut self, cap: Option<Rate>) {
        self.frame_cap = cap;
    }

    /// Turns the smoothing of the app's [`clock`](crate::App::clock) on or off. It starts on, and rests
    /// while there is neither vsync nor a frame cap.
    pub fn set_smoothing(&mut self, smoothing: bool) {
        self.smoothing = smoothing;
    }

    /// Whether the window fills the screen.
    pub fn is_fullscreen(&self) -> bool {
        self.fullscreen
    }

    /// Whether the window can fill the screen. A page on an iPhone, or in a frame that forbids it, cannot.
    pub fn can_fullscreen(&self) -> bool {
        self.can_fullscreen
    }

    /// Enters or leaves fullscreen, as F11 does. A browser only enters it just after a key press or a tap.
    pub fn set_fullscreen(&mut self, fullscreen: bool) {
        self.fullscreen = fullscreen;
    }

    /// What the cursor does now. It is shown while a menu, a replay or the debugger needs it, whatever was set.
    pub fn cursor(&self) -> Cursor {
        if self.needs_cursor { Cursor::Shown } else { self.cursor }
    }

    /// Shows, hides or locks the cursor. A lock is lifted while the player is in another window. A browser locks the
    /// cursor at the next click, and frees it on Escape, which counts as [losing focus](Self::lost_focus).
    pub fn set_cursor(&mut self, cursor: Cursor) {
        self.cursor = cursor;
    }

    /// Shakes a local player's gamepad with a strength from 0 to 1, for at most 5 seconds. It replaces the pad's last
    /// rumble, so a strength of 0 stops that. A player who has no such pad feels nothing.
    pub fn rumble(&mut self, player: usize, strength: f32, seconds: f32) {
        let up_to = |value: f32, most: f32| if value > 0.0 { value.min(most) } else { 0.0 };
        let length = Duration::from_secs_f32(up_to(seconds, LONGEST_RUMBLE));
        self.rumbles.push(Rumble { player, strength: up_to(strength, 1.0), length });
    }

    /// Puts text on the clipboard. A browser allows that only just after a press. Pasting needs no call: it arrives as
    /// [typed text](Controls::set_typing).
    pub fn copy(&mut self, text: impl Display) {
        self.copied = Some(text.to_string());
    }

    /// The system's own handle of the window, in the traits of `raw-window-handle` 0.6, as for a store's overlay. A
    /// [headless](crate::Window::headless) app has none.
    #[cfg(feature = "raw-window-handle")]
    pub fn window_handle(
        &self,
    ) -> Option<&(impl winit::raw_window_handle::HasWindowHandle + winit::raw_window_handle::HasDisplayHandle)>
    {
        self.window.as_deref()
    }

    /// Replaces or removes the on-screen controls. A button that did not fit is named on standard error.
    pub fn set_touch_pad(&mut self, pad: Option<TouchPad>) {
        if let Some(mistake) =
            pad.as_ref().filter(|_| pad != self.touch_pad).and_then(|pad| pad.mistake.as_ref())
        {
            std::io::Write::write_fmt(&mut std::io::stderr(), format_args!("warning: {mistake}\n")).ok();
        }
        self.touch_pad = pad;
    }

    /// Starts a sound. With no sound device, nothing happens.
    pub fn play(&mut self, sound: &Sound) {
        self.sound_requests.play(sound);
    }

    /// Starts a sound that can be looped, stopped, faded, pitched and panned. It follows the volume as that changes,
    /// and is silent while the window is hidden.
    pub fn start(&mut self, sound: &Sound) -> Voice {
        self.sound_requests.start_effect(sound)
    }

    /// Starts music, which loops until it is stopped. It follows the music's volume, and is silent while the window
    /// is hidden. If there is no sound yet, as before a browser's first key press, it starts when there is.
    #[cfg(feature = "ogg")]
    pub fn play_music(&mut self, music: &crate::Music) -> Voice {
        self.sound_requests.start(music.0.clone(), Bus::Music).looping()
    }

    /// What every sound's samples are multiplied by. Music has a volume of its own.
    pub fn volume(&self) -> f32 {
        self.sound_requests.volume(Bus::Effects)
    }

    /// Sets the volume of the sounds to come, and of those that have a [`Voice`], from 0 to 1.
    pub fn set_volume(&mut self, volume: f32) {
        self.sound_requests.set_volume(Bus::Effects, volume);
    }

    /// What the samples of music are multiplied by.
    pub fn music_volume(&self) -> f32 {
        self.sound_requests.volume(Bus::Music)
    }

    /// Sets the volume of music, from 0 to 1.
    pub fn set_music_volume(&mut self, volume: f32) {
        self.sound_requests.set_volume(Bus::Music, volume);
    }

    /// The next file that was opened since the last update, or why it could not be read.
    pub fn take_file(&mut self) -> Option<Result<OpenedFile, Error>> {
        self.opened.pop_front()
    }

    /// Whether the frame-time overlay is showing.
    pub fn shows_overlay(&self) -> bool {
        self.overlay
    }

    /// Shows or hides the frame-time overlay, as F3 does.
    pub fn set_overlay(&mut self, shown: bool) {
        self.overlay = shown;
    }

    /// Adds a line to this frame's overlay. Pass `format_args!`: a hidden overlay formats nothing.
    pub fn note(&mut self, line: impl Display) {
        if self.overlay {
            writeln!(self.notes, "{line}").ok();
        }
    }

    /// Allows or forbids the overlay's keys that pause, step and slow the clock. By default they work in a debug
    /// build only, so that a player cannot set a record in slow motion. They never work online.
    pub fn set_debug_keys(&mut self, allowed: bool) {
        self.debug_keys = allowed;
    }

    /// Keeps updates coming while a browser's tab is hidden, as they always do on a desktop. In an online match
    /// they come without this, if [`App::clock`](crate::App::clock) gives the match's clock.
    pub fn set_runs_hidden(&mut self, on: bool) {
        self.runs_hidden = on;
    }

    pub(crate) fn runs_while_hidden(&self) -> bool {
        self.runs_hidden || self.is_online
    }

    pub(crate) fn has_debug_keys(&self) -> bool {
        self.debug_keys && !self.is_online
    }

    /// Closes the window after this update.
    pub fn quit(&mut self) {
        self.quit = true;
    }

    pub(crate) fn handle(&mut self, event: Event) {
        match event {
            Event::FocusLost => self.lost_focus = true,
            Event::Touch { .. } => self.is_touch = true,
            Event::Key(_, true) | Event::Gamepad(_, _, true) => self.is_touch = false,
            _ => {}
        }
        if let Event::Key(_, true)
        | Event::Mouse(_, true)
        | Event::Gamepad(_, _, true)
        | Event::Touch { zones: 1.., .. } = event
        {
            self.pressed_at = self.pressed_at.or(self.event_at);
        }
        match self.event_at {
            Some(at) => self.controls.handle_after(event, at.saturating_sub(self.frame_began)),
            None => self.controls.handle(event),
        }
    }
}

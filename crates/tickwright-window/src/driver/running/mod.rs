//! An open window between its frames: it takes in events, and waits for the display.
//!
//! A frame waits first and reads its input last. Each wait ends by going back to the event loop, so whatever
//! happened during it reaches the frame.

mod frame;
mod requests;

use std::{mem, ops::Range, sync::Arc, time::Duration};

use tickwright::Rate;
use tickwright_canvas::Canvas;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use self::frame::Work;
use super::log::Log;
use crate::pace::{Pacer, Start};
use crate::platform::{Platform, now};
use crate::{App, Cursor, Error, Headless};
use crate::{devices::Devices, gpu::Screen, layout::Layout, overlay::Overlay, sound::Speaker};

/// No event tells of a change of display mode, of minimising on X11, or of another monitor on Wayland.
const MONITOR_CHECK: Duration = Duration::from_secs(1);
/// Wayland does not say that a window is hidden. It just stops asking for pictures.
const STARVATION: Duration = Duration::from_millis(250);

pub(super) struct Running<A> {
    pub(super) core: Headless<A>,
    pub(super) window: Arc<Window>,
    platform: Platform,
    screen: Option<Screen>,
    /// When the screen was lost, until a picture is shown again.
    lost_at: Option<Duration>,
    devices: Devices,
    speaker: Option<Speaker>,
    overlay: Overlay,
    touch_canvas: Canvas,
    log: Option<Log>,

    /// In screen pixels.
    size: [u32; 2],
    layout: Layout,
    is_fullscreen: bool,
    is_typing: bool,
    /// As the system was last told. `None` once it may have forgotten.
    cursor: Option<Cursor>,
    is_focused: bool,
    has_run: bool,
    is_occluded: bool,
    is_minimized: bool,
    is_starved: bool,
    pub(super) is_ticking: bool,
    monitor_checked_at: Option<Duration>,

    pacer: Pacer,
    next: Option<Start>,
    last: Option<Work>,
    /// The latest turn, during which no event could be heard.
    busy: Range<Duration>,
    event_time: Duration,
}

impl<A: App> Running<A> {
    pub(super) fn new(window: Arc<Window>, screen: Screen, log: Option<Log>, core: Headless<A>) -> Self {
        let mut running = Self {
            size: window.inner_size().into(),
            is_fullscreen: core.host.fullscreen,
            core,
            window,
            platform: Platform::default(),
            screen: Some(screen),
            lost_at: None,
            devices: Devices::default(),
            speaker: None,
            overlay: Overlay::new(),
            touch_canvas: Canvas::new([1.0; 2]),
            log,
            layout: Layout::default(),
            is_typing: false,
            cursor: Some(Cursor::Shown),
            is_focused: true,
            has_run: false,
            is_occluded: false,
            is_minimized: false,
            is_starved: false,
            is_ticking: false,
            monitor_checked_at: None,
            pacer: Pacer::new(),
            next: None,
            last: None,
            busy: now()..now(),
            event_time: Duration::ZERO,
        };
        // A window that opens under the mouse reports the pointer before its first frame.
        running.arrange();
        running.open_speaker();
        running
    }

    pub(super) fn close(self) -> Result<(), Error> {
        self.core.close();
        self.log.map_or(Ok(()), Log::finish)
    }

    /// Windows reports a minimised window as having no size.
    pub(super) fn is_hidden(&self) -> bool {
        self.is_occluded || self.is_minimized || self.is_starved || self.size.contains(&0)
    }

    pub(super) fn handle(&mut self, event: &WindowEvent, events: &ActiveEventLoop) {
        let start = now();
        match *event {
            WindowEvent::Resized(size) => {
                self.size = size.into();
                // The player can leave fullscreen without the app's help.
                self.is_fullscreen = self.window.fullscreen().is_some();
                self.core.host.fullscreen = self.is_fullscreen;
                self.pacer.reset();
            }
            WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
            WindowEvent::RedrawRequested => self.is_starved = false,
            WindowEvent::Focused(true) => {
                self.is_focused = true;
                self.is_minimized = false;
                // Vsync that failed behind another window may work in front of it.
                self.pacer.reset();
            }
            WindowEvent::Focused(false) => self.is_focused = false,
            WindowEvent::Moved(_) | WindowEvent::ScaleFactorChanged { .. } => self.monitor_checked_at = None,
            _ => {}
        }
        self.core.host.event_at = Some(Platform::event_time(&self.busy));
        match self.devices.shortcut(event, &self.core.host) {
            Some(shortcut) => self.take_shortcut(shortcut, events),
            None => self.devices.handle(event, &self.layout, &mut self.core.host),
        }
        self.platform.handle(event, &mut self.core.host);
        self.event_time += now() - start;
        // Safari only lets sound start inside the handler of a gesture.
        self.open_speaker();
        self.follow_visibility();
    }

    /// How much longer to wait to be asked for a picture, or `None` if no such request will come.
    pub(super) fn await_redraw(&mut self) -> Option<Duration> {
        let left = (self.busy.end + STARVATION).checked_sub(now());
        // After a picture that failed, the request for the next may never have been made.
        self.is_starved |= left.is_none() && self.last.as_ref().is_some_and(|work| work.was_shown);
        self.follow_visibility();
        left.filter(|_| !self.is_hidden())
    }

    /// Runs the next frame if it is due, and otherwise waits a little for it.
    pub(super) fn turn(&mut self, events: &ActiveEventLoop) -> Result<(), Error> {
        let start = now();
        let due = match (Platform::PACES_ITSELF, self.is_hidden()) {
            (true, true) => Some(start),
            (true, false) => self.platform.frame_time(self.pacer.deadline()),
            (false, _) => self.wait(),
        };
        let outcome = due.map_or(Ok(()), |timestamp| self.frame(timestamp, events));
        self.busy = start..now();
        outcome
    }

    /// Gives the frame's timestamp once it is due and the events of the wait have been heard.
    fn wait(&mut self) -> Option<Duration> {
        if let Some(next) = self.next.take_if(|next| now() >= next.at) {
            return Some(next.refresh.unwrap_or_else(now));
        }
        if self.next.is_none() && !self.is_hidden() {
            self.acquire();
        }
        Platform::nap_towards(self.next.get_or_insert_with(|| self.pacer.plan(now(), &self.core.host)).at);
        None
    }

    fn follow_visibility(&mut self) {
        let is_visible = !self.is_hidden();
        match (mem::replace(&mut self.core.host.is_visible, is_visible), is_visible) {
            (true, false) => self.hide(),
            (false, true) => self.window.request_redraw(),
            _ => {}
        }
        if mem::replace(&mut self.is_ticking, self.core.host.runs_while_hidden() && !is_visible)
            != self.is_ticking
        {
            Platform::set_ticking(self.is_ticking);
        }
    }

    fn hide(&mut self) {
        self.devices.release_all(&mut self.core.host);
        if Platform::PACES_ITSELF && self.has_run {
            // The page may never be shown again, so this is the app's last chance to save.
            self.core.update(Duration::ZERO);
            if !self.core.host.runs_while_hidden() {
                self.last = None;
            }
        }
    }

    fn open_speaker(&mut self) {
        let is_due =
            self.speaker.as_ref().is_none_or(|speaker| speaker.is_stalled() && Platform::is_in_gesture());
        if is_due && self.platform.may_play_sound() {
            self.speaker = Some(Speaker::open());
        }
    }

    fn follow_monitor(&mut self, now: Duration) {
        if self.monitor_checked_at.is_none_or(|checked| now >= checked + MONITOR_CHECK) {
            self.monitor_checked_at = Some(now);
            self.is_minimized = self.window.is_minimized() == Some(true);
            self.follow_visibility();
            let rate = self.reported_rate().or(self.platform.measured_rate());
            if mem::replace(&mut self.core.host.refresh_rate, rate) != rate {
                self.pacer.reset();
            }
        }
    }

    /// The rate of the monitor that most of the window is on.
    fn reported_rate(&self) -> Option<Rate> {
        Rate::ratio(self.window.current_monitor()?.refresh_rate_millihertz()?, 1000).ok()
    }

    fn arrange(&mut self) {
        if !self.is_hidden() {
            let host = &self.core.host;
            let has_touch_pad = host.is_touch && host.touch_pad.is_some();
            self.layout = Layout::new(
                self.size.map(|side| side as f32),
                self.window.scale_factor() as f32,
                has_touch_pad,
            );
        }
    }
}

//! One frame of an open window: input, update, draw, wait.

use std::{mem, sync::Arc, time::Duration};

use tickwright::{Rate, pacing::FrameTiming};
use tickwright_canvas::Canvas;
use web_time::Instant;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window};

use super::{log::Log, refresh_rate};
use crate::gpu::{Layer, Screen};
use crate::pace::{VsyncWatch, slower};
use crate::{App, Error, ErrorKind, Headless};
use crate::{devices::Devices, layout::Layout, overlay::Overlay, platform::Platform, sound::Speaker};

/// No event tells of a change of display mode, of minimising on X11, or of another monitor on Wayland.
const MONITOR_CHECK: Duration = Duration::from_secs(1);
/// A driver that is restarting gets this long.
const RECOVERY_TIME: Duration = Duration::from_secs(10);

pub(super) struct Running<A> {
    pub(super) core: Headless<A>,
    pub(super) window: Arc<Window>,
    platform: Platform,
    screen: Option<Screen>,
    /// When the screen was lost, until a picture is shown again.
    lost_at: Option<Instant>,
    devices: Devices,
    speaker: Option<Speaker>,
    overlay: Overlay,
    touch_canvas: Canvas,
    log: Option<Log>,

    /// In screen pixels.
    size: [u32; 2],
    layout: Layout,
    is_occluded: bool,
    is_minimized: bool,
    is_fullscreen: bool,
    vsync: VsyncWatch,
    monitor_checked_at: Option<Duration>,
    /// The last frame, which is recorded when the next begins and its length is known.
    last: Option<(Duration, Work)>,
    event_time: Duration,
}

#[derive(Default)]
struct Work {
    input: Duration,
    update: Duration,
    draw: Duration,
    steps: u32,
    dropped: Duration,
    was_shown: bool,
}

impl<A: App> Running<A> {
    pub(super) fn new(
        platform: Platform,
        window: Arc<Window>,
        screen: Screen,
        log: Option<Log>,
        core: Headless<A>,
    ) -> Self {
        let mut running = Self {
            size: window.inner_size().into(),
            is_fullscreen: core.host.fullscreen,
            core,
            window,
            platform,
            screen: Some(screen),
            lost_at: None,
            devices: Devices::default(),
            speaker: None,
            overlay: Overlay::new(),
            touch_canvas: Canvas::new([1.0; 2]),
            log,
            layout: Layout::default(),
            is_occluded: false,
            is_minimized: false,
            vsync: VsyncWatch::default(),
            monitor_checked_at: None,
            last: None,
            event_time: Duration::ZERO,
        };
        running.open_speaker();
        running
    }

    /// Windows reports a minimised window as having no size.
    pub(super) fn is_hidden(&self) -> bool {
        self.is_occluded || self.is_minimized || self.size.contains(&0)
    }

    pub(super) fn handle(&mut self, event: &WindowEvent) {
        let start = Instant::now();
        match *event {
            WindowEvent::Resized(size) => {
                self.size = size.into();
                // The player can leave fullscreen without the app's help.
                self.is_fullscreen = self.window.fullscreen().is_some();
                self.core.host.fullscreen = self.is_fullscreen;
                self.vsync = VsyncWatch::default();
            }
            WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
            // Vsync that failed behind another window may work in front of it.
            WindowEvent::Focused(true) => (self.vsync, self.is_minimized) = (VsyncWatch::default(), false),
            WindowEvent::Moved(_) | WindowEvent::ScaleFactorChanged { .. } => self.monitor_checked_at = None,
            _ => {}
        }
        self.devices.handle(event, &self.layout, &mut self.core.host);
        self.platform.handle(event, &mut self.core.host);
        self.event_time += start.elapsed();
        // Safari only lets sound start inside the handler of a gesture.
        self.open_speaker();
        self.follow_visibility();
    }

    fn follow_visibility(&mut self) {
        let is_visible = !self.is_hidden();
        match (mem::replace(&mut self.core.host.is_visible, is_visible), is_visible) {
            (true, false) => self.hide(),
            (false, true) => self.window.request_redraw(),
            _ => {}
        }
    }

    fn hide(&mut self) {
        self.devices.release_all(&mut self.core.host);
        if Platform::PACES_ITSELF {
            // The page may never be shown again, so this is the app's last chance to save.
            self.core.update(Duration::ZERO);
            self.last = None;
        }
    }

    fn open_speaker(&mut self) {
        if self.speaker.is_none() && self.platform.may_play_sound() {
            self.speaker = Some(Speaker::open());
        }
    }

    pub(super) fn frame(&mut self, events: &ActiveEventLoop) -> Result<(), Error> {
        let Some(now) = self.platform.begin_frame(self.core.host.frame_cap) else { return Ok(()) };
        let elapsed = self.record_last_frame(now);
        let mut work = Work::default();

        let start = Instant::now();
        self.follow_monitor(now);
        self.arrange();
        self.devices.poll(&mut self.core.host);
        self.platform.poll(&mut self.core.host);
        work.input = start.elapsed() + mem::take(&mut self.event_time);

        self.update(elapsed, &mut work);
        if !self.is_hidden() {
            self.recover_screen(events)?;
            self.draw(&mut work);
        }

        // With nothing shown, nothing blocks.
        let fallback = (!work.was_shown).then_some(Rate::HZ_60);
        self.last = Some((now, work));
        self.platform.end_frame(slower(self.limit(), fallback));
        Ok(())
    }

    pub(super) fn close(self) -> Result<(), Error> {
        self.core.close();
        self.log.map_or(Ok(()), Log::finish)
    }

    /// Returns its length.
    fn record_last_frame(&mut self, now: Duration) -> Duration {
        let Some((start, work)) = self.last.take() else { return Duration::ZERO };
        let elapsed = now.saturating_sub(start);
        let timing = FrameTiming::new(elapsed).with_work(work.input, work.update, work.draw);
        let timing = timing.with_steps(work.steps).with_dropped(work.dropped);
        self.overlay.record(timing);
        self.log.iter_mut().for_each(|log| log.record(timing));
        if !self.core.host.vsync {
            self.vsync = VsyncWatch::default();
        } else if work.was_shown && !Platform::PACES_ITSELF {
            self.vsync.observe(elapsed, self.display_rate());
        }
        elapsed
    }

    /// Only virtual displays keep their rate to themselves, and they are the ones whose vsync fails.
    fn display_rate(&self) -> Rate {
        self.core.host.refresh_rate.unwrap_or(Rate::HZ_60)
    }

    /// The rate that the limiter has to hold, if any.
    fn limit(&self) -> Option<Rate> {
        slower(self.core.host.frame_cap, self.vsync.has_failed().then(|| self.display_rate()))
    }

    fn follow_monitor(&mut self, now: Duration) {
        if self.monitor_checked_at.is_none_or(|checked| now >= checked + MONITOR_CHECK) {
            self.monitor_checked_at = Some(now);
            self.is_minimized = self.window.is_minimized() == Some(true);
            self.follow_visibility();
            let rate = refresh_rate(&self.window);
            if mem::replace(&mut self.core.host.refresh_rate, rate) != rate {
                self.vsync = VsyncWatch::default();
            }
        }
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

    fn update(&mut self, elapsed: Duration, work: &mut Work) {
        let hint = self.core.host.refresh_rate.filter(|_| self.core.host.vsync && !self.vsync.has_failed());
        // Frames that nothing holds to a beat could only be taken for one by mistake.
        let has_beat = self.core.host.vsync || self.core.host.frame_cap.is_some() || Platform::PACES_ITSELF;
        let time_before = self.core.app.clock().map(|clock| {
            clock.set_smoothing(self.core.host.smoothing && has_beat);
            clock.set_refresh_hint(hint);
            clock.real_time()
        });
        let start = Instant::now();
        self.core.update(elapsed);
        work.update = start.elapsed();
        // A clock that stood idle, as behind a menu, still holds an earlier frame's figures.
        if let Some(clock) = self.core.app.clock().filter(|clock| Some(clock.real_time()) != time_before) {
            clock.report_update_time(work.update);
            (work.steps, work.dropped) = (clock.frame_steps(), clock.dropped());
        }

        if let Some(speaker) = &mut self.speaker {
            self.core.sounds().for_each(|(sound, volume)| speaker.play(sound, volume));
        }
        if mem::replace(&mut self.is_fullscreen, self.core.host.fullscreen) != self.is_fullscreen {
            self.window.set_fullscreen(self.is_fullscreen.then_some(Fullscreen::Borderless(None)));
        }
    }

    fn recover_screen(&mut self, events: &ActiveEventLoop) -> Result<(), Error> {
        if !self.platform.has_gpu() {
            self.screen = None;
            return Ok(());
        }
        let cause = match self.screen.as_ref().map(Screen::loss) {
            Some(None) => return Ok(()),
            Some(Some(cause)) => cause.to_owned(),
            None => "the GPU is gone".to_owned(),
        };
        if self.lost_at.get_or_insert_with(Instant::now).elapsed() > RECOVERY_TIME {
            return Err(Error::new(ErrorKind::Lost, format!("cannot draw any more: {cause}")));
        }
        // A window can have only one swap chain, so the old one goes first.
        self.screen = None;
        self.screen = Screen::new(self.window.clone(), events.owned_display_handle()).ok();
        Ok(())
    }

    fn draw(&mut self, work: &mut Work) {
        let start = Instant::now();
        let (target, held_by) = (self.core.target_rate(), self.held_by());
        let Some(screen) = &mut self.screen else { return };
        self.core.draw();
        let Headless { host, app, canvas, .. } = &mut self.core;
        let size = self.size.map(|side| side as f32);
        self.touch_canvas.reset(size);
        if let Some(pad) = &host.touch_pad {
            pad.draw(&mut self.touch_canvas, &self.layout, self.devices.fingers.pressed());
        }
        if host.overlay {
            self.overlay.draw(host, app.clock().as_deref(), target, held_by);
        }

        // A window larger than the GPU's largest texture is drawn smaller, and the system stretches it.
        let shrink = (screen.max_side() as f32 / size[0].max(size[1])).min(1.0);
        let pixels = |position: [u32; 2]| position.map(|n| (n as f32 * shrink) as u32);
        let layer = |canvas, (origin, scale), is_opaque| Layer {
            canvas,
            origin: pixels(origin),
            scale: scale * shrink,
            is_opaque,
        };
        let overlay_place = (
            self.layout.room.corner.map(|n| n as u32),
            Overlay::scale(self.layout.room.size, self.layout.density),
        );
        let layers = [
            layer(canvas, self.layout.fit(canvas.size()), true),
            layer(&self.touch_canvas, ([0; 2], 1.0), false),
            layer(&self.overlay.canvas, overlay_place, false),
        ];
        work.draw = start.elapsed();

        // Acquiring and presenting are where vsync waits, so neither counts as drawing.
        let Some(buffer) = screen.acquire(pixels(self.size).map(|side| side.max(1)), host.vsync) else {
            return;
        };
        let start = Instant::now();
        screen.draw(&buffer, &layers[..2 + usize::from(host.overlay)]);
        work.draw += start.elapsed();
        screen.present(buffer);
        work.was_shown = screen.loss().is_none();
        self.lost_at = self.lost_at.filter(|_| !work.was_shown);
    }

    fn held_by(&self) -> &'static str {
        let host = &self.core.host;
        match self.limit() {
            Some(limit) if Some(limit) != host.frame_cap => "vsync failed",
            Some(limit) if limit == self.core.target_rate() => "frame cap",
            _ if host.vsync || Platform::PACES_ITSELF => "vsync",
            _ => "no limit",
        }
    }
}

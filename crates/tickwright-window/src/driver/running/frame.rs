//! One frame of an open window: input, update and draw.

use std::{mem, time::Duration};

use tickwright::pacing::FrameTiming;
use winit::event_loop::ActiveEventLoop;

use super::Running;
use crate::gpu::{Layer, Screen};
use crate::platform::{Platform, now};
use crate::{App, Error, ErrorKind, Headless, overlay::Overlay};

/// A driver that is restarting gets this long.
const RECOVERY_TIME: Duration = Duration::from_secs(10);

/// What a frame did. It is recorded when the next begins and its length is known.
#[derive(Default)]
pub(super) struct Work {
    timestamp: Duration,
    input: Duration,
    update: Duration,
    draw: Duration,
    steps: u32,
    dropped: Duration,
    latency: Option<Duration>,
    pub(super) was_shown: bool,
}

impl<A: App> Running<A> {
    pub(super) fn frame(&mut self, timestamp: Duration, events: &ActiveEventLoop) -> Result<(), Error> {
        let elapsed = self.record_last_frame(timestamp);
        let mut work = Work { timestamp, ..Work::default() };

        let start = now();
        self.follow_monitor(start);
        self.arrange();
        self.devices.poll(start, &mut self.core.host);
        self.platform.poll(&mut self.core.host);
        work.input = now() - start + mem::take(&mut self.event_time);

        // A window is born with no size and no focus, which is no reason to pause.
        self.core.host.lost_focus &= mem::replace(&mut self.has_run, true);
        let has_used_input = self.update(elapsed, &mut work);
        let began = if Platform::PACES_ITSELF { timestamp } else { start };
        self.core.host.frame_began = began;
        if !self.is_hidden() {
            self.recover_screen(events)?;
            self.draw(&mut work);
        }
        let pressed_at = self.core.host.pressed_at.take_if(|_| has_used_input);
        work.latency = pressed_at.filter(|_| work.was_shown).map(|at| now().saturating_sub(at));

        self.pacer.end_frame(began, now(), work.was_shown, &self.core.host);
        self.last = Some(work);
        Ok(())
    }

    /// Returns its length.
    fn record_last_frame(&mut self, timestamp: Duration) -> Duration {
        let Some(work) = self.last.take() else { return Duration::ZERO };
        let elapsed = timestamp.saturating_sub(work.timestamp);
        let timing = FrameTiming::new(elapsed).with_work(work.input, work.update, work.draw);
        let timing = timing.with_steps(work.steps).with_dropped(work.dropped).with_latency(work.latency);
        self.overlay.record(timing);
        if let Some(log) = &mut self.log {
            log.record(timing);
        }
        if work.was_shown && !Platform::PACES_ITSELF {
            self.pacer.observe(elapsed, &self.core.host);
        }
        elapsed
    }

    /// Returns false if input is still waiting for a step.
    fn update(&mut self, elapsed: Duration, work: &mut Work) -> bool {
        let host = &self.core.host;
        // A page's rate is measured from the same frames that smoothing sees.
        let hint = host.refresh_rate.filter(|_| self.pacer.trusts_vsync(host) && !Platform::PACES_ITSELF);
        // Frames that nothing holds to a beat could only be taken for one by mistake.
        let has_beat = host.vsync || host.frame_cap.is_some() || Platform::PACES_ITSELF;
        let time_before = self.core.app.clock().map(|clock| {
            clock.set_smoothing(host.smoothing && has_beat);
            clock.set_refresh_hint(hint);
            clock.set_stopwatch(Some(now));
            clock.real_time()
        });
        let start = now();
        self.core.update(elapsed);
        work.update = now() - start;
        // A clock that stood idle, as behind a menu, still holds an earlier frame's figures.
        let clock = self.core.app.clock().filter(|clock| Some(clock.real_time()) != time_before);
        let awaits_step = clock.is_some_and(|clock| {
            work.steps = clock.frame_steps();
            work.dropped = clock.dropped();
            work.steps == 0 && !clock.is_paused()
        });

        self.grant_requests(elapsed);
        !awaits_step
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
        if now().saturating_sub(*self.lost_at.get_or_insert_with(now)) > RECOVERY_TIME {
            return Err(Error::new(ErrorKind::Lost, format!("cannot draw any more: {cause}")));
        }
        // A window can have only one swap chain, so the old one goes first.
        self.screen = None;
        self.screen = Screen::new(self.window.clone(), events.owned_display_handle()).ok();
        Ok(())
    }

    /// Waits for a buffer to draw on, unless one that fits is already held.
    pub(super) fn acquire(&mut self) {
        if let Some(screen) = &mut self.screen {
            screen.acquire(self.size, self.core.host.vsync, self.pacer.queue(&self.core.host));
        }
    }

    fn draw(&mut self, work: &mut Work) {
        // Acquiring and presenting are where vsync waits, so neither counts as drawing.
        self.acquire();
        let start = now();
        let (target, held_by) = (self.core.target_rate(), self.held_by());
        let Some(screen) = &mut self.screen else { return };
        self.core.canvas.set_resolution(self.layout.fit(self.core.host.size).1 * screen.shrink(self.size));
        self.core.draw();
        let Headless { host, app, canvas, .. } = &mut self.core;
        self.touch_canvas.reset(self.size.map(|side| side as f32));
        if let Some(pad) = &host.touch_pad {
            pad.draw(&mut self.touch_canvas, &self.layout, self.devices.fingers.pressed());
        }
        if host.overlay {
            self.overlay.draw(host, app.clock().as_deref(), target, held_by);
        }

        let shrink = screen.shrink(self.size);
        let layer = |canvas, (origin, scale): ([u32; 2], f32), is_opaque| Layer {
            canvas,
            origin: origin.map(|n| (n as f32 * shrink) as u32),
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
        screen.draw(&layers[..2 + usize::from(host.overlay)]);
        work.draw = now() - start;
        work.was_shown = screen.present();
        self.lost_at = self.lost_at.filter(|_| !work.was_shown);
    }

    fn held_by(&self) -> &'static str {
        let host = &self.core.host;
        match self.pacer.limit(host) {
            Some(limit) if Some(limit) != host.frame_cap => "vsync failed",
            Some(limit) if limit == self.core.target_rate() => "frame cap",
            _ if host.vsync && host.low_latency && !Platform::PACES_ITSELF => "low latency",
            _ if host.vsync || Platform::PACES_ITSELF => "vsync",
            _ => "no limit",
        }
    }
}

//! The event loop: it opens the window, passes events on, and asks for one frame after another.

mod log;
mod placement;
mod running;

use std::{cell::Cell, path::PathBuf, rc::Rc, sync::Arc};

use tickwright::Event;
use tickwright_canvas::Image;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::{Fullscreen, Icon, WindowId};

use crate::platform::{self, Platform};
use crate::{App, Error, ErrorKind, Headless, Host, gpu::Screen};
use running::Running;

/// What a window opens with.
#[derive(Debug)]
pub(crate) struct Settings {
    pub(crate) frame_log: Option<PathBuf>,
    pub(crate) icon: Option<Image>,
    pub(crate) host: Host,
}

pub(crate) fn run<A: App>(settings: Settings, app: A) -> Result<(), Error> {
    let failure = Rc::new(Cell::new(None));
    let title = settings.host.title.clone();
    platform::showing_failure(&title, || {
        platform::run(Driver { waiting: Some((settings, app)), running: None, failure: failure.clone() })?;
        failure.take().map_or(Ok(()), Err)
    })
}

struct Driver<A> {
    /// A window can only be made once the event loop runs.
    waiting: Option<(Settings, A)>,
    running: Option<Running<A>>,
    failure: Rc<Cell<Option<Error>>>,
}

impl<A: App> Driver<A> {
    fn open(events: &ActiveEventLoop, mut settings: Settings, app: A) -> Result<Running<A>, Error> {
        let icon = settings.icon.take().and_then(|image| {
            let [width, height] = image.size();
            Icon::from_rgba(image.rgba().to_vec(), width, height).ok()
        });
        let attributes = Platform::window(events, &mut settings.host, icon)
            .with_title(&settings.host.title)
            .with_fullscreen(settings.host.fullscreen.then_some(Fullscreen::Borderless(None)));
        let window = events.create_window(placement::take_over(attributes)).map(Arc::new);
        let window = window
            .map_err(|cause| Error::new(ErrorKind::NoDisplay, format!("cannot open a window: {cause}")))?;
        let screen = Screen::new(window.clone(), events.owned_display_handle())?;
        let log = settings.frame_log.take().map(log::Log::create).transpose()?;
        #[cfg(feature = "raw-window-handle")]
        {
            settings.host.window = Some(window.clone());
        }
        window.request_redraw();
        Ok(Running::new(window, screen, log, Headless::new(settings.host, app)))
    }

    fn fail(&self, events: &ActiveEventLoop, error: Error) {
        self.failure.set(self.failure.take().or(Platform::report(error)));
        events.exit();
    }

    fn turn(&mut self, events: &ActiveEventLoop) {
        let Some(running) = self.running.as_mut().filter(|_| !events.exiting()) else { return };
        match platform::watched(|| running.turn(events)) {
            Ok(()) if running.core.has_quit() => events.exit(),
            Ok(()) => running.window.request_redraw(),
            Err(error) => self.fail(events, error),
        }
    }
}

impl<A: App> ApplicationHandler for Driver<A> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self.waiting.take().map(|(settings, app)| Self::open(events, settings, app)) {
            Some(Ok(running)) => self.running = Some(running),
            Some(Err(error)) => self.fail(events, error),
            None => {
                if let Some(running) = &self.running {
                    running.window.request_redraw();
                }
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(running) = &mut self.running else { return };
        running.handle(&event, events);
        match event {
            WindowEvent::Moved(_) | WindowEvent::Resized(_) | WindowEvent::Focused(_) => {
                placement::note(&running.window)
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested if !running.is_hidden() => self.turn(events),
            _ => {}
        }
    }

    /// A tick of a hidden tab, or of a desktop whose own loop has taken over from ours.
    fn user_event(&mut self, events: &ActiveEventLoop, (): ()) {
        if self.running.as_ref().is_some_and(|running| running.is_ticking || !Platform::PACES_ITSELF) {
            self.turn(events);
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(running), DeviceEvent::MouseMotion { delta: (x, y) }) = (&mut self.running, event) {
            running.core.handle(Event::Motion([x as f32, y as f32]));
        }
    }

    /// A hidden window may never be asked to redraw, so its updates are run from here.
    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(running) = self.running.as_mut().filter(|_| !Platform::PACES_ITSELF) else { return };
        match running.await_redraw() {
            Some(patience) => events.set_control_flow(ControlFlow::wait_duration(patience)),
            None => {
                events.set_control_flow(ControlFlow::Poll);
                self.turn(events);
            }
        }
    }

    fn exiting(&mut self, events: &ActiveEventLoop) {
        Platform::set_ticking(false);
        if let Some(Err(error)) = self.running.take().map(Running::close) {
            self.fail(events, error);
        }
    }
}

//! A browser: a frame for each of the page's animation frames.

pub(super) mod files;

use std::ops::Range;
use std::time::Duration;

use tickwright::{Event, Rate};
use wasm_bindgen::prelude::*;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::{Icon, Window, WindowAttributes};

use super::{MAX_BYTES, TOO_LARGE};
use crate::{Error, ErrorKind, Host, OpenedFile, refresh::RefreshMeter};

/// An animation frame this close to the frame cap's deadline counts as on time.
const EARLINESS: Duration = Duration::from_millis(2);

#[wasm_bindgen(module = "/src/platform/browser/page.js")]
extern "C" {
    fn attach(largest_file: usize) -> web_sys::HtmlCanvasElement;
    fn prefersTouch() -> bool;
    fn hasBeenUsed() -> bool;
    fn hasContext() -> bool;
    fn canFullscreen() -> bool;
    fn performanceNow() -> f64;
    fn frameTime() -> f64;
    fn eventTime() -> f64;
    fn setTyping(is_typing: bool);
    fn onTick(wake: JsValue);
    fn setTicking(is_ticking: bool);
    fn takeText() -> Option<String>;
    fn showMessage(text: &str);
    fn isInGesture() -> bool;
    fn lockCursor(is_locked: bool);
    fn hasFreedCursor() -> bool;
    fn copyText(text: &str);
    pub(crate) fn offer(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = chooseFile)]
    pub(crate) fn choose_file();
    #[wasm_bindgen(js_name = gamepadName)]
    pub(crate) fn gamepad_name(rank: usize) -> String;
    #[wasm_bindgen(js_name = shakeGamepad)]
    pub(crate) fn shake_gamepad(rank: usize, strength: f32, ms: u32);

    type Opened;
    fn takeFile() -> Option<Opened>;
    #[wasm_bindgen(method, getter)]
    fn name(this: &Opened) -> String;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &Opened) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, getter)]
    fn failure(this: &Opened) -> Option<String>;
}

pub(crate) fn run(driver: impl ApplicationHandler + 'static) -> Result<(), Error> {
    // A page has no standard error, and the picture would just freeze.
    std::panic::set_hook(Box::new(|panic| {
        showMessage(&format!("The game has crashed. Reload the page to go on. It {panic}"))
    }));
    let events = EventLoop::new().map_err(|cause| Error::new(ErrorKind::NoDisplay, cause.to_string()))?;
    let proxy = events.create_proxy();
    onTick(Closure::<dyn Fn()>::new(move || _ = proxy.send_event(())).into_js_value());
    events.spawn_app(driver);
    Ok(())
}

/// The time since the page began to load.
pub(crate) fn now() -> Duration {
    page_time(performanceNow())
}

fn page_time(ms: f64) -> Duration {
    Duration::try_from_secs_f64(ms / 1000.0).unwrap_or_default()
}

#[derive(Default)]
pub(crate) struct Platform {
    refresh: RefreshMeter,
}

impl Platform {
    /// Animation frames follow the display, and stop in a hidden tab.
    pub(crate) const PACES_ITSELF: bool = true;

    pub(crate) fn window(_: &ActiveEventLoop, host: &mut Host, _: Option<Icon>) -> WindowAttributes {
        host.is_touch = prefersTouch();
        // winit would throw an exception through the frame.
        host.can_fullscreen = canFullscreen();
        host.fullscreen &= host.can_fullscreen;
        files::attach();
        WindowAttributes::default().with_canvas(Some(attach(MAX_BYTES)))
    }

    pub(crate) fn handle(&self, _: &WindowEvent, _: &mut Host) {}

    pub(crate) fn poll(&self, host: &mut Host) {
        for letter in takeText().iter().flat_map(|text| text.chars()) {
            host.handle(Event::Text(letter));
        }
        if hasFreedCursor() {
            host.handle(Event::FocusLost);
        }
        while let Some(file) = takeFile() {
            let name = file.name();
            host.opened.push_back(match file.bytes() {
                Some(bytes) if files::import_saves(&bytes) => continue,
                Some(bytes) => Ok(OpenedFile { name, bytes }),
                None => Err(Error::file("open", name, file.failure().as_deref().unwrap_or(TOO_LARGE))),
            });
        }
    }

    /// winit has no input methods in a page, so a hidden field takes the text.
    pub(crate) fn set_typing(_: &Window, is_typing: bool) {
        setTyping(is_typing);
    }

    /// winit would ask only once, and a page is refused unless the player has just clicked.
    pub(crate) fn lock_cursor(_: &Window, is_locked: bool) -> bool {
        lockCursor(is_locked);
        true
    }

    pub(crate) fn copy(&mut self, text: &str) {
        copyText(text);
    }

    /// The hidden field takes what is pasted.
    pub(crate) fn paste(&mut self) -> String {
        String::new()
    }

    pub(crate) fn hide_application(_: &ActiveEventLoop) {}

    /// Whether the event being handled is one in which Safari lets sound start.
    pub(crate) fn is_in_gesture() -> bool {
        isInGesture()
    }

    /// Starts or stops the user events that stand in for a hidden tab's animation frames.
    pub(crate) fn set_ticking(is_ticking: bool) {
        setTicking(is_ticking);
    }

    /// Sound that is started before the first key press or tap stays muted.
    pub(crate) fn may_play_sound(&self) -> bool {
        hasBeenUsed()
    }

    /// Phones take the WebGL context from a page in the background, and give a blank one back later.
    pub(crate) fn has_gpu(&self) -> bool {
        hasContext()
    }

    /// When the event being handled happened.
    pub(crate) fn event_time(_busy: &Range<Duration>) -> Duration {
        page_time(eventTime())
    }

    /// A page cannot sleep.
    pub(crate) fn nap_towards(_end: Duration) {}

    /// This animation frame's timestamp, or `None` if it is too early for the frame cap.
    pub(crate) fn frame_time(&mut self, deadline: Duration) -> Option<Duration> {
        let timestamp = page_time(frameTime());
        self.refresh.observe(timestamp);
        (timestamp + EARLINESS >= deadline).then_some(timestamp)
    }

    pub(crate) fn measured_rate(&self) -> Option<Rate> {
        self.refresh.rate
    }

    /// Returns the error if it is for the caller of `run` to report. That may have returned long ago.
    pub(crate) fn report(error: Error) -> Option<Error> {
        showMessage(&error.to_string());
        None
    }
}

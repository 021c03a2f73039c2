//! A desktop: a loop that blocks, and frames that are held by sleeping.

pub(super) mod files;

use std::time::{Duration, Instant};
use std::{ops::Range, sync::LazyLock};

use arboard::Clipboard;
use tickwright::Rate;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::error::EventLoopError;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{CursorGrabMode, Icon, Window, WindowAttributes};

use crate::{Error, ErrorKind, Host, OpenedFile};

/// The share of the monitor that a new window may take.
const MONITOR_SHARE: f64 = 0.8;
const NAP: Duration = Duration::from_millis(2);
/// The event loop hands over the events that were waiting within this time.
const DISPATCH: Duration = Duration::from_micros(500);

pub(crate) fn run(mut driver: impl ApplicationHandler + 'static) -> Result<(), Error> {
    let no_display = |cause: &str| Error::new(ErrorKind::NoDisplay, format!("cannot open a window: {cause}"));
    // winit panics, after naming the library, where X11 is running without libxkbcommon-x11.
    let events = std::panic::catch_unwind(event_loop).map_err(|_| no_display("the window system failed"))?;
    let events = events.map_err(|cause| match cause {
        EventLoopError::Os(_) => no_display("there is no display"),
        other => no_display(&other.to_string()),
    })?;
    #[cfg(windows)]
    {
        super::windows::keep_turning(events.create_proxy());
        // A debugger may have opened that console on purpose.
        if !cfg!(debug_assertions) {
            super::windows::close_own_console();
        }
    }
    events
        .run_app(&mut driver)
        .map_err(|cause| Error::new(ErrorKind::Lost, format!("lost the display: {cause}")))
}

fn event_loop() -> Result<EventLoop<()>, EventLoopError> {
    let mut builder = EventLoop::builder();
    #[cfg(target_os = "linux")]
    if needs_x11() {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
    }
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    builder.build()
}

/// wgpu's OpenGL wants an off-screen surface, which Mesa does not offer on Wayland. So a GPU with no Vulkan driver
/// can only be reached through XWayland.
#[cfg(target_os = "linux")]
fn needs_x11() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    is_set("WAYLAND_DISPLAY") && is_set("DISPLAY") && {
        let mut wanted = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        wanted.backends &= wgpu::Backends::VULKAN;
        let adapters =
            pollster::block_on(wgpu::Instance::new(wanted).enumerate_adapters(wgpu::Backends::VULKAN));
        adapters.iter().all(|adapter| adapter.get_info().device_type == wgpu::DeviceType::Cpu)
    }
}

/// The time since the first call.
pub(crate) fn now() -> Duration {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    ORIGIN.elapsed()
}

#[derive(Default)]
pub(crate) struct Platform {
    /// On X11, what was copied is there only as long as this lives.
    clipboard: Option<Clipboard>,
}

impl Platform {
    /// Vsync may fail to block, and a hidden window is still updated.
    pub(crate) const PACES_ITSELF: bool = false;

    /// Opens at the largest whole multiple of the picture's size that sits well on the monitor.
    pub(crate) fn window(events: &ActiveEventLoop, host: &mut Host, icon: Option<Icon>) -> WindowAttributes {
        let monitor = events.primary_monitor().or_else(|| events.available_monitors().next());
        let screen = monitor.map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
        let screen = screen.filter(|size| size.height > 1.0).unwrap_or(LogicalSize::new(1280.0, 800.0));
        let [width, height] = tickwright_canvas::Canvas::new(host.size).size().map(f64::from);
        let fit = MONITOR_SHARE * (screen.width / width).min(screen.height / height);
        let scale = if fit >= 1.0 { fit.floor() } else { fit };
        let size = LogicalSize::new((width * scale).max(1.0), (height * scale).max(1.0));
        let attributes = WindowAttributes::default().with_inner_size(size);
        #[cfg(windows)]
        let attributes =
            winit::platform::windows::WindowAttributesExtWindows::with_taskbar_icon(attributes, icon.clone());
        attributes.with_window_icon(icon)
    }

    pub(crate) fn handle(&self, event: &WindowEvent, host: &mut Host) {
        if let WindowEvent::DroppedFile(path) = event {
            let name = path.file_name().unwrap_or_default().display().to_string();
            let bytes = files::read(path).and_then(|bytes| bytes.ok_or_else(|| "it is gone".into()));
            let bytes = bytes.map_err(|cause| Error::file("open", &name, cause));
            host.opened.push_back(bytes.map(|bytes| OpenedFile { name, bytes }));
        }
    }

    pub(crate) fn poll(&self, _: &mut Host) {}

    /// On macOS even dead keys need an input method.
    pub(crate) fn set_typing(window: &Window, is_typing: bool) {
        window.set_ime_allowed(is_typing);
    }

    /// Returns whether it worked.
    pub(crate) fn lock_cursor(window: &Window, is_locked: bool) -> bool {
        if !is_locked {
            return window.set_cursor_grab(CursorGrabMode::None).is_ok();
        }
        // X11 can only keep it inside the window.
        window.set_cursor_grab(CursorGrabMode::Locked).is_ok()
            || window.set_cursor_grab(CursorGrabMode::Confined).is_ok()
    }

    pub(crate) fn copy(&mut self, text: &str) {
        if let Some(clipboard) = self.clipboard() {
            clipboard.set_text(text).ok();
        }
    }

    /// Empty if the clipboard holds no text.
    pub(crate) fn paste(&mut self) -> String {
        self.clipboard().and_then(|clipboard| clipboard.get_text().ok()).unwrap_or_default()
    }

    fn clipboard(&mut self) -> Option<&mut Clipboard> {
        if self.clipboard.is_none() {
            self.clipboard = Clipboard::new().ok();
        }
        self.clipboard.as_mut()
    }

    /// Only macOS hides a whole application.
    pub(crate) fn hide_application(_events: &ActiveEventLoop) {
        #[cfg(target_os = "macos")]
        winit::platform::macos::ActiveEventLoopExtMacOS::hide_application(_events);
    }

    /// Only a browser ties sound to the player's presses.
    pub(crate) fn is_in_gesture() -> bool {
        false
    }

    /// A hidden window's loop goes on by itself.
    pub(crate) fn set_ticking(_: bool) {}

    pub(crate) fn may_play_sound(&self) -> bool {
        true
    }

    pub(crate) fn has_gpu(&self) -> bool {
        true
    }

    /// When the event being handled happened. winit does not say, so one that was already waiting at the end of the
    /// `busy` time is put at its start, the earliest that it can have come.
    pub(crate) fn event_time(busy: &Range<Duration>) -> Duration {
        if now() < busy.end + DISPATCH { busy.start } else { now() }
    }

    /// Sleeps towards a time, but not for so long that an event's own time would be lost. A timer of the event
    /// loop would not do: on Windows those stop while the window is dragged.
    pub(crate) fn nap_towards(end: Duration) {
        match end.saturating_sub(now()) {
            left if left > NAP * 3 / 2 => std::thread::sleep(NAP),
            left => spin_sleep::sleep(left),
        }
    }

    /// Only a page's frames come with a time.
    pub(crate) fn frame_time(&mut self, _deadline: Duration) -> Option<Duration> {
        None
    }

    pub(crate) fn measured_rate(&self) -> Option<Rate> {
        None
    }

    /// Returns the error if it is for the caller of `run` to report, as it is here.
    pub(crate) fn report(error: Error) -> Option<Error> {
        Some(error)
    }
}

//! Passes on to the system what an update has asked for, and what the player asks for with a shortcut.

use std::{mem, time::Duration};

use winit::event_loop::ActiveEventLoop;
use winit::window::Fullscreen;

use super::Running;
use crate::devices::{Shortcut, type_pasted};
use crate::platform::Platform;
use crate::{App, Cursor};

impl<A: App> Running<A> {
    pub(super) fn grant_requests(&mut self, elapsed: Duration) {
        let host = &mut self.core.host;
        if let Some(speaker) = &mut self.speaker {
            speaker.play(&host.sound_requests, elapsed);
        }
        self.devices.rumble(&host.rumbles);
        if let Some(text) = &host.copied {
            self.platform.copy(text);
        }
        if mem::replace(&mut self.is_typing, host.controls.is_typing()) != self.is_typing {
            Platform::set_typing(&self.window, self.is_typing);
        }
        host.fullscreen &= host.can_fullscreen;
        if mem::replace(&mut self.is_fullscreen, host.fullscreen) != self.is_fullscreen {
            self.window.set_fullscreen(self.is_fullscreen.then_some(Fullscreen::Borderless(None)));
        }
        self.follow_cursor();
    }

    fn follow_cursor(&mut self) {
        let wanted = if self.is_focused { self.core.host.cursor() } else { Cursor::Shown };
        if self.cursor != Some(wanted) {
            self.window.set_cursor_visible(wanted == Cursor::Shown);
            // X11 refuses while the window manager holds the pointer, so the next frame tries again.
            let is_done = Platform::lock_cursor(&self.window, wanted == Cursor::Locked);
            self.cursor = is_done.then_some(wanted);
        }
    }

    pub(super) fn take_shortcut(&mut self, shortcut: Shortcut, events: &ActiveEventLoop) {
        let host = &mut self.core.host;
        match shortcut {
            Shortcut::Paste => type_pasted(&self.platform.paste(), host),
            Shortcut::Fullscreen => host.fullscreen = !host.fullscreen,
            Shortcut::Minimize => self.window.set_minimized(true),
            Shortcut::Hide => Platform::hide_application(events),
            Shortcut::Quit => events.exit(),
        }
    }
}

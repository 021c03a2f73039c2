//! The debugger of a [`Play`].

use std::fmt::Debug;

use tickwright::{Frame, Game, Key, Pad, Runner, Storable};
use tickwright_canvas::Canvas;

use super::{Play, Shell, View};
use crate::debugger::{Attached, Target};
use crate::{Debuggable, Host, Storage};

impl<G: Storable<Input = Pad>> Shell<G> {
    /// The debugger keeps its files in the first `storage` that it is given.
    pub(super) fn attach_debugger(&mut self, storage: Option<&Storage>) {
        let debugger = self.debugger.get_or_insert_with(|| Box::new(Attached::unasked()));
        if debugger.storage.is_none() {
            debugger.storage = storage.cloned();
        }
    }

    pub(super) fn ask_for_debugger(&mut self, storage: Storage)
    where
        G::Effect: Debug,
    {
        self.debugger = Some(Box::new(Attached::new(storage)));
    }
}

impl<G: Game<Input = Pad>, V: View<G>> Play<G, V> {
    pub(super) fn update_all(&mut self, host: &mut Host) {
        if host.is_in_debugger {
            self.shell.debugger = None;
        } else if self.shell.debugger.is_none() && host.controls().pressed(Key::F2) {
            let advice =
                "the debugger needs a game that can be saved: add `Play::debugger`, or call `Window::debug`";
            self.shell.notices.warn(advice);
        }
        let Some(mut debugger) = self.shell.debugger.take() else {
            self.update_game(host);
            if !host.is_in_debugger {
                self.shell.refuse_files(host);
            }
            return;
        };
        debugger.update(self, host);
        self.shell.debugger = Some(debugger);
    }

    pub(super) fn draw_all(&self, canvas: &mut Canvas) {
        match &self.shell.debugger {
            Some(debugger) => debugger.draw(self, canvas),
            None => self.draw_game(canvas),
        }
    }

    pub(super) fn exit_all(&mut self) {
        match self.shell.debugger.take() {
            Some(mut debugger) => debugger.exit(self),
            None => self.exit_game(),
        }
    }

    pub(super) fn is_debugger_open(&self) -> bool {
        self.shell.debugger.as_ref().is_some_and(|debugger| debugger.is_open())
    }
}

impl<G: Game<Input = Pad>, V: View<G>> Target<G> for Play<G, V> {
    fn runner(&mut self) -> &mut Runner<G> {
        &mut self.shell.runner
    }

    fn update(&mut self, host: &mut Host) {
        self.update_game(host);
    }

    fn draw(&self, canvas: &mut Canvas) {
        self.draw_game(canvas);
    }

    fn exit(&mut self) {
        self.exit_game();
    }

    fn skip_opening(&mut self, host: &mut Host) {
        self.shell.start_menus(host);
        self.shell.close_menus(host);
    }

    fn present(&mut self, frame: Frame<'_, G>, host: &mut Host) {
        self.view.update(frame, host);
    }

    fn draw_frame(&self, frame: Frame<'_, G>, canvas: &mut Canvas) {
        self.view.draw(frame, canvas);
    }
}

impl<G: Storable<Input = Pad, Effect: Debug> + 'static, V: View<G>> Debuggable for Play<G, V> {
    type Game = G;

    fn runner_mut(&mut self) -> &mut Runner<G> {
        &mut self.shell.runner
    }

    fn present(&mut self, frame: Frame<'_, G>, host: &mut Host) {
        self.view.update(frame, host);
    }

    fn draw_frame(&self, frame: Frame<'_, G>, canvas: &mut Canvas) {
        self.view.draw(frame, canvas);
    }
}

//! What stands in for `debugging.rs` without the feature `debugger`.

use tickwright::{Game, Pad};
use tickwright_canvas::Canvas;

use super::{Play, Shell, View};
use crate::{Host, Storage};

impl<G: Game> Shell<G> {
    pub(super) fn attach_debugger(&mut self, _: Option<&Storage>) {}

    pub(super) fn ask_for_debugger(&mut self, _: Storage) {}
}

impl<G: Game<Input = Pad>, V: View<G>> Play<G, V> {
    pub(super) fn update_all(&mut self, host: &mut Host) {
        self.update_game(host);
        self.shell.refuse_files(host);
    }

    pub(super) fn draw_all(&self, canvas: &mut Canvas) {
        self.draw_game(canvas);
    }

    pub(super) fn exit_all(&mut self) {
        self.exit_game();
    }

    pub(super) fn is_debugger_open(&self) -> bool {
        false
    }
}

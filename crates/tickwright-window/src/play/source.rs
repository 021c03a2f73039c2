//! The window's controls as a runner's input, by way of the view.

use tickwright::{Clock, Controls, Game, InputSource, MAX_LOCAL_PLAYERS, Pad, Seat};

use super::View;

/// What [`View::input`] made of each player's last input. It is called once a step, and may change the view, so
/// run-ahead cannot ask it.
#[derive(Default)]
pub(super) struct LastInputs([(Pad, Pad); MAX_LOCAL_PLAYERS]);

pub(super) struct Source<'a, V> {
    pub(super) controls: &'a mut Controls,
    pub(super) view: &'a mut V,
    pub(super) last: &'a mut LastInputs,
}

impl<G: Game<Input = Pad>, V: View<G>> InputSource<G> for Source<'_, V> {
    fn input(&mut self, seat: Seat, world: &G::World, clock: &Clock) -> Pad {
        let pressed = self.controls.take(seat.local, clock);
        let given = self.view.input(pressed, world);
        if let Some(last) = self.last.0.get_mut(seat.local) {
            *last = (pressed, given);
        }
        given
    }

    /// It is known if the view has changed nothing, or only the pointer.
    fn peek(&self, seat: Seat, _: &G::World) -> Option<Pad> {
        let (now, &(pressed, given)) = (self.controls.peek(seat.local), self.last.0.get(seat.local)?);
        if pressed == given {
            return Some(now);
        }
        (pressed.with_pointer(given.pointer()) == given).then(|| now.with_pointer(given.pointer()))
    }

    fn set_paused(&mut self, paused: bool) {
        InputSource::<G>::set_paused(self.controls, paused);
    }
}

//! Keeps what a frame needs besides the current world.

use std::fmt;

use super::pairs::IndexPool;
use super::{Frame, Pair};
use crate::Game;

/// Makes [`Frame`]s. A [`Runner`](crate::Runner) has its own; you need one only to drive a
/// [`Sim`](crate::Sim) in some other way, as netplay does.
pub struct Presenter<G: Game> {
    previous: G::World,
    effects: Vec<G::Effect>,
    jumped: bool,
    /// A jump between two frames is announced by the second.
    jump_unannounced: bool,
    indexes: IndexPool,
}

impl<G: Game> Presenter<G> {
    /// Starts with `world` as the previous world.
    pub fn new(world: &G::World) -> Self {
        Self {
            previous: world.clone(),
            effects: Vec::new(),
            jumped: false,
            jump_unannounced: false,
            indexes: IndexPool::default(),
        }
    }

    /// Forgets the last frame's effects.
    pub fn begin_frame(&mut self) {
        self.effects.clear();
        self.jumped = std::mem::take(&mut self.jump_unannounced);
    }

    /// Keeps the world as it is before a step.
    pub fn set_previous(&mut self, world: &G::World) {
        self.previous.clone_from(world);
    }

    /// Adds effects to this frame.
    pub fn deliver(&mut self, effects: &[G::Effect]) {
        self.effects.extend_from_slice(effects);
    }

    /// Cuts to another moment, with nothing to blend from.
    pub(crate) fn jump(&mut self, world: &G::World) {
        self.jump_in_frame(world);
        self.jump_unannounced = true;
    }

    /// Cuts to another moment while a frame is being made, so that this frame alone announces it.
    pub(crate) fn jump_in_frame(&mut self, world: &G::World) {
        self.set_previous(world);
        self.effects.clear();
        self.jumped = true;
    }

    /// The frame between the previous world and `current`.
    pub fn frame<'a>(&'a self, current: &'a G::World, alpha: f32) -> Frame<'a, G> {
        Frame {
            worlds: Pair::new(&self.previous, current, alpha),
            effects: &self.effects,
            jumped: self.jumped,
            indexes: Some(&self.indexes),
        }
    }
}

impl<G: Game> fmt::Debug for Presenter<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Presenter").field("effects", &self.effects.len()).finish_non_exhaustive()
    }
}

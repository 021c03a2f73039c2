//! Keeps what a frame needs besides the current world.

use std::fmt;
use std::time::Duration;

use super::Frame;
use super::glide::{Glide, MAX_GLIDES};
use super::pairs::IndexPool;
use crate::Game;

/// Makes [`Frame`]s. A [`Runner`](crate::Runner) has its own; you need one only to drive a
/// [`Sim`](crate::Sim) in some other way, as netplay does.
pub struct Presenter<G: Game> {
    previous: G::World,
    effects: Vec<G::Effect>,
    taken_back: Vec<G::Effect>,
    glides: Vec<Glide<G::World>>,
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
            taken_back: Vec::new(),
            glides: Vec::new(),
            jumped: false,
            jump_unannounced: false,
            indexes: IndexPool::default(),
        }
    }

    /// Forgets the last frame's effects.
    pub fn begin_frame(&mut self) {
        self.effects.clear();
        self.taken_back.clear();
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

    /// Tells this frame of an effect that was delivered earlier, and has turned out not to happen.
    pub fn take_back(&mut self, effect: G::Effect) {
        self.taken_back.push(effect);
    }

    /// Notes that a world on show was `wrong`. Whatever is blended then glides to where it should be, over `span`.
    pub fn correct(&mut self, wrong: &G::World, right: &G::World, span: Duration) {
        self.correct_in_part(wrong, right, 1.0, span, Duration::ZERO);
    }

    /// For a picture that had gone only a `share` of the way to the wrong world, and was drawn this long `ago`.
    pub(crate) fn correct_in_part(
        &mut self,
        wrong: &G::World,
        right: &G::World,
        share: f32,
        span: Duration,
        ago: Duration,
    ) {
        let is_full = self.glides.len() == MAX_GLIDES;
        let left = span.saturating_sub(ago);
        match self
            .glides
            .iter_mut()
            .min_by_key(|glide| glide.left)
            .filter(|glide| is_full || glide.left.is_zero())
        {
            _ if left.is_zero() => {}
            Some(glide) => {
                glide.wrong.clone_from(wrong);
                glide.right.clone_from(right);
                glide.share = share;
                glide.span = span;
                glide.left = left;
            }
            None => self.glides.push(Glide { wrong: wrong.clone(), right: right.clone(), share, span, left }),
        }
    }

    /// Lets time pass for the [corrections](Self::correct).
    pub fn glide(&mut self, elapsed: Duration) {
        for glide in &mut self.glides {
            glide.left = glide.left.saturating_sub(elapsed);
        }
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
        self.glide(Duration::MAX);
        self.jumped = true;
    }

    /// The frame between the previous world and `current`.
    pub fn frame<'a>(&'a self, current: &'a G::World, alpha: f32) -> Frame<'a, G> {
        self.frame_between(&self.previous, current, alpha)
    }

    /// The same, for a caller that keeps the previous world itself.
    #[doc(hidden)]
    pub fn frame_between<'a>(
        &'a self,
        previous: &'a G::World,
        current: &'a G::World,
        alpha: f32,
    ) -> Frame<'a, G> {
        Frame {
            previous,
            current,
            next: None,
            alpha,
            glides: &self.glides,
            taken_back: &self.taken_back,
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

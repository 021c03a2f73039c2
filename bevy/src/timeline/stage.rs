//! The ECS, on loan to the rules.

use bevy::ecs::change_detection::Tick;
use bevy::prelude::*;
use tickwright::{Checksum, Frame, Game};

use crate::state::Mirror;
use crate::{Moment, blend};

pub(crate) struct Stage {
    /// The app's world while the timeline is in use, and an empty one otherwise.
    pub(crate) world: World,
    pub(crate) mirror: Mirror,
    /// What the ECS holds, or held when it was last handed back.
    held: Moment,
    handed_back_at: Tick,
    #[cfg(feature = "check")]
    pub(crate) watcher: Option<Box<dyn Watcher>>,
}

/// The determinism check's view of the stage.
#[cfg(feature = "check")]
pub(crate) trait Watcher: std::any::Any + Send {
    fn before_restore(&mut self, _world: &mut World, _mirror: &mut Mirror) {}
    fn before_step(&mut self, _world: &mut World) {}
    fn after_step(&mut self, _world: &mut World, _mirror: &mut Mirror, _after: &Moment) {}
    fn changed_outside(&mut self, _world: &World, _before: &Moment, _after: &Moment) {}
}

impl Stage {
    pub(super) fn new(world: &mut World) -> tickwright::Result<Self> {
        let mut mirror = Mirror::new(world)?;
        Ok(Self {
            world: World::new(),
            held: mirror.capture(world),
            mirror,
            handed_back_at: world.increment_change_tick(),
            #[cfg(feature = "check")]
            watcher: None,
        })
    }

    pub(crate) fn held(&self) -> &Moment {
        &self.held
    }

    /// Makes the ECS hold a moment. While steps follow each other, it does already.
    pub(crate) fn show(&mut self, moment: &Moment) {
        if !self.held.is(moment) {
            self.restore(moment);
        }
    }

    pub(crate) fn restore(&mut self, moment: &Moment) {
        #[cfg(feature = "check")]
        self.watcher.iter_mut().for_each(|watcher| watcher.before_restore(&mut self.world, &mut self.mirror));
        self.mirror.restore(&mut self.world, moment);
        blend::teleport_all(&mut self.world);
        self.held = moment.clone();
    }

    /// Runs a step from a moment, and moves that on.
    pub(super) fn step<T>(&mut self, moment: &mut Moment, run: impl FnOnce(&mut World) -> T) -> T {
        self.show(moment);
        #[cfg(feature = "check")]
        self.watcher.iter_mut().for_each(|watcher| watcher.before_step(&mut self.world));
        let outcome = run(&mut self.world);
        self.held = self.mirror.capture(&self.world);
        #[cfg(feature = "check")]
        self.watcher.iter_mut().for_each(|it| it.after_step(&mut self.world, &mut self.mirror, &self.held));
        *moment = self.held.clone();
        outcome
    }

    /// Puts the true transforms back. If the state was changed outside the steps, returns what it was before.
    pub(super) fn take_over(&mut self) -> Option<Moment> {
        let is_touched = self.mirror.is_touched(&self.world, &self.held, self.handed_back_at);
        blend::hide(&mut self.world);
        let now = is_touched.then(|| self.mirror.capture(&self.world))?;
        if Checksum::of(&now).ok() == Checksum::of(&self.held).ok() {
            return None;
        }
        #[cfg(feature = "check")]
        self.watcher.iter_mut().for_each(|watcher| watcher.changed_outside(&self.world, &self.held, &now));
        Some(std::mem::replace(&mut self.held, now))
    }

    pub(super) fn hand_back(&mut self, frame: &Frame<impl Game<World = Moment>>) {
        self.show(frame.current());
        // A seek may have run steps on its way here.
        if frame.jumped() && frame.previous().is(frame.current()) {
            blend::teleport_all(&mut self.world);
        }
        blend::show(&mut self.world, frame.alpha());
        self.handed_back_at = self.world.increment_change_tick();
    }
}

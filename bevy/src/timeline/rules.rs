//! A Bevy app's fixed schedules as a tickwright game.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};

use tickwright::{Game, Result, Step, Stored, Timestep};

use super::stage::Stage;
use super::{Input, Inputs};
use crate::state::migrating_from;
use crate::{Effect, Moment};

/// The app's fixed schedules as a [`Game`]. It can step only within a [`timeline`](crate::TimelineWorld::timeline) call.
pub struct Rules<I> {
    stage: Arc<Mutex<Stage>>,
    about: About<I>,
    timestep: Timestep,
}

/// What the plugin was told of the game.
#[derive(Clone)]
pub(super) struct About<I> {
    pub(super) name: String,
    pub(super) version: String,
    pub(super) rules_version: u32,
    pub(super) schema_version: u32,
    pub(super) predict: fn(&I) -> I,
}

impl<I> Rules<I> {
    pub(super) fn new(stage: Stage, about: About<I>, timestep: Timestep) -> Self {
        Self { stage: Arc::new(Mutex::new(stage)), about, timestep }
    }

    pub(crate) fn stage(&self) -> MutexGuard<'_, Stage> {
        match self.stage.try_lock() {
            Ok(stage) => stage,
            // After a panic in a step, the world must still be given back.
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => panic!("a Bevy game cannot run two steps at once"),
        }
    }
}

impl<I: Input> Game for Rules<I> {
    type World = Moment;
    type Input = I;
    type Effect = Effect;

    fn update(&self, moment: &mut Moment, step: &mut Step<Self>) {
        let asked = self.stage().step(moment, (step.number(), step.duration()), |world| {
            let inputs = world.get_resource_mut::<Inputs<I>>();
            inputs.expect("a Bevy game steps only within a `timeline` call").fill(step);
        });
        step.hit_stop(asked.hit_stop);
        if let Some((speed, span)) = asked.slow_motion {
            step.slow_motion(speed, span);
        }
        for effect in asked.effects {
            step.emit(effect);
        }
        if asked.quit {
            step.quit();
        }
    }

    fn timestep(&self) -> Timestep {
        self.timestep
    }

    fn name(&self) -> &str {
        &self.about.name
    }

    fn version(&self) -> &str {
        &self.about.version
    }

    fn rules_version(&self) -> u32 {
        self.about.rules_version
    }

    fn schema_version(&self) -> u32 {
        self.about.schema_version
    }

    fn migrate(&self, version: u32, moment: &Stored) -> Result<Moment> {
        let _migrations = migrating_from(version);
        moment.read()
    }

    fn validate(&self, moment: &Moment) -> Result<()> {
        moment.validate()
    }

    fn carry_over(&self, original: &Moment, copy: &mut Moment) {
        *copy = original.shared(copy);
    }

    fn predict(&self, last: &I) -> I {
        (self.about.predict)(last)
    }

    fn is_irreversible(&self, effect: &Effect) -> bool {
        effect.is_irreversible
    }
}

impl<I: Clone> Clone for Rules<I> {
    fn clone(&self) -> Self {
        Self { stage: self.stage.clone(), about: self.about.clone(), timestep: self.timestep }
    }
}

impl<I> fmt::Debug for Rules<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rules").field("name", &self.about.name).finish_non_exhaustive()
    }
}

//! The rules of both games. Nothing here draws, makes a sound or reads a clock: the next world depends
//! only on this one, the step's inputs and its length.

mod boss;
mod damage;
mod driving;
mod edition;
mod effect;
mod enemies;
mod geometry;
mod gun;
mod item;
mod malware;
mod pieces;
mod player;
mod route;
mod screens;
mod shots;
mod spawner;
mod stage;
mod terrain;
#[cfg(test)]
mod tests;
mod validate;
mod wall;
mod world;

use tickwright::{Game, Pad, Rate, Timer, Timestep, actions};

pub use edition::Edition;
pub use effect::Effect;
pub use malware::Malware;
pub use pieces::Power;
pub use world::{Screen, World};

pub(crate) use driving::{ON_LANE, junction, room_ahead};
pub(crate) use geometry::{Direction, Point, Square};
pub(crate) use pieces::{Core, Enemy, Player, Shooter, Shot};
pub(crate) use route::{Junctions, Routes};
pub(crate) use screens::CORE_BONUS;
pub(crate) use stage::Stage;
pub(crate) use terrain::{CELL, Cell, FIELD, Terrain};

/// Each stage has so many places to start from.
pub(crate) const MAX_PLAYERS: usize = 4;

type Step<'a> = tickwright::Step<'a, Tanks>;

actions! {
    /// What a player can do. The left stick also drives.
    pub enum Button {
        /// Drive up.
        Up,
        /// Drive down.
        Down,
        /// Drive left.
        Left,
        /// Drive right.
        Right,
        /// Shoot, or go on from a screen that is waiting.
        Fire,
        /// Go on from a screen at once.
        Start,
    }
}

/// One of the two games: all that never changes while it is played.
#[derive(Clone, Debug)]
pub struct Tanks {
    edition: Edition,
    stages: Vec<Stage>,
}

impl Game for Tanks {
    type World = World;
    type Input = Pad;
    type Effect = Effect;

    fn update(&self, world: &mut World, step: &mut Step) {
        if world.screen.is_live() {
            player::update(self, world, step);
            enemies::update(world, step);
            shots::update(self, world, step);
            spawner::update(self, world, step);
            item::update(self, world, step);
            wall::update(world, step);
        }
        screens::update(self, world, step);
        world.seconds += step.duration().as_secs_f64();
    }

    fn timestep(&self) -> Timestep {
        match self.edition {
            Edition::Reboot => Timestep::CAPPED,
            Edition::ZeroDay => Timestep::fixed(Rate::HZ_60),
        }
    }

    fn name(&self) -> &str {
        self.edition.name()
    }

    fn version(&self) -> &str {
        env!("CARGO_PKG_VERSION")
    }

    /// Editing a stage changes the rules too.
    fn rules_version(&self) -> u32 {
        1
    }

    fn validate(&self, world: &World) -> tickwright::Result<()> {
        validate::check(self, world)
    }

    /// The end of a run enters a high score.
    fn is_irreversible(&self, effect: &Effect) -> bool {
        matches!(effect, Effect::GameOver { .. } | Effect::Victory { .. })
    }

    fn is_same_effect(&self, shown: &Effect, new: &Effect) -> bool {
        shown.is_moved_to(*new)
    }
}

impl Tanks {
    /// Loads a game's stages.
    pub fn new(edition: Edition) -> Self {
        Self { edition, stages: edition.stages() }
    }

    /// Which game this is.
    pub fn edition(&self) -> Edition {
        self.edition
    }

    /// How many stages lie between the title and victory.
    pub fn stage_count(&self) -> usize {
        self.stages.len()
    }

    /// A world in which play has just begun on a stage, counted from 1. [`World::new`] starts at the title.
    pub fn world_at_stage(&self, stage: usize, seed: u64, players: usize) -> World {
        let mut world = World::new(seed, players);
        screens::begin_run(&mut world);
        screens::set_stage(self, &mut world, stage.clamp(1, self.stage_count()));
        world.show(Screen::Play);
        world
    }

    /// The stage that a world is on. The other game's world gets the nearest.
    pub(crate) fn stage(&self, world: &World) -> &Stage {
        &self.stages[world.stage.clamp(1, self.stage_count()) - 1]
    }
}

/// Runs a timer, if one is set. On the step in which it ends, clears it and returns true.
fn count_down(timer: &mut Option<Timer>, step: &Step) -> bool {
    timer.take_if(|timer| timer.advance(step.duration()) > 0).is_some()
}

//! A small game in which every input leaves a mark.

use serde::{Deserialize, Serialize};
use tickwright::{Error, ErrorKind, Game, Pad, Result, Sim, Step, actions};

actions! { pub(crate) enum Button { Fire, Heal, Quit } }

#[derive(Clone)]
pub(crate) struct Raid {
    pub(crate) name: &'static str,
    pub(crate) rules: u32,
    pub(crate) schema: u32,
    /// The step at which this copy of the game goes wrong.
    pub(crate) glitch: Option<u64>,
    pub(crate) hit_stop: f64,
    pub(crate) most_health: u32,
}

pub(crate) const RAID: Raid =
    Raid { name: "raid", rules: 1, schema: 1, glitch: None, hit_stop: 0.0, most_health: 1000 };

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct World {
    pub(crate) steps: u64,
    /// Depends on every input so far, and on its step.
    pub(crate) trail: u64,
    pub(crate) presses: [u32; 4],
    pub(crate) boss: Boss,
    pub(crate) map: Vec<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Boss {
    /// It dies when a hit takes this to 0.
    pub(crate) health: u32,
    pub(crate) rage: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Effect {
    Hit { player: usize },
    Explosion,
    Trophy,
}

impl Game for Raid {
    type World = World;
    type Input = Pad;
    type Effect = Effect;

    fn update(&self, world: &mut World, step: &mut Step<Self>) {
        world.steps = step.number();
        world.boss.rage += u32::from(self.glitch == Some(step.number()));
        for player in 0..step.players() {
            world.trail = world.trail.wrapping_mul(31).wrapping_add(step.held(player, Button::Fire).into());
            world.boss.health += u32::from(step.pressed(player, Button::Heal));
            if step.pressed(player, Button::Fire) {
                world.presses[player] += 1;
                step.emit(Effect::Hit { player });
                step.hit_stop(self.hit_stop);
                if world.boss.health == 1 {
                    step.emit(Effect::Explosion);
                    step.emit(Effect::Trophy);
                    step.slow_motion(0.25, 1.0);
                }
                world.boss.health = world.boss.health.saturating_sub(1);
            }
            if step.pressed(player, Button::Quit) && world.boss.health == 0 {
                step.quit();
            }
        }
    }

    fn name(&self) -> &str {
        self.name
    }

    fn rules_version(&self) -> u32 {
        self.rules
    }

    fn schema_version(&self) -> u32 {
        self.schema
    }

    fn validate(&self, world: &World) -> Result<()> {
        if world.boss.health > self.most_health {
            return Err(Error::new(ErrorKind::Invalid, "no boss is that strong"));
        }
        Ok(())
    }

    fn is_irreversible(&self, effect: &Effect) -> bool {
        *effect == Effect::Trophy
    }
}

pub(crate) fn raid_for(players: usize) -> Sim<Raid> {
    Sim::new(RAID, World::default()).with_players(players).unwrap()
}

pub(crate) fn idle(_: usize, _: &World) -> Pad {
    Pad::default()
}

/// Each player taps Fire on a beat of their own.
pub(crate) fn drumming(player: usize, world: &World) -> Pad {
    if world.steps % (10 + 3 * player as u64) == 5 {
        Pad::default().with(Button::Fire)
    } else {
        Pad::default()
    }
}

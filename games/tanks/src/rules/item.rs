//! The item that a carrier drops, and what it does. There is one on the field at a time.

use serde::{Deserialize, Serialize};
use tickwright::Timer;

use super::driving::junction;
use super::{CELL, Effect, Point, Square, Step, Tanks, World, damage};

const LIFETIME_SECONDS: f32 = 12.0;
const BREAKPOINT_SECONDS: f32 = 8.0;
const FIREWALL_SECONDS: f32 = 15.0;
const SANDBOX_SECONDS: f32 = 10.0;
const POINTS: u32 = 500;
const MAX_LIVES: u8 = 9;

/// What an item does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Power {
    /// Freezes every enemy for 8 s.
    Breakpoint,
    /// Turns the wall round the core to silicon for 15 s, and leaves it mended.
    Firewall,
    /// A faster, heavier gun, until the tank is lost.
    Overclock,
    /// A shield for 10 s.
    Sandbox,
    /// Destroys every enemy on the field but the boss.
    Purge,
    /// One more tank.
    Backup,
}

impl Power {
    pub(crate) const ALL: [Self; 6] =
        [Self::Breakpoint, Self::Firewall, Self::Overclock, Self::Sandbox, Self::Purge, Self::Backup];

    pub(crate) fn name(self) -> &'static str {
        ["BREAKPOINT", "FIREWALL", "OVERCLOCK", "SANDBOX", "PURGE", "BACKUP"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Item {
    pub(crate) power: Power,
    pub(crate) position: Point,
    pub(crate) lifetime: Timer,
}

/// Drops an item where a tank has stood, so that a tank can get to it.
pub(super) fn drop_at(world: &mut World, position: Point, step: &mut Step) {
    let power = Power::ALL[world.rng.below(Power::ALL.len() as u32) as usize];
    let position = junction(position);
    world.item = Some(Item { power, position, lifetime: Timer::once(LIFETIME_SECONDS) });
    step.emit(Effect::ItemDropped { at: position.into() });
}

pub(super) fn update(game: &Tanks, world: &mut World, step: &mut Step) {
    world.item.take_if(|item| item.lifetime.advance(step.duration()) > 0);
    let Some(Item { power, position, .. }) = world.item else { return };
    let square = Square { center: position, radius: CELL - 2.0 };
    let Some((number, _)) = world.living_players().find(|(_, player)| player.body().overlaps(square)) else {
        return;
    };
    world.item = None;
    world.add_score(POINTS);
    step.emit(Effect::ItemTaken { at: position.into(), power });
    let player = &mut world.players[number];
    match power {
        Power::Breakpoint => world.breakpoint = Some(Timer::once(BREAKPOINT_SECONDS)),
        Power::Firewall => world.firewall = Some(Timer::once(FIREWALL_SECONDS)),
        Power::Overclock => player.overclocked = true,
        Power::Sandbox => player.shield = Some(Timer::once(SANDBOX_SECONDS)),
        Power::Purge => damage::purge(game, world, number, step),
        Power::Backup => player.lives = player.lives.min(MAX_LIVES - 1) + 1,
    }
}

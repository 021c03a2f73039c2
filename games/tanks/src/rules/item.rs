//! The item that a carrier drops, and what it does. There is one on the field at a time.

use tickwright::Timer;

use super::pieces::Item;
use super::{CELL, Effect, Power, Square, Step, Tanks, World, damage};

const BREAKPOINT_SECONDS: f32 = 8.0;
const FIREWALL_SECONDS: f32 = 15.0;
const SANDBOX_SECONDS: f32 = 10.0;
const POINTS: u32 = 500;
const MAX_LIVES: u8 = 9;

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

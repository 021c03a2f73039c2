//! Shove with many bodies, where a clone or a checksum costs about as much as an update.

use anyhow::Result;
use shove::rules::{COUNTDOWN, Shove};
use shove::world::{Setup, World};
use tickwright::Sim;

pub const BODIES: [u16; 2] = [200, 2000];

/// Two players and four bots, a second into a round.
pub fn start(crates: u16) -> Result<Sim<Shove>> {
    let mut sim = Sim::new(Shove, World::new(1, Setup { crates, ..Setup::OFFLINE })).with_players(2)?;
    for _ in 0..COUNTDOWN + 60 {
        sim.step(&[]);
    }
    Ok(sim)
}

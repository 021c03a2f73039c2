//! The core as a game author meets it, in one test program so that it links once.

mod arena;
mod arguments;
mod blending;
mod checksums;
mod clips;
mod clock;
mod controls;
mod crafted;
mod cuts;
mod damage;
mod determinism;
mod dropped_fields;
mod fixtures;
mod ghosts;
mod hash_sets;
mod joins;
mod judge;
mod latch;
mod laws;
mod layers;
mod libraries;
mod live_edit;
mod modes;
mod physics;
mod random;
mod refactors;
mod regression;
mod replays;
mod reports;
mod rewind;
mod run_ahead;
mod saves;
mod shapes;
mod sources;
mod time_control;
mod timers;
mod worlds;

use std::time::Duration;

use tickwright::{Clock, Rate, Timestep};

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

fn fixed(hz: u32) -> Timestep {
    Timestep::fixed(Rate::hz(hz).unwrap())
}

/// Runs a frame, and returns how many steps it had.
fn steps_after(clock: &mut Clock, elapsed: Duration) -> usize {
    clock.advance(elapsed);
    std::iter::from_fn(|| clock.next_step()).count()
}

/// The same cases on every run.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

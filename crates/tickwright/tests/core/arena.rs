//! A small chaotic game for the tests: any wrong input, length or step shows in its world for ever after.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwright::file::{GameFile, MemoryFile};
use tickwright::{Checksum, Game, Pad, Playback, Rng, Sim, Step, Timer, Timestep, actions, math};

actions! {
    pub(crate) enum Button { Left, Right, Fire, Start }
}

#[derive(Clone, Copy)]
pub(crate) struct Arena;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct World {
    pub(crate) ships: Vec<f32>,
    pub(crate) enemies: Vec<Enemy>,
    pub(crate) shots_fired: u32,
    pub(crate) spawn: Timer,
    pub(crate) rng: Rng,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Enemy {
    pub(crate) id: u64,
    pub(crate) position: Position,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Position {
    pub(crate) x: f32,
    pub(crate) y: f32,
}

impl Game for Arena {
    type World = World;
    type Input = Pad;
    /// The step in which an enemy was hit.
    type Effect = u64;

    fn update(&self, world: &mut World, step: &mut Step<Self>) {
        for player in 0..step.players() {
            let thrust =
                f32::from(step.held(player, Button::Right)) - f32::from(step.held(player, Button::Left));
            world.ships[player] += thrust * 50.0 * step.dt();
            if step.pressed(player, Button::Fire) {
                world.shots_fired += 1;
                if world.rng.chance(0.3) && world.enemies.pop().is_some() {
                    step.emit(step.number());
                    step.hit_stop(0.035);
                }
            }
        }
        for enemy in &mut world.enemies {
            enemy.position.x += math::sin(enemy.position.y + world.ships[0]) * step.dt();
            enemy.position.y += step.dt();
        }
        if world.spawn.advance(step.duration()) > 0 && world.enemies.len() < 6 {
            world
                .enemies
                .push(Enemy { id: step.number(), position: Position { x: world.rng.unit(), y: 0.0 } });
        }
    }

    fn name(&self) -> &str {
        "arena"
    }
}

pub(crate) fn world() -> World {
    World {
        ships: vec![0.0; 4],
        enemies: Vec::new(),
        shots_fired: 0,
        spawn: Timer::repeating(0.25),
        rng: Rng::new(7),
    }
}

pub(crate) fn sim(timestep: Timestep, players: usize) -> Sim<Arena> {
    Sim::new(Arena, world()).with_timestep(timestep).with_players(players).unwrap()
}

/// A busy player: the buttons change ten times a second.
pub(crate) fn script(player: usize, step: u64) -> Pad {
    let mut dice = Rng::new(step / 6 * 4 + player as u64);
    [Button::Left, Button::Right, Button::Fire]
        .into_iter()
        .filter(|_| dice.chance(0.5))
        .fold(Pad::default(), Pad::with)
}

/// Plays the script for `steps` more steps, of uneven lengths if they may vary. Returns each world's checksum.
pub(crate) fn play(sim: &mut Sim<Arena>, steps: u64) -> Vec<Checksum> {
    let step = |_| {
        let number = sim.steps() + 1;
        let length = Duration::from_micros(Rng::new(number).range(5_000..40_000) as u64);
        sim.step_for(length, &[0, 1, 2, 3].map(|player| script(player, number)));
        Checksum::of(sim.world()).unwrap()
    };
    (0..steps).map(step).collect()
}

/// Records what `action` does to the simulation, and returns the file's bytes.
pub(crate) fn record<G: tickwright::Storable>(sim: &mut Sim<G>, action: impl FnOnce(&mut Sim<G>)) -> Vec<u8> {
    let file = MemoryFile::new();
    sim.record(file.clone()).unwrap();
    action(sim);
    sim.stop_recording().unwrap();
    file.bytes()
}

pub(crate) fn replay(timestep: Timestep, players: usize, steps: u64) -> Vec<u8> {
    record(&mut sim(timestep, players), |sim| drop(play(sim, steps)))
}

pub(crate) fn playback(bytes: &[u8]) -> Playback<Arena> {
    Playback::new(Arena, GameFile::from_bytes(bytes).unwrap()).unwrap()
}

/// A game whose update is a closure, for tests that need their own.
pub(crate) struct Rules<W: Clone, I: Clone + Default + PartialEq = ()>(Box<Update<W, I>>);

type Update<W, I> = dyn Fn(&mut W, &mut Step<Rules<W, I>>);

pub(crate) fn rules<W: Clone, I: Clone + Default + PartialEq>(
    update: impl Fn(&mut W, &mut Step<Rules<W, I>>) + 'static,
) -> Rules<W, I> {
    Rules(Box::new(update))
}

impl<W: Clone, I: Clone + Default + PartialEq> Game for Rules<W, I> {
    type World = W;
    type Input = I;
    type Effect = u64;

    fn update(&self, world: &mut W, step: &mut Step<Self>) {
        self.0(world, step);
    }
}

pub(crate) fn no_input<W>(_: usize, _: &W) {}

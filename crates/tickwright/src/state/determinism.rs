//! A test for game authors: plays a game in four ways that must agree, and names where they first do not.

use std::time::Duration;

use super::difference::find_nan;
use super::{Checksum, Moment, Storable, Stored};
use crate::{Clock, Error, Game, InputSource, Result, Rng, Runner, Sim, Snapshot};

/// The reference runs this many steps ahead, and a rollback goes this far back.
const BATCH: u64 = 8;

/// Checks that a game's world follows from its start and its inputs alone. Call it from a test.
///
/// It plays `steps` steps, with `bot` giving each player's input, under erratic frame times, pauses and
/// speeds. Beside that run go three twins on the same inputs: one stepped plainly, one saved and loaded before
/// every step, and one rolled back again and again. The error names the first step and field in which a twin
/// differs, or in which a NaN appears, and the likely cause.
///
/// ```
/// use std::collections::HashMap;
/// use tickwright::{Game, Sim, Step, check_determinism};
///
/// type Purses = HashMap<u32, u32>;
/// struct Lottery;
/// impl Game for Lottery {
///     type World = Purses;
///     type Input = ();
///     type Effect = ();
///     fn update(&self, purses: &mut Purses, _: &mut Step<Self>) {
///         *purses.values_mut().next().unwrap() += 1; // which one is first?
///     }
/// }
///
/// let sim = Sim::new(Lottery, (0..20).map(|id| (id, 0)).collect());
/// let error = check_determinism(sim, 600, |_, _| ()).unwrap_err();
/// assert!(error.to_string().contains("HashMap"));
/// ```
pub fn check_determinism<G: Storable>(
    mut sim: Sim<G>,
    steps: u64,
    bot: impl FnMut(usize, &G::World) -> G::Input,
) -> Result<()> {
    sim.journal = None;
    let end = sim.steps().saturating_add(steps);
    let mut twins = [Way::Plain, Way::Reloaded, Way::RolledBack].map(|way| (way, sim.snapshot().clone()));
    let mut reference =
        Reference { bot, game_time: Duration::ZERO, worlds_before: Vec::new(), steps: Vec::new() };
    let (mut runner, mut dice) = (Runner::new(sim), Rng::new(0));

    while runner.sim().steps() < end && !runner.has_quit() {
        let batch = reference.play(&mut runner, &mut dice, end)?;
        let faults =
            twins.iter_mut().filter_map(|(way, twin)| way.follow(&mut runner.sim, twin, &batch).err());
        if let Some(first) = first_nan(&batch).into_iter().chain(faults).min_by_key(Error::step) {
            return Err(first);
        }
    }
    Ok(())
}

/// A step of the reference run, and the world that it led to.
struct Played<G: Game> {
    number: u64,
    length: Duration,
    inputs: Vec<G::Input>,
    checksum: Checksum,
    world: Stored,
}

/// Stands between the bot and the runner, to note each step.
struct Reference<G: Game, B> {
    bot: B,
    game_time: Duration,
    worlds_before: Vec<Result<(Checksum, Stored)>>,
    steps: Vec<(Duration, Vec<G::Input>)>,
}

fn capture<G: Storable>(world: &G::World) -> Result<(Checksum, Stored)> {
    Ok((Checksum::of(world)?, Stored::of(world)?))
}

impl<G: Storable, B: FnMut(usize, &G::World) -> G::Input> InputSource<G> for Reference<G, B> {
    fn input(&mut self, player: usize, world: &G::World, clock: &Clock) -> G::Input {
        if player == 0 {
            self.worlds_before.push(capture::<G>(world));
            let length = clock.game_time() - std::mem::replace(&mut self.game_time, clock.game_time());
            self.steps.push((length, Vec::new()));
        }
        let input = (self.bot)(player, world);
        self.steps.last_mut().into_iter().for_each(|(_, inputs)| inputs.push(input.clone()));
        input
    }
}

impl<G: Storable, B: FnMut(usize, &G::World) -> G::Input> Reference<G, B> {
    fn play(&mut self, runner: &mut Runner<G>, dice: &mut Rng, end: u64) -> Result<Vec<Played<G>>> {
        let start = runner.sim().steps();
        let last = start.saturating_add(BATCH).min(end);
        let step = runner.sim().timestep().longest.time_of(1);
        while runner.sim().steps() < last && !runner.has_quit() {
            runner.clock_mut().set_paused(dice.chance(0.05));
            runner.clock_mut().set_speed(*dice.pick(&[0.25, 1.0, 1.0, 1.0, 3.0]).unwrap_or(&1.0))?;
            let frame_in_steps = dice.unit() * dice.pick(&[0.0, 0.5, 1.0, 2.0, 2.0, 30.0]).unwrap_or(&1.0);
            runner.frame_until(last, step.mul_f32(frame_in_steps), self);
        }
        let worlds_after = self.worlds_before.drain(..).skip(1).chain([capture::<G>(runner.sim().world())]);
        let steps = self.steps.drain(..).zip(worlds_after).zip(start + 1..=last);
        steps
            .map(|(((length, inputs), after), number)| {
                after.map(|(checksum, world)| Played { number, length, inputs, checksum, world })
            })
            .collect()
    }
}

fn first_nan<G: Game>(batch: &[Played<G>]) -> Option<Error> {
    batch.iter().find_map(|played| {
        let field = find_nan(&played.world.read().ok()?)?;
        let field = if field.is_empty() { "the world" } else { &field };
        let why =
            "Machines disagree on a NaN's bits: look for 0/0, or a vector of no length being normalised";
        Some(Error::diverged(played.number, format!("step {}: {field} is NaN. {why}", played.number)))
    })
}

#[derive(Clone, Copy)]
enum Way {
    Plain,
    Reloaded,
    RolledBack,
}

impl Way {
    /// Plays a batch on `twin`, with the reference's rules on loan.
    fn follow<G: Storable>(
        self,
        sim: &mut Sim<G>,
        twin: &mut Snapshot<G>,
        batch: &[Played<G>],
    ) -> Result<()> {
        std::mem::swap(&mut sim.state, twin);
        let outcome = self.play(sim, batch);
        std::mem::swap(&mut sim.state, twin);
        outcome
    }

    fn play<G: Storable>(self, sim: &mut Sim<G>, batch: &[Played<G>]) -> Result<()> {
        if let Self::RolledBack = self {
            let confirmed = sim.snapshot().clone();
            for mispredicted in batch.iter().rev() {
                sim.step_for(mispredicted.length, &mispredicted.inputs);
            }
            sim.restore(&confirmed);
        }
        batch.iter().try_for_each(|played| {
            if let Self::Reloaded = self {
                sim.state = Moment::of(sim.snapshot(), sim.timestep())?.read()?;
            }
            sim.step_for(played.length, &played.inputs);
            self.compare(played, sim.world())
        })
    }

    fn compare<G: Storable>(self, played: &Played<G>, world: &G::World) -> Result<()> {
        if Checksum::of(world)? == played.checksum {
            return Ok(());
        }
        let field = played.world.differences(&Stored::of(world)?, 1)?.pop();
        let field =
            field.map_or("a `Some(None)` or `Some(())` that CBOR stores as `None`".into(), |f| f.to_string());
        let (when, suspects) = match self {
            Self::Plain => {
                ("when played again", "a global, a clock, a random source outside the world, or a `HashMap`")
            }
            Self::Reloaded => {
                ("after save and load", "a `#[serde(skip)]` field, or the order of a `HashMap` or `HashSet`")
            }
            Self::RolledBack => {
                ("after a rollback", "state outside the world, or a field that `clone_from` misses")
            }
        };
        let step = played.number;
        Err(Error::diverged(step, format!("step {step} differs {when}: {field}. Look for {suspects}")))
    }
}

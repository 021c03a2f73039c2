//! A test for game authors: plays a game in several ways that must agree, and names where they first do not.

mod twin;

use std::time::Duration;

use self::twin::{Played, Twin, Way};
use crate::progress::{Worker, watch};
use crate::timeline::Journal;
use crate::{Checksum, Clock, Error, Game, InputSource, Result, Rng, Runner, Seat, Sim, Storable, Stored};

/// The reference runs this many steps ahead, and a rollback goes this far back.
const BATCH: u64 = 8;

/// Checks that a game's world follows from its start and its inputs alone. Call it from a test.
///
/// It plays `steps` steps, with `bot` giving each player's input, under erratic frame times, pauses and
/// speeds, with [run-ahead](Runner::set_run_ahead) now on and now off. Beside that run go four twins on the same
/// inputs: one stepped plainly, one saved and loaded before every step, one loaded now and then, and one rolled back
/// again and again. The error names the first step and field in which a twin differs, which cannot be saved, or in
/// which a NaN appears that the game does not [allow](Game::allows_nan), and the likely cause. A long run tells how
/// far it is every 10 seconds.
///
/// A loaded slot map, slab or entity system hands out other slots than its original. That passes, since replays and
/// netplay go on from the loaded copy: in a step that puts a new item in another slot, a load need only agree with
/// other loads of the same bytes.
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
    sim: Sim<G>,
    steps: u64,
    bot: impl FnMut(usize, &G::World) -> G::Input,
) -> Result<()> {
    watch("the determinism check", steps, 1, |workers| check(sim, steps, bot, &workers[0]))
}

fn check<G: Storable>(
    mut sim: Sim<G>,
    steps: u64,
    bot: impl FnMut(usize, &G::World) -> G::Input,
    worker: &Worker,
) -> Result<()> {
    sim.journal = Some(Journal::new().into());
    let (start, end) = (sim.steps(), sim.steps().saturating_add(steps));
    let ways = [Way::Plain, Way::Reloaded, Way::Resumed, Way::RolledBack].into_iter();
    let mut twins = ways.map(|way| Twin::new(way, sim.snapshot().clone())).collect::<Result<Vec<_>>>()?;
    let mut reference = Reference {
        bot,
        worker,
        first_step: 0,
        game_time: Duration::ZERO,
        worlds_before: Vec::new(),
        steps: Vec::new(),
    };
    let mut runner = Runner::new(sim);
    let mut dice = Rng::new(0);

    while runner.sim().steps() < end && !runner.has_quit() {
        let batches = (runner.sim().steps() - start) / BATCH;
        let loads = batches == 0 || batches.is_power_of_two();
        runner.set_run_ahead(batches % 4 >= 2);
        let mut batch = reference.play(&mut runner, &mut dice, end)?;
        let nan = first_nan(runner.sim().game(), &batch);
        let faults =
            twins.iter_mut().filter_map(|twin| twin.follow(&mut runner.sim.stepper, &mut batch, loads).err());
        if let Some(first) = nan.into_iter().chain(faults).min_by_key(Error::step) {
            return Err(first);
        }
    }
    twin::loaded(&runner.sim.stepper).map(drop)
}

/// Stands between the bot and the runner, to note each step.
struct Reference<'a, G: Game, B> {
    bot: B,
    worker: &'a Worker,
    /// Of this batch.
    first_step: u64,
    game_time: Duration,
    worlds_before: Vec<Result<(Checksum, Stored)>>,
    steps: Vec<(Duration, Vec<G::Input>)>,
}

fn capture<G: Storable>(world: &G::World) -> Result<(Checksum, Stored)> {
    Ok((Checksum::of(world)?, Stored::unchecked(world)?))
}

impl<G: Storable, B: FnMut(usize, &G::World) -> G::Input> InputSource<G> for Reference<'_, G, B> {
    fn input(&mut self, Seat { player, .. }: Seat, world: &G::World, clock: &Clock) -> G::Input {
        if player == 0 {
            self.worker.end_step();
            self.worker.begin_step(self.first_step + self.steps.len() as u64);
            self.worlds_before.push(capture::<G>(world));
            let length = clock.game_time() - std::mem::replace(&mut self.game_time, clock.game_time());
            self.steps.push((length, Vec::new()));
        }
        let input = (self.bot)(player, world);
        if let Some((_, inputs)) = self.steps.last_mut() {
            inputs.push(input.clone());
        }
        input
    }
}

impl<G: Storable, B: FnMut(usize, &G::World) -> G::Input> Reference<'_, G, B> {
    fn play(&mut self, runner: &mut Runner<G>, dice: &mut Rng, end: u64) -> Result<Vec<Played<G>>> {
        let start = runner.sim().steps();
        self.first_step = start.saturating_add(1);
        let last = start.saturating_add(BATCH).min(end);
        let step = runner.sim().timestep().longest.times(1);
        while runner.sim().steps() < last && !runner.has_quit() {
            runner.clock_mut().set_paused(dice.chance(0.05));
            runner.clock_mut().set_speed(*dice.pick(&[0.25, 1.0, 1.0, 1.0, 3.0]).unwrap_or(&1.0))?;
            let frame_in_steps = dice.unit() * dice.pick(&[0.0, 0.5, 1.0, 2.0, 2.0, 30.0]).unwrap_or(&1.0);
            runner.frame_until(last, step.mul_f32(frame_in_steps), self);
        }
        self.worker.begin_step(0);
        let worlds_after = self.worlds_before.drain(..).skip(1).chain([capture::<G>(runner.sim().world())]);
        let steps = self.steps.drain(..).zip(worlds_after).zip(start + 1..=last);
        steps
            .map(|(((length, inputs), after), number)| {
                let (checksum, world) = after.map_err(|error| {
                    error
                        .after(format_args!("after step {number}: the world cannot be stored"))
                        .at_step(number)
                })?;
                let quit = runner.has_quit() && number == runner.sim().steps();
                Ok(Played { number, length, inputs, checksum, world, quit, effects: None })
            })
            .collect()
    }
}

fn first_nan<G: Game>(game: &G, batch: &[Played<G>]) -> Option<Error> {
    batch.iter().find_map(|played| {
        let field = played.world.find_nan(&|field| game.allows_nan(field))?;
        let field = if field.is_empty() { "the world" } else { &field };
        let why =
            "Machines disagree on a NaN's bits: look for 0/0, or a vector of no length being normalised. If it is \
             on purpose, say so in `allows_nan`";
        Some(Error::diverged(played.number, format!("step {}: {field} is NaN. {why}", played.number)))
    })
}

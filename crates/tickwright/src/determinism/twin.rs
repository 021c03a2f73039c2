//! A copy of the game that is given the reference's inputs in some other way, and must come to the same worlds.

use std::time::Duration;

use crate::file::StoredSnapshot;
use crate::state::{chose_other_slots, differ_only_in_order};
use crate::stepper::Stepper;
use crate::{Checksum, Error, Game, Result, Snapshot, Storable, Stored};

/// A step of the reference run, and what it led to.
pub(super) struct Played<G: Game> {
    pub(super) number: u64,
    pub(super) length: Duration,
    pub(super) inputs: Vec<G::Input>,
    pub(super) checksum: Checksum,
    pub(super) world: Stored,
    pub(super) quit: bool,
    /// Those that cannot be taken back. The first twin to play the step notes them.
    pub(super) effects: Option<Vec<G::Effect>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    Plain,
    /// Saved and loaded before every step.
    Reloaded,
    /// Loaded now and then, since some of what a load resets takes a while to matter.
    Resumed,
    RolledBack,
}

pub(super) struct Twin<G: Game> {
    way: Way,
    state: Snapshot<G>,
    /// Of its world as it left it.
    checksum: Checksum,
}

impl<G: Storable> Twin<G> {
    pub(super) fn new(way: Way, state: Snapshot<G>) -> Result<Self> {
        Ok(Self { way, checksum: Checksum::of(&state.world)?, state })
    }

    /// Plays a batch, with the reference's rules on loan.
    pub(super) fn follow(
        &mut self,
        rules: &mut Stepper<G>,
        batch: &mut [Played<G>],
        loads_first: bool,
    ) -> Result<()> {
        if Checksum::of(&self.state.world)? != self.checksum {
            let step = self.state.steps + 1;
            let why = "Look for an `Rc<RefCell>` or `Arc<Mutex>`: `Clone` must copy all that a step changes";
            return Err(Error::diverged(
                step,
                format!("from step {step}, a clone changes with its original. {why}"),
            ));
        }
        let way = self.way;
        rules.lend(&mut self.state, |twin| way.play(twin, batch, loads_first))?;
        Checksum::of(&self.state.world).map(|checksum| self.checksum = checksum)
    }
}

impl Way {
    fn play<G: Storable>(
        self,
        twin: &mut Stepper<G>,
        batch: &mut [Played<G>],
        loads_first: bool,
    ) -> Result<()> {
        if self == Self::RolledBack {
            let confirmed = twin.state.clone();
            for mispredicted in batch.iter().rev() {
                _ = step(twin, mispredicted.length, &mispredicted.inputs);
            }
            twin.state.clone_from(&confirmed);
        }
        let loads = matches!(self, Self::Reloaded | Self::Resumed);
        for (index, played) in batch.iter_mut().enumerate() {
            let mut changed_by_load = None;
            if self == Self::Reloaded || self == Self::Resumed && loads_first && index == 0 {
                changed_by_load = reload(twin)?;
            }
            let before = loads.then(|| twin.state.clone());
            let inputs = if loads { reread(played)? } else { played.inputs.clone() };
            let quit = step(twin, played.length, &inputs);
            if let Some(what) = difference(twin, quit, played)? {
                if let Some(before) = &before
                    && let Some(expected) = excuse_other_slots(twin, before, &inputs, played)?
                {
                    twin.state.world = expected;
                    continue;
                }
                let (when, suspects) = match before {
                    Some(before) => (
                        "after save and load",
                        changed_by_load.map_or_else(|| load_suspects(twin, &before, &inputs, played), Ok)?,
                    ),
                    None if self != Self::RolledBack => (
                        "when played again",
                        "a global, a clock, a random source outside the world, or a `HashMap`",
                    ),
                    None => {
                        ("after a rollback", "state outside the world, or a field that `clone_from` misses")
                    }
                };
                let step = played.number;
                return Err(Error::diverged(
                    step,
                    format!("step {step} differs {when}: {what}. Look for {suspects}"),
                ));
            }
        }
        Ok(())
    }
}

/// Returns whether the step quit.
fn step<G: Game>(twin: &mut Stepper<G>, length: Duration, inputs: &[G::Input]) -> bool {
    twin.set_inputs(inputs);
    twin.run(twin.timestep.length_for(length)).quit()
}

/// The game as it stands, saved and loaded.
pub(super) fn loaded<G: Storable>(game: &Stepper<G>) -> Result<Snapshot<G>> {
    let step = game.state.steps;
    let copy = StoredSnapshot::of(&game.game, &game.state, game.timestep).map(|(_, copy)| copy);
    copy.map_err(|error| error.after(format_args!("after step {step}")).at_step(step))
}

/// Returns the likely cause if that alone has changed the world's checksum.
fn reload<G: Storable>(twin: &mut Stepper<G>) -> Result<Option<&'static str>> {
    let copy = loaded(twin)?;
    let saved = std::mem::replace(&mut twin.state, copy);
    let (saved, copy) = (&saved.world, &twin.state.world);
    Ok((Checksum::of(saved)? != Checksum::of(copy)?).then(|| {
        if differ_only_in_order(saved, copy) {
            "a set whose order changes at each load, which fails replays and netplay. Use a `BTreeSet`"
        } else {
            "a `#[serde(skip_deserializing)]` field: make it `skip`, or store it"
        }
    }))
}

/// The inputs as a replay or a peer would have them.
fn reread<G: Storable>(played: &Played<G>) -> Result<Vec<G::Input>> {
    let copies = played.inputs.iter().map(|input| Stored::with_copy(input).map(|(_, copy)| copy));
    copies.collect::<Result<_>>().map_err(|error| {
        error
            .after(format_args!("an input of step {} cannot be stored", played.number))
            .at_step(played.number)
    })
}

fn difference<G: Storable>(twin: &Stepper<G>, quit: bool, played: &mut Played<G>) -> Result<Option<String>> {
    let effects: Vec<_> =
        twin.effects.iter().filter(|effect| twin.game.is_irreversible(effect)).cloned().collect();
    Ok(if Checksum::of(&twin.state.world)? != played.checksum {
        Some(first_field(&played.world, &twin.state.world)?)
    } else if quit != played.quit {
        Some("only one of them quits".into())
    } else {
        // An effect that holds a NaN is not even equal to itself.
        let is_comparable = effects == effects.clone();
        let expected = played.effects.get_or_insert_with(|| effects.clone());
        (is_comparable && *expected != effects).then(|| "its irreversible effects".into())
    })
}

fn first_field(expected: &Stored, world: &impl serde::Serialize) -> Result<String> {
    let field = expected.differences(&Stored::unchecked(world)?, 1)?.pop();
    Ok(field.map_or_else(|| "a type or a variant".into(), |field| field.to_string()))
}

/// If a step after a load differs only because a free list was rebuilt, returns the world that it should go on from.
fn excuse_other_slots<G: Storable>(
    twin: &mut Stepper<G>,
    before: &Snapshot<G>,
    inputs: &[G::Input],
    played: &Played<G>,
) -> Result<Option<G::World>> {
    let Ok(expected) = played.world.read() else { return Ok(None) };
    if !chose_other_slots(&before.world, &expected, &twin.state.world) {
        return Ok(None);
    }
    let loads_agree = twin.lend(&mut before.clone(), |twin| loads_agree(twin, inputs, played, 3))?;
    Ok(loads_agree.then_some(expected))
}

/// Whether the step leads to one world from so many loads of the twin.
fn loads_agree<G: Storable>(
    twin: &mut Stepper<G>,
    inputs: &[G::Input],
    played: &Played<G>,
    loads: u32,
) -> Result<bool> {
    let mut first = None;
    for _ in 0..loads {
        let mut load = loaded(twin)?;
        twin.lend(&mut load, |twin| step(twin, played.length, inputs));
        let outcome = Checksum::of(&load.world)?;
        if *first.get_or_insert(outcome) != outcome {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Tells the causes apart by playing the step again from `before`.
fn load_suspects<G: Storable>(
    twin: &mut Stepper<G>,
    before: &Snapshot<G>,
    inputs: &[G::Input],
    played: &Played<G>,
) -> Result<&'static str> {
    let outcome = Checksum::of(&twin.state.world)?;
    twin.state = before.clone();
    step(twin, played.length, &played.inputs);
    if outcome != played.checksum && Checksum::of(&twin.state.world)? == played.checksum {
        return Ok("a `#[serde(skip)]` field in the input");
    }
    twin.state = before.clone();
    if !loads_agree(twin, inputs, played, 16)? {
        return Ok(
            "a loop over a `HashMap` or a `HashSet`: their order changes at each load. Use B-trees or `indexmap`",
        );
    }
    Ok(
        "a `#[serde(skip)]` field that update reads, variants of an `untagged` enum that are stored alike, or a \
        collection that loads in another order",
    )
}

//! Plays the bot's inputs again in every way, and finds the system whose result depends on the order of a query.

use bevy::prelude::*;
use tickwright::{Checksum, Difference, ErrorKind, Rng, Runner, Sim, Snapshot};

use crate::executor::Supervision;
use crate::state::Respawning;
use crate::{Input, Moment, Rules};

/// Steps that followed each other with no change from outside, such as a menu makes.
pub(super) struct Stretch<I: Input> {
    /// It has the step's number and the inputs, and `start` has the world.
    pub(super) snapshot: Snapshot<Rules<I>>,
    pub(super) start: Moment,
    /// Each step's inputs, and what it led to.
    pub(super) steps: Vec<(Vec<I>, Moment)>,
}

impl<I: Input> Stretch<I> {
    pub(super) fn begin(&self, sim: Sim<Rules<I>>) -> Runner<Rules<I>> {
        let mut runner = Runner::new(sim);
        runner.restore(&self.snapshot);
        runner.set_world(self.start.clone());
        runner
    }
}

const SUSPECTS: &str = "In Bevy, look for an `Entity` field without `#[entities]` or its resource without \
    `#[component(map_entities)]`, a `Local`, a `Changed` or `Added` filter, or a message that is read in a later step";
const FRAME_SUSPECTS: &str = "Look for a step that reads what frames change, such as an unsaved entity, `Time<Real>` or an unsaved `State`";

/// Returns what it has found, if anything.
pub(super) fn play_again<I: Input>(
    begun: Runner<Rules<I>>,
    stretch: &Stretch<I>,
) -> tickwright::Result<Option<String>> {
    let sim = begun.fork();
    let rules = sim.game().clone();
    let start = sim.steps();
    let played = &stretch.steps;
    // A load or a rollback may leave the entities in another order, and under other `Entity`s. This makes sure of both.
    rules.stage().mirror.respawning = Respawning::AllInChangingOrder(Rng::new(0));
    let mut taken = 0_usize;
    let mut first_apart = None;
    let outcome = tickwright::check_determinism(sim, played.len() as u64, |player, moment| {
        if player == 0 {
            if let Some((_, framed)) = played.get(taken.wrapping_sub(1)).filter(|_| first_apart.is_none())
                && Checksum::of(framed).ok() != Checksum::of(moment).ok()
            {
                first_apart =
                    Difference::first(framed, moment).ok().flatten().map(|it| (start + taken as u64, it));
            }
            taken += 1;
        }
        played.get(taken - 1).and_then(|(inputs, _)| inputs.get(player)).cloned().unwrap_or_default()
    });
    let (step, report, suspects) = match (outcome, first_apart) {
        (Ok(()), None) => return Ok(None),
        (Err(error), _) if error.kind() != ErrorKind::Diverged => return Err(error),
        (Err(error), apart) if apart.as_ref().is_none_or(|(step, _)| error.step() <= Some(*step)) => {
            (error.step().unwrap_or(start), error.to_string(), SUSPECTS.to_owned())
        }
        (_, apart) => {
            let (step, field) = apart.expect("the cases above have all without it");
            let report = format!("step {step} differs when played again without frames: {field}");
            (step, report, format!("{FRAME_SUSPECTS}. {SUSPECTS}"))
        }
    };
    let cause = match blame(begun.fork(), stretch, step) {
        Some(system) => format!(
            "The result of {system} depends on the order of a query, which a restore changes. Sort it with \
             `iter().sort::<&Saved>()`. If it is sorted already, sort the query that those entities are spawned from"
        ),
        None => suspects,
    };
    Ok(Some(format!("{report}. {cause}")))
}

/// The first system in a step after which the state depends on the order of the entities.
fn blame<I: Input>(mut sim: Sim<Rules<I>>, stretch: &Stretch<I>, step: u64) -> Option<String> {
    let rules = sim.game().clone();
    let (before, rest) =
        stretch.steps.split_at_checked(step.checked_sub(stretch.snapshot.steps() + 1)? as usize)?;
    rules.stage().mirror.respawning = Respawning::Missing;
    for (inputs, _) in before {
        _ = sim.step(inputs);
    }
    let (start, inputs) = (sim.snapshot().clone(), &rest.first()?.0);

    let mut run = |systems: usize, backwards: bool| {
        sim.restore(&start);
        let mut stage = rules.stage();
        stage.mirror.respawning = Respawning::All { backwards };
        stage.restore(start.world());
        stage.world.resource_mut::<Supervision>().limit = Some((systems, None));
        drop(stage);
        sim.step(inputs);
        let limit = rules.stage().world.resource_mut::<Supervision>().limit.take();
        (Checksum::of(sim.world()).ok(), limit.unwrap_or_default())
    };
    for systems in 1.. {
        let [(forwards, (left, last)), (backwards, _), (again, _)] =
            [false, true, false].map(|it| run(systems, it));
        // A system that differs in the same order has another fault.
        if forwards != again || left > 0 {
            break;
        } else if forwards != backwards {
            return last.map(|name| ShortName(&name).to_string());
        }
    }
    None
}

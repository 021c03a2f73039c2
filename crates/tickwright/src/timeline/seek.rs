//! Moves a simulation along a tape.

use super::keyframes::Keyframes;
use super::{LENGTHS, Tape};
use crate::state::{Moment, decode};
use crate::{Rate, Requests, Result, Sim, Storable};

pub(super) fn enter<G: Storable>(sim: &mut Sim<G>, moment: &Moment) -> Result<()> {
    (sim.state, sim.timestep) = (moment.read()?, moment.timestep);
    Ok(())
}

/// Puts the simulation, now at `position`, at the nearest known moment from which to step to `target`, and
/// returns that moment's position.
pub(super) fn approach<G: Storable>(
    sim: &mut Sim<G>,
    tape: &Tape,
    keyframes: &Keyframes,
    position: u32,
    target: u32,
) -> Result<u32> {
    let cut = tape.cut_before(target);
    let (known, moment) = keyframes.at_or_before(target).filter(|(at, _)| *at > cut.0).unwrap_or(cut);
    if (known..=target).contains(&position) {
        return Ok(position);
    }
    enter(sim, moment)?;
    Ok(known)
}

/// The length of the step that leaves `position`, as the step will see it.
pub(super) fn length_at(tape: &Tape, position: u32) -> Result<Rate> {
    match tape.cut_before(position + 1).1.timestep.rate() {
        Some(rate) => Ok(rate),
        None => decode(tape.columns[LENGTHS].at(position)).map(Rate::every_micros),
    }
}

/// Runs the step that leaves `position`. Any cut there must have been entered.
pub(super) fn step<G: Storable>(sim: &mut Sim<G>, tape: &Tape, position: u32) -> Result<Requests> {
    sim.inputs.clear();
    for column in &tape.columns[LENGTHS + 1..=sim.players()] {
        sim.inputs.push(decode(column.at(position))?);
    }
    Ok(sim.run(length_at(tape, position)?))
}

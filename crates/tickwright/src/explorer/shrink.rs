//! Tries random simplifications of the inputs that show a fault, and keeps each that still shows it.

use std::cmp::Ordering;

use super::subject::{Fault, Hold, Stop, Subject};
use crate::trial::Trial;
use crate::{Error, ErrorKind, Game, Result, Rng};

/// It ends after this many tries without a gain.
const PATIENCE: u32 = 5000;
/// A changed run may reach the fault a little later.
const GRACE: u32 = 60;

pub(super) fn shrink<G: Game>(
    subject: &Subject<'_, G>,
    mut best: Vec<Hold<G>>,
    found: Fault,
    allowance: u64,
    rng: &mut Rng,
) -> Result<(Vec<Hold<G>>, Fault)> {
    if best.is_empty() {
        return Ok((best, found));
    }
    let Some(mut fault) = play(subject, &mut best).filter(|fault| fault.is_like(&found)) else {
        let advice = "the game is not deterministic, and `check_determinism` says where";
        let message = format!("{found}, but not when the same inputs are played again: {advice}");
        return Err(Error::new(ErrorKind::Diverged, message));
    };
    let mut least = cost(subject, &best);
    let mut spent = 0;
    let mut failures = 0;
    while spent < allowance && failures < PATIENCE {
        failures += 1;
        let mut holds = best.clone();
        for _ in 0..1 + rng.below(2) {
            vary(subject, &mut holds, rng);
        }
        holds.retain(|hold| hold.steps > 0);
        holds.dedup_by(|next, hold| {
            let is_same = next.inputs == hold.inputs && next.length == hold.length;
            hold.steps += if is_same { next.steps } else { 0 };
            is_same
        });
        if let Some(last) = holds.last_mut() {
            last.steps += GRACE;
        }
        // It is played only as far as a fault would be a gain, since each panic is printed.
        let (changes, _, length) = cost(subject, &holds);
        let mut left = match changes.cmp(&least.0) {
            Ordering::Less => u64::MAX,
            Ordering::Equal => least.1 - u64::from(length >= least.2),
            Ordering::Greater => continue,
        };
        for hold in &mut holds {
            hold.steps = left.min(hold.steps.into()) as u32;
            left -= u64::from(hold.steps);
        }
        let shown = play(subject, &mut holds).filter(|fault| fault.is_like(&found));
        let cost = cost(subject, &holds);
        spent += cost.1;
        if let Some(shown) = shown.filter(|_| cost < least) {
            best = holds;
            fault = shown;
            least = cost;
            failures = 0;
        }
    }
    Ok((best, fault))
}

/// The changes of input, the steps, and the length of the account.
fn cost<G: Game>(subject: &Subject<'_, G>, holds: &[Hold<G>]) -> (usize, u64, usize) {
    let length = |input: &G::Input| {
        if *input == G::Input::default() { 0 } else { (subject.inputs.describe)(input).len() }
    };
    (
        subject.changes(holds).count(),
        holds.iter().map(|hold| u64::from(hold.steps)).sum(),
        subject.changes(holds).map(|(.., input)| length(input)).sum(),
    )
}

/// Cuts off whatever follows a fault.
pub(super) fn play<G: Game>(subject: &Subject<'_, G>, holds: &mut Vec<Hold<G>>) -> Option<Fault> {
    let mut trial = Trial::new(subject.start.clone());
    let (last, stop) =
        holds.iter_mut().enumerate().find_map(|(at, hold)| Some((at, subject.play(&mut trial, hold)?)))?;
    holds.truncate(last + 1);
    match stop {
        Stop::Fault(fault) => Some(fault),
        Stop::Quit => None,
    }
}

/// Changes a stretch of holds. Short stretches are as likely as long ones.
fn vary<G: Game>(subject: &Subject<'_, G>, holds: &mut Vec<Hold<G>>, rng: &mut Rng) {
    let Some(bits) = holds.len().checked_ilog2() else { return };
    let most = (2 << rng.below(bits + 1)).min(holds.len() as u32);
    let count = 1 + rng.below(most) as usize;
    let first = rng.below((holds.len() - count + 1) as u32) as usize;
    let stretch = first..first + count;
    let player = rng.below(subject.start.inputs.len() as u32) as usize;
    let steps: u32 = holds[stretch.clone()].iter().map(|hold| hold.steps).sum();
    let mut model = holds[first + rng.below(count as u32) as usize].clone();
    if rng.chance(0.3) {
        model.inputs[player] = (subject.inputs.choose)(rng, player, &subject.start.world);
    }
    match rng.below(7) {
        0 => drop(holds.drain(stretch)),
        1 => drop(holds.splice(stretch, [Hold { steps, ..model }])),
        2 => drop(holds.splice(stretch, [Hold { steps: 1 + rng.below(steps), ..model }])),
        3 => {
            for hold in &mut holds[stretch] {
                hold.inputs[player].clone_from(&model.inputs[player]);
            }
        }
        4 => {
            let simpler = (subject.inputs.simplify)(rng, &model.inputs[player]);
            let same = holds.iter_mut().skip(first).take(count).map(|hold| &mut hold.inputs[player]);
            for input in same.filter(|input| **input == model.inputs[player]) {
                input.clone_from(&simpler);
            }
        }
        5 => holds[first].steps = rng.below(holds[first].steps),
        _ => {
            // One hold gives another its steps.
            let taken = rng.below(holds[first].steps + 1);
            holds[first].steps -= taken;
            let other = if rng.chance(0.5) {
                first.saturating_sub(count)
            } else {
                (first + count).min(holds.len() - 1)
            };
            holds[other].steps += taken;
        }
    }
}

//! A snapshot as a chunk's payload.

use super::wire::{Bytes, put_sized, put_varint};
use super::{MAX_INPUT_BYTES, MAX_SNAPSHOT_BYTES, StoredSnapshot};
use crate::roster::Roster;
use crate::{Checksum, Error, ErrorKind, MAX_PLAYERS, Rate, Result, Stored, Timestep};

/// Refuses what [`read`] would, so that no file is written that cannot be opened.
pub(super) fn write(snapshot: &StoredSnapshot) -> Result<Vec<u8>> {
    if snapshot.world.as_bytes().len() > MAX_SNAPSHOT_BYTES {
        let message = format!("the world is larger than the limit of {} MiB", MAX_SNAPSHOT_BYTES >> 20);
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    let Timestep { longest, capped } = snapshot.timestep;
    let numerator = if capped { 0 } else { longest.per_second };

    let mut payload = snapshot.checksum.0.to_le_bytes().to_vec();
    for number in [numerator.into(), longest.parts.into(), snapshot.steps, snapshot.inputs.len() as u64] {
        put_varint(&mut payload, number);
    }
    for input in &snapshot.inputs {
        check_input_size(input.as_bytes())?;
        put_sized(&mut payload, input.as_bytes());
    }
    put_sized(&mut payload, snapshot.world.as_bytes());
    for player in (0..snapshot.inputs.len()).filter(|_| !snapshot.roster.is_plain()) {
        let place = snapshot.roster.place(player);
        payload.push(place.is_some().into());
        if let Some(data) = place {
            check_input_size(data).map_err(|error| error.after("a player's data counts as an input"))?;
            put_sized(&mut payload, data);
        }
    }
    Ok(payload)
}

pub(super) fn check_input_size(input: &[u8]) -> Result<()> {
    if input.len() > MAX_INPUT_BYTES {
        let message = format!("an input is larger than the limit of {} KiB", MAX_INPUT_BYTES >> 10);
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    Ok(())
}

pub(super) fn read(payload: &[u8]) -> Option<StoredSnapshot> {
    let mut bytes = Bytes(payload);
    let checksum = Checksum(u64::from_le_bytes(bytes.array()?));
    let timestep = match (bytes.varint()?, bytes.varint::<u32>()?) {
        (0, micros) => Timestep::capped(std::time::Duration::from_micros(micros.into())).ok()?,
        (steps, seconds) => Timestep::fixed(Rate::ratio(steps, seconds).ok()?),
    };
    // Half the range leaves room for any steps that follow.
    let steps = bytes.varint().filter(|steps| *steps <= u64::MAX / 2)?;
    let players = bytes.varint().filter(|players| (1..=MAX_PLAYERS).contains(players))?;
    let mut value = |limit| Stored::from_bytes(bytes.sized(limit)?).ok();
    let inputs = (0..players).map(|_| value(MAX_INPUT_BYTES)).collect::<Option<_>>()?;
    let world = value(MAX_SNAPSHOT_BYTES)?;
    let mut roster = Roster::default();
    for player in 0..if bytes.0.is_empty() { 0 } else { players } {
        match bytes.array()? {
            [0] => roster.set(player, None),
            [1] => roster.set(player, Some(bytes.sized(MAX_INPUT_BYTES)?)),
            _ => return None,
        }
    }
    bytes.0.is_empty().then_some(StoredSnapshot { timestep, steps, checksum, inputs, world, roster })
}

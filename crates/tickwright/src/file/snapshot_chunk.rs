//! A moment as a chunk's payload.

use super::wire::{Bytes, put_sized, put_varint};
use super::{MAX_INPUT_BYTES, MAX_SNAPSHOT_BYTES};
use crate::state::Moment;
use crate::{Checksum, Error, ErrorKind, MAX_PLAYERS, Rate, Result, Stored, Timestep};

/// Refuses what [`read`] would, so that no file is written that cannot be opened.
pub(super) fn write(moment: &Moment) -> Result<Vec<u8>> {
    if moment.world.0.len() > MAX_SNAPSHOT_BYTES {
        let message = format!("the world is larger than the limit of {} MiB", MAX_SNAPSHOT_BYTES >> 20);
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    moment.world.check().map_err(|error| error.after("the world cannot be stored"))?;
    let Timestep { longest, capped } = moment.timestep;
    let numerator = if capped { 0 } else { longest.steps() };

    let mut payload = moment.checksum.0.to_le_bytes().to_vec();
    for number in [numerator.into(), longest.seconds().into(), moment.steps, moment.inputs.len() as u64] {
        put_varint(&mut payload, number);
    }
    for input in &moment.inputs {
        check_input_size(&input.0)?;
        put_sized(&mut payload, &input.0);
    }
    put_sized(&mut payload, &moment.world.0);
    Ok(payload)
}

#[inline]
pub(super) fn check_input_size(input: &[u8]) -> Result<()> {
    if input.len() > MAX_INPUT_BYTES {
        let message = format!("an input is larger than the limit of {} KiB", MAX_INPUT_BYTES >> 10);
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    Ok(())
}

pub(super) fn read(payload: &[u8]) -> Option<Moment> {
    let mut bytes = Bytes(payload);
    let checksum = Checksum(u64::from_le_bytes(bytes.array()?));
    let timestep = match (bytes.varint()?, bytes.varint::<u32>()?) {
        (0, micros) => Timestep::capped(std::time::Duration::from_micros(micros.into())).ok()?,
        (steps, seconds) => Timestep::fixed(Rate::ratio(steps, seconds).ok()?),
    };
    // Half the range leaves room for any steps that follow.
    let steps = bytes.varint().filter(|steps| *steps <= u64::MAX / 2)?;
    let players = bytes.varint().filter(|players| (1..=MAX_PLAYERS).contains(players))?;
    let mut value =
        |limit| bytes.sized(limit).map(|value| Stored(value.into())).filter(|value| value.check().is_ok());
    let inputs = (0..players).map(|_| value(MAX_INPUT_BYTES)).collect::<Option<_>>()?;
    let world = value(MAX_SNAPSHOT_BYTES)?;
    bytes.0.is_empty().then_some(Moment { timestep, steps, checksum, inputs, world })
}

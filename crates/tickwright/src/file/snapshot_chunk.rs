//! The payloads of the chunks that hold a snapshot, or a part of one.

use super::wire::{Bytes, put_sized, put_varint};
use super::{MAX_INPUT_BYTES, MAX_SNAPSHOT_BYTES, StoredSnapshot};
use crate::roster::Roster;
use crate::{Checksum, Error, ErrorKind, MAX_PLAYERS, Rate, Result, Stored, Timestep};

/// Refuses what [`read`] would, so that no file is written that cannot be opened.
pub(super) fn write(snapshot: &StoredSnapshot) -> Result<Vec<u8>> {
    let mut payload = Vec::new();
    put_snapshot(&mut payload, snapshot, true)?;
    Ok(payload)
}

pub(super) fn read(payload: &[u8]) -> Option<StoredSnapshot> {
    read_snapshot(Bytes(payload), None)
}

/// A load of a new world, or of the one that the recording has stored under this `index`.
pub(super) fn write_load(snapshot: &StoredSnapshot, index: Option<usize>) -> Result<Vec<u8>> {
    let mut payload = Vec::new();
    put_varint(&mut payload, index.map_or(0, |index| index as u64 + 1));
    put_snapshot(&mut payload, snapshot, index.is_none())?;
    Ok(payload)
}

/// With whether its world is new, and not one of the `worlds` that the recording has stored.
pub(super) fn read_load(payload: &[u8], worlds: &[Stored]) -> Option<(StoredSnapshot, bool)> {
    let mut bytes = Bytes(payload);
    let known = match bytes.varint::<usize>()?.checked_sub(1) {
        Some(index) => Some(worlds.get(index)?),
        None => None,
    };
    Some((read_snapshot(bytes, known)?, known.is_none()))
}

pub(super) fn write_change(
    copies: bool,
    timestep: Timestep,
    roster: &Roster,
    players: usize,
) -> Result<Vec<u8>> {
    let mut payload = vec![copies.into()];
    put_timestep(&mut payload, timestep);
    put_roster(&mut payload, roster, players)?;
    Ok(payload)
}

/// Whether the world is copied, the time step and the roster.
pub(super) fn read_change(payload: &[u8], players: usize) -> Option<(bool, Timestep, Roster)> {
    let mut bytes = Bytes(payload);
    let copies = read_flag(&mut bytes)?;
    let timestep = read_timestep(&mut bytes)?;
    Some((copies, timestep, read_roster(bytes, players)?))
}

pub(super) fn check_input_size(input: &[u8]) -> Result<()> {
    if input.len() > MAX_INPUT_BYTES {
        let message = format!("an input is larger than the limit of {} KiB", MAX_INPUT_BYTES >> 10);
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    Ok(())
}

fn put_snapshot(payload: &mut Vec<u8>, snapshot: &StoredSnapshot, has_world: bool) -> Result<()> {
    if snapshot.world.as_bytes().len() > MAX_SNAPSHOT_BYTES {
        let message = format!("the world is larger than the limit of {} MiB", MAX_SNAPSHOT_BYTES >> 20);
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    payload.extend(snapshot.checksum.0.to_le_bytes());
    put_timestep(payload, snapshot.timestep);
    put_varint(payload, snapshot.steps);
    put_varint(payload, snapshot.inputs.len() as u64);
    for input in &snapshot.inputs {
        check_input_size(input.as_bytes())?;
        put_sized(payload, input.as_bytes());
    }
    if has_world {
        put_sized(payload, snapshot.world.as_bytes());
    }
    put_roster(payload, &snapshot.roster, snapshot.inputs.len())
}

/// The bytes hold no world if that is `known`.
fn read_snapshot(mut bytes: Bytes<'_>, known: Option<&Stored>) -> Option<StoredSnapshot> {
    let checksum = Checksum(u64::from_le_bytes(bytes.array()?));
    let timestep = read_timestep(&mut bytes)?;
    // Half the range leaves room for any steps that follow.
    let steps = bytes.varint().filter(|steps| *steps <= u64::MAX / 2)?;
    let players = bytes.varint().filter(|players| (1..=MAX_PLAYERS).contains(players))?;
    let mut value = |limit| Stored::from_bytes(bytes.sized(limit)?).ok();
    let inputs = (0..players).map(|_| value(MAX_INPUT_BYTES)).collect::<Option<_>>()?;
    let world = known.cloned().or_else(|| value(MAX_SNAPSHOT_BYTES))?;
    let roster = read_roster(bytes, players)?;
    Some(StoredSnapshot { timestep, steps, checksum, inputs, world, roster })
}

fn put_timestep(payload: &mut Vec<u8>, Timestep { longest, capped }: Timestep) {
    put_varint(payload, if capped { 0 } else { longest.per_second.into() });
    put_varint(payload, longest.parts.into());
}

fn read_timestep(bytes: &mut Bytes<'_>) -> Option<Timestep> {
    match (bytes.varint()?, bytes.varint::<u32>()?) {
        (0, micros) => Timestep::capped(std::time::Duration::from_micros(micros.into())).ok(),
        (steps, seconds) => Rate::ratio(steps, seconds).ok().map(Timestep::fixed),
    }
}

fn put_roster(payload: &mut Vec<u8>, roster: &Roster, players: usize) -> Result<()> {
    if roster.is_plain() {
        return Ok(());
    }
    for player in 0..players {
        let place = roster.place(player);
        payload.push(place.is_some().into());
        if let Some(data) = place {
            check_input_size(data).map_err(|error| error.after("a player's data counts as an input"))?;
            put_sized(payload, data);
        }
    }
    Ok(())
}

/// It takes all the bytes that are left.
fn read_roster(mut bytes: Bytes<'_>, players: usize) -> Option<Roster> {
    let mut roster = Roster::default();
    if bytes.0.is_empty() {
        return Some(roster);
    }
    for player in 0..players {
        let data = if read_flag(&mut bytes)? { Some(bytes.sized(MAX_INPUT_BYTES)?) } else { None };
        roster.set(player, data);
    }
    bytes.0.is_empty().then_some(roster)
}

fn read_flag(bytes: &mut Bytes<'_>) -> Option<bool> {
    match bytes.array()? {
        [0] => Some(false),
        [1] => Some(true),
        _ => None,
    }
}

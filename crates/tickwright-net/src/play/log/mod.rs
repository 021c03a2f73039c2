//! Each seat's log of changes: who comes and goes, and every input that is not
//! [the predicted one](tickwright::Game::predict). One more log, after the seats', is the host's own. It has the saves
//! that all go on from, and it reaches as far as the host has come.
//!
//! The host alone writes the logs. A player's input is *pending* until the host has put it there: at the position
//! that was asked for or, if it came too late for that, at the next free one.

mod host;
mod own;

use std::collections::VecDeque;

use tickwright::{Error, ErrorKind, Result, Storable, Stored};

use self::own::Own;
use crate::party::{MAX_DATA_BYTES, Seats};
use crate::wire::{Dropped, Item, Progress, SpanReader, SpanWriter};

/// The longest input, in bytes of CBOR.
const MAX_INPUT_BYTES: usize = 512;
/// The host keeps the logs for a guest that is up to this many steps behind.
pub(super) const MAX_LAG: u32 = 4096;

pub(crate) enum Change<I> {
    Input(I, Stored),
    Arrive(Box<[u8]>),
    Leave,
    Share,
}

/// Changes in the order of the positions that their steps lead to.
struct Entries<I> {
    list: VecDeque<(u32, Change<I>)>,
    /// None will be added up to here.
    through: u32,
}

impl<I> Entries<I> {
    fn new(through: u32) -> Self {
        Self { list: VecDeque::new(), through }
    }

    fn after(&self, position: u32) -> impl Iterator<Item = &(u32, Change<I>)> {
        self.list.range(self.list.partition_point(|(at, _)| *at <= position)..)
    }

    fn at(&self, position: u32) -> impl Iterator<Item = &Change<I>> {
        self.after(position - 1).map_while(move |(at, change)| (*at == position).then_some(change))
    }

    /// Adds a change at `position`, or at the next free one, and returns which.
    fn push(&mut self, position: u32, change: Change<I>) -> u32 {
        self.through = position.max(self.through + 1);
        self.list.push_back((self.through, change));
        self.through
    }
}

struct Seat<I> {
    log: Entries<I>,
    /// The log is whole after this position.
    forgotten: u32,
    /// On the host: how far the seat's guest has been heard.
    heard: u32,
    /// On the host: how far a former host wrote the log.
    inherited: u32,
    /// For a player at this machine who has arrived.
    own: Option<Own<I>>,
}

pub(crate) struct Log<G: Storable> {
    seats: Vec<Seat<G::Input>>,
    /// Whether the host always waits for an input, so that a pending one is as good as logged.
    is_patient: bool,
    /// Whether a step that has run may have been guessed wrong.
    pub(super) has_news: bool,
}

impl<G: Storable> Log<G> {
    pub(super) fn new(players: usize, start: u32, is_patient: bool) -> Self {
        let seat =
            |_| Seat { log: Entries::new(start), forgotten: start, heard: start, inherited: 0, own: None };
        Self { seats: (0..=players).map(seat).collect(), is_patient, has_news: false }
    }

    pub(super) fn through(&self, seat: usize) -> u32 {
        self.seats.get(seat).map_or(0, |seat| seat.log.through)
    }

    /// How many logs there are.
    pub(super) fn count(&self) -> usize {
        self.seats.len()
    }

    pub(super) fn progress(&self) -> Progress {
        self.seats.iter().map(|seat| seat.log.through).collect()
    }

    fn hosts_log(&self) -> usize {
        self.seats.len() - 1
    }

    /// How far the host has given its input, or would have if it had any.
    pub(super) fn frontier(&self) -> u32 {
        self.through(self.hosts_log())
    }

    /// Whether it has all that a peer has who is this far.
    pub(super) fn includes(&self, has: &Progress) -> bool {
        self.seats.iter().enumerate().all(|(log, seat)| has[log] <= seat.log.through)
    }

    /// Whether it still has all that such a peer lacks.
    pub(super) fn reaches_back_to(&self, has: &Progress) -> bool {
        self.seats.iter().enumerate().all(|(log, seat)| seat.forgotten <= has[log])
    }

    /// Whether the last of a seat's comings and goings after a position is a coming. `None` if there is none.
    pub(super) fn last_presence(&self, seat: usize, after: u32) -> Option<bool> {
        let changes = self.seats[seat].log.after(after);
        changes.fold(None, |presence, (_, change)| match change {
            Change::Arrive(_) => Some(true),
            Change::Leave => Some(false),
            _ => presence,
        })
    }

    /// How far every input is known.
    pub(super) fn known(&self) -> u32 {
        let known = |Seat { log, own, .. }: &Seat<_>| match own {
            Some(own) if self.is_patient && log.through >= own.arrival => {
                log.through.max(own.pending.through)
            }
            _ => log.through,
        };
        self.seats.iter().map(known).min().unwrap_or(0)
    }

    /// The inputs of the step that leads to `position`, after one with these inputs and players, as far as they are
    /// known and otherwise guessed. Returns how many other changes come before that step.
    pub(super) fn inputs(
        &self,
        game: &G,
        (last_inputs, present): (&[G::Input], Seats),
        position: u32,
        inputs: &mut Vec<G::Input>,
    ) -> usize {
        inputs.clear();
        let mut others = self.seats[self.hosts_log()].log.at(position).count();
        for (player, (Seat { log, own, .. }, last)) in self.seats.iter().zip(last_inputs).enumerate() {
            let mut landing = log.through;
            let pending = own.iter().flat_map(|own| &own.pending.list).find_map(|(asked, change)| {
                landing = (landing + 1).max(*asked);
                (landing == position).then_some(change)
            });
            // The first step has no player's input.
            let mut is_idle = position == 1 || !present.contains(player);
            let mut changed = None;
            for change in log.at(position).chain(pending) {
                match change {
                    Change::Input(input, _) => changed = Some(input),
                    Change::Share => others += 1,
                    Change::Arrive(_) | Change::Leave => {
                        is_idle = true;
                        others += 1;
                    }
                }
            }
            inputs.push(match changed {
                _ if is_idle => G::Input::default(),
                Some(input) => input.clone(),
                None => game.predict(last),
            });
        }
        others
    }

    /// Who comes, with their data, and who goes, before the step that leads to `position`.
    pub(super) fn presence(&self, position: u32) -> impl Iterator<Item = (usize, Option<&[u8]>)> {
        self.seats.iter().enumerate().flat_map(move |(player, seat)| {
            seat.log.at(position).filter_map(move |change| match change {
                Change::Arrive(data) => Some((player, Some(&data[..]))),
                Change::Leave => Some((player, None)),
                _ => None,
            })
        })
    }

    /// Drops a seat's entries up to a position.
    pub(super) fn forget(&mut self, position: impl Fn(usize) -> u32) {
        for (seat, Seat { log, forgotten, .. }) in self.seats.iter_mut().enumerate() {
            let position = position(seat).min(log.through);
            *forgotten = position.max(*forgotten);
            while log.list.pop_front_if(|(at, _)| *at <= position).is_some() {}
        }
    }

    /// Writes a log after `from`, and returns whether all of it has fitted. The receiver gave the inputs after
    /// `own_since` itself.
    pub(super) fn write_log(
        &self,
        seat: usize,
        from: u32,
        own_since: Option<u32>,
        spans: &mut SpanWriter,
    ) -> bool {
        let log = &self.seats[seat].log;
        let entries =
            log.after(from).map(|entry| item(entry, own_since.is_some_and(|since| entry.0 > since)));
        spans.put(seat, (from, log.through), entries)
    }

    /// Takes in parts of the logs: the host's, or those that another guest has from a host that has gone.
    pub(super) fn receive_logs(&mut self, spans: &[u8]) -> Result<(), Dropped> {
        let mut spans = SpanReader::new(spans);
        while let Some((player, from)) = spans.span()? {
            let seat = self.seats.get_mut(player).ok_or(Dropped::Damaged)?;
            if from > seat.log.through {
                // What comes before it was lost, and will be sent again.
                spans.skip_entries()?;
                continue;
            }
            let (whole, through) = (seat.log.list.len(), seat.log.through);
            seat.receive_log(&mut spans).inspect_err(|_| seat.log.list.truncate(whole))?;
            self.has_news |=
                seat.log.list.len() > whole || (seat.own.is_some() && seat.log.through > through);
        }
        Ok(())
    }
}

impl<I: serde::de::DeserializeOwned> Seat<I> {
    fn receive_log(&mut self, spans: &mut SpanReader<'_>) -> Result<(), Dropped> {
        loop {
            let (position, item) = spans.entry()?;
            let change = match item {
                _ if position > u32::MAX / 2 || self.log.list.len() > 2 * MAX_LAG as usize => None,
                Item::End => {
                    self.log.through = self.log.through.max(position);
                    return Ok(());
                }
                _ if position <= self.log.through => continue,
                Item::Input(bytes) => {
                    // Another guest does not know which are the receiver's own.
                    if let Some(own) = self.own.as_mut().filter(|own| position > own.arrival) {
                        own.land(position);
                    }
                    decode(bytes)
                }
                Item::Yours => self.own.as_mut().and_then(|own| own.land(position)),
                Item::Arrive(data) => (data.len() <= MAX_DATA_BYTES).then(|| Change::Arrive(data.into())),
                Item::Leave => Some(Change::Leave),
                Item::Share => Some(Change::Share),
            };
            self.log.list.push_back((position, change.ok_or(Dropped::Damaged)?));
        }
    }
}

fn item<I>((position, change): &(u32, Change<I>), is_receivers: bool) -> (u32, Item<'_>) {
    let item = match change {
        Change::Input(..) if is_receivers => Item::Yours,
        Change::Input(_, stored) => Item::Input(stored.as_bytes()),
        Change::Arrive(data) => Item::Arrive(data),
        Change::Leave => Item::Leave,
        Change::Share => Item::Share,
    };
    (*position, item)
}

fn encode<I: serde::Serialize + serde::de::DeserializeOwned>(input: &I) -> Result<(I, Stored)> {
    let invalid = |why: Error| Error::new(ErrorKind::Invalid, format!("an input cannot be sent: {why}"));
    let stored = Stored::new(input).map_err(invalid)?;
    let size = stored.as_bytes().len();
    if size > MAX_INPUT_BYTES {
        let message = format!(
            "an input takes {size} bytes and the limit is {MAX_INPUT_BYTES}: spread it over several steps"
        );
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    Ok((stored.read().map_err(invalid)?, stored))
}

fn decode<I: serde::de::DeserializeOwned>(bytes: &[u8]) -> Option<Change<I>> {
    let stored = (bytes.len() <= MAX_INPUT_BYTES).then(|| Stored::from_bytes(bytes))?.ok()?;
    Some(Change::Input(stored.read().ok()?, stored))
}

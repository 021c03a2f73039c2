//! Each seat's log of changes: who comes and goes, and every input that is not
//! [the predicted one](tickwright::Game::predict).
//!
//! The host alone writes the logs. A player's input is *pending* until the host has put it there: at the position
//! that was asked for or, if it came too late for that, at the next free one.

use std::collections::VecDeque;

use tickwright::{Error, ErrorKind, Result, Snapshot, Storable, Stored};

use crate::party::{MAX_DATA_BYTES, Seats};
use crate::wire::{Dropped, Item, SpanReader, SpanWriter};

/// The longest input, in bytes of CBOR.
const MAX_INPUT_BYTES: usize = 512;
/// The host keeps the logs for a guest that is up to this many steps behind.
pub(super) const MAX_LAG: u32 = 4096;
/// No guest that keeps the rules has input for a step this far past the host's.
const MAX_LEAD: u32 = 256;
/// A late input moves the effects of at most this many steps after it, since no more are ever guessed.
const LATENESS_LASTS: u32 = 64;
/// Pending inputs of more than this many bytes take several round trips to send.
const BACKLOG_BYTES: usize = 3000;

pub(super) enum Change<I> {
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
    /// On the host: how far the seat's guest has been heard.
    heard: u32,
    /// For a player at this machine who has arrived.
    own: Option<Own<I>>,
}

struct Own<I> {
    arrival: u32,
    pending: Entries<I>,
    /// The input at the end of those, as every peer will read it.
    latest: I,
    /// The most steps by which a recent input has landed late, and the position at which it did.
    late: (u32, u32),
}

pub(super) struct Log<G: Storable> {
    seats: Vec<Seat<G::Input>>,
    /// Whether the host always waits for an input, so that a pending one is as good as logged.
    is_patient: bool,
    /// Whether a step that has run may have been guessed wrong.
    pub(super) has_news: bool,
}

impl<G: Storable> Log<G> {
    pub(super) fn new(players: usize, start: u32, is_patient: bool) -> Self {
        let seat = |_| Seat { log: Entries::new(start), heard: start, own: None };
        Self { seats: (0..players).map(seat).collect(), is_patient, has_news: false }
    }

    pub(super) fn through(&self, seat: usize) -> u32 {
        self.seats.get(seat).map_or(0, |seat| seat.log.through)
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

    /// The inputs of the step that leads from `before` to `position`, as far as they are known and otherwise
    /// guessed. Returns how many other changes come before that step.
    pub(super) fn inputs(
        &self,
        game: &G,
        before: &Snapshot<G>,
        position: u32,
        inputs: &mut Vec<G::Input>,
    ) -> usize {
        inputs.clear();
        let mut others = 0;
        for (player, (Seat { log, own, .. }, last)) in self.seats.iter().zip(before.inputs()).enumerate() {
            let mut landing = log.through;
            let pending = own.iter().flat_map(|own| &own.pending.list).find_map(|(asked, change)| {
                landing = (landing + 1).max(*asked);
                (landing == position).then_some(change)
            });
            // The first step has no player's input.
            let (mut is_idle, mut changed) = (position == 1 || !before.is_present(player), None);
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
        for (seat, Seat { log, .. }) in self.seats.iter_mut().enumerate() {
            let position = position(seat);
            while log.list.pop_front_if(|(at, _)| *at <= position).is_some() {}
        }
    }
}

/// The players at this machine.
impl<G: Storable> Log<G> {
    /// From this position on, these seats' input is given here.
    pub(super) fn own(&mut self, seats: Seats, arrival: u32) {
        for seat in seats.iter() {
            let own =
                || Own { arrival, pending: Entries::new(arrival), latest: G::Input::default(), late: (0, 0) };
            self.seats[seat].own.get_or_insert_with(own);
        }
    }

    pub(super) fn has_own(&self) -> bool {
        self.seats.iter().any(|seat| seat.own.is_some())
    }

    /// By how many steps their recent inputs have been put off, or will be, because the host did not wait for them.
    pub(super) fn lateness(&self, confirmed: u32) -> u32 {
        let lateness = |seat: &Seat<_>| {
            let Own { pending, late: (steps, landed), .. } = seat.own.as_ref()?;
            let coming = pending
                .list
                .iter()
                .zip(1..)
                .map(|((asked, _), nth)| (seat.log.through + nth).saturating_sub(*asked));
            coming.chain((landed + LATENESS_LASTS > confirmed).then_some(*steps)).max()
        };
        if self.is_patient { 0 } else { self.seats.iter().filter_map(lateness).max().unwrap_or(0) }
    }

    pub(super) fn is_backlogged(&self) -> bool {
        let pending = self.seats.iter().flat_map(|seat| &seat.own).flat_map(|own| &own.pending.list);
        let bytes = |(_, change): &(u32, Change<_>)| {
            if let Change::Input(_, stored) = change { stored.as_bytes().len() } else { 0 }
        };
        pending.map(bytes).sum::<usize>() > BACKLOG_BYTES
    }

    /// Leaves their input up to `position` to prediction.
    pub(super) fn skip_to(&mut self, game: &G, position: u32) {
        for Own { pending, latest, .. } in self.seats.iter_mut().filter_map(|seat| seat.own.as_mut()) {
            while pending.through < position {
                *latest = game.predict(latest);
                pending.through += 1;
            }
        }
    }

    /// Asks for each one's input for the step that leads to `position`, unless that is settled. `input` is given
    /// their number here, and in the match.
    pub(super) fn give(
        &mut self,
        game: &G,
        position: u32,
        mut input: impl FnMut(usize, usize) -> G::Input,
    ) -> Result<()> {
        let owned =
            self.seats.iter_mut().enumerate().filter_map(|(player, seat)| Some((player, seat.own.as_mut()?)));
        for (nth, (player, own)) in owned.enumerate().filter(|(_, (_, own))| own.pending.through < position) {
            let input = input(nth, player);
            own.latest = game.predict(&own.latest);
            if input != own.latest {
                // Play what the others will read, which is not always what was written.
                let (decoded, stored) = encode(&input)?;
                own.latest = decoded;
                own.pending.push(position, Change::Input(own.latest.clone(), stored));
            }
            own.pending.through = position;
        }
        Ok(())
    }

    pub(super) fn write_pending(&self, spans: &mut SpanWriter) {
        for (player, Seat { log, own, .. }) in self.seats.iter().enumerate() {
            if let Some(Own { pending, .. }) = own {
                let from =
                    pending.list.front().map_or(log.through.min(pending.through - 1), |(at, _)| at - 1);
                spans.put(
                    player,
                    (from, pending.through),
                    pending.list.iter().map(|entry| item(entry, false)),
                );
            }
        }
    }

    /// On a guest: takes in the host's logs.
    pub(super) fn receive_logs(&mut self, spans: &[u8]) -> Result<(), Dropped> {
        let mut spans = SpanReader::new(spans);
        while let Some((player, from)) = spans.span()? {
            let seat =
                self.seats.get_mut(player).filter(|seat| from <= seat.log.through).ok_or(Dropped::Damaged)?;
            let (whole, through) = (seat.log.list.len(), seat.log.through);
            seat.receive_log(&mut spans).inspect_err(|_| seat.log.list.truncate(whole))?;
            self.has_news |=
                seat.log.list.len() > whole || (seat.own.is_some() && seat.log.through > through);
        }
        Ok(())
    }
}

impl<I> Own<I> {
    /// The oldest pending input has been logged at this position.
    fn land(&mut self, position: u32) -> Option<Change<I>> {
        let (asked, change) = self.pending.list.pop_front()?;
        let (steps, landed) = self.late;
        if position.saturating_sub(asked) >= steps || landed + LATENESS_LASTS <= position {
            self.late = (position.saturating_sub(asked), position);
        }
        Some(change)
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
                Item::Input(bytes) => decode(bytes),
                Item::Yours => self.own.as_mut().and_then(|own| own.land(position)),
                Item::Arrive(data) => (data.len() <= MAX_DATA_BYTES).then(|| Change::Arrive(data.into())),
                Item::Leave => Some(Change::Leave),
                Item::Share => Some(Change::Share),
            };
            self.log.list.push_back((position, change.ok_or(Dropped::Damaged)?));
        }
    }
}

/// The host's part.
impl<G: Storable> Log<G> {
    /// Logs a coming or going at `position`, or at the next free one, and returns which.
    pub(super) fn push(&mut self, seat: usize, position: u32, change: Change<G::Input>) -> u32 {
        let seat = &mut self.seats[seat];
        seat.heard = seat.log.push(position, change);
        self.has_news = true;
        seat.heard
    }

    /// Logs that a seat's player lets go of everything, at `position` or at the next free one.
    pub(super) fn release(&mut self, seat: usize, position: u32) {
        // An input that cannot be stored ends the match on the machine that gives it.
        if let Ok((idle, stored)) = encode(&G::Input::default()) {
            self.push(seat, position, Change::Input(idle, stored));
        }
    }

    /// Has every peer go through a save before the host's next input, and returns the position of that.
    pub(super) fn share(&mut self) -> u32 {
        let log = &mut self.seats[0].log;
        if log.after(log.through).next().is_none() {
            log.list.push_back((log.through + 1, Change::Share));
        }
        log.through + 1
    }

    /// Takes a seat's input up to `position` to be as predicted.
    pub(super) fn close(&mut self, seat: usize, position: u32) {
        let log = &mut self.seats[seat].log;
        log.through = log.through.max(position);
    }

    pub(super) fn log_own(&mut self) {
        for Seat { log, own, .. } in &mut self.seats {
            if let Some(Own { pending, .. }) = own {
                for (position, change) in pending.list.drain(..) {
                    log.push(position, change);
                }
                log.through = log.through.max(pending.through);
            }
        }
    }

    /// Logs what is new among a guest's pending inputs. Each of its packets begins with the oldest.
    pub(super) fn receive_pending(
        &mut self,
        spans: &[u8],
        seats: Seats,
        current: u32,
    ) -> Result<(), Dropped> {
        let mut spans = SpanReader::new(spans);
        while let Some((player, _)) = spans.span()? {
            let Seat { log, heard, .. } =
                self.seats.get_mut(player).filter(|_| seats.contains(player)).ok_or(Dropped::Damaged)?;
            loop {
                match spans.entry()? {
                    (position, _) if position.max(log.through) > current + MAX_LEAD => {
                        return Err(Dropped::Damaged);
                    }
                    (position, Item::End) => {
                        *heard = position.max(*heard);
                        log.through = position.max(log.through);
                        break;
                    }
                    (position, Item::Input(_)) if position <= *heard => {}
                    (position, Item::Input(bytes)) => {
                        log.push(position, decode(bytes).ok_or(Dropped::Damaged)?);
                        *heard = position;
                        self.has_news = true;
                    }
                    _ => return Err(Dropped::Damaged),
                }
            }
        }
        Ok(())
    }

    /// Writes a seat's log after `from`. The receiver gave the inputs after `own_since` itself.
    pub(super) fn write_log(&self, seat: usize, from: u32, own_since: Option<u32>, spans: &mut SpanWriter) {
        let log = &self.seats[seat].log;
        let entries =
            log.after(from).map(|entry| item(entry, own_since.is_some_and(|since| entry.0 > since)));
        spans.put(seat, (from, log.through), entries);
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

//! The handshake. A guest fetches the host's save, loads it, and only then asks for a seat: so the save's own
//! header names any mismatch, and a guest who cannot play never holds a seat.

use std::fmt::Display;
use std::{array, iter};

use tickwright::file::GameFile;
use tickwright::{Error, ErrorKind, Rate, Result, Sim, Storable};

use crate::options::Terms;
use crate::wire::{
    Body, Connections, Download, Dropped, HOST, Packet, Peer, Ready, Retry, Seat, Stage, check_size, serve,
};
use crate::{Options, Party, Status, Transport};

/// All that a match starts from.
pub(crate) struct Start<G: Storable> {
    pub(crate) sim: Sim<G>,
    pub(crate) rate: Rate,
    pub(crate) options: Options,
    /// Past 0 for a late guest.
    pub(crate) position: u32,
    /// The host's `sim` as guests fetch it.
    pub(crate) save: Vec<u8>,
}

/// Tells a guest its seats. The guest asks again until it hears where to start.
pub(crate) fn send_seat<T: Transport>(
    connections: &mut Connections<T>,
    guest: usize,
    missing: usize,
    options: Options,
) {
    let Peer { call, seats, ref stage, .. } = connections.peers[guest];
    let start = match *stage {
        Stage::CatchingUp(position, _) => Some(position),
        Stage::Arrived(1) if missing == 0 => Some(0),
        _ => None,
    };
    connections.peers[guest].heard = Some(connections.now);
    connections.send(
        guest,
        &Body::Seat(Seat { call, seats, missing: missing as u8, start, terms: Terms::of(options) }),
    );
}

pub(crate) fn has_room_to_watch<T: Transport>(connections: &Connections<T>, options: Options) -> bool {
    connections.peers.iter().filter(|peer| peer.party.players == 0).count() < options.spectators()
}

/// The data of each player who is with a host before its match.
pub(crate) fn gathered<T: Transport>(connections: &Connections<T>) -> impl Iterator<Item = &[u8]> {
    let parties = iter::once(&connections.party).chain(connections.peers.iter().map(|peer| &peer.party));
    parties.flat_map(|party| iter::repeat_n(&party.data[..], party.players))
}

pub(crate) struct Hosting<G: Storable> {
    pub(crate) start: Start<G>,
    /// The secrets of the last match's guests, in the order of their seats.
    pub(crate) last_guests: Vec<String>,
}

impl<G: Storable> Hosting<G> {
    pub(crate) fn new(mut sim: Sim<G>, options: Options) -> Result<Self> {
        let invalid = |message| Error::new(ErrorKind::Invalid, message);
        let rate = sim.timestep().rate().ok_or_else(|| {
            invalid(
                "the variable step cannot be played online, because each peer's frames would give its steps \
                 other lengths: use Sim::with_timestep(Timestep::fixed(rate))",
            )
        })?;
        if sim.players() < 2 {
            return Err(invalid("a match needs 2 to 4 players: use Sim::with_players"));
        }
        let save = sim.share()?;
        check_size(&save)?;
        Ok(Self { start: Start { sim, rate, options, position: 0, save }, last_guests: Vec::new() })
    }

    pub(crate) fn check_party(&self, party: &Party) -> Result<()> {
        let seats = self.start.sim.players();
        if !(1..=seats).contains(&party.players) {
            let message =
                format!("the host of a match for {seats} has 1 to {seats} players, not {}", party.players);
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        Ok(())
    }

    pub(crate) fn missing<T: Transport>(&self, connections: &Connections<T>) -> usize {
        let seats = self.start.sim.players();
        seats.min(self.start.options.drop_in().unwrap_or(seats)).saturating_sub(gathered(connections).count())
    }

    pub(crate) fn receive<T: Transport>(
        &self,
        connections: &mut Connections<T>,
        from: &T::Address,
        packet: &Packet<'_>,
    ) -> Result<(), Dropped> {
        match (packet.body, packet.sender) {
            (Body::Fetch(fetch), _) => connections.reply(from, &serve(&self.start.save, &fetch)?),
            (Body::Ready(ready), Some(guest)) if connections.peers[guest].call == ready.call => {
                connections.peers[guest].heard = Some(connections.now)
            }
            (Body::Ready(ready), _) => {
                let party = ready.party()?;
                connections.peers.retain(|peer| peer.address != *from && !peer.is_replaced_by(&party));
                let has_room = match party.players {
                    0 => has_room_to_watch(connections, self.start.options),
                    players => gathered(connections).count() + players <= self.start.sim.players(),
                };
                if !has_room {
                    return Err(connections.refuse(from, packet));
                }
                connections.peers.push(Peer::new(from.clone(), ready.call, party, Some(connections.now)));
            }
            (_, Some(_)) => return Err(Dropped::Stale),
            (_, None) => return Err(Dropped::Stranger),
        }
        Ok(())
    }

    /// Whether the match can begin.
    pub(crate) fn poll<T: Transport>(&self, connections: &mut Connections<T>) -> bool {
        let (now, options) = (connections.now, self.start.options);
        connections.peers.retain(|peer| peer.goodbye.is_none() && peer.silence(now) < options.timeout());
        let rank = |peer: &Peer<_>| self.last_guests.iter().position(|guest| *guest == peer.party.secret);
        connections.peers.sort_by_key(|peer| rank(peer).unwrap_or(usize::MAX));
        let (missing, mut free) = (self.missing(connections), connections.party.players..);
        for guest in 0..connections.peers.len() {
            let peer = &mut connections.peers[guest];
            peer.seats = free.by_ref().take(peer.party.players).collect();
            if missing == 0 || peer.heard == Some(now) {
                send_seat(connections, guest, missing, options);
                if missing > 0 {
                    let there: Vec<_> = gathered(connections).map(<[u8]>::to_vec).collect();
                    connections.send(
                        guest,
                        &Body::Gathered(array::from_fn(|seat| there.get(seat).map(Vec::as_slice))),
                    );
                }
            }
        }
        missing == 0
    }
}

pub(crate) struct Joining<G: Storable> {
    games: Vec<G>,
    rate: Rate,
    /// Of the first save and then, for a late guest, of the one that it starts from.
    download: Download,
    sim: Option<Sim<G>>,
    seat: Option<(Seat, Options)>,
    pub(crate) gathered: Vec<Vec<u8>>,
    is_refused: bool,
    retry: Retry,
}

impl<G: Storable> Joining<G> {
    pub(crate) fn new(games: Vec<G>, rate: Rate) -> Self {
        let download = Download::new(0);
        Self {
            games,
            rate,
            download,
            sim: None,
            seat: None,
            gathered: Vec::new(),
            is_refused: false,
            retry: Retry::default(),
        }
    }

    pub(crate) fn status(&self) -> Status {
        match self.seat {
            Some((Seat { missing: missing @ 1.., .. }, _)) => Status::Gathering { missing: missing.into() },
            _ => Status::Connecting,
        }
    }

    pub(crate) fn options(&self) -> Option<Options> {
        self.seat.map(|(_, options)| options)
    }

    pub(crate) fn receive<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        body: Body<'_>,
    ) -> Result<(), Dropped> {
        let fits = |seat: Seat, sim: &Sim<G>| {
            seat.call == connections.peers[HOST].call
                && seat.seats.iter().all(|player| (1..sim.players()).contains(&player))
                && seat.start.is_none_or(|start| start < u32::MAX / 2)
        };
        match (body, &self.sim) {
            (Body::Chunk(chunk), _) if chunk.position == self.download.position => {
                self.download.receive(&chunk)?;
            }
            (Body::Seat(seat), Some(sim)) if fits(seat, sim) && self.download.position == 0 => {
                self.seat = Some((seat, seat.terms.read().map_err(|_| Dropped::Damaged)?));
            }
            (Body::Gathered(there), _) => {
                self.gathered = there.into_iter().flatten().map(Vec::from).collect()
            }
            (Body::Full, _) => self.is_refused = true,
            // Answers to questions asked twice, and play that has overtaken the seat.
            (Body::Chunk(_) | Body::Seat(_) | Body::Play(_), _) => {}
            _ => return Err(Dropped::Stale),
        }
        connections.peers[HOST].heard = Some(connections.now);
        Ok(())
    }

    pub(crate) fn poll<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
    ) -> Result<Option<Start<G>>> {
        if let Some(theirs) = connections.host_version {
            return Err(mismatch("protocol version", theirs, Connections::<T>::VERSION));
        }
        if self.is_refused {
            return Err(Error::new(ErrorKind::Disconnected, "the host's match is full or has begun"));
        }
        let start = self.seat.and_then(|(seat, options)| Some((seat.seats, seat.start?, options)));
        let position = start.map_or(0, |(_, position, _)| position);
        if position != self.download.position {
            self.download = Download::new(position);
        }
        if self.sim.is_none() || position > 0 {
            let Some(save) = self.download.poll(connections, HOST) else { return Ok(None) };
            let save = GameFile::from_bytes(save).map_err(unplayable)?;
            match &mut self.sim {
                Some(sim) if save.players() == sim.players() => {
                    sim.restore_save(&save).map_err(unplayable)?
                }
                Some(_) => {
                    return Err(unplayable(Error::new(
                        ErrorKind::Invalid,
                        "its number of players has changed",
                    )));
                }
                None => self.sim = Some(self.load(&save)?),
            }
        }
        if let Some((seats, position, options)) = start
            && let Some(sim) = self.sim.take()
        {
            connections.seats = seats;
            return Ok(Some(Start { sim, rate: self.rate, options, position, save: Vec::new() }));
        }
        if self.retry.is_due(connections.now) {
            let Party { players, data, secret } = &connections.party.clone();
            let ready = Ready { call: connections.peers[HOST].call, players: *players as u8, secret, data };
            connections.send(HOST, &Body::Ready(ready));
        }
        Ok(None)
    }

    fn load(&mut self, save: &GameFile) -> Result<Sim<G>> {
        let likeness = |game: &G| (game.name() == save.game(), game.rules_version() == save.rules_version());
        let best = self.games.iter().enumerate().max_by_key(|(_, game)| likeness(game));
        let Some((index, _)) = best.filter(|(_, game)| game.name() == save.game()) else {
            let ours: Vec<_> = self.games.iter().map(|game| format!("{:?}", game.name())).collect();
            let message = format!("the host plays the game {:?}, not {}", save.game(), ours.join(" or "));
            return Err(Error::new(ErrorKind::WrongGame, message));
        };
        let game = self.games.swap_remove(index);
        if save.rules_version() != game.rules_version() {
            return Err(mismatch("rules version", save.rules_version(), game.rules_version()));
        }
        if save.schema_version() != game.schema_version() {
            return Err(mismatch("schema version", save.schema_version(), game.schema_version()));
        }
        if save.timestep().rate() != Some(self.rate) {
            let theirs = save.timestep().rate().map_or("a variable step".into(), |rate| format!("{rate} Hz"));
            return Err(mismatch("a rate of", theirs, format_args!("{} Hz", self.rate)));
        }
        Sim::load(game, save).map_err(unplayable)
    }
}

fn mismatch(what: &str, theirs: impl Display, ours: impl Display) -> Error {
    let message = format!("the host has {what} {theirs} and this game has {ours}: both need the same");
    Error::new(ErrorKind::WrongVersion, message)
}

fn unplayable(error: Error) -> Error {
    Error::new(error.kind(), format!("the host's world cannot be played: {error}"))
}

//! A guest before it plays: it calls the host, waits with the others, and fetches the world.

use std::collections::VecDeque;
use std::fmt::Display;
use std::time::Duration;

use tickwright::file::GameFile;
use tickwright::{Error, ErrorKind, Rate, Result, Sim, Storable};

use super::members::MemberList;
use super::{Chat, GameId, LAST_POSITION, Member, Start};
use crate::ending::Stop;
use crate::wire::{
    Body, Call, Connections, Download, Dropped, GameInfo, Goodbye, HELLO_PADDING, HOST, HostStage, Offer,
    Packet, Reason, Refusal, Retry, Seat, THE_HOST,
};
use crate::{Options, Status, Transport};

const LONGEST_COUNTED_FRAME: Duration = Duration::from_secs(1);
const MOST_UNSENT_MESSAGES: usize = 8;
/// After this much silence from the host, the transport is asked to reconnect.
const RECONNECT_AFTER: Duration = Duration::from_secs(4);

/// A game that a guest can play. One that has had a world lives on in its simulation, since a game need not be `Clone`.
pub(crate) enum Rules<G: Storable> {
    Unused(G),
    Used(Box<Sim<G>>),
}

impl<G: Storable> Rules<G> {
    fn game(&self) -> &G {
        match self {
            Self::Unused(game) => game,
            Self::Used(sim) => sim.game(),
        }
    }
}

pub(crate) struct Joining<G: Storable> {
    /// Once the host's offer is here, its game is the last.
    pub(crate) games: Vec<Rules<G>>,
    pub(crate) rate: Rate,
    pub(crate) is_ready: bool,
    began: Duration,
    polled_at: Duration,
    /// When the host was last known to be there or on its way, or else when the guest began to call.
    waiting_since: Duration,
    has_heard_host: bool,
    has_reconnected: bool,
    failure: Option<Error>,
    attempt: Attempt,
}

/// All that belongs to one call number, and so to one of the host's lobbies.
#[derive(Default)]
struct Attempt {
    /// The first and the latest of the host's times, once it has offered a game that the guest has.
    echoes: Option<(u64, u64)>,
    is_host_between_matches: bool,
    sequence: u32,
    retry: Retry,
    seat: Option<(Seat, Options)>,
    download: Option<Download>,
    loaded: Option<u32>,
    members: MemberList,
    chat: Chat,
    unsent: VecDeque<String>,
    said: u32,
}

impl<G: Storable> Joining<G> {
    pub(crate) fn new(games: Vec<Rules<G>>, rate: Rate, now: Duration) -> Self {
        Self {
            games,
            rate,
            is_ready: false,
            began: now,
            polled_at: now,
            waiting_since: now,
            has_heard_host: false,
            has_reconnected: false,
            failure: None,
            attempt: Attempt::default(),
        }
    }

    pub(crate) fn status<T: Transport>(&self, connections: &Connections<T>) -> Status {
        let is_late = self.has_heard_host || connections.now - self.began >= RECONNECT_AFTER;
        match self.attempt.seat.map(|(seat, _)| (seat.stage, seat.save)) {
            Some((HostStage::Gathering { .. }, None)) if !self.attempt.members.members.is_empty() => {
                Status::Lobby
            }
            Some((HostStage::Gathering { missing: missing @ 1.., .. }, _)) => {
                Status::Gathering { missing: missing.into() }
            }
            Some((HostStage::Playing { paused_by: Some(player) }, _)) => {
                Status::Paused { player: player.into() }
            }
            None if self.attempt.is_host_between_matches => Status::Waiting { player: 0 },
            _ if is_late && connections.transport.is_host_expected() => Status::Waiting { player: 0 },
            _ => Status::Connecting,
        }
    }

    pub(crate) fn options(&self) -> Option<Options> {
        self.attempt.seat.map(|(_, options)| options)
    }

    pub(crate) fn members(&self) -> &[Member] {
        &self.attempt.members.members
    }

    pub(crate) fn member_id(&self) -> Option<u32> {
        match self.attempt.seat?.0.stage {
            HostStage::Gathering { member, .. } => Some(member),
            HostStage::Playing { .. } => None,
        }
    }

    pub(crate) fn chat(&self) -> &Chat {
        &self.attempt.chat
    }

    pub(crate) fn download_progress(&self) -> Option<f32> {
        self.attempt.download.as_ref().map(Download::progress)
    }

    pub(crate) fn say(&mut self, text: &str) -> Result<()> {
        if self.attempt.unsent.len() == MOST_UNSENT_MESSAGES {
            return Err(Error::new(ErrorKind::TooLarge, "the earlier messages are still on their way"));
        }
        self.attempt.unsent.push_back(text.into());
        Ok(())
    }

    /// Calls again under a new number.
    fn start_over<T: Transport>(&mut self, connections: &mut Connections<T>) {
        self.attempt = Attempt::default();
        connections.call(connections.peers[HOST].address.clone());
    }

    pub(crate) fn receive<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        packet: &Packet<'_>,
    ) -> Result<(), Dropped> {
        let call = connections.peers[HOST].call;
        match packet.body {
            Body::Offer(offer) if offer.call == call => self.receive_offer(connections, packet, &offer),
            Body::Refused { call: refused, refusal } if refused == call => {
                self.failure = Some(refused_because(refusal))
            }
            Body::Seat(seat) if seat.call == call => self.receive_seat(seat)?,
            Body::Member(entry) => self.attempt.members.receive(&entry)?,
            Body::Chat(entry) => self.attempt.chat.receive(&entry)?,
            Body::Chunk(chunk) => {
                if let Some(download) = &mut self.attempt.download {
                    download.receive(&chunk, connections.now)?;
                }
            }
            // It has overtaken the seat.
            Body::Play(_) => {}
            _ => return Err(Dropped::Stale),
        }
        self.waiting_since = connections.now;
        self.has_heard_host = true;
        self.has_reconnected = false;
        Ok(())
    }

    fn receive_offer<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        packet: &Packet<'_>,
        offer: &Offer<'_>,
    ) {
        match (&mut self.attempt.echoes, offer.game) {
            (Some((_, latest)), Some(_)) if packet.is_of_this_match => *latest = offer.time.max(*latest),
            // The host has gone on to another match.
            (Some((_, latest)), _) if offer.time >= *latest || !packet.is_of_this_match => {
                self.start_over(connections)
            }
            (Some(_), _) => {}
            (None, None) => {
                self.attempt.is_host_between_matches = true;
                connections.match_id = packet.match_id;
            }
            (None, Some(game)) => {
                self.failure = self.choose_game(&game).err();
                self.attempt = Attempt { echoes: Some((offer.time, offer.time)), ..Attempt::default() };
                connections.match_id = packet.match_id;
            }
        }
    }

    fn choose_game(&mut self, theirs: &GameInfo<'_>) -> Result<()> {
        let ids: Vec<_> = self.games.iter().map(|rules| GameId::new(rules.game(), self.rate)).collect();
        let named = ids.iter().enumerate().filter(|(_, id)| id.name == theirs.name);
        let Some((index, ours)) = named.max_by_key(|(_, id)| id.rules == theirs.rules) else {
            let ours: Vec<_> = ids.iter().map(|id| format!("{:?}", id.name)).collect();
            let message = format!("the host plays the game {:?}, not {}", theirs.name, ours.join(" or "));
            return Err(Error::new(ErrorKind::WrongGame, message));
        };
        let chosen = self.games.remove(index);
        self.games.push(chosen);
        if theirs.rules != ours.rules {
            return Err(mismatch("rules version", theirs.rules, ours.rules));
        }
        if theirs.schema != ours.schema {
            return Err(mismatch("schema version", theirs.schema, ours.schema));
        }
        if theirs.rate != ours.rate_text {
            let theirs = format!("{:.20} Hz", theirs.rate.escape_debug().to_string());
            return Err(mismatch("a rate of", theirs, format_args!("{} Hz", self.rate)));
        }
        Ok(())
    }

    fn receive_seat(&mut self, seat: Seat) -> Result<(), Dropped> {
        let attempt = &mut self.attempt;
        let (_, latest) = attempt.echoes.as_mut().ok_or(Dropped::Stale)?;
        *latest = seat.time.max(*latest);
        let options = seat.terms.read().map_err(|_| Dropped::Damaged)?;
        if attempt.seat.is_some_and(|(known, _)| seat.time < known.time) {
            return Ok(());
        }
        attempt.seat = Some((seat, options));
        if let HostStage::Gathering { said, first_message, .. } = seat.stage {
            attempt.chat.next_number = attempt.chat.next_number.max(first_message);
            if said > attempt.said && attempt.unsent.pop_front().is_some() {
                attempt.said += 1;
            }
        }
        Ok(())
    }

    /// What the match starts from, once this guest can play. It gives up on a host that has not answered after `wait`.
    pub(crate) fn poll<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        wait: Duration,
    ) -> Result<Option<Start<G>>, Stop> {
        if let Some(theirs) = connections.host_version {
            return Err(mismatch("protocol version", theirs, Connections::<T>::VERSION).into());
        }
        if let Some(failure) = self.failure.take() {
            return Err(failure.into());
        }
        self.discount_freeze(connections.now);
        self.follow_goodbye(connections)?;
        self.check_silence(connections, wait)?;
        self.fetch_world(connections)?;
        if let Some((seat, options)) = self.attempt.seat {
            connections.has_lobby = seat.has_lobby;
            connections.is_dedicated = options.is_dedicated();
            if let (HostStage::Playing { .. }, Some(save)) = (seat.stage, seat.save)
                && self.attempt.loaded == Some(save)
            {
                return Ok(Some(self.begin(connections, seat, options, save)?));
            }
        }
        if self.attempt.retry.is_due(connections.now) {
            self.call(connections);
        }
        Ok(None)
    }

    /// A host only answers, so it is not to blame for a time in which this game was frozen and did not ask.
    fn discount_freeze(&mut self, now: Duration) {
        let frozen =
            (now - std::mem::replace(&mut self.polled_at, now)).saturating_sub(LONGEST_COUNTED_FRAME);
        self.waiting_since = now.min(self.waiting_since + frozen);
        if let Some(download) = &mut self.attempt.download {
            download.progressed_at = now.min(download.progressed_at + frozen);
        }
    }

    fn follow_goodbye<T: Transport>(&mut self, connections: &mut Connections<T>) -> Result<(), Stop> {
        let Some(Goodbye { player, reason, .. }) = connections.peers[HOST].goodbye else { return Ok(()) };
        // A match that has ended without this guest leaves it waiting for the next.
        if matches!(reason, Reason::Finished)
            || (self.attempt.seat.is_none() && !matches!(reason, Reason::Left))
        {
            self.start_over(connections);
            return Ok(());
        }
        Err(Stop::because_of(player, reason, connections))
    }

    fn check_silence<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        wait: Duration,
    ) -> Result<(), Stop> {
        if connections.transport.is_host_expected() {
            self.waiting_since = connections.now;
        }
        let silence = connections.now - self.waiting_since;
        if !self.has_heard_host && silence >= wait {
            let message = format!(
                "no host answered for {wait:?}: check the address, and the host's firewall and version"
            );
            return Err(Error::new(ErrorKind::Disconnected, message).into());
        }
        if self.has_heard_host && silence >= self.options().unwrap_or_default().timeout() {
            return Err(Stop::because_of(THE_HOST, Reason::Silent, connections));
        }
        let is_broken = silence >= RECONNECT_AFTER || connections.transport.failure().is_some();
        if self.has_heard_host && is_broken && !std::mem::replace(&mut self.has_reconnected, true) {
            // A new connection has another address at the host.
            connections.transport.reconnect();
            if connections.transport.is_host_expected() {
                self.start_over(connections);
            }
        }
        Ok(())
    }

    fn fetch_world<T: Transport>(&mut self, connections: &mut Connections<T>) -> Result<()> {
        let attempt = &mut self.attempt;
        let Some((Seat { save: Some(save), .. }, options)) =
            attempt.seat.filter(|(seat, _)| seat.save != attempt.loaded)
        else {
            attempt.download = None;
            return Ok(());
        };
        attempt.download.take_if(|download| download.save != save);
        let download = attempt.download.get_or_insert_with(|| Download::new(save, connections.now));
        // If the host is silent too, that is the cause.
        if self.waiting_since.saturating_sub(download.progressed_at) >= options.timeout() {
            let message =
                "the host answers, but its world does not get through: the network may drop large packets";
            return Err(Error::new(ErrorKind::Disconnected, message));
        }
        let Some(bytes) = download.poll(connections, HOST) else { return Ok(()) };
        let file = GameFile::from_bytes(bytes).map_err(unplayable)?;
        attempt.download = None;
        attempt.loaded = Some(save);
        attempt.retry = Retry::default();
        self.load(&file).map_err(unplayable)
    }

    fn load(&mut self, save: &GameFile) -> Result<()> {
        let rules = self.games.last_mut().expect("a seat follows an offer of one of them");
        if save.timestep().rate() != Some(self.rate) || save.schema_version() != rules.game().schema_version()
        {
            return Err(Error::new(
                ErrorKind::WrongVersion,
                "it has another rate or schema than the host offered",
            ));
        }
        if let Rules::Used(sim) = rules {
            return sim.restore_save(save);
        }
        // A game must not be lost to a save that is refused.
        let snapshot = save.saved_snapshot(rules.game())?;
        if let Some(Rules::Unused(game)) = self.games.pop() {
            let mut sim = Sim::new(game, snapshot.world().clone()).with_timestep(save.timestep());
            sim.restore(&snapshot);
            self.games.push(Rules::Used(Box::new(sim)));
        }
        Ok(())
    }

    fn begin<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        seat: Seat,
        options: Options,
        save: u32,
    ) -> Result<Start<G>> {
        let has_seats = |rules: &mut Rules<G>| match rules {
            Rules::Used(sim) => seat.seats.iter().all(|player| player < sim.players()),
            Rules::Unused(_) => false,
        };
        let Some(Rules::Used(sim)) = self.games.pop_if(has_seats) else {
            return Err(unplayable(Error::new(ErrorKind::Invalid, "it lacks this guest's seat")));
        };
        connections.seats = seat.seats;
        connections.peers[HOST].seats = seat.hosts_seats;
        connections.peers[HOST].heard = Some(connections.now);
        let position = if save < LAST_POSITION { save } else { 0 };
        Ok(Start { sim: *sim, rate: self.rate, options, position })
    }

    fn call<T: Transport>(&mut self, connections: &mut Connections<T>) {
        let attempt = &mut self.attempt;
        let call = connections.peers[HOST].call;
        let Some((first_echo, echo)) = attempt.echoes else {
            return connections.send(HOST, &Body::Hello { call, padding: &HELLO_PADDING });
        };
        attempt.sequence += 1;
        let party = connections.party.clone();
        let call = Call {
            call,
            sequence: attempt.sequence,
            first_echo,
            echo,
            players: party.players as u8,
            secret: &party.secret,
            is_secret_chosen: party.is_secret_chosen,
            data: &party.data,
            first_data: party.first_data,
            is_ready: self.is_ready,
            loaded: attempt.loaded,
            revision: attempt.members.revision,
            next_message: attempt.chat.next_number,
            says: attempt.unsent.front().map(|text| (attempt.said + 1, text.as_str())),
        };
        connections.send(HOST, &Body::Call(call));
    }
}

fn refused_because(refusal: Refusal) -> Error {
    let message = match refusal {
        Refusal::Full => "the host's match is full",
        Refusal::Begun => "the host's match has begun, and takes no late players",
        Refusal::NoSpectators => "the host allows no spectators",
        Refusal::TooManySpectators => "the host's match has all the spectators that it allows",
        Refusal::Removed => "the host has removed this guest",
    };
    Error::new(ErrorKind::Disconnected, message)
}

fn mismatch(what: &str, theirs: impl Display, ours: impl Display) -> Error {
    let message = format!("the host has {what} {theirs} and this game has {ours}: both need the same");
    Error::new(ErrorKind::WrongVersion, message)
}

fn unplayable(error: Error) -> Error {
    Error::new(error.kind(), format!("the host's world cannot be played: {error}"))
}

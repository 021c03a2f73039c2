//! The host before its match: it takes guests in, tells them of each other, and sends them the world.

use std::sync::Arc;
use std::time::Duration;

use tickwright::{Error, ErrorKind, MAX_PLAYERS, Result, Sim, Storable};

use super::members::HOST_ID;
use super::{Caller, Chat, Claims, GameId, Member, Start, answer_hello, identify, spectators_refusal};
use crate::error::invalid;
use crate::party::Seats;
use crate::wire::{
    Body, Call, Connections, Dropped, HostStage, Packet, Peer, Reason, Refusal, Stage, check_size, serve,
};
use crate::{Options, Party, Status, Transport};

/// The match begins only with guests who have been heard this lately.
const JUST_HEARD: Duration = Duration::from_millis(500);
/// A guest who is silent for this long counts as missing, though its seat is kept until the timeout.
const AWAY: Duration = Duration::from_secs(2);
const BETWEEN_MESSAGES: Duration = Duration::from_millis(250);
const MESSAGES_PER_ANSWER: usize = 4;

struct World<G: Storable> {
    sim: Sim<G>,
    id: u32,
    save: Arc<[u8]>,
}

pub(crate) struct Hosting<G: Storable> {
    pub(crate) game: GameId,
    pub(crate) options: Options,
    /// How many may play.
    pub(crate) seats: usize,
    /// Without a lobby it has one from the start. With one, the members are fixed once it has.
    world: Option<World<G>>,
    worlds_offered: u32,
    pub(crate) members: Vec<Member>,
    revision: u32,
    last_member_id: u32,
    pub(crate) chat: Chat,
    pub(crate) is_ready: bool,
}

fn game_of<G: Storable>(sim: &Sim<G>) -> Result<GameId> {
    let rate = sim.timestep().rate().ok_or_else(|| {
        invalid(
            "the variable step cannot be played online, because each peer's frames would give its steps \
             other lengths: use Sim::with_timestep(Timestep::fixed(rate))",
        )
    })?;
    Ok(GameId::new(sim.game(), rate))
}

impl<G: Storable> Hosting<G> {
    /// A lobby, which has no world until the host starts its match.
    pub(crate) fn new(game: GameId, seats: usize, options: Options) -> Result<Self> {
        if !(2..=MAX_PLAYERS).contains(&seats) {
            return Err(invalid(format!("a lobby has 2 to {MAX_PLAYERS} seats, not {seats}")));
        }
        Ok(Self {
            game,
            options,
            seats,
            world: None,
            worlds_offered: 0,
            members: Vec::new(),
            revision: 0,
            last_member_id: HOST_ID,
            chat: Chat::default(),
            is_ready: false,
        })
    }

    /// A match that begins by itself once its players are there.
    pub(crate) fn of_world(sim: Sim<G>, options: Options) -> Result<Self> {
        let game = game_of(&sim)?;
        if sim.players() < 2 {
            return Err(invalid("a match needs 2 to 16 players: use Sim::with_players"));
        }
        let mut hosting = Self::new(game, sim.players(), options)?;
        hosting.set_world(sim)?;
        Ok(hosting)
    }

    /// Sends the lobby's members this world.
    pub(crate) fn start(&mut self, sim: Sim<G>) -> Result<()> {
        let there: usize = self.members.iter().map(|member| member.players().count()).sum();
        if self.world.is_some() {
            return Err(invalid("the match has its world already"));
        }
        if game_of(&sim)? != self.game {
            return Err(invalid(
                "the match must have the game, the versions and the rate that the lobby has",
            ));
        }
        if sim.players() < there {
            let seats = sim.players();
            return Err(invalid(format!(
                "{there} players are in the lobby, and the world is for {seats}: use Sim::with_players"
            )));
        }
        self.set_world(sim)
    }

    fn set_world(&mut self, mut sim: Sim<G>) -> Result<()> {
        let save = sim.share()?;
        check_size(&save)?;
        self.world = Some(World { sim, id: u32::MAX - self.worlds_offered, save: save.into() });
        self.worlds_offered += 1;
        Ok(())
    }

    pub(crate) fn sim_mut(&mut self) -> Option<&mut Sim<G>> {
        self.world.as_mut().map(|world| &mut world.sim)
    }

    pub(crate) fn check_party(&self, party: &Party) -> Result<()> {
        let seats = self.seats;
        if !(1..=seats).contains(&party.players) && !self.options.is_dedicated() {
            return Err(invalid(format!(
                "the host of a match for {seats} has 1 to {seats} players, not {}",
                party.players
            )));
        }
        Ok(())
    }

    pub(crate) fn status<T: Transport>(&self, connections: &Connections<T>) -> Status {
        match self.missing(connections) {
            _ if self.world.is_none() => Status::Lobby,
            0 => Status::Connecting,
            missing => Status::Gathering { missing },
        }
    }

    /// Whether a lobby's match has been started, and its world is on its way to the members.
    pub(crate) fn is_starting<T: Transport>(&self, connections: &Connections<T>) -> bool {
        connections.has_lobby && self.world.is_some()
    }

    fn missing<T: Transport>(&self, connections: &Connections<T>) -> usize {
        let there = players(connections, |peer| peer.silence(connections.now) < AWAY);
        if connections.has_lobby { 0 } else { self.needed().saturating_sub(there) }
    }

    fn needed(&self) -> usize {
        self.seats.min(self.options.drop_in().unwrap_or(self.seats))
    }

    pub(crate) fn say(&mut self, text: &str) {
        self.chat.push(self.members[0].clone(), text);
    }

    pub(crate) fn remove<T: Transport>(&mut self, connections: &mut Connections<T>, index: usize) {
        let peer = connections.dismiss(index, Reason::Removed);
        self.call_off_start(connections, &peer, "was removed");
    }

    /// The world was made for the members as they were.
    fn call_off_start<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        gone: &Peer<T::Address>,
        why: &str,
    ) {
        if let Some(player) = gone.seats.first().filter(|_| self.is_starting(connections)) {
            self.world = None;
            let message = format!("the match has not begun, because player {} {why}", player + 1);
            connections.warnings.push_back(Error::new(ErrorKind::Disconnected, message));
        }
    }

    pub(crate) fn receive<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        claims: &Claims,
        from: &T::Address,
        packet: &Packet<'_>,
    ) -> Result<(), Dropped> {
        match (packet.body, packet.sender) {
            (Body::Hello { call, .. }, _) => answer_hello(connections, from, call, Some(&self.game)),
            (Body::Call(call), _) => self.receive_call(connections, claims, from, packet, &call)?,
            (Body::Fetch(fetch), Some(guest)) => {
                let world =
                    self.world.as_ref().filter(|world| world.id == fetch.save).ok_or(Dropped::Stale)?;
                serve(connections, guest, &world.save, &fetch);
            }
            (_, Some(_)) => return Err(Dropped::Stale),
            (_, None) => return Err(Dropped::Stranger),
        }
        Ok(())
    }

    fn receive_call<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        claims: &Claims,
        from: &T::Address,
        packet: &Packet<'_>,
        call: &Call<'_>,
    ) -> Result<(), Dropped> {
        let now = connections.now;
        let is_starting = self.is_starting(connections);
        let guest = match identify(connections, packet, call, self.options)? {
            Caller::Known(guest) => Some(guest),
            Caller::Removed => return Err(connections.refuse(from, call.call, Refusal::Removed)),
            Caller::Returning(former, party) if connections.peers[former].party.players == party.players => {
                connections.peers[former].hand_over(from.clone(), call, party, now);
                connections.peers[former].visit.next_message = self.chat.next_number;
                Some(former)
            }
            // It has other players now, and so calls as a new guest.
            Caller::Returning(former, _) => {
                let gone = connections.peers.remove(former);
                self.call_off_start(connections, &gone, "left");
                None
            }
            Caller::New(party) if !is_starting => self.take_in(connections, from, call, party)?,
            Caller::New(_) | Caller::Undecided => None,
        };
        let Some(guest) = guest else {
            answer_hello(connections, from, call.call, Some(&self.game));
            return Ok(());
        };
        self.note_wishes(&mut connections.peers[guest], call, is_starting, now);
        self.arrange(connections, claims);
        self.answer(connections, guest, call);
        Ok(())
    }

    /// `None` if there may soon be room.
    fn take_in<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        from: &T::Address,
        call: &Call<'_>,
        party: Party,
    ) -> Result<Option<usize>, Dropped> {
        let refusal = match party.players {
            0 => spectators_refusal(connections, self.options),
            more => (players(connections, |_| true) + more > self.seats).then_some(Refusal::Full),
        };
        match refusal {
            Some(Refusal::Full) if !connections.peers.iter().all(|peer| peer.is_heard_beside(call)) => {
                Ok(None)
            }
            Some(refusal) => Err(connections.refuse(from, call.call, refusal)),
            None => {
                let mut peer = Peer::guest(from.clone(), call, party, connections.now);
                self.last_member_id += 1;
                peer.visit.member = self.last_member_id;
                peer.visit.next_message = self.chat.next_number;
                connections.peers.push(peer);
                Ok(Some(connections.peers.len() - 1))
            }
        }
    }

    fn note_wishes<A>(&mut self, peer: &mut Peer<A>, call: &Call<'_>, is_starting: bool, now: Duration) {
        let visit = &mut peer.visit;
        if call.sequence <= visit.sequence {
            return;
        }
        visit.sequence = call.sequence;
        visit.loaded = call.loaded;
        visit.next_message = visit.next_message.max(call.next_message.min(self.chat.next_number));
        if !is_starting {
            visit.is_ready = call.is_ready;
            call.data.clone_into(&mut peer.party.data);
        }
        if let Some((number, text)) = call.says
            && number > visit.said
            && now >= visit.may_say_at
            && Chat::check(text).is_ok()
        {
            visit.said = number;
            visit.may_say_at = now + BETWEEN_MESSAGES;
            self.chat.push(member(peer), text);
        }
    }

    fn answer<T: Transport>(&self, connections: &mut Connections<T>, guest: usize, call: &Call<'_>) {
        let visit = connections.peers[guest].visit;
        let missing = self.missing(connections) as u8;
        let unheard = self.chat.messages.iter().filter(|message| message.number() >= visit.next_message);
        let first_message = unheard.clone().next().map_or(self.chat.next_number, |message| message.number());
        let stage = HostStage::Gathering { missing, member: visit.member, said: visit.said, first_message };
        connections.send_seat(guest, self.options, self.world.as_ref().map(|world| world.id), stage);
        if call.revision != self.revision {
            for (index, member) in self.members.iter().enumerate() {
                connections
                    .send(guest, &Body::Member(member.entry(self.revision, index, self.members.len())));
            }
        }
        for message in unheard.take(MESSAGES_PER_ANSWER) {
            connections.send(guest, &Body::Chat(message.entry()));
        }
    }

    /// Gives out the seats, and lists the members. Those who played the last match keep their order and, where the
    /// world has its seats already, their numbers.
    pub(crate) fn arrange<T: Transport>(&mut self, connections: &mut Connections<T>, claims: &Claims) {
        if !self.is_starting(connections) {
            let mut order: Vec<&mut Peer<_>> = connections.peers.iter_mut().collect();
            order.sort_by_key(|peer| claims.seat_of(&peer.party).unwrap_or(usize::MAX));
            let mut free: Vec<usize> = (connections.party.players..self.seats).collect();
            for peer in order {
                let claimed = match connections.has_lobby {
                    true => None,
                    false => claims.choose(&peer.party, free.iter().copied(), connections.now),
                };
                let lowest: Seats = free.iter().copied().take(peer.party.players).collect();
                peer.seats = claimed.unwrap_or(lowest);
                free.retain(|seat| !peer.seats.contains(*seat));
            }
        }
        let own = Member {
            id: HOST_ID,
            seats: connections.seats,
            data: connections.party.data.clone(),
            is_ready: self.is_ready,
        };
        let own = (!connections.is_dedicated).then_some(own);
        let mut members: Vec<_> = own.into_iter().chain(connections.peers.iter().map(member)).collect();
        members.sort_by_key(|member| member.seats.first().unwrap_or(usize::MAX));
        if members != self.members {
            self.members = members;
            self.revision += 1;
        }
    }

    /// What the match starts from, once it can begin.
    pub(crate) fn poll<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        claims: &Claims,
    ) -> Option<Start<G>> {
        let now = connections.now;
        while let Some(index) = connections
            .peers
            .iter()
            .position(|peer| peer.goodbye.is_some() || peer.silence(now) >= self.options.timeout())
        {
            let gone = connections.peers.remove(index);
            let why = gone.goodbye.map_or(Reason::Silent, |goodbye| goodbye.reason).words();
            self.call_off_start(connections, &gone, why);
        }
        self.arrange(connections, claims);

        let id = self.world.as_ref()?.id;
        let can_play = |peer: &Peer<_>| peer.visit.loaded == Some(id) && peer.silence(now) < JUST_HEARD;
        let needed = if connections.has_lobby { players(connections, |_| true) } else { self.needed() };
        if players(connections, can_play) < needed {
            return None;
        }
        let World { sim, save, .. } = self.world.take()?;
        for guest in 0..connections.peers.len() {
            let peer = &mut connections.peers[guest];
            peer.stage = if can_play(peer) { Stage::Arrived(1) } else { Stage::CatchingUp(id, save.clone()) };
            peer.save = Some(id);
            connections.send_seat(guest, self.options, Some(id), HostStage::Playing { paused_by: None });
        }
        Some(Start { sim, rate: self.game.rate, options: self.options, position: 0 })
    }
}

/// The host's own, and those of the guests who count.
fn players<T: Transport>(connections: &Connections<T>, counts: impl Fn(&Peer<T::Address>) -> bool) -> usize {
    let guests = connections.peers.iter().filter(|peer| counts(peer));
    connections.party.players + guests.map(|peer| peer.party.players).sum::<usize>()
}

fn member<A>(peer: &Peer<A>) -> Member {
    Member {
        id: peer.visit.member,
        seats: peer.seats,
        data: peer.party.data.clone(),
        is_ready: peer.visit.is_ready,
    }
}

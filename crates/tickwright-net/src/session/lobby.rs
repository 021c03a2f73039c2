//! What players do before a match: gather, choose, get ready and chat.

use tickwright::{Error, Rate, Result, Sim, Storable};

use super::{Phase, Session};
use crate::ending::Stop;
use crate::error::invalid;
use crate::lobby::{Chat, GameId, HOST_ID, Hosting, Joining, Rules};
use crate::wire::HOST;
use crate::{Member, Message, Options, Party, Transport};

fn not_in_lobby() -> Error {
    invalid("that is possible only before a match")
}

impl<G: Storable, T: Transport> Session<G, T> {
    /// Opens a lobby with 2 to 16 `seats`. Guests [`join`](Self::join) it as they do any host. It has no world until
    /// the host [starts](Self::start) the match.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use tickwright::{Game, Rate, Sim, Step};
    /// # use tickwright_net::{Conditions, Options, Session, SimulatedLink, Status};
    /// # struct Race;
    /// # impl Game for Race {
    /// #     type World = Vec<u8>; type Input = (); type Effect = ();
    /// #     fn update(&self, _: &mut Vec<u8>, _: &mut Step<Self>) {}
    /// # }
    /// # let link = SimulatedLink::new(7, Conditions::perfect());
    /// let mut host = Session::gather(&Race, Rate::HZ_60, 4, Options::rollback(), link.add_end())?;
    /// let mut guest = Session::join([Race], Rate::HZ_60, link.add_end(), 0);
    /// host.set_data([3])?;    // each chooses a car
    /// guest.set_data([7])?;
    /// guest.set_ready(true);
    ///
    /// while guest.status() != Status::Playing {
    ///     if host.status() == Status::Lobby && host.members().len() == 2 && host.are_guests_ready() {
    ///         let cars: Vec<u8> = host.members().iter().map(|member| member.data()[0]).collect();
    ///         host.start(Sim::new(Race, cars).with_players(2)?)?;
    ///     }
    ///     for peer in [&mut host, &mut guest] {
    ///         peer.frame(Duration::from_millis(16), &mut |_, _: &Vec<u8>| ());
    ///     }
    /// }
    /// assert_eq!(guest.confirmed().unwrap().world(), &[3, 7]);
    /// # Ok::<(), tickwright::Error>(())
    /// ```
    pub fn gather(game: &G, rate: Rate, seats: usize, options: Options, transport: T) -> Result<Self> {
        let hosting = Hosting::new(GameId::new(game, rate), seats, options)?;
        let mut session = Self::new(transport);
        session.open(hosting, true)?;
        Ok(session)
    }

    /// Whether the host starts each match from a lobby. A guest knows once it has a seat.
    pub fn has_lobby(&self) -> bool {
        self.connections.has_lobby
    }

    /// Before a match: each machine that is there, in the order of their seats, and then the spectators.
    pub fn members(&self) -> &[Member] {
        match &self.phase {
            Phase::Hosting(hosting) => &hosting.members,
            Phase::Joining(joining) => joining.members(),
            _ => &[],
        }
    }

    /// This machine among the [`members`](Self::members), as the host has last heard of it.
    pub fn own_member(&self) -> Option<&Member> {
        let Phase::Joining(joining) = &self.phase else { return self.members().first() };
        self.members().iter().find(|member| Some(member.id()) == joining.member_id())
    }

    /// Before a match: the [data](crate::Party::with_data) of each player who is there, in the order of their seats.
    pub fn gathered(&self) -> Vec<&[u8]> {
        self.members().iter().flat_map(|member| member.players().map(|_| member.data())).collect()
    }

    /// Changes this machine's [data](crate::Party::with_data) before a match. A change that reaches the host after it
    /// has started counts for the next match.
    pub fn set_data(&mut self, data: impl Into<Vec<u8>>) -> Result<()> {
        let former = &self.connections.party;
        let party = Party { first_data: former.first_data, ..former.clone().with_data(data)? };
        match &mut self.phase {
            Phase::Hosting(hosting) if !hosting.is_starting(&self.connections) => {
                self.connections.party = party;
                hosting.arrange(&mut self.connections, &self.claims);
            }
            Phase::Joining(_) => self.connections.party = party,
            _ => return Err(not_in_lobby()),
        }
        Ok(())
    }

    /// Tells the others whether this machine is ready. Each lobby begins with nobody ready.
    pub fn set_ready(&mut self, is_ready: bool) {
        match &mut self.phase {
            Phase::Hosting(hosting) => hosting.is_ready = is_ready,
            Phase::Joining(joining) => joining.is_ready = is_ready,
            _ => {}
        }
    }

    /// What [`set_ready`](Self::set_ready) has last said in this lobby.
    pub fn is_ready(&self) -> bool {
        match &self.phase {
            Phase::Hosting(hosting) => hosting.is_ready,
            Phase::Joining(joining) => joining.is_ready,
            _ => false,
        }
    }

    /// Whether every guest who has a seat is ready. The host can start without that.
    pub fn are_guests_ready(&self) -> bool {
        let mut guests = self.members().iter().filter(|member| member.id() != HOST_ID);
        guests.all(|guest| guest.is_ready() || guest.players().next().is_none())
    }

    /// Sends the lobby one line of up to 200 bytes. It shows in the [`chat`](Self::chat) once the host has it.
    pub fn say(&mut self, text: &str) -> Result<()> {
        Chat::check(text)?;
        match &mut self.phase {
            Phase::Hosting(hosting) => hosting.say(text),
            Phase::Joining(joining) if joining.member_id().is_some() => joining.say(text)?,
            _ => return Err(not_in_lobby()),
        }
        Ok(())
    }

    /// The last 64 messages since this machine came to the lobby, oldest first.
    pub fn chat(&self) -> impl DoubleEndedIterator<Item = &Message> {
        let chat = match &self.phase {
            Phase::Hosting(hosting) => Some(&hosting.chat),
            Phase::Joining(joining) => Some(joining.chat()),
            _ => None,
        };
        chat.into_iter().flat_map(|chat| &chat.messages)
    }

    /// On the host, before a match: sends away the guest with this [id](Member::id), and refuses its secret from then on.
    /// To keep out someone who starts their game again, host with a new code.
    pub fn remove(&mut self, member: u32) -> Result<()> {
        let Phase::Hosting(hosting) = &mut self.phase else {
            return Err(invalid("only the host removes a guest, and only before a match"));
        };
        let index = self.connections.peers.iter().position(|peer| peer.visit.member == member);
        hosting
            .remove(&mut self.connections, index.ok_or_else(|| invalid("that guest is not in the lobby"))?);
        hosting.arrange(&mut self.connections, &self.claims);
        Ok(())
    }

    /// On a lobby's host: starts the match with whoever is there, from a simulation with a seat for each of their players.
    /// Any further seats are empty. If a player is lost before all have loaded the world, all are back in the lobby, and there
    /// is a [warning](Self::take_warning).
    pub fn start(&mut self, mut sim: Sim<G>) -> Result<()> {
        let Phase::Hosting(hosting) = &mut self.phase else {
            return Err(invalid("only the host of a lobby starts a match"));
        };
        let output = sim.take_recording()?;
        hosting.start(sim)?;
        if output.is_some() {
            self.end_waiting_recording();
            self.next_output = output;
        }
        Ok(())
    }

    /// After a match, or in place of the rest of one: the host opens a lobby for the same game, and a guest calls the host
    /// again. They may do so in any order.
    pub fn return_to_lobby(&mut self) -> Result<()> {
        if self.connections.is_host {
            let (game, seats, options) = self.hosted.clone().expect("a host has hosted");
            return self.open(Hosting::new(game, seats, options)?, true);
        }
        self.close(Stop::LEFT);
        let mut games = std::mem::take(&mut self.spare_games);
        if let Phase::Playing(game) = self.leave_phase() {
            games.push(Rules::Used(Box::new(game.into_sim())));
        }
        self.call(games, self.rate, self.connections.peers[HOST].address.clone());
        Ok(())
    }

    pub(super) fn call(&mut self, games: Vec<Rules<G>>, rate: Rate, host: T::Address) {
        self.rate = rate;
        self.spare_games.clear();
        self.phase = Phase::Joining(Box::new(Joining::new(games, rate, self.connections.now)));
        self.connections.call(host);
    }
}

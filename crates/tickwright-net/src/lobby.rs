//! The handshake. A guest fetches the host's save, loads it, and only then asks for a seat: so the save's own
//! header names any mismatch, and a guest who cannot play never holds a seat.

use std::fmt::Display;

use tickwright::file::GameFile;
use tickwright::{Error, ErrorKind, Rate, Result, Sim, Storable};

use crate::options::Terms;
use crate::wire::{Body, Download, Dropped, Every, HOST, Letter, Post, Seat, check_size, serve};
use crate::{Options, Status, Transport};

/// All that a match starts from.
pub(crate) struct Start<G: Storable> {
    pub(crate) sim: Sim<G>,
    pub(crate) rate: Rate,
    pub(crate) options: Options,
}

/// Tells a guest its seat. The guest asks again until it hears that none is missing.
pub(crate) fn send_seat<T: Transport>(post: &mut Post<T>, player: usize, missing: usize, options: Options) {
    post.send(
        player,
        &Body::Seat(Seat { player: player as u8, missing: missing as u8, terms: Terms::of(options) }),
    );
}

pub(crate) struct Hosting<G: Storable> {
    pub(crate) start: Start<G>,
    save: Vec<u8>,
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
        // The simulation will also run steps that are taken back.
        sim.stop_recording()?;
        let save = sim.share()?;
        check_size(&save)?;
        Ok(Self { start: Start { sim, rate, options }, save })
    }

    pub(crate) fn missing<T: Transport>(&self, post: &Post<T>) -> usize {
        self.start.sim.players() - 1 - post.peers.len()
    }

    pub(crate) fn receive<T: Transport>(
        &self,
        post: &mut Post<T>,
        from: &T::Address,
        letter: &Letter<'_>,
    ) -> Result<(), Dropped> {
        match (letter.body, letter.sender) {
            (Body::Fetch(fetch), _) => post.reply(from, &serve(&self.save, &fetch)?),
            (Body::Ready, Some(player)) => post.mark_heard(player),
            (Body::Ready, None) if self.missing(post) > 0 => drop(post.seat(from.clone())),
            (Body::Ready, None) => return Err(post.turn_away(from, letter)),
            (_, Some(_)) => return Err(Dropped::Stale),
            (_, None) => return Err(Dropped::Stranger),
        }
        Ok(())
    }

    /// Whether every seat is taken.
    pub(crate) fn poll<T: Transport>(&self, post: &mut Post<T>) -> bool {
        post.free_seats(self.start.options.timeout());
        let missing = self.missing(post);
        for player in 1..=post.peers.len() {
            if missing == 0 || post.peers[player - 1].heard == Some(post.now) {
                send_seat(post, player, missing, self.start.options);
            }
        }
        missing == 0
    }
}

pub(crate) struct Joining<G: Storable> {
    games: Vec<G>,
    rate: Rate,
    download: Download,
    sim: Option<Sim<G>>,
    seat: Option<(Seat, Options)>,
    is_turned_away: bool,
    retry: Every,
}

impl<G: Storable> Joining<G> {
    pub(crate) fn new(games: Vec<G>, rate: Rate) -> Self {
        let download = Download::new(0);
        Self { games, rate, download, sim: None, seat: None, is_turned_away: false, retry: Every::default() }
    }

    pub(crate) fn status(&self) -> Status {
        self.seat.map_or(Status::Connecting, |(seat, _)| Status::Gathering { missing: seat.missing.into() })
    }

    pub(crate) fn options(&self) -> Option<Options> {
        self.seat.map(|(_, options)| options)
    }

    pub(crate) fn receive<T: Transport>(
        &mut self,
        post: &mut Post<T>,
        body: Body<'_>,
    ) -> Result<(), Dropped> {
        match (body, &self.sim) {
            (Body::Chunk(chunk), None) => self.download.receive(&chunk)?,
            (Body::Seat(seat), Some(sim)) if (1..sim.players()).contains(&seat.player.into()) => {
                self.seat = Some((seat, seat.terms.read().map_err(|_| Dropped::Damaged)?));
            }
            (Body::Full, _) => self.is_turned_away = true,
            // Answers to questions asked twice, and play that has overtaken the seat.
            (Body::Chunk(_) | Body::Play(_), _) => {}
            _ => return Err(Dropped::Stale),
        }
        post.mark_heard(HOST);
        Ok(())
    }

    pub(crate) fn poll<T: Transport>(&mut self, post: &mut Post<T>) -> Result<Option<Start<G>>> {
        if let Some(theirs) = post.host_version {
            return Err(mismatch("protocol version", theirs, Post::<T>::VERSION));
        }
        if self.is_turned_away {
            return Err(Error::new(ErrorKind::Disconnected, "the host's match is full or has begun"));
        }
        if self.sim.is_none() {
            let Some(save) = self.download.poll(post, HOST) else { return Ok(None) };
            let save = GameFile::from_bytes(save).map_err(unplayable)?;
            self.sim = Some(self.load(&save)?);
        }
        if let Some((Seat { player, missing: 0, .. }, options)) = self.seat
            && let Some(sim) = self.sim.take()
        {
            post.take_seat(player.into(), sim.players());
            return Ok(Some(Start { sim, rate: self.rate, options }));
        }
        if self.retry.is_due(post.now) {
            post.send(HOST, &Body::Ready);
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

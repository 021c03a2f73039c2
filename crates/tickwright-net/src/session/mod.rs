//! One peer's side of a match, from the first call to the last goodbye.

mod frame;
mod lobby;
mod migration;
mod queries;
mod recording;
mod runner;

use std::fmt;
use std::time::Duration;

use tickwright::file::ReplayOutput;
use tickwright::{Clock, Error, ErrorKind, Problem, Rate, Result, Sim, Span, Storable, Timestep};

use self::migration::FormerHost;
pub use self::runner::Netplay;
use crate::ending::{Ending, Stop};
use crate::lobby::{Claims, GameId, Hosting, Joining, Rules};
use crate::play::{Election, Match};
use crate::wire::{Connections, HOST};
use crate::{Options, Party, Status, Transport};

const WAIT_FOR_HOST: Duration = Duration::from_secs(30);

enum Phase<G: Storable> {
    Hosting(Box<Hosting<G>>),
    Joining(Box<Joining<G>>),
    Playing(Box<Match<G>>),
    /// It ended before the match began.
    Abandoned,
}

/// One peer's side of an online match. Play it in a [`Runner`](tickwright::Runner), as [`Netplay`] shows, or alone:
///
/// ```
/// use std::time::Duration;
/// use tickwright::{Game, Rate, Sim, Step};
/// use tickwright_net::{Conditions, Options, Session, SimulatedLink, Status};
///
/// struct TugOfWar;
/// impl Game for TugOfWar {
///     type World = i32;
///     type Input = i32;
///     type Effect = ();
///     fn update(&self, rope: &mut i32, step: &mut Step<Self>) {
///         *rope += step.input(0) - step.input(1);
///     }
/// }
///
/// let link = SimulatedLink::new(7, Conditions::perfect().with_delay(0.05).with_loss(0.05));
/// let (here, there) = (link.add_end(), link.add_end());
/// let guest = Session::join([TugOfWar], Rate::HZ_60, there, here.address());
/// let host = Session::host(Sim::new(TugOfWar, 0).with_players(2)?, Options::rollback(), here)?;
///
/// let mut peers = [host, guest];
/// for peer in &mut peers {
///     peer.set_last_step(102);
/// }
/// while peers.iter().any(|peer| peer.status() != Status::Ended) {
///     let elapsed = Duration::from_millis(16);
///     link.advance(elapsed);
///     for peer in &mut peers {
///         if let Some(frame) = peer.frame(elapsed, &mut |player, _: &i32| [3, 2][player]) {
///             // Draw it.
///         }
///     }
/// }
/// // Inputs take effect two steps late.
/// assert!(peers.iter().all(|peer| peer.confirmed().is_some_and(|last| *last.world() == 100)));
/// # Ok::<(), tickwright::Error>(())
/// ```
pub struct Session<G: Storable, T: Transport> {
    connections: Connections<T>,
    phase: Phase<G>,
    ending: Option<Ending>,
    election: Option<Election<T::Address>>,
    /// On a guest who has become the host.
    former_host: Option<FormerHost<T::Address>>,
    clock: Clock,
    packet: Vec<u8>,
    glide: Duration,
    runs_ahead: bool,
    /// A host's game, seats and options, for its next lobby.
    hosted: Option<(GameId, usize, Options)>,
    /// Who has had each seat in the host's earlier matches.
    claims: Claims,
    /// A guest's games that are not in the phase, its rate, and how long it calls.
    spare_games: Vec<Rules<G>>,
    rate: Rate,
    wait: Duration,
    // These wait for the match to begin.
    last_step: u64,
    history_budget: Option<usize>,
    reporter: Option<tickwright::internals::Reporter>,
    /// The replay of the next match, which ends with it.
    next_output: Option<ReplayOutput>,
    /// A runner's replay, which every match goes into.
    runners_output: Option<ReplayOutput>,
    /// Those that no match holds, until they are polled.
    problems: Vec<Problem>,
}

impl<G: Storable, T: Transport> Session<G, T> {
    /// Offers a match that starts from `sim`, once all of its 2 to 16 players are there. The host is player 0.
    /// The simulation may be new or loaded from a save, and must run on a fixed step. The host goes on from the copy of
    /// the world that its guests load: see [`Sim::share`]. If the simulation is being recorded, the match goes into
    /// that replay.
    ///
    /// To let the players gather first, and start when the host says so, use [`gather`](Self::gather).
    pub fn host(sim: Sim<G>, options: Options, transport: T) -> Result<Self> {
        let hosting = Hosting::of_world(sim, options)?;
        let mut session = Self::new(transport);
        session.open(hosting, false)?;
        Ok(session)
    }

    /// A host with no player.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn serve(sim: Sim<G>, options: Options, transport: T) -> Result<Self> {
        let hosting = Hosting::of_world(sim, options)?;
        let mut session = Self::new(transport);
        session.connections.party = Party::spectator();
        session.open(hosting, false)?;
        Ok(session)
    }

    /// Joins whichever of `games` the host plays. It ends with an [`error`](Self::error) if the host has
    /// another game, other rules or another rate, or has not answered after [30 seconds](Self::with_wait).
    pub fn join(games: impl IntoIterator<Item = G>, rate: Rate, transport: T, host: T::Address) -> Self {
        let mut session = Self::new(transport);
        session.call(games.into_iter().map(Rules::Unused).collect(), rate, host);
        session
    }

    /// Sets how long a guest calls a host that has never answered.
    #[must_use]
    pub fn with_wait(mut self, wait: impl Span) -> Self {
        self.wait = wait.to_duration();
        self
    }

    /// Says who is at this machine, before the first frame. A host needs at least one player.
    pub fn with_party(mut self, party: Party) -> Result<Self> {
        if !self.connections.now.is_zero() {
            return Err(Error::new(ErrorKind::Invalid, "the party must be set before the first frame"));
        }
        self.connections.party = party;
        if let Phase::Hosting(hosting) = &mut self.phase {
            hosting.check_party(&self.connections.party)?;
            self.connections.host();
            hosting.arrange(&mut self.connections, &self.claims);
        }
        Ok(self)
    }

    /// Ends this match if it is still on, and offers another on the same transport. Guests who
    /// [`rejoin`](Self::rejoin) get the same seats.
    pub fn rematch(&mut self, sim: Sim<G>, options: Options) -> Result<()> {
        if !self.connections.is_host {
            return Err(Error::new(
                ErrorKind::Invalid,
                "only the host offers a rematch: a guest calls `rejoin`",
            ));
        }
        self.open(Hosting::of_world(sim, options)?, false)
    }

    /// Ends whatever went before, and begins to host.
    fn open(&mut self, mut hosting: Hosting<G>, has_lobby: bool) -> Result<()> {
        hosting.check_party(&self.connections.party)?;
        let output = hosting.sim_mut().map_or(Ok(None), Sim::take_recording)?;
        if self.connections.is_host {
            self.close(Stop::FINISHED);
            if let Phase::Playing(last) = self.leave_phase() {
                self.claims = last.claims().clone();
                self.claims.release_all();
            }
        }
        self.next_output = output;
        self.hosted = Some((hosting.game.clone(), hosting.seats, hosting.options));
        self.connections.has_lobby = has_lobby;
        self.connections.is_dedicated = hosting.options.is_dedicated();
        self.connections.host();
        hosting.arrange(&mut self.connections, &self.claims);
        self.phase = Phase::Hosting(Box::new(hosting));
        Ok(())
    }

    /// Leaves this match if it is still on, and calls the same host again: for its [`rematch`](Self::rematch), or
    /// to take the same seats after a drop. A host that has [left](Self::leave) its match to a guest calls that guest.
    pub fn rejoin(&mut self, games: impl IntoIterator<Item = G>, rate: Rate) -> Result<()> {
        if self.connections.is_host && self.connections.successor.is_none() {
            return Err(Error::new(ErrorKind::Invalid, "only a guest can rejoin: the host calls `rematch`"));
        }
        self.close(Stop::LEFT);
        let host = match &self.connections.successor {
            Some(contact) => self.connections.transport.dial(contact),
            None => Some(self.connections.peers[HOST].address.clone()),
        };
        let host =
            host.ok_or_else(|| Error::new(ErrorKind::Io, "the new host cannot be reached from here"))?;
        self.leave_phase();
        self.call(games.into_iter().map(Rules::Unused).collect(), rate, host);
        Ok(())
    }

    /// Makes ready for another match, after the last has been closed.
    fn leave_phase(&mut self) -> Phase<G> {
        self.connections.transport.reconnect();
        let mut last = std::mem::replace(&mut self.phase, Phase::Abandoned);
        if let Phase::Playing(last) = &mut last {
            self.problems.extend(last.poll());
        }
        self.ending = None;
        self.last_step = u64::MAX;
        self.clock.cancel_hit_stop();
        last
    }

    /// Ends at once, with no wait for an answer.
    fn close(&mut self, stop: Stop) {
        if self.ending.is_none() {
            self.stop(stop);
        }
        if let Some(ending) = &mut self.ending {
            ending.finish(&mut self.connections);
        }
    }

    fn new(transport: T) -> Self {
        let mut clock = Clock::new(Timestep::default());
        clock.set_online(true);
        Self {
            connections: Connections::new(transport),
            phase: Phase::Abandoned,
            ending: None,
            election: None,
            former_host: None,
            clock,
            packet: Vec::new(),
            glide: Duration::ZERO,
            runs_ahead: false,
            hosted: None,
            claims: Claims::default(),
            spare_games: Vec::new(),
            rate: Rate::HZ_60,
            wait: WAIT_FOR_HOST,
            last_step: u64::MAX,
            history_budget: None,
            reporter: None,
            next_output: None,
            runners_output: None,
            problems: Vec::new(),
        }
    }

    /// Trouble that the session outlives, such as a guest who could not connect. Each is given once.
    pub fn take_warning(&mut self) -> Option<Error> {
        self.connections.warnings.pop_front().or_else(|| self.connections.transport.take_warning())
    }

    /// Lets what a rollback moves glide to its place over a `span`, in place of jumping there. A tenth of a second
    /// suits most games. It changes all that a [`Frame`](tickwright::Frame) blends, and keeps nine more copies
    /// of the world.
    pub fn set_glide(&mut self, span: impl Span) {
        self.glide = span.to_duration();
    }

    /// Draws a step further, as [`Runner::set_run_ahead`](tickwright::Runner::set_run_ahead) does. It has no effect in
    /// lockstep or on a spectator. In a runner, the runner's own setting counts.
    pub fn set_run_ahead(&mut self, is_on: bool) {
        self.runs_ahead = is_on;
    }

    /// The clock, to set its smoothing or its limits. The session sets its speed, pause and time step.
    pub fn clock_mut(&mut self) -> &mut Clock {
        &mut self.clock
    }

    /// Shows and records nothing after this step, and ends once every peer has confirmed it with the same
    /// world. A peer that meant to go further is told that this one left. It cannot be put off again.
    pub fn set_last_step(&mut self, step: u64) {
        self.last_step = self.last_step.min(step);
        if let Phase::Playing(game) = &mut self.phase {
            game.set_last_step(step);
        }
    }

    /// Leaves, which ends the match for everyone unless players may come and go, or this is a spectator.
    /// Except in a browser, dropping
    /// the session does too, but cannot repeat a goodbye that is lost.
    pub fn leave(&mut self) {
        match &mut self.ending {
            None => self.stop(Stop::LEFT),
            Some(ending) if ending.is_over && self.connections.is_host => {
                ending.announce_leaving(&mut self.connections)
            }
            Some(_) => {}
        }
    }

    /// On the host: ends the match for all on one step, a few from now, and with no error.
    pub fn end_match(&mut self) -> Result<()> {
        match &mut self.phase {
            Phase::Playing(game) if self.connections.is_host && self.ending.is_none() => game.end_for_all(),
            _ => {
                return Err(Error::new(
                    ErrorKind::Invalid,
                    "only the host ends a match, and only one that is under way",
                ));
            }
        }
        Ok(())
    }

    /// Pauses the match for all, or ends anyone's pause, if the host [allows that](Options::with_pause). The
    /// [`status`](Self::status) follows within a round trip.
    pub fn set_paused(&mut self, is_paused: bool) -> Result<()> {
        match &mut self.phase {
            Phase::Playing(game) if self.ending.is_none() => game.set_paused(&self.connections, is_paused),
            _ => Err(Error::new(ErrorKind::Invalid, "there is no match to pause")),
        }
    }

    fn game_on(&self) -> Option<&Match<G>> {
        if let Phase::Playing(game) = &self.phase { Some(game) } else { None }
    }
}

/// Says goodbye, and ends any recording. A guest that panics says nothing, and neither does a page, which may be
/// reloading: the others then wait for it to come back.
impl<G: Storable, T: Transport> Drop for Session<G, T> {
    fn drop(&mut self) {
        let has_crashed = std::thread::panicking() && !self.is_host() && self.ending.is_none();
        if has_crashed || (cfg!(target_arch = "wasm32") && self.status() != Status::Ending) {
            self.connections.peers.clear();
        }
        self.leave();
        self.close(Stop::LEFT);
    }
}

impl<G: Storable, T: Transport> fmt::Debug for Session<G, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session")
            .field("status", &self.status())
            .field("steps", &self.steps())
            .finish_non_exhaustive()
    }
}

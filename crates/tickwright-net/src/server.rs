//! A dedicated server: a host with no player and no window, which runs one match after another.

use std::collections::VecDeque;
use std::fmt;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use tickwright::{Checksum, Error, ErrorKind, Result, Sim, Storable};

use crate::party::Seats;
use crate::{Options, Session, Status, Transport};

/// How long an empty server sleeps before it looks for callers again.
const IDLE_SLEEP: Duration = Duration::from_millis(50);
const SHORTEST_SLEEP: Duration = Duration::from_millis(1);
/// A server that is never polled must not fill its memory.
const MOST_EVENTS: usize = 256;

/// What has happened on a [`Server`]. It prints as a line for a log.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ServerEvent {
    /// A match has begun.
    Began {
        /// Its replay, if the server [keeps them](Server::with_replays).
        replay: Option<PathBuf>,
    },
    /// A player has come.
    Joined {
        /// Who, counting from 0.
        player: usize,
    },
    /// A player has left, or has been given up.
    Left {
        /// Who, counting from 0.
        player: usize,
    },
    /// A match has ended, and its replay is whole.
    Ended {
        /// Its last step.
        step: u64,
        /// Of its last world.
        checksum: Checksum,
    },
    /// Trouble that the server outlives, such as a guest who was out of sync, or a full disk.
    Warning(Error),
}

impl fmt::Display for ServerEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Began { replay: None } => write!(f, "a match has begun"),
            Self::Began { replay: Some(path) } => {
                write!(f, "a match has begun, and is recorded in {}", path.display())
            }
            Self::Joined { player } => write!(f, "player {} has joined", player + 1),
            Self::Left { player } => write!(f, "player {} has left", player + 1),
            Self::Ended { step, checksum } => {
                write!(f, "the match has ended on step {step}, with checksum {checksum}")
            }
            Self::Warning(error) => write!(f, "warning: {error}"),
        }
    }
}

/// A host with no player and no window. It runs the game, so its world and its replay are the true ones: a guest whose
/// world differs is given the server's again, while the others play on.
///
/// Guests [join](Session::join) it as they join any host, and may come and go. A match begins with the first player, or
/// with as many as [`Options::with_drop_in`] says. It ends when the game quits or the last player has gone, and the
/// server then offers the next. It waits for no player's input for longer than half the prediction, or as
/// [`Options::with_patience`] says.
///
/// ```no_run
/// # use tickwright::{Game, Sim, Step};
/// # struct Tug;
/// # impl Game for Tug {
/// #     type World = i32; type Input = i32; type Effect = ();
/// #     fn update(&self, _: &mut i32, _: &mut Step<Self>) {}
/// # }
/// use tickwright_net::{Options, Server, Udp};
///
/// let socket = Udp::bind("0.0.0.0:7777".parse()?)?;
/// println!("the join code is {}", socket.code().unwrap());
/// let server = Server::new(Options::rollback(), socket, || Sim::new(Tug, 0).with_players(16))?;
/// server.with_replays("replays")?.run(|event| println!("{event}"))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Server<G: Storable, T: Transport> {
    session: Session<G, T>,
    options: Options,
    new_match: Box<dyn FnMut() -> Result<Sim<G>> + Send>,
    /// The folder, and the number that the last file in it was given.
    replays: Option<(PathBuf, u64)>,
    /// Who is in the match, once it has begun.
    present: Option<Seats>,
    is_stopping: bool,
    events: VecDeque<ServerEvent>,
}

impl<G: Storable, T: Transport> Server<G, T> {
    /// `new_match` makes each match's simulation, with a seat for as many as may play.
    pub fn new(
        options: Options,
        transport: T,
        mut new_match: impl FnMut() -> Result<Sim<G>> + Send + 'static,
    ) -> Result<Self> {
        let options = options.for_server();
        Ok(Self {
            session: Session::serve(new_match()?, options, transport)?,
            options,
            new_match: Box::new(new_match),
            replays: None,
            present: None,
            is_stopping: false,
            events: VecDeque::new(),
        })
    }

    /// Records each match in this folder, under the first free name of `match-1.replay`, `match-2.replay` and so on.
    pub fn with_replays(mut self, folder: impl Into<PathBuf>) -> Result<Self> {
        let folder = folder.into();
        fs::create_dir_all(&folder).map_err(|error| cannot_record(&folder, &error))?;
        self.replays = Some((folder, 0));
        Ok(self)
    }

    /// Serves in real time, and `tell`s of each event. On SIGTERM or Ctrl+C it says goodbye, closes its replay and returns.
    pub fn run(mut self, mut tell: impl FnMut(ServerEvent)) -> Result<()> {
        let is_signalled = Arc::new(AtomicBool::new(false));
        for signal in [SIGTERM, SIGINT] {
            // A second signal ends the process at once.
            signal_hook::flag::register_conditional_default(signal, is_signalled.clone())?;
            signal_hook::flag::register(signal, is_signalled.clone())?;
        }
        let mut last_frame = Instant::now();
        while !self.has_stopped() {
            std::thread::sleep(self.time_to_sleep().saturating_sub(last_frame.elapsed()));
            if is_signalled.load(Ordering::Relaxed) && !self.is_stopping {
                self.stop();
            }
            let now = Instant::now();
            let outcome = self.frame(now - std::mem::replace(&mut last_frame, now));
            while let Some(event) = self.poll() {
                tell(event);
            }
            outcome?;
        }
        Ok(())
    }

    /// Lets `elapsed` pass, for a loop of your own, as one that runs many servers. It fails if there can be no further
    /// match.
    pub fn frame(&mut self, elapsed: Duration) -> Result<()> {
        self.session.frame(elapsed, &mut |_, _: &G::World| G::Input::default());
        while let Some(warning) = self.session.take_warning() {
            self.note(ServerEvent::Warning(warning));
        }
        if self.session.game().is_some() && self.present.is_none() && !self.has_stopped() {
            self.begin_match();
        }
        self.follow_players();
        if self.session.status() == Status::Ended {
            return self.end_match();
        }
        if self.present.is_some() && !self.session.has_guest(|party| party.count() > 0) {
            // It fails only for a match that is ending already.
            self.session.end_match().ok();
        }
        Ok(())
    }

    /// How long after the last frame began the next one is due.
    pub fn time_to_sleep(&self) -> Duration {
        if self.present.is_none() && !self.session.has_guest(|_| true) {
            return IDLE_SLEEP;
        }
        let clock = self.session.clock();
        let step = clock.timestep().rate().map_or(IDLE_SLEEP, |rate| rate.time_of(1));
        let share = if clock.is_paused() || clock.is_hit_stopped() { 0.5 } else { 1.0 - clock.alpha() };
        step.mul_f32(share).clamp(SHORTEST_SLEEP, IDLE_SLEEP)
    }

    /// The next event. Each is given once.
    pub fn poll(&mut self) -> Option<ServerEvent> {
        self.events.pop_front()
    }

    /// Says goodbye to the guests, and closes the replay. Go on calling [`frame`](Self::frame) until it
    /// [has stopped](Self::has_stopped).
    pub fn stop(&mut self) {
        self.is_stopping = true;
        self.session.leave();
    }

    /// Whether it has been [stopped](Self::stop), and its guests know.
    pub fn has_stopped(&self) -> bool {
        self.is_stopping && self.present.is_none() && self.session.status() == Status::Ended
    }

    /// Its session, for the world, the status and the figures.
    pub fn session(&self) -> &Session<G, T> {
        &self.session
    }

    fn begin_match(&mut self) {
        self.present = Some(Seats::default());
        let replay = self.record().unwrap_or_else(|error| {
            self.note(ServerEvent::Warning(error));
            None
        });
        self.note(ServerEvent::Began { replay });
    }

    fn record(&mut self) -> Result<Option<PathBuf>> {
        let Some((folder, number)) = &mut self.replays else { return Ok(None) };
        loop {
            *number += 1;
            let path = folder.join(format!("match-{number}.replay"));
            match File::create_new(&path) {
                Ok(file) => return self.session.record(file).map(|()| Some(path)),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                Err(error) => return Err(cannot_record(&path, &error)),
            }
        }
    }

    fn follow_players(&mut self) {
        // Before the first step, the world does not say who has come.
        let (Some(before), Some(now)) = (self.present, self.session.confirmed_after_start()) else { return };
        let now: Seats = (0..now.inputs().len()).filter(|player| now.is_present(*player)).collect();
        self.present = Some(now);
        for player in now.iter().filter(|player| !before.contains(*player)) {
            self.note(ServerEvent::Joined { player });
        }
        for player in before.iter().filter(|player| !now.contains(*player)) {
            self.note(ServerEvent::Left { player });
        }
    }

    fn end_match(&mut self) -> Result<()> {
        let failure = self.session.error().cloned();
        if self.present.take().is_none() {
            return failure.map_or(Ok(()), Err);
        }
        for error in failure.into_iter().chain(self.session.stop_recording().err()) {
            self.note(ServerEvent::Warning(error));
        }
        if let Some(last) = self.session.confirmed() {
            let (step, checksum) = (last.steps(), Checksum::of(last.world()));
            self.note(
                checksum.map_or_else(ServerEvent::Warning, |checksum| ServerEvent::Ended { step, checksum }),
            );
        }
        if self.is_stopping {
            // The match may have been ending by itself, so that the guests have yet to hear of this.
            self.session.leave();
            return Ok(());
        }
        self.session.rematch((self.new_match)()?, self.options)
    }

    fn note(&mut self, event: ServerEvent) {
        if self.events.len() == MOST_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }
}

fn cannot_record(path: &Path, error: &io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot record in {}: {error}", path.display()))
}

impl<G: Storable, T: Transport> fmt::Debug for Server<G, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("session", &self.session).finish_non_exhaustive()
    }
}

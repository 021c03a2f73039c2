//! `tanks host` and `tanks join`: co-op over UDP, in a window or with the bot.

mod bot;
mod evidence;

use std::hash::{BuildHasher, RandomState};
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::{Args, value_parser};
use tickwright::file::GameFile;
use tickwright::{MAX_PLAYERS, Rate, Sim};
use tickwright_net::{Options, Udp};

use super::output::tell;
use super::paths::{keep_apart, named};
use super::setup::{StepKind, edition_parser};
use crate::rules::{Edition, Tanks, World};
use evidence::Evidence;

type Match = tickwright_net::Session<Tanks, Udp>;

const HOST_ONLY: &str = "The host's choices";
/// How long a bot calls for a host, unless told otherwise.
const JOIN_WAIT: Duration = Duration::from_secs(30);

// Both commands take the same options, so that one line serves for both ends.
#[derive(Debug, Args)]
pub(super) struct Online {
    /// A name or IP address, and a UDP port
    #[arg(value_name = "ADDRESS")]
    address: String,
    /// Which game to play [default: reboot for the host, and the host's for the others]
    #[arg(long, ignore_case = true, value_parser = edition_parser())]
    game: Option<Edition>,
    /// The time step. Only the fixed one can be played online
    #[arg(long, ignore_case = true, default_value = "fixed")]
    step: StepKind,
    /// Record a replay to this file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,

    /// Wait for every input before a step, instead of guessing and rolling back
    #[arg(long, help_heading = HOST_ONLY)]
    lockstep: bool,
    /// How many steps pass before an input takes effect, from 0 to 30 [default: 2, or 4 in lockstep]
    #[arg(long, value_name = "N", help_heading = HOST_ONLY)]
    delay: Option<u32>,
    /// How many play, from 2 to 4 [default: 2]
    #[arg(long, value_name = "N", help_heading = HOST_ONLY, value_parser = value_parser!(u8).range(2..=MAX_PLAYERS as i64))]
    players: Option<u8>,
    /// The seed of the game's random numbers [default: a new one in a window, otherwise 0]
    #[arg(long, value_name = "N", help_heading = HOST_ONLY)]
    seed: Option<u64>,
    /// Go on from a save of a game for two or more
    #[arg(long, value_name = "FILE", help_heading = HOST_ONLY, conflicts_with_all = ["game", "players", "seed"])]
    load: Option<PathBuf>,

    /// Let the bot play, with no window
    #[arg(long, help_heading = "With no window")]
    bot: bool,
    /// End once every player has confirmed this step [default: when another player leaves]
    #[arg(long, value_name = "N", requires = "bot", help_heading = "With no window")]
    steps: Option<u64>,
    /// Print the result as JSON
    #[arg(long, requires = "bot", help_heading = "With no window")]
    json: bool,
    /// Give up if the match has not begun after so many seconds [default: never for the host, 30 for the others]
    #[arg(long, value_name = "S", requires = "bot", help_heading = "With no window")]
    wait: Option<u64>,

    #[cfg(feature = "window")]
    #[command(flatten, next_help_heading = "In a window")]
    window: super::settings::WindowOptions,
}

impl Online {
    pub(super) fn host(self) -> Result<()> {
        self.keep_files_apart()?;
        let (options, mut sim) = (self.options()?, self.sim()?);
        sim.adopt_shared_worlds();
        let (edition, socket) = (sim.game().edition(), Udp::bind(self.resolve()?)?);
        let address = socket.address();
        let session = Match::host(sim, options, socket)?;
        tell(format_args!("hosting {} on {address}", edition.name()));
        self.play(session, edition, address, self.wait.map(Duration::from_secs))
    }

    pub(super) fn join(self) -> Result<()> {
        self.keep_files_apart()?;
        self.options()?;
        let chosen = [self.lockstep, self.delay.is_some(), self.players.is_some(), self.seed.is_some()];
        if chosen.contains(&true) || self.load.is_some() {
            tell("warning: only the host's --lockstep, --delay, --players, --seed and --load count");
        }
        let editions =
            Edition::ALL.into_iter().filter(|edition| self.game.is_none_or(|game| game == *edition));
        let address = self.resolve()?;
        let session = Match::join(editions.map(Tanks::new), Rate::HZ_60, Udp::toward(address)?, address);
        tell(format_args!("calling {address}"));
        let wait = self.wait.map_or(JOIN_WAIT, Duration::from_secs);
        self.play(session, self.game.unwrap_or(Edition::Reboot), address, Some(wait))
    }

    fn keep_files_apart(&self) -> Result<()> {
        let (record, load) = (named("--record", &self.record), named("--load", &self.load));
        #[cfg(feature = "window")]
        if !self.bot {
            return self.window.keep_apart(record, load, &super::settings::data_folder());
        }
        keep_apart(record, load)
    }

    fn options(&self) -> Result<Options> {
        if matches!(self.step, StepKind::Capped) {
            bail!(
                "the capped variable step cannot be played online, because each player's frames would give \
                 its steps other lengths: leave out --step"
            );
        }
        let options = if self.lockstep { Options::lockstep() } else { Options::rollback() };
        Ok(options.with_delay(self.delay.unwrap_or(options.delay()))?)
    }

    fn sim(&self) -> Result<Sim<Tanks>> {
        let sim = if let Some(path) = &self.load {
            let (save, name) = (GameFile::open(path)?, path.display());
            let edition =
                Edition::named(save.game()).with_context(|| format!("{name} is not of a tank game"))?;
            let sim = Sim::load(Tanks::new(edition), &save).with_context(|| name.to_string())?;
            if sim.players() < 2 {
                bail!("{name} is a game for one: a match needs a save of two or more players");
            }
            sim
        } else {
            let seed =
                self.seed.unwrap_or_else(|| if self.bot { 0 } else { RandomState::new().hash_one(()) });
            let (game, players) =
                (Tanks::new(self.game.unwrap_or(Edition::Reboot)), self.players.map_or(2, usize::from));
            Sim::new(game, World::new(seed, players)).with_players(players)?
        };
        Ok(sim.with_timestep(self.step.timestep()))
    }

    fn resolve(&self) -> Result<SocketAddr> {
        let problem = || format!("{:?} is not an address such as 192.168.1.20:7777", self.address);
        self.address.to_socket_addrs().with_context(problem)?.next().with_context(problem)
    }

    fn play(
        &self,
        mut session: Match,
        edition: Edition,
        address: SocketAddr,
        wait: Option<Duration>,
    ) -> Result<()> {
        let evidence = Evidence::keep(&mut session, self.record.clone(), self.load.clone())?;
        if !self.bot {
            return self.play_in_window(session, edition, address, evidence);
        }
        bot::play(&mut session, self.steps, wait).with_context(|| format!("no match at {address}"))?;
        evidence.conclude(&mut session, self.steps.is_some())?;
        bot::report(&session, self.json)
    }

    #[cfg(feature = "window")]
    fn play_in_window(
        &self,
        session: Match,
        edition: Edition,
        address: SocketAddr,
        evidence: Evidence,
    ) -> Result<()> {
        let (sender, outcome) = std::sync::mpsc::channel();
        let (settings, storage) = (self.window.settings()?, super::settings::data_folder());
        let app = crate::app::Online::new(session, edition, address.to_string(), settings, storage)
            .on_end(move |session| drop(sender.send(evidence.conclude(session, false))));
        self.window.apply(app.window()).run(app).context("cannot play in a window (--bot needs none)")?;
        outcome.try_recv().unwrap_or(Ok(()))
    }

    #[cfg(not(feature = "window"))]
    fn play_in_window(&self, _: Match, _: Edition, _: SocketAddr, _: Evidence) -> Result<()> {
        bail!("this build has no window: add --bot")
    }
}

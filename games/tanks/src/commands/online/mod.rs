//! `tanks host`, `tanks join` and `tanks serve`: co-op over UDP or in a room, in a window or with the bot.

mod bot;
mod evidence;
mod place;
mod series;
mod serve;
mod terms;
#[cfg(feature = "window")]
mod window;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::{Args, value_parser};
use tickwright::file::GameFile;
use tickwright::{Rate, Sim};
#[cfg(feature = "webrtc")]
use tickwright_net::WebRtc;
use tickwright_net::{Options, Party, Transport};

use super::output::tell;
use super::paths::{keep_apart, named};
use super::setup::{StepKind, edition_parser};
use crate::rules::{Edition, MAX_PLAYERS, Tanks, World};
use place::Place;
use series::Series;
pub(super) use serve::Serve;
use terms::Terms;
#[cfg(feature = "window")]
use window::play_in_window;

type Match<T> = tickwright_net::Session<Tanks, T>;

const HOST_ONLY: &str = "The host's choices";
const AT_THIS_MACHINE: &str = "At this machine";

// Both commands take the same options, so that one line serves for both ends.
#[derive(Debug, Args)]
pub(super) struct Online {
    #[command(flatten)]
    place: Place,
    /// Which game to play [default: reboot for the host, and the host's for the others]
    #[arg(long, ignore_case = true, value_parser = edition_parser())]
    game: Option<Edition>,
    /// The time step. Only the fixed one can be played online
    #[arg(long, ignore_case = true, default_value = "fixed")]
    step: StepKind,
    /// Record a replay to this file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,

    /// How many play at this machine, each with their own keys or gamepad
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = AT_THIS_MACHINE)]
    here: usize,
    /// What the others see this machine's players as
    #[arg(long, help_heading = AT_THIS_MACHINE)]
    name: Option<String>,
    /// Watch, and do not play
    #[arg(long, conflicts_with = "here", help_heading = AT_THIS_MACHINE)]
    spectate: bool,
    /// A word that alone takes these seats again after a crash [default: the code and the name do]
    #[arg(long, value_name = "WORD", help_heading = AT_THIS_MACHINE)]
    secret: Option<String>,

    /// Let no player pause the match
    #[arg(long, help_heading = HOST_ONLY)]
    no_pause: bool,
    #[command(flatten)]
    terms: Terms,
    /// How many may play, from 2 to 4 [default: 4 in a lobby, otherwise 2]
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
    /// Play so many matches on one connection
    #[arg(long, value_name = "N", requires = "steps", help_heading = "With no window")]
    matches: Option<u32>,
    /// Print the result as JSON
    #[arg(long, requires = "bot", help_heading = "With no window")]
    json: bool,
    /// Give up if the match has not begun after so many seconds [default: only if no host answers for 30]
    #[arg(long, value_name = "S", requires = "bot", help_heading = "With no window")]
    wait: Option<u64>,

    #[cfg(feature = "window")]
    #[command(flatten, next_help_heading = "In a window")]
    window: super::settings::WindowOptions,
}

impl Online {
    pub(super) fn host(self) -> Result<()> {
        self.keep_files_apart()?;
        let (options, sim) = (self.options()?, self.sim()?);
        let edition = sim.game().edition();
        #[cfg(feature = "webrtc")]
        if let Some(room) = self.place.room()? {
            let session = self.offer(sim, options, WebRtc::host(&room))?;
            self.place.announce_room(edition, &room);
            return self.play(session, edition, room.to_string());
        }
        let session = self.offer(sim, options, self.place.bind()?)?;
        let place = place::announce_socket(edition, session.transport());
        self.play(session, edition, place)
    }

    /// A bot, a save and a match that players drop in on need nobody to start them.
    fn offer<T: Transport>(&self, sim: Sim<Tanks>, options: Options, transport: T) -> Result<Match<T>> {
        let session = if self.bot || self.load.is_some() || self.terms.drop_in.is_some() {
            Match::host(sim, options, transport)?
        } else {
            let seats = self.players.map_or(MAX_PLAYERS, usize::from);
            Match::gather(sim.game(), Rate::HZ_60, seats, options, transport)?
        };
        Ok(session.with_party(self.party()?)?)
    }

    pub(super) fn join(self) -> Result<()> {
        self.keep_files_apart()?;
        let chosen =
            [self.terms.delay.is_some(), self.players.is_some(), self.seed.is_some(), self.load.is_some()];
        if self.options()? != Options::default().with_pause() || chosen.contains(&true) {
            tell("warning: only the host's choices count: `tanks join --help` lists them");
        }
        let edition = self.game.unwrap_or(Edition::Reboot);
        #[cfg(feature = "webrtc")]
        if let Some(room) = self.place.room_to_join()? {
            let session = self.call(WebRtc::join(&room), WebRtc::HOST)?;
            tell(format_args!("calling {room}"));
            return self.play(session, edition, room.to_string());
        }
        let (socket, host) = self.place.toward()?;
        let session = self.call(socket, host)?;
        tell(format_args!("calling {}", self.place.address.as_deref().unwrap_or_default()));
        self.play(session, edition, host.to_string())
    }

    fn call<T: Transport>(&self, transport: T, host: T::Address) -> Result<Match<T>> {
        let session = Match::join(self.games(), Rate::HZ_60, transport, host).with_party(self.party()?)?;
        Ok(match self.wait {
            Some(seconds) => session.with_wait(Duration::from_secs(seconds)),
            None => session,
        })
    }

    fn games(&self) -> impl Iterator<Item = Tanks> {
        Edition::ALL
            .into_iter()
            .filter(|edition| self.game.is_none_or(|game| game == *edition))
            .map(Tanks::new)
    }

    fn party(&self) -> Result<Party> {
        let party = if self.spectate { Party::spectator() } else { Party::players(self.here)? };
        let party = party.with_data(self.name.clone().unwrap_or_default())?;
        Ok(match &self.secret {
            Some(secret) => party.with_secret(secret)?,
            None => party,
        })
    }

    fn keep_files_apart(&self) -> Result<()> {
        let record = named("--record", &self.record);
        let load = named("--load", &self.load);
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
        let options = self.terms.options()?;
        Ok(if self.no_pause { options } else { options.with_pause() })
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
            self.new_game(self.players.map_or(2, usize::from))?
        };
        Ok(sim.with_timestep(self.step.timestep()))
    }

    fn new_game(&self, players: usize) -> tickwright::Result<Sim<Tanks>> {
        let seed = self.seed.unwrap_or_else(|| if self.bot { 0 } else { RandomState::new().hash_one(()) });
        let game = Tanks::new(self.game.unwrap_or(Edition::Reboot));
        Sim::new(game, World::new(seed, players)).with_timestep(self.step.timestep()).with_players(players)
    }

    fn play<T: Transport + 'static>(
        self,
        mut session: Match<T>,
        edition: Edition,
        place: String,
    ) -> Result<()>
    where
        Match<T>: Send + Sync,
    {
        let mut series = Series::begin(self, &mut session)?;
        let Self { bot, steps, json, wait, matches, .. } = series.choices;
        if !bot {
            return play_in_window(session, edition, place, series);
        }
        let wait = wait.map(Duration::from_secs);
        for played in 0..matches.unwrap_or(1) {
            if played > 0 {
                series.play_again(&mut session)?;
                series.record_next(&mut session)?;
            }
            bot::play(&mut session, steps, wait).with_context(|| format!("no match at {place}"))?;
            series.conclude(&mut session)?;
            bot::report(&session, json)?;
        }
        Ok(())
    }
}

#[cfg(not(feature = "window"))]
fn play_in_window(_: Match<impl Transport>, _: Edition, _: String, _: Series) -> Result<()> {
    bail!("this build has no window: add --bot")
}

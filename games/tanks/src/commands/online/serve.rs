//! `tanks serve`: a dedicated server.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, value_parser};
use tickwright::{Rate, Sim, Timestep};
use tickwright_net::{Server, Transport};

use super::place::{Place, announce_socket};
use super::terms::Terms;
use crate::commands::output::tell;
use crate::commands::setup::edition_parser;
use crate::rules::{Edition, MAX_PLAYERS, Tanks, World};

/// Host one co-op game after another, with no player and no window, until Ctrl+C or SIGTERM
#[derive(Debug, Args)]
pub(crate) struct Serve {
    #[command(flatten)]
    place: Place,
    /// Which game to play
    #[arg(long, ignore_case = true, value_parser = edition_parser(), default_value = "reboot")]
    game: Edition,
    /// How many may play, from 2 to 4
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u8).range(2..=MAX_PLAYERS as i64))]
    players: u8,
    /// Record each match in this folder
    #[arg(long, value_name = "FOLDER")]
    replays: Option<PathBuf>,
    #[command(flatten)]
    terms: Terms,
}

impl Serve {
    pub(crate) fn execute(self) -> Result<()> {
        #[cfg(feature = "webrtc")]
        if let Some(room) = self.place.room()? {
            let server = self.server(tickwright_net::WebRtc::host(&room))?;
            self.place.announce_room(self.game, &room);
            return Ok(server.run(tell)?);
        }
        let server = self.server(self.place.bind()?)?;
        announce_socket(self.game, server.session().transport());
        Ok(server.run(tell)?)
    }

    fn server<T: Transport>(&self, transport: T) -> Result<Server<Tanks, T>> {
        let (edition, players) = (self.game, self.players.into());
        let server = Server::new(self.terms.options()?, transport, move || {
            let world = World::new(RandomState::new().hash_one(()), players);
            Sim::new(Tanks::new(edition), world)
                .with_timestep(Timestep::fixed(Rate::HZ_60))
                .with_players(players)
        })?;
        Ok(match &self.replays {
            Some(folder) => server.with_replays(folder)?,
            None => server,
        })
    }
}

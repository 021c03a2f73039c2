//! The options that choose a game and how it starts.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use tickwright::{Game, Rate, Sim, Timestep};

use super::paths::{Named, named};
use super::record_file::RecordFile;
use crate::rules::{Edition, MAX_PLAYERS, Tanks, World};

#[derive(Debug, Args)]
pub(super) struct Setup {
    #[command(flatten)]
    pub(super) start: Start,
    /// Record a replay to this file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Args)]
pub(super) struct Start {
    /// Which game to play [default: reboot]
    #[arg(long, ignore_case = true, value_parser = edition_parser())]
    pub(super) game: Option<Edition>,
    /// The time step [default: capped for reboot, fixed for zero-day]
    #[arg(long, ignore_case = true)]
    pub(super) step: Option<StepKind>,
    /// The seed of the game's random numbers [default: a new one in a window, otherwise 0]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    /// How many play, from 1 to 4 [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=MAX_PLAYERS as i64))]
    pub(super) players: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(super) enum StepKind {
    /// Exactly 1/60 s
    Fixed,
    /// The frame's time, up to 1/30 s
    Capped,
}

impl StepKind {
    pub(super) fn timestep(self) -> Timestep {
        match self {
            Self::Fixed => Timestep::fixed(Rate::HZ_60),
            Self::Capped => Timestep::CAPPED,
        }
    }
}

pub(super) fn edition_parser() -> impl TypedValueParser<Value = Edition> {
    PossibleValuesParser::new(Edition::ALL.map(Edition::name))
        .try_map(|name| Edition::named(&name).ok_or("no such game"))
}

impl Start {
    /// The chosen game at its title screen, not yet recording.
    pub(super) fn sim(&self) -> Result<Sim<Tanks>> {
        let game = Tanks::new(self.game.unwrap_or(Edition::Reboot));
        let timestep = self.step.map_or(game.timestep(), StepKind::timestep);
        let players = self.players.map_or(1, usize::from);
        let world = World::new(self.seed.unwrap_or(0), players);
        Ok(Sim::new(game, world).with_timestep(timestep).with_players(players)?)
    }
}

impl Setup {
    pub(super) fn output(&self) -> Option<Named> {
        named("--record", &self.record)
    }

    pub(super) fn record_file(&self) -> Result<Option<RecordFile>> {
        self.record.clone().map(RecordFile::open).transpose()
    }
}

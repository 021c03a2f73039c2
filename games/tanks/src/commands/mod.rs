//! The command line: one file for each command.

mod demo;
mod film;
pub(crate) mod output;
mod render;
mod replay;
mod run;
mod setup;
mod verify;

use anyhow::Result;
use clap::{Parser, Subcommand};

use setup::Setup;

/// Two tank games that run on tickwright. With no command, opens the game in a window.
#[derive(Debug, Parser)]
#[command(name = "tanks", version, args_conflicts_with_subcommands = true)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    setup: Setup,
}

#[derive(Debug, Subcommand)]
enum Command {
    Run(run::Run),
    Verify(verify::Verify),
    Render(render::Render),
}

impl Arguments {
    pub(crate) fn execute(self) -> Result<()> {
        match self.command {
            None => demo::play(&self.setup, "this build has no window"),
            Some(Command::Run(run)) => run.execute(),
            Some(Command::Verify(verify)) => verify.execute(),
            Some(Command::Render(render)) => render.execute(),
        }
    }
}

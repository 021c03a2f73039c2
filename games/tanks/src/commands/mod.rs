//! The command line: one file for each command.

mod demo;
mod film;
mod online;
mod output;
mod paths;
#[cfg(feature = "window")]
mod play;
mod record_file;
mod render;
mod replay;
mod run;
#[cfg(feature = "window")]
mod settings;
mod setup;
mod verify;
#[cfg(feature = "window")]
mod watch;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use setup::Setup;

/// The whole `tanks` program.
pub fn main() -> ExitCode {
    match Arguments::parse().execute() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::tell(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// Two tank games that run on tickwright. With no command, opens the game in a window.
#[derive(Debug, Parser)]
#[command(name = "tanks", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    setup: Setup,
    #[cfg(feature = "window")]
    #[command(flatten)]
    window: settings::WindowOptions,
}

#[derive(Debug, Subcommand)]
enum Command {
    Run(run::Run),
    Verify(verify::Verify),
    #[cfg(feature = "window")]
    Watch(watch::Watch),
    Render(render::Render),
    /// Offer a co-op game on an address of this machine, such as 0.0.0.0:7777, or in a room
    Host(online::Online),
    /// Join the co-op game that is hosted at an address, such as 192.168.1.20:7777, or in a room
    Join(online::Online),
    Serve(online::Serve),
}

impl Arguments {
    fn execute(self) -> Result<()> {
        match self.command {
            #[cfg(feature = "window")]
            None => play::execute(&self.setup, &self.window),
            #[cfg(not(feature = "window"))]
            None => demo::play(&self.setup, None, "this build uses no display"),
            Some(Command::Run(run)) => run.execute(),
            Some(Command::Verify(verify)) => verify.execute(),
            #[cfg(feature = "window")]
            Some(Command::Watch(watch)) => watch.execute(),
            Some(Command::Render(render)) => render.execute(),
            Some(Command::Host(online)) => online.host(),
            Some(Command::Join(online)) => online.join(),
            Some(Command::Serve(serve)) => serve.execute(),
        }
    }
}

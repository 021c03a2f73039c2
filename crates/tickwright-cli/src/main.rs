//! The `tickwright` command.

mod capture;
mod dev;
mod diff;
mod excerpt;
mod frames;
mod inspect;
mod outline;
mod simulate;
mod terminal;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Tools for game loops: edit a running game, judge frame times, try a clock on them, and look inside saves and replays.
#[derive(Debug, Parser)]
#[command(name = "tickwright", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Run a game as `cargo run` does, and on each change swap the new build in at the same moment
    Dev(dev::Options),
    /// Cargo runs this in place of the game, for `dev`
    #[command(hide = true)]
    DevRunner(dev::Options),
    /// Say how smooth a capture of frame times is, or compare several
    Frames(frames::Options),
    /// Run the clock over a capture and say what a player would have seen
    Simulate(simulate::Options),
    /// Show what is in any game's save or replay
    Inspect(inspect::Options),
    /// Show where two saves or replays differ; exit 0 if nowhere, 1 if they do, 2 on an error
    Diff(diff::Options),
}

fn main() -> ExitCode {
    let mut out = BufWriter::new(io::stdout().lock());
    let command = Arguments::parse().command;
    // As in `diff` and `cmp`, 1 is taken: it means that the files differ.
    let failure = if matches!(command, Command::Diff(_)) { 2 } else { 1 };
    let result = match command {
        Command::Dev(options) => dev::run(&options),
        Command::DevRunner(options) => dev::print_launch(&options, &mut out),
        Command::Frames(options) => frames::run(&options, &mut out),
        Command::Simulate(options) => simulate::run(&options, &mut out),
        Command::Inspect(options) => inspect::run(&options, &mut out),
        Command::Diff(options) => diff::run(&options, &mut out),
    };
    let flushed = out.flush().map_err(anyhow::Error::from);
    let result = match flushed {
        Err(error) if !is_closed_pipe(&error) => Err(error),
        _ => result,
    };
    match result {
        Ok(status) => status,
        // The reader has all that it wants, as in `tickwright simulate --trace | head`.
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::error(&error);
            ExitCode::from(failure)
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

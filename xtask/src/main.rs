//! The project's chores.

mod art;
mod commands;
mod compare;
mod cross;
mod games;
mod playground;
mod racer_assets;
mod serve;
mod site;
mod surface;
mod wasm;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;

/// The project's chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Build the whole web site into target/site: the games, the playground and the API docs
    Site,
    /// Build only the games, into target/site/games, racer and debugger
    Games,
    /// Build only the box, the course and the front page, into target/site
    Playground,
    /// Build the web site and serve it on this machine, with a room server
    Serve {
        /// The port on 127.0.0.1; 0 picks a free one
        #[arg(long, default_value_t = 8080)]
        port: u16,
        /// Serve what is in target/site, without building it again
        #[arg(long)]
        no_build: bool,
    },
    /// Play the golden replays here, on ARM64 under qemu and as wasm under Node
    Cross,
    /// Build the web site and test it in Chromium
    TestWeb,
    /// Check that no public item, feature, flag or JSON key has changed
    Surface {
        /// Add what is new to the lists in surface/
        #[arg(long)]
        update: bool,
    },
    /// Measure tickwright beside its peers, and print one table
    Compare {
        /// Only these: clock, runner, presses, judder, latency, limiter, recording, rewind, sprites, scaling, rollback
        rows: Vec<String>,
    },
    /// Paint the tank games' text art into their atlas
    Art,
    /// Paint the racer's sprites and compose its music; needs oggenc
    RacerAssets,
}

fn main() -> Result<()> {
    let site = target().join("site");
    match Chore::parse() {
        Chore::Site => site::build(&site),
        Chore::Games => games::build(&site),
        Chore::Playground => playground::build(&site),
        Chore::Serve { port, no_build } => {
            if !no_build {
                site::build(&site)?;
            }
            serve::serve(&site, port)
        }
        Chore::Cross => cross::run(),
        Chore::TestWeb => site::test(&site),
        Chore::Surface { update } => surface::check(update),
        Chore::Compare { rows } => compare::run(&rows),
        Chore::Art => art::run(),
        Chore::RacerAssets => racer_assets::run(),
    }
}

/// The top of the repository.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the repository")
}

/// Where everything that is built goes.
fn target() -> PathBuf {
    root().join("target")
}

/// A cargo command that builds into `folder` whatever `CARGO_TARGET_DIR` says, so that its output can be found.
fn cargo(verb: &str, folder: &Path) -> Command {
    let mut cargo = Command::new("cargo");
    cargo.args([verb, "--target-dir"]).arg(folder);
    cargo
}

/// Runs a command at the top of the repository, and fails if it does.
fn run(command: &mut Command) -> Result<()> {
    let name = command.get_program().display().to_string();
    let status = command
        .current_dir(root())
        .status()
        .with_context(|| format!("cannot run `{name}`; is it installed?"))?;
    ensure!(status.success(), "`{name}` failed ({status})");
    Ok(())
}

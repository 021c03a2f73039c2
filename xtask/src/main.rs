//! The project's chores.

mod art;
mod chore;
mod compare;
mod cross;
mod games;
mod playground;
mod racer_assets;
mod serve;
mod site;
mod wasm;

use anyhow::Result;
use clap::Parser;

/// The project's chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Build the whole web site into target/site: the games, the course, the manual and the API docs
    Site,
    /// Build only the games, into target/site/games, racer, shove and debugger
    Games {
        /// Only these
        #[arg(value_parser = games::packages())]
        packages: Vec<String>,
    },
    /// Build only the box, the course, the manual and the front page, into target/site
    Playground,
    /// Build only the API docs, into target/site/api
    Api,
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
    /// Measure tickwright beside its peers, and print one table
    Compare {
        /// Only these: clock, runner, presses, judder, latency, limiter, recording, explorer, rewind, heavy, saves,
        /// debugger, ecs, avian, sprites, scaling, rollback
        rows: Vec<String>,
    },
    /// Paint the tank games' text art into their atlas
    Art,
    /// Paint the racer's sprites and compose its music; needs oggenc
    RacerAssets,
}

fn main() -> Result<()> {
    let site = chore::target().join("site");
    match Chore::parse() {
        Chore::Site => site::build(&site),
        Chore::Games { packages } => games::build(&site, &packages),
        Chore::Playground => playground::build(&site),
        Chore::Api => site::api_docs(&site),
        Chore::Serve { port, no_build } => {
            if !no_build {
                site::build(&site)?;
            }
            serve::serve(&site, port)
        }
        Chore::Cross => cross::run(),
        Chore::TestWeb => site::test(&site),
        Chore::Compare { rows } => compare::run(&rows),
        Chore::Art => art::run(),
        Chore::RacerAssets => racer_assets::run(),
    }
}

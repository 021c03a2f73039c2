//! The room server. It passes on the few messages with which a host and its guests find a path to each other, and
//! sees nothing of their match. `docs/reference/rooms.md` specifies them.

mod gate;
mod ice;
mod limits;
mod rooms;
mod visit;

use std::io::{self, Write};
use std::net::SocketAddr;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use tokio::net::TcpListener;

use gate::Gate;
use ice::IceServers;
use visit::Server;

/// Not an argument, which every user of the machine could read.
const SECRET_VARIABLE: &str = "TICKWRIGHT_TURN_SECRET";

/// Introduces the players of tickwright games to each other. Their matches do not pass through it.
#[derive(Debug, Parser)]
#[command(version)]
struct Arguments {
    /// The IP address and TCP port to listen on, such as 127.0.0.1:3536
    address: SocketAddr,
    /// A STUN or TURN server for the players, such as turn:example.org:3478. May be repeated. For TURN, put its
    /// static-auth-secret in the variable TICKWRIGHT_TURN_SECRET [default: none]
    #[arg(long, value_name = "URL", value_parser = ice::read_url)]
    ice: Vec<String>,
    /// For how long a player's TURN login opens new relays. One that is open lasts as long as the match
    #[arg(long, value_name = "S", default_value_t = 600)]
    turn_seconds: u32,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    match serve(Arguments::parse()).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            writeln!(io::stderr(), "error: {error:#}").ok();
            ExitCode::FAILURE
        }
    }
}

async fn serve(Arguments { address, ice: urls, turn_seconds }: Arguments) -> Result<()> {
    let has_turn = urls.iter().any(|url| url.starts_with("turn"));
    let secret = std::env::var(SECRET_VARIABLE).ok().filter(|secret| has_turn && !secret.is_empty());
    ensure!(!has_turn || secret.is_some(), "a TURN server needs its static-auth-secret in {SECRET_VARIABLE}");
    let server =
        Server::start(IceServers { urls, secret, login_lifetime: Duration::from_secs(turn_seconds.into()) });

    let listener = TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
    writeln!(io::stderr(), "serving rooms on ws://{}", listener.local_addr()?).ok();
    // Many systems start a process with 1,024.
    let wanted = limits::CONNECTIONS as u64 + 64;
    if let Ok(files) = rlimit::increase_nofile_limit(wanted)
        && files < wanted
    {
        writeln!(io::stderr(), "warning: the system allows {files} open files, and so no more players").ok();
    }

    let mut gate = Gate::new(listener);
    loop {
        tokio::spawn(server.clone().visit(gate.accept().await));
    }
}

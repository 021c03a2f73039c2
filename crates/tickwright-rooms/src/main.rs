//! The room server. It passes on the few messages with which a host and its guests find a path to each other, and
//! sees nothing of their match. `docs/rooms.md` specifies them.

mod gate;
mod limits;
mod rooms;
mod visit;

use std::io::{self, Write};
use std::net::SocketAddr;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use axum::Router;
use axum::serve::ListenerExt;
use clap::Parser;
use matchbox_signaling::SignalingServerBuilder;
use tokio::net::TcpListener;

use gate::Gate;
use visit::{Ice, Server};

/// Introduces the players of tickwright games to each other. Their matches do not pass through it.
#[derive(Debug, Parser)]
#[command(version)]
struct Arguments {
    /// The IP address and TCP port to listen on, such as 127.0.0.1:3536
    address: SocketAddr,
    /// A STUN or TURN server for the players, such as turn:example.org:3478. May be repeated [default: none]
    #[arg(long, value_name = "URL", value_parser = ice_url)]
    ice: Vec<String>,
    /// The TURN servers' login, which every player is given
    #[arg(long, value_name = "USER:PASSWORD", requires = "ice", value_parser = login)]
    turn_login: Option<(String, String)>,
}

fn ice_url(text: &str) -> Result<String> {
    let text = text.trim().to_ascii_lowercase();
    let (scheme, rest) = text.split_once(':').unwrap_or_default();
    let rest = rest.trim_start_matches("//");
    let (place, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
    let is_place = place.parse::<axum::http::uri::Authority>().is_ok_and(|place| {
        !place.host().is_empty() && (place.as_str() == place.host() || place.port_u16() > Some(0))
    });
    let is_known = matches!(
        (scheme, query),
        ("stun", "") | ("turn" | "turns", "" | "?transport=udp" | "?transport=tcp")
    );
    ensure!(is_known && is_place && !place.contains('@'), "it must be like stun:HOST:PORT or turn:HOST:PORT");
    Ok(format!("{scheme}:{rest}"))
}

fn login(text: &str) -> Result<(String, String)> {
    let parts = text.rsplit_once(':').filter(|(user, password)| !user.is_empty() && !password.is_empty());
    parts.map(|(user, password)| (user.into(), password.into())).context("it must be like USER:PASSWORD")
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

async fn serve(Arguments { address, ice: urls, turn_login }: Arguments) -> Result<()> {
    let has_turn = urls.iter().any(|url| url.starts_with("turn"));
    ensure!(!has_turn || turn_login.is_some(), "a TURN server needs --turn-login");
    let (user, password) = turn_login.unwrap_or_default();
    let server = Server::new(Ice { urls, user, password });

    let listener = TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
    writeln!(io::stderr(), "serving rooms on ws://{}", listener.local_addr()?).ok();
    // Many systems start a process with 1,024.
    let wanted = limits::CONNECTIONS as u64 + 64;
    if let Ok(files) = rlimit::increase_nofile_limit(wanted)
        && files < wanted
    {
        writeln!(io::stderr(), "warning: the system allows {files} open files, and so no more players").ok();
    }

    // Matchbox's own listener has no limits, so only its routes are taken.
    let mut routes = Router::new();
    SignalingServerBuilder::new(address, visit::Star, server)
        .build_with(|built| std::mem::replace(&mut routes, built));
    // Matchbox asks for each caller's address, which axum gives only from its own listeners, such as this wrapper.
    let gate = Gate::new(listener).tap_io(|_| {});
    Ok(axum::serve(gate, routes.into_make_service_with_connect_info::<SocketAddr>()).await?)
}

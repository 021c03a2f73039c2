//! The `shove` command.

use std::error::Error;
use std::hash::{BuildHasher, RandomState};
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::{Parser, ValueEnum};
use shove::rules::Shove;
use shove::{app, bot};
use tickwright::MAX_PLAYERS;
use tickwright_net::{Party, Server, Status, Transport};
use tickwright_window::prelude::*;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Role {
    /// Open a lobby, and play
    Host,
    /// Join a host or a server
    Join,
    /// Host one match after another, with no player and no window
    Serve,
}

/// Push the others off the floe. With no role, it is played against bots.
#[derive(Parser)]
struct Arguments {
    #[arg(requires = "place")]
    role: Option<Role>,
    /// An address such as 192.168.1.20:7777, or a room server's URL
    place: Option<String>,
    /// The join code [default: a new one for a host]
    #[arg(long, required_if_eq("role", "join"))]
    code: Option<String>,
    /// What the others call you
    #[arg(long, default_value = "")]
    name: String,
    /// Let the bot play for a guest, with no window
    #[arg(long)]
    bot: bool,
    /// How many rounds a match has
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..100))]
    rounds: u32,
    /// How many players a server waits for
    #[arg(long, value_name = "N", default_value_t = 1)]
    wait_for: usize,
    /// The folder in which a server records each match
    #[arg(long, value_name = "FOLDER")]
    replays: Option<PathBuf>,
}

fn main() -> ExitCode {
    let outcome = Arguments::parse().execute();
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn new_seed() -> u64 {
    RandomState::new().hash_one(())
}

impl Arguments {
    fn execute(&self) -> Outcome {
        if self.bot && self.role != Some(Role::Join) {
            return Err("--bot is for `join`. For a host with no window, use `serve`".into());
        }
        let (Some(role), Some(place)) = (self.role, &self.place) else {
            return Ok(app::window().run(self.play()?)?);
        };
        if place.contains("://") {
            return self.meet_in_room(role, place);
        }
        let address: SocketAddr = place.to_socket_addrs()?.next().ok_or("that name has no address")?;
        let mut socket = if role == Role::Join { Udp::toward(place)? } else { Udp::bind(address)? };
        if let Some(code) = &self.code {
            socket = socket.with_code(code)?;
        }
        let place = if role == Role::Join { address } else { socket.address() };
        self.meet(role, socket, address, &place.to_string())
    }

    #[cfg(feature = "webrtc")]
    fn meet_in_room(&self, role: Role, server: &str) -> Outcome {
        use tickwright_net::{Room, WebRtc};
        let mut room = Room::new(server)?;
        if let Some(code) = &self.code {
            room = room.with_code(code)?;
        }
        let transport = if role == Role::Join { WebRtc::join(&room) } else { WebRtc::host(&room) };
        self.meet(role, transport, WebRtc::HOST, server)
    }

    #[cfg(not(feature = "webrtc"))]
    fn meet_in_room(&self, _: Role, _: &str) -> Outcome {
        Err("this build has no rooms: build it with `--features webrtc`".into())
    }

    fn meet<T: Transport + 'static>(&self, role: Role, transport: T, host: T::Address, place: &str) -> Outcome
    where
        Session<Shove, T>: Send + Sync,
    {
        if role != Role::Join {
            eprintln!("to join, run: shove join {place} --code {}", transport.code().unwrap_or_default());
        }
        let session = match role {
            Role::Serve => return self.serve(transport),
            Role::Host => Session::gather(&Shove, Rate::HZ_60, MAX_PLAYERS, app::options()?, transport)?,
            Role::Join => Session::join([Shove], Rate::HZ_60, transport, host),
        };
        let session = session.with_party(Party::default().with_data(&*self.name)?)?;
        if self.bot {
            return let_bot_play(session);
        }
        let mut has_ended = false;
        let play = app::play_online(self.play()?, session, place, move |session, _| {
            let was_over = std::mem::replace(&mut has_ended, session.status() == Status::Ended);
            if !was_over {
                print_result(session);
            }
        });
        Ok(app::window().run(play)?)
    }

    fn serve(&self, transport: impl Transport) -> Outcome {
        let options = app::options()?.with_drop_in(self.wait_for)?;
        let rounds = self.rounds;
        let mut server = Server::new(options, transport, move || app::new_match(new_seed(), rounds))?;
        if let Some(folder) = &self.replays {
            server = server.with_replays(folder)?;
        }
        Ok(server.run(|event| eprintln!("{event}"))?)
    }

    fn play(&self) -> Outcome<Play<Shove, app::Party>> {
        app::play(&Storage::data("tickwright-shove")?, new_seed(), self.rounds)
    }
}

fn print_result(session: &Session<Shove, impl Transport>) {
    if let Some(result) = app::result(session) {
        println!("the match has ended on {result}");
    }
}

fn let_bot_play(mut session: Session<Shove, impl Transport>) -> Outcome {
    let mut last_frame = Instant::now();
    while session.status() != Status::Ended {
        std::thread::sleep(Duration::from_millis(16).saturating_sub(last_frame.elapsed()));
        let now = Instant::now();
        session.set_ready(true);
        session.frame(now - std::mem::replace(&mut last_frame, now), &mut bot::decide);
        if let Some(warning) = session.take_warning() {
            eprintln!("warning: {warning}");
        }
    }
    print_result(&session);
    session.error().map_or(Ok(()), |error| Err(error.clone().into()))
}

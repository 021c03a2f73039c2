//! How many four-player matches one core serves, over encrypted UDP on loopback, and the memory of each.
//!
//! Bots play all seats, in the same thread, and time is virtual. Only the servers' frames are timed.

use std::time::{Duration, Instant};

use tanks::internals::{Edition, Tanks, World, decide};
use tickwright::{Rate, Result, Sim, Timestep};
use tickwright_net::{Options, Server, Session, Status, Udp};

const FRAME: Duration = Duration::from_nanos(16_666_667);
const SECONDS: u32 = 20;

struct Match {
    server: Server<Tanks, Udp>,
    guests: Vec<Session<Tanks, Udp>>,
    /// What the server has on the heap.
    bytes: i64,
}

impl Match {
    fn new(seed: u64) -> Result<Self> {
        let new_match = move || {
            Sim::new(Tanks::new(Edition::Reboot), World::new(seed, 4))
                .with_timestep(Timestep::fixed(Rate::HZ_60))
                .with_players(4)
        };
        let mut server = None;
        let made = allocation_counter::measure(|| {
            let socket = Udp::bind(([127, 0, 0, 1], 0).into());
            server = Some(
                socket.and_then(|socket| Server::new(Options::default().with_drop_in(4)?, socket, new_match)),
            );
        });
        let server = server.expect("it has been set")?;
        let socket = server.session().transport();
        let guest = |_| {
            let end = Udp::toward(socket.address())?.with_code(&socket.code().unwrap_or_default())?;
            Ok(Session::join([Tanks::new(Edition::Reboot)], Rate::HZ_60, end, socket.address()))
        };
        Ok(Self { guests: (0..4).map(guest).collect::<Result<_>>()?, server, bytes: made.bytes_current })
    }
}

/// Returns the time that the servers took.
fn frame(matches: &mut [Match]) -> Duration {
    for guest in matches.iter_mut().flat_map(|game| &mut game.guests) {
        guest.frame(FRAME, &mut decide);
    }
    let start = Instant::now();
    for Match { server, bytes, .. } in matches {
        *bytes += allocation_counter::measure(|| server.frame(FRAME).expect("it goes on")).bytes_current;
    }
    start.elapsed()
}

fn main() -> Result<()> {
    println!("| Matches | Of one core | A match's frame | Matches for a core | Heap of each |");
    for count in [20, 200] {
        let mut matches = (0..count).map(Match::new).collect::<Result<Vec<_>>>()?;
        while matches.iter().flat_map(|game| &game.guests).any(|guest| guest.steps() < 120) {
            frame(&mut matches);
        }
        let spent: Duration = (0..60 * SECONDS).map(|_| frame(&mut matches)).sum();
        for guest in matches.iter().flat_map(|game| &game.guests) {
            assert!(guest.status() == Status::Playing && guest.steps() > u64::from(60 * SECONDS));
        }
        let share = spent.as_secs_f64() / f64::from(SECONDS);
        let each = share / count as f64;
        let kilobytes = matches.iter().map(|game| game.bytes).sum::<i64>() / count as i64 / 1000;
        println!(
            "| {count} | {:.1}% | {:.0} µs | {:.0} | {kilobytes} kB |",
            100.0 * share,
            each / 60.0 * 1e6,
            1.0 / each
        );
    }
    Ok(())
}

use std::error::Error;
use std::net::SocketAddr;

use tickwright_net::Server;
use tickwright_window::prelude::*;

use crate::rules::{Hopper, World};
use crate::view::Garden;

fn host(runner: Runner<Hopper>, view: Garden, window: Window) -> Result<(), Box<dyn Error>> {
    let address: SocketAddr = "0.0.0.0:7777".parse()?;
    let session = Session::gather(&Hopper, Rate::HZ_60, 4, Options::rollback(), Udp::bind(address)?)?;
    window.run(Play::new(runner, view).online(session, address))?;
    Ok(())
}

fn join(runner: Runner<Hopper>, view: Garden, window: Window) -> Result<(), Box<dyn Error>> {
    let address: SocketAddr = "192.168.1.20:7777".parse()?;
    let socket = Udp::toward(address)?.with_code("K7QM-2XRD")?;
    let session = Session::join([Hopper], Rate::HZ_60, socket, address);
    window.run(Play::new(runner, view).online(session, address))?;
    Ok(())
}

fn drop_in() -> tickwright::Result<()> {
    let options = Options::rollback().with_drop_in(1)?.with_spectators(4)?;
    Ok(())
}

struct Seats;

impl View<Hopper> for Seats {
    fn new_match(&mut self, _players: &[&[u8]]) -> tickwright::Result<Sim<Hopper>> {
        Sim::new(Hopper, World::new(1)).with_players(4)
    }

    fn draw(&self, frame: Frame<Hopper>, canvas: &mut Canvas) {}
}

#[cfg(feature = "webrtc")]
mod rooms {
    use tickwright_net::{Room, WebRtc};

    use super::*;

    fn room(typed: &str) -> tickwright::Result<()> {
        // The host shows `room.code()` to its player.
        let room = Room::new("wss://example.org/rooms")?;
        let session = Session::gather(&Hopper, Rate::HZ_60, 4, Options::rollback(), WebRtc::host(&room))?;

        // A guest types it.
        let room = Room::new("wss://example.org/rooms")?.with_code(typed)?;
        let session = Session::join([Hopper], Rate::HZ_60, WebRtc::join(&room), WebRtc::HOST);
        Ok(())
    }
}

fn serve() -> Result<(), Box<dyn Error>> {
    let socket = Udp::bind("0.0.0.0:7777".parse()?)?;
    println!("the join code is {}", socket.code().unwrap_or_default());
    let new_match = || Sim::new(Hopper, World::new(1)).with_players(16);
    Server::new(Options::rollback(), socket, new_match)?.run(|event| println!("{event}"))?;
    Ok(())
}

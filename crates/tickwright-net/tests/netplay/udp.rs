//! The real transport, on loopback.

use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

use tickwright::{Rate, Result};
use tickwright_net::{Options, Session, Status, Udp};

use crate::raid::{RAID, Raid, drumming, raid_for};
use crate::table::FRAME;

fn address(text: &str) -> SocketAddr {
    text.parse().unwrap()
}

fn host_on(address: SocketAddr) -> Session<Raid, Udp> {
    Session::host(
        raid_for(2),
        Options::rollback(),
        Udp::bind(address).unwrap().with_code("K7QM-2XRD").unwrap(),
    )
    .unwrap()
}

/// Time is virtual, but a socket needs a moment.
fn finish(host: &mut Session<Raid, Udp>, guest: &mut Session<Raid, Udp>) {
    for _ in 0..20_000 {
        std::thread::sleep(Duration::from_micros(200));
        for peer in [&mut *host, &mut *guest] {
            peer.set_last_step(60);
            peer.frame(FRAME, &mut drumming);
        }
        if guest.status() == Status::Ended && host.status() == Status::Ended {
            break;
        }
    }
    assert_eq!(guest.error().or(host.error()).map(ToString::to_string), None);
    assert_eq!(guest.confirmed().unwrap().world(), host.confirmed().unwrap().world());
    assert_eq!(guest.steps(), 60);
}

#[test]
fn a_guest_of_a_loopback_host_binds_loopback_and_plays_again_when_the_host_has_restarted() -> Result<()> {
    let mut host = host_on(address("127.0.0.1:0"));
    let there = host.transport().address();
    let mut guest = Session::join([RAID], Rate::HZ_60, Udp::toward(there)?.with_code("K7QM-2XRD")?, there);
    assert!(guest.transport().address().ip().is_loopback());
    finish(&mut host, &mut guest);
    drop(host);
    guest.rejoin([RAID], Rate::HZ_60)?;
    finish(&mut host_on(there), &mut guest);
    Ok(())
}

#[test]
fn a_taken_port_and_an_address_that_names_no_host_are_refused() {
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let taken = taken.local_addr().unwrap();
    assert!(Udp::bind(taken).unwrap_err().to_string().starts_with(&format!("cannot listen on {taken}: ")));
    assert!(Udp::toward(address("127.0.0.1:0")).unwrap_err().to_string().contains("names no host"));
}

#[test]
fn a_host_is_reached_at_whichever_of_its_addresses_answers() -> Result<()> {
    let (deaf, mut host) = (UdpSocket::bind("127.0.0.1:0")?, host_on(address("127.0.0.1:0")));
    let addresses = [deaf.local_addr()?, host.transport().address()];
    let transport = Udp::toward(&addresses[..])?.with_code("K7QM-2XRD")?;
    finish(&mut host, &mut Session::join([RAID], Rate::HZ_60, transport, addresses[0]));
    Ok(())
}

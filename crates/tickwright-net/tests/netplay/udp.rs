//! The real transport, on loopback.

use std::net::{SocketAddr, UdpSocket};

use tickwright_net::{Transport, Udp};

fn address(text: &str) -> SocketAddr {
    text.parse().unwrap()
}

#[test]
fn a_guest_of_a_loopback_host_binds_loopback_and_is_heard() {
    let mut host = Udp::bind(address("127.0.0.1:0")).unwrap();
    let mut guest = Udp::toward(host.address()).unwrap();
    assert!(guest.address().ip().is_loopback());

    let mut packet = Vec::new();
    assert_eq!(host.receive(&mut packet), None);
    guest.send(&host.address(), &[7; 5000]);
    let arrival = (0..5000).find_map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(1));
        host.receive(&mut packet)
    });
    assert_eq!((arrival, packet.len()), (Some(guest.address()), 5000));
}

#[test]
fn a_taken_port_and_an_address_that_names_no_host_are_refused() {
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let taken = taken.local_addr().unwrap();
    assert!(Udp::bind(taken).unwrap_err().to_string().starts_with(&format!("cannot listen on {taken}: ")));
    assert!(Udp::toward(address("127.0.0.1:0")).unwrap_err().to_string().contains("names no host"));
}

#[test]
fn a_host_is_reached_at_whichever_of_its_addresses_answers() {
    let (deaf, mut host) =
        (UdpSocket::bind("127.0.0.1:0").unwrap(), Udp::bind(address("127.0.0.1:0")).unwrap());
    let name = deaf.local_addr().unwrap();
    let mut guest = Udp::toward(&[name, host.address()][..]).unwrap();
    let arrival = |end: &mut Udp| {
        let attempt = |_| {
            std::thread::sleep(std::time::Duration::from_millis(1));
            end.receive(&mut Vec::new())
        };
        (0..5000).find_map(attempt).unwrap()
    };
    for _ in 0..2 {
        guest.send(&name, b"hello");
        let caller = arrival(&mut host);
        host.send(&caller, b"welcome");
        assert_eq!(arrival(&mut guest), name);
    }
}

//! What a caller without the code, a listener and a flood get from a host.

use std::sync::{Arc, Mutex};

use tickwright::{Rate, Rng};
use tickwright_net::{Encrypted, LinkEnd, Options, Party, Session, SimulatedLink, Status, Transport};

use crate::raid::{RAID, Raid, drumming, raid_for};
use crate::table::{FRAME, one_way};

const CODE: &str = "K7QM-2XRD";
/// The first byte of a datagram.
const HELLO: u8 = 0;
const COOKIE: u8 = 2;
const CHALLENGE: u8 = 3;

/// Every datagram that its end has sent, with the address that it went to.
type Sent = Arc<Mutex<Vec<(usize, Vec<u8>)>>>;

struct Overheard(LinkEnd, Sent);

impl Transport for Overheard {
    type Address = usize;

    fn send(&mut self, to: &usize, packet: &[u8]) {
        self.1.lock().unwrap().push((*to, packet.into()));
        self.0.send(to, packet);
    }

    fn receive(&mut self, packet: &mut Vec<u8>) -> Option<usize> {
        self.0.receive(packet)
    }
}

/// A host at address 0, and then its callers.
struct Net {
    link: SimulatedLink,
    peers: Vec<Session<Raid, Encrypted<Overheard>>>,
    sent: Vec<Sent>,
}

impl Net {
    fn new(code: Option<&str>) -> Self {
        let mut net = Self {
            link: SimulatedLink::new(1, one_way(30).with_loss(0.05)),
            peers: Vec::new(),
            sent: Vec::new(),
        };
        net.host(code);
        net
    }

    fn end(&mut self) -> Overheard {
        self.sent.push(Sent::default());
        Overheard(self.link.add_end(), self.sent.last().unwrap().clone())
    }

    fn host(&mut self, code: Option<&str>) {
        let transport = Encrypted::host(self.end());
        let transport = match code {
            Some(code) => transport.with_code(code).unwrap(),
            None => transport.without_code(),
        };
        self.peers.push(Session::host(raid_for(2), Options::rollback(), transport).unwrap());
    }

    fn call(&mut self, code: Option<&str>) {
        let mut transport = Encrypted::join(self.end(), 0);
        if let Some(code) = code {
            transport = transport.with_code(code).unwrap();
        }
        let party = Party::default().with_data("Zoe Lovelace").unwrap().with_secret("correct horse").unwrap();
        self.peers.push(Session::join([RAID], Rate::HZ_60, transport, 0).with_party(party).unwrap());
    }

    fn playing() -> Self {
        let mut net = Self::new(Some(CODE));
        net.call(Some("k7qm 2xrd"));
        net.run(180);
        assert!(net.peers.iter().all(|peer| peer.status() == Status::Playing));
        net
    }

    fn run(&mut self, frames: u32) {
        for _ in 0..frames {
            self.link.advance(FRAME);
            for peer in &mut self.peers {
                peer.frame(FRAME, &mut drumming);
            }
        }
    }

    fn sent_by(&self, peer: usize) -> Vec<(usize, Vec<u8>)> {
        self.sent[peer].lock().unwrap().clone()
    }

    /// The host and its last guest end on one world.
    fn finish(&mut self) {
        let (last, guest) = (self.peers[0].steps() + 120, self.peers.len() - 1);
        for peer in [0, guest] {
            self.peers[peer].set_last_step(last);
        }
        self.run(400);
        let ends = [0, guest].map(|peer| {
            assert_eq!(
                (self.peers[peer].status(), self.peers[peer].error().map(ToString::to_string)),
                (Status::Ended, None)
            );
            self.peers[peer].confirmed().unwrap().world()
        });
        assert_eq!((ends[0], ends[0].steps), (ends[1], last));
    }
}

fn take_all(end: &mut LinkEnd) -> Vec<Vec<u8>> {
    let next = || {
        let mut packet = Vec::new();
        end.receive(&mut packet).map(|_| packet)
    };
    std::iter::from_fn(next).collect()
}

#[test]
fn a_caller_with_no_code_or_a_wrong_one_is_told_so_holds_no_seat_and_gets_only_handshakes() {
    let mut net = Net::new(Some(CODE));
    for (code, error) in
        [(None, "the host asks for a join code"), (Some("K7QM-2XRE"), "that is not the host's join code")]
    {
        net.call(code);
        net.run(180);
        assert_eq!(net.peers.last().unwrap().error().unwrap().to_string(), error);
        assert_eq!(net.peers[0].status(), Status::Gathering { missing: 1 });
    }
    assert!(net.sent_by(0).iter().all(|(_, datagram)| [COOKIE, CHALLENGE].contains(&datagram[0])));
    net.call(Some(CODE));
    net.finish();
}

#[test]
fn a_host_makes_a_code_of_its_own_and_is_open_only_if_it_says_so() {
    let link = SimulatedLink::new(1, one_way(0));
    let codes = [(); 2].map(|()| Encrypted::host(link.add_end()).code().unwrap());
    assert!(codes[0] != codes[1] && codes[0].len() == 9);
    let mut net = Net::new(None);
    net.call(None);
    net.finish();
}

#[test]
fn a_listener_reads_no_name_secret_code_or_world() {
    let mut net = Net::playing();
    net.finish();
    let traffic: Vec<u8> =
        [0, 1].into_iter().flat_map(|peer| net.sent_by(peer)).flat_map(|(_, datagram)| datagram).collect();
    for secret in ["Lovelace", "correct horse", "K7QM", "raid", "presses"] {
        assert!(!traffic.windows(secret.len()).any(|bytes| bytes == secret.as_bytes()), "{secret}");
    }
}

#[test]
fn one_who_repeats_or_alters_all_that_a_guest_has_sent_gets_nothing_and_changes_nothing() {
    let mut net = Net::playing();
    let (mut thief, mut rng) = (net.link.add_end(), Rng::new(1));
    for (_, datagram) in net.sent_by(1) {
        thief.send(&0, &datagram);
        let mut altered = datagram.clone();
        altered[rng.below(datagram.len() as u32) as usize] ^= 1 << rng.below(8);
        thief.send(&0, &altered);
    }
    net.finish();
    // A datagram that the link lost is new to the host, which then asks the thief's address for an answer that it cannot give.
    assert!(take_all(&mut thief).iter().all(|answer| answer.len() <= 33));
}

#[test]
fn a_guest_whose_address_changes_plays_on() {
    let mut net = Net::playing();
    let mut address = 1;
    for _ in 0..5 {
        let before = net.peers[1].steps();
        address = net.link.change_address(address).unwrap();
        net.run(120);
        assert!(net.peers[1].steps() >= before + 110);
    }
    net.finish();
}

#[test]
fn a_flood_of_calls_costs_a_few_handshakes_a_second_and_a_friend_still_gets_in() {
    let mut net = Net::new(Some(CODE));
    net.call(Some("WRONG-CODE"));
    net.run(1);
    let (_, mut hello) = net.sent_by(1).remove(0);
    net.peers.pop();
    let (mut flooder, mut rng, mut challenges) = (net.link.add_end(), Rng::new(1), 0);
    for frame in 0..600 {
        for _ in 0..100 {
            hello[1..5].copy_from_slice(&rng.next_u32().to_le_bytes());
            flooder.send(&0, &hello);
        }
        for answer in take_all(&mut flooder) {
            challenges += u32::from(answer[0] == CHALLENGE);
            if answer[0] == COOKIE {
                assert!(answer.len() < hello.len());
                flooder
                    .send(&0, &[&[HELLO], &answer[1..5], &hello[5..6], &answer[5..], &hello[14..]].concat());
            }
        }
        if frame == 300 {
            net.call(Some(CODE));
        }
        net.run(1);
    }
    assert!((25..=36).contains(&challenges), "{challenges}");
    assert_eq!(net.peers[1].status(), Status::Playing);
    net.finish();
}

#[test]
fn another_version_of_the_encryption_is_named() {
    let link = SimulatedLink::new(1, one_way(0));
    let (mut host, mut guest) =
        (link.add_end(), Session::join([RAID], Rate::HZ_60, Encrypted::join(link.add_end(), 0), 0));
    guest.frame(FRAME, &mut drumming);
    let hello = take_all(&mut host).remove(0);
    host.send(&1, &[&[1], &hello[1..5], &[9]].concat());
    guest.frame(FRAME, &mut drumming);
    assert!(
        guest
            .error()
            .unwrap()
            .to_string()
            .starts_with("the host has encryption version 9 and this game has 1")
    );
}

//! Any packets from a peer's own address, with a good checksum and the right match id, from the first call to the
//! rematch; and any datagrams in and after the encrypted handshake. They may end a match, but never panic, hang or
//! exhaust memory.

#![no_main]

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use libfuzzer_sys::fuzz_target;
use tickwright::{Game, Rate, Sim, Step};
use tickwright_net::{Encrypted, Options, Party, Session, Transport};

/// The checksum, the version and the match id.
const HEADER_BYTES: usize = 15;

/// A copy with a larger number falls out of sync.
struct Sum(u32);

impl Game for Sum {
    type World = u32;
    type Input = Vec<u8>;
    type Effect = u32;

    fn update(&self, sum: &mut u32, step: &mut Step<Self>) {
        *sum = sum.wrapping_add(self.0 + (0..4).map(|player| step.input(player).len() as u32).sum::<u32>());
        step.emit(*sum);
    }
}

/// Senders, receivers and packets.
type Air = Rc<RefCell<Vec<(usize, usize, Vec<u8>)>>>;

struct Radio(usize, Air);

impl Transport for Radio {
    type Address = usize;

    fn send(&mut self, to: &usize, packet: &[u8]) {
        self.1.borrow_mut().push((self.0, *to, packet.to_vec()));
    }

    fn receive(&mut self, packet: &mut Vec<u8>) -> Option<usize> {
        let mut air = self.1.borrow_mut();
        let index = air.iter().position(|(_, to, _)| *to == self.0)?;
        let (from, _, bytes) = air.remove(index);
        packet.extend(bytes);
        Some(from)
    }
}

/// Rewrites a packet from byte `at` on, as `how` says.
fn splice(packet: &mut Vec<u8>, how: u8, at: usize, bytes: &[u8]) {
    let at = at.min(packet.len());
    let end = [at, at + 1, at + bytes.len(), packet.len()][usize::from(how % 4)].min(packet.len());
    packet.splice(at..end, bytes.iter().copied());
}

/// Rewrites a packet's body, and seals it again.
fn forge(packet: &mut Vec<u8>, how: u8, at: usize, bytes: &[u8]) {
    splice(packet, how, HEADER_BYTES + at, bytes);
    let crc = crc32fast::hash(&packet[4..]);
    packet[..4].copy_from_slice(&crc.to_le_bytes());
}

/// What the first two bytes of the fuzzer's input choose.
#[derive(Clone, Copy)]
struct Setup(u16);

impl Setup {
    fn has(self, bit: u8) -> bool {
        self.0 >> bit & 1 == 1
    }

    fn players(self) -> usize {
        2 + usize::from(self.has(0))
    }

    fn options(self) -> Options {
        let mut options = if self.has(1) { Options::lockstep() } else { Options::rollback() }.with_pause();
        if self.has(3) {
            options = options.with_drop_in(1).unwrap().with_spectators(1).unwrap();
        }
        if self.has(4) {
            options = options.with_patience(2).unwrap().with_max_delay(6).unwrap();
        }
        options
    }

    fn sim(self) -> Sim<Sum> {
        Sim::new(Sum(u32::from(self.has(2))), 0).with_players(self.players()).unwrap()
    }

    fn party(self, peer: usize) -> Party {
        let party = if self.has(5) && peer == 2 { Party::spectator() } else { Party::default() };
        let party = party.with_data(vec![7; usize::from(self.has(6))]).unwrap();
        if self.has(7) { party.with_secret(peer.to_string()).unwrap() } else { party }
    }

    fn has_lobby(self) -> bool {
        self.has(8)
    }

    /// A handshake takes as long as many matches, so few runs have one.
    fn is_encrypted(self) -> bool {
        self.0 >> 9 & 7 == 7
    }
}

/// What a player may do at any time. Most of it is refused at most times.
fn act<T: Transport>(session: &mut Session<Sum, T>, action: u8, setup: Setup) {
    let outcome = match action % 8 {
        0 => session.start(setup.sim()),
        1 => session.say("hello"),
        2 => session.set_data([action]),
        3 => session.remove(u32::from(action >> 6)),
        4 => session.set_paused(action < 128),
        5 => session.end_match(),
        6 => session.return_to_lobby(),
        _ => session.rematch(setup.sim(), setup.options()),
    };
    outcome.ok();
}

/// `transport` gives a peer its end, and `host` is what the guests call.
fn play<T: Transport>(setup: Setup, script: &[u8], host: T::Address, transport: impl Fn(Radio) -> T) {
    let Some((&lead_in, mut script)) = script.split_first() else { return };
    let (air, players) = (Air::default(), setup.players());
    let end = |address| transport(Radio(address, air.clone()));
    let guest = |peer, address| {
        Session::join([Sum(0)], Rate::HZ_60, end(address), host.clone())
            .with_party(setup.party(peer))
            .unwrap()
    };
    let first = match setup.has_lobby() {
        true => Session::gather(&Sum(0), Rate::HZ_60, players, setup.options(), end(0)),
        false => Session::host(setup.sim(), setup.options(), end(0)),
    };
    let mut peers = vec![first.unwrap()];
    peers.extend((1..players).map(|peer| guest(peer, peer)));

    // Packets wait in the air until their receiver's turn comes.
    let mut turns = (0..players).cycle();
    let mut run = |peers: &mut [Session<Sum, T>], frames: u8| {
        for index in turns.by_ref().take(frames.into()) {
            peers[index]
                .frame(Duration::from_millis(34), &mut |_, sum: &u32| vec![0; *sum as usize % 3 + index]);
            peers[index].stats();
            peers[index].status();
            peers[index].gathered();
        }
    };
    run(&mut peers, lead_in % 128);
    while let Some((&[how, at, length], rest)) = script.split_first_chunk() {
        let peer = usize::from(length) % players;
        let bytes;
        (bytes, script) = rest.split_at(if how & 8 == 0 { usize::from(length).min(rest.len()) } else { 0 });
        if how & 8 == 0 {
            if let Some((from, _, packet)) = air.borrow_mut().iter_mut().nth_back(usize::from(how >> 2 & 1)) {
                let change = if setup.is_encrypted() { splice } else { forge };
                change(packet, how, at.into(), bytes);
                // It may come from another address.
                *from += usize::from(how & 48 == 48);
            }
        } else if how & 7 == 0 && peer > 0 {
            // A crash says no goodbye.
            let sent = air.borrow().len();
            peers[peer] = guest(peer, peer + players * usize::from(at & 1));
            air.borrow_mut().truncate(sent);
        } else {
            act(&mut peers[peer], at, setup);
            run(&mut peers, how >> 3);
        }
        run(&mut peers, how >> 6);
    }
    run(&mut peers, 12);
}

fuzz_target!(|data: &[u8]| {
    let Some((setup, script)) = data.split_first_chunk() else { return };
    let setup = Setup(u16::from_le_bytes(*setup));
    if !setup.is_encrypted() {
        return play(setup, script, 0, |radio| radio);
    }
    play(setup, script, Encrypted::<Radio>::HOST, |radio| {
        let end = if radio.0 == 0 { Encrypted::host(radio) } else { Encrypted::join(radio, 0) };
        end.with_code("OPEN-SESAME").unwrap()
    });
});

//! Packets that are damaged, oversized, stale, a stranger's or malformed behind a good checksum.

use std::sync::{Arc, Mutex};

use tickwright::{Rate, Rng, Sim};
use tickwright_net::{LinkEnd, Options, Session, SimulatedLink, Stats, Status, Transport};

use crate::raid::{RAID, Raid, World, drumming};
use crate::table::{FRAME, both_modes, one_way};

/// The body of a packet that says that player 2 has left.
const GOODBYE: [u8; 4] = [7, 0, 1, 0];

/// What one peer has received, and what it is to receive next.
#[derive(Default)]
struct Tap {
    seen: Vec<Vec<u8>>,
    planted: Vec<(usize, Vec<u8>)>,
}

struct Tapped(LinkEnd, Arc<Mutex<Tap>>);

impl Transport for Tapped {
    type Address = usize;

    fn send(&mut self, to: &usize, packet: &[u8]) {
        self.0.send(to, packet);
    }

    fn receive(&mut self, packet: &mut Vec<u8>) -> Option<usize> {
        let mut tap = self.1.lock().unwrap();
        if let Some((from, planted)) = tap.planted.pop() {
            packet.extend(planted);
            return Some(from);
        }
        self.0.receive(packet).inspect(|_| tap.seen.push(packet.clone()))
    }
}

/// A host at address 0 and a guest at 1, with a bare end at 2.
struct Pair {
    link: SimulatedLink,
    sessions: [Session<Raid, Tapped>; 2],
    taps: [Arc<Mutex<Tap>>; 2],
    stranger: LinkEnd,
}

impl Pair {
    fn new(options: Options, glitch: Option<u64>) -> Self {
        let (link, taps) = (SimulatedLink::new(1, one_way(30)), [(); 2].map(|()| Arc::default()));
        let [here, there] = taps.clone().map(|tap| Tapped(link.add_end(), tap));
        let sim = Sim::new(Raid { glitch, ..RAID }, World::default()).with_players(2).unwrap();
        let sessions =
            [Session::host(sim, options, here).unwrap(), Session::join([RAID], Rate::HZ_60, there, 0)];
        Self { stranger: link.add_end(), link, sessions, taps }
    }

    fn playing() -> Self {
        let mut pair = Self::new(Options::rollback(), None);
        pair.run(60);
        pair
    }

    fn run(&mut self, frames: u32) {
        for _ in 0..frames {
            self.link.advance(FRAME);
            for session in &mut self.sessions {
                session.frame(FRAME, &mut drumming);
            }
        }
    }

    fn seen_by(&self, index: usize) -> Vec<Vec<u8>> {
        self.taps[index].lock().unwrap().seen.clone()
    }

    fn plant(&self, index: usize, from: usize, packets: impl IntoIterator<Item = Vec<u8>>) {
        self.taps[index].lock().unwrap().planted.extend(packets.into_iter().map(|packet| (from, packet)));
    }

    /// Plays to the end, and returns the host's counts of damaged, oversized, stale and strangers' packets.
    fn finish(&mut self) -> [u64; 4] {
        for session in self.sessions.iter_mut() {
            session.set_last_step(102);
        }
        self.run(120);
        for session in &self.sessions {
            assert_eq!((session.status(), session.error().map(ToString::to_string)), (Status::Ended, None));
            assert_eq!(session.confirmed().unwrap().world().presses, [10, 8, 0, 0]);
        }
        let Stats { damaged, oversized, stale, strangers, .. } = self.sessions[0].stats();
        [damaged, oversized, stale, strangers]
    }

    fn answers_to_stranger(&mut self) -> Vec<Vec<u8>> {
        let next = || {
            let mut packet = Vec::new();
            self.stranger.receive(&mut packet).map(|_| packet)
        };
        std::iter::from_fn(next).collect()
    }
}

fn resealed(mut packet: Vec<u8>) -> Vec<u8> {
    packet.resize(packet.len().max(4), 0);
    let crc = crc32fast::hash(&packet[4..]);
    packet[..4].copy_from_slice(&crc.to_le_bytes());
    packet
}

#[test]
fn a_packet_with_any_one_bit_flipped_or_cut_anywhere_is_dropped_as_damaged() {
    let mut pair = Pair::playing();
    let packet = pair.seen_by(0).pop().unwrap();
    let flipped = |bit: usize| {
        packet.iter().enumerate().map(|(at, byte)| byte ^ u8::from(at == bit / 8) << (bit % 8)).collect()
    };
    pair.plant(0, 1, (0..packet.len() * 8).map(flipped));
    pair.plant(0, 1, (1..packet.len()).map(|length| packet[..length].to_vec()));
    assert_eq!(pair.finish(), [packet.len() as u64 * 9 - 1, 0, 0, 0]);
}

#[test]
fn a_packet_of_more_than_1200_bytes_is_dropped_as_oversized() {
    let mut pair = Pair::playing();
    pair.plant(0, 1, [1200, 1201, 65_000].map(|length| vec![0; length]));
    assert_eq!(pair.finish(), [1, 2, 0, 0]);
}

#[test]
fn copies_and_packets_of_an_earlier_match_are_dropped_as_stale() {
    let mut earlier = Pair::playing();
    earlier.finish();
    let (mut pair, old) = (Pair::playing(), earlier.seen_by(0).split_off(10));
    pair.plant(0, 1, pair.seen_by(0).into_iter().rev().take(20).chain(old.clone()));
    assert_eq!(pair.finish(), [0, 0, 20 + old.len() as u64, 0]);
}

#[test]
fn a_stranger_who_repeats_all_that_a_guest_said_cannot_join_or_end_the_match() {
    let mut pair = Pair::playing();
    let mut packets = pair.seen_by(0);
    let goodbye = [&packets.last().unwrap()[..15], &GOODBYE].concat();
    packets.push(resealed(goodbye.clone()));
    for index in 0..2 {
        pair.plant(index, 2, packets.clone());
    }
    // Anyone may say hello.
    assert_eq!(pair.finish(), [0, 0, 0, packets.len() as u64 - 1]);
    assert_eq!(pair.sessions[1].stats().strangers, packets.len() as u64);

    // The same bytes from the guest's own address do end a match.
    let mut pair = Pair::playing();
    pair.plant(0, 1, [resealed([&pair.seen_by(0).pop().unwrap()[..15], &goodbye[15..]].concat())]);
    pair.run(1);
    assert_eq!(pair.sessions[0].error().unwrap().to_string(), "player 2 left the match");
}

#[test]
fn a_host_never_answers_a_first_call_with_more_bytes_than_it_had() {
    let call = Pair::playing().seen_by(0).swap_remove(0);
    let longest = Raid { name: "x".repeat(1000).leak(), rules: u32::MAX, schema: u32::MAX, ..RAID };
    let mut pair = Pair::new(Options::rollback(), None);
    pair.sessions[0] = Session::host(
        Sim::new(longest, World::default()).with_players(2).unwrap(),
        Options::rollback(),
        Tapped(pair.link.add_end(), pair.taps[0].clone()),
    )
    .unwrap();
    pair.plant(0, 2, [call.clone(), resealed([&call[..16], &[1, 0]].concat())]);
    pair.run(5);
    let lengths: Vec<_> = pair.answers_to_stranger().iter().map(Vec::len).collect();
    assert!(matches!(lengths[..], [length] if (150..call.len()).contains(&length)), "{lengths:?}");
}

#[test]
fn another_version_of_the_protocol_is_named() {
    let mut pair = Pair::new(Options::rollback(), None);
    pair.plant(0, 2, [resealed(b"....tw\x02anything".to_vec())]);
    pair.plant(1, 0, [resealed(b"....tw\x02".to_vec())]);
    pair.run(5);
    assert_eq!(pair.answers_to_stranger(), [resealed(b"....tw\x05".to_vec())]);
    let error = pair.sessions[1].error().unwrap().to_string();
    assert_eq!(error, "the host has protocol version 2 and this game has 5: both need the same");
}

#[test]
fn a_flood_is_read_1024_packets_a_frame() {
    let mut pair = Pair::playing();
    pair.plant(0, 2, vec![vec![0; 20]; 5000]);
    pair.run(1);
    assert_eq!(pair.sessions[0].stats().strangers, 1024);
    assert_eq!(pair.finish(), [0, 0, 0, 5000]);
}

#[test]
fn mutated_packets_with_good_checksums_never_panic_a_peer() {
    let mut ends = std::collections::BTreeSet::new();
    for (seed, options) in (0..400).zip(both_modes().into_iter().cycle()) {
        let (mut rng, mut pair) = (Rng::new(seed), Pair::new(options, (seed % 4 < 2).then_some(20)));
        pair.run(rng.below(70));
        for _ in 0..40 {
            let index = rng.below(2) as usize;
            let seen = pair.seen_by(rng.below(2) as usize);
            for mut packet in seen.into_iter().rev().take(3) {
                // The first 15 bytes are the checksum, the version and the match id. No play packet is a few
                // mutations away from a goodbye, so some start as one.
                if rng.chance(0.01) {
                    packet.splice(packet.len().min(15).., GOODBYE);
                }
                for _ in 0..=rng.below(3) {
                    let at = rng.range(15..packet.len().max(16) as i32) as usize;
                    let value = *rng.clone().pick(&[0, 1, 2, 127, 255, rng.next_u32() as u8]).unwrap();
                    match rng.below(8) {
                        0 => packet.truncate(at),
                        1 => drop(packet.splice(at..at, [255, 255, 255, 255, 15])),
                        _ => packet.iter_mut().skip(at).take(1).for_each(|byte| *byte = value),
                    }
                }
                // Without a new number, most would be dropped as copies.
                for number in packet.iter_mut().skip(17).take(1) {
                    *number = number.wrapping_add(4);
                }
                pair.plant(index, 1 - index, [resealed(packet)]);
            }
            pair.run(1);
        }
        ends.extend(
            pair.sessions.iter().map(|session| format!("{:?}", session.error().map(tickwright::Error::kind))),
        );
    }
    // The mutants got deep enough to end some matches, and others outlived them.
    assert!(
        ["None", "Some(Diverged)", "Some(Disconnected)"].iter().all(|end| ends.contains(*end)),
        "{ends:?}"
    );
}

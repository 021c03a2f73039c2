//! Any packets from a peer's own address, with a good checksum and the right match id, at any point of a
//! match: they may end it, but never panic, hang or exhaust memory.

#![no_main]

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use libfuzzer_sys::fuzz_target;
use tickwright::{Game, Rate, Sim, Step};
use tickwright_net::{Options, Party, Session, Transport};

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

/// Rewrites a packet from byte `at` on, as `how` says, and seals it again.
fn forge(packet: &mut Vec<u8>, how: u8, at: usize, bytes: &[u8]) {
    let at = (HEADER_BYTES + at).min(packet.len());
    let end = [at, at + 1, at + bytes.len(), packet.len()][usize::from(how % 4)].min(packet.len());
    packet.splice(at..end, bytes.iter().copied());
    let crc = crc32fast::hash(&packet[4..]);
    packet[..4].copy_from_slice(&crc.to_le_bytes());
}

fuzz_target!(|data: &[u8]| {
    let Some((&[setup, lead_in], mut script)) = data.split_first_chunk() else { return };
    let (air, players) = (Air::default(), 2 + usize::from(setup & 1));
    let options = if setup & 2 == 0 { Options::rollback() } else { Options::lockstep() };
    let options =
        if setup & 8 == 0 { options } else { options.with_drop_in(1).unwrap().with_spectators(1).unwrap() };
    let options =
        if setup & 16 == 0 { options } else { options.with_patience(2).unwrap().with_max_delay(6).unwrap() };
    let sim = Sim::new(Sum(u32::from(setup & 4)), 0).with_players(players).unwrap();
    let mut peers = vec![Session::host(sim, options, Radio(0, air.clone())).unwrap()];
    peers.extend((1..players).map(|address| {
        let party = if setup & 32 != 0 && address == 2 { Party::spectator() } else { Party::default() };
        let party = party
            .with_secret(address.to_string())
            .unwrap()
            .with_data(vec![7; usize::from(setup >> 6)])
            .unwrap();
        Session::join([Sum(0)], Rate::HZ_60, Radio(address, air.clone()), 0).with_party(party).unwrap()
    }));

    // Packets wait in the air until their receiver's turn comes.
    let mut turns = (0..players).cycle();
    let mut run = |frames: u8| {
        for index in turns.by_ref().take(frames.into()) {
            peers[index]
                .frame(Duration::from_millis(34), &mut |_, sum: &u32| vec![0; *sum as usize % 3 + index]);
            peers[index].stats();
        }
    };
    run(lead_in % 96);
    while let Some((&[how, at, length], rest)) = script.split_first_chunk() {
        let bytes;
        (bytes, script) = rest.split_at(usize::from(length).min(rest.len()));
        if let Some((.., packet)) = air.borrow_mut().iter_mut().nth_back(usize::from(how >> 2 & 1)) {
            forge(packet, how, at.into(), bytes);
        }
        run(how >> 6);
    }
    run(12);
});

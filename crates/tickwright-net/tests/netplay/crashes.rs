//! Guests who are killed and start again, with nothing set up for that.

use tickwright::file::{GameFile, MemoryFile};
use tickwright::{Pad, Playback, Rate, Sim};
use tickwright_net::{Conditions, LinkEnd, Options, Party, Session, Status, Transport};

use crate::raid::{Button, RAID, Raid, World, drumming, idle, raid_for};
use crate::table::{Table, both_modes, millis, one_way};

fn named(name: &str) -> Party {
    Party::default().with_data(name).unwrap()
}

impl Table<Raid> {
    pub(crate) fn call(&mut self, party: Party) {
        self.add(Session::join([RAID], Rate::HZ_60, self.link.add_end(), 0).with_party(party).unwrap());
    }

    /// Plays two more seconds, to an end on which all agree.
    pub(crate) fn play_on(&mut self) -> World {
        let last = self.session(0).steps() + 120;
        self.play_to(last, &mut drumming)
    }
}

#[test]
fn a_guest_who_starts_again_before_the_match_is_counted_once() {
    for downtime in [0, 300, 3000] {
        let mut table = Table::of_host(1, one_way(20), raid_for(3), Options::rollback());
        table.join(RAID);
        table.run_for(millis(1000), &mut idle);
        table.kill(1);
        table.run_for(millis(downtime), &mut idle);
        table.join(RAID);
        table.run_for(millis(2000), &mut idle);
        assert_eq!([0, 1].map(|index| table.session(index).status()), [Status::Gathering { missing: 1 }; 2]);
        table.join(RAID);
        table.play_to(100, &mut drumming);
    }
}

#[test]
fn a_guest_who_starts_again_in_mid_match_gets_its_seat_back_with_its_keys_released() {
    let with_patience = Options::rollback().with_patience(8).unwrap();
    for (options, downtime) in both_modes().into_iter().chain([with_patience]).zip([0, 8000, 2000]) {
        let (mut table, file) = (Table::of_host(1, one_way(40), raid_for(3), options), MemoryFile::new());
        table.session(0).record(file.clone()).unwrap();
        for name in ["Ann", "Bo"] {
            table.call(named(name));
        }
        let mut holding = |_, _: &World| Pad::default().with(Button::Fire);
        table.run_for(millis(3000), &mut holding);
        let (seat, killed_at) = (table.session(1).player(), table.session(0).steps());
        table.kill(1);
        table.run_for(millis(downtime), &mut holding);
        table.call(named("Ann"));
        table.run_until(&mut holding, |table| {
            matches!(table.peers[2].session.status(), Status::Playing | Status::Ended)
        });
        assert_eq!((table.error(2), table.session(2).player()), (String::new(), seat));
        if options != with_patience {
            assert!(table.session(0).steps() <= killed_at + 50, "the match has waited");
        }

        let last = table.session(0).steps() + 120;
        let world = table.play_to(last, &mut holding);
        assert_eq!((world.presses[seat.unwrap()], world.presses.iter().sum::<u32>()), (2, 4));
        let mut replay = Playback::new(RAID, GameFile::from_bytes(&file.bytes()).unwrap()).unwrap();
        replay.verify().unwrap();
        assert_eq!(*replay.sim().world(), world);
    }
}

#[test]
fn two_who_crash_together_get_their_own_seats_and_a_stranger_gets_neither() {
    let mut table = Table::of_host(1, one_way(20), raid_for(3), Options::rollback());
    for name in ["Ann", "Bo"] {
        table.call(named(name));
    }
    table.run_for(millis(2000), &mut drumming);
    let seats = [1, 2].map(|index| table.session(index).player());
    table.kill(2);
    table.kill(1);
    for name in ["Cy", "Bo", "Ann"] {
        table.call(named(name));
        table.run_for(millis(2000), &mut drumming);
    }
    assert_eq!(table.error(1), "the host's match has begun, and takes no late players");
    table.peers.remove(1);
    assert_eq!([2, 1].map(|index| table.session(index).player()), seats);
    table.play_on();
}

#[test]
fn a_second_guest_with_the_same_name_does_not_unseat_one_who_is_playing() {
    let mut table = Table::new(1, one_way(100).with_loss(0.2), raid_for(2), Options::rollback());
    table.run_until_all(Status::Playing, &mut drumming);
    table.join(RAID);
    table.run_for(millis(5000), &mut drumming);
    assert_eq!(table.session(2).status(), Status::Ended);
    table.peers.pop();
    table.play_on();
}

#[test]
fn a_guest_that_panics_says_no_goodbye_and_can_come_back() {
    let mut table = Table::new(1, one_way(20), raid_for(2), Options::rollback());
    table.run_for(millis(1000), &mut drumming);
    let guest = table.peers.remove(1);
    let crash = std::thread::spawn(move || {
        let _dropped_while_unwinding = guest;
        std::panic::resume_unwind(Box::new("a bug"));
    });
    assert!(crash.join().is_err());
    table.run_for(millis(1000), &mut drumming);
    assert_eq!(table.session(0).status(), Status::Waiting { player: 1 });
    table.join(RAID);
    table.run_until_all(Status::Playing, &mut drumming);
    table.play_on();
}

/// It hears only so many packets.
struct GoingDeaf(LinkEnd, usize);

impl Transport for GoingDeaf {
    type Address = usize;

    fn send(&mut self, to: &usize, packet: &[u8]) {
        self.0.send(to, packet);
    }

    fn receive(&mut self, packet: &mut Vec<u8>) -> Option<usize> {
        let from = self.0.receive(packet).filter(|_| self.1 > 0)?;
        self.1 -= 1;
        Some(from)
    }
}

#[test]
fn a_caller_that_stops_hearing_the_host_does_not_block_its_seat() {
    for packets in 1..6 {
        let mut table = Table::of_host(1, one_way(20), raid_for(3), Options::rollback());
        let deaf = Session::join([RAID], Rate::HZ_60, GoingDeaf(table.link.add_end(), packets), 0);
        let mut deaf = deaf.with_party(named("deaf")).unwrap();
        while table.now < millis(20_000) {
            // Its own clock all but stands still, so that it never gives up.
            let is_calling = deaf.status() != Status::Ended && table.now.as_millis() % 200 < 17;
            deaf.frame(millis(if is_calling { 50 } else { 0 }), &mut idle);
            table.frame(&mut idle);
        }
        assert_eq!(table.session(0).status(), Status::Gathering { missing: 2 }, "{packets}");
    }
}

#[test]
fn a_guest_with_no_host_gives_up_after_30_seconds() {
    let mut table = Table::new(1, Conditions::perfect().with_loss(1.0), raid_for(2), Options::rollback());
    table.run_for(millis(29_900), &mut idle);
    assert_eq!(table.session(1).status(), Status::Connecting);
    table.run_for(millis(200), &mut idle);
    assert_eq!(
        table.error(1),
        "no host answered for 30s: check the address, and the host's firewall and version"
    );
}

fn drop_in() -> Options {
    Options::rollback().with_drop_in(1).unwrap().with_timeout(3.0).unwrap()
}

#[test]
fn with_drop_in_a_dropped_seat_goes_back_to_its_guest_or_after_a_minute_to_anyone() {
    for (name, absence) in [("Ann", 10_000), ("Bo", 64_000)] {
        let mut table = Table::of_host(1, one_way(20), raid_for(2), drop_in());
        table.call(named("Ann"));
        table.run_for(millis(3000), &mut drumming);
        table.kill(1);
        table.run_for(millis(absence), &mut drumming);
        table.call(named(name));
        table.run_for(millis(3000), &mut drumming);
        assert_eq!((table.error(1), table.session(1).player()), (String::new(), Some(1)));
        table.play_on();
    }
}

#[test]
fn with_drop_in_a_rematch_gives_everyone_the_same_seat_and_leaves_a_gap_a_gap() {
    for first in [1, 3] {
        let mut table = Table::of_host(1, one_way(20), raid_for(4), drop_in());
        for _ in 0..3 {
            table.join(RAID);
            table.run_for(millis(3000), &mut drumming);
        }
        table.peers.remove(1);
        table.play_on();
        table.session(0).rematch(raid_for(4), Options::rollback().with_drop_in(first).unwrap()).unwrap();
        for index in [2, 1] {
            table.session(index).rejoin([RAID], Rate::HZ_60).unwrap();
            table.run_for(millis(3000), &mut drumming);
        }
        assert_eq!([1, 2].map(|index| table.session(index).player()), [Some(2), Some(3)]);
        table.play_on();
    }
}

#[test]
fn a_guest_who_was_frozen_for_too_long_is_told_that_and_not_that_the_host_fell_silent() {
    for (options, expected) in [
        (Options::rollback(), "the others gave up on this game, which was frozen or cut off for too long"),
        (drop_in(), "the host goes on without this guest, which stopped answering"),
    ] {
        let mut table = Table::new(1, one_way(20), raid_for(2), options);
        table.run_for(millis(3000), &mut drumming);
        table.peers[1].next_frame += millis(12_000);
        table.run_for(millis(13_000), &mut drumming);
        assert_eq!(table.error(1), expected);
    }
}

/// After a second, no save can hold its world.
#[derive(Clone)]
struct Hoard;

impl tickwright::Game for Hoard {
    type World = (u64, Heavy);
    type Input = ();
    type Effect = ();

    fn update(&self, (steps, heavy): &mut Self::World, _: &mut tickwright::Step<Self>) {
        *steps += 1;
        heavy.is_too_much = *steps > 60;
    }
}

/// It stands in for a world that has outgrown a save: it can be written and hashed, but not read back.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
struct Heavy {
    #[serde(deserialize_with = "only_false")]
    is_too_much: bool,
}

fn only_false<'de, D: serde::Deserializer<'de>>(from: D) -> Result<bool, D::Error> {
    match serde::Deserialize::deserialize(from)? {
        false => Ok(false),
        true => Err(serde::de::Error::custom("it is too much")),
    }
}

#[test]
fn a_spectator_is_turned_away_from_a_world_that_has_outgrown_a_save_and_the_match_goes_on() {
    let sim = Sim::new(Hoard, Default::default()).with_players(2).unwrap();
    let mut table = Table::new(1, one_way(20), sim, Options::rollback().with_spectators(1).unwrap());
    let mut input = |_, _: &(u64, Heavy)| ();
    table.run_for(millis(3000), &mut input);
    table.add(
        Session::join([Hoard], Rate::HZ_60, table.link.add_end(), 0).with_party(Party::spectator()).unwrap(),
    );
    table.run_for(millis(3000), &mut input);
    assert_eq!(table.error(0), "");
    assert_eq!(table.error(2), "the match's world has grown too large to send, or cannot be saved");
    table.peers.pop();
    table.play_to(500, &mut input);
}

//! A large world crosses a slow link quickly, and the others play on meanwhile.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tickwright::{Game, Rate, Sim, Step};
use tickwright_net::{Conditions, LinkEnd, Options, Session, Status, Transport};

use crate::table::{Table, millis, one_way};

const MEGABIT: u64 = 1_000_000;

#[derive(Clone)]
struct Atlas;

/// Text that the copies of a world share, so that the test is quick.
#[derive(Clone, Debug, PartialEq)]
struct Map(Arc<str>);

impl Serialize for Map {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Map {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| Self(text.into()))
    }
}

/// The steps, a sum of the inputs, and the map.
type World = (u64, u64, Map);

impl Game for Atlas {
    type World = World;
    type Input = u8;
    type Effect = ();

    fn update(&self, (steps, sum, _): &mut World, step: &mut Step<Self>) {
        *steps += 1;
        *sum += (0..step.players()).map(|player| u64::from(*step.input(player))).sum::<u64>();
    }
}

fn tapping(player: usize, (steps, ..): &World) -> u8 {
    u8::from(steps % (10 + 3 * player as u64) == 5)
}

fn sim(bytes: usize, players: usize) -> Sim<Atlas> {
    Sim::new(Atlas, (0, 0, Map("x".repeat(bytes).into()))).with_players(players).unwrap()
}

#[derive(Debug)]
struct LateJoin {
    time: Duration,
    /// As shares of the world's size.
    down: f64,
    up: f64,
    /// The frames in which the host or the other guest could not run a step.
    stalls: u64,
}

/// A third player joins two who are playing. All that the host sends shares one line.
fn join_late(bytes: usize, conditions: Conditions) -> LateJoin {
    let mut table =
        Table::of_host(1, one_way(20), sim(bytes, 3), Options::rollback().with_drop_in(2).unwrap());
    table.join(Atlas);
    table.run_until_all(Status::Playing, &mut tapping);
    table.link.set_conditions(conditions);
    table.run_for(millis(3000), &mut tapping);
    let stalls =
        |table: &Table<Atlas>| table.peers[..2].iter().map(|peer| peer.session.stats().stalls).sum::<u64>();
    let (began, stalls_before) = (table.now, stalls(&table));

    table.join(Atlas);
    table.run_until(&mut tapping, |table| {
        matches!(table.peers[2].session.status(), Status::Playing | Status::Ended)
    });
    let share = |from, to| table.link.bytes_sent(from, to) as f64 / bytes as f64;
    let join = LateJoin {
        time: table.now - began,
        down: share(0, 2),
        up: share(2, 0),
        stalls: stalls(&table) - stalls_before,
    };
    let last = table.session(0).steps() + 60;
    table.play_to(last, &mut tapping);
    println!("{bytes} bytes, {conditions:?}: {join:?}");
    join
}

/// `--nocapture` prints the figures in the docs.
#[test]
fn a_late_join_of_5_mb_at_100_ms_takes_under_10_s_and_stalls_nobody_whatever_the_queue() {
    for queue in [0.02, 0.1, 1.0] {
        let LateJoin { time, down, up, stalls } =
            join_late(5_000_000, one_way(100).with_bandwidth(20 * MEGABIT, queue));
        assert!(time < millis(10_000) && down < 1.3 && up < 0.1 && stalls == 0);
    }
}

#[test]
fn so_does_one_of_8_mb_with_jitter_and_loss_though_it_takes_longer() {
    let conditions = one_way(100).with_jitter(0.02).with_loss(0.05).with_bandwidth(20 * MEGABIT, 0.2);
    let LateJoin { time, down, up, stalls } = join_late(8_000_000, conditions);
    assert!(time < millis(20_000) && down < 1.3 && up < 0.1 && stalls < 10);
}

#[test]
fn a_download_that_takes_minutes_is_not_dropped_and_leaves_room_for_play() {
    let LateJoin { time, down, stalls, .. } =
        join_late(5_000_000, one_way(50).with_bandwidth(MEGABIT / 2, 1.0));
    assert!((90..150).contains(&time.as_secs()) && down < 1.3 && stalls == 0);
}

/// It loses every packet of more than 600 bytes.
struct Narrow(LinkEnd);

impl Transport for Narrow {
    type Address = usize;

    fn send(&mut self, to: &usize, packet: &[u8]) {
        self.0.send(to, packet);
    }

    fn receive(&mut self, packet: &mut Vec<u8>) -> Option<usize> {
        let from = self.0.receive(packet)?;
        if packet.len() > 600 {
            packet.clear();
        }
        Some(from)
    }
}

#[test]
fn a_download_that_makes_no_progress_ends_with_that_cause() {
    let mut table = Table::of_host(1, one_way(20), sim(5000, 2), Options::rollback());
    let mut guest = Session::join([Atlas], Rate::HZ_60, Narrow(table.link.add_end()), 0);
    while guest.status() != Status::Ended {
        table.frame(&mut tapping);
        guest.frame(crate::table::FRAME, &mut tapping);
    }
    assert!(
        guest
            .error()
            .unwrap()
            .to_string()
            .starts_with("the host answers, but its world does not get through")
    );
    table.run_for(millis(100), &mut tapping);
    assert_eq!(table.session(0).status(), Status::Gathering { missing: 1 });
}

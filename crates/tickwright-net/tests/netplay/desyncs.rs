//! A desync explains itself, and there is no false alarm.

use tickwright::file::{GameFile, MemoryFile};
use tickwright::{ErrorKind, Pad, Sim};
use tickwright_net::{Conditions, Options, Status};

use crate::raid::{Button, RAID, Raid, World, drumming, raid_for};
use crate::table::{Table, both_modes, one_way};

/// A match in which one peer's copy of the game changes a field at step 503.
fn glitched(seed: u64, conditions: Conditions, options: Options, players: usize, odd: usize) -> Table<Raid> {
    let game = |index| Raid { glitch: (index == odd).then_some(503), ..RAID };
    let sim = Sim::new(game(0), World::default()).with_players(players).unwrap();
    let mut table = Table::of_host(seed, conditions, sim, options);
    (1..players).for_each(|index| table.join(game(index)));
    table
}

fn differences(left: &[u8], right: &[u8]) -> Vec<String> {
    let [left, right] = [left, right].map(|bytes| GameFile::from_bytes(bytes).unwrap());
    left.differences(&right, 10).unwrap().iter().map(ToString::to_string).collect()
}

#[test]
fn a_mispredicted_first_input_at_150_ms_raises_no_alarm_in_1000_steps() {
    let mut table = Table::new(1, one_way(150), raid_for(2), Options::rollback().with_delay(0).unwrap());
    assert_eq!(
        table.play_to(1000, &mut |_, _: &World| Pad::default().with(Button::Fire)).presses,
        [1, 1, 0, 0]
    );
    assert!(
        table.peers.iter().all(|peer| peer.session.stats().rollbacks == 1 && peer.session.desync().is_none())
    );
}

#[test]
fn a_field_changed_at_step_503_is_named_on_both_peers_with_saves_and_replays_to_diff() {
    for (seed, options) in (0..20).zip(both_modes().into_iter().cycle()) {
        let mut table = glitched(seed, one_way(8 * seed).with_loss(0.2).with_damage(0.01), options, 2, 1);
        let replays = [(); 2].map(|()| MemoryFile::new());
        (0..2).for_each(|index| table.session(index).record(replays[index].clone()).unwrap());
        table.run_until_all(Status::Ended, &mut drumming);

        for peer in &table.peers {
            let (error, desync) = (peer.session.error().unwrap(), peer.session.desync().unwrap());
            assert_eq!(
                error.to_string(),
                "desync at step 503 between the host and player 2: boss.rage: 0 != 1"
            );
            assert_eq!((error.kind(), desync.step(), desync.guest()), (ErrorKind::Diverged, 503, 1));
            assert_eq!(desync.difference().unwrap().field(), "boss.rage");
            let saves: Vec<_> = desync.saves().map(|(_, save)| save).collect();
            assert_eq!(differences(saves[0], saves[1]), ["step 503: boss.rage: 0 != 1"]);
        }
        let found = differences(&replays[0].bytes(), &replays[1].bytes());
        assert!(found.len() == 1 && found[0].starts_with("checksum after steps 481 to 503"), "{found:?}");
    }
}

#[test]
fn a_bystander_is_told_the_step_and_keeps_its_own_save_of_it() {
    let mut table = glitched(1, one_way(40), Options::rollback(), 3, 2);
    table.run_until_all(Status::Ended, &mut drumming);
    let report =
        format!("desync at step 503 between the host and player {}", table.session(2).player().unwrap() + 1);
    assert_eq!(
        [0, 1, 2].map(|index| table.error(index)),
        [": boss.rage: 0 != 1", "", ": boss.rage: 0 != 1"].map(|field| format!("{report}{field}"))
    );
    let saves = [0, 1].map(|index| table.session(index).desync().unwrap().saves().next().unwrap().1.to_vec());
    assert_eq!(saves[0], saves[1]);
}

#[test]
fn when_the_host_is_the_odd_one_every_guest_finds_the_field() {
    let mut table = glitched(1, one_way(40), Options::rollback(), 4, 0);
    table.run_until_all(Status::Ended, &mut drumming);
    for peer in &table.peers {
        let desync = peer.session.desync().unwrap();
        assert_eq!(
            (desync.step(), desync.difference().unwrap().to_string()),
            (503, "boss.rage: 1 != 0".into())
        );
    }
}

#[test]
fn a_desync_on_the_last_step_is_not_passed_as_a_finish() {
    let mut table = glitched(1, one_way(40), Options::rollback(), 2, 1);
    table.set_last_step(503);
    table.run_until_all(Status::Ended, &mut drumming);
    assert!(table.peers.iter().all(|peer| peer.session.desync().is_some_and(|desync| desync.step() == 503)));
}

#[test]
fn a_host_whose_guest_vanishes_during_the_search_reports_what_it_has() {
    let mut table = glitched(1, one_way(40), Options::rollback(), 2, 1);
    table.run_until(&mut drumming, |table| table.peers[0].session.status() == Status::Ending);
    let _frozen = table.peers.pop();
    table.run_until_all(Status::Ended, &mut drumming);
    assert_eq!(table.error(0), "desync at step 504 between the host and player 2");
    assert_eq!(table.session(0).desync().unwrap().saves().count(), 1);
}

#[test]
fn evidence_that_takes_longer_to_cross_than_the_timeout_still_arrives() {
    let world = World { map: vec![u32::MAX; 60_000], ..World::default() };
    let sim = Sim::new(Raid { glitch: Some(5), ..RAID }, world).with_players(2).unwrap();
    let mut table =
        Table::of_host(1, one_way(200).with_loss(0.1), sim, Options::rollback().with_timeout(1.0).unwrap());
    table.join(RAID);
    table.run_until_all(Status::Ended, &mut drumming);
    assert_eq!(
        [0, 1].map(|index| table.error(index)),
        ["desync at step 5 between the host and player 2: boss.rage: 1 != 0"; 2]
    );
}

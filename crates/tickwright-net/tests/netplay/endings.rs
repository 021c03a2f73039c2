//! However a match ends, each peer knows why.

use tickwright::ErrorKind;
use tickwright::file::{GameFile, MemoryFile};
use tickwright_net::{Options, Status};

use crate::raid::{RAID, drumming, idle, raid_for};
use crate::table::{Table, both_modes, millis, one_way};

#[test]
fn a_silent_peer_is_waited_for_and_then_given_up() {
    for options in both_modes() {
        let (mut table, file) = (Table::new(1, one_way(20), raid_for(3), options), MemoryFile::new());
        table.session(0).record(file.clone()).unwrap();
        table.run_for(millis(3000), &mut drumming);
        let frozen = table.peers.remove(2);
        for (span, status) in [
            (450, Status::Playing),
            (150, Status::Waiting { player: 2 }),
            (9300, Status::Waiting { player: 2 }),
        ] {
            table.run_for(millis(span), &mut drumming);
            assert_eq!([0, 1].map(|index| table.session(index).status()), [status; 2]);
        }
        table.run_for(millis(1300), &mut drumming);
        assert_eq!([0, 1].map(|index| table.session(index).status()), [Status::Ended; 2]);
        assert_eq!([table.error(0), table.error(1)], ["player 3 stopped answering"; 2]);
        assert_eq!(table.session(0).error().unwrap().kind(), ErrorKind::Disconnected);

        let replay = GameFile::from_bytes(&file.bytes()).unwrap();
        assert!(replay.fault().is_none() && replay.end() == table.session(0).steps());
        drop(frozen);
    }
}

#[test]
fn guests_keep_the_hosts_timeout() {
    let mut table = Table::new(1, one_way(20), raid_for(2), Options::rollback().with_timeout(2.0).unwrap());
    table.run_for(millis(1000), &mut idle);
    let _frozen = table.peers.remove(0);
    table.run_for(millis(2100), &mut idle);
    assert_eq!(table.error(0), "the host stopped answering");
}

#[test]
fn a_player_who_leaves_is_named_to_the_others_within_a_second() {
    for seed in 0..10 {
        let mut table = Table::new(seed, one_way(50).with_loss(0.2), raid_for(3), Options::rollback());
        table.run_for(millis(4000), &mut drumming);
        table.session(2).leave();
        table.run_for(millis(1000), &mut drumming);
        let left = format!("player {} left the match", table.session(2).player().unwrap() + 1);
        assert_eq!(table.errors(), [Some(left.clone()), Some(left), None]);
    }
}

#[test]
fn a_host_that_is_dropped_says_goodbye_in_a_match_and_in_the_lobby() {
    for players in [2, 3] {
        let mut table = Table::of_host(1, one_way(20), raid_for(players), Options::rollback());
        table.join(RAID);
        table.run_for(millis(1000), &mut idle);
        table.peers.remove(0);
        table.run_for(millis(50), &mut idle);
        assert_eq!(
            (table.session(0).status(), table.error(0)),
            (Status::Ended, "the host left the match".into())
        );
    }
}

#[test]
fn both_peers_end_within_half_a_second_of_the_last_step() {
    for (options, last) in both_modes().into_iter().flat_map(|mode| [0, 1, 64, 65].map(|last| (mode, last))) {
        let mut table = Table::new(1, one_way(5), raid_for(2), options);
        table.play_to(last, &mut drumming);
        assert!(table.now < millis(last * 17 + 500), "{:?}", table.now);
    }
}

#[test]
fn a_peer_that_stops_sooner_ends_well_and_the_other_is_told_that_it_left() {
    for (early, late, message) in [(0, 1, "the host has ended the match"), (1, 0, "player 2 left the match")]
    {
        let mut table = Table::new(1, one_way(30), raid_for(2), Options::rollback());
        table.session(early).set_last_step(100);
        table.run_until_all(Status::Ended, &mut drumming);
        assert_eq!((table.session(early).steps(), table.error(early)), (100, String::new()));
        assert_eq!(table.error(late), message);
    }
}

#[test]
fn a_frame_of_any_length_is_no_panic() {
    let mut table = Table::new(1, one_way(20), raid_for(2), Options::rollback());
    table.run_for(millis(1000), &mut drumming);
    for elapsed in [0, 5000].map(millis) {
        table.session(0).frame(elapsed, &mut drumming);
    }
    table.play_to(200, &mut drumming);
    table.session(0).frame(std::time::Duration::MAX, &mut drumming);
}

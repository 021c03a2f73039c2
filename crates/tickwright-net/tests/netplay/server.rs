//! A host with no player.

use std::fs;
use std::path::Path;

use tickwright::Checksum;
use tickwright_net::{Options, Party, Server, ServerEvent, Status};

use crate::crowd::{Crowd, Fair, end_of, fair, named};
use crate::table::{both_modes, millis, one_way};

fn served(options: Options, replays: &Path) -> Crowd {
    Crowd::served(one_way(40).with_loss(0.05), |end| {
        Server::new(options, end, || fair(4)).unwrap().with_replays(replays).unwrap()
    })
}

fn log(crowd: &Crowd) -> Vec<String> {
    let line = |event: &ServerEvent| match event {
        ServerEvent::Began { replay } => replay.as_ref().unwrap().file_name().unwrap().display().to_string(),
        ServerEvent::Ended { .. } => "ended".into(),
        other => other.to_string(),
    };
    crowd.events.iter().map(line).collect()
}

fn end_of_file(folder: &Path, name: &str) -> Checksum {
    end_of(&fs::read(folder.join(name)).unwrap())
}

#[test]
fn it_sleeps_while_empty_and_offers_one_match_after_another() {
    for options in both_modes() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("match-2.replay"), "of another day").unwrap();
        let mut crowd = served(options, folder.path());
        crowd.run_for(5.0);
        let server = crowd.server.as_ref().unwrap();
        assert_eq!((server.session().steps(), server.time_to_sleep()), (0, millis(50)));

        crowd.fill(0..2);
        assert_eq!((crowd.session(0).player(), crowd.session(0).hosts_player()), (Some(0), None));
        let first = Checksum::of(&crowd.finish()).unwrap();
        crowd.session(1).return_to_lobby().unwrap();
        crowd.run_until(|crowd| crowd.statuses()[1] == Status::Playing);
        crowd.run_for(1.0);
        crowd.machines.clear();
        crowd.run_for(15.0);

        let joined = ["player 1 has joined", "player 2 has joined"];
        let expected = [
            "match-1.replay",
            joined[0],
            joined[1],
            "ended",
            "match-3.replay",
            joined[1],
            "player 2 has left",
            "ended",
        ];
        assert_eq!(log(&crowd), expected);
        assert_eq!(end_of_file(folder.path(), "match-1.replay"), first);
        let Some(ServerEvent::Ended { checksum, .. }) = crowd.events.last() else { panic!() };
        assert_eq!(end_of_file(folder.path(), "match-3.replay"), *checksum);
        assert_eq!(fs::read(folder.path().join("match-2.replay")).unwrap(), b"of another day");
        assert_eq!(crowd.server.unwrap().time_to_sleep(), millis(50));
    }
}

#[test]
fn a_guest_who_desyncs_is_given_the_world_again_and_never_leaves_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut crowd = served(Options::default(), folder.path());
    crowd.fill(0..2);
    crowd.join(Fair { glitch: Some(503) }, named("odd"), 0);
    crowd.run_until(|crowd| crowd.machines[0].session.steps() >= 490);
    let stalls = crowd.session(0).stats().stalls;
    crowd.run_for(5.0);
    assert!(crowd.session(0).steps() >= 789 && crowd.session(0).stats().stalls == stalls);
    assert_eq!(crowd.warnings(), ["this game was out of sync at step 504, and fetches the server's world"]);
    assert!(
        log(&crowd)
            .contains(&"warning: player 3 was out of sync at step 504, and is given the world again".into())
    );

    let world = crowd.finish();
    crowd.run_for(2.0);
    assert_eq!(world.book[2], "+odd");
    assert_eq!(end_of_file(folder.path(), "match-1.replay"), Checksum::of(&world).unwrap());
}

#[test]
fn a_guest_who_keeps_desyncing_is_sent_away() {
    let folder = tempfile::tempdir().unwrap();
    let mut crowd = served(Options::default(), folder.path());
    crowd.fill(0..1);
    crowd.join(Fair { glitch: Some(200) }, named("odd"), 0);
    crowd.run_until(|crowd| crowd.statuses()[1] == Status::Ended);
    assert_eq!(crowd.errors()[1], "the server goes on without this guest, which fell out of sync");
    assert_eq!(crowd.machines.pop().unwrap().warnings.len(), 3);
    assert_eq!(crowd.finish().book[1], "+odd.");
}

#[test]
fn when_it_stops_it_says_goodbye_and_closes_its_replay() {
    let folder = tempfile::tempdir().unwrap();
    let mut crowd = served(Options::default().with_spectators(1).unwrap(), folder.path());
    crowd.fill(0..3);
    crowd.join(Fair::default(), Party::spectator(), 0);
    crowd.run_until_all(Status::Playing);
    crowd.server.as_mut().unwrap().stop();
    assert!(crowd.run_until(|crowd| crowd.server.as_ref().unwrap().has_stopped()) < 1.5);
    assert_eq!(crowd.errors(), ["the server has shut down"; 4]);
    let Some(ServerEvent::Ended { checksum, .. }) = crowd.events.last() else { panic!() };
    assert_eq!(end_of_file(folder.path(), "match-1.replay"), *checksum);
}

#[test]
fn a_server_that_crashes_is_never_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let mut crowd = served(Options::default(), folder.path());
    crowd.fill(0..4);
    std::mem::forget(crowd.server.take());
    crowd.run_for(5.0);
    assert_eq!(crowd.statuses(), [Status::Reconnecting; 4]);
    crowd.run_until_all(Status::Ended);
    assert_eq!(crowd.errors(), ["the server stopped answering"; 4]);
    for machine in &crowd.machines {
        assert!(!machine.session.is_host() && crowd.link.bytes_sent(machine.address, 1) == 0);
    }
}

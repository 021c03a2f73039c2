//! Who gets into a match, and with what world.

use tickwright::file::GameFile;
use tickwright::{ErrorKind, Pad, Rate, Sim, Timestep};
use tickwright_net::{Conditions, Options, Session, SimulatedLink, Status};

use crate::raid::{Boss, Button, RAID, Raid, World, drumming, idle, raid_for};
use crate::table::{Table, millis, one_way};

fn lobby(sim: Sim<Raid>) -> Table<Raid> {
    Table::of_host(1, one_way(30).with_loss(0.1), sim, Options::rollback())
}

fn refusal(table: &mut Table<Raid>, index: usize) -> (ErrorKind, String) {
    table.run_until(&mut idle, |table| table.peers[index].session.status() == Status::Ended);
    (table.session(index).error().unwrap().kind(), table.error(index))
}

fn with_map(cells: u32) -> Sim<Raid> {
    let map = (0..cells).map(|cell| cell | 1 << 31).collect();
    Sim::new(RAID, World { map, ..World::default() }).with_players(2).unwrap()
}

#[test]
fn another_game_version_or_rate_is_refused_by_name_and_the_seat_stays_free() {
    let mut table = lobby(raid_for(2));
    let differs = |what| (ErrorKind::WrongVersion, format!("the host has {what}: both need the same"));
    let cases = [
        (
            Raid { name: "chess", ..RAID },
            60,
            (ErrorKind::WrongGame, r#"the host plays the game "raid", not "chess""#.into()),
        ),
        (Raid { rules: 2, ..RAID }, 60, differs("rules version 1 and this game has 2")),
        (Raid { schema: 3, ..RAID }, 60, differs("schema version 1 and this game has 3")),
        (RAID, 35, differs("a rate of 60 Hz and this game has 35 Hz")),
    ];
    for (game, rate, expected) in cases {
        table.add(Session::join([game], Rate::hz(rate).unwrap(), table.link.add_end(), 0));
        assert_eq!(refusal(&mut table, 1), expected);
        assert_eq!(table.session(0).status(), Status::Gathering { missing: 1 });
        table.peers.pop();
    }
    table.join(RAID);
    table.play_to(60, &mut drumming);
}

#[test]
fn a_guest_with_several_games_plays_the_hosts() {
    let mut table = lobby(raid_for(2));
    let games = [Raid { name: "chess", ..RAID }, RAID, Raid { rules: 2, ..RAID }];
    table.add(Session::join(games, Rate::HZ_60, table.link.add_end(), 0));
    table.play_to(60, &mut drumming);
    assert_eq!(table.session(1).game().map(|game| (game.name, game.rules)), Some(("raid", 1)));
    assert_eq!(table.session(1).options(), Some(Options::rollback()));
}

#[test]
fn a_host_is_told_why_its_match_cannot_be() {
    let link = SimulatedLink::new(1, Conditions::perfect());
    let refusal = |sim| Session::host(sim, Options::rollback(), link.add_end()).unwrap_err().to_string();
    assert!(
        refusal(raid_for(2).with_timestep(Timestep::CAPPED))
            .starts_with("the variable step cannot be played")
    );
    assert_eq!(refusal(raid_for(1)), "a match needs 2 to 16 players: use Sim::with_players");
    assert!(refusal(with_map(1_700_000)).ends_with("bytes as a save, and a match can send 8 MiB"));
}

#[test]
fn a_match_begins_from_a_save_and_counts_on_from_its_step() {
    let mut sim = raid_for(2);
    for step in 0..1000 {
        sim.step(&[if step % 100 == 0 { Pad::default().with(Button::Fire) } else { Pad::default() }]);
    }
    let loaded = Sim::load(RAID, &GameFile::from_bytes(&sim.save().unwrap()).unwrap()).unwrap();
    let world = Table::new(1, one_way(30), loaded, Options::rollback()).play_to(1100, &mut drumming);
    assert_eq!(world.presses, [20, 8, 0, 0]);
}

#[test]
fn a_world_of_200_kb_crosses_a_bad_link() {
    let conditions = one_way(100).with_jitter(0.03).with_loss(0.2).with_damage(0.05).with_duplication(0.1);
    let mut table = Table::new(1, conditions, with_map(40_000), Options::rollback());
    assert_eq!(table.play_to(10, &mut idle).map, with_map(40_000).world().map);
    assert!(table.now < millis(7000), "{:?}", table.now);
    println!("{:?}", table.now);
}

#[test]
fn a_world_that_the_game_finds_invalid_is_refused() {
    let world = World { boss: Boss { health: 5000, rage: 0 }, ..World::default() };
    let mut table = lobby(Sim::new(Raid { most_health: 5000, ..RAID }, world).with_players(2).unwrap());
    table.join(RAID);
    let (_, message) = refusal(&mut table, 1);
    assert!(
        message.starts_with("the host's world cannot be played")
            && message.ends_with("no boss is that strong")
    );
}

#[test]
fn a_guest_may_call_long_before_the_host_is_there() {
    let mut table = lobby(raid_for(2));
    table.peers[0].next_frame = millis(60_000);
    table.link.set_conditions(Conditions::perfect().with_loss(1.0));
    table.add(Session::join([RAID], Rate::HZ_60, table.link.add_end(), 0).with_wait(90.0));
    table.run_for(millis(59_000), &mut idle);
    assert_eq!(table.session(1).status(), Status::Connecting);
    table.link.set_conditions(one_way(30));
    table.play_to(60, &mut drumming);
}

#[test]
fn a_seat_is_freed_when_its_guest_leaves_or_vanishes() {
    let mut table = lobby(raid_for(4));
    for _ in 0..2 {
        table.join(RAID);
    }
    table.run_until_all(Status::Gathering { missing: 1 }, &mut idle);
    table.peers.remove(1);
    table.run_for(millis(500), &mut idle);
    assert_eq!(table.session(1).status(), Status::Gathering { missing: 2 });

    let vanished = table.peers.remove(1);
    table.run_for(millis(10_500), &mut idle);
    assert_eq!(table.session(0).status(), Status::Gathering { missing: 3 });
    drop(vanished);
    for _ in 0..3 {
        table.join(RAID);
    }
    assert_eq!(table.play_to(102, &mut drumming).presses, [10, 8, 6, 5]);
}

#[test]
fn of_two_guests_who_race_for_a_seat_one_is_turned_away_and_so_is_a_latecomer() {
    let mut table = Table::new(1, one_way(30), raid_for(2), Options::rollback());
    for _ in 0..2 {
        table.join(RAID);
        assert_eq!(
            refusal(&mut table, 2),
            (ErrorKind::Disconnected, "the host's match has begun, and takes no late players".into())
        );
        table.peers.pop();
    }
    table.play_to(100, &mut drumming);
    assert!(table.session(0).stats().strangers >= 2);
}

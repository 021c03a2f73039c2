//! The game with every feature that it is meant to work with.

use std::time::Duration;

use shove::rules::{Effect, Shove};
use shove::world::{Phase, Setup, World};
use shove::{app, bot};
use tickwright::file::{GameFile, MemoryFile};
use tickwright::{Checksum, Event, Key, Playback, Rate, Sim, check_determinism};
use tickwright_net::{Conditions, Session, SimulatedLink, Status};
use tickwright_window::Storage;

const FRAME: Duration = Duration::from_nanos(16_666_667);

fn match_for(seed: u64, players: usize, rounds: u32) -> Sim<Shove> {
    Sim::new(Shove, World::new(seed, Setup { rounds, ..Setup::ONLINE })).with_players(players).unwrap()
}

#[test]
fn it_is_deterministic() {
    check_determinism(match_for(1, 4, 1), 400, bot::decide).unwrap();
}

#[test]
fn rounds_are_short_and_are_mostly_decided_by_pushes() {
    for players in [2, 16] {
        let (mut sim, mut lengths, mut winners) = (match_for(7, players, 5), Vec::new(), Vec::new());
        loop {
            let inputs: Vec<_> = (0..players).map(|player| bot::decide(player, sim.world())).collect();
            let age = sim.world().age;
            if sim.step(&inputs).quit() {
                break;
            }
            if let (true, Phase::RoundOver { winner }) =
                (sim.effects().contains(&Effect::RoundOver), sim.world().phase)
            {
                lengths.push(age / 60);
                winners.extend(winner);
            }
        }
        let pushes =
            sim.world().players.iter().map(|player| player.score).sum::<u32>() - 3 * winners.len() as u32;
        let falls = 5 * (players.max(6) as u32 - 1);
        println!(
            "{players} players: rounds of {lengths:?} s, won by {winners:?}; {pushes} of {falls} falls were pushes"
        );
        assert!(lengths.len() == 5 && lengths.iter().all(|seconds| (5..=31).contains(seconds)));
        assert!(2 * pushes > falls && winners.iter().any(|winner| *winner != winners[0]));
    }
}

#[test]
fn a_match_with_a_latecomer_outlives_its_host_and_every_replay_verifies() {
    let link = SimulatedLink::new(1, Conditions::perfect().with_delay(0.04).with_loss(0.05));
    let guest = || Session::join([Shove], Rate::HZ_60, link.add_end(), 0);
    let recorded = |mut session: Session<_, _>| {
        let replay = MemoryFile::new();
        session.record(replay.clone()).unwrap();
        (session, replay)
    };
    let host = Session::host(app::new_match(3, 1).unwrap(), app::options().unwrap(), link.add_end()).unwrap();
    let mut peers = vec![recorded(host), recorded(guest())];
    for frame in 0..4000 {
        match frame {
            200 => peers.push(recorded(guest())),
            400 => std::mem::forget(peers.remove(0)),
            _ => {}
        }
        link.advance(FRAME);
        for (session, _) in &mut peers {
            session.frame(FRAME, &mut bot::decide);
        }
    }
    let end = Checksum::of(peers[0].0.confirmed().unwrap().world()).unwrap();
    for (session, replay) in &peers {
        assert!(session.status() == Status::Ended && session.error().is_none(), "{:?}", session.error());
        let mut playback = Playback::new(Shove, GameFile::from_bytes(&replay.bytes()).unwrap()).unwrap();
        playback.verify().unwrap();
        assert_eq!(
            (Checksum::of(playback.sim().world()).unwrap(), playback.sim().world().phase),
            (end, Phase::Podium)
        );
    }
}

#[test]
fn a_key_takes_a_seat_from_its_bot_and_a_round_ends_with_a_kill_cam() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = app::window().headless(app::play(&Storage::folder(folder.path()), 1, 5).unwrap());
    window.update(FRAME);
    for key in [Key::Enter, Key::D] {
        window.handle(Event::Key(key, true));
        window.update(FRAME);
        window.update(FRAME);
    }
    let humans: Vec<_> =
        window.app().runner().sim().world().players.iter().map(|player| player.is_human).collect();
    assert_eq!(humans[..3], [false, true, false]);
    while window.app().view().kill_cam.is_none() {
        window.update(FRAME * 4);
    }
    let (clip, _) = window.app().view().kill_cam.as_ref().unwrap();
    assert_eq!(clip.latest_frame().current().phase, Phase::Fight);
    assert!(matches!(window.app().runner().sim().world().phase, Phase::RoundOver { .. }));
}

//! One-shots, hit stop and slow motion across rollbacks.

use std::time::Duration;

use tickwright::{Pad, Sim};
use tickwright_net::{Options, Status};

use crate::raid::{Boss, Button, Effect, RAID, Raid, World, drumming, raid_for};
use crate::table::{Table, both_modes, millis, one_way};

fn count(effects: &[Effect], effect: Effect) -> usize {
    effects.iter().filter(|other| **other == effect).count()
}

/// Each entry is a player, the step at which they press, and the button.
fn script(presses: &[(usize, u64, Button)]) -> impl FnMut(usize, &World) -> Pad {
    move |player, world| {
        let due = presses.iter().filter(|(who, step, _)| (*who, *step) == (player, world.steps));
        due.fold(Pad::default(), |pad, (.., button)| pad.with(*button))
    }
}

fn boss_fight(health: u32, hit_stop: f64, options: Options) -> Table<Raid> {
    let world = World { boss: Boss { health, rage: 0 }, ..World::default() };
    Table::new(1, one_way(100), Sim::new(Raid { hit_stop, ..RAID }, world).with_players(2).unwrap(), options)
}

/// How long the first 300 steps take on the host.
fn length_of(table: &mut Table<Raid>, presses: &[(usize, u64, Button)]) -> Duration {
    table.run_until_all(Status::Playing, &mut script(presses));
    let start = table.now;
    table.run_until(&mut script(presses), |table| table.peers[0].session.steps() >= 300);
    let length = table.now - start;
    table.play_to(320, &mut script(presses));
    length
}

#[test]
fn each_hit_is_delivered_once_however_often_its_step_runs() {
    for options in both_modes() {
        let mut table = Table::new(1, one_way(100).with_loss(0.1), raid_for(3), options);
        let presses = table.play_to(596, &mut drumming).presses;
        assert_eq!(presses, [59, 46, 37, 0]);
        for peer in &table.peers {
            assert_eq!([0, 1, 2].map(|player| count(&peer.effects, Effect::Hit { player })), [59, 46, 37]);
            assert!(options.prediction() == 0 || peer.session.stats().rollbacks > 100);
        }
    }
}

#[test]
fn a_mispredicted_boss_kill_explodes_but_gives_no_trophy_and_no_slow_motion() {
    let mut table = boss_fight(1, 0.035, Options::rollback());
    // The host fires before it hears of the healing.
    let length = length_of(&mut table, &[(1, 99, Button::Heal), (0, 100, Button::Fire)]);
    assert_eq!(table.peers[0].effects, [Effect::Hit { player: 0 }, Effect::Explosion]);
    assert_eq!(table.peers[1].effects, [Effect::Hit { player: 0 }]);
    assert!((millis(4950)..millis(5120)).contains(&length), "{length:?}");
}

#[test]
fn a_true_boss_kill_gives_each_peer_one_trophy_and_a_second_of_slow_motion() {
    let mut table = boss_fight(1, 0.0, Options::rollback());
    let length = length_of(&mut table, &[(0, 100, Button::Fire), (1, 101, Button::Heal)]);
    for peer in &table.peers {
        assert_eq!(peer.effects, [Effect::Hit { player: 0 }, Effect::Explosion, Effect::Trophy]);
    }
    // A second at a quarter of the speed costs 0.75 s.
    assert!((millis(5650)..millis(5850)).contains(&length), "{length:?}");
}

#[test]
fn a_trophy_comes_with_the_frame_that_confirms_its_step() {
    let mut table = boss_fight(1, 0.0, Options::rollback());
    let mut input = script(&[(0, 100, Button::Fire)]);
    for (effect, shown, confirmed) in
        [(Effect::Explosion, 103..104, 0..103), (Effect::Trophy, 107..112, 103..105)]
    {
        table.run_until(&mut input, |table| table.peers[0].effects.contains(&effect));
        let host = table.session(0);
        assert!(
            shown.contains(&host.steps()) && confirmed.contains(&host.confirmed().unwrap().steps()),
            "{host:?}"
        );
    }
}

#[test]
fn every_peer_holds_once_for_each_hit() {
    for options in [Options::rollback(), Options::lockstep().with_delay(16).unwrap()] {
        let mut table = boss_fight(0, 0.1, options);
        let mut holds = [(false, 0); 2];
        let mut input = script(&[
            (0, 50, Button::Fire),
            (1, 52, Button::Heal),
            (1, 100, Button::Heal),
            (1, 150, Button::Fire),
        ]);
        while table.session(0).steps() < 250 {
            let (index, _) = table.frame(&mut input);
            let (is_held, (was_held, count)) = (table.session(index).clock().is_hit_stopped(), holds[index]);
            holds[index] = (is_held, count + u32::from(is_held && !was_held));
        }
        assert_eq!(holds, [(false, 2); 2]);
        assert!(table.session(0).steps().abs_diff(table.session(1).steps()) <= 3);
    }
}

#[test]
fn a_quit_ends_the_match_on_its_step_for_everyone() {
    for options in both_modes() {
        let mut table = Table::new(1, one_way(100).with_loss(0.1), raid_for(3), options);
        table.run_until_all(Status::Ended, &mut script(&[(2, 50, Button::Quit)]));
        assert_eq!(table.errors(), [None, None, None]);
        let last = 51 + u64::from(options.delay());
        assert!(table.peers.iter().all(|peer| peer.session.latest_frame().unwrap().current().steps == last));
    }
}

#[test]
fn a_mispredicted_quit_ends_nothing_and_loses_no_press_made_after_it() {
    let mut table = boss_fight(0, 0.0, Options::rollback());
    let mut input = script(&[(1, 99, Button::Heal), (0, 100, Button::Quit), (0, 102, Button::Fire)]);
    assert_eq!(table.play_to(200, &mut input).presses, [1, 0, 0, 0]);
    assert!(table.peers.iter().all(|peer| count(&peer.effects, Effect::Hit { player: 0 }) == 1));
}

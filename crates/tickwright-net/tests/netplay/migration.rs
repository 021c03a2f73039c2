//! Matches that outlive their host.

use tickwright::{Pad, Rate, Rng};
use tickwright_net::{Options, Party, Status};

use crate::crowd::{Crowd, Fair, end_of, fair, named};
use crate::raid::Button::Fire;
use crate::table::one_way;

const REJOINS: &str = "the match has gone on without this game, which joins it again";

fn usual(machines: usize) -> Crowd {
    Crowd::hosted(1, one_way(60).with_loss(0.05), Options::default(), machines)
}

impl Crowd {
    /// Returns how many seconds it took until there is a host, and every machine has confirmed a new step.
    fn recover(&mut self) -> f32 {
        let electing = self.run_until(|crowd| !crowd.hosts().is_empty() || crowd.errors().concat() != "");
        let steps = self.machines.iter().map(|machine| machine.session.steps()).max().unwrap();
        let is_past = |crowd: &Self| {
            assert_eq!(crowd.errors().concat(), "");
            crowd
                .machines
                .iter()
                .all(|machine| machine.session.confirmed().is_some_and(|now| now.steps() > steps))
        };
        electing + self.run_until(is_past)
    }

    fn address_of_host(&self) -> usize {
        self.machines[self.hosts()[0]].address
    }
}

#[test]
fn two_hundred_matches_with_host_crashes_at_random_moments_end_in_agreement() {
    let (mut changes, mut longest) = (0, 0.0_f32);
    for seed in 0..200 {
        let mut rng = Rng::new(seed);
        let conditions = one_way(rng.range(5..80) as u64).with_jitter(0.02).with_loss(rng.between(0.0, 0.1));
        let conditions = conditions.with_damage(0.01).with_duplication(0.02).with_reordering(0.02);
        let options = [Options::rollback(), Options::lockstep().with_delay(10).unwrap()][seed as usize % 2];
        let options = if seed % 4 < 2 { options } else { options.with_patience(6).unwrap() };
        let machines = if seed % 25 == 0 { 16 } else { rng.range(3..7) as usize };
        let mut crowd = Crowd::hosted(seed, conditions, options, machines);
        for _ in 0..rng.range(1..4) {
            crowd.run_for(rng.between(0.3, 2.0));
            let host = crowd.hosts()[0];
            let party = crowd.session(host).party().clone();
            crowd.kill(host);
            longest = longest.max(crowd.recover());
            changes += 1;
            assert!(longest < 5.0 && crowd.hosts().len() == 1, "seed {seed}: {longest}");
            if crowd.machines.len() < 3 || rng.chance(0.5) {
                crowd.join(Fair::default(), party, crowd.address_of_host());
                crowd.run_until_all(Status::Playing);
            }
        }
        crowd.finish();
        // A guest never takes back a confirmed step, unless it fetches the world again.
        assert_eq!(crowd.warnings().concat(), "", "seed {seed}");
    }
    println!("{changes} hosts were replaced, each within {longest:.1} s");
}

#[test]
fn steps_that_only_one_guest_has_confirmed_are_kept_and_no_press_is_lost() {
    for options in [Options::default(), Options::default().with_patience(8).unwrap()] {
        let mut crowd = Crowd::hosted(1, one_way(20), options, 4);
        crowd.hands = |_, _| Pad::default();
        crowd.run_for(1.0);
        let before = crowd.session(3).confirmed().unwrap().world().presses;
        // The first two candidates miss the host's last moments, in which all press.
        crowd.cut_off(1, true);
        crowd.cut_off(2, true);
        crowd.hands = |_, _| Pad::default().with(Fire);
        crowd.run_for(0.1);
        crowd.hands = |_, _| Pad::default();
        crowd.run_for(0.6);
        crowd.kill(0);
        crowd.cut_off(0, false);
        crowd.cut_off(1, false);
        crowd.recover();
        let world = crowd.finish();
        assert_eq!([0, 1, 2, 3].map(|player| world.presses[player] - before[player]), [1; 4]);
        assert_eq!(crowd.warnings().concat(), "");
    }
}

#[test]
fn a_host_who_leaves_is_replaced_at_once_even_by_a_lone_guest_and_can_come_back() {
    for machines in [2, 5] {
        let mut crowd = usual(machines);
        crowd.session(0).leave();
        let mut former = crowd.machines.remove(0);
        for _ in 0..3 {
            former.session.frame(crate::table::FRAME * 7, &mut crowd.hands);
        }
        assert!(crowd.recover() < 1.6);
        end_of(&former.replay.bytes());
        let host = crowd.hosts()[0];
        let player = crowd.session(host).player();
        assert!(crowd.machines.iter().all(|machine| machine.session.hosts_player() == player));

        former.session.rejoin([Fair::default()], Rate::HZ_60).unwrap();
        former.replay = Default::default();
        former.session.record(former.replay.clone()).unwrap();
        crowd.machines.push(former);
        crowd.run_until_all(Status::Playing);
        assert_eq!(crowd.finish().book[0], "+0.+0");
    }
}

#[test]
fn a_host_that_was_frozen_or_cut_off_comes_back_as_a_guest_by_itself() {
    for (is_frozen, seconds) in [(true, 4.0), (false, 4.0), (true, 20.0), (false, 20.0)] {
        let mut crowd = usual(4);
        crowd.machines[0].is_frozen = is_frozen;
        crowd.cut_off(0, true);
        crowd.run_for(seconds);
        crowd.machines[0].is_frozen = false;
        crowd.cut_off(0, false);
        crowd.run_until(|crowd| crowd.hosts().len() == 1);
        crowd.run_until_all(Status::Playing);
        assert_eq!(crowd.finish().book[..4], ["+0.+0", "+1", "+2", "+3"]);
        assert_eq!(crowd.warnings(), [REJOINS]);
    }
}

#[test]
fn a_guest_who_has_lost_its_own_link_never_makes_itself_host() {
    for (machines, seconds) in [(2, 5.0), (2, 20.0), (3, 5.0), (5, 5.0), (5, 20.0)] {
        for lost in 1..machines {
            let mut crowd = usual(machines);
            crowd.cut_off(lost, true);
            let end = crowd.now.as_secs_f32() + seconds;
            crowd.run_until(|crowd| crowd.hosts() != [0] || crowd.now.as_secs_f32() >= end);
            assert_eq!(crowd.hosts(), [0]);
            crowd.cut_off(lost, false);
            if seconds > 10.0 {
                let remark = match machines {
                    2 => "or this machine has lost its connection",
                    _ => "and too few of the other players could be reached to go on without it",
                };
                assert_eq!(crowd.errors()[lost], format!("the host stopped answering, {remark}"));
                crowd.machines.remove(lost);
            }
            crowd.finish();
            assert_eq!((crowd.hosts(), crowd.warnings()), (vec![0], vec![]));
        }
    }
}

#[test]
fn the_next_candidate_steps_in_if_the_first_has_gone_with_the_host() {
    for other in 1..6 {
        let mut crowd = usual(6);
        crowd.kill(other);
        crowd.kill(0);
        assert!(crowd.recover() < 5.0);
        let book = crowd.finish().book;
        assert_eq!(book.iter().filter(|book| book.ends_with('.')).count(), 2);
        assert_eq!(crowd.warnings().concat(), "");
    }
}

#[test]
fn a_guest_who_misses_the_election_joins_again_and_a_spectator_comes_along() {
    let mut crowd = Crowd::hosted(1, one_way(30), Options::default().with_spectators(1).unwrap(), 5);
    crowd.join(Fair::default(), Party::spectator(), 0);
    crowd.run_until_all(Status::Playing);
    crowd.run_for(1.0);
    crowd.cut_off(4, true);
    crowd.kill(0);
    crowd.run_for(5.0);
    crowd.cut_off(3, false);
    crowd.run_until(|crowd| !crowd.warnings().is_empty());
    crowd.run_until_all(Status::Playing);
    assert_eq!(crowd.finish().book[..5], ["+0.", "+1", "+2", "+3", "+4.+4"]);
    assert_eq!(crowd.warnings(), [REJOINS]);
}

#[test]
fn guests_call_only_three_others_and_only_once_the_host_has_gone() {
    let mut crowd = usual(8);
    let called =
        |crowd: &Crowd| (1..8).filter(|to| (1..8).any(|from| crowd.link.bytes_sent(from, *to) > 0)).count();
    crowd.run_for(5.0);
    assert_eq!(called(&crowd), 0);
    for index in 0..8 {
        crowd.cut_off(index, true);
    }
    crowd.run_for(15.0);
    assert_eq!(called(&crowd), 3);
    for machine in &crowd.machines[1..] {
        assert_eq!(machine.session.status(), Status::Ended);
        end_of(&machine.replay.bytes());
    }
}

#[test]
fn the_new_host_keeps_the_pause_takes_latecomers_traces_a_desync_and_offers_a_rematch() {
    let mut crowd = Crowd::hosted(1, one_way(30), Options::default().with_pause(), 3);
    crowd.session(2).set_paused(true).unwrap();
    crowd.run_until_all(Status::Paused { player: 2 });
    crowd.kill(0);
    crowd.run_until_all(Status::Reconnecting);
    crowd.run_until_all(Status::Paused { player: 2 });
    crowd.session(1).set_paused(false).unwrap();
    crowd.run_until_all(Status::Playing);

    crowd.join(Fair { glitch: Some(900) }, named("odd"), crowd.address_of_host());
    crowd.run_until_all(Status::Ended);
    let host = crowd.hosts()[0];
    let desync = crowd.session(host).desync().unwrap();
    assert_eq!((desync.step(), desync.host(), desync.guest()), (900, 1 + host, 3));
    assert_eq!(desync.saves().map(|(player, _)| player).collect::<Vec<_>>(), [1 + host, 3]);

    crowd.machines.pop();
    crowd.session(host).rematch(fair(2).unwrap(), Options::default()).unwrap();
    crowd.session(1 - host).return_to_lobby().unwrap();
    for machine in &mut crowd.machines {
        machine.replay = Default::default();
        machine.session.record(machine.replay.clone()).unwrap();
    }
    crowd.run_until_all(Status::Playing);
    crowd.finish();
    assert_eq!(crowd.session(host).player(), Some(0));
}

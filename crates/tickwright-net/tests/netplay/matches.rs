//! Matches end equal, keep their pace and can be replayed.

use std::time::Duration;

use tickwright::file::{GameFile, MemoryFile};
use tickwright::{Checksum, Clock, InputSource, Latch, Pad, Playback, Rng, Seat, Stick};
use tickwright_net::{Conditions, Options, Status};

use crate::raid::{Button, RAID, Raid, World, drumming, idle, raid_for};
use crate::table::{Table, both_modes, millis, one_way};

/// Players who tap in real time, whether or not steps are running. All that they gave is kept.
struct Tappers {
    rng: Rng,
    latches: [Latch; 4],
    taps: [u32; 4],
    given: [Vec<Pad>; 4],
}

impl InputSource<Raid> for Tappers {
    fn input(&mut self, Seat { player, .. }: Seat, _: &World, clock: &Clock) -> Pad {
        let pad = self.latches[player].take(clock);
        self.given[player].push(pad);
        pad
    }
}

impl Tappers {
    fn new(seed: u64) -> Self {
        Self { rng: Rng::new(seed), latches: Default::default(), taps: [0; 4], given: Default::default() }
    }

    /// Plays until `until` holds, at about three taps a second.
    fn play(&mut self, table: &mut Table<Raid>, until: impl Fn(&Table<Raid>) -> bool) {
        while !until(table) {
            let (index, _) = table.frame(self);
            let peer = &table.peers[index];
            assert!(peer.session.error().is_none() && table.now.as_secs() < 600, "{:?}", table.errors());
            if peer.session.steps() > 0 && self.rng.chance(3.0 * peer.frame_time.as_secs_f32()) {
                let player = peer.session.player().unwrap();
                self.taps[player] += 1;
                [true, false]
                    .into_iter()
                    .for_each(|down| self.latches[player].set_button(Button::Fire, down, None));
            }
        }
    }

    fn offline(&self, players: usize, delay: u32, steps: usize) -> World {
        let (mut sim, idle_steps) = (raid_for(players), delay.max(1) as usize);
        for step in 0..steps {
            let input =
                |given: &Vec<Pad>| step.checked_sub(idle_steps).map_or(Pad::default(), |index| given[index]);
            sim.step(&self.given[..players].iter().map(input).collect::<Vec<_>>());
        }
        sim.world().clone()
    }
}

/// 2 to 4 players at 30 to 144 fps, with up to 150 ms each way, 20% loss and 1% damage. Every fourth link is
/// the worst.
fn seeded_match(seed: u64, options: Options, delays: std::ops::Range<i32>) -> Table<Raid> {
    let mut rng = Rng::new(seed);
    let (delay, loss) =
        if seed.is_multiple_of(4) { (150, 0.2) } else { (rng.range(50..151), rng.between(0.0, 0.2)) };
    let conditions = one_way(delay as u64)
        .with_jitter(millis(rng.below(30).into()))
        .with_loss(loss)
        .with_damage(0.01)
        .with_duplication(0.02)
        .with_reordering(0.02);
    let (players, options) = (2 + seed as usize % 3, options.with_delay(rng.range(delays) as u32).unwrap());
    let mut table = Table::new(seed, conditions, raid_for(players), options);
    for peer in &mut table.peers {
        peer.frame_time = Duration::from_secs(1) / *rng.pick(&[30, 60, 60, 75, 144]).unwrap();
    }

    let mut tappers = Tappers::new(seed);
    tappers.play(&mut table, |table| table.peers[0].session.steps() >= 220);
    let world = table.play_to(300, &mut tappers);
    assert_eq!(world, tappers.offline(players, options.delay(), 300), "seed {seed}");
    assert_eq!(world.presses, tappers.taps, "seed {seed}");
    table
}

fn total(table: &Table<Raid>, figure: fn(tickwright_net::Stats) -> u64) -> u64 {
    table.peers.iter().map(|peer| figure(peer.session.stats())).sum()
}

#[test]
fn two_hundred_rollback_matches_on_bad_links_equal_offline_runs_and_lose_no_press() {
    let mut damaged = 0;
    for seed in 0..200 {
        let table = seeded_match(seed, Options::rollback(), 0..3);
        assert!(table.peers.iter().all(|peer| peer.session.stats().rollbacks > 0), "seed {seed}");
        damaged += total(&table, |stats| stats.damaged);
    }
    assert!(damaged > 2000, "{damaged}");
}

#[test]
fn two_hundred_lockstep_matches_on_bad_links_equal_offline_runs_and_lose_no_press() {
    for seed in 0..200 {
        let table = seeded_match(seed, Options::lockstep(), 6..12);
        assert_eq!(total(&table, |stats| stats.rollbacks), 0, "seed {seed}");
        assert!(total(&table, |stats| stats.stalls) > 0, "seed {seed}");
    }
}

#[test]
fn the_extremes_of_delay_and_prediction_play_through_an_outage() {
    for (delay, prediction) in [(0, 0), (1, 0), (30, 0), (0, 1), (0, 30), (30, 30)] {
        let options = Options::rollback().with_delay(delay).unwrap().with_prediction(prediction).unwrap();
        let mut table = Table::new(1, one_way(400).with_loss(0.2), raid_for(4), options);
        table.run_until(&mut drumming, |table| table.peers[0].session.steps() >= 30);
        table.link.set_conditions(Conditions::perfect().with_loss(1.0));
        table.run_for(millis(3000), &mut drumming);
        table.link.set_conditions(one_way(400).with_loss(0.2));
        assert_eq!(table.play_to(200 + u64::from(delay), &mut drumming).presses, [20, 15, 13, 11]);
        assert_eq!(total(&table, |stats| stats.rollbacks) > 0, prediction > 0);
    }
}

#[test]
fn a_three_second_outage_is_waited_out_and_the_taps_made_in_it_count() {
    for options in both_modes() {
        let (mut table, mut tappers) = (Table::new(1, one_way(20), raid_for(2), options), Tappers::new(1));
        tappers.play(&mut table, |table| table.now >= millis(2000));
        table.link.set_conditions(Conditions::perfect().with_loss(1.0));
        tappers.play(&mut table, |table| table.now >= millis(5000));
        assert_eq!(
            [0, 1].map(|index| table.session(index).status()),
            [1, 0].map(|player| Status::Waiting { player })
        );
        assert!(tappers.taps[0] > table.session(0).latest_frame().unwrap().current().presses[0] + 4);

        table.link.set_conditions(one_way(20));
        table.run_for(millis(100), &mut tappers);
        assert_eq!(table.session(0).status(), Status::Playing);
        assert_eq!(table.play_to(300, &mut tappers).presses, tappers.taps);
    }
}

/// The slowest peer's steps a second over a minute, from the first step on.
fn pace(table: &mut Table<Raid>) -> f64 {
    table.run_until_all(Status::Playing, &mut drumming);
    let before: Vec<_> = table.peers.iter().map(|peer| peer.session.steps()).collect();
    table.run_for(millis(60_000), &mut drumming);
    let gains = table.peers.iter().zip(before).map(|(peer, before)| peer.session.steps() - before);
    gains.min().unwrap() as f64 / 60.0
}

#[test]
fn rollback_at_50_ms_and_5_percent_loss_holds_59_steps_a_second() {
    for seed in 0..3 {
        let players = 2 + seed as usize;
        let pace =
            pace(&mut Table::new(seed, one_way(50).with_loss(0.05), raid_for(players), Options::rollback()));
        assert!((59.0..60.5).contains(&pace), "seed {seed}: {pace}");
    }
}

/// `--nocapture` prints the table in the docs.
#[test]
fn a_match_holds_its_pace_while_delay_and_prediction_cover_the_trips() {
    let lockstep = |delay| Options::lockstep().with_delay(delay).unwrap();
    let cases = [
        (2, Options::rollback(), 50, 0.05, 59.0),
        (2, Options::rollback(), 150, 0.2, 59.0),
        (4, Options::rollback(), 50, 0.05, 59.0),
        (4, Options::rollback(), 100, 0.05, 59.5),
        (2, Options::lockstep(), 50, 0.05, 59.0),
        (2, lockstep(12), 150, 0.2, 59.0),
        (4, Options::lockstep(), 5, 0.0, 59.0),
        (4, lockstep(9), 50, 0.05, 59.0),
    ];
    for (players, options, delay, loss, least) in cases {
        let mut table = Table::new(1, one_way(delay).with_loss(loss), raid_for(players), options);
        let (pace, [host, guest]) = (pace(&mut table), [0, 1].map(|index| table.session(index).stats()));
        println!(
            "| {players} | {} | {} | {delay} ms | {:.0}% | {pace:.1} | {} | {:.1} | {:.1} |",
            options.delay(),
            options.prediction(),
            loss * 100.0,
            guest.rollback_depth,
            host.sent_per_second as f64 / 1000.0,
            guest.sent_per_second as f64 / 1000.0,
        );
        assert!(pace >= least, "{pace}");
    }
}

#[test]
fn the_host_of_four_sends_under_15_kb_a_second_and_under_50_with_every_stick_moving() {
    for (moves, most) in [(0.0, 15_000), (1.0, 50_000)] {
        let mut table = Table::new(1, one_way(50).with_loss(0.05), raid_for(4), Options::rollback());
        let mut input = |player, world: &World| {
            let (y, x) = (world.steps as f32 / 9.0 + player as f32).sin_cos();
            drumming(player, world).with_stick(Stick::Left, [moves * x, moves * y])
        };
        let mut second = || {
            table.run_for(millis(1000), &mut input);
            table.session(0).stats().sent_per_second
        };
        let mean = (0..62).map(|_| second()).skip(2).sum::<u64>() / 60;
        println!("sticks {moves}: {mean} bytes a second");
        assert!((most / 2..most).contains(&mean) && table.session(0).steps() > 3650, "{mean}");
    }
}

#[test]
fn a_clock_that_runs_2_percent_fast_is_nudged_into_line_without_a_stall_or_a_jump() {
    let mut table = Table::new(1, one_way(50), raid_for(2), Options::rollback());
    table.peers[1].skew = 0.02;
    table.run_for(millis(5000), &mut idle);
    let mut drawn = [None; 2];
    while table.now < millis(60_000) {
        let (index, frame) = table.frame(&mut idle);
        let now = frame.map(|frame| frame.previous().steps as f32 + frame.alpha()).unwrap();
        assert!(drawn[index].replace(now).is_none_or(|before| (0.95..1.05).contains(&(now - before))));
        assert!(table.session(0).steps().abs_diff(table.session(1).steps()) <= 4);
    }
    assert_eq!(total(&table, |stats| stats.stalls), 0);
}

#[test]
fn the_picture_blends_neighbouring_steps_and_never_goes_back() {
    for options in both_modes() {
        let sim =
            tickwright::Sim::new(Raid { hit_stop: 0.035, ..RAID }, World::default()).with_players(2).unwrap();
        let mut table = Table::new(3, one_way(300).with_jitter(0.04).with_loss(0.2), sim, options);
        table.peers[1].frame_time = millis(7);
        table.set_last_step(400);
        let mut drawn = [0.0; 2];
        while table.session(1).status() != Status::Ended {
            let (index, Some(frame)) = table.frame(&mut drumming) else { continue };
            assert_eq!(frame.previous().steps, frame.current().steps.saturating_sub(1));
            let now = frame.blend(|world| world.steps as f32);
            assert!(std::mem::replace(&mut drawn[index], now) <= now);
        }
        assert_eq!(drawn, [400.0; 2]);
        assert!(total(&table, |stats| stats.stalls) > 0);
    }
}

#[test]
fn the_figures_show_the_ping_the_depth_and_the_bandwidth() {
    let mut table = Table::new(1, one_way(100), raid_for(2), Options::rollback());
    table.run_for(millis(10_000), &mut drumming);
    let [host, guest] = [0, 1].map(|index| table.session(index).stats());
    assert!((200..=234).contains(&host.ping.as_millis()), "{host:?}");
    assert!((4..=6).contains(&host.rollback_depth), "{host:?}");
    assert!((2500..4000).contains(&host.sent_per_second), "{host:?}");
    assert!(host.sent_per_second.abs_diff(guest.received_per_second) < 200);
    assert_eq!((host.damaged, host.oversized, host.stale, host.strangers), (0, 0, 0, 0));
}

#[test]
fn every_peer_records_the_same_ordinary_replay() {
    for options in both_modes() {
        let mut table = Table::new(1, one_way(80).with_loss(0.1), raid_for(3), options);
        let files = [(); 3].map(|()| MemoryFile::new());
        table
            .peers
            .iter_mut()
            .zip(&files)
            .for_each(|(peer, file)| peer.session.record(file.clone()).unwrap());
        let world = table.play_to(250, &mut drumming);
        table.session(0).stop_recording().unwrap();

        assert!(files.iter().all(|file| file.bytes() == files[0].bytes()));
        let replay = GameFile::from_bytes(&files[0].bytes()).unwrap();
        assert_eq!((replay.end(), replay.checksum()), (250, Checksum::of(&world).ok()));
        assert!(replay.fault().is_none());
        Playback::new(RAID, replay).unwrap().verify().unwrap();
    }
}

#[test]
fn a_recording_can_begin_in_mid_match_and_is_whole_when_the_session_is_dropped() {
    let (mut table, file) = (Table::new(1, one_way(80), raid_for(2), Options::rollback()), MemoryFile::new());
    table.run_for(millis(3000), &mut drumming);
    table.session(1).record(file.clone()).unwrap();
    table.run_for(millis(3000), &mut drumming);
    let confirmed = table.session(1).confirmed().unwrap().steps();
    drop(table);

    let replay = GameFile::from_bytes(&file.bytes()).unwrap();
    assert!(replay.fault().is_none() && replay.step_at(0) > 60);
    assert_eq!(replay.step_at(replay.end()), confirmed);
    Playback::new(RAID, replay).unwrap().verify().unwrap();
}

#[test]
fn a_full_disk_ends_the_recording_and_not_the_match() {
    let mut table = Table::new(1, one_way(20), raid_for(2), Options::rollback());
    table.session(0).record(std::io::Cursor::new([0; 300])).unwrap();
    table.play_to(600, &mut drumming);
    let error = table.session(0).stop_recording().unwrap_err();
    assert_eq!(error.to_string(), "the recording stopped: failed to write whole buffer");
}

//! Run-ahead in a match.

use tickwright::file::{GameFile, MemoryFile};
use tickwright::{Game, Latch, Pad, Playback, Sim, Step};
use tickwright_net::{Options, Status};

use crate::raid::{Button, RAID, drumming, raid_for};
use crate::table::{Table, millis, one_way};

#[derive(Clone)]
struct Walk;

impl Game for Walk {
    type World = f32;
    type Input = Pad;
    type Effect = ();

    fn update(&self, x: &mut f32, step: &mut Step<Self>) {
        *x += f32::from(step.held(0, Button::Fire));
    }
}

/// How many of the host's frames, at 240 a second, pass before its press shows.
fn frames_until_shown(delay: u32, runs_ahead: bool, phase: u64) -> usize {
    let options = Options::rollback().with_delay(delay).unwrap();
    let mut table = Table::new(1, one_way(40), Sim::new(Walk, 0.0).with_players(2).unwrap(), options);
    table.session(0).set_run_ahead(runs_ahead);
    table.peers[0].frame_time /= 4;
    table.run_for(millis(3000 + phase), &mut Latch::new());
    let (mut latch, mut frames) = (Latch::new(), 0);
    latch.set_button(Button::Fire, true, None);
    loop {
        let is_hosts_turn = table.peers[0].next_frame <= table.peers[1].next_frame;
        if !is_hosts_turn {
            table.frame(&mut Latch::new());
        } else if table.frame(&mut latch).1.unwrap().blend(|x| *x) > 0.0 {
            return frames;
        } else {
            frames += 1;
        }
    }
}

#[test]
fn ones_own_press_shows_at_once_with_no_delay_and_a_step_sooner_with_one() {
    let waits = |delay, runs_ahead| [0, 4, 8, 12].map(|phase| frames_until_shown(delay, runs_ahead, phase));
    assert_eq!(waits(0, true), [0; 4]);
    assert_ne!(waits(0, false), [0; 4]);
    assert_eq!(waits(2, true).map(|frames| frames + 4), waits(2, false));
}

#[test]
fn peers_with_and_without_it_agree_and_get_the_same_effects_and_replay() {
    for delay in [0, 2] {
        let outcomes = [false, true].map(|runs_ahead| {
            let options = Options::rollback().with_delay(delay).unwrap();
            let (mut table, file) =
                (Table::new(3, one_way(90).with_loss(0.1), raid_for(3), options), MemoryFile::new());
            table.session(1).set_run_ahead(runs_ahead);
            table.session(1).record(file.clone()).unwrap();
            table.peers[1].frame_time /= 2;
            let world = table.play_to(900, &mut drumming);
            assert_eq!(table.session(1).status(), Status::Ended);
            Playback::new(RAID, GameFile::from_bytes(&file.bytes()).unwrap()).unwrap().verify().unwrap();
            (world, table.peers.swap_remove(1).effects, file.bytes())
        });
        assert_eq!(outcomes[0], outcomes[1]);
    }
}

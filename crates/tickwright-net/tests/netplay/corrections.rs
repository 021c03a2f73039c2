//! What a player sees of a wrong guess.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::{Deserialize, Serialize};
use tickwright::file::{GameFile, MemoryFile};
use tickwright::{Game, Playback, Sim, Step};
use tickwright_net::{Options, Status};

use crate::table::{Table, millis, one_way};

/// The guest runs, and the host shoots at it. A runner past the wall cannot be hit.
#[derive(Clone)]
struct Range {
    wall: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct World {
    steps: u64,
    runners: Vec<f32>,
}

#[derive(Clone, Debug, PartialEq)]
enum Effect {
    Hit { at: f32 },
}

impl Game for Range {
    type World = World;
    type Input = u8;
    type Effect = Effect;

    fn update(&self, world: &mut World, step: &mut Step<Self>) {
        assert_ne!(*step.input(0), 13, "unlucky");
        world.steps += 1;
        world.runners[0] += f32::from(*step.input(1));
        if *step.input(0) == 1 && world.runners[0] < self.wall {
            step.emit(Effect::Hit { at: world.runners[0] });
            step.hit_stop(1.0);
        }
    }

    fn is_same_effect(&self, _: &Effect, _: &Effect) -> bool {
        true
    }
}

fn range(wall: f32) -> Table<Range> {
    let sim = Sim::new(Range { wall }, World { steps: 0, runners: vec![0.0] });
    Table::new(1, one_way(150), sim.with_players(2).unwrap(), Options::rollback())
}

/// The host shoots before it hears that the guest has started to run.
fn shot(player: usize, world: &World) -> u8 {
    [world.steps == 100, world.steps >= 98][player].into()
}

/// What the host was given, what was taken back from it, and for how many frames it held.
fn watch(mut table: Table<Range>) -> (Vec<Effect>, Vec<Effect>, u32) {
    let (mut taken_back, mut held) = (Vec::new(), 0);
    while table.now < millis(5000) {
        if let (0, Some(frame)) = table.frame(&mut shot) {
            taken_back.extend_from_slice(frame.taken_back());
            held += u32::from(table.session(0).clock().is_hit_stopped());
        }
    }
    (table.peers.swap_remove(0).effects, taken_back, held)
}

#[test]
fn a_hit_that_a_rollback_moves_and_the_game_calls_the_same_is_delivered_once_and_keeps_its_hit_stop() {
    let (effects, taken_back, held) = watch(range(100.0));
    assert_eq!((effects, taken_back), (vec![Effect::Hit { at: 0.0 }], vec![]));
    assert!((59..=62).contains(&held), "{held}");
}

#[test]
fn by_default_an_effect_that_a_rollback_changes_arrives_and_the_false_one_is_taken_back() {
    /// The host pushes. The guest falls, unless it has dodged, and then the host does.
    #[derive(Clone)]
    struct Ledge;
    #[derive(Clone, Debug, PartialEq)]
    struct Fell(usize);
    impl Game for Ledge {
        type World = u64;
        type Input = bool;
        type Effect = Fell;

        fn update(&self, steps: &mut u64, step: &mut Step<Self>) {
            *steps += 1;
            if *step.input(0) {
                step.emit(Fell(usize::from(!step.input(1))));
            }
        }
    }
    let mut table =
        Table::new(1, one_way(150), Sim::new(Ledge, 0).with_players(2).unwrap(), Options::rollback());
    let mut taken_back = Vec::new();
    while table.now < millis(5000) {
        if let (0, Some(frame)) =
            table.frame(&mut |player, steps: &u64| [*steps == 100, *steps >= 98][player])
        {
            taken_back.extend_from_slice(frame.taken_back());
        }
    }
    assert_eq!((&table.peers[0].effects[..], &taken_back[..]), (&[Fell(1), Fell(0)][..], &[Fell(1)][..]));
}

#[test]
fn a_hit_that_never_was_is_taken_back_and_its_hit_stop_ends() {
    let (effects, taken_back, held) = watch(range(1.0));
    assert_eq!([effects, taken_back], [(); 2].map(|()| vec![Effect::Hit { at: 0.0 }]));
    assert!((1..10).contains(&held), "{held}");
}

#[test]
fn a_correction_glides_in_each_kind_of_blend_and_ends_on_the_truth() {
    let longest_moves = [0.0, 0.1].map(|glide| {
        let (mut table, mut last, mut longest) = (range(0.0), 0.0, 0.0_f32);
        table.session(0).set_glide(glide);
        while table.now < millis(5000) {
            let (0, Some(frame)) = table
                .frame(&mut |player, world: &World| [0, u8::from((98..150).contains(&world.steps))][player])
            else {
                continue;
            };
            let drawn = frame.blend(|world| world.runners[0]);
            let paired = frame.pairs(|world| &world.runners, |_| ()).next().unwrap().blend(|at| *at);
            let keyed =
                frame.keyed(|world| [((), world.runners[0])]).pairs().next().unwrap().1.blend(|at| *at);
            let turned = 100.0 * frame.blend_angle(|world| world.runners[0] / 100.0);
            assert!(paired == drawn && keyed == drawn && (turned - drawn).abs() < 0.01);
            longest = longest.max((drawn - std::mem::replace(&mut last, drawn)).abs());
        }
        assert_eq!(last, 52.0);
        longest
    });
    assert!(longest_moves[0] > 7.0 && longest_moves[1] < 3.6, "{longest_moves:?}");
}

#[test]
fn a_step_that_panics_is_the_last_of_the_replay() {
    let (mut table, file) = (range(0.0), MemoryFile::new());
    table.session(0).record(file.clone()).unwrap();
    let mut input = |player, world: &World| if (player, world.steps) == (0, 100) { 13 } else { 0 };
    assert!(catch_unwind(AssertUnwindSafe(move || table.run_until_all(Status::Ended, &mut input))).is_err());

    let replay = GameFile::from_bytes(&file.bytes()).unwrap();
    assert!(replay.end() == 103 && replay.fault().unwrap().to_string().contains("panicked"));
    let mut playback = Playback::new(Range { wall: 0.0 }, replay).unwrap();
    playback.seek(102);
    assert!(catch_unwind(AssertUnwindSafe(|| playback.seek(103))).is_err());
}

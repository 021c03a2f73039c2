//! How often a match clones or hashes its world. For a physics world, either costs about as much as an update.

use std::cell::Cell;

use serde::{Deserialize, Serialize, Serializer};
use tickwright::file::{GameFile, MemoryFile};
use tickwright::{Game, Playback, Sim, Step};
use tickwright_net::Options;

use crate::table::{Table, millis, one_way};

thread_local! {
    /// Updates, clones and walks.
    static WORK: Cell<u32> = const { Cell::new(0) };
}

fn count() {
    WORK.set(WORK.get() + 1);
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(transparent)]
struct World([u32; 2]);

impl Clone for World {
    fn clone(&self) -> Self {
        count();
        Self(self.0)
    }
}

impl Serialize for World {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        count();
        self.0.serialize(serializer)
    }
}

#[derive(Clone)]
struct Mixer;

impl Game for Mixer {
    type World = World;
    type Input = u32;
    type Effect = ();

    fn update(&self, World([steps, mix]): &mut World, step: &mut Step<Self>) {
        count();
        *steps += 1;
        *mix = mix.wrapping_mul(31).wrapping_add(step.input(0) ^ step.input(1) << 8);
    }
}

fn table(loss: f32) -> Table<Mixer> {
    let sim = Sim::new(Mixer, World::default()).with_players(2).unwrap();
    Table::new(1, one_way(170).with_loss(loss), sim, Options::rollback())
}

/// The work in a frame, once inputs have for a while changed every so many steps.
fn work(table: &mut Table<Mixer>, period: u32) -> f32 {
    let mut input = |_, world: &World| world.0[0] / period;
    table.run_for(millis(3000), &mut input);
    WORK.set(0);
    table.run_for(millis(10_000), &mut input);
    WORK.get() as f32 / 1200.0
}

#[test]
fn few_worlds_are_kept_while_every_frame_rolls_back_and_all_again_when_few_do() {
    let mut table = table(0.0);
    let work = [20, 1, 20].map(|period| work(&mut table, period));
    assert!(work[0] <= 4.1 && work[1] <= 14.5 && work[2] <= 4.1, "{work:?}");
}

#[test]
fn a_match_that_changes_between_the_two_on_a_bad_link_ends_in_agreement_and_its_replay_verifies() {
    let (mut table, file) = (table(0.15), MemoryFile::new());
    table.session(1).record(file.clone()).unwrap();
    let end = table.play_to(3000, &mut |_, world: &World| world.0[0] / [1, 25][world.0[0] as usize / 70 % 2]);
    let mut playback = Playback::new(Mixer, GameFile::from_bytes(&file.bytes()).unwrap()).unwrap();
    playback.verify().unwrap();
    assert_eq!(playback.sim().world(), &end);
}

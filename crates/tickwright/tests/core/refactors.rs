//! Replays of a game whose world has since changed its type.

use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tickwright::file::GameFile;
use tickwright::{ErrorKind, Game, Playback, Result, Sim, Step, Stored, Timestep};

use crate::arena::record;
use crate::ms;

#[derive(Clone, Default, Serialize, Deserialize)]
struct First {
    x: u64,
    gold: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Reordered {
    gold: u64,
    x: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct WithHat {
    x: u64,
    gold: u64,
    #[serde(default)]
    hat: String,
}

trait World: Clone + Serialize + DeserializeOwned {
    fn fields(&mut self) -> [&mut u64; 2];
}

macro_rules! worlds {
    ($($name:ident),+) => {$(
        impl World for $name {
            fn fields(&mut self) -> [&mut u64; 2] {
                [&mut self.x, &mut self.gold]
            }
        }
    )+};
}

worlds!(First, Reordered, WithHat);

struct Miner<W> {
    schema: u32,
    wage: u64,
    world: PhantomData<W>,
}

fn miner<W>(schema: u32) -> Miner<W> {
    Miner { schema, wage: 3, world: PhantomData }
}

impl<W: World> Game for Miner<W> {
    type World = W;
    type Input = u64;
    type Effect = ();

    fn update(&self, world: &mut W, step: &mut Step<Self>) {
        let [x, gold] = world.fields();
        *x += step.input(0) + step.duration().as_millis() as u64;
        *gold += *x % 7 * self.wage;
    }

    fn schema_version(&self) -> u32 {
        self.schema
    }

    fn migrate(&self, _: u32, world: &Stored) -> Result<W> {
        world.read()
    }
}

/// With a rewind and a load in it. Returns the last world's fields too.
fn old_replay() -> (GameFile, [u64; 2]) {
    let mut sim = Sim::new(miner(1), First { x: 1, gold: 2 }).with_timestep(Timestep::CAPPED);
    let start = sim.snapshot().clone();
    sim.keep_history(1 << 20).unwrap();
    let bytes = record(&mut sim, |sim| {
        for input in 0..400 {
            match input {
                100 | 300 => sim.seek(30).unwrap(),
                200 => sim.restore(&start),
                _ => {}
            }
            sim.step_for(ms(5 + input % 20), &[input / 9]);
        }
    });
    (GameFile::from_bytes(&bytes).unwrap(), [sim.world().x, sim.world().gold])
}

fn plays_and_can_be_rewritten<W: World>() {
    let (old, ending) = old_replay();
    let fields = |playback: &Playback<Miner<W>>| playback.sim().world().clone().fields().map(|field| *field);
    let forgotten = Playback::new(miner::<W>(1), old.clone()).unwrap().verify().unwrap_err();
    assert!(forgotten.to_string().contains("raise `schema_version`"), "{forgotten}");

    let mut playback = Playback::new(miner::<W>(2), old.clone()).unwrap();
    let error = playback.verify().unwrap_err();
    assert!(
        error.kind() == ErrorKind::WrongVersion && error.to_string().contains("checksums cannot be compared")
    );
    assert!(fields(&playback) == ending && playback.divergence().is_none() && !playback.compares_checksums());

    let new = GameFile::from_bytes(&playback.rewrite().unwrap()).unwrap();
    assert!(playback.compares_checksums());
    let timeline =
        |file: &GameFile| (0..=400).map(|at| (file.step_at(at), file.time_at(at))).collect::<Vec<_>>();
    assert_eq!((new.schema_version(), timeline(&new)), (2, timeline(&old)));
    let mut playback = Playback::new(miner::<W>(2), new).unwrap();
    playback.verify().unwrap();
    assert_eq!(fields(&playback), ending);
}

#[test]
fn a_replay_outlives_a_new_field_and_a_new_order_of_fields() {
    plays_and_can_be_rewritten::<WithHat>();
    plays_and_can_be_rewritten::<Reordered>();
}

#[test]
fn a_replay_that_is_up_to_date_is_rewritten_as_it_was() {
    let mut sim = Sim::new(miner(1), First::default());
    sim.keep_history(1 << 20).unwrap();
    let bytes = record(&mut sim, |sim| {
        for back_to in [0, 0, 1, 0] {
            (0..70).for_each(|input| _ = sim.step(&[input]));
            sim.seek(back_to).unwrap();
        }
    });
    let mut playback = Playback::new(miner::<First>(1), GameFile::from_bytes(&bytes).unwrap()).unwrap();
    assert_eq!(playback.rewrite().unwrap(), bytes);
}

#[test]
fn rewriting_does_not_hide_that_a_replay_plays_differently() {
    let mut playback = Playback::new(Miner { wage: 4, ..miner::<First>(1) }, old_replay().0).unwrap();
    assert_eq!(playback.rewrite().unwrap_err().kind(), ErrorKind::Diverged);
}

#[test]
fn a_replay_of_a_newer_schema_asks_for_an_update() {
    let error = Playback::new(miner::<First>(0), old_replay().0).unwrap_err();
    assert_eq!(error.to_string(), "the replay has schema version 1 and this game has 0: update the game");
}

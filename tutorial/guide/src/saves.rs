use serde::{Deserialize, Serialize};
use tickwright_window::Error;
use tickwright_window::prelude::*;

use crate::rules::Hopper;

struct Picture;

impl View<Hopper> for Picture {
    fn draw(&self, frame: Frame<Hopper>, canvas: &mut Canvas) {
        canvas.circle(frame.blend(|world| world.frog.position), 6.0, Color::WHITE);
    }
}

fn autosave(runner: Runner<Hopper>, window: Window) -> Result<(), Error> {
    let storage = Storage::data("hopper")?;
    let play = Play::new(runner, Picture).autosave(storage.clone());
    window.run(play.quick_save(&storage, Key::F5, Key::F9))
}

fn by_hand(runner: &mut Runner<Hopper>) -> tickwright::Result<()> {
    let bytes = runner.sim().save()?;
    runner.load(&tickwright::file::GameFile::from_bytes(&bytes)?)?;
    Ok(())
}

#[derive(Clone, Serialize, Deserialize)]
struct HeroV1 {
    is_alive: bool,
    gold: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Hero {
    lives: u8,
    gold: u32,
}

struct Released;

impl Game for Released {
    type World = HeroV1;
    type Input = Pad;
    type Effect = ();

    fn update(&self, hero: &mut HeroV1, step: &mut Step<Self>) {}
}

struct Patched;

impl Game for Patched {
    type World = Hero;
    type Input = Pad;
    type Effect = ();

    fn update(&self, hero: &mut Hero, step: &mut Step<Self>) {}

    fn schema_version(&self) -> u32 {
        2
    }

    fn migrate(&self, _schema_version: u32, world: &tickwright::Stored) -> tickwright::Result<Hero> {
        let old: HeroV1 = world.read()?;
        Ok(Hero { lives: old.is_alive.into(), gold: old.gold })
    }
}

#[test]
fn the_patch_loads_the_released_save() -> tickwright::Result<()> {
    let save = Sim::new(Released, HeroV1 { is_alive: true, gold: 7 }).save()?;
    let sim = Sim::load(Patched, &tickwright::file::GameFile::from_bytes(&save)?)?;
    assert_eq!(*sim.world(), Hero { lives: 1, gold: 7 });
    Ok(())
}

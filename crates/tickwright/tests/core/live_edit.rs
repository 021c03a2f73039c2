//! One build of a game hands its run to the next. Here the builds are values and types in one process.

use std::marker::PhantomData;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use tickwright::file::MemoryFile;
use tickwright::internals::debugger::{LiveEdit, Model, Turn};
use tickwright::internals::dev::{DevLink, Order, State};
use tickwright::{Game, Runner, Sim, Step};

const STEP: Duration = Duration::from_nanos(16_666_667);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Old {
    height: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct New {
    jumps: u32,
    height: u32,
}

trait World: Clone + Serialize + DeserializeOwned {
    fn jump(&mut self, by: u32);
}

impl World for Old {
    fn jump(&mut self, by: u32) {
        self.height += by;
    }
}

impl World for New {
    fn jump(&mut self, by: u32) {
        self.height += by;
        self.jumps += 1;
    }
}

/// A jump of 0 panics.
struct Jumper<W>(u32, PhantomData<W>);

impl<W: World> Game for Jumper<W> {
    type World = W;
    type Input = bool;
    type Effect = ();

    fn update(&self, world: &mut W, step: &mut Step<Self>) {
        if *step.input(0) {
            assert_ne!(self.0, 0);
            world.jump(self.0);
        }
    }
}

struct Build<W: World> {
    runner: Runner<Jumper<W>>,
    edit: LiveEdit<Jumper<W>>,
    model: Option<Model<Jumper<W>>>,
    link: DevLink,
    _folder: TempDir,
}

impl<W: World> Build<W> {
    /// It records, as an autosave does.
    fn start(jump: u32, first: W, last: Option<&DevLink>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let link = DevLink::new(folder.path());
        if let Some(last) = last {
            std::fs::rename(last.outgoing(), link.incoming()).unwrap();
        }
        let mut runner = Runner::new(Sim::new(Jumper(jump, PhantomData), first));
        runner.keep_history(1 << 20).unwrap();
        runner.record(MemoryFile::new()).unwrap();
        Self { edit: LiveEdit::start(link.clone(), &mut runner), runner, model: None, link, _folder: folder }
    }

    fn update(&mut self, skips: bool, has_time: bool) -> bool {
        match self.edit.update(&mut self.runner, self.model.as_ref(), skips, &|| has_time) {
            Turn::Debug(model) => self.model = Some(*model),
            Turn::Wait => return false,
            Turn::Play | Turn::Resume => {}
        }
        true
    }

    /// It jumps in every 50th step.
    fn play(&mut self, steps: u32) {
        for _ in 0..steps {
            assert!(self.update(false, true));
            let jumps = (self.runner.steps() + 1).is_multiple_of(50);
            self.runner.frame(STEP, &mut |_, _: &W| jumps);
        }
    }

    fn hand_over<N: World>(&mut self, jump: u32, first: N) -> Build<N> {
        self.link.set_order(Order::HandOver);
        assert!(!self.update(false, true));
        assert_eq!(self.link.state(), Some(State::HandedOver));
        Build::start(jump, first, Some(&self.link))
    }

    fn swap<N: World>(&mut self, jump: u32, first: N) -> Build<N> {
        let mut next = self.hand_over(jump, first);
        assert!(next.update(false, true));
        next
    }

    fn stands(&self) -> (u64, W) {
        (self.runner.steps(), self.runner.sim().world().clone())
    }
}

fn played(steps: u32) -> Build<Old> {
    let mut build = Build::start(1, Old::default(), None);
    build.play(steps);
    build
}

#[test]
fn each_build_replays_the_whole_run_and_names_the_first_difference() {
    let mut second = played(120).swap(10, Old::default());
    assert_eq!(second.stands(), (120, Old { height: 20 }));
    assert_eq!(
        second.edit.news.as_deref(),
        Some("Step 50 is the first that differs from the last build, in height.")
    );
    second.play(100);
    second.runner.seek(170).unwrap();
    second.play(10);

    let mut third = second.swap(10, New::default());
    assert_eq!(third.stands(), (180, New { height: 30, jumps: 3 }));
    assert_eq!(third.edit.news.as_deref(), Some("Up to step 179, nothing differs from the last build."));
    let fourth = third.swap(100, New { height: 7, jumps: 0 });
    assert_eq!(fourth.stands(), (180, New { height: 307, jumps: 3 }));
}

#[test]
fn a_new_game_gets_the_new_first_world_and_a_loaded_one_the_added_field() {
    let mut old = played(0);
    let first = old.runner.sim().snapshot().clone();
    old.play(100);
    let saved = old.runner.sim().snapshot().clone();
    old.runner.restore(&first);
    old.play(50);
    assert_eq!(old.swap(10, New { height: 500, jumps: 0 }).stands(), (50, New { height: 510, jumps: 1 }));

    old.link.set_order(Order::Play);
    old.runner.restore(&saved);
    old.play(50);
    assert_eq!(old.swap(10, New { height: 500, jumps: 40 }).stands(), (150, New { height: 12, jumps: 41 }));
}

#[test]
fn a_long_run_offers_the_present_world_and_loses_nothing_if_it_is_swapped_again() {
    let mut slow = played(500).hand_over(10, New::default());
    assert!(!slow.update(false, false));
    assert!(slow.edit.banner().unwrap().0.contains("Enter goes on from the present world"));
    let mut skipped = slow.hand_over(10, New::default());
    assert!(skipped.update(true, false));
    assert_eq!(skipped.stands(), (500, New { height: 10, jumps: 0 }));
    skipped.play(50);
    assert_eq!(skipped.swap(100, New::default()).stands(), (550, New { height: 110, jumps: 1 }));
}

#[test]
fn a_build_that_panics_opens_the_debugger_and_the_next_gets_the_whole_run() {
    let mut broken = played(120).swap(0, Old::default());
    let model = broken.model.as_ref().unwrap();
    assert!(model.end() == 49 && model.fault().is_some());
    let mended = broken.swap(3, Old::default());
    assert!(mended.model.is_none());
    assert_eq!(mended.stands(), (120, Old { height: 6 }));
}

#[test]
fn a_loop_goes_on_looping_and_play_from_it_stays_open_to_later_changes() {
    let mut old = played(120);
    let model = old.model.insert(Model::of_live(&mut old.runner, None));
    model.looped = Some(40..=60);
    model.go_to(55);
    model.set_playing(true);

    let mut new = old.swap(10, Old::default());
    let mut model = new.model.take().unwrap();
    assert_eq!(model.difference().unwrap().position, 50);
    let mut heights = Vec::new();
    for _ in 0..42 {
        model.update(new.runner.game(), STEP, &|| true);
        heights.push(model.frame().current().height);
    }
    heights.dedup();
    assert_eq!(heights, [10, 0, 10, 0, 10]);

    model.go_to(58);
    model.play_on(&mut new.runner);
    new.play(42);
    assert_eq!(new.swap(100, Old::default()).stands(), (100, Old { height: 200 }));
}

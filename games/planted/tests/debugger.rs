//! The debugger through its keys and its pointer, on a world of many shapes.

use std::collections::HashMap;
use std::time::Duration;

use planted::Button;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use tickwright::file::{GameFile, MemoryFile};
use tickwright::{
    Bindings, Error, ErrorKind, Event, Frame, Game, Key, MouseButton, Pad, Playback, Rng, Runner, Sim, Step,
};
use tickwright_canvas::{Canvas, Color};
use tickwright_window::{Debugger, Headless, Host, Play, Storage, View, Window};

const STEP: Duration = Duration::from_nanos(16_666_667);

#[derive(Clone, Copy, Default)]
struct Farm {
    /// A change to the code: from this step on, so many hens lay twice.
    lays_twice: Option<(u64, usize)>,
    panics_at: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Mood {
    #[default]
    Calm,
    Angry(u8),
    Chasing {
        hen: usize,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct World {
    x: f32,
    speed: f32,
    jumps: u8,
    name: String,
    dog: Mood,
    pet: Option<i32>,
    eggs: Vec<u32>,
    #[serde(flatten)]
    barn: HashMap<String, bool>,
}

/// The tree's rows, after the world's own.
const FIELDS: [&str; 8] = ["x", "speed", "jumps", "name", "dog", "pet", "eggs", "door"];

impl Game for Farm {
    type World = World;
    type Input = Pad;
    type Effect = &'static str;

    fn update(&self, world: &mut World, step: &mut Step<Self>) {
        world.x += world.speed;
        assert_ne!(Some(step.number()), self.panics_at, "a fox");
        if step.pressed(0, Button::Jump) {
            world.jumps += 1;
            step.emit("hop");
        }
        let busy = self.lays_twice.filter(|(from, _)| step.number() >= *from).map_or(0, |(_, hens)| hens);
        for (hen, eggs) in world.eggs.iter_mut().rev().enumerate() {
            *eggs += 1 + u32::from(hen < busy);
        }
    }

    fn validate(&self, world: &World) -> tickwright::Result<()> {
        if world.speed < 1000.0 { Ok(()) } else { Err(Error::new(ErrorKind::Invalid, "it is too fast")) }
    }
}

/// What the game's own view was last shown, and all the effects that it has had.
type Seen = std::rc::Rc<std::cell::RefCell<(World, usize)>>;

struct Eye(Seen);

impl View<Farm> for Eye {
    fn update(&mut self, frame: Frame<'_, Farm>, host: &mut Host) {
        assert_eq!(host.size(), [100.0, 70.0]);
        let mut seen = self.0.borrow_mut();
        *seen = (frame.current().clone(), seen.1 + frame.effects().len());
    }

    fn draw(&self, frame: Frame<'_, Farm>, canvas: &mut Canvas) {
        assert_eq!(canvas.size(), [100.0, 70.0]);
        canvas.clear(Color::rgb(frame.current().x as u8, 0, 0));
    }
}

struct Bench {
    window: Headless<Debugger<Play<Farm, Eye>>>,
    seen: Seen,
    recording: MemoryFile,
    folder: TempDir,
}

impl Bench {
    fn launch(rules: Farm, folder: TempDir, extras: fn(Play<Farm, Eye>, Storage) -> Play<Farm, Eye>) -> Self {
        let world = World {
            speed: 1.0,
            eggs: vec![0; 40],
            barn: [("door".into(), false)].into(),
            ..World::default()
        };
        let (mut runner, recording, seen) =
            (Runner::new(Sim::new(rules, world)), MemoryFile::new(), Seen::default());
        runner.record(recording.clone()).unwrap();
        let storage = Storage::folder(folder.path());
        let app = Debugger::new(extras(Play::new(runner, Eye(seen.clone())), storage.clone()), storage);
        let window = Window::new("Farm", [100.0, 70.0]).bindings(Bindings::new().bind(Button::Jump, Key::J));
        let mut bench = Self { window: window.headless(app), seen, recording, folder };
        bench.window.update(Duration::ZERO);
        bench
    }

    fn new(rules: Farm) -> Self {
        Self::launch(rules, TempDir::new().unwrap(), |play, _| play)
    }

    /// Has played 100 steps, with jumps in steps 21 and 61, and is open.
    fn played() -> Self {
        let mut bench = Self::new(Farm::default());
        for steps in [20, 40] {
            bench.play(steps).window.tap(Key::J);
        }
        bench.play(40).keys(&[Key::F2]);
        bench
    }

    fn rebuild(self, rules: Farm) -> Self {
        self.window.close();
        let mut bench = Self::launch(rules, self.folder, |play, _| play);
        bench.settle();
        bench
    }

    fn play(&mut self, frames: u32) -> &mut Self {
        for _ in 0..frames {
            self.window.update(STEP);
            self.settle();
        }
        self
    }

    /// Jobs get real time, and so take more frames on a slow machine. No game time passes in those.
    fn until(&mut self, is_done: impl Fn(&Self) -> bool) -> &mut Self {
        for _ in 0..10_000 {
            if is_done(self) {
                self.window.draw();
                return self;
            }
            self.window.update(Duration::ZERO);
        }
        panic!("at {:?} it says {:?}", self.step(), self.window.app().message());
    }

    fn settle(&mut self) -> &mut Self {
        self.until(|bench| bench.step().is_some() || bench.window.app().message().is_empty())
    }

    fn says(&mut self, words: &str) -> &mut Self {
        self.until(|bench| bench.window.app().message().contains(words)).settle()
    }

    fn keys(&mut self, keys: &[Key]) -> &mut Self {
        for key in keys {
            self.window.tap(*key);
            self.window.update(Duration::ZERO);
            self.settle();
        }
        self
    }

    fn click(&mut self, point: [f32; 2]) -> &mut Self {
        self.window.handle(Event::Pointer(point));
        [true, false]
            .into_iter()
            .for_each(|is_down| self.window.handle(Event::Mouse(MouseButton::Left, is_down)));
        self.window.update(Duration::ZERO);
        self.settle()
    }

    fn select(&mut self, field: &str) -> &mut Self {
        let row = 1 + FIELDS.iter().position(|name| *name == field).unwrap();
        self.click([700.0, 9.0 + 10.0 * row as f32])
    }

    /// On a timeline of 100 steps.
    fn scrub(&mut self, step: u8) -> &mut Self {
        self.click([100.0 + 6.955 * f32::from(step), 320.0])
    }

    fn edit(&mut self, text: &str) -> &mut Self {
        self.keys(&[Key::E]);
        for letter in text.chars() {
            self.window.handle(Event::Text(letter));
        }
        self.keys(&[Key::Enter])
    }

    fn step(&self) -> Option<u64> {
        self.window.app().step()
    }

    fn shown(&self) -> World {
        self.seen.borrow().0.clone()
    }

    fn live(&self) -> (u64, f32) {
        let sim = self.window.app().app().runner().sim();
        (sim.steps(), sim.world().x)
    }

    fn saved_replay(&mut self) -> Vec<u8> {
        let message = self.keys(&[Key::S]).says("Saved ").window.app().message().to_owned();
        std::fs::read(&message["Saved ".len()..]).unwrap()
    }
}

fn verified(replay: &[u8]) -> (u64, World) {
    let mut playback = Playback::new(Farm::default(), GameFile::from_bytes(replay).unwrap()).unwrap();
    playback.verify().unwrap();
    (playback.position(), playback.sim().world().clone())
}

#[test]
fn the_games_own_view_shows_each_moment_and_cancelling_changes_nothing() {
    let mut bench = Bench::played();
    assert_eq!((bench.step(), bench.scrub(20).shown().x, bench.seen.borrow().1), (Some(100), 20.0, 2));
    assert_eq!((bench.keys(&[Key::Period]).shown().jumps, bench.seen.borrow().1), (1, 3));
    assert_eq!(bench.window.draw().render(1.0).unwrap().pixel([200, 140]), Some(Color::rgb(21, 0, 0)));
    assert_eq!(bench.keys(&[Key::Comma, Key::Comma]).step(), Some(19));
    assert_eq!(bench.keys(&[Key::Home, Key::Comma, Key::Space]).play(7).shown().x, 7.0);
    assert_eq!(bench.play(200).step(), Some(100));
    bench.scrub(50).select("x").edit("9").keys(&[Key::Escape]);
    assert_eq!(
        (bench.step(), bench.play(1).live(), bench.window.host().size()),
        (None, (101, 101.0), [100.0, 70.0])
    );
    assert_eq!(bench.keys(&[Key::F2, Key::Comma]).shown().x, 100.0);
}

#[test]
fn a_row_is_marked_if_the_step_changed_it() {
    let marked = |bench: &mut Bench| {
        let picture = bench.window.draw().render(1.0).unwrap();
        let is_marked =
            |row: u32| (420..500).any(|x| picture.pixel([x, 19 + 10 * row]) == Some(Color::hex(0xffdc55)));
        FIELDS
            .into_iter()
            .zip(0..)
            .filter(|(_, row)| is_marked(*row))
            .map(|(name, _)| name)
            .collect::<Vec<_>>()
    };
    let mut bench = Bench::played();
    assert_eq!(marked(bench.scrub(21)), ["x", "jumps", "eggs"]);
    assert_eq!(marked(bench.scrub(22)), ["x", "eggs"]);
    assert_eq!(marked(bench.scrub(0)), [""; 0]);
}

#[test]
fn it_finds_a_fields_changes_in_both_directions() {
    let mut bench = Bench::played();
    assert_eq!(bench.select("jumps").keys(&[Key::C]).says("jumps last changed in step 61.").step(), Some(61));
    assert_eq!(bench.keys(&[Key::C]).says("in step 21.").step(), Some(21));
    assert_eq!(bench.keys(&[Key::C]).says("has not changed before").step(), Some(21));
    assert_eq!(
        bench.keys(&[Key::N]).says("next changes in step 61.").keys(&[Key::N]).says("does not").step(),
        Some(61)
    );
    bench
        .select("eggs")
        .keys(&[Key::Right, Key::PageDown, Key::PageDown, Key::C])
        .says("eggs[39] last changed in step 61.");
    bench.keys(&[Key::Left, Key::Left, Key::Down, Key::C]).says("door has not changed");
}

#[test]
fn play_stops_when_a_watched_field_changes_here_and_live() {
    let mut bench = Bench::played();
    bench.select("jumps").keys(&[Key::W, Key::Home, Key::Space]).play(50);
    assert_eq!(bench.says("Stopped: jumps has changed in step 21.").step(), Some(21));
    assert_eq!(bench.keys(&[Key::F2]).play(9).live(), (30, 30.0));
    bench.window.tap(Key::J);
    bench.window.update(5 * STEP);
    assert_eq!(bench.says("in step 31.").step(), Some(31));
    bench.keys(&[Key::W, Key::F2]).play(1).window.tap(Key::J);
    assert_eq!(bench.play(5).step(), None);
}

#[test]
fn an_edit_is_a_cut_in_both_replays() {
    let mut bench = Bench::played();
    bench.scrub(50).select("speed").edit("3");
    assert_eq!(bench.keys(&[Key::End]).shown().x, 200.0);
    assert_eq!(verified(&bench.saved_replay()), (100, bench.shown()));
    assert_eq!(bench.scrub(60).keys(&[Key::F2]).play(10).live(), (70, 110.0));
    // An edit at the very end has no step after it.
    assert_eq!(verified(&bench.keys(&[Key::F2]).select("x").edit("0").saved_replay()).0, 70);
    drop(bench.window);
    let (steps, world) = verified(&bench.recording.bytes());
    assert_eq!((steps, world.x), (110, 110.0));
}

#[test]
fn each_type_of_field_takes_what_a_person_would_type() {
    let mut bench = Bench::played();
    for (field, text) in [("x", " -2,5 "), ("speed", "1e1"), ("name", "12"), ("pet", "-7"), ("door", "True")]
    {
        bench.select(field).edit(text).says("is set at step 100");
    }
    let World { x, speed, name, pet, barn, .. } = bench.shown();
    assert_eq!((x, speed, &*name, pet, barn["door"]), (-2.5, 10.0, "12", Some(-7), true));
    assert_eq!(bench.select("pet").edit("none").shown().pet, None);
    assert_eq!(bench.keys(&[Key::U]).shown().pet, Some(-7));

    let before = bench.shown();
    for (field, text, cause) in [
        ("jumps", "256", "expected u8"),
        ("speed", "fast", "expected f32"),
        ("speed", "5000", "`validate` refuses it: it is too fast"),
        ("dog", "Sleepy", "unknown variant `Sleepy`"),
        ("eggs", "", "expected a sequence"),
    ] {
        assert_eq!(bench.select(field).edit(text).says(cause).shown(), before);
    }
}

#[test]
fn a_variants_data_is_edited_in_place() {
    for (dog, keys, text, edited) in [
        (Mood::Angry(1), &[][..], "9", Mood::Angry(9)),
        (Mood::Angry(1), &[], "Calm", Mood::Calm),
        (Mood::Chasing { hen: 1 }, &[], "Calm", Mood::Calm),
        (Mood::Chasing { hen: 1 }, &[Key::Right, Key::Down], "4", Mood::Chasing { hen: 4 }),
    ] {
        let (mut sim, replay) =
            (Sim::new(Farm::default(), World { dog, ..World::default() }), MemoryFile::new());
        sim.record(replay.clone()).and_then(|()| sim.stop_recording()).unwrap();
        let mut bench = Bench::played();
        bench.window.open_file("dog.replay", replay.bytes());
        assert_eq!(bench.play(1).select("dog").keys(keys).edit(text).shown().dog, edited);
    }
}

#[test]
fn a_loop_shows_an_edit_on_each_pass() {
    let mut bench = Bench::played();
    bench.scrub(15).keys(&[Key::BracketLeft]).scrub(25).keys(&[Key::BracketRight, Key::Space]);
    let passes =
        |bench: &mut Bench| Vec::from_iter((0..33).map(|_| bench.play(1).shown()).map(|it| (it.x, it.jumps)));
    assert_eq!(passes(&mut bench).iter().filter(|seen| **seen == (25.0, 1)).count(), 3);
    bench.play(4).select("speed").edit("2").says("is set at step 15");
    assert_eq!(passes(&mut bench).iter().filter(|seen| **seen == (35.0, 1)).count(), 3);
}

#[test]
fn the_next_build_returns_to_the_step_and_names_what_differs() {
    let mut bench = Bench::played();
    bench.scrub(80).select("jumps");
    let mut bench = bench.rebuild(Farm::default());
    assert_eq!(
        bench.says("Up to step 100, nothing differs").keys(&[Key::C]).says("jumps last").step(),
        Some(61)
    );

    let mut bench = bench.rebuild(Farm { lays_twice: Some((33, 1)), ..Farm::default() });
    assert_eq!(
        bench.says("Step 33 is the first that differs from the last build, in eggs[39].").step(),
        Some(61)
    );
    assert_eq!(bench.keys(&[Key::D, Key::C]).says("eggs[39] last changed").step(), Some(33));

    let mut bench = bench.rebuild(Farm { lays_twice: Some((7, 2)), ..Farm::default() });
    bench.says("Step 7 is the first that differs from the last build, in eggs[*].").keys(&[Key::Escape]);
    assert_eq!(bench.rebuild(Farm::default()).play(3).step(), None);
}

#[test]
fn the_first_format_of_a_kept_run_returns_to_its_step_and_field() {
    let folder = TempDir::new().unwrap();
    for name in ["game-debugger.bookmark", "game-debugger.replay"] {
        std::fs::copy(format!("tests/fixtures/stored-v1/{name}"), folder.path().join(name)).unwrap();
    }
    let mut bench = Bench::launch(Farm::default(), folder, |play, _| play);
    bench.until(|bench| bench.step() == Some(80));
    assert_eq!(bench.keys(&[Key::C]).says("jumps last").step(), Some(61));
}

#[test]
fn a_build_that_panics_early_loses_none_of_the_run() {
    let mut bench = Bench::played().rebuild(Farm { panics_at: Some(10), ..Farm::default() });
    assert_eq!((bench.play(30).step(), bench.shown().x), (Some(9), 9.0));
    assert_eq!(bench.rebuild(Farm::default()).says("nothing differs").step(), Some(100));
}

#[test]
fn a_panic_opens_it_on_the_step_before() {
    let rules = Farm { panics_at: Some(30), ..Farm::default() };
    let mut bench = Bench::launch(rules, TempDir::new().unwrap(), Play::autosave);
    assert_eq!((bench.play(40).step(), bench.shown().x, bench.live()), (Some(29), 29.0, (29, 29.0)));
    assert_eq!(bench.keys(&[Key::Period]).step(), Some(29));
    assert_eq!(bench.keys(&[Key::Comma, Key::F2]).play(5).step(), Some(29));
    let mut bench = bench.rebuild(Farm::default());
    assert_eq!(bench.keys(&[Key::Period]).shown().x, 30.0);
    let kept = std::fs::read(bench.folder.path().join("last.replay")).unwrap();
    assert_eq!(GameFile::from_bytes(&kept).unwrap().end(), 30);
}

#[test]
fn the_timeline_goes_on_across_rewinds_and_opens_on_a_watched_replay() {
    let mut bench =
        Bench::launch(Farm::default(), TempDir::new().unwrap(), |play, _| play.rewind(Key::R).viewer(Key::V));
    bench.play(50).window.handle(Event::Key(Key::R, true));
    bench.play(10).window.handle(Event::Key(Key::R, false));
    let (back_to, _) = bench.live();
    let (end, _) = bench.play(20).live();
    assert!(back_to < 50 && end > back_to);
    for opening in [&[Key::F2][..], &[Key::Escape, Key::V, Key::F2]] {
        bench.keys(opening).keys(&[Key::End]).keys(&vec![Key::Comma; (end - back_to) as usize]);
        assert_eq!((bench.step(), bench.shown().x), (Some(back_to), back_to as f32));
        assert_eq!(bench.keys(&[Key::Comma]).step(), Some(49));
        assert_eq!(verified(&bench.saved_replay()).1.x, end as f32);
    }
}

#[test]
fn a_dropped_replay_opens_and_bad_files_change_nothing() {
    let replay = Bench::played().saved_replay();
    let mut bench = Bench::new(Farm { lays_twice: Some((70, 1)), ..Farm::default() });
    bench.play(5).keys(&[Key::F2]).window.open_file("notes.txt", b"hello".to_vec());
    assert_eq!(bench.says("not a").step(), Some(5));
    bench.window.open_file("run.replay", replay);
    assert_eq!(bench.says("differs from the recording in steps 61 to 100").step(), Some(100));
    assert_eq!(bench.keys(&[Key::Escape]).play(1).live().0, 6);

    for damaged in ["bookmark", "replay", "trail"] {
        let Bench { window, folder, .. } = Bench::played();
        window.close();
        std::fs::write(folder.path().join(format!("game-debugger.{damaged}")), "?").unwrap();
        let mut bench = Bench::launch(Farm::default(), folder, |play, _| play);
        assert_eq!(bench.play(2).step(), (damaged == "trail").then_some(100));
    }
}

#[test]
fn no_row_of_orders_breaks_it_or_its_replay() {
    use Key::*;
    let keys =
        [Home, End, Comma, Period, Space, Z, X, BracketLeft, BracketRight, L, C, N, W, U, D, F2, Escape, J];
    for seed in 0..20 {
        let (mut bench, mut rng) =
            (Bench::new(Farm { panics_at: Some(150), ..Farm::default() }), Rng::new(seed));
        for _ in 0..150 {
            match rng.below(8) {
                0 => bench.click([rng.between(0.0, 800.0), rng.between(0.0, 440.0)]),
                1 => bench.play(rng.below(20)),
                2 => bench.edit("2"),
                3 => bench.keys(&[*rng.pick(&[Up, Down, Down, Left, Right, PageDown]).unwrap()]),
                _ => bench.keys(&[*rng.pick(&keys).unwrap()]),
            };
        }
        let opening = if bench.step().is_none() { &[F2, End][..] } else { &[End] };
        let replay = bench.keys(opening).saved_replay();
        let mut playback = Playback::new(Farm::default(), GameFile::from_bytes(&replay).unwrap()).unwrap();
        playback.seek(u64::MAX);
        assert!(playback.divergence().is_none() && playback.sim().steps() >= bench.step().unwrap(), "{seed}");
    }
}

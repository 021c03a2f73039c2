//! What the debugger costs, closed and open. A frame is an app's update and its draw list.

use std::fmt::Debug;
use std::hint::black_box;
use std::time::Duration;

use anyhow::{Result, ensure};
use tanks::internals::{Edition, Tanks, View, decide};
use tickwright::{Event, Frame, Key, MouseButton, Runner, Sim, Storable};
use tickwright_canvas::{Canvas, Color};
use tickwright_window::{App, Debuggable, Debugger, Headless, Host, Storage, Window};

use crate::measure::{cpu_seconds, in_turns};
use crate::swarm::{SWARM, Swarm, steer};
use crate::table::{Line, Target};

const FRAME: Duration = Duration::from_nanos(16_666_667);
const TEN_MINUTES: u32 = 36_000;

type Draw<G> = Box<dyn Fn(Frame<'_, G>, &mut Canvas)>;

/// A bot's game in a runner that keeps history.
struct Played<G: Storable> {
    runner: Runner<G>,
    bot: fn(usize, &G::World) -> G::Input,
    draw: Draw<G>,
}

impl<G: Storable + 'static> App for Played<G> {
    fn update(&mut self, host: &mut Host) {
        self.runner.frame(host.elapsed(), &mut self.bot);
    }

    fn draw(&self, canvas: &mut Canvas) {
        (self.draw)(self.runner.latest_frame(), canvas);
    }
}

impl<G: Storable<Effect: Debug> + 'static> Debuggable for Played<G> {
    type Game = G;

    fn runner_mut(&mut self) -> &mut Runner<G> {
        &mut self.runner
    }

    fn draw_frame(&self, frame: Frame<'_, G>, canvas: &mut Canvas) {
        (self.draw)(frame, canvas);
    }
}

fn played<G: Storable>(
    sim: Sim<G>,
    bot: fn(usize, &G::World) -> G::Input,
    draw: Draw<G>,
) -> Result<Played<G>> {
    let mut runner = Runner::new(sim);
    runner.keep_history(16 << 20)?;
    Ok(Played { runner, bot, draw })
}

fn tanks() -> Result<Played<Tanks>> {
    let game = Tanks::new(Edition::ZeroDay);
    let (view, world) = (View::new(&game), game.world_at_stage(1, 7, 1));
    played(Sim::new(game, world), decide, Box::new(move |frame, canvas| view.draw(&frame, canvas)))
}

fn swarm() -> Result<Played<Swarm>> {
    let draw = |frame: Frame<'_, Swarm>, canvas: &mut Canvas| {
        for bee in &frame.current().bees {
            canvas.rect(bee.position.map(|at| 200.0 * at.fract()), [2.0; 2], Color::WHITE);
        }
    };
    played(SWARM.start(10_000), steer, Box::new(draw))
}

fn in_window<A: App>(app: A) -> Headless<A> {
    Window::new("", View::SIZE).headless(app)
}

/// In seconds.
fn frames<A: App>(window: &mut Headless<A>, count: u32, draws: bool) -> Result<f64> {
    cpu_seconds(|| {
        for _ in 0..count {
            window.update(FRAME);
            black_box(draws.then(|| window.draw()));
        }
        Ok(())
    })
}

/// A history weighs its first world when it is made, and the debugger in its first frame. Neither is timed.
fn once_started(app: impl App, count: u32, draws: bool) -> Result<f64> {
    let mut window = in_window(app);
    frames(&mut window, 1, draws)?;
    frames(&mut window, count, draws)
}

pub fn row() -> Result<Vec<Line>> {
    let folder = tempfile::tempdir()?;
    let storage = |name| Storage::folder(folder.path().join(name));
    let mut lines = vec![
        closed("Zero Day", tanks, true, 3600, storage("closed"))?,
        closed("Zero Day, not drawn", tanks, false, 3600, storage("closed"))?,
        closed("10,000 entities", swarm, true, 1024, storage("closed"))?,
        closed("10,000 entities, not drawn", swarm, false, 1024, storage("closed"))?,
    ];
    lines.extend(open(storage("open"))?);
    lines.push(last_change(storage("asked"))?);
    Ok(lines)
}

fn closed<G: Storable<Effect: Debug> + 'static>(
    name: &str,
    app: fn() -> Result<Played<G>>,
    draws: bool,
    count: u32,
    storage: Storage,
) -> Result<Line> {
    let rounds = in_turns(41, |side| {
        let seconds = match side {
            0 => once_started(Debugger::new(app()?, storage.clone()), count, draws)?,
            _ => once_started(app()?, count, draws)?,
        };
        Ok(seconds * 1e6 / f64::from(count))
    })?;
    Ok(Line::new(
        format!("Debugger closed: {name}, µs a frame"),
        "history alone",
        rounds.middle(),
        Target::Ratio(1.05),
    ))
}

fn press<A: App>(window: &mut Headless<A>, keys: &[Key]) {
    for key in keys {
        window.tap(*key);
        window.update(FRAME);
    }
}

/// With every entity a row of the tree, and one number plotted. The plot and the run's files are being worked out.
fn open(storage: Storage) -> Result<[Line; 2]> {
    let mut window = in_window(Debugger::new(swarm()?, storage));
    frames(&mut window, TEN_MINUTES, false)?;
    press(
        &mut window,
        &[Key::F2, Key::Home, Key::Down, Key::Right, Key::Down, Key::Right, Key::Down, Key::Space],
    );
    let playing: Vec<_> = (0..600).map(|_| frames(&mut window, 1, true)).collect::<Result<_>>()?;
    ensure!(window.app().step() == Some(601), "play did not keep up: it is at {:?}", window.app().step());

    let scrub = |frame: u16| {
        window.handle(Event::Pointer([790.0 - f32::from(frame), 320.0]));
        window.handle(Event::Mouse(MouseButton::Left, true));
        frames(&mut window, 1, true)
    };
    let scrubbing: Vec<_> = (0..600).map(scrub).collect::<Result<_>>()?;
    Ok([("playing", playing), ("scrubbing", scrubbing)].map(|(work, seconds)| {
        let worst = seconds.into_iter().fold(0.0, f64::max);
        let work = format!("Debugger open: 10,000 entities, {work}, ms in the worst of 600 frames");
        Line::new(
            work,
            "60 fps",
            [worst, FRAME.as_secs_f64()].map(|seconds| seconds * 1e3),
            Target::Ratio(1.0),
        )
    }))
}

/// From selecting a field to the picture of its last change, in frames of 60 fps.
fn last_change(storage: Storage) -> Result<Line> {
    let mut window = in_window(Debugger::new(tanks()?, storage));
    frames(&mut window, TEN_MINUTES, false)?;
    press(&mut window, &[Key::F2]);
    let mut seconds = 0.0;
    for key in [Key::PageDown, Key::C].map(Some).into_iter().chain(std::iter::repeat(None)) {
        if key.is_none() && window.app().step().is_some() {
            break;
        }
        if let Some(key) = key {
            window.tap(key);
        }
        seconds += frames(&mut window, 1, true)?.max(FRAME.as_secs_f64());
    }
    ensure!(window.app().message().contains("changed"), "it says: {}", window.app().message());
    let work = "Debugger: a field's last change in ten minutes of Zero Day, ms";
    Ok(Line::new(work, "a second", [seconds * 1e3, 1e3], Target::Ratio(1.0)))
}

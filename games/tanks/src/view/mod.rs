//! Draws the games. The view reads the world and cannot change it. All its motion follows the world's own
//! time, so the picture slows, freezes and pauses exactly as the game does.

mod bursts;
mod field;
mod look;
mod panel;
mod screens;
mod tally;
#[cfg(test)]
mod tests;

use std::time::Duration;

use tickwright::{Runner, Sim};
use tickwright_canvas::{Canvas, Color};

use crate::bot;
use crate::rules::{Edition, FIELD, Screen, Tanks};
use bursts::Bursts;
use look::Look;

type Frame<'a> = tickwright::Frame<'a, Tanks>;

/// The border round the field.
const MARGIN: f32 = 8.0;

const DEMO_HEAD_START_SECONDS: f64 = 6.0;

/// A line of the high-score table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct HighScore {
    /// The run's score.
    pub score: u32,
    /// The stage on which it ended, counted from 1.
    pub stage: usize,
}

/// A game's main colours, for menus that are drawn over it.
#[derive(Clone, Copy, Debug)]
pub struct Palette {
    /// Behind text.
    pub backdrop: Color,
    /// Frames and rules.
    pub trim: Color,
    /// Labels.
    pub faint: Color,
    /// Headings and whatever is chosen.
    pub accent: Color,
    /// Warnings.
    pub danger: Color,
}

/// All that is only for show. Give it each frame once with [`update`](Self::update), then
/// [`draw`](Self::draw) as often as needed.
///
/// ```
/// use std::time::Duration;
/// use tanks::internals::{Edition, Tanks, View, World, decide};
/// use tickwright::{Runner, Sim};
/// use tickwright_canvas::Canvas;
///
/// let game = Tanks::new(Edition::Reboot);
/// let (mut view, mut canvas) = (View::new(&game), Canvas::new(View::SIZE));
/// let mut runner = Runner::new(Sim::new(game, World::new(1, 1)));
///
/// let frame = runner.frame(Duration::from_millis(16), &mut decide);
/// view.update(&frame);
/// view.draw(&frame, &mut canvas);
/// ```
#[derive(Debug)]
pub struct View {
    game: Tanks,
    look: Look,
    bursts: Bursts,
    /// The game that the bot plays behind the title. It is no part of the world, so no replay holds it.
    demo: Runner<Tanks>,
    demo_bursts: Bursts,
    demos_played: usize,
    /// The time of the last frame given to `update`.
    seconds: f64,
    high_scores: Vec<HighScore>,
    hint: String,
}

impl View {
    /// The picture's width and height, in logical pixels.
    pub const SIZE: [f32; 2] = [320.0, FIELD[1] + 2.0 * MARGIN];
    /// How many high scores are shown.
    pub const HIGH_SCORES: usize = 5;

    /// A view of one of the games.
    pub fn new(game: &Tanks) -> Self {
        Self {
            game: game.clone(),
            look: Look::new(game.edition()),
            bursts: Bursts::new(),
            demo: demo(game, 0),
            demo_bursts: Bursts::new(),
            demos_played: 0,
            seconds: 0.0,
            high_scores: Vec::new(),
            hint: "ARROWS DRIVE   SPACE FIRES".to_owned(),
        }
    }

    /// Which game it shows.
    pub fn edition(&self) -> Edition {
        self.game.edition()
    }

    /// The colours of this game.
    pub fn palette(&self) -> Palette {
        let Look { backdrop, trim, faint, accent, danger, .. } = self.look;
        Palette { backdrop, trim, faint, accent, danger }
    }

    /// Sets the table shown on the title and at the end of a run, in any order.
    pub fn set_high_scores(&mut self, scores: &[HighScore]) {
        scores.clone_into(&mut self.high_scores);
        self.high_scores.sort_by_key(|entry| std::cmp::Reverse(entry.score));
        self.high_scores.truncate(Self::HIGH_SCORES);
    }

    /// Sets the help at the foot of the title: up to three lines of 38 characters.
    pub fn set_hint(&mut self, hint: &str) {
        hint.clone_into(&mut self.hint);
    }

    /// Takes in a frame's effects, and plays the title's demo on. After a load, seek or rewind it drops
    /// the particles of the moment that was left.
    pub fn update(&mut self, frame: &Frame) {
        self.bursts.update(frame);
        let elapsed = Duration::try_from_secs_f64(seconds(frame) - self.seconds).unwrap_or_default();
        self.seconds = seconds(frame);
        if frame.current().screen == Screen::Title {
            if !self.demo.sim().world().screen.is_live() {
                self.demos_played += 1;
                self.demo = demo(&self.game, self.demos_played);
                self.demo_bursts = Bursts::new();
            }
            self.demo_bursts.update(&self.demo.frame(elapsed, &mut bot::decide));
        }
    }

    /// Draws a whole picture of [`SIZE`](Self::SIZE).
    pub fn draw(&self, frame: &Frame, canvas: &mut Canvas) {
        canvas.clear(self.look.backdrop);
        let is_title = frame.current().screen == Screen::Title;
        canvas.offset([MARGIN; 2], |canvas| {
            if is_title {
                self.draw_field(&self.demo.latest_frame(), &self.demo_bursts, canvas);
            } else {
                self.draw_field(frame, &self.bursts, canvas);
            }
            canvas.clip([0.0; 2], FIELD, |canvas| self.draw_screen(frame, canvas));
        });
        canvas.offset([FIELD[0] + 2.0 * MARGIN, MARGIN], |canvas| {
            if is_title { self.draw_title_panel(canvas) } else { self.draw_panel(frame, canvas) }
        });
    }
}

/// A stage some seconds in, so that the title opens on a fight.
fn demo(game: &Tanks, round: usize) -> Runner<Tanks> {
    // The stages whose middles are open to view.
    let stages = match game.edition() {
        Edition::Reboot => [3, 5, 2],
        Edition::ZeroDay => [2, 5, 4],
    };
    let world = game.world_at_stage(stages[round % stages.len()], round as u64, 1);
    let mut sim = Sim::new(game.clone(), world);
    while sim.world().seconds < DEMO_HEAD_START_SECONDS {
        sim.step(&[bot::decide(0, sim.world())]);
    }
    Runner::new(sim)
}

/// The game time that a frame shows.
fn seconds(frame: &Frame) -> f64 {
    frame.blend(|world| world.seconds)
}

/// Counts up `per_second` times a second, to choose a sprite's frame or to blink.
fn beat(frame: &Frame, per_second: f64) -> usize {
    (seconds(frame) * per_second) as u64 as usize
}

/// Whether something that blinks `per_second` times a second is lit.
fn blink(frame: &Frame, per_second: f64) -> bool {
    beat(frame, 2.0 * per_second).is_multiple_of(2)
}

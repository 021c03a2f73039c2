//! Hold to rewind: slowly at first, to pick a moment, then faster, to undo a stage.

use std::time::Duration;

use tickwright::{Result, Runner};
use tickwright_canvas::{Canvas, Color, Text};

use super::widgets::{Area, MIDDLE, symbols};
use crate::rules::Tanks;
use crate::view::{Palette, View};

const FIRST_SPEED: f32 = 1.5;
const SPEED_GAINED_PER_SECOND: f32 = 2.0;
const TOP_SPEED: f32 = 8.0;
/// A stall must not throw the player further back than they meant to go.
const LONGEST_FRAME: Duration = Duration::from_millis(100);
const SIGN: Area = Area::new([MIDDLE - 48.0, 32.0], [96.0, 23.0]);

/// A rewind that is under way.
#[derive(Debug)]
pub(super) struct Rewind {
    held_seconds: f32,
    /// The world's time when it began.
    from_seconds: f64,
}

impl Rewind {
    pub(super) fn new(runner: &Runner<Tanks>) -> Self {
        Self { held_seconds: 0.0, from_seconds: runner.sim().world().seconds }
    }

    pub(super) fn update(&mut self, runner: &mut Runner<Tanks>, elapsed: Duration) -> Result<()> {
        let elapsed = elapsed.min(LONGEST_FRAME);
        let speed = (FIRST_SPEED + SPEED_GAINED_PER_SECOND * self.held_seconds).min(TOP_SPEED);
        self.held_seconds += elapsed.as_secs_f32();
        runner.rewind(elapsed.mul_f32(speed))
    }

    /// The tint and rolling lines of a video tape, and how far back it has gone.
    pub(super) fn draw(&self, runner: &Runner<Tanks>, palette: Palette, canvas: &mut Canvas) {
        let ([width, height], sim) = (View::SIZE, runner.sim());
        let is_at_start = sim.steps() == *sim.history().start();
        canvas.rect([0.0; 2], View::SIZE, Color::hex(0x3060ff).faded(0.16));
        for line in (0..3).filter(|_| !is_at_start) {
            let y = (line as f32 / 3.0 - 0.6 * self.held_seconds).rem_euclid(1.0) * height;
            canvas.rect([0.0, y], [width, 1.0], Color::WHITE.faded(0.3));
            canvas.rect([0.0, y + 1.0], [width, 5.0], Color::WHITE.faded(0.08));
        }
        let ink = SIGN.face(true, palette, canvas);
        let ([left, _], [_, y]) = (SIGN.corner, SIGN.center());
        symbols(if is_at_start { "|<" } else { "<<" }, [left + 15.0, y], 2.0, ink, canvas);
        let seconds = self.from_seconds - sim.world().seconds;
        let style = Text::at([left + SIGN.size[0] - 7.0, y - 8.0]).right();
        canvas.text("REWIND", style.color(ink));
        canvas.text(format_args!("\n{seconds:.1} s"), style);
    }
}

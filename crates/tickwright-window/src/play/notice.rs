//! Tells the player of a failure, in the picture, since a page has no standard error.

use std::{fmt::Display, io::Write, time::Duration};

use tickwright::Timer;
use tickwright_canvas::{Canvas, Color, Text};

const SHOWN_FOR: Duration = Duration::from_secs(10);
/// How far apart the built-in font's letters and lines start.
const CELL: [f32; 2] = [6.0, 9.0];
const MARGIN: f32 = 2.0;

#[derive(Default)]
pub(super) struct Notice {
    letters: Vec<char>,
    shown: Timer,
}

impl Notice {
    pub(super) fn show(&mut self, message: impl Display) {
        let message = message.to_string();
        // A window that is closing draws no more. A closed standard error is no reason to stop.
        let _ = writeln!(std::io::stderr(), "{message}");
        *self = Self { letters: message.chars().collect(), shown: Timer::once(SHOWN_FOR) };
    }

    pub(super) fn advance(&mut self, elapsed: Duration) {
        self.shown.advance(elapsed);
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        if self.shown.is_finished() {
            return;
        }
        let [width, height] = canvas.size();
        let lines = self.letters.chunks(((width - MARGIN) / CELL[0]).max(1.0) as usize);
        let mut y = height - lines.len() as f32 * CELL[1];
        canvas.rect([0.0, y - MARGIN], [width, height], Color::BLACK.faded(0.8));
        for line in lines {
            canvas.text(String::from_iter(line), Text::at([MARGIN, y]));
            y += CELL[1];
        }
    }
}

//! Tells the player of a failure, in the picture, since a page has no standard error.

use std::{fmt::Display, io::Write, time::Duration};

use tickwright::Timer;
use tickwright_canvas::{Canvas, Color, Text};

const SHOWN_FOR: Duration = Duration::from_secs(10);
const LETTER_WIDTH: f32 = 6.0;
const MARGIN: f32 = 3.0;

#[derive(Default)]
pub(super) struct Notice {
    message: String,
    shown: Timer,
}

impl Notice {
    pub(super) fn show(&mut self, message: impl Display) {
        let message = message.to_string();
        // A window that is closing draws no more. A closed standard error is no reason to stop.
        let _ = writeln!(std::io::stderr(), "{message}");
        *self = Self { message, shown: Timer::once(SHOWN_FOR) };
    }

    pub(super) fn advance(&mut self, elapsed: Duration) {
        self.shown.advance(elapsed);
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        if self.shown.is_finished() {
            return;
        }
        let [width, height] = canvas.size();
        let text = textwrap::fill(&self.message, ((width - MARGIN) / LETTER_WIDTH) as usize);
        let top = height - MARGIN - Text::at([0.0; 2]).measure(&text)[1];
        canvas.rect([0.0, top - MARGIN], [width, height], Color::BLACK.faded(0.8));
        canvas.text(text, Text::at([MARGIN, top]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_letter_of_a_long_path_is_drawn_however_narrow_the_picture() {
        let notice = Notice { message: "now at /home/zoë/saves".into(), shown: Timer::once(SHOWN_FOR) };
        for width in [1.0, 51.0, 320.0] {
            let mut canvas = Canvas::new([width, 180.0]);
            notice.draw(&mut canvas);
            let lefts = canvas.batches().flat_map(|batch| batch.shapes).filter_map(|shape| match shape {
                tickwright_canvas::list::Shape::Sprite { corner, .. } => Some(corner[0]),
                _ => None,
            });
            assert_eq!(lefts.filter(|left| *left <= MARGIN.max(width - LETTER_WIDTH)).count(), 20);
        }
    }
}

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
        let text = wrap(&self.message, ((width - MARGIN) / LETTER_WIDTH) as usize);
        let top = height - MARGIN - Text::at([0.0; 2]).measure(&text)[1];
        canvas.rect([0.0, top - MARGIN], [width, height], Color::BLACK.faded(0.8));
        canvas.text(text, Text::at([MARGIN, top]));
    }
}

/// Breaks lines between words, and inside a word only if it is longer than a line.
fn wrap(text: &str, columns: usize) -> String {
    let mut lines: Vec<Vec<char>> = Vec::new();
    for word in text.split_whitespace() {
        for piece in Vec::from_iter(word.chars()).chunks(columns.max(1)) {
            match lines.last_mut() {
                Some(line) if line.len() + piece.len() < columns => line.extend([' '].iter().chain(piece)),
                _ => lines.push(piece.to_vec()),
            }
        }
    }
    String::from_iter(lines.join(&'\n'))
}

#[cfg(test)]
mod tests {
    #[test]
    fn lines_break_between_words_and_inside_a_long_path() {
        assert_eq!(super::wrap("it is now at /home/zoë/x", 8), "it is\nnow at\n/home/zo\në/x");
        assert_eq!(super::wrap("abc efgh i", 8), "abc efgh\ni");
    }
}

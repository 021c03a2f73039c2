//! Writes and measures the shell's text, in the theme's font and words.

use std::borrow::Cow;
use std::fmt::Display;

use tickwright_canvas::{Canvas, Text};

use super::Theme;
use super::phrase::{Phrase, look_up};

/// A font of the game's own is written at this size, whose capitals are about as high as the built-in ones.
#[cfg(feature = "ttf")]
const LINE_HEIGHT: f32 = 10.5;
/// Such a font's line begins this far above its capitals.
#[cfg(feature = "ttf")]
const ABOVE_CAPITALS: f32 = 1.5;
const PLAIN: Text = Text::at([0.0; 2]);

impl Theme {
    pub(crate) fn word(self, english: &str) -> &str {
        look_up(english, self.words)
    }

    pub(crate) fn phrase(self, phrase: &Phrase) -> Cow<'_, str> {
        phrase.translated(self.words)
    }

    /// The style's position is the top of the capitals, in any font.
    pub(crate) fn write(self, text: impl Display, style: Text, canvas: &mut Canvas) {
        #[cfg(feature = "ttf")]
        if let Some(font) = self.font {
            let font = font.with_line_height(LINE_HEIGHT);
            return canvas.offset([0.0, -ABOVE_CAPITALS], |canvas| canvas.text_in(&font, text, style));
        }
        canvas.text(text, style);
    }

    /// The width, and the height from the top of the first line's capitals to the foot of the last one's.
    pub(crate) fn measure(self, text: &str) -> [f32; 2] {
        #[cfg(feature = "ttf")]
        if let Some(font) = self.font {
            let [width, height] = font.with_line_height(LINE_HEIGHT).measure(text, PLAIN);
            return [width.ceil(), (height - 2.0 * ABOVE_CAPITALS).max(0.0).round()];
        }
        PLAIN.measure(text)
    }

    /// Ends a line in dots if it is wider than `room`.
    pub(crate) fn shorten(self, text: &str, room: f32) -> Cow<'_, str> {
        if self.measure(text)[0] <= room {
            return text.into();
        }
        let ends: Vec<usize> = text.char_indices().map(|(index, _)| index).collect();
        let dotted = |end: usize| format!("{}..", &text[..end]);
        let fitting = ends.partition_point(|&end| self.measure(&dotted(end))[0] <= room);
        fitting.checked_sub(1).map_or(String::new(), |last| dotted(ends[last])).into()
    }

    /// Breaks a text into at most so many lines, and ends the last in dots if there would be more.
    pub(crate) fn wrap_to(self, text: &str, room: f32, most_lines: usize) -> Vec<Cow<'_, str>> {
        let mut lines = self.wrap(text, room);
        if lines.len() > most_lines {
            let rest = lines.split_off(most_lines - 1);
            lines.push(self.shorten(&rest[..2].join(" "), room).into_owned().into());
        }
        lines
    }

    /// Breaks a text into lines that are no wider than `room`.
    pub(crate) fn wrap(self, text: &str, room: f32) -> Vec<Cow<'_, str>> {
        // No letter is narrower than a pixel, so this is too many, or else the text fits as it is.
        let mut columns = room as usize;
        loop {
            let lines = textwrap::wrap(text, columns);
            let widest = lines.iter().map(|line| self.measure(line)[0]).fold(0.0, f32::max);
            if widest <= room || columns <= 1 {
                return lines;
            }
            let longest = lines.iter().map(|line| line.chars().count()).max().unwrap_or(0).min(columns);
            columns = ((longest as f32 * room / widest).ceil() as usize).min(longest.saturating_sub(1));
        }
    }
}

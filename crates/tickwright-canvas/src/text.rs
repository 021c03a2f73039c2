//! Where the built-in font's letters go.

use crate::pixel_font::{ADVANCE, CAPITAL_HEIGHT, GLYPH_WIDTH, LINE_HEIGHT, letters};
use crate::{Color, Sprite};

/// Where and how [`Canvas::text`](crate::Canvas::text) writes.
///
/// The font has printable ASCII and the accented Latin letters of Europe; any other character is a box. Capitals are
/// 5 by 7 pixels, letters start 6 apart and lines 9 apart. An accent reaches up to 2 pixels above its line.
///
/// ```
/// use tickwright_canvas::{Color, Text};
///
/// let title = Text::at([120.0, 40.0]).centered().scale(2.0).color(Color::hex(0x66ffcc));
/// assert_eq!(title.measure("REBOOT"), [70.0, 14.0]);
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use = "text is drawn by `Canvas::text`"]
pub struct Text {
    pub(crate) position: [f32; 2],
    /// The share of each line's width that lies to the left of the position.
    pub(crate) alignment: f32,
    pub(crate) scale: f32,
    pub(crate) color: Color,
}

impl Text {
    /// White text with its top left corner at `position`.
    pub const fn at(position: [f32; 2]) -> Self {
        Self { position, alignment: 0.0, scale: 1.0, color: Color::WHITE }
    }

    /// Centres each line on the position's x.
    pub const fn centered(self) -> Self {
        Self { alignment: 0.5, ..self }
    }

    /// Ends each line at the position's x.
    pub const fn right(self) -> Self {
        Self { alignment: 1.0, ..self }
    }

    /// Multiplies the size. Each of the built-in font's pixels is then this large.
    pub const fn scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Sets the colour.
    pub const fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// The width of the longest line, and the height down to the foot of the last line's capitals.
    pub fn measure(&self, text: &str) -> [f32; 2] {
        let width = text.lines().map(line_width).fold(0.0, f32::max);
        let height = match text.lines().count() {
            0 => 0.0,
            lines => (lines - 1) as f32 * LINE_HEIGHT as f32 + CAPITAL_HEIGHT as f32,
        };
        [width * self.scale, height * self.scale]
    }

    pub(crate) fn glyphs(self, text: &str) -> impl Iterator<Item = Sprite<'static>> {
        text.lines().enumerate().flat_map(move |(row, line)| {
            // Whole pixels keep centred text on the same grid as the art around it.
            let left = self.position[0] - (line_width(line) * self.scale * self.alignment).floor();
            let top = self.position[1] + row as f32 * LINE_HEIGHT as f32 * self.scale;
            letters(line).enumerate().flat_map(move |(column, letter)| {
                let x = left + column as f32 * ADVANCE as f32 * self.scale;
                letter.sprites().into_iter().flatten().map(move |(sprite, down)| {
                    sprite.at([x, top + down * self.scale]).scale(self.scale).tint(self.color)
                })
            })
        })
    }
}

fn line_width(line: &str) -> f32 {
    (letters(line).count() as f32 * ADVANCE as f32 - (ADVANCE - GLYPH_WIDTH) as f32).max(0.0)
}

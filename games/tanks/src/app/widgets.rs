//! The buttons and symbols that the menu, the title and the replay's bar are made of.

use std::fmt::Display;

use tickwright_canvas::{Canvas, Color, Text};

use crate::view::Palette;

/// The middle of the field, which the side panel pushes to the left of the picture's.
pub(super) const MIDDLE: f32 = 128.0;

/// A rectangle of the picture that can be drawn on and pointed at.
#[derive(Clone, Copy, Debug)]
pub(super) struct Area {
    pub(super) corner: [f32; 2],
    pub(super) size: [f32; 2],
}

impl Area {
    pub(super) const fn new(corner: [f32; 2], size: [f32; 2]) -> Self {
        Self { corner, size }
    }

    pub(super) fn contains(self, point: [f32; 2]) -> bool {
        (0..2).all(|axis| (0.0..self.size[axis]).contains(&(point[axis] - self.corner[axis])))
    }

    /// This area with a margin above and below.
    pub(super) fn taller(self, margin: f32) -> Self {
        let Self { corner: [x, y], size: [width, height] } = self;
        Self::new([x, y - margin], [width, height + 2.0 * margin])
    }

    pub(super) fn center(self) -> [f32; 2] {
        [0, 1].map(|axis| self.corner[axis] + (self.size[axis] / 2.0).floor())
    }

    /// Draws a button's face, and returns the colour to write on it.
    pub(super) fn face(self, is_lit: bool, palette: Palette, canvas: &mut Canvas) -> Color {
        canvas.rect(self.corner, self.size, palette.backdrop.mix(palette.trim, 0.3));
        canvas.outline(self.corner, self.size, 1.0, if is_lit { palette.accent } else { palette.trim });
        if is_lit { palette.accent } else { palette.faint }
    }

    /// Writes one line in the middle.
    pub(super) fn label(self, text: impl Display, color: Color, canvas: &mut Canvas) {
        let [x, y] = self.center();
        canvas.text(text, Text::at([x, y - 3.0]).centered().color(color));
    }
}

/// Draws a tape deck's symbols side by side: `<`, `>`, `^` and `v` are solid arrowheads, and `|` is a bar.
pub(super) fn symbols(signs: &str, [x, y]: [f32; 2], scale: f32, color: Color, canvas: &mut Canvas) {
    // Each column's first row, counted from the middle one, and its height.
    let columns = || {
        signs.chars().flat_map(|sign| match sign {
            '<' => &[(0, 1), (-1, 3), (-2, 5), (-3, 7), (0, 0)][..],
            '>' => &[(-3, 7), (-2, 5), (-1, 3), (0, 1), (0, 0)],
            '^' => &[(1, 1), (0, 2), (-1, 3), (-2, 4), (-1, 3), (0, 2), (1, 1), (0, 0)],
            'v' => &[(-1, 1), (-1, 2), (-1, 3), (-1, 4), (-1, 3), (-1, 2), (-1, 1), (0, 0)],
            _ => &[(-3, 7), (-3, 7), (0, 0)],
        })
    };
    let left = x - (columns().count().saturating_sub(1) / 2) as f32 * scale;
    for (column, &(top, height)) in columns().enumerate().filter(|(_, (_, height))| *height > 0) {
        let corner = [left + column as f32 * scale, y + top as f32 * scale];
        canvas.rect(corner, [scale, height as f32 * scale], color);
    }
}

//! The buttons that the menu and the title are made of.

use std::fmt::Display;

use tickwright_canvas::{Canvas, Color, Text};
use tickwright_window::shell::Theme;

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
    pub(super) fn face(self, is_lit: bool, theme: Theme, canvas: &mut Canvas) -> Color {
        theme.button(self.corner, self.size, is_lit, canvas)
    }

    /// Writes one line in the middle.
    pub(super) fn label(self, text: impl Display, color: Color, canvas: &mut Canvas) {
        let [x, y] = self.center();
        canvas.text(text, Text::at([x, y - 3.0]).centered().color(color));
    }
}

//! How a piece of an atlas is placed on the canvas.

use crate::list::Shape;
use crate::{Atlas, Color};

impl Atlas {
    /// The piece at `[x, y, width, height]`, less any part that lies outside the atlas.
    #[inline]
    pub fn sprite(&self, [x, y, width, height]: [u32; 4]) -> Sprite<'_> {
        let [right, bottom] = self.image().size();
        let (x, y) = (x.min(right), y.min(bottom));
        let source = [x, y, width.min(right - x), height.min(bottom - y)];
        Sprite {
            atlas: self,
            source,
            position: [0.0; 2],
            is_centered: false,
            size: [source[2] as f32, source[3] as f32],
            flip: [false; 2],
            angle: 0.0,
            tint: Color::WHITE,
        }
    }
}

/// A piece of an [`Atlas`] and how to draw it. It is sized and placed, then flipped and rotated about
/// its centre, whatever the order of the calls.
#[derive(Clone, Copy, Debug)]
#[must_use = "a sprite is drawn by `Canvas::sprite`"]
pub struct Sprite<'a> {
    pub(crate) atlas: &'a Atlas,
    source: [u32; 4],
    position: [f32; 2],
    is_centered: bool,
    size: [f32; 2],
    flip: [bool; 2],
    angle: f32,
    tint: Color,
}

impl Sprite<'_> {
    /// Puts the top left corner at `position`.
    pub fn at(self, position: [f32; 2]) -> Self {
        Self { position, is_centered: false, ..self }
    }

    /// Puts the centre at `position`.
    pub fn centered(self, position: [f32; 2]) -> Self {
        Self { position, is_centered: true, ..self }
    }

    /// Multiplies the size.
    pub fn scale(self, factor: f32) -> Self {
        self.size(self.size.map(|side| side * factor))
    }

    /// Stretches the sprite to a width and height.
    pub fn size(self, size: [f32; 2]) -> Self {
        Self { size, ..self }
    }

    /// Swaps left and right.
    pub fn flip_x(self, flip: bool) -> Self {
        Self { flip: [flip, self.flip[1]], ..self }
    }

    /// Swaps top and bottom.
    pub fn flip_y(self, flip: bool) -> Self {
        Self { flip: [self.flip[0], flip], ..self }
    }

    /// Turns clockwise by `radians`. Quarter turns are exact.
    pub fn rotate(self, radians: f32) -> Self {
        Self { angle: radians, ..self }
    }

    /// Multiplies every pixel by a colour, alpha included.
    pub fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    #[inline]
    pub(crate) fn shape(&self, offset: [f32; 2]) -> Option<Shape> {
        let (sin, cos) = sin_cos(self.angle);
        let side = |i: usize| if self.flip[i] { -self.size[i] } else { self.size[i] };
        let (width, height) = (side(0), side(1));
        let across = [width * cos, width * sin];
        let down = [-height * sin, height * cos];
        let place = |i: usize| {
            let to_center = if self.is_centered { 0.0 } else { self.size[i] / 2.0 };
            self.position[i] + offset[i] + (to_center - (across[i] + down[i]) / 2.0)
        };
        let corner = [place(0), place(1)];
        let Self { source, tint, .. } = *self;
        (source[2] > 0 && source[3] > 0).then_some(Shape::Sprite { corner, across, down, source, tint })
    }
}

/// No `f32` is exactly a quarter turn, and the error would leave a turned tile short of its neighbour.
pub(crate) fn sin_cos(angle: f32) -> (f32, f32) {
    if angle == 0.0 {
        return (0.0, 1.0);
    }
    let (sin, cos) = angle.sin_cos();
    if (sin * cos).abs() < 1e-5 { (sin.round(), cos.round()) } else { (sin, cos) }
}

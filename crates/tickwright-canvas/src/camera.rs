//! A view of the world: where it looks, how close, and which way is up.

use crate::sprite::sin_cos;

/// Maps the world onto the picture, for [`Canvas::camera`](crate::Canvas::camera), and the pointer back.
///
/// ```
/// use tickwright_canvas::Camera;
///
/// let camera = Camera::at([160.0, 90.0]).look_at([1000.0, 500.0]).zoom(2.0);
/// assert_eq!(camera.to_world([180.0, 90.0]), [1010.0, 500.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use = "a camera is used by `Canvas::camera`"]
pub struct Camera {
    anchor: [f32; 2],
    target: [f32; 2],
    zoom: f32,
    angle: f32,
}

impl Camera {
    /// A camera that shows the world's origin at `anchor` on the picture, and zooms and turns about that.
    pub const fn at(anchor: [f32; 2]) -> Self {
        Self { anchor, target: [0.0; 2], zoom: 1.0, angle: 0.0 }
    }

    /// Shows this point of the world at the anchor.
    pub const fn look_at(self, target: [f32; 2]) -> Self {
        Self { target, ..self }
    }

    /// Makes each of the world's units this many of the picture's.
    pub const fn zoom(self, zoom: f32) -> Self {
        Self { zoom, ..self }
    }

    /// Turns the camera clockwise, so that what is turned as far in the world is upright on the picture.
    pub const fn rotate(self, radians: f32) -> Self {
        Self { angle: radians, ..self }
    }

    /// Where a point of the world is on the picture.
    pub(crate) fn to_picture(self, point: [f32; 2]) -> [f32; 2] {
        let turned = self.turn().apply([0, 1].map(|i| point[i] - self.target[i]));
        [0, 1].map(|i| self.anchor[i] + turned[i])
    }

    /// Which point of the world is at a point of the picture, such as the pointer.
    pub fn to_world(&self, point: [f32; 2]) -> [f32; 2] {
        let turned =
            Turn::new(-self.angle, self.zoom.recip()).apply([0, 1].map(|i| point[i] - self.anchor[i]));
        [0, 1].map(|i| self.target[i] + turned[i])
    }

    pub(crate) fn turn(&self) -> Turn {
        Turn::new(self.angle, self.zoom)
    }
}

/// A zoom and a rotation, as what they make of one unit to the right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Turn(pub(crate) [f32; 2]);

impl Turn {
    pub(crate) const NONE: Self = Self([1.0, 0.0]);

    fn new(camera_angle: f32, zoom: f32) -> Self {
        let (sin, cos) = sin_cos(-camera_angle);
        Self([zoom * cos, zoom * sin])
    }

    #[inline]
    pub(crate) fn apply(self, [x, y]: [f32; 2]) -> [f32; 2] {
        let Self([cos, sin]) = self;
        [x * cos - y * sin, x * sin + y * cos]
    }

    pub(crate) fn zoom(self) -> f32 {
        self.0[0].hypot(self.0[1])
    }

    pub(crate) fn is_upright(self) -> bool {
        self.0[1] == 0.0 && self.0[0] > 0.0
    }
}

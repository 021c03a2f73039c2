//! The draw list as a back end reads it. A game needs nothing from here.
//!
//! Coordinates are in logical pixels, with the canvas's offset already added. All are finite and at
//! most a million from zero. Sprites and rectangles cover the pixels whose centres they hold, so that
//! tiles meet without a seam; lines and circles are anti-aliased.

use crate::{Atlas, Color};

/// The greatest coordinate or length. A shape that goes beyond it is not drawn.
pub(crate) const REACH: f32 = 1.0e6;

/// One thing to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A piece of the batch's atlas, mapped onto a parallelogram.
    #[non_exhaustive]
    Sprite {
        /// Where the piece's top left corner lands.
        corner: [f32; 2],
        /// From there to its top right corner.
        across: [f32; 2],
        /// From there to its bottom left corner.
        down: [f32; 2],
        /// The piece's x, y, width and height: inside the atlas, and never empty.
        source: [u32; 4],
        /// Multiplies every pixel.
        tint: Color,
    },
    /// A filled rectangle.
    #[non_exhaustive]
    Rect {
        /// The top left corner.
        corner: [f32; 2],
        /// Width and height, both above zero.
        size: [f32; 2],
        /// The fill.
        color: Color,
    },
    /// A straight line, cut square at its ends.
    #[non_exhaustive]
    Line {
        /// One end.
        from: [f32; 2],
        /// The other end, which is not the same point.
        to: [f32; 2],
        /// The thickness, above zero.
        width: f32,
        /// The fill.
        color: Color,
    },
    /// A disc or a ring.
    #[non_exhaustive]
    Circle {
        /// The centre.
        center: [f32; 2],
        /// The outer radius, above zero.
        radius: f32,
        /// The inner radius: zero for a disc.
        hole: f32,
        /// The fill.
        color: Color,
    },
}

impl Shape {
    /// Scaled about the origin, and then moved.
    pub(crate) fn moved(self, by: [f32; 2], scale: f32) -> Self {
        let grown = |vector: [f32; 2]| vector.map(|length| length * scale);
        let placed = |point: [f32; 2]| [0, 1].map(|i| point[i] * scale + by[i]);
        match self {
            Self::Sprite { corner, across, down, source, tint } => Self::Sprite {
                corner: placed(corner),
                across: grown(across),
                down: grown(down),
                source,
                tint,
            },
            Self::Rect { corner, size, color } => {
                Self::Rect { corner: placed(corner), size: grown(size), color }
            }
            Self::Line { from, to, width, color } => {
                Self::Line { from: placed(from), to: placed(to), width: width * scale, color }
            }
            Self::Circle { center, radius, hole, color } => {
                Self::Circle { center: placed(center), radius: radius * scale, hole: hole * scale, color }
            }
        }
    }

    /// Whether the shape keeps the promises above.
    #[inline(always)]
    pub(crate) fn is_drawable(&self) -> bool {
        let near = |numbers: &[[f32; 2]]| numbers.as_flattened().iter().all(|n| n.abs() <= REACH);
        match *self {
            Self::Sprite { corner, across, down, .. } => near(&[corner, across, down]),
            Self::Rect { corner, size, .. } => near(&[corner, size]) && size[0] > 0.0 && size[1] > 0.0,
            Self::Line { from, to, width, .. } => near(&[from, to, [width; 2]]) && width > 0.0 && from != to,
            Self::Circle { center, radius, hole, .. } => near(&[center, [radius, hole]]) && radius > hole,
        }
    }
}

/// A run of shapes that share an atlas and a clip rectangle: one draw call on a GPU.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Batch<'a> {
    /// The atlas of the run's sprites, if it has any.
    pub atlas: Option<&'a Atlas>,
    /// The left, top, right and bottom edges of what may be drawn on. They lie inside the canvas.
    pub clip: [f32; 4],
    /// The shapes, from back to front.
    pub shapes: &'a [Shape],
}

/// The first pixel whose centre is at or past `edge`: how every back end rounds a clip rectangle.
pub fn first_pixel(edge: f32) -> u32 {
    (edge - 0.5).ceil() as u32
}

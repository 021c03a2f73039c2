//! Records what to draw. Clearing keeps every buffer, so a warm canvas does not allocate.

use std::fmt::{Display, Write};
use std::{mem, ops::Range};

use crate::list::{Batch, REACH, Shape};
use crate::{Atlas, Color, Sprite, Text};

/// A list of things to draw, from back to front, on a picture of a logical size.
///
/// Positions may be fractions of a pixel. Nothing here fails or panics: a shape with no area, or with a
/// NaN or a number beyond a million in it, is left out.
///
/// ```
/// use tickwright_canvas::{Canvas, Color};
///
/// let mut canvas = Canvas::new([160.0, 90.0]);
/// let camera = [40.0, 0.0];
/// canvas.offset([-camera[0], -camera[1]], |canvas| canvas.circle([120.0, 45.0], 6.0, Color::WHITE));
/// canvas.circle([f32::NAN, 45.0], 6.0, Color::WHITE);
/// assert_eq!(canvas.batches().flat_map(|batch| batch.shapes).count(), 1);
/// ```
#[derive(Clone, Debug)]
pub struct Canvas {
    size: [f32; 2],
    background: Color,
    offset: [f32; 2],
    clip: [f32; 4],
    shapes: Vec<Shape>,
    runs: Vec<Run>,
    formatted: String,
}

/// A [`Batch`] in its stored form.
#[derive(Clone, Debug)]
struct Run {
    atlas: Option<Atlas>,
    clip: [f32; 4],
    shapes: Range<usize>,
}

impl Canvas {
    /// An empty black canvas, `size` logical pixels wide and high. Each side is at least 1.
    pub fn new(size: [f32; 2]) -> Self {
        let mut canvas = Self {
            size,
            background: Color::BLACK,
            offset: [0.0; 2],
            clip: [0.0; 4],
            shapes: Vec::new(),
            runs: Vec::new(),
            formatted: String::new(),
        };
        canvas.reset(size);
        canvas
    }

    /// Starts again as [`Canvas::new`] does, but keeps the memory.
    pub fn reset(&mut self, size: [f32; 2]) {
        self.size = size.map(|side| if side >= 1.0 { side.min(REACH) } else { 1.0 });
        self.clear(Color::BLACK);
    }

    /// Starts a picture: forgets all that was drawn, and sets the background, which is always opaque.
    pub fn clear(&mut self, background: Color) {
        let [red, green, blue, _] = background.to_rgba();
        self.background = Color::rgb(red, green, blue);
        self.offset = [0.0; 2];
        self.clip = [0.0, 0.0, self.size[0], self.size[1]];
        self.shapes.clear();
        self.runs.clear();
    }

    /// The logical width and height.
    pub fn size(&self) -> [f32; 2] {
        self.size
    }

    /// The colour behind everything.
    pub fn background(&self) -> Color {
        self.background
    }

    /// Draws a piece of an atlas.
    pub fn sprite(&mut self, sprite: Sprite<'_>) {
        if let Some(shape) = sprite.shape(self.offset) {
            self.push(shape, Some(sprite.atlas));
        }
    }

    /// Fills a rectangle, given its top left corner.
    pub fn rect(&mut self, corner: [f32; 2], size: [f32; 2], color: Color) {
        self.push(Shape::Rect { corner: self.place(corner), size, color }, None);
    }

    /// Draws a border `width` thick just inside a rectangle.
    pub fn outline(&mut self, corner: [f32; 2], size: [f32; 2], width: f32, color: Color) {
        let ([x, y], [outer_width, outer_height]) = (corner, size);
        if 2.0 * width >= outer_width.min(outer_height) {
            return self.rect(corner, size, color);
        }
        let side = [width, outer_height - 2.0 * width];
        self.rect([x, y], [outer_width, width], color);
        self.rect([x, y + outer_height - width], [outer_width, width], color);
        self.rect([x, y + width], side, color);
        self.rect([x + outer_width - width, y + width], side, color);
    }

    /// Draws a straight line `width` thick.
    pub fn line(&mut self, from: [f32; 2], to: [f32; 2], width: f32, color: Color) {
        self.push(Shape::Line { from: self.place(from), to: self.place(to), width, color }, None);
    }

    /// Fills a circle.
    pub fn circle(&mut self, center: [f32; 2], radius: f32, color: Color) {
        self.ring(center, radius, radius, color);
    }

    /// Draws a border `width` thick just inside a circle.
    pub fn ring(&mut self, center: [f32; 2], radius: f32, width: f32, color: Color) {
        let hole = (radius - width).clamp(0.0, REACH);
        self.push(Shape::Circle { center: self.place(center), radius, hole, color }, None);
    }

    /// Writes one or more lines. Pass `format_args!` to show numbers without allocating.
    pub fn text(&mut self, text: impl Display, style: Text) {
        let mut formatted = mem::take(&mut self.formatted);
        formatted.clear();
        if write!(formatted, "{text}").is_ok() {
            style.glyphs(&formatted).for_each(|glyph| self.sprite(glyph));
        }
        self.formatted = formatted;
    }

    /// Moves all that `draw` draws by `offset`: a camera, a panel's corner, screen shake. Calls nest.
    pub fn offset(&mut self, offset: [f32; 2], draw: impl FnOnce(&mut Self)) {
        let outer = self.offset;
        // Sums of 256ths are exact, so tiles that shared an edge still do.
        self.offset = self.place(offset.map(|distance| (distance * 256.0).round() / 256.0));
        draw(self);
        self.offset = outer;
    }

    /// Keeps all that `draw` draws inside a rectangle. Calls nest.
    pub fn clip(&mut self, corner: [f32; 2], size: [f32; 2], draw: impl FnOnce(&mut Self)) {
        let outer @ [left, top, right, bottom] = self.clip;
        let [x, y] = self.place(corner);
        let (x0, y0) = (x.max(left).min(right), y.max(top).min(bottom));
        self.clip = [x0, y0, (x + size[0]).max(x0).min(right), (y + size[1]).max(y0).min(bottom)];
        draw(self);
        self.clip = outer;
    }

    /// The list, for a back end.
    pub fn batches(&self) -> impl Iterator<Item = Batch<'_>> {
        self.runs.iter().map(|run| Batch {
            atlas: run.atlas.as_ref(),
            clip: run.clip,
            shapes: &self.shapes[run.shapes.clone()],
        })
    }

    fn place(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        [x + self.offset[0], y + self.offset[1]]
    }

    // In line, the kind of shape is known, and the shape need not pass through memory.
    #[inline(always)]
    fn push(&mut self, shape: Shape, atlas: Option<&Atlas>) {
        if !shape.is_drawable() {
            return;
        }
        let index = self.shapes.len();
        self.shapes.push(shape);
        let fits = |run: &Run| run.atlas.as_ref().zip(atlas).is_none_or(|(bound, wanted)| bound == wanted);
        match self.runs.last_mut() {
            Some(run) if run.clip == self.clip && fits(run) => {
                if run.atlas.is_none() {
                    run.atlas = atlas.cloned();
                }
                run.shapes.end += 1;
            }
            _ => self.runs.push(Run { atlas: atlas.cloned(), clip: self.clip, shapes: index..index + 1 }),
        }
    }
}

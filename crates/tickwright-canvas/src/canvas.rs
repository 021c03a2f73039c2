//! Records what to draw. Clearing keeps every buffer, so a warm canvas does not allocate.

use std::fmt::{Display, Write};
use std::{mem, ops::Range, sync::LazyLock};

use crate::camera::Turn;
use crate::list::{Batch, REACH, Shape};
use crate::{Atlas, Camera, Color, Image, Sprite, Text};

/// A turned rectangle is a sprite of this, so that its edges are as hard as an upright one's and leave no seam.
static WHITE: LazyLock<Atlas> = LazyLock::new(|| {
    Image::from_rgba([1, 1], vec![255; 4]).and_then(Atlas::new).expect("a pixel is four bytes")
});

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
    resolution: f32,
    /// A point is turned, then offset.
    turn: Turn,
    offset: [f32; 2],
    clip: [f32; 4],
    shapes: Vec<Shape>,
    runs: Vec<Run>,
    formatted: String,
    /// What an inset is drawn on first.
    inner: Option<Box<Self>>,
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
            resolution: 1.0,
            turn: Turn::NONE,
            offset: [0.0; 2],
            clip: [0.0; 4],
            shapes: Vec::new(),
            runs: Vec::new(),
            formatted: String::new(),
            inner: None,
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
        self.turn = Turn::NONE;
        self.offset = [0.0; 2];
        self.clip = [0.0, 0.0, self.size[0], self.size[1]];
        self.shapes.clear();
        self.runs.clear();
    }

    /// The logical width and height.
    pub fn size(&self) -> [f32; 2] {
        self.size
    }

    /// Says how many screen pixels a logical one will be, so that text in a TrueType font is drawn sharp. The window
    /// sets it. For [`render`](Self::render), set it to the scale before drawing. It starts at 1, and outlasts a reset.
    pub fn set_resolution(&mut self, scale: f32) {
        self.resolution = if scale > 0.0 { scale } else { 1.0 };
    }

    /// The colour behind everything.
    pub fn background(&self) -> Color {
        self.background
    }

    /// Draws a piece of an atlas.
    pub fn sprite(&mut self, sprite: Sprite<'_>) {
        let is_turned = self.turn != Turn::NONE;
        let Some(mut shape) = sprite.shape(if is_turned { [0.0; 2] } else { self.offset }) else { return };
        if is_turned && let Shape::Sprite { corner, across, down, .. } = &mut shape {
            *corner = self.place(*corner);
            *across = self.turn.apply(*across);
            *down = self.turn.apply(*down);
        }
        self.push(shape, Some(sprite.atlas));
    }

    /// Fills a rectangle, given its top left corner.
    pub fn rect(&mut self, corner: [f32; 2], size: [f32; 2], color: Color) {
        if self.turn.is_upright() {
            self.push(Shape::Rect { corner: self.place(corner), size: self.turn.apply(size), color }, None);
        } else if size[0] > 0.0 && size[1] > 0.0 {
            self.sprite(WHITE.sprite([0, 0, 1, 1]).at(corner).size(size).tint(color));
        }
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
        let width = width * self.turn.zoom();
        self.push(Shape::Line { from: self.place(from), to: self.place(to), width, color }, None);
    }

    /// Fills a circle.
    pub fn circle(&mut self, center: [f32; 2], radius: f32, color: Color) {
        self.ring(center, radius, radius, color);
    }

    /// Draws a border `width` thick just inside a circle.
    pub fn ring(&mut self, center: [f32; 2], radius: f32, width: f32, color: Color) {
        let [radius, width] = [radius, width].map(|length| length * self.turn.zoom());
        let hole = (radius - width).clamp(0.0, REACH);
        self.push(Shape::Circle { center: self.place(center), radius, hole, color }, None);
    }

    /// Writes one or more lines. Pass `format_args!` to show numbers without allocating.
    pub fn text(&mut self, text: impl Display, style: Text) {
        self.with_formatted(text, |text, canvas| style.glyphs(text).for_each(|glyph| canvas.sprite(glyph)));
    }

    pub(crate) fn with_formatted(&mut self, text: impl Display, draw: impl FnOnce(&str, &mut Self)) {
        let mut formatted = mem::take(&mut self.formatted);
        formatted.clear();
        if write!(formatted, "{text}").is_ok() {
            draw(&formatted, self);
        }
        self.formatted = formatted;
    }

    /// Moves all that `draw` draws by `offset`: a scrolling level, a panel's corner, screen shake. Calls nest.
    pub fn offset(&mut self, offset: [f32; 2], draw: impl FnOnce(&mut Self)) {
        let outer = self.offset;
        // Sums of 256ths are exact, so tiles that shared an edge still do.
        self.offset = self.place(offset.map(|distance| (distance * 256.0).round() / 256.0));
        draw(self);
        self.offset = outer;
    }

    /// Shows all that `draw` draws through a camera. Calls nest.
    pub fn camera(&mut self, camera: Camera, draw: impl FnOnce(&mut Self)) {
        let outer = (self.turn, self.offset);
        self.offset = self.place(camera.to_picture([0.0; 2]));
        self.turn = Turn(self.turn.apply(camera.turn().0));
        draw(self);
        (self.turn, self.offset) = outer;
    }

    /// Keeps all that `draw` draws inside a rectangle or, under a turned camera, the upright box round it. Calls nest.
    pub fn clip(&mut self, corner: [f32; 2], size: [f32; 2], draw: impl FnOnce(&mut Self)) {
        let outer @ [left, top, right, bottom] = self.clip;
        let sides = [[size[0].max(0.0), 0.0], [0.0, size[1].max(0.0)]].map(|side| self.turn.apply(side));
        let [x, y] = [0, 1].map(|i| self.place(corner)[i] + sides[0][i].min(0.0) + sides[1][i].min(0.0));
        let size = if self.turn == Turn::NONE {
            size
        } else {
            [0, 1].map(|i| sides[0][i].abs() + sides[1][i].abs())
        };
        let (x0, y0) = (x.max(left).min(right), y.max(top).min(bottom));
        self.clip = [x0, y0, (x + size[0]).max(x0).min(right), (y + size[1]).max(y0).min(bottom)];
        draw(self);
        self.clip = outer;
    }

    /// Lets `draw` draw a whole picture of a logical `size`, as on a new canvas, and shows that at `corner` and
    /// `scale`: one half of a split screen, say. Offsets and cameras around the call do not move it.
    pub fn inset(&mut self, size: [f32; 2], corner: [f32; 2], scale: f32, draw: impl FnOnce(&mut Self)) {
        let mut inner = self.inner.take().unwrap_or_else(|| Self::new(size).into());
        inner.reset(size);
        inner.set_resolution(self.resolution * scale);
        draw(&mut inner);

        let outer = (self.turn, self.offset);
        self.turn = Turn([scale, 0.0]);
        self.offset = corner;
        self.rect([0.0; 2], inner.size, inner.background);
        for Batch { atlas, clip: [left, top, right, bottom], shapes } in inner.batches() {
            self.clip([left, top], [right - left, bottom - top], |canvas| {
                for shape in shapes.iter() {
                    canvas.push(shape.moved(corner, scale), atlas);
                }
            });
        }
        (self.turn, self.offset) = outer;
        self.inner = Some(inner);
    }

    /// The list, for a back end.
    pub fn batches(&self) -> impl Iterator<Item = Batch<'_>> {
        self.runs.iter().map(|run| Batch {
            atlas: run.atlas.as_ref(),
            clip: run.clip,
            shapes: &self.shapes[run.shapes.clone()],
        })
    }

    /// Screen pixels to each unit that is drawn in.
    #[cfg(feature = "ttf")]
    pub(crate) fn magnification(&self) -> f32 {
        self.resolution * self.turn.zoom()
    }

    #[cfg(feature = "ttf")]
    pub(crate) fn is_on_screen_grid(&self) -> bool {
        self.turn == Turn::NONE
    }

    #[cfg(feature = "ttf")]
    pub(crate) fn nearest_screen_corner(&self, point: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|i| (self.place(point)[i] * self.resolution).round() / self.resolution - self.offset[i])
    }

    fn place(&self, point: [f32; 2]) -> [f32; 2] {
        let [x, y] = if self.turn == Turn::NONE { point } else { self.turn.apply(point) };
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

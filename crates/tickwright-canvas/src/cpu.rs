//! The CPU back end. tiny-skia finds what lines and circles cover. It cannot tint, so sprites are
//! sampled here, at the nearest pixel: that keeps the art's own colours, which is what a GIF needs.

use std::ops::Range;

use tiny_skia::{FillRule, Mask, Path, PathBuilder, Transform};

use crate::color::multiply;
use crate::list::{Shape, first_pixel};
use crate::{Canvas, Color, Error, Image, image};

impl Canvas {
    /// Draws the list with no GPU, at `scale` pixels to each logical pixel.
    ///
    /// It fails only if a side would be empty or longer than 8,192 pixels.
    pub fn render(&self, scale: f32) -> Result<Image, Error> {
        let size = self.size().map(|side| first_pixel(side * scale));
        let pixels = vec![self.background().to_rgba(); image::area(size, Image::MAX_SIDE)?];
        let mut painter = Painter { pixels, width: size[0] as usize, scale, clip: [0; 4] };
        for batch in self.batches() {
            painter.clip = batch.clip.map(|edge| first_pixel(edge * scale));
            for shape in batch.shapes {
                painter.shape(shape, batch.atlas.map(|atlas| atlas.image()));
            }
        }
        Image::from_rgba(size, painter.pixels.into_flattened())
    }
}

struct Painter {
    pixels: Vec<[u8; 4]>,
    width: usize,
    scale: f32,
    clip: [u32; 4],
}

impl Painter {
    fn shape(&mut self, shape: &Shape, atlas: Option<&Image>) -> Option<()> {
        match *shape {
            Shape::Sprite { corner, across, down, source, tint } => {
                let [corner, across, down] = [corner, across, down].map(|v| v.map(|n| n * self.scale));
                self.sprite([corner, across, down], atlas?, source, tint)
            }
            Shape::Rect { corner: [x, y], size: [width, height], color } => {
                let (columns, rows) = self.span([x, y, x + width, y + height].map(|n| n * self.scale))?;
                let color = color.premultiplied();
                for y in rows {
                    for pixel in self.row(y, &columns).iter_mut() {
                        blend(pixel, color);
                    }
                }
                Some(())
            }
            Shape::Line { from, to, width, color } => {
                let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
                let [x, y] = [-dy, dx].map(|n| n / dx.hypot(dy) * width / 2.0);
                let mut path = PathBuilder::new();
                path.move_to(from[0] + x, from[1] + y);
                path.line_to(to[0] + x, to[1] + y);
                path.line_to(to[0] - x, to[1] - y);
                path.line_to(from[0] - x, from[1] - y);
                path.close();
                self.fill(path.finish()?, color)
            }
            Shape::Circle { center: [x, y], radius, hole, color } => {
                let mut path = PathBuilder::new();
                path.push_circle(x, y, radius);
                if hole > 0.0 {
                    path.push_circle(x, y, hole);
                }
                self.fill(path.finish()?, color)
            }
        }
    }

    fn sprite(&mut self, place: [[f32; 2]; 3], atlas: &Image, source: [u32; 4], tint: Color) -> Option<()> {
        let [corner, across, down] = place;
        let [left, top] = [0, 1].map(|i| corner[i] + across[i].min(0.0) + down[i].min(0.0));
        let [right, bottom] = [0, 1].map(|i| corner[i] + across[i].max(0.0) + down[i].max(0.0));
        let (columns, rows) = self.span([left, top, right, bottom])?;
        // A turned sprite fills only part of its box. An upright one fills it, and must not lose an
        // edge pixel to rounding.
        let is_upright = across[0] * across[1] == 0.0;
        let [width, height] = [source[2] as f32, source[3] as f32];
        let area = across[0] * down[1] - across[1] * down[0];
        let to_u = [down[1] * width / area, -down[0] * width / area];
        let to_v = [-across[1] * height / area, across[0] * height / area];
        let texels = atlas.pixels();
        let stride = atlas.size()[0];
        let tint = tint.to_rgba();
        for y in rows {
            let dy = y as f32 + 0.5 - corner[1];
            let mut dx = columns.start as f32 - 0.5 - corner[0];
            for pixel in self.row(y, &columns) {
                dx += 1.0;
                let u = dx * to_u[0] + dy * to_u[1];
                let v = dx * to_v[0] + dy * to_v[1];
                if is_upright || (u >= 0.0 && u < width && v >= 0.0 && v < height) {
                    let x = source[0] + (u as u32).min(source[2] - 1);
                    let y = source[1] + (v as u32).min(source[3] - 1);
                    let texel = texels[(y * stride + x) as usize];
                    if texel[3] > 0 {
                        let [red, green, blue, alpha] = product(texel, tint);
                        blend(pixel, Color::rgba(red, green, blue, alpha).premultiplied());
                    }
                }
            }
        }
        Some(())
    }

    fn fill(&mut self, path: Path, color: Color) -> Option<()> {
        let path = path.transform(Transform::from_scale(self.scale, self.scale))?;
        let reach = path.bounds().outset(1.0, 1.0)?;
        let (columns, rows) = self.span([reach.left(), reach.top(), reach.right(), reach.bottom()])?;
        let mut mask = Mask::new(columns.len() as u32, rows.len() as u32)?;
        let to_mask = Transform::from_translate(-(columns.start as f32), -(rows.start as f32));
        mask.fill_path(&path, FillRule::EvenOdd, true, to_mask);
        let color = color.premultiplied();
        for (y, coverage) in rows.zip(mask.data().chunks(columns.len())) {
            for (pixel, &covered) in self.row(y, &columns).iter_mut().zip(coverage) {
                if covered > 0 {
                    blend(pixel, product(color, [covered; 4]));
                }
            }
        }
        Some(())
    }

    /// The columns and rows of the pixels whose centres lie inside both these edges and the clip.
    fn span(&self, edges: [f32; 4]) -> Option<(Range<usize>, Range<usize>)> {
        let [columns, rows] = [0, 1].map(|i| {
            let start = first_pixel(edges[i]).max(self.clip[i]);
            start as usize..first_pixel(edges[i + 2]).min(self.clip[i + 2]) as usize
        });
        (!columns.is_empty() && !rows.is_empty()).then_some((columns, rows))
    }

    fn row(&mut self, y: usize, columns: &Range<usize>) -> &mut [[u8; 4]] {
        &mut self.pixels[y * self.width..][columns.clone()]
    }
}

#[inline(always)]
fn product(a: [u8; 4], b: [u8; 4]) -> [u8; 4] {
    [multiply(a[0], b[0]), multiply(a[1], b[1]), multiply(a[2], b[2]), multiply(a[3], b[3])]
}

/// Lays a premultiplied colour over an opaque pixel.
#[inline(always)]
fn blend(pixel: &mut [u8; 4], color: [u8; 4]) {
    if color[3] == 255 {
        *pixel = color;
    } else {
        let behind = product(*pixel, [255 - color[3]; 4]);
        *pixel = [color[0] + behind[0], color[1] + behind[1], color[2] + behind[2], 255];
    }
}

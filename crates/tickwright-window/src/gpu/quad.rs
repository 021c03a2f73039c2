//! Turns shapes into the one kind of instance that `quad.wgsl` draws.

use bytemuck::{Pod, Zeroable};
use tickwright_canvas::{Color, list::Shape};

const SPRITE: f32 = 0.0;
const RECT: f32 = 1.0;
const LINE: f32 = 2.0;
const CIRCLE: f32 = 3.0;

/// A parallelogram in logical pixels, and how to fill it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Quad {
    corner: [f32; 2],
    sides: [[f32; 2]; 2],
    to_clip: [f32; 4],
    /// For a sprite, its rectangle in the atlas. For a line, half its length and width, and for a circle,
    /// its two radii, followed by the quad's size: all in screen pixels.
    detail: [f32; 4],
    color: [u8; 4],
    kind: f32,
}

impl Quad {
    pub(super) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x2, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Unorm8x4, 5 => Float32,
        ],
    };
}

/// How one canvas maps onto the screen.
#[derive(Clone, Copy)]
pub(super) struct Projection {
    scale: f32,
    /// Factors for x and y, then offsets.
    to_clip: [f32; 4],
}

impl Projection {
    pub(super) fn new(origin: [u32; 2], scale: f32, screen: [u32; 2]) -> Self {
        let (x, y) = (2.0 / screen[0] as f32, -2.0 / screen[1] as f32);
        Self {
            scale,
            to_clip: [scale * x, scale * y, origin[0] as f32 * x - 1.0, origin[1] as f32 * y + 1.0],
        }
    }

    pub(super) fn rect(self, corner: [f32; 2], [width, height]: [f32; 2], color: Color) -> Quad {
        self.quad(RECT, corner, [[width, 0.0], [0.0, height]], [0.0; 4], color)
    }

    #[inline]
    pub(super) fn shape(self, shape: &Shape) -> Option<Quad> {
        Some(match *shape {
            Shape::Sprite { corner, across, down, source: [x, y, width, height], tint, .. } => self.quad(
                SPRITE,
                corner,
                [across, down],
                [x as f32, y as f32, width as f32, height as f32],
                tint,
            ),
            Shape::Rect { corner, size, color, .. } => self.rect(corner, size, color),
            Shape::Line { from, to, width, color, .. } => {
                let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
                let length = dx.hypot(dy);
                let reach = [length / 2.0, width / 2.0];
                let center = [from[0] + dx / 2.0, from[1] + dy / 2.0];
                self.soft(LINE, center, [dx / length, dy / length], reach, reach, color)
            }
            Shape::Circle { center, radius, hole, color, .. } => {
                self.soft(CIRCLE, center, [1.0, 0.0], [radius; 2], [radius, hole], color)
            }
            _ => return None,
        })
    }

    /// A quad that reaches a screen pixel beyond its shape, to hold the anti-aliased edge.
    fn soft(
        self,
        kind: f32,
        center: [f32; 2],
        heading: [f32; 2],
        reach: [f32; 2],
        detail: [f32; 2],
        color: Color,
    ) -> Quad {
        let [length, width] = reach.map(|half| 2.0 * (half + 1.0 / self.scale));
        let sides @ [across, down] = [heading.map(|n| n * length), [-heading[1] * width, heading[0] * width]];
        let corner = [0, 1].map(|i| center[i] - (across[i] + down[i]) / 2.0);
        self.quad(kind, corner, sides, [detail[0], detail[1], length, width].map(|n| n * self.scale), color)
    }

    #[inline]
    fn quad(self, kind: f32, corner: [f32; 2], sides: [[f32; 2]; 2], detail: [f32; 4], color: Color) -> Quad {
        Quad { corner, sides, to_clip: self.to_clip, detail, color: color.premultiplied(), kind }
    }
}

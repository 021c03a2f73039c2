//! Where the picture and the touch pad go in a window. They never overlap.

/// A rectangle: of the window in screen pixels, or of a menu or the debugger in its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Area {
    pub(crate) corner: [f32; 2],
    pub(crate) size: [f32; 2],
}

impl Area {
    pub(crate) fn contains(self, point: [f32; 2]) -> bool {
        (0..2).all(|axis| (0.0..self.size[axis]).contains(&(point[axis] - self.corner[axis])))
    }

    /// A whole number of pixels from its corner.
    pub(crate) fn middle(self) -> [f32; 2] {
        [0, 1].map(|axis| self.corner[axis] + (self.size[axis] / 2.0).floor())
    }

    pub(crate) fn right(self) -> f32 {
        self.corner[0] + self.size[0]
    }

    /// Where a point lies, as shares of the width and the height.
    #[cfg(feature = "debugger")]
    pub(crate) fn shares(self, point: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|i| (point[i] - self.corner[i]) / self.size[i])
    }

    /// The point at these shares of the width and the height.
    pub(crate) fn point(self, shares: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|i| self.corner[i] + self.size[i] * shares[i])
    }
}

/// A window divided between the picture and two thumbs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Layout {
    pub(crate) room: Area,
    /// Left and right.
    pub(crate) thumbs: Option<[Area; 2]>,
    /// Screen pixels to a point, the unit in which a thumb has about one size on every device.
    pub(crate) density: f32,
}

/// The width that a thumb would like, and the height with a row of small buttons, in points.
const THUMB: [f32; 2] = [176.0, 270.0];

impl Layout {
    pub(crate) fn new([width, height]: [f32; 2], density: f32, has_touch_pad: bool) -> Self {
        let area = |x, y, width, height| Area { corner: [x, y], size: [width, height] };
        let (room, thumbs) = if !has_touch_pad {
            (area(0.0, 0.0, width, height), None)
        } else if height > width {
            let band = (THUMB[1] * density).min(height * 0.45).round();
            let thumbs = [0.0, width / 2.0].map(|x| area(x, height - band, width / 2.0, band));
            (area(0.0, 0.0, width, height - band), Some(thumbs))
        } else {
            let side = (THUMB[0] * density).min(width * 0.24).round();
            let thumbs = [0.0, width - side].map(|x| area(x, 0.0, side, height));
            (area(side, 0.0, width - 2.0 * side, height), Some(thumbs))
        };
        Self { room, thumbs, density }
    }

    /// Where a picture of this logical size starts, on a whole pixel, and its scale.
    pub(crate) fn fit(&self, size: [f32; 2]) -> ([u32; 2], f32) {
        let Area { corner, size: room } = self.room;
        let scale = (room[0] / size[0]).min(room[1] / size[1]);
        ([0, 1].map(|i| (corner[i] + (room[i] - size[i] * scale) / 2.0).round() as u32), scale)
    }

    /// A position on the screen, in the logical pixels of a picture of this size.
    pub(crate) fn to_logical(self, position: [f32; 2], size: [f32; 2]) -> [f32; 2] {
        let (origin, scale) = self.fit(size);
        [0, 1].map(|i| (position[i] - origin[i] as f32) / scale.max(f32::EPSILON))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_picture_is_as_large_as_fits_and_centred() {
        let layout = Layout::new([1920.0, 1080.0], 1.0, false);
        assert_eq!(layout.fit([320.0, 240.0]), ([240, 0], 4.5));
        assert_eq!(layout.fit([480.0, 100.0]), ([0, 340], 4.0));
        assert_eq!(layout.to_logical([960.0, 45.0], [320.0, 240.0]), [160.0, 10.0]);
    }

    #[test]
    fn thumbs_go_under_an_upright_picture_and_beside_a_sideways_one() {
        let upright = Layout::new([780.0, 1688.0], 2.0, true);
        assert_eq!(upright.room, Area { corner: [0.0, 0.0], size: [780.0, 1148.0] });
        assert_eq!(upright.thumbs.unwrap().map(|thumb| thumb.corner), [[0.0, 1148.0], [390.0, 1148.0]]);

        let sideways = Layout::new([1688.0, 780.0], 2.0, true);
        assert_eq!(sideways.room, Area { corner: [352.0, 0.0], size: [984.0, 780.0] });
        assert_eq!(sideways.thumbs.unwrap().map(|thumb| thumb.corner), [[0.0, 0.0], [1336.0, 0.0]]);
    }
}

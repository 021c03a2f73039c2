//! Colours, as a paint program gives them.

/// An sRGB colour with straight (not premultiplied) alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color([u8; 4]);

impl Color {
    /// Opaque black.
    pub const BLACK: Self = Self::hex(0x000000);
    /// Opaque white. As a tint it changes nothing.
    pub const WHITE: Self = Self::hex(0xffffff);

    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self::rgb(red, green, blue)
    }

    /// An opaque colour.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue, 255])
    }

    /// A colour with its own alpha: 0 is invisible and 255 opaque.
    pub const fn rgba(red: u8, green: u8, blue: u8, alpha: u8) -> Self {
        Self([red, green, blue, alpha])
    }

    /// This colour with its alpha multiplied by `opacity`, from 0 to 1.
    #[must_use]
    pub const fn faded(self, opacity: f32) -> Self {
        let [red, green, blue, alpha] = self.0;
        Self([red, green, blue, (alpha as f32 * opacity.clamp(0.0, 1.0) + 0.5) as u8])
    }

    /// The colour that lies `amount` of the way, from 0 to 1, towards `other`.
    #[must_use]
    pub fn mix(self, other: Self, amount: f32) -> Self {
        Self(std::array::from_fn(|i| {
            let (from, to) = (f32::from(self.0[i]), f32::from(other.0[i]));
            (from + (to - from) * amount.clamp(0.0, 1.0)).round() as u8
        }))
    }

    /// Red, green, blue and alpha.
    pub const fn to_rgba(self) -> [u8; 4] {
        self.0
    }

    /// Red, green and blue multiplied by alpha, then alpha: the form in which back ends blend.
    #[inline]
    pub const fn premultiplied(self) -> [u8; 4] {
        let [red, green, blue, alpha] = self.0;
        [multiply(red, alpha), multiply(green, alpha), multiply(blue, alpha), alpha]
    }
}

/// The product of two fractions of 255, rounded.
#[inline(always)]
pub(crate) const fn multiply(a: u8, b: u8) -> u8 {
    ((a as u32 * b as u32 + 127) / 255) as u8
}

//! The picture that sprites are cut from.

use std::sync::Arc;

use crate::{Error, Image, image};

/// A picture that holds many sprites. Clones share the pixels and are equal; two atlases that were
/// loaded separately never are.
///
/// ```
/// use tickwright_canvas::{Atlas, Canvas, Color, Image};
///
/// # let png = Image::from_rgba([32, 16], vec![255; 2048])?.to_png();
/// let atlas = Atlas::from_png(&png)?;
/// let tank = atlas.sprite([16, 0, 16, 16]);
///
/// let mut canvas = Canvas::new([64.0, 64.0]);
/// canvas.sprite(tank.at([4.0, 4.0]));
/// canvas.sprite(tank.centered([40.0, 40.0]).rotate(0.5).tint(Color::hex(0xff8080)));
/// # Ok::<(), tickwright_canvas::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Atlas(Arc<Image>);

impl Atlas {
    /// The greatest width or height: what every WebGL 2 device accepts.
    pub(crate) const MAX_SIDE: u32 = 2048;

    /// Makes an atlas of a picture of up to 2,048 pixels a side.
    pub fn new(image: Image) -> Result<Self, Error> {
        image::area(image.size(), Self::MAX_SIDE)?;
        Ok(Self(Arc::new(image)))
    }

    /// Reads a PNG file.
    pub fn from_png(bytes: &[u8]) -> Result<Self, Error> {
        Self::new(Image::from_png(bytes)?)
    }

    /// The pixels.
    #[inline]
    pub fn image(&self) -> &Image {
        &self.0
    }
}

impl PartialEq for Atlas {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Atlas {}

//! Pixels in memory, and their PNG form.

use std::{fmt, io::Cursor};

use crate::{Color, Error};

/// A picture of 1 to 8,192 pixels a side, in RGBA rows from the top.
///
/// ```
/// use tickwright_canvas::{Color, Image};
///
/// let image = Image::from_rgba([2, 1], vec![255, 0, 0, 255, 0, 0, 255, 128])?;
/// let read_back = Image::from_png(&image.to_png())?;
/// assert_eq!(read_back.pixel([1, 0]), Some(Color::rgba(0, 0, 255, 128)));
/// # Ok::<(), tickwright_canvas::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    size: [u32; 2],
    rgba: Vec<u8>,
}

impl Image {
    /// The greatest width or height.
    pub(crate) const MAX_SIDE: u32 = 8192;

    /// Wraps four bytes a pixel, with straight alpha.
    pub fn from_rgba(size: [u32; 2], rgba: Vec<u8>) -> Result<Self, Error> {
        let needed = 4 * area(size, Self::MAX_SIDE)?;
        if rgba.len() != needed {
            let message = format!("{} x {} pixels need {needed} bytes, not {}", size[0], size[1], rgba.len());
            return Err(Error(message));
        }
        Ok(Self { size, rgba })
    }

    /// Reads a PNG file of any colour type and depth.
    pub fn from_png(bytes: &[u8]) -> Result<Self, Error> {
        let unreadable = |cause| Error(format!("not a readable PNG file: {cause}"));
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
        let mut reader = decoder.read_info().map_err(unreadable)?;
        let size = [reader.info().width, reader.info().height];
        let channels = reader.output_color_type().0.samples();
        let mut pixels = vec![0; channels * area(size, Self::MAX_SIDE)?];
        reader.next_frame(&mut pixels).map_err(unreadable)?;
        if channels == 2 {
            pixels = pixels.as_chunks().0.iter().flat_map(|&[grey, a]| [grey, grey, grey, a]).collect();
        }
        Self::from_rgba(size, pixels)
    }

    /// The picture as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgba);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&self.rgba))
            .expect("an image is never empty, and memory takes every write");
        bytes
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Four bytes a pixel, with straight alpha.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    /// The pixel at `[x, y]`, if the picture reaches there.
    pub fn pixel(&self, [x, y]: [u32; 2]) -> Option<Color> {
        let [width, height] = self.size;
        (x < width && y < height).then(|| {
            let [red, green, blue, alpha] = self.pixels()[(y * width + x) as usize];
            Color::rgba(red, green, blue, alpha)
        })
    }

    pub(crate) fn pixels(&self) -> &[[u8; 4]] {
        self.rgba.as_chunks().0
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image").field("size", &self.size).finish_non_exhaustive()
    }
}

/// The number of pixels, if both sides are within the limit.
pub(crate) fn area([width, height]: [u32; 2], max_side: u32) -> Result<usize, Error> {
    if [width, height].iter().all(|side| (1..=max_side).contains(side)) {
        return Ok(width as usize * height as usize);
    }
    let message = format!("the picture is {width} x {height} pixels; each side must be from 1 to {max_side}");
    Err(Error(message))
}

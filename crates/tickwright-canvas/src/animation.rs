//! Writes pictures to a GIF as they come. A frame holds only the pixels that changed, with a palette of
//! its own, and the delays add up to the time that was given.

use std::{cmp::Reverse, collections::HashMap, fmt, io::Write, time::Duration};

use crate::{Error, Image};

/// GIF counts time in these.
const DELAY_UNIT: Duration = Duration::from_millis(10);
/// Browsers stretch any shorter frame to a tenth of a second.
const SHORTEST_DELAY: Duration = Duration::from_millis(20);
/// The palette entry that leaves a pixel as it was.
const UNCHANGED: u8 = 0;

/// A looping GIF, written frame by frame. It keeps two pictures in memory, however long it gets.
///
/// Colours are exact while at most 255 of them change in a frame; past that, the rarest take the nearest
/// of the others. Alpha is ignored. Above 50 frames a second, frames are left out and the speed is kept.
///
/// ```
/// use std::time::Duration;
/// use tickwright_canvas::{Canvas, Color, GifWriter};
///
/// let mut canvas = Canvas::new([64.0, 16.0]);
/// let mut gif = GifWriter::new(Vec::new(), [64, 16])?;
/// for x in 0..48 {
///     canvas.clear(Color::BLACK);
///     canvas.rect([x as f32, 4.0], [8.0, 8.0], Color::WHITE);
///     gif.add(canvas.render(1.0)?, Duration::from_millis(40))?;
/// }
/// assert!(gif.finish()?.starts_with(b"GIF89a"));
/// # Ok::<(), tickwright_canvas::Error>(())
/// ```
pub struct GifWriter<W: Write> {
    encoder: gif::Encoder<W>,
    size: [u32; 2],
    written: Option<Image>,
    /// Held back until a different picture comes, since only then is its delay known.
    waiting: Option<Image>,
    unwritten_time: Duration,
}

impl<W: Write> GifWriter<W> {
    /// Starts a GIF whose frames all have this size. Give a file a `BufWriter`.
    pub fn new(output: W, size: [u32; 2]) -> Result<Self, Error> {
        crate::image::area(size, Image::MAX_SIDE)?;
        let mut encoder =
            gif::Encoder::new(output, size[0] as u16, size[1] as u16, &[]).map_err(unwritable)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(unwritable)?;
        Ok(Self { encoder, size, written: None, waiting: None, unwritten_time: Duration::ZERO })
    }

    /// Shows `image` for `duration`. One picture lasts at most 655 seconds.
    pub fn add(&mut self, image: Image, duration: Duration) -> Result<(), Error> {
        if image.size() != self.size {
            let message = format!("a frame's size is {:?}, but the GIF's is {:?}", image.size(), self.size);
            return Err(Error(message));
        }
        if self.unwritten_time >= SHORTEST_DELAY && self.waiting.as_ref() != Some(&image) {
            self.write_waiting()?;
        }
        self.waiting = Some(image);
        self.unwritten_time = self.unwritten_time.saturating_add(duration).min(DELAY_UNIT * 65_535);
        Ok(())
    }

    /// Writes the last frame, flushes the output and hands it back.
    pub fn finish(mut self) -> Result<W, Error> {
        self.unwritten_time = self.unwritten_time.saturating_add(DELAY_UNIT / 2).max(SHORTEST_DELAY);
        self.write_waiting()?;
        let mut output = self.encoder.into_inner().map_err(unwritable)?;
        output.flush().map_err(unwritable)?;
        Ok(output)
    }

    fn write_waiting(&mut self) -> Result<(), Error> {
        let Some(image) = self.waiting.take() else { return Ok(()) };
        let delay = (self.unwritten_time.as_millis() / DELAY_UNIT.as_millis()) as u16;
        self.unwritten_time -= DELAY_UNIT * u32::from(delay);
        let frame = gif::Frame { delay, ..changes(self.written.as_ref(), &image) };
        self.written = Some(image);
        self.encoder.write_frame(&frame).map_err(unwritable)
    }
}

impl<W: Write> fmt::Debug for GifWriter<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GifWriter").field("size", &self.size).finish_non_exhaustive()
    }
}

fn unwritable(cause: impl fmt::Display) -> Error {
    Error(format!("cannot write the GIF: {cause}"))
}

/// Neighbouring pixels of one row that all changed to one colour.
struct Stroke {
    x: usize,
    y: usize,
    length: usize,
    color: [u8; 3],
}

/// The smallest frame that turns `before` into `after`.
fn changes(before: Option<&Image>, after: &Image) -> gif::Frame<'static> {
    let strokes = strokes(before, after);
    let left = strokes.iter().map(|stroke| stroke.x).min().unwrap_or(0);
    let width = strokes.iter().map(|stroke| stroke.x + stroke.length - left).max().unwrap_or(1);
    let top = strokes.first().map_or(0, |stroke| stroke.y);
    let height = strokes.last().map_or(1, |stroke| stroke.y + 1 - top);

    let (palette, entries) = palette(&strokes);
    let mut pixels = vec![UNCHANGED; width * height];
    for Stroke { x, y, length, color } in strokes {
        pixels[(y - top) * width + x - left..][..length].fill(entries[&color]);
    }
    gif::Frame {
        left: left as u16,
        top: top as u16,
        width: width as u16,
        height: height as u16,
        dispose: gif::DisposalMethod::Keep,
        transparent: Some(UNCHANGED),
        palette: Some(palette),
        buffer: pixels.into(),
        ..gif::Frame::default()
    }
}

fn strokes(before: Option<&Image>, after: &Image) -> Vec<Stroke> {
    let width = after.size()[0] as usize;
    let mut strokes: Vec<Stroke> = Vec::new();
    for (y, row) in after.pixels().chunks(width).enumerate() {
        let old_row = before.map(|image| &image.pixels()[y * width..][..width]);
        if old_row == Some(row) {
            continue;
        }
        for (x, pixel) in
            row.iter().enumerate().filter(|&(x, pixel)| old_row.is_none_or(|old| old[x] != *pixel))
        {
            let color = [pixel[0], pixel[1], pixel[2]];
            match strokes.last_mut() {
                Some(last) if last.y == y && last.x + last.length == x && last.color == color => {
                    last.length += 1
                }
                _ => strokes.push(Stroke { x, y, length: 1, color }),
            }
        }
    }
    strokes
}

/// A palette of the 255 commonest colours, and each colour's entry in it. A general quantiser would
/// also shift the flat colours of the art, differently in each frame, and they would flicker.
fn palette(strokes: &[Stroke]) -> (Vec<u8>, HashMap<[u8; 3], u8>) {
    let mut counts = HashMap::<[u8; 3], usize>::new();
    for stroke in strokes {
        *counts.entry(stroke.color).or_default() += stroke.length;
    }
    let mut colors: Vec<_> = counts.keys().copied().collect();
    // Ties are scattered, so that a gradient keeps colours from all along it.
    let scatter =
        |[red, green, blue]: [u8; 3]| u32::from_be_bytes([0, red, green, blue]).wrapping_mul(0x9e37_79b1);
    colors.sort_by_cached_key(|color| (Reverse(counts[color]), scatter(*color)));
    let (kept, rare) = colors.split_at(colors.len().min(255));

    let numbered = || kept.iter().copied().zip(1..=255);
    let mut entries: HashMap<_, _> = numbered().collect();
    for color in rare {
        let distance =
            |other: [u8; 3]| (0..3).map(|i| u32::from(color[i].abs_diff(other[i])).pow(2)).sum::<u32>();
        entries
            .extend(numbered().min_by_key(|(other, _)| distance(*other)).map(|(_, entry)| (*color, entry)));
    }
    ([&[0; 3], kept.as_flattened()].concat(), entries)
}

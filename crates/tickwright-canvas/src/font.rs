//! TrueType and OpenType text. Letters are drawn at the size that they have on the screen, into atlases that are
//! kept, so to a back end they are sprites.

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::sync::{Arc, Mutex, PoisonError};

use ab_glyph::{Font as _, FontArc, GlyphId, PxScaleFont, ScaleFont};

use crate::{Atlas, Canvas, Error, Image, Text};

/// Larger letters are drawn this large, in screen pixels, and stretched.
const LARGEST: f32 = 192.0;
const SHEET_WIDTH: u32 = 1024;
/// Beyond this, the sheets are dropped and drawn again as they are needed.
const MOST_KEPT_BYTES: usize = 32 << 20;

/// A TrueType or OpenType font at one size, for [`Canvas::text_in`]. Clones are cheap.
///
/// Each character is one letter, from left to right, with the font's kerning pairs. That suits Latin, Greek,
/// Cyrillic, Chinese and Japanese. Scripts that need shaping, such as Arabic and Devanagari, come out unjoined.
#[derive(Clone)]
pub struct Font {
    outlines: FontArc,
    line_height: f32,
    sheets: Arc<Mutex<Sheets>>,
}

/// By the line's height in screen pixels, and the first character.
type Sheets = HashMap<(u32, u32), Sheet>;

/// The letters of some neighbouring characters, at one size.
struct Sheet {
    atlas: Atlas,
    /// Each one's place in the atlas, and its corner from the pen. `None` if it leaves no mark.
    letters: Vec<Option<([u32; 4], [f32; 2])>>,
}

impl Font {
    /// Reads a `.ttf` or `.otf` file. A line is `line_height` logical pixels high at a [scale](Text::scale) of 1.
    pub fn from_ttf(bytes: impl Into<Vec<u8>>, line_height: f32) -> Result<Self, Error> {
        let outlines = FontArc::try_from_vec(bytes.into()).map_err(|_| {
            Error("the file is not a TrueType or OpenType font; WOFF has to be converted".into())
        })?;
        Ok(Self { outlines, line_height, sheets: Arc::default() })
    }

    /// The same font at another size. It shares the letters that have been drawn.
    #[must_use]
    pub fn with_line_height(&self, line_height: f32) -> Self {
        Self { line_height, ..self.clone() }
    }

    /// The width of a text's longest line, and the height of all its lines.
    pub fn measure(&self, text: &str, style: Text) -> [f32; 2] {
        let font = self.scaled(style);
        let width = text.lines().map(|line| pen_positions(&font, line).1).fold(0.0, f32::max);
        [width, text.lines().count() as f32 * font.scale.y]
    }

    fn scaled(&self, style: Text) -> PxScaleFont<&FontArc> {
        self.outlines.as_scaled(self.line_height * style.scale)
    }

    fn write(&self, text: &str, style: Text, canvas: &mut Canvas) {
        let font = self.scaled(style);
        let on_screen = font.scale.y * canvas.magnification();
        // Under a camera that zooms, every frame would have a size of its own.
        let snaps = canvas.is_on_screen_grid() && on_screen <= LARGEST;
        let height =
            if snaps { on_screen } else { ((2.0 * on_screen.log2()).ceil() / 2.0).exp2().min(LARGEST) }
                .round();
        if !(1.0..=LARGEST).contains(&height) {
            return;
        }
        let texel = if snaps { canvas.magnification().recip() } else { font.scale.y / height };
        let mut sheets = self.sheets.lock().unwrap_or_else(PoisonError::into_inner);
        for (row, line) in text.lines().enumerate() {
            let (letters, width) = pen_positions(&font, line);
            let [left, top] = [style.position[0] - width * style.alignment, style.position[1]];
            for (character, x) in letters {
                let pen = [left + x, top + row as f32 * font.scale.y + font.ascent()];
                let pen = if snaps { canvas.nearest_screen_corner(pen) } else { pen };
                let (sheet, index) = self.sheet(&mut sheets, character, height as u32);
                if let Some((source, corner)) = sheet.letters[index] {
                    let place = [0, 1].map(|i| pen[i] + corner[i] * texel);
                    canvas.sprite(sheet.atlas.sprite(source).at(place).scale(texel).tint(style.color));
                }
            }
        }
    }

    /// The sheet that holds a character, and its place among the sheet's letters.
    fn sheet<'a>(&self, sheets: &'a mut Sheets, character: char, height: u32) -> (&'a Sheet, usize) {
        // Among the thousands of a script such as Chinese, neighbours are seldom used together.
        let count = if character < '\u{2000}' && height <= 96 { 128 } else { 8 };
        let first = u32::from(character) / count * count;
        let index = u32::from(character) % count;
        let kept_bytes = || sheets.values().map(|sheet| sheet.atlas.image().rgba().len()).sum::<usize>();
        if !sheets.contains_key(&(height, first)) && kept_bytes() > MOST_KEPT_BYTES {
            sheets.clear();
        }
        let glyph = |code| char::from_u32(code).map_or(GlyphId(0), |letter| self.outlines.glyph_id(letter));
        let draw = || Sheet::new(&self.outlines, (first..first + count).map(glyph), height as f32);
        (sheets.entry((height, first)).or_insert_with(draw), index as usize)
    }
}

/// Where the pen stands for each character of a line, and the line's width.
fn pen_positions<'a>(
    font: &'a PxScaleFont<&FontArc>,
    line: &'a str,
) -> (impl Iterator<Item = (char, f32)>, f32) {
    let spans = || {
        line.chars().scan((0.0, None), |(pen, last), character| {
            let glyph = font.glyph_id(character);
            let start = *pen + last.replace(glyph).map_or(0.0, |last| font.kern(last, glyph));
            *pen = start + font.h_advance(glyph);
            Some((character, start, *pen))
        })
    };
    (spans().map(|(character, start, _)| (character, start)), spans().last().map_or(0.0, |(.., end)| end))
}

impl Sheet {
    fn new(font: &FontArc, glyphs: impl Iterator<Item = GlyphId>, height: f32) -> Self {
        let mut pixels = vec![[255, 255, 255, 0]; SHEET_WIDTH as usize];
        let mut next = [0, 0];
        let mut draw = |glyph: GlyphId| {
            let outline = font.outline_glyph(glyph.with_scale(height))?;
            let bounds = outline.px_bounds();
            // A clear pixel all round lets a turned letter's edge fade.
            let [width, tall] = [bounds.width(), bounds.height()].map(|side| (side as u32).saturating_add(2));
            if next[0] + width.min(SHEET_WIDTH) > SHEET_WIDTH {
                next = [0, pixels.len() as u32 / SHEET_WIDTH];
            }
            let [left, top] = next;
            if width > SHEET_WIDTH || tall > Atlas::MAX_SIDE - top {
                return None;
            }
            next[0] += width;
            pixels.resize(pixels.len().max(((top + tall) * SHEET_WIDTH) as usize), [255, 255, 255, 0]);
            outline.draw(|x, y, cover| {
                pixels[((top + 1 + y) * SHEET_WIDTH + left + 1 + x) as usize][3] =
                    (cover * 255.0).round() as u8;
            });
            Some(([left, top, width, tall], [bounds.min.x - 1.0, bounds.min.y - 1.0]))
        };
        let letters = glyphs.map(&mut draw).collect();
        let size = [SHEET_WIDTH, pixels.len() as u32 / SHEET_WIDTH];
        let atlas = Image::from_rgba(size, pixels.into_flattened()).and_then(Atlas::new);
        Self { atlas: atlas.expect("letters that do not fit are left out"), letters }
    }
}

impl Canvas {
    /// Writes one or more lines in a font. The style's position is the top of the first line.
    ///
    /// Letters are sharp at the canvas's [resolution](Self::set_resolution).
    pub fn text_in(&mut self, font: &Font, text: impl Display, style: Text) {
        self.with_formatted(text, |text, canvas| font.write(text, style, canvas));
    }
}

/// A font equals its clones.
impl PartialEq for Font {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.sheets, &other.sheets) && self.line_height == other.line_height
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Font").field("line_height", &self.line_height).finish_non_exhaustive()
    }
}

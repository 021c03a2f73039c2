//! Paints the tank games' text art into `atlas.png`, and lists where each sprite lies in `atlas.rs`.
//!
//! An art file holds these, with `#` starting a comment:
//!
//! ```text
//! colour k 10141c                         the letter k paints this colour; a dot is clear
//! ramp worm 2a0c1c a02f5c e86a94 ffb7c9   colours for the digits 1 to 4
//! sprite bug in worm trojan               one variant for each ramp named, if any
//! .44. 4..4                               rows of pixels, with a space between frames,
//! 3kk3 3kk3                               up to an empty line
//! ```
//!
//! Each game gets a sheet: its own file, which has the palette, followed by `shared.txt`.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

const WIDTH: usize = 512;
/// Clear pixels round every frame, so that none bleeds into its neighbour.
const GAP: usize = 1;

type Rgba = [u8; 4];

/// Rebuilds the atlas from the text art.
pub(crate) fn run() -> Result<()> {
    let atlas = build()?;
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, WIDTH as u32, (atlas.pixels.len() / WIDTH) as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::High);
    encoder.write_header()?.write_image_data(atlas.pixels.as_flattened())?;
    fs::write(folder().join("atlas.png"), png)?;
    fs::write(folder().join("atlas.rs"), atlas.index)?;
    println!("wrote atlas.png and atlas.rs in games/tanks/art");
    Ok(())
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../games/tanks/art")
}

fn build() -> Result<Atlas> {
    let mut atlas = Atlas::default();
    atlas.index.push_str("// Written by `cargo xtask art`. Edit the text art beside this file instead.\n");
    for (name, own_file) in [("REBOOT", "reboot.txt"), ("ZERO_DAY", "zero-day.txt")] {
        let mut sheet = Sheet::default();
        for file in [own_file, "shared.txt"] {
            let text =
                fs::read_to_string(folder().join(file)).with_context(|| format!("cannot read {file}"))?;
            sheet.read(&text).with_context(|| format!("in games/tanks/art/{file}"))?;
        }
        atlas.add(name, &sheet)?;
    }
    Ok(atlas)
}

/// Every frame of a sprite's first variant, then every frame of the next.
struct Sprite {
    name: String,
    size: [usize; 2],
    frames: usize,
    pictures: Vec<Vec<Rgba>>,
}

#[derive(Default)]
struct Sheet {
    colours: BTreeMap<char, Rgba>,
    ramps: BTreeMap<String, Vec<Rgba>>,
    sprites: Vec<Sprite>,
}

impl Sheet {
    fn read(&mut self, text: &str) -> Result<()> {
        let mut lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim_end));
        while let Some((number, line)) = lines.next() {
            let colour = |hex: &str| match u32::from_str_radix(hex, 16) {
                Ok(rgb) if hex.len() == 6 => Ok((rgb << 8 | 0xff).to_be_bytes()),
                _ => bail!("line {number}: `{hex}` is not a colour; write six hex digits"),
            };
            match *line.split_whitespace().take_while(|word| !word.starts_with('#')).collect::<Vec<_>>() {
                [] => {}
                ["colour", letter, hex] if letter.len() == 1 => {
                    self.colours.insert(letter.parse()?, colour(hex)?);
                }
                ["ramp", name, ref shades @ ..] => {
                    let shades = shades.iter().map(|hex| colour(hex)).collect::<Result<_>>()?;
                    self.ramps.insert(name.to_owned(), shades);
                }
                ["sprite", name, "in", ref ramps @ ..] | ["sprite", name, ref ramps @ ..] => {
                    let rows: Vec<_> = lines.by_ref().take_while(|(_, row)| !row.is_empty()).collect();
                    let sprite = self.paint(name, ramps, &rows);
                    self.sprites.push(sprite.with_context(|| format!("in the sprite on line {number}"))?);
                }
                _ => bail!("line {number}: expected `colour LETTER HEX`, `ramp NAME HEX..` or `sprite NAME`"),
            }
        }
        Ok(())
    }

    fn paint(&self, name: &str, ramps: &[&str], rows: &[(usize, &str)]) -> Result<Sprite> {
        let (_, first) = rows.first().context("it has no rows of pixels")?;
        let frames = first.split(' ').count();
        let width = first.find(' ').unwrap_or(first.len());
        let mut pictures = vec![Vec::new(); frames * ramps.len().max(1)];
        for (variant, pictures) in pictures.chunks_mut(frames).enumerate() {
            let shades = match ramps.get(variant) {
                Some(&ramp) => self.ramps.get(ramp).with_context(|| format!("no ramp is named `{ramp}`"))?,
                None => &Vec::new(),
            };
            for (number, row) in rows {
                ensure!(
                    row.split(' ').map(str::len).eq(vec![width; frames]),
                    "line {number}: expected {frames} frame(s), each {width} pixels wide"
                );
                for (column, letter) in row.chars().enumerate().filter(|&(_, letter)| letter != ' ') {
                    let colour = match letter {
                        '.' => Some(&[0; 4]),
                        '1'..='9' => shades.get(letter as usize - '1' as usize),
                        _ => self.colours.get(&letter),
                    };
                    let unknown =
                        || format!("line {number}, column {}: `{letter}` has no colour", column + 1);
                    pictures[column / (width + 1)].push(*colour.with_context(unknown)?);
                }
            }
        }
        Ok(Sprite { name: name.to_owned(), size: [width, rows.len()], frames, pictures })
    }
}

/// Sprites packed left to right on shelves, each as one strip of pictures.
#[derive(Default)]
struct Atlas {
    pixels: Vec<Rgba>,
    index: String,
    next: [usize; 2],
}

impl Atlas {
    fn add(&mut self, name: &str, sheet: &Sheet) -> Result<()> {
        writeln!(self.index, "\nconst {name}: Sheet = Sheet {{")?;
        for Sprite { name, size: [width, height], frames, pictures } in &sheet.sprites {
            let (stride, count) = (width + GAP, pictures.len());
            ensure!(GAP + stride * count <= WIDTH, "the frames of `{name}` do not fit in {WIDTH} pixels");
            if GAP + self.next[0] + stride * count > WIDTH {
                self.next = [0, self.pixels.len() / WIDTH];
            }
            let [left, top] = self.next.map(|at| at + GAP);
            self.pixels.resize(self.pixels.len().max((top + height + GAP) * WIDTH), [0; 4]);
            for (place, picture) in pictures.iter().enumerate() {
                for (y, row) in picture.chunks(*width).enumerate() {
                    self.pixels[(top + y) * WIDTH + left + place * stride..][..*width].copy_from_slice(row);
                }
            }
            self.next[0] += stride * count;
            let place = format!("at: [{left}, {top}], size: [{width}, {height}], stride: {stride}");
            writeln!(self.index, "    {name}: Strip {{ {place}, frames: {frames} }},")?;
        }
        Ok(writeln!(self.index, "}};")?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_committed_atlas_is_the_text_art() {
        let fresh = build().unwrap();
        let file = fs::read(folder().join("atlas.png")).unwrap();
        let mut png = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
        let mut pixels = vec![0; png.output_buffer_size().unwrap()];
        png.next_frame(&mut pixels).unwrap();
        let index = fs::read_to_string(folder().join("atlas.rs")).unwrap();
        assert!(pixels == fresh.pixels.as_flattened(), "atlas.png is stale: run `cargo xtask art`");
        assert!(index.lines().eq(fresh.index.lines()), "atlas.rs is stale: run `cargo xtask art`");
    }

    #[test]
    fn a_sprite_has_a_picture_for_each_frame_in_each_ramp() {
        let mut sheet = Sheet::default();
        sheet.read("ramp a 010203\r\nramp b 040506\r\nsprite dot in a b\r\n1 .\r\n").unwrap();
        assert_eq!(sheet.sprites[0].pictures, [[[1, 2, 3, 255]], [[0; 4]], [[4, 5, 6, 255]], [[0; 4]]]);
    }

    #[test]
    fn a_bad_pixel_is_named_by_line_and_column() {
        let error = Sheet::default().read("sprite dot\n.. ..\n.. .q\n").unwrap_err();
        assert_eq!(error.root_cause().to_string(), "line 3, column 5: `q` has no colour");
    }
}

//! The built-in font's letters. An accented one is drawn as its base letter and a mark.

use std::sync::LazyLock;

use crate::{Atlas, Image, Sprite};

pub(crate) const GLYPH_WIDTH: u32 = 5;
pub(crate) const CAPITAL_HEIGHT: u32 = 7;
pub(crate) const ADVANCE: u32 = 6;
pub(crate) const LINE_HEIGHT: u32 = 9;
/// One more row than a capital, for tails.
const GLYPH_HEIGHT: u32 = 8;
const MARK_HEIGHT: u32 = 2;
/// A tall letter leaves this row out to make room for a mark, so that lines need no more space.
const SPARE_ROW: u32 = 5;
const GLYPHS_PER_ROW: u32 = 16;
const ROWS: u32 = 9;

/// The atlas has ASCII from the space on, a box, these letters, and then the marks of [`ACCENTS`].
const OTHER_LETTERS: &str = "ßÆæŒœØøĐđðÞþŁłĦħıȷ¡¿";
const BOX: u32 = 95;

/// `pixel_font.txt` is the atlas itself, a character a pixel.
static FONT: LazyLock<Atlas> = LazyLock::new(|| {
    let size = [GLYPHS_PER_ROW * ADVANCE, ROWS * LINE_HEIGHT];
    let mut pixels = vec![[0; 4]; (size[0] * size[1]) as usize];
    for (row, line) in pixels.chunks_mut(size[0] as usize).zip(include_str!("pixel_font.txt").lines()) {
        for (pixel, _) in row.iter_mut().zip(line.bytes()).filter(|(_, mark)| *mark == b'#') {
            *pixel = [255; 4];
        }
    }
    Image::from_rgba(size, pixels.into_flattened()).and_then(Atlas::new).expect("the font is small")
});

struct Accent {
    /// Unicode's combining character.
    mark: char,
    letters: &'static str,
    /// The same letters without it.
    bases: &'static str,
}

/// The marks from this one on stand below the letter.
const FIRST_MARK_BELOW: char = '\u{326}';

const ACCENTS: [Accent; 14] = [
    Accent { mark: '\u{300}', letters: "ÀÈÌÒÙàèìòù", bases: "AEIOUaeiou" },
    Accent {
        mark: '\u{301}', letters: "ÁÉÍÓÚÝáéíóúýĆćĹĺŃńŔŕŚśŹź", bases: "AEIOUYaeiouyCcLlNnRrSsZz"
    },
    Accent {
        mark: '\u{302}', letters: "ÂÊÎÔÛâêîôûĈĉĜĝĤĥĴĵŜŝŴŵŶŷ", bases: "AEIOUaeiouCcGgHhJjSsWwYy"
    },
    Accent { mark: '\u{303}', letters: "ÃÑÕãñõĨĩŨũ", bases: "ANOanoIiUu" },
    Accent { mark: '\u{304}', letters: "ĀāĒēĪīŌōŪū", bases: "AaEeIiOoUu" },
    Accent { mark: '\u{306}', letters: "ĂăĔĕĞğĬĭŎŏŬŭ", bases: "AaEeGgIiOoUu" },
    Accent { mark: '\u{307}', letters: "ĊċĖėĠġİŻż", bases: "CcEeGgIZz" },
    Accent { mark: '\u{308}', letters: "ÄËÏÖÜäëïöüÿŸ", bases: "AEIOUaeiouyY" },
    Accent { mark: '\u{30a}', letters: "ÅåŮů", bases: "AaUu" },
    Accent { mark: '\u{30b}', letters: "ŐőŰű", bases: "OoUu" },
    Accent { mark: '\u{30c}', letters: "ČčĎďĚěĽľŇňŘřŠšŤťŽž", bases: "CcDdEeLlNnRrSsTtZz" },
    Accent { mark: '\u{326}', letters: "ȘșȚț", bases: "SsTt" },
    Accent { mark: '\u{327}', letters: "ÇçĢģĶķĻļŅņŖŗŞşŢţ", bases: "CcGgKkLlNnRrSsTt" },
    Accent { mark: '\u{328}', letters: "ĄąĘęĮįŲų", bases: "AaEeIiUu" },
];

/// What takes one place in a line.
#[derive(Clone, Copy)]
pub(crate) struct Letter {
    base: char,
    /// An index into [`ACCENTS`].
    accent: Option<usize>,
}

/// The letters of a line. A combining mark, as in a file's name on macOS, joins the letter before it.
pub(crate) fn letters(line: &str) -> impl Iterator<Item = Letter> {
    let mut characters = line.chars().peekable();
    std::iter::from_fn(move || {
        let character = characters.next()?;
        let combining = characters.peek().and_then(|&next| accent_of_mark(next));
        if combining.is_some() && character.is_ascii_alphabetic() {
            characters.next();
            return Some(Letter { base: character, accent: combining });
        }
        Some(Letter::of(character))
    })
}

fn accent_of_mark(mark: char) -> Option<usize> {
    if mark.is_ascii() { None } else { ACCENTS.iter().position(|accent| accent.mark == mark) }
}

impl Letter {
    fn of(character: char) -> Self {
        if !character.is_ascii() {
            for (index, accent) in ACCENTS.iter().enumerate() {
                let mut pairs = accent.letters.chars().zip(accent.bases.chars());
                if let Some((_, base)) = pairs.find(|&(letter, _)| letter == character) {
                    return Self { base, accent: Some(index) };
                }
            }
        }
        // The capital eth looks like a D with a stroke.
        Self { base: if character == 'Ð' { 'Đ' } else { character }, accent: None }
    }

    /// Its sprites, each with how far below the top of the line it stands.
    pub(crate) fn sprites(self) -> [Option<(Sprite<'static>, f32)>; 3] {
        let whole = |base| Some((rows_of(index_of(base), 0, GLYPH_HEIGHT), 0.0));
        let Some(accent) = self.accent else {
            return [if self.base == ' ' { None } else { whole(self.base) }, None, None];
        };
        let first_mark = BOX + 1 + OTHER_LETTERS.chars().count() as u32;
        let mark = rows_of(first_mark + accent as u32, 0, MARK_HEIGHT);
        match self.base {
            base if ACCENTS[accent].mark >= FIRST_MARK_BELOW => {
                [whole(base), Some((mark, CAPITAL_HEIGHT as f32)), None]
            }
            'i' => [whole('ı'), Some((mark, -1.0)), None],
            'j' => [whole('ȷ'), Some((mark, -1.0)), None],
            base @ ('A'..='Z' | 'b' | 'd' | 'f' | 'h' | 'k' | 'l' | 't') => {
                let top = rows_of(index_of(base), 0, SPARE_ROW);
                let foot = rows_of(index_of(base), SPARE_ROW + 1, GLYPH_HEIGHT - SPARE_ROW - 1);
                [Some((top, 1.0)), Some((foot, (SPARE_ROW + 1) as f32)), Some((mark, -2.0))]
            }
            base => [whole(base), Some((mark, -1.0)), None],
        }
    }
}

fn index_of(character: char) -> u32 {
    if character.is_ascii_graphic() {
        return u32::from(character) - u32::from(' ');
    }
    OTHER_LETTERS.chars().position(|letter| letter == character).map_or(BOX, |place| BOX + 1 + place as u32)
}

fn rows_of(index: u32, first_row: u32, rows: u32) -> Sprite<'static> {
    let column = index % GLYPHS_PER_ROW;
    let line = index / GLYPHS_PER_ROW;
    FONT.sprite([column * ADVANCE, line * LINE_HEIGHT + first_row, GLYPH_WIDTH, rows])
}

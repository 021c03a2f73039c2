//! Each game's sprites and colours, and the few shapes that every screen is made of.

use std::fmt::Display;

use tickwright_canvas::{Atlas, Canvas, Color, Sprite, Text};

use crate::rules::{Edition, Malware, Power};

include!("../../art/atlas.rs");

/// Where a sprite's pictures lie in the atlas: side by side, all the frames of one variant after another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strip {
    at: [u32; 2],
    size: [u32; 2],
    stride: u32,
    frames: u32,
}

impl Strip {
    pub(super) fn size(self) -> [f32; 2] {
        self.size.map(|side| side as f32)
    }

    pub(super) fn frames(self) -> usize {
        self.frames as usize
    }
}

/// The sprites of one game, by their names in the text art.
#[derive(Debug)]
pub(super) struct Sheet {
    pub(super) floor: Strip,
    pub(super) brick: Strip,
    pub(super) silicon: Strip,
    pub(super) water: Strip,
    pub(super) cover: Strip,
    pub(super) logo: Strip,
    pub(super) player: Strip,
    pub(super) core: Strip,
    pub(super) shot: Strip,
    pub(super) gate: Strip,
    pub(super) shield: Strip,
    pub(super) blast: Strip,
    pub(super) life: Strip,
    pub(super) bug: Strip,
    worm: Strip,
    trojan: Strip,
    spyware: Strip,
    ransomware: Strip,
    rootkit: Strip,
    breakpoint: Strip,
    firewall: Strip,
    overclock: Strip,
    sandbox: Strip,
    purge: Strip,
    backup: Strip,
}

impl Sheet {
    pub(super) fn enemy(&self, kind: Malware) -> Strip {
        [self.worm, self.trojan, self.spyware, self.ransomware, self.rootkit][kind as usize]
    }

    pub(super) fn item(&self, power: Power) -> Strip {
        [self.breakpoint, self.firewall, self.overclock, self.sandbox, self.purge, self.backup]
            [power as usize]
    }
}

#[derive(Debug)]
pub(super) struct Look {
    atlas: Atlas,
    pub(super) sheet: Sheet,
    pub(super) backdrop: Color,
    /// Frames and rules.
    pub(super) trim: Color,
    pub(super) faint: Color,
    pub(super) accent: Color,
    pub(super) good: Color,
    pub(super) danger: Color,
    pub(super) rubble: Color,
    pub(super) shore: Color,
    /// In the order of [`Malware::ALL`].
    pub(super) malware: [Color; 5],
    /// Whether things glow and the screen shakes.
    pub(super) is_neon: bool,
    pub(super) tagline: &'static str,
}

impl Look {
    pub(super) fn new(edition: Edition) -> Self {
        let atlas = Atlas::from_png(include_bytes!("../../art/atlas.png")).expect("a test decodes the atlas");
        match edition {
            Edition::Reboot => Self {
                atlas,
                sheet: REBOOT,
                backdrop: Color::hex(0x141b26),
                trim: Color::hex(0x39485f),
                faint: Color::hex(0x8d9db5),
                accent: Color::hex(0xffdc55),
                good: Color::hex(0x6fe6f2),
                danger: Color::hex(0xff5a48),
                rubble: Color::hex(0xe39558),
                shore: Color::hex(0x74bcf0),
                malware: [0xe86a94, 0xefd24a, 0x9160e6, 0xf29c1f, 0xc42c3c].map(Color::hex),
                is_neon: false,
                tagline: "GUARD THE CORE. DELETE THE MALWARE.",
            },
            Edition::ZeroDay => Self {
                atlas,
                sheet: ZERO_DAY,
                backdrop: Color::hex(0x05020c),
                trim: Color::hex(0x4a2aa8),
                faint: Color::hex(0x9484d8),
                accent: Color::hex(0x48f4ff),
                good: Color::hex(0x4cff9a),
                danger: Color::hex(0xff2e6e),
                rubble: Color::hex(0x9c7cff),
                shore: Color::hex(0xe8305c),
                malware: [0xff5cc8, 0xffe45c, 0xb98cff, 0xff9440, 0xff2e6e].map(Color::hex),
                is_neon: true,
                tagline: "THERE IS NO PATCH. THERE IS YOU.",
            },
        }
    }

    /// One picture of a sprite. Frames wrap round.
    pub(super) fn sprite(&self, strip: Strip, variant: usize, frame: usize) -> Sprite<'_> {
        let Strip { at: [x, y], size: [width, height], stride, frames } = strip;
        let place = variant as u32 * frames + frame as u32 % frames;
        self.atlas.sprite([x + place * stride, y, width, height])
    }

    pub(super) fn plain(&self, at: [f32; 2]) -> Text {
        Text::at(at).color(Color::hex(0xf0f4fa))
    }

    pub(super) fn label(&self, at: [f32; 2]) -> Text {
        Text::at(at).color(self.faint)
    }

    /// Large centred text with a shadow.
    pub(super) fn heading(&self, text: impl Display, [x, y]: [f32; 2], color: Color, canvas: &mut Canvas) {
        canvas.text(&text, Text::at([x, y + 2.0]).centered().scale(2.0).color(color.mix(self.backdrop, 0.7)));
        canvas.text(&text, Text::at([x, y]).centered().scale(2.0).color(color));
    }

    /// A dark strip to write on, ruled above and below.
    pub(super) fn band(&self, [x, y]: [f32; 2], [width, height]: [f32; 2], canvas: &mut Canvas) {
        canvas.rect([x, y], [width, height], self.backdrop.faded(0.94));
        canvas.rect([x, y], [width, 1.0], self.trim);
        canvas.rect([x, y + height - 1.0], [width, 1.0], self.trim);
    }

    /// A bar filled from the left, by `share` from 0 to 1.
    pub(super) fn bar(&self, at: [f32; 2], size: [f32; 2], share: f32, color: Color, canvas: &mut Canvas) {
        canvas.rect(at, size, self.trim.mix(self.backdrop, 0.4));
        canvas.rect(at, [size[0] * share.clamp(0.0, 1.0), size[1]], color);
    }

    /// A soft light behind a sprite, in the game that has them.
    pub(super) fn glow(&self, at: [f32; 2], radius: f32, color: Color, canvas: &mut Canvas) {
        if self.is_neon {
            for share in [1.0, 0.87, 0.74, 0.6] {
                canvas.circle(at, radius * share, color.faded(0.045));
            }
        }
    }
}

//! How the shell looks.

#[cfg(feature = "ttf")]
use tickwright_canvas::Font;
use tickwright_canvas::{Camera, Canvas, Color};

/// The shell is laid out for a picture at least this large, and is scaled to fit the real one.
const DESIGN: [f32; 2] = [320.0, 180.0];

/// The shell's colours, place, words and font. Start from the default, and change what you like.
///
/// ```
/// let mut theme = tickwright_window::shell::Theme::default();
/// theme.words = &[("RESUME", "REPRENDRE"), ("{0} HAS LEFT", "{0} A QUITTÉ LA PARTIE")];
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Theme {
    /// Behind text.
    pub backdrop: Color,
    /// Frames and rules.
    pub trim: Color,
    /// Labels.
    pub faint: Color,
    /// Whatever is chosen or under way.
    pub accent: Color,
    /// Warnings.
    pub danger: Color,
    /// The share of the picture's width, from the left, that notices and signs are centred in.
    pub width: f32,
    /// Each English phrase with what to show in its place: those in [`PHRASES`](super::PHRASES), the names of keys and
    /// actions, and your own rows and notices. Whatever is not listed stays in English.
    pub words: &'static [(&'static str, &'static str)],
    /// A font in place of the built-in one, for other scripts or another look. The shell chooses its size.
    #[cfg(feature = "ttf")]
    pub font: Option<&'static Font>,
}

impl Default for Theme {
    fn default() -> Self {
        let [backdrop, trim, faint, accent, danger] =
            [0x10141c, 0x2a3547, 0x9aa8bd, 0xffdc55, 0xff5a5a].map(Color::hex);
        Self {
            backdrop,
            trim,
            faint,
            accent,
            danger,
            width: 1.0,
            words: &[],
            #[cfg(feature = "ttf")]
            font: None,
        }
    }
}

impl Theme {
    /// Draws the face of a button, and returns the colour to write on it.
    pub fn button(&self, corner: [f32; 2], size: [f32; 2], is_lit: bool, canvas: &mut Canvas) -> Color {
        canvas.rect(corner, size, self.backdrop.mix(self.trim, 0.3));
        canvas.outline(corner, size, 1.0, if is_lit { self.accent } else { self.trim });
        if is_lit { self.accent } else { self.faint }
    }

    /// Draws a tape deck's symbols side by side about a centre: `<`, `>`, `^` and `v` are solid arrowheads, and `|`
    /// is a bar. They are 7 times `scale` high.
    pub fn symbols(signs: &str, [x, y]: [f32; 2], scale: f32, color: Color, canvas: &mut Canvas) {
        // Each column's first row, counted from the middle one, and its height.
        let columns = || {
            signs.chars().flat_map(|sign| match sign {
                '<' => &[(0, 1), (-1, 3), (-2, 5), (-3, 7), (0, 0)][..],
                '>' => &[(-3, 7), (-2, 5), (-1, 3), (0, 1), (0, 0)],
                '^' => &[(1, 1), (0, 2), (-1, 3), (-2, 4), (-1, 3), (0, 2), (1, 1), (0, 0)],
                'v' => &[(-1, 1), (-1, 2), (-1, 3), (-1, 4), (-1, 3), (-1, 2), (-1, 1), (0, 0)],
                _ => &[(-3, 7), (-3, 7), (0, 0)],
            })
        };
        let left = x - (columns().count().saturating_sub(1) / 2) as f32 * scale;
        for (column, &(top, height)) in columns().enumerate().filter(|(_, (_, height))| *height > 0) {
            let corner = [left + column as f32 * scale, y + top as f32 * scale];
            canvas.rect(corner, [scale, height as f32 * scale], color);
        }
    }
}

/// The picture's pixels to each of the shell's: a whole number, unless the picture is too narrow.
pub(super) fn scale([width, height]: [f32; 2]) -> f32 {
    (width / DESIGN[0]).min(height / DESIGN[1]).floor().max(1.0).min(width / DESIGN[0])
}

/// Lets `draw` draw in the shell's pixels, and tells it the picture's size in them.
pub(super) fn scaled(canvas: &mut Canvas, draw: impl FnOnce(&mut Canvas, [f32; 2])) {
    let (size, scale) = (canvas.size(), scale(canvas.size()));
    canvas.camera(Camera::at([0.0; 2]).zoom(scale), |canvas| draw(canvas, size.map(|side| side / scale)));
}

//! What a player sees and hears of a frame, wherever it comes from: live play, a replay or a network game.

use std::sync::LazyLock;

use tickwright::Frame;
use tickwright_canvas::Canvas;
use tickwright_window::{Host, Sound, shell::Theme};

use super::widgets::MIDDLE;
use crate::rules::Tanks;
use crate::sounds::{Cue, SAMPLE_RATE};
use crate::view::{Palette, View};

static SOUNDS: LazyLock<[Sound; Cue::ALL.len()]> = LazyLock::new(|| {
    Cue::ALL.map(|cue| Sound::from_samples(SAMPLE_RATE, &cue.samples()).expect("a test makes every sound"))
});

/// A game's picture and sounds.
#[derive(Debug)]
pub struct Show {
    view: View,
}

impl Show {
    /// The first one also synthesises the sounds, which would stall a frame.
    pub fn new(game: &Tanks) -> Self {
        LazyLock::force(&SOUNDS);
        Self { view: View::new(game) }
    }

    /// Takes in a frame and plays its sounds. Call it once for each frame.
    pub fn present(&mut self, frame: &Frame<Tanks>, host: &mut Host) {
        self.view.update(frame);
        // The same sound twice in one instant is only louder, and in a fast replay it would clip.
        for cue in Cue::ALL {
            if frame.effects().iter().any(|effect| Cue::of(effect) == Some(cue)) {
                play(cue, host);
            }
        }
    }

    /// Draws a whole picture.
    pub fn draw(&self, frame: &Frame<Tanks>, canvas: &mut Canvas) {
        self.view.draw(frame, canvas);
    }

    /// The game's colours, for all that is drawn over it.
    pub fn theme(&self) -> Theme {
        let (mut theme, Palette { backdrop, trim, faint, accent, danger }) =
            (Theme::default(), self.view.palette());
        theme.backdrop = backdrop;
        theme.trim = trim;
        theme.faint = faint;
        theme.accent = accent;
        theme.danger = danger;
        theme.width = 2.0 * MIDDLE / View::SIZE[0];
        theme
    }

    /// The view, for its banners.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// The view, to set its hint and high scores.
    pub fn view_mut(&mut self) -> &mut View {
        &mut self.view
    }
}

pub(super) fn play(cue: Cue, host: &mut Host) {
    host.play(&SOUNDS[cue as usize]);
}

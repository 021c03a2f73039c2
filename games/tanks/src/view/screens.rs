//! What is written over the field: the title, a stage's card, and the two ends of a run.

use tickwright::Blend;
use tickwright::Rng;
use tickwright_canvas::{Canvas, Color, Text};

use super::bursts::{Burst, ease_out};
use super::{Frame, HighScore, View, beat, blink, seconds};
use crate::rules::{FIELD, Malware, Screen};

pub(super) const MIDDLE: f32 = FIELD[0] / 2.0;

impl View {
    pub(super) fn draw_screen(&self, frame: &Frame, canvas: &mut Canvas) {
        let (look, world) = (&self.look, frame.current());
        let loss = if world.core.health == 0 { "THE CORE HAS FALLEN" } else { "NO TANKS LEFT" };
        match world.screen {
            Screen::Play | Screen::Lost => {}
            Screen::Title => self.draw_title(frame, canvas),
            Screen::Card => self.draw_card(frame, canvas),
            Screen::Won => {
                let slide = FIELD[0] * (1.0 - ease_out(6.0 * progress(frame) - 1.0));
                look.band([slide, 87.0], [FIELD[0], 34.0], canvas);
                look.heading("STAGE CLEAN", [MIDDLE + slide, 96.0], look.good, canvas);
            }
            Screen::Tally => self.draw_tally(frame, canvas),
            Screen::GameOver => self.draw_ending(frame, "GAME OVER", loss, look.danger, canvas),
            Screen::Victory => self.draw_ending(frame, "VICTORY", "NO THREATS FOUND", look.good, canvas),
        }
    }

    /// The middle is left clear, for that is where the demo's fighting is.
    fn draw_title(&self, frame: &Frame, canvas: &mut Canvas) {
        let look = &self.look;
        canvas.rect([0.0; 2], FIELD, look.backdrop.faded(0.2));
        look.band([0.0, -1.0], [FIELD[0], 62.0], canvas);
        canvas.sprite(look.sprite(look.sheet.logo, 0, 0).centered([MIDDLE, 26.0]).scale(3.0));
        canvas.text(look.tagline, look.label([MIDDLE, 48.0]).centered());
        let height = 21.0 + 9.0 * self.hint.lines().count() as f32;
        let top = FIELD[1] - height;
        look.band([0.0, top], [FIELD[0], height + 1.0], canvas);
        self.draw_prompt(frame, top + 6.0, canvas);
        canvas.text(&self.hint, look.label([MIDDLE, top + 18.0]).centered());
    }

    /// Shutters open on the field, and the card introduces the stage's malware.
    fn draw_card(&self, frame: &Frame, canvas: &mut Canvas) {
        let (look, world) = (&self.look, frame.current());
        let stage = self.game.stage(world);
        let shutter = FIELD[1] / 2.0 * (1.0 - ease_out(2.5 * progress(frame)));
        canvas.rect([0.0; 2], [FIELD[0], shutter], look.backdrop);
        canvas.rect([0.0, FIELD[1] - shutter], [FIELD[0], shutter], look.backdrop);
        look.band([0.0, 60.0], [FIELD[0], 88.0], canvas);
        canvas.text(format_args!("STAGE {}", world.stage), look.label([MIDDLE, 69.0]).centered());
        look.heading(&stage.name, [MIDDLE, 81.0], look.accent, canvas);
        let is_shown = |kind: &Malware| match stage.boss {
            Some(_) => *kind == Malware::Rootkit,
            None => stage.enemies.contains(kind),
        };
        let kinds = Malware::ALL.into_iter().filter(is_shown);
        let width = |kind: Malware| Text::at([0.0; 2]).measure(kind.name())[0] + 15.0;
        let mut left = MIDDLE - kinds.clone().map(width).sum::<f32>() / 2.0;
        for kind in kinds {
            let x = (left + width(kind) / 2.0).floor();
            let strip = look.sheet.enemy(kind);
            let y = if stage.boss.is_some() { 116.0 } else { 118.0 };
            canvas.sprite(look.sprite(strip, 0, beat(frame, 8.0)).centered([x, y]));
            canvas.text(kind.name(), look.label([x, y + 4.0 + strip.size()[1] / 2.0]).centered());
            left += width(kind);
        }
    }

    fn draw_ending(&self, frame: &Frame, heading: &str, cause: &str, color: Color, canvas: &mut Canvas) {
        let (look, world) = (&self.look, frame.current());
        canvas.rect([0.0; 2], FIELD, look.backdrop.faded(0.92 * ease_out(5.0 * progress(frame))));
        if world.screen == Screen::Victory {
            self.draw_fireworks(frame, canvas);
        }
        let top = 60.0 - 8.0 * self.high_scores.len() as f32;
        look.heading(heading, [MIDDLE, top], color, canvas);
        canvas.text(cause, look.label([MIDDLE, top + 22.0]).centered());
        look.heading(world.score, [MIDDLE, top + 42.0], Color::WHITE, canvas);
        // The table holds this run too, so a tie has two lines.
        let as_good = || self.high_scores.iter().filter(|line| line.score >= world.score);
        let is_alone = as_good().count() <= 1 && as_good().all(|line| line.score == world.score);
        if world.score > 0 && !self.high_scores.is_empty() && is_alone {
            canvas.text("NEW BEST!", look.plain([MIDDLE, top + 62.0]).centered().color(look.accent));
        }
        if !self.high_scores.is_empty() {
            self.draw_high_scores(top + 82.0, HighScore { score: world.score, stage: world.stage }, canvas);
        }
        if world.screen_timer.is_none() {
            self.draw_prompt(frame, 184.0, canvas);
        }
    }

    fn draw_fireworks(&self, frame: &Frame, canvas: &mut Canvas) {
        const PER_SECOND: f64 = 4.0;
        let latest = beat(frame, PER_SECOND);
        for rocket in latest.saturating_sub(4)..=latest {
            let mut rng = Rng::new(rocket as u64);
            let at = FIELD.map(|side| side * rng.between(0.1, 0.9));
            let age = (seconds(frame) - rocket as f64 / PER_SECOND) as f32;
            Burst { look: &self.look, canvas, age, rng }.sparks(at, 28, 40.0, self.look.malware[rocket % 4]);
        }
    }

    fn draw_high_scores(&self, top: f32, this_run: HighScore, canvas: &mut Canvas) {
        let look = &self.look;
        canvas.text("HIGH SCORES", look.label([MIDDLE, top]).centered());
        let own_rank = self.high_scores.iter().position(|&entry| entry == this_run);
        for (rank, HighScore { score, stage }) in self.high_scores.iter().enumerate() {
            let style = look.plain([MIDDLE, top + 12.0 + 9.0 * rank as f32]).centered();
            let style = if own_rank == Some(rank) { style.color(look.accent) } else { style };
            canvas.text(format_args!("{} {score:>7}  STAGE {stage}", rank + 1), style);
        }
    }

    fn draw_prompt(&self, frame: &Frame, top: f32, canvas: &mut Canvas) {
        let color = self.look.accent.faded(if blink(frame, 1.0) { 1.0 } else { 0.45 });
        canvas.text("PRESS FIRE", self.look.plain([MIDDLE, top]).centered().color(color));
    }
}

/// How far the current screen's timer has run, from 0 to 1.
pub(super) fn progress(frame: &Frame) -> f32 {
    let of = |world: &crate::rules::World| world.screen_timer.map_or(1.0, |timer| timer.progress());
    if frame.previous().screen == frame.current().screen {
        of(frame.previous()).blend(of(frame.current()), frame.alpha())
    } else {
        of(frame.current())
    }
}

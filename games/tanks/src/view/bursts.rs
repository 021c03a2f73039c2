//! Blasts, sparks, floating scores and screen shake. Only the effect and its time are kept: where each
//! particle is follows from the burst's age, so it looks the same at any frame rate.

use std::collections::VecDeque;
use std::f32::consts::TAU;
use std::fmt::Display;

use tickwright::Rng;
use tickwright_canvas::{Canvas, Color, Text};

use super::look::Look;
use super::{Frame, seconds};
use crate::rules::{CELL, Effect, FIELD, Malware, Point, Square};

const LONGEST_SECONDS: f64 = 2.0;
const MAX_BURSTS: usize = 128;
const SHAKE_SECONDS: f32 = 0.35;
const FLASH_SECONDS: f32 = 0.06;
const SPARK: Color = Color::hex(0xffe9a0);

/// The recent effects, oldest first, each with the game time at which it arrived.
#[derive(Debug)]
pub(super) struct Bursts(VecDeque<(Effect, f64)>);

impl Bursts {
    pub(super) fn new() -> Self {
        Self(VecDeque::with_capacity(MAX_BURSTS))
    }

    pub(super) fn update(&mut self, frame: &Frame) {
        let now = frame.current().seconds;
        self.0.retain(|&(_, born)| !frame.jumped() && (now - born).abs() < LONGEST_SECONDS);
        for &effect in frame.effects() {
            if self.0.len() == MAX_BURSTS {
                self.0.pop_front();
            }
            self.0.push_back((effect, now));
        }
    }

    fn with_ages(&self, frame: &Frame) -> impl Iterator<Item = (Effect, f32, u64)> {
        let now = seconds(frame);
        self.0.iter().map(move |&(effect, born)| (effect, (now - born).max(0.0) as f32, born.to_bits()))
    }

    /// How far the field is thrown from its place.
    pub(super) fn shake(&self, frame: &Frame) -> [f32; 2] {
        let strengths = self.with_ages(frame).map(|(effect, age, _)| {
            let (pixels, length) = match effect {
                Effect::EnemyDestroyed { kind: Malware::Rootkit, .. } => (6.0, 4.0 * SHAKE_SECONDS),
                Effect::TankLost { .. } | Effect::CoreHit { .. } => (5.0, SHAKE_SECONDS),
                Effect::EnemyDestroyed { .. } => (2.5, SHAKE_SECONDS),
                Effect::ArmourHit { .. } => (1.0, SHAKE_SECONDS / 2.0),
                _ => return 0.0,
            };
            pixels * (1.0 - age / length).max(0.0).powi(2)
        });
        let strength = strengths.fold(0.0, f32::max);
        [83.0, 67.0].map(|pace| strength * (seconds(frame) * pace).sin() as f32)
    }

    /// Whether a tank's armour was hit a moment ago.
    pub(super) fn has_just_hit(&self, frame: &Frame, tank: Square) -> bool {
        self.with_ages(frame).any(|(effect, age, _)| match effect {
            Effect::ArmourHit { at: [x, y] } if age < FLASH_SECONDS => {
                tank.overlaps(Square { center: Point { x, y }, radius: CELL / 2.0 })
            }
            _ => false,
        })
    }

    pub(super) fn draw(&self, frame: &Frame, look: &Look, canvas: &mut Canvas) {
        for (effect, age, seed) in self.with_ages(frame) {
            let mut burst = Burst { look, canvas, age, rng: Rng::new(seed) };
            match effect {
                Effect::Fired { at, .. } => burst.flash(at, 3.5),
                Effect::BrickHit { at, .. } => burst.sparks(at, 5, 10.0, look.rubble),
                Effect::Deflected { at, .. } => burst.sparks(at, 3, 7.0, Color::WHITE),
                Effect::ArmourHit { at } => burst.sparks(at, 5, 12.0, SPARK),
                Effect::EnemyDestroyed { at, kind } => {
                    let color = look.malware[kind as usize];
                    if kind == Malware::Rootkit {
                        burst.inferno(at, color)
                    } else {
                        burst.blast(at, 1.0, color)
                    }
                    burst.caption(at, kind.traits().points, 12.0, Color::WHITE);
                }
                Effect::TankLost { at } => burst.blast(at, 1.5, look.good),
                Effect::CoreHit { at, health: 0 } => burst.inferno(at, look.danger),
                Effect::CoreHit { at, .. } => {
                    burst.tint_field(look.danger);
                    burst.blast(at, 1.0, look.danger);
                }
                Effect::ItemTaken { at, power } => {
                    burst.wave(at, 26.0, look.accent);
                    burst.caption(at, power.name(), 32.0, look.accent);
                }
                _ => {}
            }
        }
    }
}

/// Draws the parts of one burst as they are at an age. Its generator gives the same numbers every frame.
pub(super) struct Burst<'a> {
    pub(super) look: &'a Look,
    pub(super) canvas: &'a mut Canvas,
    pub(super) age: f32,
    pub(super) rng: Rng,
}

impl Burst<'_> {
    /// From 0 to 1 over a part's life, and `None` outside it.
    fn progress(&self, seconds: f32) -> Option<f32> {
        (0.0..seconds).contains(&self.age).then(|| self.age / seconds)
    }

    fn flash(&mut self, at: [f32; 2], radius: f32) {
        if let Some(progress) = self.progress(FLASH_SECONDS) {
            self.canvas.circle(at, radius * (1.0 - progress / 2.0), Color::WHITE.mix(SPARK, progress));
        }
    }

    pub(super) fn sparks(&mut self, [x, y]: [f32; 2], count: u32, reach: f32, color: Color) {
        let (count, reach) = if self.look.is_neon { (2 * count, 1.4 * reach) } else { (count, reach) };
        for _ in 0..count {
            let (sin, cos) = self.rng.between(0.0, TAU).sin_cos();
            let (reach, life) =
                (reach * self.rng.between(0.3, 1.0), self.rng.between(0.2, 0.3) + reach / 80.0);
            let Some(progress) = self.progress(life) else { continue };
            let place =
                |progress: f32| [x + cos * reach * ease_out(progress), y + sin * reach * ease_out(progress)];
            let color = color.faded(2.0 - 2.0 * progress);
            if self.look.is_neon {
                self.canvas.line(place((progress - 0.15).max(0.0)), place(progress), 1.0, color);
            } else {
                self.canvas.rect(place(progress).map(|axis| axis - 1.0), [2.0 - progress; 2], color);
            }
        }
    }

    fn wave(&mut self, at: [f32; 2], reach: f32, color: Color) {
        if let Some(progress) = self.progress(0.4) {
            self.canvas.ring(
                at,
                reach * ease_out(progress),
                2.5 * (1.0 - progress),
                color.faded(1.0 - progress),
            );
        }
    }

    fn blast(&mut self, at: [f32; 2], scale: f32, color: Color) {
        if self.look.is_neon {
            self.wave(at, 34.0 * scale, color);
        }
        if let Some(progress) = self.progress(0.42) {
            let strip = self.look.sheet.blast;
            let picture = self.look.sprite(strip, 0, (progress * strip.frames() as f32) as usize);
            self.canvas.sprite(picture.centered(at).scale(scale));
        }
        self.sparks(at, 12, 24.0 * scale, color);
        // A hit stop holds the first moment, so that moment must show the impact.
        self.flash(at, 10.0 * scale);
    }

    /// One blast after another.
    fn inferno(&mut self, at: [f32; 2], color: Color) {
        let age = self.age;
        self.tint_field(Color::WHITE);
        self.blast(at, 2.0, color);
        for _ in 0..9 {
            self.age -= 0.1;
            let near = at.map(|axis| axis + self.rng.between(-18.0, 18.0));
            self.blast(near, 1.0, color);
        }
        self.age = age;
    }

    fn tint_field(&mut self, color: Color) {
        if let Some(progress) = self.progress(0.3) {
            self.canvas.rect([0.0; 2], FIELD, color.faded(0.3 * (1.0 - progress)));
        }
    }

    /// Words that rise from a place. They keep `margin` from the field's sides.
    fn caption(&mut self, [x, y]: [f32; 2], text: impl Display, margin: f32, color: Color) {
        let Some(progress) = self.progress(1.0) else { return };
        let [x, y] = [x.clamp(margin, FIELD[0] - margin), y.max(24.0) - 12.0 - 10.0 * ease_out(progress)];
        let opacity = (8.0 * progress).min(4.0 - 4.0 * progress);
        for [across, down] in [[-1.0, 0.0], [1.0, 0.0], [0.0, -1.0], [0.0, 1.0], [1.0, 1.0]] {
            let edge = Text::at([x + across, y + down]).centered();
            self.canvas.text(&text, edge.color(Color::BLACK.faded(opacity.min(1.0).powi(3))));
        }
        self.canvas.text(&text, Text::at([x, y]).centered().color(color.faded(opacity)));
    }
}

/// Fast at first, then coming to rest at 1.
pub(super) fn ease_out(progress: f32) -> f32 {
    1.0 - (1.0 - progress.clamp(0.0, 1.0)).powi(3)
}

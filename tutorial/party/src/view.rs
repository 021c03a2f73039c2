//! What the player sees and hears. It reads the world and cannot change it.

use tickwright_window::Error;
use tickwright_window::prelude::*;

use crate::rules::{Effect, Frog, Hopper, LEDGES, RADIUS, SEEDS, World, along, direction};

const SKY: Color = Color::hex(0x1d2b45);
const MOSS: Color = Color::hex(0x3f7d5a);
const FROGS: [Color; 2] = [Color::hex(0x8fe05a), Color::hex(0x6fc8ff)];
const WASP: Color = Color::hex(0xffcc44);
const STING: Color = Color::hex(0xff5d5d);

/// Sparks and a number. They cannot change the future, so they are not in the world.
struct Burst {
    position: [f32; 2],
    points: i32,
    life: Timer,
}

pub struct Garden {
    bursts: Vec<Burst>,
    spit: Sound,
    pop: Sound,
    sting: Sound,
}

impl Garden {
    pub fn new() -> Result<Self, Error> {
        Ok(Self { bursts: Vec::new(), spit: beep(330.0)?, pop: beep(880.0)?, sting: beep(110.0)? })
    }
}

impl View<Hopper> for Garden {
    fn update(&mut self, frame: Frame<Hopper>, host: &mut Host) {
        self.bursts.retain_mut(|burst| burst.life.advance(host.elapsed()) == 0);
        for effect in frame.effects() {
            match *effect {
                Effect::Fired => host.play(&self.spit),
                Effect::Scored { position, points } => {
                    host.play(if points > 0 { &self.pop } else { &self.sting });
                    self.bursts.push(Burst { position, points, life: Timer::once(0.6) });
                }
            }
        }
    }

    fn draw(&self, frame: Frame<Hopper>, canvas: &mut Canvas) {
        canvas.clear(SKY);
        for [left, top, width] in LEDGES {
            canvas.rect([left, top], [width, 12.0], MOSS.mix(SKY, 0.6));
            canvas.rect([left, top], [width, 3.0], MOSS);
        }
        for shot in frame.pairs(|world| &world.shots, |shot| shot.id) {
            canvas.circle(shot.blend(|shot| shot.position), 2.0, Color::WHITE);
        }
        for wasp in frame.pairs(|world| &world.wasps, |wasp| wasp.id) {
            draw_wasp(wasp.blend(|wasp| wasp.position), canvas);
        }
        for (player, frog) in frame.keyed(|world| world.frogs.iter().enumerate()).pairs() {
            draw_frog(frog.blend(|frog| frog.body.position), frog.current(), FROGS[*player], canvas);
        }
        for burst in &self.bursts {
            draw_burst(burst, canvas);
        }
        draw_score(frame.current(), canvas);
    }
}

fn draw_frog(position: [f32; 2], frog: &Frog, color: Color, canvas: &mut Canvas) {
    let aim = direction(position, frog.aim);
    canvas.ring(frog.aim, 4.0, 1.0, color);
    canvas.offset(position, |canvas| {
        canvas.line([0.0; 2], aim.map(|a| a * 11.0), 3.0, MOSS);
        canvas.circle([0.0; 2], RADIUS, color);
        for eye in [[-3.0, -5.0], [3.0, -5.0]] {
            canvas.circle(eye, 2.5, Color::WHITE);
            canvas.circle(along(eye, aim, 1.0), 1.2, SKY);
        }
        for seed in 0..frog.seeds.min(SEEDS) {
            canvas.circle([4.0 * f32::from(seed) - 4.0, -12.0], 1.2, Color::WHITE);
        }
    });
}

fn draw_wasp([x, y]: [f32; 2], canvas: &mut Canvas) {
    canvas.circle([x, y - 5.0 + (x + y).sin()], 3.0, Color::WHITE.faded(0.6));
    canvas.circle([x, y], 4.5, WASP);
    canvas.rect([x - 1.0, y - 4.4], [2.0, 8.8], WASP.mix(Color::BLACK, 0.7));
}

fn draw_burst(burst: &Burst, canvas: &mut Canvas) {
    let age = burst.life.progress();
    let color = if burst.points > 0 { WASP } else { STING }.faded(1.0 - age * age);
    for spark in 0..9 {
        let (sin, cos) = (spark as f32 * 0.7).sin_cos();
        canvas.circle(along(burst.position, [cos, sin], 22.0 * age.sqrt()), 2.0 - 2.0 * age, color);
    }
    let label = Text::at(along(burst.position, [0.0, -14.0], age)).centered().color(color);
    canvas.text(format_args!("{:+}", burst.points), label);
}

fn draw_score(world: &World, canvas: &mut Canvas) {
    canvas.text(format_args!("SCORE {}", world.score), Text::at([4.0, 6.0]));
    canvas.text(format_args!("BEST {}", world.best), Text::at([316.0, 6.0]).right());
    canvas.rect([0.0; 2], [320.0 * (1.0 - world.round.progress()), 2.0], WASP);
    if world.round.is_finished() {
        let help = "A D RUN   SPACE JUMPS\nCLICK SPITS A SEED\nSTAY UP TO SCORE MORE\n\nENTER STARTS";
        canvas.text(help, Text::at([160.0, 42.0]).centered());
    }
}

/// A tenth of a second of a fading tone.
fn beep(hertz: f32) -> Result<Sound, Error> {
    let sample = |time: f32| (time * hertz * std::f32::consts::TAU).sin() * (0.1 - time) * 3.0;
    Sound::from_samples(44_100, &(0..4410).map(|i| sample(i as f32 / 44_100.0)).collect::<Vec<_>>())
}

//! What the player sees and hears of a race.

use std::error::Error;
use std::fmt::Display;
use std::sync::LazyLock;

use glam::Vec2;
use tickwright::Frame;
use tickwright_canvas::{Atlas, Camera, Canvas, Color, Font, Image, Text};
use tickwright_window::{Host, Music, Sound, Voice};

use crate::race::{Effect, ROAD_WIDTH, Race, TOP_SPEED, TRACK, TREES};

pub const SIZE: [f32; 2] = [640.0, 360.0];
pub const GOLD: Color = Color::hex(0xffdc55);
const ATLAS: &[u8] = include_bytes!("../assets/atlas.png");
const CAR: [u32; 4] = [0, 0, 32, 64];
const TREE: [u32; 4] = [32, 0, 96, 96];
/// From the car, nothing further than this is on the picture.
const SIGHT: f32 = 700.0;

pub static FONT: LazyLock<Font> = LazyLock::new(|| {
    Font::from_ttf(dejavu::sans_condensed::bold(), 18.0).expect("DejaVu is a TrueType font")
});

/// The car, in the middle of a square.
pub fn icon() -> Result<Image, Box<dyn Error>> {
    let atlas = Image::from_png(ATLAS)?;
    let [_, _, width, side] = CAR;
    let mut rgba = Vec::new();
    for row in atlas.rgba().chunks(4 * atlas.size()[0] as usize).take(side as usize) {
        let margin = vec![0; 2 * (side - width) as usize];
        rgba.extend([&margin, &row[..4 * width as usize], &margin].concat());
    }
    Ok(Image::from_rgba([side; 2], rgba)?)
}

pub struct Scene {
    atlas: Atlas,
    music: Music,
    hum: Sound,
    beep: Sound,
    /// The player's engine, and the ghost's.
    engines: Option<[Voice; 2]>,
}

impl Scene {
    pub fn new() -> Result<Self, Box<dyn Error>> {
        let saw = |n: u32| (n % 400) as f32 / 1600.0 + (n % 100) as f32 / 800.0 - 0.19;
        let ping = |n: u32| (n as f32 / 8.0).sin() * (1.0 - n as f32 / 5000.0) * 0.3;
        Ok(Self {
            atlas: Atlas::from_png(ATLAS)?,
            music: Music::from_ogg(&include_bytes!("../assets/music.ogg")[..])?,
            hum: Sound::from_samples(22_050, &(0..400).map(saw).collect::<Vec<_>>())?,
            beep: Sound::from_samples(22_050, &(0..5000).map(ping).collect::<Vec<_>>())?,
            engines: None,
        })
    }

    /// The engines fall silent unless the race `is_running`.
    pub fn hear(
        &mut self,
        frame: Frame<Race>,
        ghost: Option<Frame<Race>>,
        is_running: bool,
        host: &mut Host,
    ) {
        let engines = self.engines.get_or_insert_with(|| {
            let music = host.play_music(&self.music);
            music.set_volume(0.0);
            music.fade_to(1.0, 2.0);
            [(); 2].map(|()| host.start(&self.hum).looping())
        });
        for (engine, car) in engines.iter().zip([Some(frame), ghost]) {
            let Some(car) = car.filter(|_| is_running).map(|car| car.current()) else {
                engine.set_volume(0.0);
                continue;
            };
            let away = car.position - frame.current().position;
            engine.set_pitch(0.8 + 2.4 * car.velocity.length() / TOP_SPEED + 0.3 * car.throttle);
            engine.set_volume((0.5 + 0.4 * car.throttle) / (1.0 + away.length() / 60.0));
            engine.set_pan(frame.current().forwards().perp().dot(away) / 100.0);
        }
        for effect in frame.effects().iter().filter(|_| is_running) {
            host.start(&self.beep).set_pitch(match effect {
                Effect::Light => 1.0,
                Effect::Go | Effect::Finish => 2.0,
                Effect::Crash => 0.2,
            });
            if *effect == Effect::Crash {
                host.rumble(0, 0.7, 0.2);
            }
        }
    }

    pub fn draw(&self, frame: Frame<Race>, ghost: Option<Frame<Race>>, canvas: &mut Canvas) {
        let is_in_sight = |point: &Vec2| point.distance(frame.current().position) < SIGHT;
        canvas.clear(Color::hex(0x3d7a44));
        canvas.camera(camera(frame), |canvas| {
            draw_road(is_in_sight, canvas);
            for (car, tint) in ghost
                .zip(Some(Color::rgba(190, 230, 255, 120)))
                .into_iter()
                .chain([(frame, Color::hex(0xff5040))])
            {
                let sprite = self.atlas.sprite(CAR).centered(position(car).into()).scale(0.6);
                canvas.sprite(sprite.rotate(car.blend_angle(|car| car.heading)).tint(tint));
            }
            for tree in TREES.iter().filter(|tree| is_in_sight(tree)) {
                canvas.sprite(self.atlas.sprite(TREE).centered(tree.to_array()).scale(0.6).rotate(tree.x));
            }
        });

        let car = frame.current();
        draw_map(frame, canvas);
        self.write(format_args!("{:.2}", car.lap_seconds), Text::at([12.0, 6.0]).scale(1.8), canvas);
        self.write(format_args!("{:.0} km/h", car.velocity.length() * 0.4), Text::at([12.0, 40.0]), canvas);
        canvas.rect([12.0, 62.0], [70.0, 4.0], Color::BLACK.faded(0.4));
        canvas.rect([12.0, 62.0], [70.0 * car.throttle, 4.0], GOLD);
        if car.lights > 0 {
            self.write(car.lights, Text::at([SIZE[0] / 2.0, 80.0]).centered().scale(4.0).color(GOLD), canvas);
        }
    }

    /// Writes with a shadow.
    pub fn write(&self, text: impl Display, style: Text, canvas: &mut Canvas) {
        canvas.offset([1.0; 2], |canvas| canvas.text_in(&FONT, &text, style.color(Color::BLACK.faded(0.6))));
        canvas.text_in(&FONT, text, style);
    }
}

/// It looks the way the car goes, and draws back as that gets faster.
pub fn camera(frame: Frame<Race>) -> Camera {
    let camera = Camera::at([SIZE[0] / 2.0, SIZE[1] * 0.72]).look_at(position(frame).into());
    let speed = frame.blend(|car| car.velocity.length()) / TOP_SPEED;
    camera.rotate(frame.blend_angle(|car| car.heading)).zoom(1.25 - 0.55 * speed)
}

fn position(frame: Frame<Race>) -> Vec2 {
    frame.blend(|car| car.position)
}

fn stretches() -> impl Iterator<Item = (usize, Vec2, Vec2)> {
    (0..TRACK.len()).map(|n| (n, TRACK[n], TRACK[(n + 1) % TRACK.len()]))
}

fn draw_road(is_in_sight: impl Fn(&Vec2) -> bool, canvas: &mut Canvas) {
    let [kerb, tarmac] = [[0xe8e8e8, 0xd03a30], [0x3a3e48; 2]].map(|colors| colors.map(Color::hex));
    for (width, colors) in [(ROAD_WIDTH + 14.0, kerb), (ROAD_WIDTH, tarmac)] {
        for (n, from, to) in stretches().filter(|(_, from, _)| is_in_sight(from)) {
            canvas.circle(from.into(), width / 2.0, colors[n % 2]);
            canvas.line(from.into(), to.into(), width, colors[n % 2]);
        }
    }
    for (_, from, to) in stretches().step_by(2).filter(|(_, from, _)| is_in_sight(from)) {
        canvas.line(from.into(), from.lerp(to, 0.7).into(), 3.0, Color::WHITE.faded(0.5));
    }
    for square in (0..26).step_by(2) {
        let corner =
            Vec2::new((square % 13) as f32, (square / 13) as f32) * 10.0 - Vec2::new(ROAD_WIDTH / 2.0, 44.0);
        canvas.rect(corner.into(), [10.0; 2], Color::WHITE);
    }
}

fn draw_map(frame: Frame<Race>, canvas: &mut Canvas) {
    canvas.camera(Camera::at([SIZE[0] - 116.0, 52.0]).zoom(0.04), |canvas| {
        for (_, from, to) in stretches() {
            canvas.line(from.into(), to.into(), 60.0, Color::WHITE.faded(0.8));
        }
        canvas.circle(position(frame).into(), 90.0, GOLD);
    });
}

//! A runner and a wall. The bug: at full speed, a dash goes through it.

use serde::{Deserialize, Serialize};
use tickwright::{Bindings, Frame, Game, Key, Pad, Sim, Step};
use tickwright_canvas::{Canvas, Color, Text};
use tickwright_window::{Error, Window};

use crate::{Button, Weather, axis};

pub const WALL: std::ops::Range<f32> = 240.0..252.0;
const TOP_SPEED: f32 = 3.0;
const DASH_SPEED: f32 = 10.0;

#[derive(Clone)]
pub struct Wall;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct World {
    pub runner: Runner,
    pub weather: Weather,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Runner {
    pub x: f32,
    pub speed: f32,
    /// Counts down from a dash, which lasts for the first four of these steps.
    pub rest: u8,
    pub is_outside: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Dash,
    Thud,
}

impl Game for Wall {
    type World = World;
    type Input = Pad;
    type Effect = Effect;

    fn update(&self, World { runner, weather }: &mut World, step: &mut Step<Self>) {
        weather.update();
        let wanted = TOP_SPEED * f32::from(axis(step, 0, Button::Left, Button::Right));
        runner.speed += (wanted - runner.speed).clamp(-0.125, 0.125);
        runner.rest = runner.rest.saturating_sub(1);
        if step.pressed(0, Button::Act) && runner.rest == 0 {
            runner.rest = 90;
            step.emit(Effect::Dash);
        }
        let dash = if runner.rest > 86 { DASH_SPEED.copysign(runner.speed) } else { 0.0 };
        let next = (runner.x + runner.speed + dash).clamp(0.0, 312.0);
        if WALL.contains(&next) {
            runner.speed = 0.0;
            step.emit(Effect::Thud);
        } else {
            runner.x = next;
        }
        runner.is_outside = runner.x >= WALL.end;
    }

    fn name(&self) -> &str {
        "wall"
    }
}

pub fn run() -> Result<(), Error> {
    let keys = [(Button::Left, Key::Left), (Button::Right, Key::Right), (Button::Act, Key::Space)];
    let bindings = keys.into_iter().fold(Bindings::new(), |all, (button, key)| all.bind(button, key));
    let runner = tickwright::Runner::new(Sim::new(Wall, World::default()));
    Window::new("Planted wall", [320.0, 200.0]).bindings(bindings).debug(runner, draw)
}

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn start() -> Result<(), wasm_bindgen::JsError> {
    Ok(run()?)
}

fn draw(frame: Frame<Wall>, canvas: &mut Canvas) {
    canvas.clear(Color::hex(0x24344d));
    for (row, x) in frame.current().weather.clouds.into_iter().enumerate() {
        canvas.rect([x, 36.0 + 14.0 * row as f32], [36.0, 8.0], Color::hex(0x44597a));
    }
    canvas.rect([0.0, 160.0], [320.0, 40.0], Color::hex(0x2f5d3a));
    canvas.rect([WALL.start, 80.0], [WALL.end - WALL.start, 80.0], Color::hex(0xb5653c));
    canvas.circle([frame.blend(|world| world.runner.x), 155.0], 5.0, Color::WHITE);
    canvas.text("ARROWS RUN   SPACE DASHES   F2 DEBUGS", Text::at([160.0, 12.0]).centered());
}

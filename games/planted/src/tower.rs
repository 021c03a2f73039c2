//! A climb from ledge to ledge, where a slip loses all. The bug: the top floor has no prize in the table.

use serde::{Deserialize, Serialize};
use tickwright::{Game, Pad, Step};

use crate::{Button, Weather, axis};

/// The middle of each, from the first floor up.
const LEDGES: [f32; 10] = [60.0, 110.0, 160.0, 205.0, 160.0, 115.0, 165.0, 215.0, 265.0, 220.0];
const PRIZES: [u32; 10] = [0, 1, 2, 3, 5, 8, 13, 21, 34, 55];
const FLOOR_HEIGHT: f32 = 30.0;

#[derive(Clone)]
pub struct Tower;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct World {
    position: [f32; 2],
    rise: f32,
    is_standing: bool,
    prize: u32,
    weather: Weather,
}

impl Game for Tower {
    type World = World;
    type Input = Pad;
    type Effect = ();

    fn update(&self, world: &mut World, step: &mut Step<Self>) {
        world.weather.update();
        let [x, y] = &mut world.position;
        *x = (*x + 2.0 * f32::from(axis(step, 0, Button::Left, Button::Right))).clamp(0.0, 320.0);
        world.rise = if world.is_standing && step.pressed(0, Button::Jump) { 5.0 } else { world.rise - 0.3 };
        let floor = (*y / FLOOR_HEIGHT) as usize;
        let has_ledge = floor == 0 || LEDGES.get(floor - 1).is_some_and(|middle| (*x - middle).abs() < 14.0);
        *y += world.rise;
        world.is_standing = has_ledge && *y <= floor as f32 * FLOOR_HEIGHT;
        if world.is_standing {
            *y = floor as f32 * FLOOR_HEIGHT;
            world.rise = 0.0;
            world.prize = PRIZES[floor];
        }
    }
}

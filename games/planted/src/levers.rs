//! A maze with three levers, which open a door if they are pulled in order. The bug: no room lies behind it.

use serde::{Deserialize, Serialize};
use tickwright::{Game, Pad, Step};

use crate::{Button, Weather, axis};

const ROOMS: [[&[u8; 24]; 11]; 1] = [[
    b"########################",
    b"#.......#.............1#",
    b"#.......#..............#",
    b"#.......#......#.......#",
    b"#..............#.......#",
    b"#..............#.......D",
    b"#..............#.......#",
    b"#.......#......#.......#",
    b"#.......#..............#",
    b"#2......#.............3#",
    b"########################",
]];
const STEPS_PER_TILE: u8 = 4;

#[derive(Clone)]
pub struct Levers;

#[derive(Clone, Serialize, Deserialize)]
pub struct World {
    room: usize,
    tile: [usize; 2],
    stride: u8,
    pulled: [bool; 3],
    weather: Weather,
}

impl Default for World {
    fn default() -> Self {
        Self { room: 0, tile: [2, 2], stride: 0, pulled: [false; 3], weather: Weather::default() }
    }
}

impl Game for Levers {
    type World = World;
    type Input = Pad;
    type Effect = ();

    fn update(&self, world: &mut World, step: &mut Step<Self>) {
        world.weather.update();
        let room = ROOMS[world.room];
        let way = [axis(step, 0, Button::Left, Button::Right), axis(step, 0, Button::Up, Button::Down)];
        world.stride = if way == [0, 0] { 0 } else { (world.stride + 1) % STEPS_PER_TILE };
        for side in (0..2).filter(|_| world.stride == 1) {
            let mut next = world.tile;
            next[side] = next[side].saturating_add_signed(way[side].into());
            match room[next[1]][next[0]] {
                b'D' if world.pulled == [true; 3] => world.room += 1,
                b'D' | b'#' => {}
                _ => world.tile = next,
            }
        }
        if let (digit @ b'1'..=b'3', true) =
            (room[world.tile[1]][world.tile[0]], step.pressed(0, Button::Act))
        {
            let lever = usize::from(digit - b'1');
            match world.pulled[..lever].iter().all(|pulled| *pulled) {
                true => world.pulled[lever] = true,
                false => world.pulled = [false; 3],
            }
        }
    }
}

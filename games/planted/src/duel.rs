//! Two fencers wind up and strike. The bug: if both land their last blow in one step, both win.

use serde::{Deserialize, Serialize};
use tickwright::{Game, Pad, Step};

use crate::{Button, Weather, axis};

const WIND_UP: u8 = 40;
const REACH: i32 = 24;

#[derive(Clone)]
pub struct Duel;

#[derive(Clone, Serialize, Deserialize)]
pub struct World {
    pub fencers: [Fencer; 2],
    weather: Weather,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Fencer {
    x: i32,
    wound_up: u8,
    hits: u8,
    pub has_won: bool,
}

impl Default for World {
    fn default() -> Self {
        let fencers = [20, 300].map(|x| Fencer { x, wound_up: 0, hits: 0, has_won: false });
        Self { fencers, weather: Weather::default() }
    }
}

impl Game for Duel {
    type World = World;
    type Input = Pad;
    type Effect = ();

    fn update(&self, World { fencers, weather }: &mut World, step: &mut Step<Self>) {
        weather.update();
        if fencers.iter().any(|fencer| fencer.has_won) {
            return step.quit();
        }
        let is_near = (fencers[0].x - fencers[1].x).abs() <= REACH;
        for (player, fencer) in fencers.iter_mut().enumerate() {
            if step.held(player, Button::Act) {
                fencer.wound_up = (fencer.wound_up + 1).min(WIND_UP);
                continue;
            }
            fencer.hits += u8::from(std::mem::take(&mut fencer.wound_up) == WIND_UP && is_near);
            fencer.has_won = fencer.hits == 3;
            fencer.x =
                (fencer.x + 2 * i32::from(axis(step, player, Button::Left, Button::Right))).clamp(0, 320);
        }
    }
}

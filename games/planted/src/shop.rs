//! A game of turns and commands. The bug: a blade that is sharpened to the limit can be sold while it is in hand,
//! and the next fight looks for it.

use serde::{Deserialize, Serialize};
use tickwright::{Game, Rng, Step};

use crate::Weather;

const PRICE: u32 = 12;
const SHARPEST: u8 = 3;

#[derive(Clone)]
pub struct Shop;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Command {
    #[default]
    Wait,
    Work,
    Gamble,
    Buy,
    Hold(usize),
    Sharpen(usize),
    Sell(usize),
    Fight,
}

impl Command {
    pub fn any(rng: &mut Rng) -> Self {
        use Command::*;
        let slot = rng.below(3) as usize;
        [Wait, Work, Gamble, Buy, Hold(slot), Sharpen(slot), Sell(slot), Fight][rng.below(8) as usize]
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct World {
    gold: u32,
    /// How sharp each is.
    blades: Vec<u8>,
    in_hand: Option<usize>,
    weather: Weather,
}

impl Game for Shop {
    type World = World;
    type Input = Command;
    type Effect = ();

    fn update(&self, world: &mut World, step: &mut Step<Self>) {
        world.weather.update();
        let World { gold, blades, in_hand, .. } = world;
        let sharpness = |slot: usize| blades.get(slot).copied();
        match *step.input(0) {
            Command::Work => *gold = (*gold + 1).min(2 * PRICE),
            Command::Gamble => *gold = 0,
            Command::Buy if *gold >= PRICE && blades.len() < 3 => {
                *gold -= PRICE;
                blades.push(0);
            }
            Command::Hold(slot) if slot < blades.len() => *in_hand = Some(slot),
            Command::Sharpen(slot) if *gold >= PRICE && sharpness(slot).is_some_and(|it| it < SHARPEST) => {
                *gold -= PRICE;
                blades[slot] += 1;
            }
            Command::Sell(slot) if slot < blades.len() => {
                let sold = blades.remove(slot);
                if sold < SHARPEST {
                    *in_hand = None;
                }
            }
            Command::Fight => {
                for &slot in in_hand.iter() {
                    blades[slot] = blades[slot].saturating_sub(1);
                }
            }
            _ => {}
        }
    }
}

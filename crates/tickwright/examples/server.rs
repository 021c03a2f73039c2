//! A headless server: 20 steps a second, asleep in between, with commands as its input.

use tickwright::pacing::SleepingLimiter;
use tickwright::{Game, Rate, Runner, Sim, Step, Timer, Timestep};

struct Auction;

#[derive(Clone)]
struct Lot {
    price: u32,
    hammer: Timer,
}

#[derive(Clone, Default, PartialEq)]
enum Command {
    #[default]
    Wait,
    Bid(u32),
}

impl Game for Auction {
    type World = Lot;
    type Input = Command;
    type Effect = String;

    fn update(&self, lot: &mut Lot, step: &mut Step<Self>) {
        for player in 0..step.players() {
            if let Command::Bid(price) = *step.input(player)
                && price > lot.price
            {
                lot.price = price;
                lot.hammer.restart();
                step.emit(format!("step {}: player {player} bids {price}", step.number()));
            }
        }
        if lot.hammer.advance(step.duration()) > 0 {
            step.emit(format!("step {}: sold for {}", step.number(), lot.price));
            step.quit();
        }
    }
}

/// Stands in for the network: each player thinks for a while, then bids up to a limit.
fn bidder(player: usize, lot: &Lot) -> Command {
    let (patience, limit) = [(0.2, 30), (0.4, 50)][player];
    if lot.hammer.progress() >= patience && lot.price < limit {
        Command::Bid(lot.price + 10)
    } else {
        Command::Wait
    }
}

fn main() -> tickwright::Result<()> {
    let rate = Rate::hz(20)?;
    let lot = Lot { price: 0, hammer: Timer::once(1.0) };
    let mut runner =
        Runner::new(Sim::new(Auction, lot).with_timestep(Timestep::fixed(rate)).with_players(2)?);

    let mut limiter = SleepingLimiter::new(rate);
    while !runner.has_quit() {
        for announcement in runner.frame(limiter.wait(), &mut bidder).effects() {
            println!("{announcement}");
        }
    }
    Ok(())
}

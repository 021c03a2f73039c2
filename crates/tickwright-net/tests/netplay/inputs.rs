//! Inputs of a game's own type, and its own predictions.

use serde::{Deserialize, Serialize};
use tickwright::{Controls, ErrorKind, Event, Game, Key, Sim, Step};
use tickwright_net::{Options, Status};

use crate::raid::{Button, raid_for};
use crate::table::{Table, both_modes, millis, one_way};

#[derive(Clone)]
struct War {
    /// Whether an order is expected to be followed by none.
    predicts_calm: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Order {
    #[default]
    Wait,
    March {
        units: Vec<u16>,
        to: [i8; 2],
    },
}

/// The steps so far, and how many units each player has marched.
type Tally = (u64, [usize; 2]);

impl Game for War {
    type World = Tally;
    type Input = Order;
    type Effect = ();

    fn update(&self, (steps, marched): &mut Tally, step: &mut Step<Self>) {
        *steps += 1;
        for (player, marched) in marched.iter_mut().enumerate() {
            if let Order::March { units, .. } = step.input(player) {
                *marched += units.len();
            }
        }
    }

    fn predict(&self, last: &Order) -> Order {
        if self.predicts_calm { Order::Wait } else { last.clone() }
    }
}

fn war(predicts_calm: bool, loss: f32, options: Options) -> Table<War> {
    let sim = Sim::new(War { predicts_calm }, Tally::default()).with_players(2).unwrap();
    Table::new(1, one_way(100).with_loss(loss), sim, options)
}

fn march(units: usize) -> Order {
    Order::March { units: vec![1000; units], to: [3, -4] }
}

#[test]
fn an_enum_that_holds_a_vec_arrives_whole_and_the_same_order_twice_is_two_orders() {
    for (options, predicts_calm) in both_modes().into_iter().flat_map(|mode| [(mode, true), (mode, false)]) {
        let mut orders =
            |player, (steps, _): &Tally| if steps % 20 < 2 { march(5 + player) } else { Order::Wait };
        assert_eq!(war(predicts_calm, 0.2, options).play_to(200, &mut orders).1, [100, 120]);
    }
}

#[test]
fn a_game_that_predicts_well_never_shows_an_order_twice_and_rolls_back_half_as_often() {
    let outcomes = [true, false].map(|predicts_calm| {
        let mut table = war(predicts_calm, 0.0, Options::rollback());
        let mut orders = |_, (steps, _): &Tally| if *steps == 50 { march(1) } else { Order::Wait };
        let mut most = 0;
        while table.now < millis(3000) {
            most = table.frame(&mut orders).1.map_or(most, |frame| most.max(frame.current().1[1]));
        }
        (most > 1, table.session(0).stats().rollbacks)
    });
    assert_eq!(outcomes, [(false, 1), (true, 2)]);
}

#[test]
fn inputs_of_512_bytes_in_every_step_slow_the_match_and_all_arrive() {
    let mut table = war(true, 0.2, Options::rollback());
    assert_eq!(table.play_to(52, &mut |_, _: &Tally| march(163)).1, [50 * 163; 2]);
}

#[test]
fn an_input_past_the_limit_ends_the_match_and_says_why() {
    let mut table = war(true, 0.0, Options::rollback());
    table.run_until_all(Status::Ended, &mut |player, _: &Tally| march(164 * player));
    assert_eq!(table.error(1), "an input takes 514 bytes and the limit is 512: spread it over several steps");
    assert_eq!(table.session(1).error().unwrap().kind(), ErrorKind::TooLarge);
    assert_eq!(table.error(0), "player 2 met an error and left the match");
}

#[test]
fn a_guest_plays_with_the_first_players_keys_and_taps_in_the_lobby_do_not_count() {
    let mut table = Table::new(1, one_way(50), raid_for(2), Options::rollback());
    let bindings = tickwright::Bindings::new().bind(Button::Fire, Key::Space);
    let mut keyboards = [Controls::default(), Controls::new(bindings)];
    table.set_last_step(100);
    for frame in 0..400 {
        if [5, 101].contains(&frame) {
            for down in [true, false] {
                keyboards[1].handle(Event::Key(Key::Space, down));
            }
        }
        assert_eq!(table.frame(&mut keyboards[frame % 2]).0, frame % 2);
    }
    assert_eq!(table.session(0).confirmed().unwrap().world().presses, [0, 1, 0, 0]);
}

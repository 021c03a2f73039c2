use tickwright::{Bindings, Clock, Controls, Event, InputSource, Key, Latch, Pad, Seat};

use crate::arena::Button::Fire;
use crate::arena::Rules;
use crate::fixed;

type Game = Rules<u8, Pad>;

/// Whether Fire is held for player 1: offline, and as the one player at this machine.
fn second_player(source: &mut impl InputSource<Game>) -> [bool; 2] {
    let clock = Clock::new(fixed(50));
    [Seat::offline(1), Seat::online(1, 0)].map(|seat| source.input(seat, &7, &clock).held(Fire))
}

#[test]
fn online_a_device_serves_the_local_player_whatever_their_number() {
    let mut latch = Latch::new();
    latch.set_button(Fire, true, None);
    assert_eq!(second_player(&mut latch), [false, true]);

    let mut controls = Controls::new(Bindings::new().bind(Fire, Key::Space));
    controls.handle(Event::Key(Key::Space, true));
    assert_eq!(second_player(&mut controls), [false, true]);
}

#[test]
fn a_bot_is_told_its_number_and_the_world_offline_and_online() {
    let mut bot = |player, world: &u8| {
        if (player, *world) == (1, 7) { Pad::default().with(Fire) } else { Pad::default() }
    };
    assert_eq!(second_player(&mut bot), [true, true]);
}

#[test]
fn a_latch_hears_of_a_pause_from_its_runner() {
    let mut latch = Latch::new();
    InputSource::<Game>::set_paused(&mut latch, true);
    [true, false].into_iter().for_each(|down| latch.set_button(Fire, down, None));
    InputSource::<Game>::set_paused(&mut latch, false);
    assert_eq!(second_player(&mut latch), [false, false]);
}

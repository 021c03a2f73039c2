//! What can be chosen on the title, for those who have no command line: the game and the players.

use std::ops::Range;

use tickwright_canvas::{Canvas, Color, Text};
use tickwright_window::{Host, shell::Theme};

use super::intent::Intent;
use crate::rules::Edition;
use crate::view::View;

/// Added to the title's hint, these empty lines make room for the buttons.
pub(super) const ROOM: &str = "\n \n ";
// The buttons stand in a row. These are their left and right edges.
const GAME: Range<f32> = 14.0..100.0;
const PLAYERS: Range<f32> = 105.0..191.0;
const MENU: Range<f32> = 196.0..242.0;
const BUTTON_TOP: f32 = 197.0;
const BUTTON_HEIGHT: f32 = 17.0;
/// A thumb needs more to aim at than the buttons themselves.
const BUTTON_REACH: Range<f32> = 187.0..View::SIZE[1];
/// A tap that just misses a button must not start the game.
const PICTURE_REACH: Range<f32> = 0.0..186.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Choice {
    Game(Edition),
    Players(usize),
    Menu,
    Play,
}

/// Two cannot share a touch screen.
fn offers_players(players: usize, is_touch: bool) -> bool {
    !is_touch || players > 1
}

pub(super) fn update(edition: Edition, players: usize, host: &Host) -> Option<Choice> {
    let controls = host.controls();
    let is_pressed = |intent: Intent| intent.is_pressed(controls);
    let is_clicked = |across: Range<f32>, down: Range<f32>| {
        controls.click().is_some_and(|[x, y]| across.contains(&x) && down.contains(&y))
    };
    if is_pressed(Intent::Confirm) || is_clicked(0.0..View::SIZE[0], PICTURE_REACH) {
        Some(Choice::Play)
    } else if is_pressed(Intent::Left) || is_pressed(Intent::Right) || is_clicked(GAME, BUTTON_REACH) {
        Some(Choice::Game(if edition == Edition::Reboot { Edition::ZeroDay } else { Edition::Reboot }))
    } else if is_pressed(Intent::Up) || is_pressed(Intent::Down) || is_clicked(PLAYERS, BUTTON_REACH) {
        offers_players(players, host.is_touch()).then_some(Choice::Players(if players == 1 { 2 } else { 1 }))
    } else {
        is_clicked(MENU, BUTTON_REACH).then_some(Choice::Menu)
    }
}

pub(super) fn draw(edition: Edition, players: usize, is_touch: bool, theme: Theme, canvas: &mut Canvas) {
    let game = if edition == Edition::Reboot { "REBOOT" } else { "ZERO DAY" };
    draw_button(GAME, game, ["<", ">"], theme, canvas);
    if offers_players(players, is_touch) {
        let plural = if players == 1 { "" } else { "S" };
        draw_button(PLAYERS, &format!("{players} PLAYER{plural}"), ["^", "v"], theme, canvas);
    }
    draw_button(MENU, "MENU", ["", ""], theme, canvas);
}

fn draw_button(across: Range<f32>, label: &str, arrows: [&str; 2], theme: Theme, canvas: &mut Canvas) {
    theme.button([across.start, BUTTON_TOP], [across.end - across.start, BUTTON_HEIGHT], false, canvas);
    let [x, y] = [across.start.midpoint(across.end), BUTTON_TOP + (BUTTON_HEIGHT / 2.0).floor()];
    Theme::symbols(arrows[0], [x - 35.0, y], 1.0, theme.accent, canvas);
    Theme::symbols(arrows[1], [x + 35.0, y], 1.0, theme.accent, canvas);
    canvas.text(label, Text::at([x, y - 3.0]).centered().color(Color::WHITE));
}

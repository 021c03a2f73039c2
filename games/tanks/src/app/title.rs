//! What can be chosen on the title, for those who have no command line: the game and the players.

use tickwright_canvas::{Canvas, Color};
use tickwright_window::{Host, shell::Theme};

use super::intent::Intent;
use super::widgets::Area;
use crate::rules::Edition;
use crate::view::View;

/// Added to the title's hint, these empty lines make room for the buttons.
pub(super) const ROOM: &str = "\n \n ";
const GAME: Area = Area::new([14.0, 197.0], [86.0, 17.0]);
const PLAYERS: Area = Area::new([105.0, 197.0], [86.0, 17.0]);
const MENU: Area = Area::new([196.0, 197.0], [46.0, 17.0]);
/// A tap that just misses a button must not start the game.
const PICTURE: Area = Area::new([0.0; 2], [View::SIZE[0], 186.0]);
const THUMB_SLACK: f32 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Choice {
    Game(Edition),
    Players(usize),
    Menu,
    Play,
}

/// Two cannot share a touch screen.
pub(super) fn offers_players(players: usize, is_touch: bool) -> bool {
    !is_touch || players > 1
}

pub(super) fn update(edition: Edition, players: usize, host: &Host) -> Option<Choice> {
    let other_game = if edition == Edition::Reboot { Edition::ZeroDay } else { Edition::Reboot };
    let choices: [(&[Intent], Area, Choice); 4] = [
        (&[Intent::Confirm], PICTURE, Choice::Play),
        (&[Intent::Left, Intent::Right], GAME.taller(THUMB_SLACK), Choice::Game(other_game)),
        (
            &[Intent::Up, Intent::Down],
            PLAYERS.taller(THUMB_SLACK),
            Choice::Players(1 + usize::from(players == 1)),
        ),
        (&[], MENU.taller(THUMB_SLACK), Choice::Menu),
    ];
    let (controls, click) = (host.controls(), host.controls().click());
    let is_offered =
        |choice| !matches!(choice, Choice::Players(_)) || offers_players(players, host.is_touch());
    choices.into_iter().filter(|&(.., choice)| is_offered(choice)).find_map(|(intents, area, choice)| {
        let is_pressed = intents.iter().any(|intent| intent.is_pressed(controls));
        (is_pressed || click.is_some_and(|point| area.contains(point))).then_some(choice)
    })
}

pub(super) fn draw(edition: Edition, players: usize, is_touch: bool, theme: Theme, canvas: &mut Canvas) {
    let has_players = offers_players(players, is_touch);
    let buttons = [(GAME, ["<", ">"]), (MENU, ["", ""]), (PLAYERS, ["^", "v"])];
    for (area, arrows) in &buttons[..2 + usize::from(has_players)] {
        area.face(false, theme, canvas);
        let [x, y] = area.center();
        Theme::symbols(arrows[0], [x - 35.0, y], 1.0, theme.accent, canvas);
        Theme::symbols(arrows[1], [x + 35.0, y], 1.0, theme.accent, canvas);
    }
    GAME.label(if edition == Edition::Reboot { "REBOOT" } else { "ZERO DAY" }, Color::WHITE, canvas);
    let plural = if players == 1 { "" } else { "S" };
    if has_players {
        PLAYERS.label(format_args!("{players} PLAYER{plural}"), Color::WHITE, canvas);
    }
    MENU.label("MENU", Color::WHITE, canvas);
}

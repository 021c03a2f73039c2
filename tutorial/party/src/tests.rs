//! Two friends play it through, in windows that are not there.

use std::net::UdpSocket;
use std::time::Duration;

use tickwright_window::Headless;
use tickwright_window::prelude::*;

use crate::party::Party;
use crate::rules::{Button, Hopper, World};

type App = Headless<Play<Hopper, Party>>;

fn run(windows: &mut [App], frames: u32) {
    for _ in 0..frames {
        for window in windows.iter_mut() {
            window.update(Duration::from_micros(16_667));
        }
    }
}

fn press(windows: &mut [App], who: usize, keys: &[Key]) {
    for &key in keys {
        windows[who].tap(key);
        run(windows, 20);
    }
}

fn world(window: &App) -> &World {
    window.app().runner().latest_frame().current()
}

#[test]
fn the_game_is_deterministic_for_two() -> tickwright::Result<()> {
    let bot = |player: usize, world: &World| match world.wasps.get(player) {
        Some(wasp) if world.round.elapsed().as_millis() % 300 < 100 => {
            Pad::default().with_pointer(wasp.position).with(Button::Fire)
        }
        _ => Pad::default().with(Button::Jump).with(Button::Start),
    };
    tickwright::check_determinism(Sim::new(Hopper, World::new(1)).with_players(2)?, 1500, bot)
}

#[test]
fn two_friends_meet_from_the_title_see_a_kill_cam_and_go_back_to_their_own_games() {
    let address = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let mut windows = folders.each_ref().map(|folder| {
        crate::window().headless(crate::play(Storage::folder(folder.path()), address).unwrap())
    });
    run(&mut windows, 1);
    press(&mut windows, 0, &[Key::Down, Key::Enter]);
    press(&mut windows, 1, &[Key::Down, Key::Down, Key::Enter]);
    let (_, lobby) = windows[0].app().shell().banner().unwrap();
    for letter in lobby.split_whitespace().nth(3).unwrap().to_lowercase().chars() {
        windows[1].handle(tickwright::Event::Text(letter));
    }
    press(&mut windows, 1, &[Key::Enter]);
    run(&mut windows, 60);
    press(&mut windows, 0, &[Key::Enter]);
    run(&mut windows, 60);
    press(&mut windows, 1, &[Key::Enter]);
    assert!(
        windows.iter().all(|window| world(window).frogs.len() == 2 && !world(window).round.is_finished())
    );

    let mut frames_with_cam = [0; 2];
    for _ in 0..900 {
        run(&mut windows, 1);
        for (frames, window) in frames_with_cam.iter_mut().zip(&windows) {
            *frames += u32::from(window.app().view().kill_cam.is_some());
        }
    }
    assert!(frames_with_cam.iter().all(|frames| *frames >= 120), "{frames_with_cam:?}");

    press(&mut windows, 1, &[Key::Escape, Key::Up, Key::Enter]);
    run(&mut windows, 60);
    press(&mut windows, 0, &[Key::Escape, Key::Enter]);
    for window in &windows {
        let shell = window.app().shell();
        assert_eq!(shell.screen().map(|(screen, _)| screen), Some(Screen::Title));
        assert_eq!((shell.runner().steps(), shell.notices().texts().count()), (0, 0));
    }
}

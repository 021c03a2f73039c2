//! The window under sway, where vsync blocks and a hidden window is not told that it is.

use std::cell::Cell;
use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use tanks::internals::{Edition, Screen, Tanks, View};
use tickwright_canvas::Color;

use crate::desk::{Desk, row_edge};
use crate::sway::Process;
use crate::{PAUSE_ROWS, has_fired};

/// The kernel's numbers for keys.
const ENTER: u32 = 28;
const SPACE: u32 = 57;
const UP: u32 = 103;

/// wtype numbers keys in the order that it meets them, so it is first made to release all the earlier ones.
/// Each run of it is a new keyboard, which takes the focus away for an instant, and so pauses the game.
fn tap(desk: &Desk, key: u32, times: usize) {
    let earlier: String = (1..key).map(|other| format!("-p U{:X} ", 0x4e00 + other)).collect();
    desk.run("wtype", &(earlier + &"-s 100 -k space ".repeat(times)));
}

fn play_and_resize(settings: &str) -> Option<()> {
    let desk = Desk::with_sway()?;
    let accent = View::new(&Tanks::new(Edition::Reboot)).palette().accent;
    fs::write(desk.path("settings.toml"), settings).unwrap();
    let game = desk.launch("--settings settings.toml --record game.replay --frame-log frames.csv")?;
    tap(&desk, SPACE, 2);
    desk.wait_for_replay("the fight", |replay| replay.sim().world().screen() == Screen::Play);
    // A tap that comes before the gun is ready does not fire.
    let taps = Cell::new(0);
    desk.wait_for_replay("a shot", |replay| {
        tap(&desk, SPACE, 2);
        taps.set(taps.get() + 2);
        has_fired(replay)
    });

    desk.run("swaymsg", "floating enable, resize set 160 120");
    desk.wait_for("the window to shrink", || (desk.pixel([60, 4]) == desk.pixel([60, 20])).then_some(()));
    desk.run("swaymsg", "floating disable");
    tap(&desk, SPACE, 0);
    desk.wait_for_pixel("the menu", row_edge(0, PAUSE_ROWS), accent);
    tap(&desk, UP, 1);
    desk.wait_for_pixel("its last row", row_edge(PAUSE_ROWS - 1, PAUSE_ROWS), accent);
    tap(&desk, ENTER, 1);
    assert_eq!(desk.wait_for_exit(game), Some(0), "{}", desk.log());

    let frames = fs::read_to_string(desk.path("frames.csv")).unwrap();
    let latencies = frames.lines().skip(1).filter(|row| !row.ends_with(','));
    assert!((4..=taps.get() + 4).contains(&latencies.count()), "a press is answered by one frame at most");
    assert!(desk.tanks("verify game.replay").status.success());
    Some(())
}

#[test]
fn a_game_is_played_and_resized_with_low_latency() {
    play_and_resize("low_latency = true");
}

#[test]
fn opengl_draws_through_x11_beside_wayland() {
    let Some((wayland, x11)) = Desk::with_sway().zip(Desk::with_display()) else { return };
    let socket = wayland.path("wayland-1").display().to_string();
    let desk = x11.with_variable("WAYLAND_DISPLAY", &socket).with_variable("WGPU_BACKEND", "gl");
    let Some(_game) = desk.launch("") else { return };
    assert_ne!(desk.pixel([2, 2]), Color::BLACK);
}

fn hide_a_match(settings: &str) -> Option<()> {
    let desk = Desk::with_sway()?;
    fs::write(desk.path("settings.toml"), settings).unwrap();
    let mut host = desk.command(env!("CARGO_BIN_EXE_tanks"), "host 127.0.0.1:0 --bot --record game.replay");
    let mut host = Process(host.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let (mut said, mut line) = (BufReader::new(host.0.stderr.take().unwrap()), String::new());
    for _ in 0..2 {
        said.read_line(&mut line).unwrap();
    }
    let (_, joining) = line.trim().split_once("run: tanks ").unwrap();
    let guest = desk.launch(&format!("{joining} --settings settings.toml"))?;
    let steps = |least| desk.wait_for_replay("steps", |replay| replay.sim().steps() > least).sim().steps();
    steps(0);

    desk.run("swaymsg", "workspace 2");
    let backdrop = desk.pixel([2, 2]);
    // Without the guest's input, the host could run only a few steps.
    steps(steps(0) + 180);
    desk.run("swaymsg", "workspace 1");
    let first =
        desk.wait_for("the window", || Some(desk.screenshot()).filter(|_| desk.pixel([2, 2]) != backdrop));
    desk.wait_for("the picture to move", || (desk.screenshot() != first).then_some(()));
    assert_ne!(first.pixel([2, 2]), Some(Color::BLACK));

    drop((guest, host));
    said.read_to_string(&mut line).unwrap();
    assert!(!line.contains("error"), "{line}");
    Some(())
}

#[test]
fn a_match_goes_on_while_its_window_is_hidden() {
    hide_a_match("");
}

#[test]
fn so_it_does_without_vsync() {
    hide_a_match("vsync = false\nframe_cap = 60");
}

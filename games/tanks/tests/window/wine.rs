//! The Windows build under wine, beside the Linux one. `.ci/run wine` builds it and runs these.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;
use tanks::internals::{Edition, Screen, Tanks, View};
use tickwright_canvas::Color;

use crate::desk::Desk;
use crate::sway::Process;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn program() -> String {
    format!("{ROOT}/target/x86_64-pc-windows-gnu/debug/tanks.exe")
}

fn wine(desk: &Desk) -> Command {
    desk.command(&format!("{ROOT}/.ci/wine"), "")
}

fn windows_tanks(desk: &Desk, arguments: &str) -> Command {
    let mut command = wine(desk);
    command.arg(program()).args(arguments.split_whitespace());
    command
}

fn verified_on_linux(desk: &Desk, file: &str) -> Value {
    let verified = desk.tanks(&format!("verify --json {file}"));
    assert!(verified.status.success(), "{}", String::from_utf8_lossy(&verified.stderr));
    serde_json::from_slice(&verified.stdout).unwrap()
}

#[test]
#[ignore = "it needs wine and the Windows build: run `.ci/run wine`"]
fn the_golden_replays_end_as_on_linux() {
    let desk = Desk::without_display();
    for name in ["reboot-capped", "reboot-fixed", "zero-day-capped", "zero-day-fixed"] {
        fs::copy(Path::new(ROOT).join(format!("games/golden/replays/{name}.replay")), desk.path(name))
            .unwrap();
        let verified = windows_tanks(&desk, &format!("verify --json {name}")).output().unwrap();
        assert_eq!(
            serde_json::from_slice::<Value>(&verified.stdout).unwrap(),
            verified_on_linux(&desk, name)
        );
    }
}

#[test]
#[ignore = "it needs wine and the Windows build: run `.ci/run wine`"]
fn a_windows_host_and_a_linux_guest_agree() {
    let desk = Desk::without_display();
    let mut host =
        windows_tanks(&desk, "host 127.0.0.1:0 --bot --wait 60 --steps 180 --record windows.replay");
    let host =
        Process(host.stdout(Stdio::null()).stderr(File::create(desk.path("log")).unwrap()).spawn().unwrap());
    let words = desk.wait_for("the address", || {
        Some(desk.log().split_once("tanks join ")?.1.split_once('\n')?.0.to_owned())
    });
    assert!(desk.tanks(&format!("join {words} --bot --steps 180 --record linux.replay")).status.success());
    assert_eq!(desk.wait_for_exit(host), Some(0), "{}", desk.log());
    let [windows, linux] = ["windows.replay", "linux.replay"].map(|file| verified_on_linux(&desk, file));
    assert_eq!((windows["steps"].as_u64(), &windows["checksum"]), (Some(180), &linux["checksum"]));
}

/// wine lists a DirectX 12 adapter first, whose device cannot be made. On a desktop of its own it draws the title bar.
#[test]
#[ignore = "it needs wine and the Windows build: run `.ci/run wine`"]
fn a_window_takes_keys_and_plays_on_under_the_title_bars_menu() {
    let Some(desk) = Desk::with_display() else { return };
    // The game finds its folders through the prefix, where an earlier run has left a game to continue.
    for user in fs::read_dir(format!("{ROOT}/target/wine/drive_c/users")).into_iter().flatten() {
        fs::remove_dir_all(user.unwrap().path().join("AppData/Roaming/tanks")).ok();
    }
    let mut game = wine(&desk);
    game.args(["explorer", "/desktop=tanks,420x340", &format!("Z:{}", program().replace('/', "\\"))]);
    game.args("--game reboot --seed 1 --record game.replay".split(' '));
    let game = Process(game.stderr(File::create(desk.path("log")).unwrap()).spawn().unwrap());
    let accent = View::new(&Tanks::new(Edition::Reboot)).palette().accent;
    desk.wait_for("the title", || {
        let picture = desk.screenshot();
        (0..340).any(|y| (0..420).any(|x| picture.pixel([x, y]) == Some(accent))).then_some(())
    });

    desk.xdotool("mousemove 150 12 click 1 key space");
    let fight = desk.wait_for_replay("the fight", |replay| replay.sim().world().screen() == Screen::Play);
    desk.xdotool("keydown Up");
    desk.wait_for_replay("the tank to move", |replay| crate::tank_y(replay) < crate::tank_y(&fight) - 8.0);
    desk.xdotool("keyup Up click 3");
    desk.wait_for_pixel("the title bar's menu", [155, 60], Color::WHITE);
    let opened_at = desk.wait_for_replay("the replay", |_| true).sim().steps();
    desk.wait_for_replay("play under the menu", |replay| replay.sim().steps() > opened_at + 130);

    desk.xdotool("key c");
    desk.wait_for_exit(game);
    assert_eq!(verified_on_linux(&desk, "game.replay")["ok"], true);
}

//! Plays the real program in a real window, under an Xvfb or a sway of its own. What
//! happened is read from the files that it writes and from screenshots. Every wait is for a condition.
#![cfg(all(feature = "window", target_os = "linux"))]

mod desk;
mod sway;
mod wayland;
mod wine;

use std::fs;

use desk::{Desk, row_edge};
use tanks::internals::{Edition, Effect, Screen, Tanks, View};
use tickwright::Playback;
use tickwright::file::GameFile;
use tickwright_canvas::{Color, Image};

const REWIND_SIGN: [u32; 2] = [80, 44];
const PAUSE_ROWS: u32 = 7;
const TITLE_ROWS: u32 = 5;

fn tank_y(replay: &Playback<Tanks>) -> f64 {
    serde_json::to_value(replay.sim().world()).unwrap()["players"][0]["position"]["y"].as_f64().unwrap()
}

fn has_fired(replay: &mut Playback<Tanks>) -> bool {
    (0..=replay.file().end()).any(|position| {
        replay.seek(position);
        replay.sim().effects().iter().any(|effect| matches!(effect, Effect::Fired { by_player: true, .. }))
    })
}

/// The steps that the game went back to.
fn jumps(file: &GameFile) -> Vec<u64> {
    let steps: Vec<u64> = (0..=file.end()).map(|position| file.step_at(position)).collect();
    steps.windows(2).filter(|pair| pair[1] <= pair[0]).map(|pair| pair[1] - 1).collect()
}

fn play_and_watch(edition: Edition) -> Option<()> {
    let (desk, name) = (Desk::with_display()?, edition.name());
    let accent = View::new(&Tanks::new(edition)).palette().accent;
    let game = desk.launch(&format!("--game {name} --seed 1 --record game.replay"))?;

    desk.xdotool("key space");
    let start =
        tank_y(&desk.wait_for_replay("the fight", |replay| replay.sim().world().screen() == Screen::Play));
    desk.xdotool("keydown Up keydown space");
    desk.wait_for_replay("the tank to move and fire", |replay| {
        tank_y(replay) < start - 8.0 && has_fired(replay)
    });
    desk.xdotool("keyup Up keyup space key F5");

    let save = desk
        .wait_for("the save", || GameFile::open(desk.path(&format!("data/tanks/{name}-quick.save"))).ok());
    let saved_at = save.step_at(0);
    desk.wait_for_replay("play after the save", |replay| replay.sim().steps() > saved_at + 5);
    desk.xdotool("key F9");
    desk.wait_for_replay("the load", |replay| jumps(replay.file()) == [saved_at]);

    desk.xdotool("keydown r");
    desk.wait_for_pixel("the rewind sign", REWIND_SIGN, accent);
    desk.xdotool("keyup r");
    desk.wait_for_replay("the rewind", |replay| jumps(replay.file()).len() == 2);

    // Giving the keyboard to the root window takes it from the game.
    desk.xdotool("search --maxdepth 0 --name .* windowfocus");
    desk.wait_for_pixel("the pause on losing focus", row_edge(0, PAUSE_ROWS), accent);
    desk.xdotool("search --name ^Tanks windowfocus --sync");
    desk.xdotool("key Escape");
    desk.wait_for("the menu to close", || (desk.pixel(row_edge(0, PAUSE_ROWS)) != accent).then_some(()));

    desk.move_in_menu("Escape", &[0], PAUSE_ROWS, accent);
    let paused_at = desk.wait_for_replay("the pause", |_| true).sim().steps();
    desk.move_in_menu("Down", &[1, 2, 3], PAUSE_ROWS, accent);
    desk.xdotool("key Return");
    desk.wait_for_pixel("the replay screen, which is narrower", [2, 2], Color::BLACK);
    desk.move_in_menu("Escape", &[3], PAUSE_ROWS, accent);
    desk.move_in_menu("Up", &[2, 1, 0, PAUSE_ROWS - 1], PAUSE_ROWS, accent);
    desk.xdotool("key Return");
    assert_eq!((desk.wait_for_exit(game), desk.log().contains("warning")), (Some(0), false));

    for file in ["game.replay", "data/tanks/last.replay"] {
        let verified = desk.tanks(&format!("verify --json {file}"));
        let result: serde_json::Value = serde_json::from_slice(&verified.stdout).unwrap();
        assert_eq!((verified.status.code(), result["steps"].as_u64()), (Some(0), Some(paused_at)));
    }

    let watch = desk.launch("watch game.replay")?;
    desk.xdotool("mousemove 160 228 mousedown 1 mousemove 236 100");
    desk.wait_for("the track to follow the mouse and rest", || {
        let pictures = [desk.screenshot(), desk.screenshot(), desk.screenshot()];
        let has_knob = |picture: &Image| (228..238).any(|x| picture.pixel([x, 224]) == Some(Color::WHITE));
        pictures.iter().all(has_knob).then_some(())
    });
    desk.xdotool("mouseup 1 key End");
    desk.wait_for_pixel("the replay's end", [312, 224], Color::WHITE);
    desk.xdotool("key Escape");
    assert_eq!(desk.wait_for_exit(watch), Some(0));
    Some(())
}

#[test]
fn reboot_is_played_saved_rewound_and_watched() {
    play_and_watch(Edition::Reboot);
}

#[test]
fn zero_day_is_played_saved_rewound_and_watched() {
    play_and_watch(Edition::ZeroDay);
}

#[test]
fn each_launch_has_a_new_seed_unless_one_is_given() {
    let Some(desk) = Desk::with_display() else { return };
    let first_world = |arguments: &str| {
        fs::remove_file(desk.path("game.replay")).ok();
        desk.wait_for_pixel("the last window to go", [2, 2], Color::BLACK);
        let _game = desk.launch(&format!("--record game.replay {arguments}"))?;
        let mut replay = desk.wait_for_replay("the recording", |_| true);
        replay.seek(0);
        Some(replay.sim().world().clone())
    };
    let Some(seeded) = first_world("--seed 7 --players 2") else { return };
    assert_eq!(seeded, tanks::internals::World::new(7, 2));
    assert_ne!(first_world(""), first_world(""));
}

#[test]
fn a_recording_that_could_not_be_written_fails_the_command() {
    let Some(desk) = Desk::with_display() else { return };
    let Some(game) = desk.launch("--record /dev/full") else { return };
    let accent = View::new(&Tanks::new(Edition::Reboot)).palette().accent;
    desk.move_in_menu("Escape", &[0], TITLE_ROWS, accent);
    desk.move_in_menu("Up", &[TITLE_ROWS - 1], TITLE_ROWS, accent);
    desk.xdotool("key Return");
    assert_eq!(desk.wait_for_exit(game), Some(1));
    assert!(
        desk.log().contains("error: the recording is not whole: cannot write /dev/full"),
        "{}",
        desk.log()
    );
}

#[test]
fn the_settings_file_is_written_once_and_never_again() {
    let desk = Desk::without_display();
    let file = desk.path("config/tanks/settings.toml");
    assert!(desk.tanks("run --steps 1 --record game.replay").status.success());
    let error_of = |arguments| {
        let output = desk.tanks(arguments);
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(error_of("watch game.replay").contains("`tanks render` makes a GIF"));
    assert_eq!(fs::read_to_string(&file).unwrap(), tanks::internals::Settings::DEFAULT_FILE);

    let (replay, edited) = (fs::read(desk.path("game.replay")).unwrap(), "# mine\nvolume = 500\n");
    fs::write(&file, edited).unwrap();
    let expected =
        format!("error: {}, line 2: volume is a whole number from 0 to 100, not 500\n", file.display());
    assert_eq!(error_of("--record game.replay"), expected);
    assert!(
        error_of("--settings nowhere.toml").starts_with("error: cannot read the settings in nowhere.toml")
    );
    assert!(error_of("watch").contains("there is no last replay yet"));
    assert_eq!(fs::read_to_string(&file).unwrap(), edited);
    assert_eq!(fs::read(desk.path("game.replay")).unwrap(), replay);
}

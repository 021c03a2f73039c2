use std::fs;

use tanks::internals::{Edition, Screen};
use tempfile::tempdir;
use tickwright::{Event, GamepadButton, Key, Rate, Timestep};

use crate::rig::{Rig, playback};

#[test]
fn one_player_drives_and_fires_with_either_set_of_keys_and_hears_it() {
    for (up, fire) in [(Key::W, Key::Space), (Key::Up, Key::Enter)] {
        let folder = tempdir().unwrap();
        let mut game = Rig::open(folder.path()).started();
        let [x, y] = game.tank(0);
        game.hold(up, 24);
        assert_eq!(game.tank(0), [x, y - 20]);
        game.keys(&[fire]);
        assert_eq!(game.shots(), 1);
        assert_eq!(game.sounds().map(|(_, volume)| volume).collect::<Vec<_>>(), [0.8]);
    }
}

#[test]
fn the_title_chooses_zero_day_for_two_and_each_has_keys_and_a_pad() {
    let folder = tempdir().unwrap();
    let mut game = Rig::open(folder.path());
    game.keys(&[Key::Right, Key::Down]);
    let mut game = game.started();
    assert_eq!((game.edition(), game.world().player_count()), (Edition::ZeroDay, 2));

    let start = [0, 1].map(|player| game.tank(player)[1]);
    let driven = |game: &Rig<_>| [0, 1].map(|player| start[player] - game.tank(player)[1]);
    game.hold(Key::W, 6);
    assert_eq!(driven(&game), [5, 0]);
    game.hold(Key::Up, 6);
    assert_eq!(driven(&game), [5, 5]);
    game.handle(Event::Gamepad(1, GamepadButton::Down, true));
    game.frames(6);
    assert_eq!(driven(&game), [5, 0]);
}

#[test]
fn a_third_player_has_a_pad_and_none_of_the_keys() {
    let folder = tempdir().unwrap();
    let mut game = Rig::with(folder.path(), |options| options.players = 3).started();
    game.keys(&[Key::Enter]);
    assert_eq!(game.shots(), 1);
    game.send(&[Event::Gamepad(2, GamepadButton::South, true)]);
    assert_eq!(game.shots(), 2);
}

#[test]
fn taps_alone_choose_a_game_and_start_it() {
    let folder = tempdir().unwrap();
    let mut game = Rig::open(folder.path());
    for at in [[50.0, 205.0], [150.0, 205.0], [280.0, 205.0]] {
        game.click(at);
    }
    assert_eq!(game.world().screen(), Screen::Title);
    game.click([160.0, 100.0]);
    game.wait_for(Screen::Play);
    assert_eq!((game.edition(), game.world().player_count()), (Edition::ZeroDay, 2));
}

#[test]
fn a_chosen_time_step_outlasts_a_change_of_game() {
    let fixed = Timestep::fixed(Rate::HZ_60);
    for (chosen, used) in [(None, fixed), (Some(Timestep::CAPPED), Timestep::CAPPED)] {
        let folder = tempdir().unwrap();
        let mut game = Rig::with(folder.path(), |options| options.timestep = chosen);
        game.keys(&[Key::Left]);
        game.started().close();
        assert_eq!(playback(&fs::read(folder.path().join("last.replay")).unwrap()).file().timestep(), used);
    }
}

#[test]
fn a_quick_save_comes_back_in_another_launch_with_its_players() {
    let folder = tempdir().unwrap();
    let mut game = Rig::with(folder.path(), |options| options.players = 2).started();
    game.hold(Key::W, 30);
    game.keys(&[Key::Escape, Key::F5]);
    assert_eq!(game.notices(), ["SAVED"]);
    let (tanks, seconds) = ([game.tank(0), game.tank(1)], game.seconds());
    game.close();

    let mut game = Rig::open(folder.path());
    game.keys(&[Key::F9]);
    assert_eq!(game.notices(), ["LOADED"]);
    assert!((game.seconds() - seconds - 1.0 / 60.0).abs() < 1e-5);
    game.hold(Key::Up, 6);
    assert_eq!([game.tank(0), game.tank(1)], [tanks[0], [tanks[1][0], tanks[1][1] - 5]]);
}

#[test]
fn a_missing_or_damaged_save_is_a_notice_and_the_game_goes_on() {
    let folder = tempdir().unwrap();
    let mut game = Rig::open(folder.path());
    game.keys(&[Key::F5]);
    assert_eq!(game.notices(), ["NO GAME TO SAVE"]);
    let mut game = game.started();
    game.keys(&[Key::F9]);
    assert_eq!(game.notices(), ["NO SAVE YET"]);

    fs::write(folder.path().join("reboot-quick.save"), "hello").unwrap();
    game.keys(&[Key::F9]);
    assert_eq!(
        game.notices()[1],
        "cannot load reboot-quick.save: the file is not a tickwright save or replay"
    );
    assert_eq!(game.world().screen(), Screen::Play);
}

#[test]
fn a_lost_run_cannot_be_saved_over_a_good_one() {
    let folder = tempdir().unwrap();
    let mut game = Rig::open(folder.path()).started();
    game.keys(&[Key::F5]);
    for screen in [Screen::Lost, Screen::GameOver] {
        game.wait_for(screen);
        game.keys(&[Key::F5]);
        assert_eq!(game.notices(), ["NO GAME TO SAVE"]);
    }
    game.keys(&[Key::F9]);
    assert_eq!(game.world().screen(), Screen::Play);
}

#[test]
fn rewinding_gathers_speed_stops_at_the_runs_start_and_hears_no_taps() {
    let folder = tempdir().unwrap();
    let mut game = Rig::open(folder.path()).started();
    let start = game.tank(0);
    game.hold(Key::W, 24);
    game.frames(276);
    let seconds = game.seconds();

    game.handle(Event::Key(Key::R, true));
    game.frames(59);
    game.keys(&[Key::Space]);
    assert!((seconds - game.seconds() - 2.48).abs() < 0.02, "{}", seconds - game.seconds());
    game.send(&[Event::Key(Key::R, false)]);
    assert_eq!(game.sounds().count(), 0);

    game.hold(Key::R, 600);
    assert_eq!((game.world().screen(), game.tank(0)), (Screen::Card, start));
}

#[test]
fn a_game_that_was_closed_or_left_can_be_continued_until_it_ends() {
    let folder = tempdir().unwrap();
    let mut game = Rig::open(folder.path()).started();
    game.hold(Key::W, 24);
    let world = game.world().clone();
    game.close();

    let mut game = Rig::open(folder.path());
    assert_eq!(game.notices(), ["CONTINUE YOUR LAST GAME FROM THE MENU"]);
    game.keys(&[Key::Escape]);
    game.choose("CONTINUE");
    assert_eq!(*game.world(), world);
    game.keys(&[Key::Escape]);
    game.choose("QUIT TO TITLE");
    assert_eq!(game.world().screen(), Screen::Title);
    game.keys(&[Key::Escape]);
    game.choose("CONTINUE");
    assert_eq!(*game.world(), world);

    game.wait_for(Screen::GameOver);
    game.close();
    assert_eq!(Rig::open(folder.path()).notices(), [""; 0]);
}

#[test]
fn mashing_fire_at_a_game_over_stops_at_the_title_for_half_a_second() {
    let folder = tempdir().unwrap();
    let mut game = Rig::open(folder.path()).started();
    game.wait_for(Screen::GameOver);
    let mut frames_on_title = 0;
    for _ in 0..200 {
        game.keys(&[Key::Space]);
        frames_on_title += u32::from(game.world().screen() == Screen::Title);
    }
    assert_eq!((frames_on_title, game.world().screen()), (30, Screen::Card));
}

#[test]
fn with_nowhere_to_store_anything_the_game_says_so_and_plays() {
    let folder = tempdir().unwrap();
    let not_a_folder = folder.path().join("file");
    fs::write(&not_a_folder, "").unwrap();
    let mut game = Rig::open(&not_a_folder).started();
    assert!(game.notices().iter().any(|notice| notice.starts_with("this game's replay will not be kept")));
    game.keys(&[Key::F5]);
    assert!(game.notices().last().unwrap().starts_with("the game was not saved"), "{:?}", game.notices());
    playback(&game.closed_replay().bytes).verify().unwrap();
}

#[test]
fn fire_on_the_title_asks_before_it_replaces_an_unfinished_run_whose_replay_goes_on_from_its_start() {
    let folder = tempdir().unwrap();
    let mut game = Rig::open(folder.path()).started();
    game.hold(Key::W, 24);
    let world = game.world().clone();
    game.close();
    Rig::with(folder.path(), |options| options.edition = Edition::ZeroDay).started().close();

    let resumed = Rig::with(folder.path(), |options| options.resumes = true);
    assert!(resumed.is_paused() && *resumed.world() == world);
    let mut game = Rig::open(folder.path());
    game.keys(&[Key::Space]);
    game.instantly(Key::Space);
    assert_eq!(*game.world(), world);
    game.hold(Key::D, 100);
    let world = game.world().clone();
    game.close();

    let mut replay = playback(&fs::read(folder.path().join("last.replay")).unwrap());
    assert_eq!(replay.sim().world().screen(), Screen::Card);
    replay.verify().unwrap();
    assert_eq!((replay.sim().world(), replay.file().end()), (&world, 244));
}

#[test]
fn tapping_through_a_game_over_leaves_its_replay_until_the_next_run_is_really_played() {
    let folder = tempdir().unwrap();
    let mut game = Rig::open(folder.path()).started();
    game.wait_for(Screen::GameOver);
    let last_screen = || {
        let mut replay = playback(&fs::read(folder.path().join("last.replay")).unwrap());
        replay.seek(u64::MAX);
        replay.sim().world().screen()
    };
    game.keys(&[Key::Space; 400]);
    game.keys(&[Key::Escape]);
    assert_eq!((game.world().screen(), last_screen()), (Screen::Play, Screen::GameOver));
    game.keys(&[Key::Escape]);
    game.frames(600);
    assert_eq!(last_screen(), Screen::Play);
}

#[test]
fn a_touch_screen_is_not_offered_two_players() {
    let folder = tempdir().unwrap();
    let mut game = Rig::open(folder.path());
    game.touch(1);
    game.click([150.0, 205.0]);
    assert_eq!(game.world().player_count(), 1);
}

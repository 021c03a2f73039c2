//! A run through closed windows, other windows, crashes and quick loads.

use std::fs;

use tanks::internals::{Arcade, Screen};
use tempfile::tempdir;
use tickwright::{Event, Key};

use crate::rig::{Rig, playback, save_a_scoring_run};

fn continued(mut game: Rig<Arcade>) -> Rig<Arcade> {
    game.keys(&[Key::Escape]);
    game.choose("CONTINUE");
    assert_eq!(game.notices().last(), Some(&"LOADED"));
    game
}

#[test]
fn a_run_that_is_continued_with_other_keys_plays_back_whole() {
    let folder = tempdir().unwrap();
    let mut world = None;
    for keys in [[Key::W, Key::A, Key::W], [Key::D, Key::Space, Key::D], [Key::Space, Key::S, Key::Space]] {
        let game = Rig::open(folder.path());
        let mut game = if world.is_some() { continued(game) } else { game.started() };
        for key in keys.repeat(2) {
            game.hold(key, 15);
            game.frames(5);
        }
        world = Some(game.world().clone());
        game.close();
    }
    let mut replay = playback(&fs::read(folder.path().join("last.replay")).unwrap());
    assert_eq!(replay.sim().world().screen(), Screen::Card);
    replay.verify().unwrap();
    assert_eq!(Some(replay.sim().world()), world.as_ref());
}

#[test]
fn a_paused_window_goes_on_from_where_another_has_taken_the_run_with_its_replay() {
    let folder = tempdir().unwrap();
    let mut old = Rig::open(folder.path()).started();
    old.send(&[Event::FocusLost]);
    let mut new = continued(Rig::open(folder.path()));
    new.hold(Key::W, 100);
    let world = new.world().clone();
    new.close();

    old.frames(30 * 60);
    assert_eq!(*continued(Rig::open(folder.path())).world(), world);
    old.instantly(Key::Escape);
    assert_eq!((old.world(), old.notices()), (&world, vec!["CONTINUED FROM ANOTHER WINDOW"]));
    old.hold(Key::D, 30);
    let world = old.world().clone();
    old.close();
    let mut replay = playback(&fs::read(folder.path().join("last.replay")).unwrap());
    replay.verify().unwrap();
    assert_eq!((replay.sim().world(), replay.file().end()), (&world, 250));
}

#[test]
fn a_game_over_in_an_old_window_leaves_a_newer_run() {
    let folder = tempdir().unwrap();
    let mut old = Rig::open(folder.path()).started();
    let new = Rig::with(folder.path(), |options| options.seed = 2).started();
    let world = new.world().clone();
    new.close();
    old.wait_for(Screen::GameOver);
    old.close();
    assert_eq!(*continued(Rig::open(folder.path())).world(), world);
}

#[test]
fn a_quick_load_on_the_title_asks_before_it_replaces_a_further_run() {
    let folder = tempdir().unwrap();
    let mut game = Rig::open(folder.path()).started();
    game.keys(&[Key::F5]);
    let start = game.tank(0);
    game.hold(Key::W, 60);
    let further = game.world().clone();
    game.close();

    let mut game = Rig::open(folder.path());
    game.keys(&[Key::F9, Key::F9, Key::Enter]);
    assert_eq!(game.world().screen(), Screen::Title);
    game.close();
    assert_eq!(*continued(Rig::open(folder.path())).world(), further);

    let mut game = Rig::open(folder.path());
    game.keys(&[Key::F9, Key::Down, Key::Enter]);
    assert_eq!((game.world().screen(), game.tank(0), game.is_paused()), (Screen::Play, start, false));
}

#[test]
fn so_does_one_of_another_run_in_mid_game() {
    let folder = tempdir().unwrap();
    let score = save_a_scoring_run(folder.path(), 9);
    let mut game = Rig::open(folder.path()).started();
    game.keys(&[Key::F9]);
    assert!(game.is_paused() && game.world().score() == 0);
    game.keys(&[Key::Down, Key::Enter]);
    assert_eq!(game.world().score(), score);
}

#[test]
fn a_refused_save_is_told_of_and_outlasts_a_whole_run() {
    let folder = tempdir().unwrap();
    let save = folder.path().join("reboot-auto.save");
    fs::write(&save, "from a later build").unwrap();
    let game = Rig::open(folder.path());
    assert!(game.notices()[0].starts_with("cannot load reboot-auto.save"), "{:?}", game.notices());
    game.started().close();
    continued(Rig::open(folder.path())).wait_for(Screen::GameOver);
    assert_eq!(fs::read(save).unwrap(), b"from a later build");
}

#[test]
fn the_replay_of_a_killed_game_outlasts_the_next_run() {
    let folder = tempdir().unwrap();
    std::mem::forget(Rig::open(folder.path()).started());
    let killed = fs::read(folder.path().join("last.replay")).unwrap();
    Rig::open(folder.path()).started().close();
    assert!(fs::read(folder.path().join("crash.replay")).unwrap() == killed);
}

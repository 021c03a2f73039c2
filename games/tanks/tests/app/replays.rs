use std::fs;
use std::io::{self, Write};

use tanks::internals::{Edition, Screen};
use tempfile::tempdir;
use tickwright::file::MemoryFile;
use tickwright::{ErrorKind, Event, Key};

use crate::rig::{Rig, playback};

#[test]
fn the_last_replay_grows_as_play_goes_and_is_whole_in_a_pause_and_at_the_end() {
    let folder = tempdir().unwrap();
    let last = || playback(&fs::read(folder.path().join("last.replay")).unwrap());
    let mut game = Rig::open(folder.path()).started();
    game.hold(Key::W, 100);
    assert_eq!(last().verify().unwrap_err().kind(), ErrorKind::CutShort);
    assert!((160..=220).contains(&last().file().end()), "{}", last().file().end());

    game.send(&[Event::FocusLost]);
    last().verify().unwrap();
    assert_eq!(last().file().end(), 220);

    game.instantly(Key::Escape);
    game.keys(&[Key::F5]);
    game.hold(Key::Space, 100);
    game.keys(&[Key::F9]);
    game.hold(Key::R, 20);
    game.hold(Key::D, 100);
    let world = game.world().clone();
    game.close();
    let mut replay = last();
    replay.verify().unwrap();
    assert_eq!((replay.sim().world(), replay.file().end()), (&world, 422));
}

#[test]
fn a_replay_holds_one_run_up_to_its_game_over_and_only_a_new_run_replaces_it() {
    let folder = tempdir().unwrap();
    let last = || fs::read(folder.path().join("last.replay")).unwrap();
    let mut game = Rig::open(folder.path()).started();
    game.wait_for(Screen::GameOver);
    game.frames(120);
    game.keys(&[Key::Space]);
    let first = last();
    let mut replay = playback(&first);
    assert_eq!(replay.sim().world().screen(), Screen::Card);
    replay.verify().unwrap();
    assert_eq!(replay.sim().world().screen(), Screen::GameOver);
    game.frames(120);
    game.close();

    let mut game = Rig::with(folder.path(), |options| options.record = Some(Box::new(MemoryFile::new())));
    game.frames(120);
    game.keys(&[Key::Down, Key::Escape]);
    game.send(&[Event::FocusLost]);
    let offered = game.closed_replay();
    assert!(last() == first && offered.bytes == first);
    assert_eq!(offered.name, "reboot.replay");

    Rig::open(folder.path()).started().close();
    assert_eq!(playback(&last()).file().end(), 120);
}

#[test]
fn a_recording_holds_every_run_from_the_first_frame_and_so_only_one_game() {
    let (folder, file) = (tempdir().unwrap(), MemoryFile::new());
    let mut game = Rig::with(folder.path(), |options| options.record = Some(Box::new(file.clone())));
    game.keys(&[Key::Right]);
    assert_eq!((game.edition(), game.notices().len()), (Edition::Reboot, 1));
    let mut game = game.started();
    game.keys(&[Key::Escape, Key::Up, Key::Up, Key::Enter, Key::Down]);
    game.frames(30);
    let game = game.started();
    let world = game.world().clone();
    game.close();

    let mut replay = playback(&file.bytes());
    assert_eq!((replay.sim().steps(), replay.file().players()), (0, 1));
    replay.verify().unwrap();
    assert_eq!((replay.sim().world(), world.player_count()), (&world, 2));

    let mut last_run = playback(&fs::read(folder.path().join("last.replay")).unwrap());
    last_run.verify().unwrap();
    assert_eq!((last_run.sim().world(), last_run.file().players()), (&world, 2));
}

#[test]
fn a_recording_that_fails_is_a_notice_and_costs_neither_the_game_nor_the_last_replay() {
    struct Full;
    impl Write for Full {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            Err(io::Error::other("the disk is full"))
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let folder = tempdir().unwrap();
    let game = Rig::with(folder.path(), |options| options.record = Some(Box::new(Full)));
    assert_eq!(game.notices(), ["the recording stopped: the disk is full"]);
    game.started().close();
    playback(&fs::read(folder.path().join("last.replay")).unwrap()).verify().unwrap();
}

#[test]
fn the_run_under_way_can_be_watched_to_this_very_moment_and_then_resumed() {
    let folder = tempdir().unwrap();
    let mut game = Rig::open(folder.path());
    game.keys(&[Key::Escape, Key::Down, Key::Down, Key::Enter]);
    assert_eq!(game.notices(), ["NO REPLAY YET: PLAY A GAME FIRST"]);
    game.keys(&[Key::Escape]);

    let mut game = game.started();
    game.hold(Key::W, 20);
    let world = game.world().clone();
    game.keys(&[Key::Escape, Key::Down, Key::Down, Key::Down, Key::Enter, Key::End, Key::F9]);
    assert!(game.playback().file().fault().is_none());
    assert_eq!((game.world(), game.host().size()), (&world, [320.0, 260.0]));

    game.keys(&[Key::Space, Key::Escape]);
    assert_eq!((game.world(), game.host().size(), game.is_paused()), (&world, [320.0, 224.0], true));
    assert_eq!(game.notices(), [""; 0]);
    game.keys(&[Key::Escape]);
    game.frames(5);
    assert_eq!(game.shots(), 0);
}

#[test]
fn an_opened_file_pauses_the_game_and_plays_whichever_game_it_is_of() {
    let folder = tempdir().unwrap();
    let other = Rig::with(folder.path(), |options| options.edition = Edition::ZeroDay).started();
    let replay = other.closed_replay();
    let mut game = Rig::open(folder.path()).started();
    game.keys(&[Key::F5]);

    game.open_file("my.save", fs::read(folder.path().join("reboot-quick.save")).unwrap());
    game.frames(1);
    assert_eq!(game.notices()[1], "cannot watch my.save: the file is a save, not a replay");
    game.open_file(replay.name, replay.bytes);
    game.frames(1);
    assert_eq!(game.playback().file().game(), "zero-day");
    game.keys(&[Key::Escape]);
    assert!(game.is_paused() && game.app().runner().playback().is_none());
}

#[test]
fn two_windows_leave_a_last_replay_that_one_of_them_played() {
    let folder = tempdir().unwrap();
    let mut games = [1, 2].map(|seed| Rig::with(folder.path(), |options| options.seed = seed).started());
    for turn in 0..6 {
        let game = &mut games[turn % 2];
        game.hold(Key::W, 130);
        let mut last = playback(&fs::read(folder.path().join("last.replay")).unwrap());
        assert_eq!(last.verify().unwrap_err().kind(), ErrorKind::CutShort);
        assert!(last.file().end() > 130 * (turn as u64 / 2 + 1));
    }
}

#[test]
fn a_killed_game_has_a_save_from_its_last_half_minute() {
    let folder = tempdir().unwrap();
    let mut game = Rig::open(folder.path()).started();
    game.frames(19 * 60);
    assert_ne!(game.world().screen(), Screen::GameOver);
    let save = tickwright::file::GameFile::open(folder.path().join("reboot-auto.save")).unwrap();
    assert!(save.step_at(0) >= 19 * 60, "{}", save.step_at(0));
}

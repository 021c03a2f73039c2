use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tanks::internals::Screen;
use tempfile::tempdir;
use tickwright::Key;

use crate::rig::{Rig, save_a_scoring_run};

const FILE: &str = "reboot-scores.json";

fn table(folder: &Path) -> Value {
    serde_json::from_slice(&fs::read(folder.join(FILE)).unwrap()).unwrap()
}

fn scores(folder: &Path) -> Vec<u32> {
    table(folder)["scores"]
        .as_array()
        .unwrap()
        .iter()
        .map(|line| line["score"].as_u64().unwrap() as u32)
        .collect()
}

/// Launches the game, loads the quick save and idles to its game over.
fn lose_the_saved_run(folder: &Path) -> Rig<tanks::internals::Arcade> {
    let mut game = Rig::open(folder);
    game.keys(&[Key::F9]);
    game.wait_for(Screen::GameOver);
    game
}

#[test]
fn a_run_is_entered_once_however_often_it_ends_and_another_run_is_entered_too() {
    let folder = tempdir().unwrap();
    save_a_scoring_run(folder.path(), 1);
    let mut game = lose_the_saved_run(folder.path());
    let score = game.world().score();
    assert_eq!(scores(folder.path()), [score]);

    game.frames(3600);
    game.hold(Key::R, 90);
    assert_eq!(game.world().screen(), Screen::Play);
    game.wait_for(Screen::GameOver);
    game.close();
    lose_the_saved_run(folder.path());
    assert_eq!(scores(folder.path()), [score]);

    save_a_scoring_run(folder.path(), 2);
    lose_the_saved_run(folder.path());
    assert_eq!(scores(folder.path()).len(), 2);
    assert!(!folder.path().join("zero-day-scores.json").exists());
}

#[test]
fn a_run_that_is_quit_is_entered_and_keeps_its_best() {
    let folder = tempdir().unwrap();
    let score = save_a_scoring_run(folder.path(), 1);
    let load_and_quit = || {
        let mut game = Rig::open(folder.path());
        game.keys(&[Key::F9]);
        if game.is_paused() {
            game.keys(&[Key::Down, Key::Enter]);
        }
        game.close();
        scores(folder.path())
    };
    assert_eq!(load_and_quit(), [score]);
    for (earlier, kept) in [(score - 100, score), (score + 100, score + 100)] {
        let mut edited = table(folder.path());
        edited["scores"][0]["score"] = earlier.into();
        fs::write(folder.path().join(FILE), edited.to_string()).unwrap();
        assert_eq!(load_and_quit(), [kept]);
    }
}

#[test]
fn the_table_keeps_the_best_five_and_what_a_later_version_added() {
    let folder = tempdir().unwrap();
    let lines =
        [90_000, 80_000, 70_000, 200, 100].map(|score| json!({ "score": score, "stage": 1, "name": "AAA" }));
    fs::write(folder.path().join(FILE), json!({ "scores": lines, "season": 2 }).to_string()).unwrap();
    save_a_scoring_run(folder.path(), 1);
    let score = lose_the_saved_run(folder.path()).world().score();
    assert_eq!(scores(folder.path()), [90_000, 80_000, 70_000, score, 200]);
    assert_eq!(
        (&table(folder.path())["season"], &table(folder.path())["scores"][0]["name"]),
        (&json!(2), &json!("AAA"))
    );
}

#[test]
fn each_damaged_table_is_set_aside_with_a_notice() {
    let folder = tempdir().unwrap();
    let damages = ["{\"scores\": [{\"score\": 12", "", "{}", &"[".repeat(100_000)];
    for (damage, number) in damages.into_iter().zip(1..) {
        fs::write(folder.path().join(FILE), damage).unwrap();
        let (game, aside) = (Rig::open(folder.path()), format!("{FILE}.damaged-{number}"));
        assert!(game.notices()[0].ends_with(&format!("it is kept as {aside}")), "{:?}", game.notices());
        assert_eq!(fs::read_to_string(folder.path().join(aside)).unwrap(), damage);
    }
    save_a_scoring_run(folder.path(), 1);
    let score = lose_the_saved_run(folder.path()).world().score();
    assert_eq!(scores(folder.path()), [score]);
}

#[test]
fn the_first_format_of_scores_and_choices_opens_and_is_still_what_is_written() {
    let (folder, fixtures) = (tempdir().unwrap(), Path::new("tests/fixtures/stored-v1"));
    let first_picture = || Rig::open(folder.path()).draw().render(1.0).unwrap().to_png();
    let without_scores = first_picture();
    for name in [FILE, "choices.json"] {
        fs::copy(fixtures.join(name), folder.path().join(name)).unwrap();
    }
    assert!(first_picture() != without_scores);

    save_a_scoring_run(folder.path(), 1);
    let game = lose_the_saved_run(folder.path());
    assert_eq!(game.host().volume(), 0.4);
    let (score, run) = (game.world().score(), format!("{:016x}", game.world().run_id()));
    let [best, worst] = [0, 1].map(|line| table(fixtures)["scores"][line].clone());
    assert_eq!(
        table(folder.path()),
        json!({ "scores": [best, { "score": score, "stage": 1, "run": run }, worst] })
    );
}

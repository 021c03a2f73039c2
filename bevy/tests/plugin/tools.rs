//! The explorer and the debugger.

use serde::{Deserialize, Serialize};

use super::*;

#[derive(Component, Clone, Serialize, Deserialize)]
struct Hero {
    gold: u32,
}

fn app(timeline: TimelinePlugin<bool>) -> App {
    let earn = |mut hero: Single<&mut Hero>, inputs: Res<Inputs<bool>>| {
        hero.gold += u32::from(*inputs.get(0) && !inputs.previous(0))
    };
    let mut app = bare_app();
    app.add_plugins(timeline).save_entities_with::<Hero>().add_systems(FixedUpdate, earn);
    app.world_mut().spawn(Hero { gold: 0 });
    app.frame(Duration::ZERO);
    app
}

fn gold(app: &mut App) -> Vec<u32> {
    app.all::<Hero>().into_iter().map(|(_, hero)| hero.gold).collect()
}

#[test]
fn the_explorer_finds_a_short_way_to_break_an_invariant() {
    let mut app = app(space_timeline());
    let is_poor =
        |moment: &bevy_tickwright::Moment| moment.components::<Hero>().all(|(_, hero)| hero.gold < 3);
    let finding = app.with(|it| {
        it.explorer(|dice, _, _| dice.chance(0.5))
            .invariant("gold is scarce", is_poor)
            .shrink_budget(6000)
            .run()
    });
    let finding = finding.unwrap();
    assert!((5..8).contains(&finding.step()) && gold(&mut app) == [0], "{finding}");
    app.with(|timeline| timeline.watch(GameFile::from_bytes(finding.replay())?)?.verify());
    assert_eq!(gold(&mut app), [3]);
}

#[test]
fn the_explorer_shrinks_a_panic_of_a_system_and_leaves_the_game_whole() {
    let spawn = |mut commands: Commands, hero: Single<&Hero>| {
        _ = (hero.gold == 2).then(|| commands.spawn(Hero { gold: 9 }))
    };
    let mut app = app(space_timeline());
    let overflow = |hero: Single<&Hero>| assert!(hero.gold < 2, "the purse bursts");
    app.add_systems(FixedPostUpdate, (spawn, overflow).chain_ignore_deferred());
    let finding = app
        .with(|timeline| timeline.explorer(|dice, _, _| dice.chance(0.5)).shrink_budget(6000).run())
        .unwrap();
    assert!(finding.step() == 3 && finding.to_string().contains("the purse bursts"), "{finding}");
    app.tap(KeyCode::Space);
    app.steps(3);
    assert_eq!(gold(&mut app), [1]);
}

/// Taps keys in the debugger, waits for its work, and returns all that it says.
fn debug(app: &mut App, keys: &[KeyCode]) -> String {
    let text = |app: &mut App| {
        let mut all = app.world_mut().query::<&Text>();
        all.iter(app.world()).map(|text| text.0.clone()).collect::<Vec<_>>().join("\n")
    };
    for &key in keys {
        app.tap(key);
        app.frame(Duration::ZERO);
        while text(app).contains("seeking") {
            app.frame(Duration::ZERO);
        }
    }
    text(app)
}

#[test]
fn the_debugger_finds_when_a_field_has_changed_and_plays_on_from_there() {
    use KeyCode::*;
    let mut played = app(space_timeline().with_debugger());
    let file = played.record();
    for _ in 0..3 {
        played.steps(19);
        played.tap(Space);
        played.steps(1);
    }
    played.steps(10);
    assert!(debug(&mut played, &[F2]).contains("Step 70 of 70, paused"));
    played.steps(5);
    let shown = debug(
        &mut played,
        &[ArrowDown, ArrowDown, ArrowRight, ArrowDown, ArrowRight, ArrowDown, ArrowRight, ArrowDown],
    );
    assert!(shown.contains("Step 70 of 70") && shown.contains("gold  3"), "{shown}");
    let shown = debug(&mut played, &[KeyC, KeyC, Comma]);
    assert!(shown.contains("components.Hero[1].gold last changed in step 40."), "{shown}");
    assert_eq!((played.step_number(), gold(&mut played)), (39, vec![1]));

    assert_eq!(debug(&mut played, &[Escape]), "");
    assert_eq!((played.step_number(), gold(&mut played)), (70, vec![3]));
    debug(&mut played, &[F2, Home, Space]);
    while played.step_number() < 25 {
        played.steps(1);
    }
    debug(&mut played, &[F2]);
    played.steps(30);
    assert_eq!(gold(&mut played), [1]);
    played.assert_verifies(&file, app(space_timeline()));
}

/// Its purse bursts at the third coin.
fn bursting(timeline: TimelinePlugin<bool>) -> App {
    let mut app = app(timeline);
    app.add_systems(FixedPostUpdate, |hero: Single<&Hero>| assert!(hero.gold < 3, "the purse bursts"));
    app
}

fn earn(app: &mut App, coins: u32) {
    for _ in 0..coins {
        app.steps(30);
        app.tap(KeyCode::Space);
        app.steps(2);
    }
}

#[test]
fn a_panic_becomes_a_report_a_shrunk_replay_and_a_test_that_passes_once_it_is_fixed() {
    let folder = tempfile::tempdir().unwrap();
    let reporting = || bursting(space_timeline().with_reports(folder.path(), "0.3.0"));
    std::panic::catch_unwind(|| earn(&mut reporting(), 3)).unwrap_err();

    let mut next = reporting();
    let told = loop {
        if let Some(told) = next.messages::<bevy_tickwright::BugReport>().pop() {
            break told;
        }
        next.frame(Duration::ZERO);
    };
    assert_eq!((&*told.report.version, told.report.reproduces), ("0.3.0", Some(true)));
    earn(&mut next, 1);
    assert_eq!(gold(&mut next), [1]);

    let file = GameFile::open(&told.path).unwrap();
    let mut author = bursting(space_timeline().with_debugger());
    author.add_message::<FileDragAndDrop>();
    author
        .world_mut()
        .write_message(FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf: told.path });
    let shown = debug(&mut author, &[KeyCode::End]);
    assert!(shown.contains("Step 94 of 94") && shown.contains("Step 95 panics: the purse bursts"), "{shown}");
    debug(&mut author, &[KeyCode::Escape]);

    let finding =
        author.with(|it| it.explorer(|dice, _, _| dice.chance(0.5)).shrink_budget(30_000).shrink(&file));
    assert!(finding.step() < 10, "{finding}");
    let failure = author.with(|timeline| Ok(timeline.check_replays(folder.path()))).unwrap_err();
    assert!(failure.to_string().contains("step 95 panics: the purse bursts"), "{failure}");
    app(space_timeline()).with(|timeline| timeline.check_replays(folder.path()));
}

#[test]
fn the_key_keeps_a_report_that_verifies() {
    let folder = tempfile::tempdir().unwrap();
    let mut played = app(space_timeline().with_reports(folder.path(), ""));
    earn(&mut played, 2);
    played.tap(KeyCode::F4);
    played.steps(1);
    let mut author = app(space_timeline());
    author.with(|timeline| timeline.watch(GameFile::open(folder.path().join("report.replay"))?)?.verify());
    assert_eq!(gold(&mut author), [2]);
}

#[test]
fn a_server_judges_an_honest_run_an_edited_one_and_one_that_panics() {
    let run = |coins, gift| {
        let mut player = app(space_timeline());
        let file = player.record();
        earn(&mut player, coins);
        if gift > 0 {
            player.world_mut().query::<&mut Hero>().single_mut(player.world_mut()).unwrap().gold += gift;
        }
        player.steps(1);
        player.with(|timeline| timeline.runner().stop_recording());
        file.bytes()
    };
    let mut server = bursting(space_timeline());
    let mut judge = |replay: &[u8]| {
        let judged = server.with(|timeline| Ok(timeline.judge(replay, 1000)));
        judged
            .map(|moment| moment.components::<Hero>().map(|(_, hero)| hero.gold).sum::<u32>())
            .map_err(|it| it.to_string())
    };
    assert_eq!(judge(&run(3, 0)), Err("the game panics in step 95: the purse bursts".into()));
    assert_eq!(judge(&run(1, 1)), Err("the game was loaded or changed after step 32".into()));
    assert_eq!(judge(&run(2, 0)), Ok(2));
}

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

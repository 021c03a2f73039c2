//! Games whose steps go through their states, and whose transitions need the world that they left or enter.

use serde::{Deserialize, Serialize};

use super::*;

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Hero(u32);

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Phase {
    #[default]
    Title,
    Playing,
    Over,
}

#[derive(Resource, Clone, Serialize, Deserialize)]
struct Round(u32);

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
struct Level(u32);

/// Step 3 starts the game, and step 9 ends it.
fn app(game: impl Fn(&mut App) -> &mut App) -> App {
    let script = |game_loop: Res<GameLoop>, mut next: ResMut<NextState<Phase>>| match game_loop.step() {
        3 => next.set(Phase::Playing),
        9 => next.set(Phase::Over),
        _ => {}
    };
    let mut app = timeline_app();
    app.init_state::<Phase>().save_state::<Phase>().save_entities_with::<Hero>();
    game(app.add_systems(FixedLast, script)).frame(Duration::ZERO);
    app
}

fn names(app: &mut App) -> Vec<String> {
    let mut all: Vec<_> = app.world_mut().query::<&Name>().iter(app.world()).map(Name::to_string).collect();
    all.sort();
    all
}

/// Nothing is ever cleared away, apart from the round.
fn untidy(app: &mut App) -> &mut App {
    let start = |mut commands: Commands| {
        commands.insert_resource(Round(1));
        commands.spawn(Name::new("score"));
        commands.spawn((Hero(0), Name::new("hero")));
    };
    let finish = |mut commands: Commands, hero: Single<&Hero>| {
        commands.spawn(Name::new(format!("over with {}", hero.0)));
        commands.spawn(AudioPlayer::new(default()));
    };
    app.save_resource::<Round>()
        .add_systems(OnEnter(Phase::Playing), start)
        .add_systems(OnExit(Phase::Playing), |mut commands: Commands, _: Res<Round>| {
            commands.remove_resource::<Round>()
        })
        .add_systems(OnEnter(Phase::Over), finish)
        .add_systems(
            FixedUpdate,
            (|mut hero: Single<&mut Hero>| hero.0 += 1).run_if(in_state(Phase::Playing)),
        )
}

#[test]
fn a_rewind_through_states_leaves_the_view_of_each_and_plays_no_jingle_again() {
    let mut played = app(untidy);
    let file = played.record();
    played.steps(12);
    for (step, view) in [
        (10, &["hero", "over with 6", "score"][..]),
        (7, &["hero", "score"]),
        (1, &[]),
        (5, &["hero", "score"]),
    ] {
        played.with(|timeline| timeline.runner().seek(step));
        assert_eq!(names(&mut played), view, "step {step}");
        assert!(played.count::<With<AudioPlayer>>() <= usize::from(step == 10));
    }
    played.steps(8);
    assert_eq!((names(&mut played).len(), played.count::<With<AudioPlayer>>()), (3, 1));
    played.assert_verifies(&file, app(untidy));
}

#[test]
fn a_new_game_that_loads_a_later_state_gets_what_an_earlier_one_has_built() {
    let (mut played, mut loaded) = (app(untidy), app(untidy));
    played.steps(12);
    loaded.load(&played.save());
    assert_eq!(names(&mut loaded), ["hero", "over with 6", "score"]);
    assert_eq!((loaded.checksum(), loaded.count::<With<AudioPlayer>>()), (played.checksum(), 0));
}

#[test]
fn a_load_builds_its_own_level_and_gives_each_entity_the_looks_of_its_turn() {
    // The level's number is saved. Where its things stand is not: that differs from run to run.
    let level = |number: u32, shift: u32| {
        let build = move |mut commands: Commands, level: Res<Level>| {
            commands.spawn((Name::new(format!("backdrop {}", level.0)), DespawnOnExit(Phase::Playing)));
            for turn in 0..3 {
                commands.spawn((
                    Hero(shift + turn),
                    Name::new(format!("look {turn}")),
                    DespawnOnExit(Phase::Playing),
                ));
            }
        };
        let mut app = app(|app| {
            app.insert_resource(Level(number))
                .save_resource::<Level>()
                .add_systems(OnEnter(Phase::Playing), build)
        });
        app.steps(5);
        app
    };
    let (mut first, mut second) = (level(1, 10), level(2, 20));
    let collected = first.all::<Hero>()[0].0;
    first.world_mut().despawn(collected);
    second.load(&first.save());
    assert_eq!(names(&mut second), ["backdrop 1", "look 1", "look 2"]);
    let looks = second.all::<Name>().into_iter().map(|(_, name)| name.to_string());
    assert!(looks.eq(["look 1", "look 2"]) && second.all::<Hero>()[0].1 == Hero(11));
}

//! A game with a menu, a pause and two levels, all as `States`.

use serde::{Deserialize, Serialize};

use super::*;

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Screen {
    #[default]
    Menu,
    Playing,
    Over,
}

#[derive(SubStates, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[source(Screen = Screen::Playing)]
enum Pause {
    #[default]
    Off,
    On,
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Hero(u32);

#[derive(Component)]
struct MenuText;

/// What a new game's hero starts with. It is not saved.
#[derive(Resource, Default)]
struct Gift(u32);

#[derive(Component, Clone, Serialize, Deserialize)]
struct Wall(u32);

fn app() -> App {
    let mut app = unstarted_app();
    app.frame(Duration::ZERO);
    app
}

fn unstarted_app() -> App {
    let spawn_hero = |mut commands: Commands, gift: Res<Gift>| {
        commands.spawn((Hero(gift.0), DespawnOnExit(Screen::Playing), children![Camera2d]));
    };
    let walk = |mut hero: Single<&mut Hero>, mut next: ResMut<NextState<Screen>>| {
        hero.0 += 1;
        if hero.0 == 100 {
            next.set(Screen::Over);
        }
    };
    let mut app = timeline_app();
    app.init_state::<Screen>().add_sub_state::<Pause>().init_resource::<Gift>();
    app.add_systems(OnEnter(Screen::Menu), |mut commands: Commands| {
        _ = commands.spawn((MenuText, DespawnOnExit(Screen::Menu)))
    })
    .add_systems(OnEnter(Screen::Playing), spawn_hero)
    .add_systems(FixedUpdate, walk.run_if(in_state(Pause::Off)))
    .save_state::<Screen>()
    .save_state::<Pause>()
    .save_entities_with::<Hero>();
    app
}

fn request<S: bevy::state::state::FreelyMutableState>(app: &mut App, state: S) {
    app.world_mut().resource_mut::<NextState<S>>().set(state);
}

/// The screen, the heroes, and how many cameras and menus there are.
fn seen(app: &mut App) -> (Screen, Vec<u32>, usize, usize) {
    let heroes = app.all::<Hero>().into_iter().map(|(_, hero)| hero.0).collect();
    (
        **app.world().resource::<State<Screen>>(),
        heroes,
        app.count::<With<Camera2d>>(),
        app.count::<With<MenuText>>(),
    )
}

#[test]
fn continue_from_the_menu_gives_one_hero_with_its_camera() {
    let mut first = app();
    request(&mut first, Screen::Playing);
    first.steps(30);
    let save = first.save();
    // The button may request the state too, and a new game's hero may differ from the saved one.
    for (also_requests, gift) in [(false, 0), (true, 0), (true, 7)] {
        let mut app = app();
        app.insert_resource(Gift(gift));
        if also_requests {
            request(&mut app, Screen::Playing);
        }
        app.load(&save);
        app.steps(5);
        assert_eq!(seen(&mut app), (Screen::Playing, vec![35], 1, 0));
        request(&mut app, Screen::Menu);
        app.steps(1);
        assert_eq!(seen(&mut app), (Screen::Menu, vec![], 0, 1));
    }
}

#[test]
fn a_replay_with_a_menu_a_pause_and_a_steps_own_transition_verifies() {
    let mut played = app();
    let file = played.record();
    played.steps(5);
    request(&mut played, Screen::Playing);
    played.steps(20);
    request(&mut played, Pause::On);
    played.steps(20);
    let paused = played.save();
    request(&mut played, Pause::Off);
    // Several steps run in each frame, and none follows the last in the old state.
    (0..30).for_each(|_| played.frame(STEP * 3));
    assert_eq!(seen(&mut played), (Screen::Over, vec![], 0, 0));

    played.with(|timeline| timeline.runner().seek(124));
    assert_eq!(seen(&mut played), (Screen::Playing, vec![99], 1, 0));
    played.steps(1);
    assert_eq!(seen(&mut played).0, Screen::Over);
    played.load(&paused);
    played.steps(5);
    assert_eq!((seen(&mut played).1, **played.world().resource::<State<Pause>>()), (vec![20], Pause::On));
    played.assert_verifies(&file, app());
    assert_eq!(played.world().resource::<bevy_tickwright::Findings>().iter().count(), 0);
}

#[test]
fn a_frames_request_is_refused_in_a_replay() {
    let mut app = app();
    request(&mut app, Screen::Playing);
    app.steps(1);
    let file = app.record();
    app.steps(40);
    app.with(|timeline| timeline.runner().stop_recording());
    app.with(|timeline| timeline.watch(GameFile::from_bytes(&file.bytes())?).map(drop));
    let hero = app.all::<Hero>()[0].0;
    for _ in 0..10 {
        request(&mut app, Screen::Menu);
        app.steps(1);
    }
    assert_eq!(app.all::<Hero>(), [(hero, Hero(11))]);

    // Leaving the replay for the menu works in one frame.
    request(&mut app, Screen::Menu);
    app.with(|timeline| timeline.runner().stop_recording().map(|()| timeline.resume()));
    app.steps(1);
    assert_eq!(seen(&mut app), (Screen::Menu, vec![], 0, 1));
}

#[test]
fn a_load_of_another_level_in_the_same_state_builds_that_level() {
    #[derive(Resource, Clone, Default, Serialize, Deserialize)]
    struct Level(u32);
    let level = |number| {
        let mut app = unstarted_app();
        let build = |mut commands: Commands, level: Res<Level>| {
            for place in 0..2 {
                commands.spawn((
                    Wall(level.0 + place),
                    Name::new(level.0.to_string()),
                    DespawnOnExit(Screen::Playing),
                ));
            }
        };
        app.insert_resource(Level(number)).save_resource::<Level>().save_entities_with::<Wall>();
        request(app.add_systems(OnEnter(Screen::Playing), build), Screen::Playing);
        app.steps(5);
        app
    };
    let mut app = level(10);
    let (own, hero) = (app.save(), app.all::<Hero>()[0].0);
    app.load(&own);
    assert_eq!(app.all::<Hero>()[0].0, hero);
    app.load(&level(20).save());
    assert_eq!(app.all::<Name>().iter().map(|(_, name)| name.as_str()).collect::<Vec<_>>(), ["20"; 2]);
    assert_eq!(seen(&mut app), (Screen::Playing, vec![4], 1, 0));
}

#[test]
fn a_restart_from_a_frame_and_a_computed_state_are_no_faults() {
    #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
    struct InGame;
    impl ComputedStates for InGame {
        type SourceStates = Screen;

        fn compute(screen: Screen) -> Option<Self> {
            (screen == Screen::Playing).then_some(Self)
        }
    }
    let app = || {
        let mut app = unstarted_app();
        let hurry = |mut hero: Single<&mut Hero>| hero.0 += 1;
        app.add_computed_state::<InGame>().save_computed_state::<InGame>().save_entities_with::<Wall>();
        app.add_systems(OnEnter(InGame), |mut commands: Commands| {
            _ = commands.spawn((Wall(0), DespawnOnExit(InGame)))
        });
        app.add_systems(FixedLast, hurry.run_if(in_state(InGame))).steps(1);
        app
    };
    let mut played = app();
    let file = played.record();
    for screen in [Screen::Playing, Screen::Playing, Screen::Menu, Screen::Playing] {
        request(&mut played, screen);
        played.steps(6);
    }
    assert_eq!(seen(&mut played), (Screen::Playing, vec![12], 1, 0));
    played.assert_verifies(&file, app());
    assert_eq!(played.world().resource::<bevy_tickwright::Findings>().iter().collect::<Vec<_>>(), [""; 0]);
}

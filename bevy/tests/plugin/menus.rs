//! A press that a menu has used does not also reach the game.

use bevy::input::common_conditions::input_just_pressed;
use bevy::input::touch::TouchPhase;

use super::presses::touch;
use super::*;

#[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Playing(bool);

#[derive(Resource, Default)]
struct IsOn(bool);

#[derive(Resource, Default)]
struct Jumps(u32);

fn jump(keys: Res<ButtonInput<KeyCode>>, inputs: Option<Res<Inputs<bool>>>, mut jumps: ResMut<Jumps>) {
    let is_pressed = inputs.map_or(keys.just_pressed(KeyCode::Space), |it| *it.get(0) && !it.previous(0));
    jumps.0 += u32::from(is_pressed);
}

fn jumps(app: &App) -> u32 {
    app.world().resource::<Jumps>().0
}

/// At 256 fps, in each of the four frames between two steps, as a tap and as a long press: the first Space is the
/// menu's, and the second is a jump.
fn assert_only_the_second_press_jumps(game: fn(&mut App) -> &mut App) {
    for (wait, held_frames) in (0..4).flat_map(|wait| [(wait, 0), (wait, 20)]) {
        for mut app in both_apps(|app| _ = game(app.init_resource::<Jumps>().init_resource::<IsOn>())) {
            (0..8 + wait).for_each(|_| app.frame(STEP / 4));
            let mut counts = Vec::new();
            for _ in 0..2 {
                app.key(KeyCode::Space, true);
                (0..held_frames).for_each(|_| app.frame(STEP / 4));
                app.key(KeyCode::Space, false);
                (0..20).for_each(|_| app.frame(STEP / 4));
                counts.push(jumps(&app));
            }
            assert_eq!(counts, [0, 1], "after {wait} frames, held for {held_frames}");
        }
    }
}

#[test]
fn the_key_that_leaves_a_menu_state() {
    assert_only_the_second_press_jumps(|app| {
        let start = |mut next: ResMut<NextState<Playing>>| next.set(Playing(true));
        app.init_state::<Playing>()
            .add_systems(
                Update,
                start.run_if(input_just_pressed(KeyCode::Space)).run_if(in_state(Playing(false))),
            )
            .add_systems(FixedUpdate, jump.run_if(in_state(Playing(true))))
    });
}

#[test]
fn the_key_that_ends_a_pause_of_the_games_own() {
    assert_only_the_second_press_jumps(|app| {
        let start = |keys: Res<ButtonInput<KeyCode>>, mut is_on: ResMut<IsOn>| {
            if keys.just_pressed(KeyCode::Space) && !is_on.0 {
                is_on.0 = true;
            }
        };
        app.add_systems(Update, start).add_systems(FixedUpdate, jump.run_if(|is_on: Res<IsOn>| is_on.0))
    });
}

#[test]
fn the_key_that_ends_a_pause_of_virtual_time() {
    assert_only_the_second_press_jumps(|app| {
        let start = |mut time: ResMut<Time<Virtual>>| time.unpause();
        app.world_mut().resource_mut::<Time<Virtual>>().pause();
        app.add_systems(Update, start.run_if(input_just_pressed(KeyCode::Space)))
            .add_systems(FixedUpdate, jump)
    });
}

#[test]
fn a_press_that_a_ui_has_consumed() {
    let ways: [fn(&mut ButtonInput<KeyCode>); 3] = [
        |keys| _ = keys.clear_just_pressed(KeyCode::Space),
        |keys| keys.reset(KeyCode::Space),
        ButtonInput::reset_all,
    ];
    for consume in ways {
        let ui = move |mut keys: ResMut<ButtonInput<KeyCode>>, is_on: Res<IsOn>| {
            if is_on.0 {
                consume(&mut keys);
            }
        };
        let game = |app: &mut App| {
            _ = app.init_resource::<Jumps>().add_systems(FixedUpdate, jump).add_systems(Update, ui)
        };
        for mut app in both_apps(|app| game(app.insert_resource(IsOn(true)))) {
            // No step runs in this frame.
            app.key(KeyCode::Space, true);
            app.frame(STEP / 4);
            app.insert_resource(IsOn(false)).steps(5);
            assert_eq!(jumps(&app), 0);
            app.key(KeyCode::Space, false);
            app.tap(KeyCode::Space);
            app.steps(5);
            assert_eq!(jumps(&app), 1);
        }
    }
}

#[test]
fn a_touch_that_a_ui_has_consumed() {
    let ui = |mut touches: ResMut<Touches>, is_on: Res<IsOn>| _ = is_on.0 && touches.clear_just_pressed(0);
    let count =
        |touches: Res<Touches>, mut jumps: ResMut<Jumps>| jumps.0 += u32::from(touches.any_just_pressed());
    let mut app = bare_app();
    app.add_plugins(TickwrightPlugin)
        .init_resource::<Jumps>()
        .add_systems(Update, ui)
        .add_systems(FixedUpdate, count);
    for (is_on, expected) in [(true, 0), (false, 1)] {
        app.insert_resource(IsOn(is_on)).steps(1);
        [TouchPhase::Started, TouchPhase::Ended].into_iter().for_each(|phase| touch(&mut app, phase));
        (0..12).for_each(|_| app.frame(STEP / 4));
        assert_eq!(jumps(&app), expected);
    }
}

#[test]
fn a_gate_that_every_frame_writes_to_loses_no_press() {
    let game = |app: &mut App| {
        app.init_resource::<Jumps>()
            .init_resource::<IsOn>()
            .add_systems(Update, |mut it: ResMut<IsOn>| it.0 = true);
        app.add_systems(FixedUpdate, jump.run_if(|is_on: Res<IsOn>| is_on.0));
    };
    for mut app in both_apps(game) {
        app.steps(3);
        for _ in 0..8 {
            app.tap(KeyCode::Space);
            (0..13).for_each(|_| app.frame(STEP / 4));
        }
        assert_eq!(jumps(&app), 8);
    }
}

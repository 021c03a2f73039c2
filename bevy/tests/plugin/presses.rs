use bevy::input::InputSystems;
use bevy::input::gamepad::{RawGamepadButtonChangedEvent, RawGamepadEvent};
use bevy::input::mouse::{AccumulatedMouseMotion, MouseButtonInput, MouseMotion};
use tickwright::Rng;

use super::*;

#[derive(Resource, Default, Debug, PartialEq)]
struct Seen {
    codes: Vec<KeyCode>,
    releases: usize,
    keys: usize,
    clicks: usize,
    buttons: usize,
    motion: Vec2,
}

fn count(
    (codes, keys): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<Key>>),
    (mouse, motion): (Res<ButtonInput<MouseButton>>, Res<AccumulatedMouseMotion>),
    gamepads: Query<&Gamepad>,
    mut seen: ResMut<Seen>,
) {
    seen.codes.extend(codes.get_just_pressed());
    seen.releases += codes.get_just_released().len();
    seen.keys += keys.get_just_pressed().len();
    seen.clicks += usize::from(mouse.just_pressed(MouseButton::Left));
    seen.buttons += gamepads.iter().filter(|gamepad| gamepad.just_pressed(GamepadButton::South)).count();
    seen.motion += motion.delta;
}

fn counting_app() -> App {
    let mut app = bare_app();
    app.add_plugins(TickwrightPlugin).init_resource::<Seen>().add_systems(FixedUpdate, count).frame(STEP);
    app
}

fn tap(app: &mut App, key: KeyCode) {
    [true, false].into_iter().for_each(|down| app.key(key, down));
}

fn codes(app: &App) -> &[KeyCode] {
    &app.world().resource::<Seen>().codes
}

#[test]
fn each_press_of_any_device_is_seen_once_at_any_frame_rate() {
    for fps in [10, 30, 60, 144, 240] {
        let (mut app, mut dice) = (counting_app(), Rng::new(fps.into()));
        let gamepad = app.world_mut().spawn(Gamepad::default()).id();
        let (mut down, mut presses) = (false, 0);
        for _ in 0..4 * fps {
            for _ in (0..4).filter(|_| dice.chance(5.0 / fps as f32)) {
                (down, presses) = (!down, presses + usize::from(!down));
                let state = if down { ButtonState::Pressed } else { ButtonState::Released };
                let button = RawGamepadButtonChangedEvent::new(gamepad, GamepadButton::South, down.into());
                app.key(KeyCode::Space, down);
                app.world_mut().write_message(MouseButtonInput {
                    button: MouseButton::Left,
                    state,
                    window: gamepad,
                });
                app.world_mut().write_message(RawGamepadEvent::Button(button));
            }
            app.world_mut().write_message(MouseMotion { delta: Vec2::new(1.0, -0.5) });
            app.frame(frame_at(fps));
        }
        app.steps(30);
        let expected = Seen {
            codes: vec![KeyCode::Space; presses],
            releases: presses - usize::from(down),
            keys: presses,
            clicks: presses,
            buttons: presses,
            motion: Vec2::new(4.0, -2.0) * fps as f32,
        };
        assert!(presses > 20 && *app.world().resource::<Seen>() == expected, "{fps} fps");
    }
}

#[test]
fn update_still_sees_each_frames_own_presses() {
    let mut app = counting_app();
    app.key(KeyCode::Space, true);
    for is_new in [true, false, false] {
        app.frame(STEP / 2);
        let keys = app.world().resource::<ButtonInput<KeyCode>>();
        assert_eq!((keys.pressed(KeyCode::Space), keys.just_pressed(KeyCode::Space)), (true, is_new));
    }
}

#[test]
fn any_number_of_different_keys_can_be_tapped_while_one_is_held() {
    let mut app = counting_app();
    let typed = (0..100).map(|code| KeyCode::Unidentified(bevy::input::keyboard::NativeKeyCode::Xkb(code)));
    app.key(KeyCode::ShiftLeft, true);
    app.steps(1);
    for key in typed.clone() {
        tap(&mut app, key);
        app.steps(2);
    }
    assert_eq!(codes(&app), [KeyCode::ShiftLeft].into_iter().chain(typed).collect::<Vec<_>>());
    assert_eq!(app.world().resource::<Seen>().releases, 100);
}

#[test]
fn a_tap_in_a_pause_menu_stays_there() {
    let mut app = counting_app();
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    tap(&mut app, KeyCode::Enter);
    app.steps(2);
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    tap(&mut app, KeyCode::Space);
    app.steps(4);
    assert_eq!(codes(&app), [KeyCode::Space]);
}

#[test]
fn a_press_that_a_plugin_takes_or_adds_counts_as_it_does_in_update() {
    let mut app = counting_app();
    let meddle = |mut keys: ResMut<ButtonInput<KeyCode>>| {
        if keys.just_pressed(KeyCode::KeyA) {
            keys.reset(KeyCode::KeyA);
            keys.press(KeyCode::KeyB);
            keys.release(KeyCode::KeyB);
        }
    };
    app.add_systems(PreUpdate, meddle.after(InputSystems)).key(KeyCode::KeyA, true);
    app.steps(4);
    assert_eq!(codes(&app), [KeyCode::KeyB]);
}

#[test]
fn losing_the_focus_lets_go() {
    let mut app = counting_app();
    app.key(KeyCode::KeyA, true);
    app.steps(1);
    app.world_mut().write_message(bevy::input::keyboard::KeyboardFocusLost);
    app.steps(1);
    assert_eq!(app.world().resource::<Seen>().releases, 1);
}

#[test]
fn with_a_timeline_a_tap_reaches_the_inputs_and_the_steps_see_no_device() {
    #[derive(Resource, Default)]
    struct Levels(Vec<(bool, bool)>);
    let note = |inputs: Res<Inputs<bool>>, mut levels: ResMut<Levels>| {
        levels.0.push((*inputs.previous(0), *inputs.get(0)))
    };
    let mut app = timeline_app();
    app.init_resource::<Seen>().init_resource::<Levels>().add_systems(FixedUpdate, (count, note)).frame(STEP);
    tap(&mut app, KeyCode::Space);
    app.frame(STEP * 3);
    assert_eq!(app.world().resource::<Levels>().0, [(false, true), (true, false), (false, false)]);
    assert_eq!(*app.world().resource::<Seen>(), Seen::default());
    assert!(app.world().resource::<ButtonInput<KeyCode>>().just_pressed(KeyCode::Space));
}

#[test]
fn with_a_timeline_a_tap_counts_from_the_first_frame_after_a_pause_and_not_while_rewinding() {
    #[derive(Resource, Default)]
    struct Presses(u32);
    let note =
        |inputs: Res<Inputs<bool>>, mut presses: ResMut<Presses>| presses.0 += u32::from(*inputs.get(0));
    let mut app = timeline_app();
    app.init_resource::<Presses>().add_systems(FixedUpdate, note);
    app.with(|timeline| timeline.runner().keep_history(1 << 20));
    app.steps(10);
    for is_tapped in [false, true, true] {
        app.with(|timeline| timeline.rewind(STEP));
        is_tapped.then(|| tap(&mut app, KeyCode::Space));
        app.steps(1);
    }
    for _ in 0..2 {
        app.world_mut().resource_mut::<Time<Virtual>>().toggle();
        tap(&mut app, KeyCode::Space);
        app.steps(4);
    }
    assert_eq!(app.world().resource::<Presses>().0, 1);
}

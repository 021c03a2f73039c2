use bevy::input::InputSystems;
use bevy::input::gamepad::{RawGamepadButtonChangedEvent, RawGamepadEvent};
use bevy::input::mouse::{AccumulatedMouseMotion, MouseButtonInput, MouseMotion};
use bevy::input::touch::TouchPhase;
use bevy_tickwright::LatchActionsPlugin;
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
        app.tap(key);
        app.steps(2);
    }
    assert_eq!(codes(&app), [KeyCode::ShiftLeft].into_iter().chain(typed).collect::<Vec<_>>());
    assert_eq!(app.world().resource::<Seen>().releases, 100);
}

#[test]
fn a_tap_in_a_pause_menu_stays_there() {
    let mut app = counting_app();
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    app.tap(KeyCode::Enter);
    app.steps(2);
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    app.tap(KeyCode::Space);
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
    app.tap(KeyCode::Space);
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
        is_tapped.then(|| app.tap(KeyCode::Space));
        app.steps(1);
    }
    for _ in 0..2 {
        app.world_mut().resource_mut::<Time<Virtual>>().toggle();
        app.tap(KeyCode::Space);
        app.steps(4);
    }
    assert_eq!(app.world().resource::<Presses>().0, 1);
}

#[test]
fn with_a_timeline_sticks_reach_the_input_system_and_not_the_steps() {
    #[derive(Resource, Default)]
    struct Leans(Vec<(bool, f32)>);
    let mut app = bare_app();
    app.add_plugins(TimelinePlugin::new("test", |_: In<Seat>, pad: Single<&Gamepad>| {
        pad.left_stick().x > 0.5
    }));
    let note = |inputs: Res<Inputs<bool>>, pad: Single<&Gamepad>, mut leans: ResMut<Leans>| {
        leans.0.push((*inputs.get(0), pad.left_stick().x));
    };
    let mut pad = Gamepad::default();
    pad.analog_mut().set(GamepadAxis::LeftStickX, 1.0);
    let pad = app.init_resource::<Leans>().add_systems(FixedUpdate, note).world_mut().spawn(pad).id();
    app.steps(3);
    assert_eq!(app.world().resource::<Leans>().0, [(true, 0.0); 2]);
    assert_eq!(app.world().get::<Gamepad>(pad).unwrap().left_stick().x, 1.0);
}

/// Taps 40 times, each time within one frame, and returns what `count` has counted in the steps.
fn taps_seen(mut app: App, fps: u32, tap: impl Fn(&mut App)) -> usize {
    app.init_resource::<Seen>().frame(STEP);
    for _ in 0..40 {
        tap(&mut app);
        (0..fps / 10).for_each(|_| app.frame(frame_at(fps)));
    }
    app.world().resource::<Seen>().keys
}

pub(super) fn touch(app: &mut App, phase: TouchPhase) {
    let (position, window) = (Vec2::new(3.0, 4.0), Entity::PLACEHOLDER);
    app.world_mut().write_message(TouchInput { phase, position, window, force: None, id: 0 });
}

#[test]
fn each_touch_is_seen_once_and_held_for_a_step() {
    let count = |touches: Res<Touches>, mut seen: ResMut<Seen>| {
        seen.keys += usize::from(touches.just_pressed(0) && touches.get_pressed(0).is_some());
    };
    for fps in [30, 60, 240] {
        let mut app = bare_app();
        app.add_plugins(TickwrightPlugin).add_systems(FixedUpdate, count);
        let tap = |app: &mut App| {
            [TouchPhase::Started, TouchPhase::Ended].into_iter().for_each(|it| touch(app, it))
        };
        assert_eq!(taps_seen(app, fps, tap), 40, "{fps} fps");
    }
}

#[test]
fn leafwing_loses_no_tap_with_its_plugin() {
    use leafwing_input_manager::prelude::*;
    #[derive(Actionlike, Reflect, Clone, Debug, PartialEq, Eq, Hash)]
    #[reflect(no_auto_register)]
    enum Act {
        Jump,
    }
    let seen = |fps, plugin: fn(&mut App)| {
        let mut app = bare_app();
        app.add_plugins((InputManagerPlugin::<Act>::default(), plugin));
        app.world_mut().spawn(InputMap::new([(Act::Jump, KeyCode::Space)]));
        taps_seen(app, fps, |app| app.tap(KeyCode::Space))
    };
    fn count(actions: Single<&ActionState<Act>>, mut seen: ResMut<Seen>) {
        seen.keys += usize::from(actions.just_pressed(&Act::Jump));
    }
    fn with_a_timeline(app: &mut App) {
        let read = |_: In<Seat>, actions: Single<&ActionState<Act>>| actions.just_pressed(&Act::Jump);
        app.add_plugins((TimelinePlugin::new("test", read), LatchActionsPlugin::<Act>::default()));
        app.add_systems(FixedUpdate, |it: Res<Inputs<bool>>, mut seen: ResMut<Seen>| {
            seen.keys += usize::from(*it.get(0))
        });
    }
    assert_eq!(seen(30, |app| _ = app.add_plugins(TickwrightPlugin).add_systems(FixedUpdate, count)), 0);
    for fps in [30, 240] {
        let latched = |app: &mut App| {
            _ = app.add_plugins(LatchActionsPlugin::<Act>::default()).add_systems(FixedUpdate, count)
        };
        assert_eq!([seen(fps, latched), seen(fps, with_a_timeline)], [40; 2], "{fps} fps");
    }
}

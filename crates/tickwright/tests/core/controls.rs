use tickwright::{
    Bindings, Control, Controls, Event, GamepadButton, Key, MouseButton, Pad, Runner, Sim, Stick,
};

use crate::arena::Button::{Fire, Left, Start};
use crate::arena::{Button, Rules, rules};
use crate::{fixed, ms};

/// Two players, and a world that logs each press of Fire as `+player` and each release as `-player`.
struct Rig(Controls, Runner<Rules<String, Pad>>);

impl Rig {
    fn new() -> Self {
        let game = rules(|log: &mut String, step| {
            for player in 0..step.players() {
                for (sign, happened) in
                    [('+', step.pressed(player, Fire)), ('-', step.released(player, Fire))]
                {
                    *log += &if happened { format!("{sign}{player}") } else { String::new() };
                }
            }
        });
        let bindings = Bindings::new()
            .bind(Fire, Key::Space)
            .bind(Fire, Key::Z)
            .bind(Fire, MouseButton::Left)
            .bind(Fire, GamepadButton::South)
            .bind(Fire, Control::Touch(3))
            .bind(Left, GamepadButton::StickLeft)
            .bind(Start, Key::Escape)
            .bind_for(1, Fire, Key::Enter)
            .bind_pointer(0);
        let sim = Sim::new(game, String::new()).with_timestep(fixed(50)).with_players(2).unwrap();
        Self(Controls::new(bindings), Runner::new(sim))
    }

    /// Handles events in a frame of ten steps, and returns what they added to the log.
    fn frame(&mut self, events: &[Event]) -> String {
        self.0.end_frame();
        events.iter().for_each(|event| self.0.handle(*event));
        let known = self.1.sim().world().len();
        self.1.frame(ms(200), &mut self.0).current()[known..].to_owned()
    }

    fn pad(&self, player: usize) -> Pad {
        self.1.sim().snapshot().inputs()[player]
    }
}

const DOWN: Event = Event::Key(Key::Space, true);
const UP: Event = Event::Key(Key::Space, false);

#[test]
fn key_repeat_is_not_a_press() {
    assert_eq!(Rig::new().frame(&[DOWN, DOWN, DOWN, DOWN, UP]), "+0-0");
}

#[test]
fn an_action_is_held_until_all_its_keys_are_up() {
    let mut rig = Rig::new();
    assert_eq!(rig.frame(&[DOWN, Event::Key(Key::Z, true), UP]), "+0");
    assert!(!rig.0.action_held(Start));
    assert!(rig.0.action_held(Fire) && rig.0.held(Key::Z) && !rig.0.held(Key::Space));
    assert_eq!(rig.frame(&[Event::Key(Key::Z, false)]), "-0");
}

#[test]
fn each_player_has_their_own_keys_and_gamepad() {
    let mut rig = Rig::new();
    assert_eq!(rig.frame(&[Event::Key(Key::Enter, true), Event::Key(Key::Enter, false)]), "+1-1");
    assert_eq!(rig.frame(&[Event::Gamepad(1, GamepadButton::South, true)]), "+1");
    assert_eq!(rig.frame(&[Event::Gamepad(0, GamepadButton::South, true), Event::GamepadLost(1)]), "+0-1");
}

#[test]
fn losing_a_device_releases_once_and_the_next_press_is_fresh() {
    let touch = |zones| Event::Touch { finger: 9, zones };
    let south = |down| Event::Gamepad(0, GamepadButton::South, down);
    for [down, lost, stray_up] in [
        [DOWN, Event::FocusLost, UP],
        [touch(8), touch(0), touch(0)],
        [south(true), Event::GamepadLost(0), south(false)],
    ] {
        let mut rig = Rig::new();
        assert_eq!([down, lost, stray_up, down].map(|event| rig.frame(&[event])), ["+0", "-0", "", "+0"]);
    }
}

#[test]
fn a_touch_zone_is_held_until_its_last_finger_leaves() {
    let mut rig = Rig::new();
    let touches = [(1, 0b1000), (2, 0b1001), (1, 0), (2, 0b0001)];
    assert_eq!(
        touches.map(|(finger, zones)| rig.frame(&[Event::Touch { finger, zones }])),
        ["+0", "", "", "-0"]
    );
}

#[test]
fn the_menu_sees_presses_that_a_paused_game_never_does() {
    let mut rig = Rig::new();
    rig.1.clock_mut().set_paused(true);
    rig.frame(&[]);
    assert_eq!(rig.frame(&[DOWN, UP, Event::Key(Key::Escape, true)]), "");
    assert!(rig.0.action_pressed(Start) && rig.0.pressed(Key::Space) && rig.0.events().len() == 3);
    rig.1.clock_mut().set_paused(false);
    assert_eq!(rig.frame(&[]), "");
    assert!(!rig.0.action_pressed(Start) && rig.0.action_held(Start) && rig.0.events().is_empty());
}

#[test]
fn a_stick_presses_a_direction_without_chatter_and_centres_when_unplugged() {
    let mut rig = Rig::new();
    let held = [-0.45, -0.55, -0.45, -0.35, -1.0].map(|x| {
        rig.frame(&[Event::Stick(1, Stick::Left, [x, 0.0])]);
        rig.pad(1).held(Left)
    });
    assert_eq!((held, rig.pad(1).stick(Stick::Left)), ([false, true, true, false, true], [-1.0, 0.0]));
    rig.frame(&[Event::GamepadLost(1)]);
    assert_eq!(rig.pad(1), Pad::default());
}

#[test]
fn a_click_keeps_its_place_for_one_frame_while_the_pointer_moves_on() {
    let mut controls = Controls::default();
    for event in [Event::Pointer([3.0, 4.0]), Event::Mouse(MouseButton::Left, true), Event::Pointer([9.0; 2])]
    {
        controls.handle(event);
    }
    assert_eq!(controls.click(), Some([3.0, 4.0]));
    controls.end_frame();
    assert_eq!(controls.click(), None);
}

#[test]
fn only_the_player_with_the_pointer_sees_it() {
    let mut rig = Rig::new();
    rig.frame(&[Event::Pointer([3.0, 4.0]), Event::Motion([10.0, 0.0])]);
    assert_eq!(rig.pad(0), Pad::default().with_pointer([3.0, 4.0]).with_motion([1.0, 0.0]));
    assert_eq!((rig.pad(1), rig.0.pointer()), (Pad::default(), [3.0, 4.0]));
}

#[test]
fn new_bindings_release_what_the_old_ones_held() {
    let mut rig = Rig::new();
    rig.frame(&[DOWN]);
    rig.0.set_bindings(Bindings::new());
    assert_eq!(rig.frame(&[DOWN]), "-0");
}

#[test]
fn controls_are_named_as_people_type_them() {
    let names = ["w", "1", "Page Up", "mouse_wheel_up", "GAMEPAD-SOUTH", "touch31"];
    let expected = ["W", "Digit1", "PageUp", "MouseWheelUp", "GamepadSouth", "Touch31"];
    assert_eq!(names.map(|name| name.parse::<Control>().unwrap().to_string()), expected);
    assert!(
        "Hyper".parse::<Control>().unwrap_err().to_string().starts_with("\"Hyper\" is not a key or button")
    );
}

#[test]
fn no_flood_of_mouse_reports_crowds_out_a_letter_a_key_or_any_motion() {
    let (mut rig, mut text) = (Rig::new(), String::new());
    let report = |x: u16| [Event::Pointer([x.into(), 0.0]), Event::Motion([1.0, 0.0])];
    let flood: Vec<Event> = (0..5000).flat_map(report).collect();
    let pasted: Vec<Event> = "é".repeat(300).chars().map(Event::Text).collect();
    rig.0.set_typing(true);
    rig.frame(&[&flood[..], &pasted, &flood, &[DOWN]].concat());
    rig.0.edit(&mut text, 1000);
    assert_eq!(text, "é".repeat(300));

    let events = rig.0.events();
    let motion = events.iter().map(|event| if let Event::Motion([x, _]) = event { *x } else { 0.0 });
    assert_eq!((events.len(), motion.sum::<f32>()), (256 + 2 + 300 + 2 + 1, 10_000.0));
    assert_eq!((events[events.len() - 3], events[events.len() - 1]), (Event::Pointer([4999.0, 0.0]), DOWN));
}

#[test]
fn a_binding_counts_once_and_only_for_a_player_who_can_exist() {
    let once = Bindings::new().bind_for(3, Fire, Key::Enter);
    assert_ne!(once, Bindings::new());
    assert_eq!(once.clone().bind_for(3, Fire, Key::Enter), once);
    once.check().unwrap();
    let mistakes = [
        once.clone().bind_for(8, Fire, Key::Tab),
        once.clone().rebind(8, Fire, Key::Tab),
        once.bind_pointer(8),
    ];
    for mistake in mistakes {
        let error = mistake.check().unwrap_err().to_string();
        assert_eq!(error, "a control is bound for player 8, but players count from 0 to 7");
    }
}

#[test]
fn a_stamped_event_waits_for_its_step() {
    let mut rig = Rig::new();
    rig.0.handle_at(DOWN, ms(300));
    assert_eq!([(); 2].map(|()| rig.frame(&[])), ["", "+0"]);
}

#[test]
fn each_lean_of_the_stick_is_its_own_direction() {
    use GamepadButton::{StickDown, StickLeft, StickRight, StickUp};
    let (mut rig, directions) = (Rig::new(), [StickLeft, StickRight, StickUp, StickDown]);
    for (lean, expected) in [[-1.0, 0.0], [1.0, 0.0], [0.0, -1.0], [0.0, 1.0]].into_iter().zip(directions) {
        rig.frame(&[Event::Stick(0, Stick::Left, lean)]);
        assert_eq!(
            directions.map(|direction| rig.0.held(direction)),
            directions.map(|direction| direction == expected)
        );
    }
}

#[test]
fn ten_fingers_count_and_lifted_ones_make_room() {
    let mut rig = Rig::new();
    let touch = |finger, zones| Event::Touch { finger, zones };
    rig.frame(&(0..10).map(|finger| touch(finger, 1)).collect::<Vec<_>>());
    assert_eq!([touch(10, 8), touch(0, 0), touch(11, 8)].map(|event| rig.frame(&[event])), ["", "", "+0"]);
}

#[test]
fn a_stick_presses_only_past_half_way() {
    let mut rig = Rig::new();
    rig.frame(&[Event::Stick(0, Stick::Left, [-0.5, 0.0])]);
    assert!(!rig.0.action_held(Left));
}

#[test]
fn settings_and_counts_cover_every_player() {
    let mut rig = Rig::new();
    rig.0.set_dead_zone(0.0);
    rig.frame(&[0, 1].map(|player| Event::Stick(player, Stick::Right, [0.1, 0.0])));
    assert_eq!([0, 1].map(|player| rig.pad(player).stick(Stick::Right)), [[13.0 / 127.0, 0.0]; 2]);

    let taps = [Key::Space, Key::Enter].map(|key| [true, false].map(|down| Event::Key(key, down)));
    rig.frame(&taps.as_flattened().repeat(35));
    assert_eq!(rig.0.dropped_presses(), 2 * 3);

    let bindings = Bindings::new().bind(Fire, Key::X);
    rig.0.set_bindings(bindings.clone());
    assert_eq!(rig.0.bindings(), &bindings);
}

/// Whether Fire is held in each step of each frame, at 50 steps a second. Each frame has its length in ms, and the
/// ms after its predecessor at which the key changes.
fn stamped(frames: &[(u64, &[u64])], is_stamped: bool) -> Vec<String> {
    let mut controls = Controls::new(Bindings::new().bind(Fire, Key::Space));
    let (mut clock, mut is_down) = (tickwright::Clock::new(fixed(50)), false);
    let frame = |&(length, changes): &(u64, &[u64])| {
        controls.end_frame();
        for &after in changes {
            is_down = !is_down;
            let event = Event::Key(Key::Space, is_down);
            if is_stamped { controls.handle_after(event, ms(after)) } else { controls.handle(event) }
        }
        clock.advance(ms(length));
        let step = || clock.next_step().map(|_| if controls.take(0, &clock).held(Fire) { '#' } else { '.' });
        std::iter::from_fn(step).collect()
    };
    frames.iter().map(frame).collect()
}

#[test]
fn an_event_stamped_within_a_frame_lands_in_the_step_that_covers_it() {
    assert_eq!(stamped(&[(100, &[30, 70])], true), [".##.."]);
    assert_eq!(stamped(&[(10, &[]), (60, &[11])], true), ["", ".##"]);
    // After the last step, and so late that the changes would not fit.
    assert_eq!(stamped(&[(70, &[65])], true), ["..#"]);
    assert_eq!(stamped(&[(80, &[75, 76, 77])], true), [".#.#"]);
    // A frame with no step does not move its event into the next frame's time.
    assert_eq!(stamped(&[(19, &[18]), (61, &[])], true), ["", "####"]);
}

#[test]
fn a_stamp_never_moves_a_change_to_a_later_frame() {
    let mut rng = tickwright::Rng::new(1);
    let mut below = |most: f32| rng.between(0.0, most) as u64;
    let script: Vec<(u64, Vec<u64>)> =
        (0..2000).map(|_| (below(120.0), (0..below(3.5)).map(|_| below(150.0)).collect())).collect();
    let frames: Vec<_> = script.iter().map(|(length, changes)| (*length, &changes[..])).collect();
    let changes_by_frame = |is_stamped| {
        let mut level = '.';
        let count =
            |steps: String| steps.chars().filter(|&now| std::mem::replace(&mut level, now) != now).count();
        stamped(&frames, is_stamped).into_iter().map(count).collect::<Vec<_>>()
    };
    assert_eq!(changes_by_frame(true), changes_by_frame(false));
    assert_ne!(stamped(&frames, true), stamped(&frames, false));
}

/// The presses of Left and Fire in each step that has any, with a space between steps.
fn presses(events: &[(Key, bool)]) -> String {
    let game = rules(|log: &mut String, step| {
        let now =
            [(Left, "L"), (Fire, "F")].map(|(button, name)| if step.pressed(0, button) { name } else { "" });
        *log += &format!("{} ", now.concat());
    });
    let mut controls = Controls::new(Bindings::new().bind(Left, Key::L).bind(Fire, Key::F));
    events.iter().for_each(|&(key, down)| controls.handle(Event::Key(key, down)));
    let mut runner = Runner::new(Sim::new(game, String::new()).with_timestep(fixed(50)));
    runner.frame(ms(100), &mut controls).current().trim_end().to_owned()
}

#[test]
fn taps_in_one_frame_keep_their_order_and_keys_that_were_down_together_stay_together() {
    let [left, fire] = [Key::L, Key::F].map(|key| [(key, true), (key, false)]);
    assert_eq!(presses(&[left, fire].concat()), "L F");
    assert_eq!(presses(&[fire, left, fire].concat()), "F L F");
    assert_eq!(presses(&[left[0], fire[0], left[1], fire[1]]), "LF");
    // A flood of one key does not hold up another.
    assert!(presses(&[left.repeat(20), fire.to_vec()].concat()).starts_with("LF"));
}

#[test]
fn a_control_that_is_held_while_the_bindings_change_does_nothing_until_it_is_pressed_anew() {
    let lean = |x| Event::Stick(0, Stick::Left, [x, 0.0]);
    for (hold, tremble, release) in [(DOWN, DOWN, UP), (lean(-0.9), lean(-0.45), lean(0.0))] {
        let mut rig = Rig::new();
        rig.0.set_bindings(Bindings::new());
        rig.frame(&[hold]);
        rig.0.set_bindings(Bindings::new().bind(Fire, Key::Space).bind(Fire, GamepadButton::StickLeft));
        assert_eq!(rig.frame(&[tremble, hold]), "");
        assert_eq!(rig.frame(&[release, hold]), "+0");
    }
}

#[test]
fn rebinding_one_action_leaves_the_other_controls_and_the_sticks_held() {
    let mut rig = Rig::new();
    let bindings = rig.0.bindings().clone().bind(Start, Key::W).analog(Left, 0.1);
    rig.0.set_bindings(bindings.clone());
    rig.frame(&[Event::Key(Key::W, true), Event::Stick(0, Stick::Left, [-0.8, 0.0])]);
    let moving = rig.pad(0);
    assert!(moving.held(Start) && moving.held(Left) && moving.stick(Stick::Left)[0] < -0.7);
    assert_eq!(rig.frame(&[DOWN]), "+0");

    rig.0.set_bindings(bindings.rebind(0, Fire, Key::F));
    assert_eq!((rig.frame(&[]), rig.pad(0)), ("-0".into(), moving));
}

#[test]
fn typing_releases_the_keys_and_not_a_gamepad() {
    let mut rig = Rig::new();
    rig.frame(&[Event::Stick(0, Stick::Left, [-0.8, 0.0])]);
    let moving = rig.pad(0);
    rig.frame(&[DOWN]);
    rig.0.set_typing(true);
    assert_eq!((rig.frame(&[]), rig.pad(0)), ("-0".into(), moving));
}

#[test]
fn a_stick_or_a_trigger_that_trembles_inside_an_analog_dead_zone_leaves_the_pad_as_it_is() {
    let mut rig = Rig::new();
    let bindings = rig.0.bindings().clone().bind(Fire, GamepadButton::RightTrigger);
    rig.0.set_bindings(bindings.analog(Left, 0.15).analog(Fire, 0.1));
    for depth in [0.0, 0.02, -0.03, 0.09, 0.0, 0.001] {
        let trigger = Event::Trigger(0, GamepadButton::RightTrigger, depth);
        rig.frame(&[Event::Stick(0, Stick::Left, [-depth, 0.0]), trigger]);
        assert_eq!(rig.pad(0), Pad::default(), "{depth}");
    }
}

#[test]
fn taps_and_motion_while_the_game_has_no_frames_reach_no_step_but_a_button_left_down_does() {
    for (idle, then, expected) in [
        (&[DOWN, UP, DOWN, UP][..], &[][..], ""),
        (&[DOWN, UP, DOWN], &[], "+0"),
        (&[DOWN, UP], &[DOWN, UP], "+0-0"),
    ] {
        let mut rig = Rig::new();
        rig.frame(&[]);
        rig.0.end_frame();
        idle.iter().chain(&[Event::Motion([50.0, 0.0])]).for_each(|&event| rig.0.handle(event));
        assert_eq!((rig.frame(then).as_str(), rig.pad(0).motion()), (expected, [0.0; 2]));
    }
}

#[test]
fn a_press_that_a_menu_has_used_reaches_no_step() {
    for events in [&[DOWN][..], &[DOWN, UP]] {
        let mut rig = Rig::new();
        events.iter().chain(&[Event::Key(Key::Enter, true)]).for_each(|&event| rig.0.handle(event));
        rig.0.consume(Key::Space);
        assert!(!rig.0.pressed(Key::Space) && rig.0.pressed(Key::Enter));
        assert_eq!(rig.1.frame(ms(200), &mut rig.0).current(), "+1");
        assert_eq!(rig.frame(&[UP, DOWN]), "+0");
    }
}

#[test]
fn typing_reaches_no_step_even_when_its_last_key_outlasts_it() {
    let (mut rig, mut name) = (Rig::new(), "Z".to_owned());
    assert_eq!(rig.frame(&[Event::Text('x'), DOWN]), "+0");
    rig.0.set_typing(true);
    rig.0.edit(&mut name, 3);
    let typed = "o\u{8}\n\të😀!".chars().map(Event::Text);
    let events: Vec<_> = [UP, DOWN, UP, Event::Key(Key::Enter, true)].into_iter().chain(typed).collect();
    assert_eq!(rig.frame(&events), "-0");
    rig.0.edit(&mut name, 3);
    assert!(name == "Zë😀" && rig.0.pressed(Key::Enter) && !rig.0.action_pressed(Fire));
    rig.0.set_typing(false);
    assert_eq!(rig.frame(&[Event::Key(Key::Enter, true)]), "");
}

#[test]
fn a_chosen_key_presses_nothing_and_keeps_its_label_in_the_stored_bindings() {
    let mut rig = Rig::new();
    rig.0.set_choosing(true);
    rig.0.set_label(Key::Z, ',');
    assert_eq!(rig.frame(&[Event::Key(Key::Z, true), Event::Key(Key::Z, true)]), "");
    assert_eq!(
        (rig.0.chosen(), rig.0.is_choosing(), rig.0.pressed(Key::Z)),
        (Some(Key::Z.into()), false, false)
    );

    let chosen =
        rig.0.bindings().clone().rebind(0, Left, Key::Z).rebind(1, Left, Key::Z).unbind(0, Fire, Key::Space);
    let z = Control::from(Key::Z);
    assert_eq!(chosen.conflicts(0, Left).collect::<Vec<_>>(), [(0, Fire, z), (1, Left, z)]);
    assert_eq!(chosen.conflicts(1, Fire).count(), 0);

    let text = chosen.to_text::<Button>();
    let later = Controls::new(Rig::new().0.bindings().with_text::<Button>(&text).unwrap());
    assert_eq!(
        [Key::Z, Key::Digit1, Key::IntlBackslash].map(|key| later.label(key)),
        [",", "1", "IntlBackslash"]
    );
    assert_eq!(later.bindings().controls(0, Left).collect::<Vec<_>>(), [GamepadButton::StickLeft.into(), z]);
    assert_eq!(later.bindings().controls(0, Fire).next(), Some(z));
}

#[test]
fn stored_bindings_read_as_people_type_them_or_name_the_line() {
    let read = |text: &str| Bindings::new().with_text::<Button>(text).map_err(|error| error.to_string());
    assert_eq!(read("\u{feff}# mine\r\n\r\n PLAYER1.fire=shift left;a,\r"), read("Fire = ShiftLeft, A"));
    for (text, message) in [
        ("\nFyre = A", "line 2: \"fyre\" is not an action: they are "),
        ("Fire = Spacebar", "line 1: \"Spacebar\" is not a key or button"),
        ("Fire: A", "line 1: write an action, `=`, and its controls"),
        ("label.A = ab", "line 1: a label is for a key, and is one character"),
    ] {
        assert!(read(text).unwrap_err().starts_with(message), "{:?}", read(text));
    }
}

#[test]
fn an_analog_action_reads_its_deepest_control_past_its_own_dead_zone() {
    let mut rig = Rig::new();
    let trigger = |depth| Event::Trigger(0, GamepadButton::RightTrigger, depth);
    let bindings = rig.0.bindings().clone().bind(Fire, GamepadButton::RightTrigger);
    rig.0.set_bindings(bindings.clone());
    rig.frame(&[trigger(0.5)]);
    assert_eq!(rig.pad(0), Pad::default(), "only a game that asks gets amounts in its replays");

    rig.0.set_bindings(bindings.analog(Fire, 0.0).analog(Left, 0.6));
    let lean = |x| Event::Stick(0, Stick::Left, [x, 0.0]);
    for (event, amounts) in [
        (trigger(0.2), [0.2, 0.0]),
        (lean(-0.55), [0.2, 0.0]),
        (lean(-0.92), [0.2, 0.8]),
        (DOWN, [1.0, 0.8]),
        (UP, [0.2, 0.8]),
        (trigger(f32::NAN), [0.0, 0.8]),
        (Event::GamepadLost(0), [0.0, 0.0]),
    ] {
        rig.frame(&[event]);
        assert_eq!([Fire, Left].map(|action| rig.pad(0).amount(action)), amounts, "{event:?}");
        let stored = tickwright::Stored::new(&rig.pad(0)).unwrap();
        assert_eq!(stored.read::<Pad>().unwrap(), rig.pad(0));
    }
    assert_eq!(rig.pad(0), Pad::default());
}

#[test]
fn adapted_controls_pause_and_give_the_first_players_pad_online() {
    use tickwright::{InputSource, Seat};
    let game = rules(|count: &mut u32, step| *count += u32::from(*step.input(0)));
    let (mut runner, mut controls) = (Runner::new(Sim::new(game, 0)), Rig::new().0);
    for is_paused in [true, true, false] {
        controls.end_frame();
        [DOWN, UP]
            .into_iter()
            .filter(|_| is_paused && runner.clock().is_paused())
            .for_each(|tap| controls.handle(tap));
        runner.clock_mut().set_paused(is_paused);
        runner.frame(ms(100), &mut controls.adapt(|pad, _| pad.held(Fire)));
    }
    assert_eq!(*runner.sim().world(), 0);
    controls.handle(DOWN);
    assert!(controls.adapt::<Rules<u32, bool>>(|pad, _| pad.held(Fire)).input(
        Seat::online(2, 0),
        &0,
        runner.clock()
    ));
}

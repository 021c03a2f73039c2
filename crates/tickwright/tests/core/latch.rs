use proptest::prelude::*;
use tickwright::{Clock, Latch, Pad, Stick};

use crate::arena::Button::{self, Fire, Left};
use crate::{fixed, ms, seeded};

/// A latch on a 50 Hz clock.
struct Rig(Latch, Clock);

impl Rig {
    fn new() -> Self {
        Self(Latch::new(), Clock::new(fixed(50)))
    }

    fn frame(&mut self, millis: u64) -> Vec<Pad> {
        self.1.advance(ms(millis));
        std::iter::from_fn(|| self.1.next_step().map(|_| self.0.take(&self.1))).collect()
    }

    /// The steps of a frame, as `#` where the button is held and `.` where it is not.
    fn levels(&mut self, millis: u64, button: Button) -> String {
        levels(&self.frame(millis), button)
    }

    fn tap(&mut self, button: Button) {
        self.0.set_button(button, true, None);
        self.0.set_button(button, false, None);
    }
}

fn levels(pads: &[Pad], button: Button) -> String {
    pads.iter().map(|pad| if pad.held(button) { '#' } else { '.' }).collect()
}

#[test]
fn a_press_waits_through_frames_with_no_step() {
    let mut rig = Rig::new();
    rig.tap(Fire);
    assert_eq!([8, 8, 8, 60].map(|millis| rig.levels(millis, Fire)), ["", "", "#", "..."]);
}

#[test]
fn two_taps_in_one_frame_are_two_presses() {
    let mut rig = Rig::new();
    rig.tap(Fire);
    rig.tap(Fire);
    assert_eq!(rig.levels(100, Fire), "#.#..");
}

#[test]
fn one_buttons_backlog_does_not_delay_another() {
    let mut rig = Rig::new();
    rig.tap(Fire);
    rig.tap(Fire);
    rig.0.set_button(Left, true, None);
    assert_eq!(rig.levels(40, Left), "##");
}

#[test]
fn stamped_presses_land_in_the_step_that_covers_them() {
    let mut rig = Rig::new();
    rig.0.set_button(Fire, true, Some(ms(5)));
    rig.0.set_button(Left, true, Some(ms(47)));
    rig.0.set_button(Button::Right, true, Some(ms(40)));
    rig.0.set_button(Button::Start, true, Some(ms(65)));
    let pads = rig.frame(70);
    assert_eq!(
        [Fire, Left, Button::Right, Button::Start].map(|button| levels(&pads, button)),
        ["###", "..#", ".##", "..."]
    );
    assert_eq!(rig.levels(10, Button::Start), "#");
}

#[test]
fn a_stamp_from_another_clock_does_not_jam_the_button() {
    let mut rig = Rig::new();
    rig.0.set_button(Fire, true, Some(ms(1_700_000_000_000)));
    assert_eq!(rig.levels(20, Fire), "#");
}

#[test]
fn a_flood_drops_whole_taps_counts_them_and_ends_at_the_right_level() {
    let mut rig = Rig::new();
    (0..100).for_each(|_| rig.tap(Fire));
    rig.0.set_button(Fire, true, None);
    rig.tap(Left);
    let pads: Vec<_> = (0..7).flat_map(|_| rig.frame(200)).collect();
    assert_eq!(levels(&pads, Fire), "#.".repeat(31) + &"#".repeat(8));
    assert_eq!((rig.0.dropped_presses(), &levels(&pads, Left)[..3]), (69, "#.."));
}

#[test]
fn taps_while_paused_are_ignored_but_earlier_taps_and_held_buttons_count() {
    let mut rig = Rig::new();
    rig.tap(Fire);
    rig.0.set_paused(true);
    rig.tap(Fire);
    rig.0.set_button(Left, true, None);
    rig.0.add_motion([9.0, 9.0]);
    rig.0.set_paused(false);
    let pads = rig.frame(80);
    assert_eq!(
        (levels(&pads, Fire), levels(&pads, Left), pads[0].motion()),
        ("#...".into(), "####".into(), [0.0; 2])
    );
}

#[test]
fn a_single_step_sees_what_is_held_while_paused() {
    let mut rig = Rig::new();
    rig.0.set_paused(true);
    rig.0.set_button(Left, true, None);
    rig.1.single_step();
    assert_eq!(rig.levels(1, Left), "#");
}

#[test]
fn taps_during_a_hit_stop_wait_for_its_end() {
    let mut rig = Rig::new();
    rig.1.hit_stop(0.035);
    rig.frame(30);
    rig.tap(Fire);
    assert_eq!([20, 25].map(|millis| rig.levels(millis, Fire)), ["", "#."]);
}

#[test]
fn each_click_keeps_its_own_position() {
    let mut rig = Rig::new();
    for (button, position) in [(Fire, [1.0, 2.0]), (Left, [30.5, 4.0])] {
        rig.0.set_pointer(position);
        rig.0.set_click(button, true, None);
    }
    rig.0.set_pointer([7.0, 7.0]);
    let pads = rig.frame(60);
    assert_eq!(pads.iter().map(Pad::pointer).collect::<Vec<_>>(), [[1.0, 2.0], [30.5, 4.0], [7.0, 7.0]]);
    assert_eq!([levels(&pads, Fire), levels(&pads, Left)], ["###", ".##"]);
}

#[test]
fn motion_is_shared_evenly_among_a_frames_steps() {
    let mut rig = Rig::new();
    rig.0.add_motion([9.0, -3.0]);
    rig.0.add_motion([f32::NAN, 1.0]);
    assert_eq!(rig.frame(60).iter().map(Pad::motion).collect::<Vec<_>>(), [[3.0, -1.0]; 3]);
}

#[test]
fn a_stick_has_a_round_dead_zone_and_reaches_one() {
    let mut rig = Rig::new();
    let seen = [[0.14, 0.14], [0.6, 0.0], [0.0, -1.0], [3.0, 4.0], [f32::NAN, 1.0]].map(|position| {
        rig.0.set_stick(Stick::Right, position);
        rig.frame(20)[0].stick(Stick::Right).map(|axis| (axis * 127.0).round())
    });
    assert_eq!(seen, [[0.0, 0.0], [64.0, 0.0], [0.0, -127.0], [76.0, 102.0], [0.0, 0.0]]);
    rig.0.set_dead_zone(0.0);
    rig.0.set_stick(Stick::Left, [0.1, 0.0]);
    assert_eq!(rig.frame(20)[0].stick(Stick::Left), [13.0 / 127.0, 0.0]);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_motion_that_steps_see_sums_to_the_motion_given(
        frames in prop::collection::vec((0_u64..120, -50.0_f32..50.0), 1..200),
    ) {
        let (mut rig, mut owed) = (Rig::new(), 0.0);
        for (millis, motion) in frames.into_iter().chain([(20, 0.0)]) {
            rig.0.add_motion([motion, 0.0]);
            owed += f64::from(motion) - rig.frame(millis).iter().map(|pad| f64::from(pad.motion()[0])).sum::<f64>();
        }
        prop_assert!(owed.abs() <= 0.5 / 256.0);
    }
}

#[test]
fn the_dead_zone_can_be_set_up_to_0_95() {
    let seen = [(0.5, 0.75), (2.0, 0.94), (2.0, 1.0), (-1.0, 0.5)].map(|(dead_zone, lean)| {
        let mut rig = Rig::new();
        rig.0.set_dead_zone(dead_zone);
        rig.0.set_stick(Stick::Left, [lean, 0.0]);
        (rig.frame(20)[0].stick(Stick::Left)[0] * 127.0).round()
    });
    assert_eq!(seen, [64.0, 0.0, 127.0, 64.0]);
}

#[test]
fn being_told_of_a_pause_in_every_frame_lets_no_tap_through() {
    let mut rig = Rig::new();
    for down in [true, false] {
        rig.0.set_paused(true);
        rig.0.set_button(Fire, down, None);
    }
    rig.0.set_paused(false);
    assert_eq!(rig.levels(60, Fire), "...");
}

#[test]
fn a_button_added_twice_is_still_held() {
    assert!(Pad::default().with(Fire).with(Fire).held(Fire));
}

#[test]
fn a_press_that_is_still_held_comes_after_an_earlier_tap() {
    let mut rig = Rig::new();
    rig.tap(Fire);
    rig.0.set_button(Left, true, None);
    assert_eq!(rig.levels(60, Left), ".##");
}

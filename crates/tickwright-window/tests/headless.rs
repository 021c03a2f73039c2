//! What an app sees of its window, with no display.

use std::time::Duration;

use tickwright::{Clock, Event, Key, Rate, Timestep};
use tickwright_canvas::Canvas;
use tickwright_window::{App, Headless, Host, Sound, Window};

/// Runs a 50 Hz clock, and whatever else a test wants in each update.
struct Stepper<F>(Clock, F);

impl<F: FnMut(&mut Host) + 'static> App for Stepper<F> {
    fn update(&mut self, host: &mut Host) {
        self.1(host);
        self.0.advance(host.elapsed());
        while self.0.next_step().is_some() {}
    }

    fn draw(&self, _: &mut Canvas) {}

    fn clock(&mut self) -> Option<&mut Clock> {
        Some(&mut self.0)
    }
}

fn open<F: FnMut(&mut Host) + 'static>(update: F) -> Headless<Stepper<F>> {
    let clock = Clock::new(Timestep::fixed(Rate::hz(50).unwrap()));
    Window::new("Test", [64.0, 48.0]).headless(Stepper(clock, update))
}

/// Taps each key in a frame of its own, 160 ms long, and returns the steps of each frame.
fn steps<F: FnMut(&mut Host) + 'static>(window: &mut Headless<Stepper<F>>, keys: &[Key]) -> Vec<u32> {
    let frame = |&key| {
        window.tap(key);
        window.update(Duration::from_millis(160));
        window.app().0.frame_steps()
    };
    keys.iter().map(frame).collect()
}

#[test]
fn debug_keys_pause_and_step_only_while_the_overlay_shows() {
    use Key::{A, F3, F6, F7};
    assert_eq!(
        steps(&mut open(|host| host.set_debug_keys(true)), &[F6, F3, F6, F7, A, F7, F3]),
        [8, 8, 0, 1, 0, 1, 9]
    );
}

#[test]
fn the_slow_key_halves_the_speed_four_times_and_closing_the_overlay_restores_it() {
    let mut window = open(|host| host.set_debug_keys(true));
    let speeds = [Key::F3, Key::F8, Key::F8, Key::F8, Key::F8, Key::F8, Key::F8, Key::F3].map(|key| {
        steps(&mut window, &[key]);
        window.app().0.speed()
    });
    assert_eq!(speeds, [1.0, 0.5, 0.25, 0.125, 0.0625, 1.0, 0.5, 1.0]);
}

#[test]
fn by_default_the_debug_keys_work_in_a_debug_build_only() {
    let paused = steps(&mut open(|_| {}), &[Key::F3, Key::F6])[1] == 0;
    assert_eq!(paused, cfg!(debug_assertions));
}

#[test]
fn a_window_does_not_open_with_a_control_that_could_do_nothing() {
    use tickwright_window::{ErrorKind, TouchPad};
    let window = || Window::new("Test", [64.0, 48.0]);
    let windows = [
        window().bindings(tickwright::Bindings::new().bind_pointer(8)),
        window().touch_pad((4..9).fold(TouchPad::four_way(), |pad, zone| pad.button("A", zone))),
        window().touch_pad(TouchPad::four_way().small_button("A", 32)),
    ];
    for window in windows {
        assert_eq!(window.run(open(|_| {}).close()).unwrap_err().kind(), ErrorKind::Bindings);
    }
}

#[test]
fn an_app_can_forbid_the_debug_keys() {
    let mut window = open(|host| host.set_debug_keys(false));
    assert_eq!(steps(&mut window, &[Key::F3, Key::F6, Key::F7, Key::F8]), [8; 4]);
    assert!(window.host().shows_overlay());
}

#[test]
fn losing_focus_releases_keys_and_is_told_once() {
    let mut window = open(|host| host.set_vsync(!host.lost_focus()));
    window.handle(Event::Key(Key::A, true));
    window.handle(Event::FocusLost);
    window.update(Duration::ZERO);
    assert!(!window.host().vsync() && !window.host().controls().held(Key::A));
    window.update(Duration::ZERO);
    assert!(window.host().vsync());
}

#[test]
fn a_sound_takes_the_volume_and_a_silent_sound_is_not_started() {
    let beep = Sound::from_samples(8000, &[0.5; 8]).unwrap();
    let mut window = open(move |host| {
        for volume in [9.0, 0.5, 0.0, f32::NAN] {
            host.set_volume(volume);
            host.play(&beep);
        }
    });
    steps(&mut window, &[Key::A, Key::A]);
    assert_eq!(window.sounds().map(|(_, volume)| volume).collect::<Vec<_>>(), [1.0, 0.5]);
}

#[test]
fn the_canvas_takes_a_new_size_in_the_same_frame() {
    let mut window = open(|host| host.set_size([100.0, 200.0]));
    window.update(Duration::ZERO);
    assert_eq!(window.draw().size(), [100.0, 200.0]);
}

#[test]
fn a_rumble_is_kept_within_its_limits() {
    let mut window = open(|host| {
        host.rumble(1, 0.5, 0.25);
        host.rumble(0, 7.0, f32::INFINITY);
        host.rumble(0, f32::NAN, -1.0);
    });
    for _ in 0..2 {
        window.update(Duration::ZERO);
    }
    assert_eq!(Vec::from_iter(window.rumbles()), [(1, 0.5, 0.25), (0, 1.0, 5.0), (0, 0.0, 0.0)]);
}

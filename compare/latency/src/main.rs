//! `latency SIDE [STEPS_A_SECOND]` opens a Wayland window that is white while Escape is down. It says `drawn` on standard error in
//! the first frame that shows each change.
//!
//! The peers answer in the frame itself. tickwright goes through its step, 60 Hz by default, and blending, as a game does.

use std::cell::Cell;
use std::num::NonZero;

use bevy::prelude as bv;
use bevy::prelude::PluginGroup;
use macroquad::prelude as mq;
use tickwright::{Bindings, Game, Key, Pad, Rate, Runner, Sim, Step, Timestep, actions};
use tickwright_canvas::Color;
use tickwright_window::Window;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rate = Rate::hz(std::env::args().nth(2).map_or(Ok(60), |rate| rate.parse())?)?;
    match std::env::args().nth(1).as_deref() {
        Some("tickwright") => in_tickwright(rate, false)?,
        Some("low-latency") => in_tickwright(rate, true)?,
        Some("macroquad") => in_macroquad(),
        Some("bevy") => in_bevy(false),
        Some("framepace") => in_bevy(true),
        _ => return Err("usage: latency tickwright|low-latency|macroquad|bevy|framepace".into()),
    }
    Ok(())
}

#[derive(Default)]
struct Witness(Cell<bool>);

impl Witness {
    fn sees(&self, is_lit: bool) {
        if self.0.replace(is_lit) != is_lit {
            eprintln!("drawn");
        }
    }
}

actions! { enum Button { Light } }

struct Lamp;

impl Game for Lamp {
    type World = f32;
    type Input = Pad;
    type Effect = ();

    fn update(&self, light: &mut f32, step: &mut Step<Self>) {
        *light = step.input(0).held(Button::Light).into();
    }
}

fn in_tickwright(rate: Rate, low_latency: bool) -> Result<(), tickwright_window::Error> {
    let (witness, last_light) = (Witness::default(), Cell::new(0.0));
    let runner = Runner::new(Sim::new(Lamp, 0.0).with_timestep(Timestep::fixed(rate)));
    let window =
        Window::new("Lamp", [160.0, 112.0]).bindings(Bindings::new().bind(Button::Light, Key::Escape));
    window.low_latency(low_latency).play(runner, move |frame, canvas| {
        let light = frame.blend(|light| *light);
        let change = light - last_light.replace(light);
        if change != 0.0 {
            witness.sees(change > 0.0);
        }
        canvas.rect([0.0; 2], canvas.size(), Color::WHITE.faded(light));
    })
}

fn in_macroquad() {
    let mut window = mq::Conf::default();
    window.platform.linux_backend = macroquad::miniquad::conf::LinuxBackend::WaylandOnly;
    macroquad::Window::from_config(window, async {
        let witness = Witness::default();
        loop {
            let is_lit = mq::is_key_down(mq::KeyCode::Escape);
            witness.sees(is_lit);
            mq::clear_background(if is_lit { mq::WHITE } else { mq::BLACK });
            mq::next_frame().await;
        }
    });
}

/// Built without the feature `multi_threaded`, Bevy renders in the same frame, which is its quickest.
fn in_bevy(is_paced: bool) {
    let window = bv::Window { desired_maximum_frame_latency: NonZero::new(1), ..bv::default() };
    let mut app = bv::App::new();
    app.add_plugins(
        bv::DefaultPlugins.set(bv::WindowPlugin { primary_window: Some(window), ..bv::default() }),
    );
    if is_paced {
        app.add_plugins(bevy_framepace::FramepacePlugin);
    }
    app.world_mut().spawn((bv::Camera2d, bv::Msaa::Off));
    let light = |keys: bv::Res<bv::ButtonInput<bv::KeyCode>>,
                 mut clear: bv::ResMut<bv::ClearColor>,
                 witness: bv::Local<Witness>| {
        let is_lit = keys.pressed(bv::KeyCode::Escape);
        witness.sees(is_lit);
        clear.0 = if is_lit { bv::Color::WHITE } else { bv::Color::BLACK };
    };
    app.add_systems(bv::Update, light).run();
}

//! The rules: one lap from a standing start.

use std::sync::LazyLock;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tickwright::file::GameFile;
use tickwright::{Game, Pad, Rng, Step, Timer, actions, math};

actions! { pub enum Act { Throttle, Brake, Left, Right, Rewind, FollowPointer } }

pub const ROAD_WIDTH: f32 = 130.0;
pub const TOP_SPEED: f32 = 520.0;
pub const TREE_REACH: f32 = 26.0;
#[rustfmt::skip]
const CORNERS: [[f32; 2]; 13] = [
    [0.0, 0.0], [0.0, -600.0], [250.0, -1000.0], [750.0, -950.0], [900.0, -550.0], [600.0, -250.0], [750.0, 100.0],
    [1250.0, 50.0], [1500.0, 400.0], [1200.0, 850.0], [650.0, 750.0], [200.0, 850.0], [0.0, 500.0],
];
const POINTS_A_CORNER: usize = 12;

/// The middle of the road: a smooth loop through the corners.
pub static TRACK: LazyLock<Vec<Vec2>> = LazyLock::new(|| {
    let point = |n: usize| {
        let [a, b, c, d] =
            [12, 0, 1, 2].map(|next| Vec2::from(CORNERS[(n / POINTS_A_CORNER + next) % CORNERS.len()]));
        let t = (n % POINTS_A_CORNER) as f32 / POINTS_A_CORNER as f32;
        b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
    };
    (0..CORNERS.len() * POINTS_A_CORNER).map(point).collect()
});

pub static TREES: LazyLock<Vec<Vec2>> = LazyLock::new(|| {
    let mut rng = Rng::new(7);
    let places = (0..500).map(|_| Vec2::new(rng.between(-500.0, 2000.0), rng.between(-1500.0, 1400.0)));
    places.filter(|tree| TRACK.iter().all(|point| point.distance(*tree) > ROAD_WIDTH)).collect()
});

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct World {
    pub position: Vec2,
    pub velocity: Vec2,
    /// Clockwise from straight up.
    pub heading: f32,
    pub throttle: f32,
    /// The points of the track that have been passed.
    pub passed: usize,
    pub lights: u32,
    light_timer: Timer,
    /// Since the first light, which is the time that a ghost keeps to.
    pub seconds: f64,
    pub lap_seconds: f64,
}

impl Default for World {
    fn default() -> Self {
        let position = TRACK[0];
        let velocity = Vec2::ZERO;
        let light_timer = Timer::repeating(0.6);
        Self {
            position,
            velocity,
            heading: 0.0,
            throttle: 0.0,
            passed: 0,
            lights: 3,
            light_timer,
            seconds: 0.0,
            lap_seconds: 0.0,
        }
    }
}

impl World {
    pub fn has_finished(&self) -> bool {
        self.passed == TRACK.len()
    }

    pub fn forwards(&self) -> Vec2 {
        Vec2::new(math::sin(self.heading), -math::cos(self.heading))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Light,
    Go,
    Crash,
    Finish,
}

#[derive(Clone)]
pub struct Race {
    rules: u32,
}

impl Race {
    /// Under version 1, a tree can push the car into another.
    pub const LATEST: Self = Self { rules: 2 };

    /// The rules that a replay was recorded under.
    pub fn of(replay: &GameFile) -> Self {
        Self { rules: replay.rules_version().min(Self::LATEST.rules) }
    }
}

impl Game for Race {
    type World = World;
    type Input = Pad;
    type Effect = Effect;

    fn update(&self, car: &mut World, step: &mut Step<Self>) {
        let pad = if car.has_finished() { Pad::default().with(Act::Brake) } else { *step.input(0) };
        car.seconds += step.duration().as_secs_f64();
        car.throttle = pad.amount(Act::Throttle).max(pad.amount(Act::FollowPointer));
        if car.lights > 0 {
            if car.light_timer.advance(step.duration()) > 0 {
                car.lights -= 1;
                step.emit(if car.lights == 0 { Effect::Go } else { Effect::Light });
            }
            return;
        }
        let before = car.position;
        drive(car, pad, step.dt());
        if hit_trees(car, step) && self.rules >= 2 && tree_within(TREE_REACH - 0.01, car).is_some() {
            car.position = before;
        }
        if !car.has_finished() {
            car.lap_seconds += step.duration().as_secs_f64();
            follow_track(car);
            if car.has_finished() {
                step.emit(Effect::Finish);
                step.slow_motion(0.3, 0.8);
            }
        }
    }

    fn name(&self) -> &str {
        "racer"
    }

    fn version(&self) -> &str {
        env!("CARGO_PKG_VERSION")
    }

    fn rules_version(&self) -> u32 {
        self.rules
    }
}

fn drive(car: &mut World, pad: Pad, dt: f32) {
    let forwards = car.forwards();
    let mut speed = car.velocity.dot(forwards);
    let mut slide = car.velocity.dot(forwards.perp());
    let steering = match pad.held(Act::FollowPointer) {
        true => 3.0 * forwards.perp().dot((Vec2::from(pad.pointer()) - car.position).normalize_or_zero()),
        false => pad.amount(Act::Right) - pad.amount(Act::Left),
    };
    let is_on_road = TRACK.iter().any(|point| point.distance(car.position) < ROAD_WIDTH / 2.0 + 8.0);
    let drag = if is_on_road { 0.8 } else { 2.6 };
    // The brake also reverses, except past the flag.
    let slowest = if car.has_finished() { 0.0 } else { -100.0 };
    speed += (0.8 * TOP_SPEED * car.throttle - 600.0 * pad.amount(Act::Brake) - drag * speed) * dt;
    speed = speed.max(slowest);
    slide -= 6.0 * slide * dt;
    car.velocity = forwards * speed + forwards.perp() * slide;
    car.position += car.velocity * dt;
    car.heading += 2.6 * steering.clamp(-1.0, 1.0) * (speed / 160.0).clamp(-1.0, 1.0) * dt;
}

fn tree_within(reach: f32, car: &World) -> Option<Vec2> {
    TREES.iter().copied().find(|tree| tree.distance(car.position) < reach)
}

/// Returns whether it hit one.
fn hit_trees(car: &mut World, step: &mut Step<Race>) -> bool {
    let Some(tree) = tree_within(TREE_REACH, car) else { return false };
    let away = (car.position - tree).normalize_or(Vec2::Y);
    let impact = -car.velocity.dot(away);
    car.position = tree + away * TREE_REACH;
    car.velocity += 1.4 * impact.max(0.0) * away;
    if impact > 80.0 {
        step.emit(Effect::Crash);
        step.hit_stop(0.08);
    }
    true
}

/// Every point has to be passed close by, so a short cut does not count.
fn follow_track(car: &mut World) {
    while !car.has_finished() {
        let [point, next] = [1, 2].map(|ahead| TRACK[(car.passed + ahead) % TRACK.len()]);
        if car.position.distance(point) > 2.0 * ROAD_WIDTH || (car.position - point).dot(next - point) < 0.0 {
            break;
        }
        car.passed += 1;
    }
}

//! The rules, tried in an empty arena that each test furnishes.

mod combat;
mod explore;
mod figures;
mod flow;
mod movement;
mod stages;
mod sweep;

use tickwright::{Pad, Rate, Sim, Timer, Timestep};

use super::pieces::{Goal, Item};
use super::*;

fn at(x: f32, y: f32) -> Point {
    Point { x, y }
}

fn holding(buttons: &[Button]) -> Pad {
    buttons.iter().fold(Pad::default(), |pad, &button| pad.with(button))
}

fn hz(rate: u32) -> Timestep {
    Timestep::fixed(Rate::hz(rate).unwrap())
}

/// Reboot's first stage with no walls and no enemy ever let in. The player is at (120, 104), unshielded.
struct Arena {
    game: Tanks,
    world: World,
}

impl Arena {
    fn new() -> Self {
        Self::of(Edition::Reboot, 1)
    }

    fn of(edition: Edition, players: usize) -> Self {
        let mut stage = Edition::Reboot.stages().remove(0);
        stage.at_once = 0;
        stage.terrain.0.as_flattened_mut().iter_mut().filter(|cell| **cell != Cell::Core).for_each(|cell| {
            *cell = Cell::Floor;
        });
        let game = Tanks { edition, stages: vec![stage] };
        let mut world = game.world_at_stage(1, 1, players);
        for player in world.players.iter_mut() {
            player.shield = None;
        }
        world.players[0].position = at(120.0, 104.0);
        Self { game, world }
    }

    fn player_at(mut self, position: Point) -> Self {
        self.world.players[0].position = position;
        self
    }

    /// Fills the cells in these columns and rows.
    fn fill(mut self, cell: Cell, columns: std::ops::Range<usize>, rows: std::ops::Range<usize>) -> Self {
        for row in self.world.terrain.0[rows].iter_mut() {
            row[columns.clone()].fill(cell);
        }
        self
    }

    /// Adds an enemy that does not fire or think.
    fn enemy(mut self, kind: Malware, position: Point, facing: Direction) -> Self {
        let never = Some(Timer::once(1000.0));
        let enemy = Enemy::new(self.world.next_id(), kind, position);
        self.world.enemies.push(Enemy { facing, entering: None, reload: never, rethink: never, ..enemy });
        self
    }

    fn frozen(mut self) -> Self {
        self.world.breakpoint = Some(Timer::once(1000.0));
        self
    }

    fn shot(mut self, shooter: Shooter, position: Point, direction: Direction, speed: f32) -> Self {
        let id = self.world.next_id();
        self.world.shots.push(Shot { id, shooter, position, direction, speed, heavy: false });
        self
    }

    /// Adds an enemy's shot that is already touching a place.
    fn hit_on(self, position: Point) -> Self {
        self.shot(Shooter::Enemy(0), position.moved(Direction::Up, 10.0), Direction::Down, 100.0)
    }

    /// Puts an item under the player.
    fn item(mut self, power: Power) -> Self {
        self.world.item =
            Some(Item { power, position: self.world.players[0].position, lifetime: Timer::once(9.0) });
        self
    }

    fn start(self, timestep: Timestep) -> Sim<Tanks> {
        let players = self.world.players.len();
        Sim::new(self.game, self.world).with_players(players).unwrap().with_timestep(timestep)
    }
}

fn run(sim: &mut Sim<Tanks>, steps: u32, pad: Pad) {
    for _ in 0..steps {
        sim.step(&[pad]);
    }
}

/// Steps with no input until something holds, and counts the steps.
fn steps_until(sim: &mut Sim<Tanks>, holds: impl Fn(&World) -> bool) -> u32 {
    (1..10_000)
        .find(|_| {
            sim.step(&[]);
            holds(sim.world())
        })
        .expect("it never happened")
}

fn player(sim: &Sim<Tanks>) -> Player {
    sim.world().players[0]
}

#[track_caller]
fn assert_near(actual: Point, expected: Point) {
    assert!(actual.distance(expected) < 0.01, "{actual:?} is not {expected:?}");
}

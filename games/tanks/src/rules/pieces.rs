//! What stands on the field, as plain data. The world holds these, and a module for each kind moves them.

use serde::{Deserialize, Serialize};
use tickwright::Timer;

use super::gun::Gun;
use super::{CELL, Direction, Malware, Point, Square, Stage};

const ENTERING_SECONDS: f32 = 0.8;

/// What the players guard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Core {
    pub(crate) position: Point,
    pub(crate) health: u8,
}

impl Core {
    pub(crate) const FULL_HEALTH: u8 = 3;

    /// The core and the ring of cells round it.
    pub(crate) fn with_wall(self) -> Square {
        Square { center: self.position, radius: 2.0 * CELL }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Player {
    /// New for each tank.
    pub(crate) id: u32,
    pub(crate) position: Point,
    pub(crate) facing: Direction,
    /// The direction last asked for, which wins while two are held.
    pub(super) wanted: Direction,
    /// Tanks left, counting the one on the field.
    pub(crate) lives: u8,
    pub(crate) respawn: Option<Timer>,
    pub(crate) shield: Option<Timer>,
    pub(crate) reload: Option<Timer>,
    /// Fire was tapped just before the gun was ready.
    pub(super) fire_waiting: bool,
    pub(crate) overclocked: bool,
    /// On this stage, in the order of [`Malware::ALL`].
    pub(crate) kills: [u8; Malware::ALL.len()],
}

impl Player {
    /// In pixels a second.
    pub(crate) const SPEED: f32 = 50.0;
    pub(super) const RESPAWN_SECONDS: f32 = 1.2;
    pub(super) const NEW: Self = Self {
        id: 0,
        position: Point { x: 0.0, y: 0.0 },
        facing: Direction::Up,
        wanted: Direction::Up,
        lives: 3,
        respawn: None,
        shield: None,
        reload: None,
        fire_waiting: false,
        overclocked: false,
        kills: [0; Malware::ALL.len()],
    };

    pub(crate) fn is_alive(&self) -> bool {
        self.lives > 0 && self.respawn.is_none()
    }

    pub(crate) fn body(&self) -> Square {
        Square { center: self.position, radius: CELL }
    }

    pub(crate) fn gun(&self) -> Gun {
        if self.overclocked {
            Gun { speed: 220.0, reload_seconds: 0.28, heavy: true }
        } else {
            Gun { speed: 170.0, reload_seconds: 0.4, heavy: false }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Enemy {
    pub(crate) id: u32,
    pub(crate) kind: Malware,
    pub(crate) position: Point,
    pub(crate) facing: Direction,
    pub(crate) health: u8,
    /// It drops an item when destroyed.
    pub(crate) carrier: bool,
    /// While this runs it takes up its place, but can neither act nor be shot.
    pub(crate) entering: Option<Timer>,
    pub(crate) reload: Option<Timer>,
    pub(super) goal: Goal,
    pub(super) rethink: Option<Timer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Goal {
    Roam,
    Core,
    Player,
}

impl Enemy {
    pub(super) fn new(id: u32, kind: Malware, position: Point) -> Self {
        Self {
            id,
            kind,
            position,
            facing: Direction::Down,
            health: kind.traits().health,
            carrier: false,
            entering: Some(Timer::once(ENTERING_SECONDS)),
            reload: Some(Timer::once(1.0)),
            goal: Goal::Roam,
            rethink: None,
        }
    }

    pub(crate) fn body(&self) -> Square {
        Square { center: self.position, radius: self.kind.radius() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shot {
    pub(crate) id: u32,
    pub(crate) shooter: Shooter,
    pub(crate) position: Point,
    pub(crate) direction: Direction,
    pub(crate) speed: f32,
    pub(crate) heavy: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Shooter {
    /// By number.
    Player(usize),
    /// By id.
    Enemy(u32),
}

impl Shot {
    pub(crate) const RADIUS: f32 = 2.0;

    pub(crate) fn body(&self) -> Square {
        Square { center: self.position, radius: Self::RADIUS }
    }

    pub(crate) fn velocity(&self) -> [f32; 2] {
        self.direction.velocity(self.speed)
    }

    pub(crate) fn is_by_player(&self) -> bool {
        matches!(self.shooter, Shooter::Player(_))
    }
}

/// What an item does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Power {
    /// Freezes every enemy for 8 s.
    Breakpoint,
    /// Turns the wall round the core to silicon for 15 s, and leaves it mended.
    Firewall,
    /// A faster, heavier gun, until the tank is lost.
    Overclock,
    /// A shield for 10 s.
    Sandbox,
    /// Destroys every enemy on the field but the boss.
    Purge,
    /// One more tank.
    Backup,
}

impl Power {
    pub(crate) const ALL: [Self; 6] =
        [Self::Breakpoint, Self::Firewall, Self::Overclock, Self::Sandbox, Self::Purge, Self::Backup];

    pub(crate) fn name(self) -> &'static str {
        ["BREAKPOINT", "FIREWALL", "OVERCLOCK", "SANDBOX", "PURGE", "BACKUP"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Item {
    pub(crate) power: Power,
    pub(crate) position: Point,
    pub(crate) lifetime: Timer,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spawner {
    /// How many of the stage's enemies have come in.
    pub(super) entered: usize,
    pub(super) timer: Timer,
    /// The next enemy's time has come. It waits while the field is full or every gate is blocked.
    pub(super) is_due: bool,
}

impl Spawner {
    pub(super) fn new(interval: f32) -> Self {
        Self { entered: 0, timer: Timer::repeating(interval), is_due: true }
    }

    /// The enemies still to come.
    pub(crate) fn queue<'a>(&self, stage: &'a Stage) -> &'a [Malware] {
        stage.enemies.get(self.entered..).unwrap_or_default()
    }
}

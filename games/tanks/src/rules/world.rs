//! The world: everything that can change, as plain data.

use serde::{Deserialize, Serialize};
use tickwright::{Rng, Timer};

use super::pieces::{Item, Spawner};
use super::stage::MAX_AT_ONCE;
use super::{Core, Enemy, MAX_PLAYERS, Player, Shot, Square, Terrain};

/// Each further player brings one more, and there may be a boss.
pub(super) const MAX_ENEMIES: usize = MAX_AT_ONCE + MAX_PLAYERS;
/// More than all tanks together can keep in the air.
pub(super) const MAX_SHOTS: usize = 64;

/// The whole state of a game, from the title screen to victory.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct World {
    pub(crate) screen: Screen,
    pub(crate) screen_timer: Option<Timer>,
    /// Game time so far. Nothing in play depends on it: it lets the view animate in step with pause, slow
    /// motion and rewind.
    pub(crate) seconds: f64,
    pub(super) run_id: u64,
    /// Counted from 1.
    pub(crate) stage: usize,
    pub(crate) score: u32,
    pub(crate) best_score: u32,
    pub(crate) terrain: Terrain,
    pub(crate) core: Core,
    pub(crate) players: Vec<Player>,
    pub(crate) enemies: Vec<Enemy>,
    pub(crate) shots: Vec<Shot>,
    pub(crate) spawner: Spawner,
    pub(crate) item: Option<Item>,
    /// While this runs, enemies are frozen.
    pub(crate) breakpoint: Option<Timer>,
    /// While this runs, the wall round the core is silicon.
    pub(crate) firewall: Option<Timer>,
    pub(super) rng: Rng,
    last_id: u32,
}

/// Where a run has got to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Screen {
    /// Waiting for Start or Fire.
    Title,
    /// The next stage's name.
    Card,
    /// The fight.
    Play,
    /// A moment on the field after the last enemy fell.
    Won,
    /// A moment on the field after the core or the last tank fell.
    Lost,
    /// The stage's kills and bonus.
    Tally,
    /// The end of a lost run.
    GameOver,
    /// The end of a won run.
    Victory,
}

impl Screen {
    /// Whether things move on the field.
    pub fn is_live(self) -> bool {
        matches!(self, Self::Play | Self::Won | Self::Lost)
    }

    /// How long the screen lasts. One that waits for a button is shown at least this long by the bot, and
    /// the end of a run ignores Fire for this long, since the player may still be mashing it.
    fn seconds(self) -> Option<f32> {
        match self {
            Self::Play => None,
            Self::Title => Some(0.5),
            Self::Lost | Self::GameOver => Some(1.5),
            Self::Card | Self::Won => Some(2.0),
            Self::Tally | Self::Victory => Some(3.5),
        }
    }
}

impl World {
    /// A world at the title screen, for 1 to 4 players.
    pub fn new(seed: u64, players: usize) -> Self {
        let mut world = Self {
            screen: Screen::Title,
            screen_timer: None,
            seconds: 0.0,
            run_id: 0,
            stage: 1,
            score: 0,
            best_score: 0,
            terrain: Terrain::default(),
            core: Core::default(),
            players: vec![Player::NEW; players.clamp(1, MAX_PLAYERS)],
            enemies: Vec::with_capacity(MAX_ENEMIES),
            shots: Vec::with_capacity(MAX_SHOTS),
            spawner: Spawner::new(1.0),
            item: None,
            breakpoint: None,
            firewall: None,
            rng: Rng::new(seed),
            last_id: 0,
        };
        world.show(Screen::Title);
        world
    }

    /// The screen being shown.
    pub fn screen(&self) -> Screen {
        self.screen
    }

    /// The stage being played, counted from 1.
    pub fn stage(&self) -> usize {
        self.stage
    }

    /// Tells one run from another. It is fixed on leaving the title, so a run that is rewound or reloaded
    /// and ends twice can be given one line of a score table.
    pub fn run_id(&self) -> u64 {
        self.run_id
    }

    /// The score of this run, which the players share.
    pub fn score(&self) -> u32 {
        self.score
    }

    /// The highest score of any run in this world, this one included.
    pub fn best_score(&self) -> u32 {
        self.best_score
    }

    /// How many players there are.
    pub fn player_count(&self) -> usize {
        self.players.len()
    }

    /// The players whose tanks are on the field, with their numbers.
    pub(crate) fn living_players(&self) -> impl Iterator<Item = (usize, &Player)> {
        self.players.iter().enumerate().filter(|(_, player)| player.is_alive())
    }

    /// The space taken by each tank, friend or foe.
    pub(super) fn tanks(&self) -> impl Iterator<Item = Square> {
        self.living_players().map(|(_, player)| player.body()).chain(self.enemies.iter().map(Enemy::body))
    }

    /// A key for a tank or shot. The view blends only what keeps its key, so nothing new streaks in.
    pub(super) fn next_id(&mut self) -> u32 {
        self.last_id = self.last_id.wrapping_add(1);
        self.last_id
    }

    pub(super) fn show(&mut self, screen: Screen) {
        self.screen = screen;
        self.screen_timer = screen.seconds().map(Timer::once);
    }

    pub(super) fn add_score(&mut self, points: u32) {
        self.score = self.score.saturating_add(points);
        self.best_score = self.best_score.max(self.score);
    }
}

/// The runner copies the world before every step. A derived `clone_from` would allocate each time.
impl Clone for World {
    fn clone(&self) -> Self {
        let mut copy = Self::new(0, MAX_PLAYERS);
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        fn refill<T: Copy>(list: &mut Vec<T>, source: &[T]) -> Vec<T> {
            source.clone_into(list);
            std::mem::take(list)
        }
        *self = Self {
            players: refill(&mut self.players, &source.players),
            enemies: refill(&mut self.enemies, &source.enemies),
            shots: refill(&mut self.shots, &source.shots),
            rng: source.rng.clone(),
            ..*source
        };
    }
}

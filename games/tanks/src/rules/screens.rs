//! The course of a run, from the title round to the title again. Screens are part of the world, so a
//! replay or a network game goes through them like any other step.

use serde::{Deserialize, Serialize};
use tickwright::Timer;

use super::edition::Highlight;
use super::spawner::Spawner;
use super::world::Core;
use super::{Button, Effect, Player, Step, Tanks, World, boss, count_down, player};

/// Points for each point of health that the core has left when a stage is won.
pub(crate) const CORE_BONUS: u32 = 200;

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

pub(super) fn update(game: &Tanks, world: &mut World, step: &mut Step) {
    count_down(&mut world.screen_timer, step);
    let is_over = world.screen_timer.is_none();
    let pressed = |action| (0..world.players.len()).any(|player| step.pressed(player, action));
    let go_on = pressed(Button::Start) || is_over && pressed(Button::Fire);
    let is_out = |number: usize| world.players[number].lives == 0 || !step.is_present(number);
    let (score, stage) = (world.score, world.stage);
    match world.screen {
        Screen::Title if go_on || pressed(Button::Fire) => {
            begin_run(world);
            begin_stage(game, world, 1, step);
        }
        Screen::Card if is_over => show(world, Screen::Play),
        Screen::Play if world.core.health == 0 || (0..world.players.len()).all(is_out) => {
            game.edition.dwell_on(Highlight::Decisive, step);
            show(world, Screen::Lost);
        }
        Screen::Play if world.enemies.is_empty() && world.spawner.queue(game.stage(world)).is_empty() => {
            game.edition.dwell_on(Highlight::Decisive, step);
            step.emit(Effect::StageWon);
            show(world, Screen::Won);
        }
        Screen::Won if is_over => {
            world.add_score(CORE_BONUS * u32::from(world.core.health));
            show(world, Screen::Tally);
        }
        Screen::Lost if is_over => {
            step.emit(Effect::GameOver { score, stage });
            show(world, Screen::GameOver);
        }
        Screen::Tally if (is_over || go_on) && stage < game.stage_count() => {
            begin_stage(game, world, stage + 1, step);
        }
        Screen::Tally if is_over || go_on => {
            step.emit(Effect::Victory { score, stage });
            show(world, Screen::Victory);
        }
        Screen::GameOver | Screen::Victory if go_on => show(world, Screen::Title),
        _ => {}
    }
}

pub(super) fn show(world: &mut World, screen: Screen) {
    world.screen = screen;
    world.screen_timer = screen.seconds().map(Timer::once);
}

pub(super) fn begin_run(world: &mut World) {
    world.run_id = u64::from(world.rng.next_u32()) << 32 ^ world.seconds.to_bits();
    world.score = 0;
    world.players.fill(Player::NEW);
}

fn begin_stage(game: &Tanks, world: &mut World, number: usize, step: &mut Step) {
    set_stage(game, world, number);
    step.emit(Effect::StageBegan);
    show(world, Screen::Card);
}

/// Lays out a stage. The score, lives and Overclock carry over, and a player who was out gets one tank.
pub(super) fn set_stage(game: &Tanks, world: &mut World, number: usize) {
    world.stage = number;
    let stage = game.stage(world);
    world.terrain = stage.terrain;
    world.core = Core { position: stage.core, health: Core::FULL_HEALTH };
    world.spawner = Spawner::new(stage.interval);
    world.enemies.clear();
    world.shots.clear();
    (world.item, world.breakpoint, world.firewall) = (None, None, None);
    for number in 0..world.players.len() {
        let Player { lives, overclocked, .. } = world.players[number];
        world.players[number] = Player { lives: lives.max(1), overclocked, ..Player::NEW };
        player::spawn(stage, world, number);
    }
    if let Some(position) = stage.boss {
        boss::enter(world, position);
    }
}

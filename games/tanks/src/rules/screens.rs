//! The course of a run, from the title round to the title again. Screens are part of the world, so a
//! replay or a network game goes through them like any other step.

use super::edition::Highlight;
use super::pieces::Spawner;
use super::{Button, Core, Effect, Player, Screen, Step, Tanks, World, boss, count_down, player};

/// Points for each point of health that the core has left when a stage is won.
pub(crate) const CORE_BONUS: u32 = 200;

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
        Screen::Card if is_over => world.show(Screen::Play),
        Screen::Play if world.core.health == 0 || (0..world.players.len()).all(is_out) => {
            game.edition.dwell_on(Highlight::Decisive, step);
            world.show(Screen::Lost);
        }
        Screen::Play if world.enemies.is_empty() && world.spawner.queue(game.stage(world)).is_empty() => {
            game.edition.dwell_on(Highlight::Decisive, step);
            step.emit(Effect::StageWon);
            world.show(Screen::Won);
        }
        Screen::Won if is_over => {
            world.add_score(CORE_BONUS * u32::from(world.core.health));
            world.show(Screen::Tally);
        }
        Screen::Lost if is_over => {
            step.emit(Effect::GameOver { score, stage });
            world.show(Screen::GameOver);
        }
        Screen::Tally if (is_over || go_on) && stage < game.stage_count() => {
            begin_stage(game, world, stage + 1, step);
        }
        Screen::Tally if is_over || go_on => {
            step.emit(Effect::Victory { score, stage });
            world.show(Screen::Victory);
        }
        Screen::GameOver | Screen::Victory if go_on => world.show(Screen::Title),
        _ => {}
    }
}

pub(super) fn begin_run(world: &mut World) {
    world.run_id = u64::from(world.rng.next_u32()) << 32 ^ world.seconds.to_bits();
    world.score = 0;
    world.players.fill(Player::NEW);
}

fn begin_stage(game: &Tanks, world: &mut World, number: usize, step: &mut Step) {
    set_stage(game, world, number);
    step.emit(Effect::StageBegan);
    world.show(Screen::Card);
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
    world.item = None;
    world.breakpoint = None;
    world.firewall = None;
    for number in 0..world.players.len() {
        let Player { lives, overclocked, .. } = world.players[number];
        world.players[number] = Player { lives: lives.max(1), overclocked, ..Player::NEW };
        player::spawn(stage, world, number);
    }
    if let Some(position) = stage.boss {
        boss::enter(world, position);
    }
}

//! A round is won by the last puck on the floe. That gives three points, and each puck that one pushes off gives one.

use rapier2d::prelude::*;
use tickwright::{Error, ErrorKind, Game, MAX_PLAYERS, Pad, Result, Step, Stick, actions, math};

use crate::bot;
use crate::world::{Kind, Phase, World};

actions! { pub enum Act { Up, Down, Left, Right, Dash } }

// Times are in steps.
pub const COUNTDOWN: u32 = 120;
pub const DASH_WAIT: u32 = 75;
pub const FALL: u32 = 40;
pub const ROUND_OVER: u32 = 250;
const PODIUM: u32 = 240;
const MELT_FROM: u32 = 6 * 60;
const DASH: u32 = 18;
const STUN: u32 = 20;
const BLAME: u32 = 150;

const ACCELERATION: f32 = 12.0;
const DASH_SPEED: f32 = 8.0;
/// A puck that is hit by a dash gets this speed besides the bounce, and more for each second of the round.
const KNOCK: f32 = 1.5;
const KNOCK_GROWTH: f32 = 0.2;
/// The share of its radius that the floe loses in a second.
const MELTING: f32 = 0.045;
/// A lighter touch than this impulse is not heard, and blames nobody.
const BUMP: f32 = 1.5;
const NAME_LETTERS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Go,
    Dash { player: usize },
    Bump { pieces: [usize; 2], at: [f32; 2], strength: f32 },
    Splash { piece: usize, at: [f32; 2] },
    RoundOver,
}

#[derive(Clone, Copy, Debug)]
pub struct Shove;

impl Game for Shove {
    type World = World;
    type Input = Pad;
    type Effect = Effect;

    fn update(&self, world: &mut World, step: &mut Step<Self>) {
        note_who_plays(world, step);
        if world.round == 0 {
            begin_round(world);
        }
        if world.phase == Phase::Fight {
            drive_pucks(world, step);
        }
        if matches!(world.phase, Phase::Fight | Phase::RoundOver { .. }) {
            world.physics.0.integration_parameters.dt = step.dt();
            world.physics.0.step();
            follow_bodies(world, step);
            note_bumps(world, step);
        }
        follow_phase(world, step);
    }

    fn name(&self) -> &str {
        "shove"
    }

    fn version(&self) -> &str {
        env!("CARGO_PKG_VERSION")
    }

    fn validate(&self, world: &World) -> Result<()> {
        let pucks = world
            .pieces
            .iter()
            .filter_map(|piece| if let Kind::Puck(player) = piece.kind { Some(player) } else { None });
        let pushers = world.players.iter().filter_map(|player| Some(player.pushed_by?.0));
        let winner = if let Phase::RoundOver { winner } = world.phase { winner } else { None };
        if pucks.chain(pushers).chain(winner).any(|player| player >= MAX_PLAYERS) {
            return Err(Error::new(ErrorKind::Damaged, "the world names a player who cannot exist"));
        }
        Ok(())
    }

    /// A rollback moves a bump or a splash a little, and it is still the same one.
    fn is_same_effect(&self, shown: &Effect, new: &Effect) -> bool {
        match (shown, new) {
            (Effect::Bump { pieces: shown, .. }, Effect::Bump { pieces: new, .. }) => shown == new,
            (Effect::Splash { piece: shown, .. }, Effect::Splash { piece: new, .. }) => shown == new,
            _ => shown == new,
        }
    }
}

fn note_who_plays(world: &mut World, step: &Step<Shove>) {
    for (number, player) in world.players.iter_mut().enumerate() {
        let has_shown_up = world.setup.is_online || player.is_human || *step.input(number) != Pad::default();
        let is_human = step.is_present(number) && has_shown_up;
        if is_human != player.is_human {
            let data = String::from_utf8_lossy(if is_human { step.data(number) } else { &[] });
            player.name =
                data.trim().chars().filter(|letter| !letter.is_control()).take(NAME_LETTERS).collect();
            player.is_human = is_human;
        }
    }
}

fn begin_round(world: &mut World) {
    world.round += 1;
    world.lay_out_round();
    enter(world, Phase::Countdown);
}

fn enter(world: &mut World, phase: Phase) {
    world.phase = phase;
    world.age = 0;
}

fn steering(pad: &Pad) -> Vector {
    let axis = |less, more| f32::from(pad.held(more)) - f32::from(pad.held(less));
    let keys = Vector::new(axis(Act::Left, Act::Right), axis(Act::Up, Act::Down));
    (keys + Vector::from(pad.stick(Stick::Left))).clamp_length_max(1.0)
}

fn drive_pucks(world: &mut World, step: &mut Step<Shove>) {
    let pucks: Vec<_> = world.standing().map(|(number, piece)| (number, piece.body)).collect();
    for (number, body) in pucks {
        let is_human = world.players[number].is_human;
        let pad = if is_human { *step.input(number) } else { bot::decide(number, world) };
        let wants_dash = if is_human { step.pressed(number, Act::Dash) } else { pad.held(Act::Dash) };
        let player = &mut world.players[number];
        player.dash_wait = player.dash_wait.saturating_sub(1);
        player.stunned_for = player.stunned_for.saturating_sub(1);
        player.pushed_by = player.pushed_by.and_then(|(pusher, left)| Some((pusher, left.checked_sub(1)?)));
        let Some(body) = body.and_then(|body| world.physics.0.bodies.get_mut(body)) else { continue };
        if player.stunned_for > 0 {
            continue;
        }
        let mut push = steering(&pad) * ACCELERATION * step.dt();
        player.facing = push.try_normalize().map_or(player.facing, Into::into);
        if wants_dash && player.dash_wait == 0 {
            player.dash_wait = DASH_WAIT;
            push += Vector::from(player.facing) * DASH_SPEED;
            step.emit(Effect::Dash { player: number });
        }
        body.apply_impulse(push * body.mass(), true);
    }
}

/// Copies where rapier has put each piece, and lets those fall that are past the edge.
fn follow_bodies(world: &mut World, step: &mut Step<Shove>) {
    for (index, piece) in world.pieces.iter_mut().enumerate() {
        let Some(body) = piece.body.and_then(|body| world.physics.0.bodies.get(body)) else {
            piece.fallen_for = FALL.min(piece.fallen_for.saturating_add(1));
            let drift = Vector::from(piece.velocity)
                * step.dt()
                * 0.5
                * (1.0 - piece.fallen_for as f32 / FALL as f32);
            piece.position = (Vector::from(piece.position) + drift).into();
            continue;
        };
        piece.position = body.translation().into();
        piece.velocity = body.linvel().into();
        piece.angle = math::atan2(body.rotation().sin(), body.rotation().cos());
        let is_safe = piece.kind == Kind::Sweeper || body.translation().length() <= world.radius;
        if let Some(body) = piece.body.take_if(|_| !is_safe) {
            world.physics.0.remove_body(body);
            step.emit(Effect::Splash { piece: index, at: piece.position });
            if let (Kind::Puck(fallen), Phase::Fight) = (piece.kind, world.phase)
                && let Some((pusher, _)) = world.players[fallen].pushed_by
            {
                world.players[pusher].score = world.players[pusher].score.saturating_add(1);
            }
        }
    }
}

fn note_bumps(world: &mut World, step: &mut Step<Shove>) {
    let physics = &world.physics.0;
    let piece_of = |collider| {
        let index = physics.colliders.get(collider)?.user_data as usize;
        Some((index, world.pieces.get(index)?))
    };
    let mut knocks = Vec::new();
    for pair in physics.contact_pairs() {
        let strength = pair.total_impulse_magnitude();
        if strength < BUMP {
            continue;
        }
        let (Some((first, one)), Some((second, other))) =
            (piece_of(pair.collider1), piece_of(pair.collider2))
        else {
            continue;
        };
        for (by, hit) in [(one, other), (other, one)] {
            let (Kind::Puck(pusher), Kind::Puck(pushed)) = (by.kind, hit.kind) else { break };
            world.players[pushed].pushed_by = Some((pusher, BLAME));
            if world.phase == Phase::Fight && world.players[pusher].dash_wait > DASH_WAIT - DASH {
                world.players[pushed].stunned_for = STUN;
                knocks.push((hit.body, Vector::from(hit.position) - Vector::from(by.position)));
            }
        }
        let at = match (one.kind, other.kind) {
            (Kind::Sweeper, _) => other.position,
            (_, Kind::Sweeper) => one.position,
            _ => Vector::from(one.position).midpoint(other.position.into()).into(),
        };
        step.emit(Effect::Bump { pieces: [first, second], at, strength });
    }
    let speed = KNOCK + KNOCK_GROWTH * world.age as f32 * step.dt();
    for (body, way) in knocks {
        if let Some(body) = body.and_then(|body| world.physics.0.bodies.get_mut(body)) {
            body.apply_impulse(way.normalize_or_zero() * speed * body.mass(), true);
        }
    }
}

fn follow_phase(world: &mut World, step: &mut Step<Shove>) {
    world.age = world.age.saturating_add(1);
    match world.phase {
        Phase::Countdown if world.age >= COUNTDOWN => {
            // Whoever has come during the countdown plays too.
            if (0..MAX_PLAYERS).filter(|player| world.takes_part(*player)).count() > world.standing().count()
            {
                world.lay_out_round();
            }
            enter(world, Phase::Fight);
            step.emit(Effect::Go);
        }
        Phase::Fight if world.standing().count() <= 1 => {
            let winner = world.standing().next().map(|(player, _)| player);
            if let Some(winner) = winner {
                world.players[winner].score = world.players[winner].score.saturating_add(3);
            }
            enter(world, Phase::RoundOver { winner });
            step.emit(Effect::RoundOver);
        }
        Phase::Fight if world.age >= MELT_FROM => world.radius -= world.radius * MELTING * step.dt(),
        Phase::RoundOver { .. } if world.age >= ROUND_OVER && world.round < world.setup.rounds => {
            begin_round(world)
        }
        Phase::RoundOver { .. } if world.age >= ROUND_OVER => enter(world, Phase::Podium),
        Phase::Podium if world.age >= PODIUM && world.setup.is_online => step.quit(),
        Phase::Podium if world.age >= PODIUM => {
            for player in &mut world.players {
                player.score = 0;
            }
            world.round = 0;
            begin_round(world);
        }
        _ => {}
    }
}

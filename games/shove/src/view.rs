//! The picture of one frame, with its sparks and ripples.

use std::f32::consts::TAU;

use tickwright::Pair;
use tickwright_window::prelude::*;

use crate::rules::{COUNTDOWN, DASH_WAIT, Effect, FALL, Shove};
use crate::world::{CRATE_HALF_SIDE, Kind, PUCK_RADIUS, Phase, Piece, SWEEPER_HALF_SIZE, World};

pub const SIZE: [f32; 2] = [640.0, 360.0];
pub const MIDDLE: [f32; 2] = [240.0, 180.0];
const FLOE_PIXELS: f32 = 162.0;
const BOARD_LEFT: f32 = 480.0;
const MARK_SECONDS: f32 = 0.45;

const SEA: Color = Color::hex(0x0e2a47);
const INK: Color = Color::hex(0x081826);
const ICE: Color = Color::hex(0xd8ecf4);
const ICE_EDGE: Color = Color::hex(0x86b8d2);
pub const GOLD: Color = Color::hex(0xffd24a);
const COLORS: [u32; 16] = [
    0xe8413c, 0x2f7de1, 0x2eae52, 0xf29a1f, 0x9a4fd6, 0x14b3ad, 0xee64ad, 0x8a5a2b, 0xa3c21f, 0x4a4fb5,
    0xa81f45, 0x1f7a5c, 0xd9c11a, 0x6f7f8c, 0xf08a70, 0x5cb8f0,
];

/// A ring that spreads from a bump or a splash.
struct Mark {
    at: [f32; 2],
    size: f32,
    color: Color,
    age: f32,
}

#[derive(Default)]
pub struct Scene {
    marks: Vec<Mark>,
}

impl Scene {
    pub fn update(&mut self, frame: Frame<Shove>, seconds: f32) {
        for mark in &mut self.marks {
            mark.age += seconds;
        }
        self.marks.retain(|mark| mark.age < MARK_SECONDS && !frame.jumped());
        for effect in frame.effects() {
            let (at, size, color) = match *effect {
                Effect::Bump { at, strength, .. } => (at, (0.4 + strength / 8.0).min(1.8), GOLD),
                Effect::Splash { at, .. } => (at, 2.2, Color::WHITE),
                _ => continue,
            };
            self.marks.push(Mark { at, size, color, age: 0.0 });
        }
    }

    /// `own` are the players at this machine.
    pub fn draw(&self, frame: Frame<Shove>, own: &[usize], canvas: &mut Canvas) {
        let world = frame.current();
        let zoom = FLOE_PIXELS / world.full_radius();
        let place = |[x, y]: [f32; 2]| [MIDDLE[0] + x * zoom, MIDDLE[1] + y * zoom];
        // A new round's pieces have new keys, so that they are not drawn on the way.
        let pieces = frame.keyed(|world| {
            world
                .pieces
                .iter()
                .enumerate()
                .map(|(index, piece)| ((world.round, world.pieces.len(), index), piece))
        });
        let draw_pieces = |has_fallen: bool, canvas: &mut Canvas| {
            for (_, piece) in pieces.pairs().filter(|(_, piece)| piece.current().body.is_none() == has_fallen)
            {
                draw_piece(piece, place(piece.blend(|piece| piece.position)), zoom, world, own, canvas);
            }
        };

        canvas.rect([0.0; 2], SIZE, SEA);
        canvas.ring(MIDDLE, FLOE_PIXELS, 1.0, ICE_EDGE.faded(0.2));
        draw_pieces(true, canvas);
        let radius = frame.blend(|world| world.radius).max(0.0) * zoom;
        canvas.circle([MIDDLE[0], MIDDLE[1] + 5.0], radius, ICE_EDGE.mix(SEA, 0.45));
        canvas.circle(MIDDLE, radius, ICE_EDGE);
        canvas.circle(MIDDLE, (radius - 4.0).max(0.0), ICE);
        draw_pieces(false, canvas);
        for mark in &self.marks {
            let share = mark.age / MARK_SECONDS;
            canvas.ring(place(mark.at), mark.size * zoom * share.sqrt(), 2.5, mark.color.faded(1.0 - share));
        }
    }
}

fn color_of(player: usize) -> Color {
    Color::hex(COLORS[player])
}

fn name_of(player: usize, world: &World) -> String {
    match &world.players[player] {
        it if !it.is_human => format!("BOT {}", player + 1),
        it if it.name.is_empty() => format!("PLAYER {}", player + 1),
        it => it.name.to_uppercase(),
    }
}

fn draw_piece(
    piece: Pair<&Piece>,
    at: [f32; 2],
    zoom: f32,
    world: &World,
    own: &[usize],
    canvas: &mut Canvas,
) {
    let size = zoom * (1.0 - piece.blend(|piece| piece.fallen_for as f32) / FALL as f32);
    let angle = piece.blend_angle(|piece| piece.angle);
    let towards = |[x, y]: [f32; 2], distance: f32| [at[0] + x * distance, at[1] + y * distance];
    let mut bar = |[length, width]: [f32; 2], color| {
        let way = [angle.cos(), angle.sin()];
        canvas.line(towards(way, -length * size), towards(way, length * size), 2.0 * width * size, color);
    };
    match piece.current().kind {
        _ if size <= 0.0 => {}
        Kind::Sweeper => bar(SWEEPER_HALF_SIZE, Color::hex(0x39506b)),
        Kind::Crate => {
            bar([CRATE_HALF_SIDE; 2], Color::hex(0x7a5230));
            bar([CRATE_HALF_SIDE * 0.7; 2], Color::hex(0xc89455));
        }
        Kind::Puck(number) => {
            let (player, radius) = (&world.players[number], PUCK_RADIUS * size);
            let velocity = piece.current().velocity;
            if velocity[0].hypot(velocity[1]) > 7.0 {
                canvas.line(at, towards(velocity, -0.12 * size), 1.4 * radius, color_of(number).faded(0.3));
            }
            canvas.circle(at, radius, INK);
            canvas.circle(
                at,
                radius - 1.0,
                color_of(number).mix(Color::WHITE, if player.stunned_for > 0 { 0.6 } else { 0.0 }),
            );
            let [x, y] = player.facing;
            for side in [-0.6, 0.6] {
                canvas.circle(
                    towards([x - side * y, y + side * x], 0.45 * radius),
                    0.24 * radius,
                    Color::WHITE,
                );
                canvas.circle(
                    towards([x - side * y * 0.85, y + side * x * 0.85], 0.53 * radius),
                    0.12 * radius,
                    INK,
                );
            }
            if own.contains(&number) && piece.current().body.is_some() {
                draw_dash_meter(at, radius + 4.0, player.dash_wait, canvas);
                if world.phase == Phase::Countdown {
                    let label = if own.len() > 1 { format!("P{}", number + 1) } else { "YOU".into() };
                    canvas.text(label, Text::at([at[0], at[1] - radius - 15.0]).centered().color(INK));
                }
            }
        }
    }
}

/// A ring of dots around the player's own puck, which is whole when it can dash.
fn draw_dash_meter([x, y]: [f32; 2], radius: f32, wait: u32, canvas: &mut Canvas) {
    const DOTS: u32 = 16;
    for dot in 0..DOTS - (DOTS * wait.min(DASH_WAIT)).div_ceil(DASH_WAIT) {
        let angle = TAU * dot as f32 / DOTS as f32;
        canvas.circle([x + radius * angle.sin(), y - radius * angle.cos()], 1.4, INK);
    }
}

pub fn draw_scores(world: &World, own: &[usize], canvas: &mut Canvas) {
    canvas.rect([BOARD_LEFT, 0.0], [SIZE[0] - BOARD_LEFT, SIZE[1]], INK);
    let heading = format!("ROUND {}/{}", world.round.max(1), world.setup.rounds);
    canvas.text(heading, Text::at([BOARD_LEFT + 12.0, 14.0]).scale(2.0).color(GOLD));
    for (place, player) in world.ranking().into_iter().enumerate() {
        let y = 46.0 + 19.0 * place as f32;
        let opacity = if world.standing().any(|(standing, _)| standing == player) { 1.0 } else { 0.45 };
        let ink = if own.contains(&player) { GOLD } else { Color::WHITE }.faded(opacity);
        canvas.circle([BOARD_LEFT + 18.0, y + 3.5], 6.0, color_of(player).faded(opacity));
        canvas.text(name_of(player, world), Text::at([BOARD_LEFT + 32.0, y]).color(ink));
        canvas.text(world.players[player].score, Text::at([SIZE[0] - 12.0, y]).right().color(ink));
    }
}

/// What the phase has to say, if anything.
pub fn announcement(world: &World) -> Option<String> {
    match world.phase {
        Phase::Countdown => Some((COUNTDOWN.saturating_sub(world.age + 1) * 3 / COUNTDOWN + 1).to_string()),
        Phase::Fight => None,
        Phase::RoundOver { winner: Some(winner) } => Some(format!("{} STANDS", name_of(winner, world))),
        Phase::RoundOver { winner: None } => Some("NOBODY STANDS".into()),
        Phase::Podium => Some(match world.ranking()[..] {
            [first, second, ..] if world.players[first].score > world.players[second].score => {
                format!("{} WINS", name_of(first, world))
            }
            _ => "A DRAW".into(),
        }),
    }
}

pub fn draw_announcement(world: &World, canvas: &mut Canvas) {
    if let Some(text) = announcement(world) {
        let top = if matches!(world.phase, Phase::RoundOver { .. }) { 8.0 } else { MIDDLE[1] - 18.0 };
        let style = Text::at([MIDDLE[0], top + 8.0]).centered().scale(3.0).color(GOLD);
        let width = style.measure(&text)[0] + 24.0;
        canvas.rect([MIDDLE[0] - width / 2.0, top], [width, 37.0], INK.faded(0.85));
        canvas.text(text, style);
    }
}

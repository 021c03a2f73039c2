//! The field and all that stands on it. Whatever moves is blended with the entity of the same id in the
//! previous world; a new tank or shot has a new id, so it never streaks in from somewhere else.

use std::f32::consts::FRAC_PI_2;

use tickwright::Timer;
use tickwright_canvas::{Canvas, Color};

use super::bursts::Bursts;
use super::{Frame, View, beat, blink, seconds};
use crate::rules::{CELL, Cell, Direction, Enemy, FIELD, Malware, Point, Square};

/// A shield, item or power blinks for this long before it ends.
const WARNING_SECONDS: f32 = 2.0;
/// The boss flashes for this long before it fires.
const TELL_SECONDS: f32 = 0.4;

const PLAYER_GLOWS: [Color; 4] =
    [Color::hex(0x48f4ff), Color::hex(0x6cff7a), Color::WHITE, Color::hex(0x6c9cff)];

/// The variants of an enemy's sprite, in the order of the text art.
enum Coat {
    Own,
    Carrier,
    Flash,
    Frozen,
}

impl View {
    pub(super) fn draw_field(&self, frame: &Frame, bursts: &Bursts, canvas: &mut Canvas) {
        canvas.offset(if self.look.is_neon { bursts.shake(frame) } else { [0.0; 2] }, |canvas| {
            canvas.outline([-2.0; 2], FIELD.map(|side| side + 4.0), 1.0, self.look.trim);
            canvas.clip([0.0; 2], FIELD, |canvas| {
                self.draw_floor(frame, canvas);
                self.draw_cells(frame, |cell| cell == Cell::Water, canvas);
                self.draw_edges(frame, canvas);
                self.draw_cells(frame, Cell::stops_shots, canvas);
                self.draw_core(frame, canvas);
                self.draw_players(frame, canvas);
                self.draw_enemies(frame, bursts, canvas);
                self.draw_cells(frame, |cell| cell == Cell::Cover, canvas);
                self.draw_shots(frame, canvas);
                self.draw_item(frame, canvas);
                self.draw_health_bars(frame, canvas);
                bursts.draw(frame, &self.look, canvas);
            });
        });
    }

    fn draw_floor(&self, frame: &Frame, canvas: &mut Canvas) {
        let (look, [width, height]) = (&self.look, self.look.sheet.floor.size());
        for row in 0..(FIELD[1] / height).ceil() as u8 {
            for column in 0..(FIELD[0] / width).ceil() as u8 {
                let tile = look
                    .sprite(look.sheet.floor, 0, 0)
                    .at([f32::from(column) * width, f32::from(row) * height]);
                // Mirroring joins up the circuit's traces. The neon grid repeats as it is.
                let mirrored = |index: u8| !look.is_neon && index % 2 == 1;
                canvas.sprite(tile.flip_x(mirrored(column)).flip_y(mirrored(row)));
            }
        }
        for &gate in &self.game.stage(frame.current()).gates {
            canvas.sprite(
                look.sprite(look.sheet.gate, 0, 0).centered(gate.into()).tint(Color::WHITE.faded(0.55)),
            );
        }
    }

    fn draw_cells(&self, frame: &Frame, is_in_layer: fn(Cell) -> bool, canvas: &mut Canvas) {
        let look = &self.look;
        let sheet = &self.look.sheet;
        let world = frame.current();
        let is_firewall_failing = !is_lit(frame, world.firewall);
        for ([column, row], cell) in world.terrain.cells().filter(|&(_, cell)| is_in_layer(cell)) {
            let [x, y] = [column as f32 * CELL, row as f32 * CELL];
            let is_core_wall = || world.core.with_wall().overlaps(Square::of_cell(column, row));
            let (strip, picture) = match cell {
                Cell::Floor | Cell::Core => continue,
                Cell::Brick => (sheet.brick, 0),
                Cell::Cracked => (sheet.brick, 1),
                Cell::Silicon if is_firewall_failing && is_core_wall() => (sheet.brick, 0),
                Cell::Silicon => (sheet.silicon, 0),
                Cell::Water => (sheet.water, beat(frame, 3.0) % 4 + 2 * (row % 2)),
                Cell::Cover => (sheet.cover, column % 2 + 2 * (row % 2)),
            };
            canvas.sprite(look.sprite(strip, 0, picture).at([x, y]));
        }
    }

    /// The shores of water, and the shadows that walls cast down and to the right.
    fn draw_edges(&self, frame: &Frame, canvas: &mut Canvas) {
        let terrain = &frame.current().terrain;
        for ([column, row], cell) in terrain.cells() {
            let Point { x, y } = Square::of_cell(column, row).center;
            if cell.stops_shots() && !self.look.is_neon {
                canvas.rect([x - 2.0, y - 2.0], [CELL; 2], Color::BLACK.faded(0.4));
            }
            for side in Direction::ALL.into_iter().filter(|_| cell == Cell::Water) {
                if terrain.at(Point { x, y }.moved(side, CELL)).is_some_and(|beyond| beyond != Cell::Water) {
                    let middle = Point { x, y }.moved(side, CELL / 2.0 - 0.5);
                    let size = side.unit().map(|along| if along == 0.0 { CELL } else { 1.0 });
                    canvas.rect([middle.x - size[0] / 2.0, middle.y - size[1] / 2.0], size, self.look.shore);
                }
            }
        }
    }

    fn draw_core(&self, frame: &Frame, canvas: &mut Canvas) {
        let (look, core) = (&self.look, frame.current().core);
        if core.health > 0 {
            look.glow(core.position.into(), 22.0, look.accent, canvas);
        }
        canvas.sprite(look.sprite(look.sheet.core, 0, core.health.into()).centered(core.position.into()));
    }

    fn draw_players(&self, frame: &Frame, canvas: &mut Canvas) {
        let look = &self.look;
        for (number, pair) in frame.pairs(|world| &world.players, |player| player.id).enumerate() {
            let (player, at) = (pair.current(), pair.blend(|player| player.position.into()));
            if player.is_alive() {
                look.glow(at, 17.0, PLAYER_GLOWS[number], canvas);
                let tank = look.sprite(look.sheet.player, number, tread(at));
                canvas.sprite(tank.centered(at).rotate(angle(player.facing)));
                if player.shield.is_some() && is_lit(frame, player.shield) {
                    canvas.sprite(look.sprite(look.sheet.shield, 0, beat(frame, 15.0)).centered(at));
                }
            }
        }
    }

    fn draw_enemies(&self, frame: &Frame, bursts: &Bursts, canvas: &mut Canvas) {
        let look = &self.look;
        for pair in frame.pairs(|world| &world.enemies, |enemy| enemy.id) {
            let (enemy, at) = (pair.current(), pair.blend(|enemy| enemy.position.into()));
            let radius = enemy.body().radius;
            let color = look.malware[enemy.kind as usize];
            let coat = coat(frame, enemy, bursts);
            let turn = if enemy.kind == Malware::Rootkit { 0.0 } else { angle(enemy.facing) };
            let tank =
                look.sprite(look.sheet.enemy(enemy.kind), coat as usize, tread(at)).centered(at).rotate(turn);
            if enemy.entering.is_some() {
                // It fades in, inside a frame that closes on it.
                let progress =
                    pair.blend(|enemy| enemy.entering.map_or(1.0, |timer| timer.progress())).clamp(0.0, 1.0);
                let reach = radius * (2.2 - 1.2 * progress);
                canvas.outline(at.map(|axis| axis - reach), [2.0 * reach; 2], 1.0, color.faded(progress));
                canvas.sprite(tank.tint(Color::WHITE.faded(progress * progress)));
                continue;
            }
            look.glow(at, 2.0 * radius, color, canvas);
            canvas.sprite(tank);
        }
    }

    /// Above each dented enemy, and along the top of the field for the boss.
    fn draw_health_bars(&self, frame: &Frame, canvas: &mut Canvas) {
        let look = &self.look;
        for pair in frame.pairs(|world| &world.enemies, |enemy| enemy.id) {
            let (enemy, [x, y]) = (pair.current(), pair.blend(|enemy| enemy.position.into()));
            let share = f32::from(enemy.health) / f32::from(enemy.kind.traits().health);
            if enemy.kind == Malware::Rootkit {
                canvas.text(enemy.kind.name(), look.plain([36.0, 3.0]).color(look.danger));
                look.bar([82.0, 4.0], [122.0, 5.0], share, look.danger, canvas);
            } else if share < 1.0 {
                look.bar([x - 6.0, (y - 11.0).max(0.0)], [12.0, 2.0], share, look.danger, canvas);
            }
        }
    }

    fn draw_shots(&self, frame: &Frame, canvas: &mut Canvas) {
        let look = &self.look;
        for pair in frame.pairs(|world| &world.shots, |shot| shot.id) {
            let (shot, [x, y]) = (pair.current(), pair.blend(|shot| shot.position.into()));
            look.glow([x, y], 8.0, if shot.is_by_player() { look.accent } else { look.danger }, canvas);
            // The sprite has a tail, so its middle is behind the shot.
            let middle = Point { x, y }.moved(shot.direction, -2.0);
            let sprite = look.sprite(look.sheet.shot, usize::from(!shot.is_by_player()), 0);
            let scale = if shot.heavy { 1.25 } else { 1.0 };
            canvas.sprite(sprite.centered(middle.into()).rotate(angle(shot.direction)).scale(scale));
        }
    }

    fn draw_item(&self, frame: &Frame, canvas: &mut Canvas) {
        let look = &self.look;
        let Some(item) = frame.current().item.filter(|item| is_lit(frame, Some(item.lifetime))) else {
            return;
        };
        let at = [item.position.x, item.position.y + (seconds(frame) * 5.0).sin() as f32];
        let pulse = seconds(frame).fract() as f32;
        canvas.ring(at, 9.0 + 7.0 * pulse, 1.0, Color::WHITE.faded(0.6 * (1.0 - pulse)));
        canvas.sprite(look.sprite(look.sheet.item(item.power), 0, 0).centered(at));
    }
}

fn coat(frame: &Frame, enemy: &Enemy, bursts: &Bursts) -> Coat {
    let breakpoint = frame.current().breakpoint;
    let is_about_to_fire = enemy.reload.is_some_and(|timer| timer.remaining().as_secs_f32() < TELL_SECONDS);
    match enemy.kind {
        _ if bursts.has_just_hit(frame, enemy.body()) => Coat::Flash,
        _ if breakpoint.is_some() && is_lit(frame, breakpoint) => Coat::Frozen,
        Malware::Rootkit if is_about_to_fire => Coat::Carrier,
        _ if enemy.carrier && blink(frame, 2.5) => Coat::Carrier,
        _ => Coat::Own,
    }
}

/// False in the dark half of each blink of a timer that is running out.
fn is_lit(frame: &Frame, timer: Option<Timer>) -> bool {
    timer.is_none_or(|timer| timer.remaining().as_secs_f32() > WARNING_SECONDS) || blink(frame, 3.0)
}

/// Treads and legs move with the ground covered, so they stop when the tank does.
fn tread([x, y]: [f32; 2]) -> usize {
    ((x + y) / 3.0) as usize
}

fn angle(facing: Direction) -> f32 {
    f32::from(facing as u8) * FRAC_PI_2
}

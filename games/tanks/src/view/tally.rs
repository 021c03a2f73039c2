//! The count of a stage's kills, which fills in a row at a time.

use tickwright_canvas::Canvas;

use super::screens::{MIDDLE, progress};
use super::{Frame, View};
use crate::rules::{CORE_BONUS, FIELD, Malware};

const LEFT: f32 = 12.0;
const RIGHT: f32 = FIELD[0] - LEFT;
const ROW_HEIGHT: f32 = 20.0;
/// The share of the screen's time in which one row counts up.
const ROW_SHARE: f32 = 0.09;

impl View {
    pub(super) fn draw_tally(&self, frame: &Frame, canvas: &mut Canvas) {
        let (look, world) = (&self.look, frame.current());
        let players = &world.players;
        let column = |number: usize| 146.0 + 22.0 * (number as f32 - (players.len() as f32 - 1.0) / 2.0);
        canvas.rect([0.0; 2], FIELD, look.backdrop.faded(0.94));
        look.heading(&self.game.stage(world).name, [MIDDLE, 12.0], look.accent, canvas);
        canvas.text("DELETED", look.label([LEFT, 40.0]));
        canvas.text("POINTS", look.label([RIGHT, 40.0]).right());
        for number in 0..players.len() {
            canvas.sprite(look.sprite(look.sheet.life, number, 0).at([column(number) - 3.0, 40.0]));
        }
        canvas.rect([LEFT, 51.0], [RIGHT - LEFT, 1.0], look.trim);

        let kills = |kind: Malware| players.iter().map(move |player| u32::from(player.kills[kind as usize]));
        let mut row = 0.0;
        let mut total = 0;
        let counted = |row: f32, count: u32| {
            (count as f32 * (progress(frame) / ROW_SHARE - row).clamp(0.0, 1.0)).ceil() as u32
        };
        let top = |row: f32| 61.0 + row * ROW_HEIGHT;
        let mut draw_row = |row, strip, picture, name, points, canvas: &mut Canvas| {
            canvas.sprite(look.sprite(strip, 0, picture).size([16.0; 2]).at([LEFT, top(row) - 5.0]));
            canvas.text(name, look.plain([LEFT + 22.0, top(row)]));
            canvas.text(points, look.plain([RIGHT, top(row)]).right());
            total += points;
        };
        for kind in Malware::ALL.into_iter().filter(|&kind| kills(kind).any(|count| count > 0)) {
            let points = kills(kind).map(|count| counted(row, count) * kind.traits().points).sum::<u32>();
            draw_row(row, look.sheet.enemy(kind), 0, kind.name(), points, canvas);
            for (number, count) in kills(kind).enumerate() {
                canvas.text(counted(row, count), look.plain([column(number), top(row)]).centered());
            }
            row += 1.0;
        }
        let bonus = counted(row, world.core.health.into()) * CORE_BONUS;
        draw_row(row, look.sheet.core, world.core.health.into(), "CORE BONUS", bonus, canvas);

        canvas.rect([LEFT, top(row) + 16.0], [RIGHT - LEFT, 1.0], look.trim);
        canvas.text("TOTAL", look.label([LEFT + 22.0, top(row) + 23.0]));
        canvas.text(total, look.plain([RIGHT, top(row) + 23.0]).right().color(look.accent));
    }
}

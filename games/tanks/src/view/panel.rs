//! The side panel: score, stage, the core's health, the malware still to come, lives and powers.

use tickwright::Timer;
use tickwright_canvas::{Canvas, Color};

use super::{Frame, View};
use crate::rules::{Core, Power, World};

const WIDTH: f32 = 56.0;
const BUGS_PER_ROW: usize = 7;

impl View {
    pub(super) fn draw_panel(&self, frame: &Frame, canvas: &mut Canvas) {
        let (look, world) = (&self.look, frame.current());
        let best = self.high_scores.first().map_or(0, |entry| entry.score).max(world.best_score);
        for (top, name, value, color) in
            [(0.0, "SCORE", world.score, look.accent), (22.0, "BEST", best, Color::WHITE)]
        {
            canvas.text(name, look.label([0.0, top]));
            canvas.text(value, look.plain([WIDTH, top + 9.0]).right().color(color));
        }
        canvas.text("STAGE", look.label([0.0, 49.0]));
        canvas.text(
            format_args!("{}/{}", world.stage, self.game.stage_count()),
            look.plain([WIDTH, 49.0]).right(),
        );
        canvas.text("CORE", look.label([0.0, 62.0]));
        for point in 0..Core::FULL_HEALTH {
            let color = if world.core.health == 1 { look.danger } else { look.good };
            let share = f32::from(point < world.core.health);
            look.bar([30.0 + 9.0 * f32::from(point), 62.0], [8.0, 7.0], share, color, canvas);
        }
        canvas.offset([0.0, 80.0], |canvas| self.draw_queue(world, canvas));
        canvas.offset([0.0, 140.0], |canvas| self.draw_lives(world, canvas));
        canvas.offset([0.0, 187.0], |canvas| self.draw_powers(world, canvas));
        for y in [43.0, 74.0, 134.0, 181.0] {
            canvas.rect([0.0, y], [WIDTH, 1.0], look.trim);
        }
    }

    /// Beside the title: the high scores, and what the items look like.
    pub(super) fn draw_title_panel(&self, canvas: &mut Canvas) {
        let look = &self.look;
        canvas.text("HIGH\nSCORES", look.label([0.0; 2]));
        for rank in 0..Self::HIGH_SCORES {
            let top = 22.0 + 10.0 * rank as f32;
            let style = look.plain([WIDTH, top]).right();
            canvas.text(rank + 1, look.label([0.0, top]));
            match self.high_scores.get(rank) {
                Some(entry) => {
                    canvas.text(entry.score, if rank == 0 { style.color(look.accent) } else { style })
                }
                None => canvas.text("-", style.color(look.trim)),
            }
        }
        canvas.rect([0.0, 74.0], [WIDTH, 1.0], look.trim);
        for (index, power) in Power::ALL.into_iter().enumerate() {
            let top = 81.0 + 22.0 * index as f32;
            let gist = ["FREEZE", "WALL", "RAPID", "SHIELD", "PURGE", "1 UP"][power as usize];
            canvas.sprite(look.sprite(look.sheet.item(power), 0, 0).at([0.0, top]));
            canvas.text(gist, look.label([21.0, top + 4.0]));
        }
    }

    fn draw_queue(&self, world: &World, canvas: &mut Canvas) {
        let look = &self.look;
        canvas.text("INCOMING", look.label([0.0; 2]));
        for (index, &kind) in world.spawner.queue(self.game.stage(world)).iter().enumerate() {
            let at = [8.0 * (index % BUGS_PER_ROW) as f32, 11.0 + 8.0 * (index / BUGS_PER_ROW) as f32];
            canvas.sprite(look.sprite(look.sheet.bug, kind as usize, 0).at(at));
        }
    }

    fn draw_lives(&self, world: &World, canvas: &mut Canvas) {
        let look = &self.look;
        for (number, player) in world.players.iter().enumerate() {
            let top = 10.0 * number as f32;
            let icon = look.sprite(look.sheet.life, number, 0);
            canvas.text(format_args!("P{}", number + 1), look.label([0.0, top]));
            match player.lives {
                0 => canvas.text("OUT", look.plain([16.0, top]).color(look.danger)),
                lives @ 1..=4 => {
                    for n in 0..lives {
                        canvas.sprite(icon.at([16.0 + 10.0 * f32::from(n), top]));
                    }
                }
                lives => {
                    canvas.sprite(icon.at([16.0, top]));
                    canvas.text(format_args!("x{lives}"), look.plain([26.0, top]));
                }
            }
        }
    }

    /// Each lasting power has a slot, which is lit while it works and shows the time left.
    fn draw_powers(&self, world: &World, canvas: &mut Canvas) {
        let look = &self.look;
        let left = |timer: Option<Timer>| timer.map_or(0.0, |timer| 1.0 - timer.progress());
        let is_overclocked = world.players.iter().any(|player| player.overclocked);
        let slots = [
            (0.0, Power::Breakpoint, left(world.breakpoint)),
            (20.0, Power::Firewall, left(world.firewall)),
            (40.0, Power::Overclock, f32::from(is_overclocked)),
        ];
        for (x, power, share) in slots {
            let tint = Color::WHITE.faded(if share > 0.0 { 1.0 } else { 0.15 });
            canvas.sprite(look.sprite(look.sheet.item(power), 0, 0).at([x, 0.0]).tint(tint));
            look.bar([x, 18.0], [16.0, 2.0], share, look.accent, canvas);
        }
    }
}

//! Hold to rewind: slowly at first, to pick a moment, then faster, to undo a level.

use std::time::Duration;

use tickwright::{Runner, Storable};
use tickwright_canvas::{Canvas, Color, Text};

use super::Notices;
use super::theme::{Theme, scaled};
use crate::Host;

const FIRST_SPEED: f32 = 1.5;
const SPEED_GAINED_PER_SECOND: f32 = 2.0;
const TOP_SPEED: f32 = 8.0;
/// A stall must not throw the player further back than they meant to go.
const LONGEST_FRAME: Duration = Duration::from_millis(100);
const SIGN: [f32; 2] = [96.0, 23.0];
const SIGN_TOP: f32 = 32.0;
/// The room for its arrows and its border.
const SIGN_MARGINS: f32 = 38.0;

/// Runs a game backwards while a control is held, from 1.5 times its speed to 8 times after 3.25 s. The runner must
/// [keep history](Runner::keep_history).
#[derive(Debug, Default)]
pub struct Rewind(Option<UnderWay>);

#[derive(Debug, Default)]
struct UnderWay {
    held_seconds: f32,
    undone: Duration,
    is_at_start: bool,
}

impl Rewind {
    /// Goes back if the control `is_held`, and returns whether it is. Only if it is not, run the runner's frame.
    pub fn update<G: Storable>(
        &mut self,
        is_held: bool,
        runner: &mut Runner<G>,
        host: &mut Host,
        notices: &mut Notices,
    ) -> bool {
        if !is_held {
            self.0 = None;
            return false;
        }
        host.controls_mut().set_paused(true);
        let rewind = self.0.get_or_insert_default();
        let elapsed = host.elapsed().min(LONGEST_FRAME);
        let span =
            elapsed.mul_f32((FIRST_SPEED + SPEED_GAINED_PER_SECOND * rewind.held_seconds).min(TOP_SPEED));
        notices.check(runner.rewind(span));
        rewind.held_seconds += elapsed.as_secs_f32();
        rewind.is_at_start = runner.sim().steps() == *runner.sim().history().start();
        if !rewind.is_at_start {
            rewind.undone += span;
        }
        true
    }

    /// Whether the last update went back.
    pub fn is_under_way(&self) -> bool {
        self.0.is_some()
    }

    /// While it is under way, draws the tint and rolling lines of a video tape, and how far back it has gone.
    pub fn draw(&self, theme: Theme, canvas: &mut Canvas) {
        let Some(UnderWay { held_seconds, undone, is_at_start }) = self.0 else { return };
        scaled(canvas, |canvas, size @ [width, height]| {
            canvas.rect([0.0; 2], size, Color::hex(0x3060ff).faded(0.16));
            for line in (0..3).filter(|_| !is_at_start) {
                let y = (line as f32 / 3.0 - 0.6 * held_seconds).rem_euclid(1.0) * height;
                canvas.rect([0.0, y], [width, 1.0], Color::WHITE.faded(0.3));
                canvas.rect([0.0, y + 1.0], [width, 5.0], Color::WHITE.faded(0.08));
            }
            let word = theme.shorten(theme.word("REWIND"), width * theme.width - SIGN_MARGINS);
            let sign = [SIGN[0].max(theme.measure(&word)[0] + SIGN_MARGINS), SIGN[1]];
            let left = ((width * theme.width - sign[0]) / 2.0).round();
            let y = SIGN_TOP + 11.0;
            let ink = theme.button([left, SIGN_TOP], sign, true, canvas);
            Theme::symbols(if is_at_start { "|<" } else { "<<" }, [left + 15.0, y], 2.0, ink, canvas);
            let style = Text::at([left + sign[0] - 7.0, y - 8.0]).right();
            theme.write(word, style.color(ink), canvas);
            theme.write(format_args!("\n{:.1} s", undone.as_secs_f32()), style, canvas);
        });
    }
}

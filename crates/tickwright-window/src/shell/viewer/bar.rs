//! The bar at the foot of a replay: a track to drag, and a button for all that the keys do. Its origin is its own top
//! left corner.

use std::fmt;
use std::time::Duration;

use tickwright::{ErrorKind, Game, Playback};
use tickwright_canvas::{Canvas, Color, Text};

use super::{Order, Viewer};
use crate::shell::Theme;
use crate::shell::phrase::Phrase;

pub(super) const HEIGHT: f32 = 36.0;
const MARGIN: f32 = 8.0;
const TRACK_TOP: f32 = 2.0;
const TRACK_HEIGHT: f32 = 4.0;
/// A thumb needs more to aim at than the track itself.
const TRACK_GRIP: std::ops::Range<f32> = -10.0..BUTTON_TOP;
const BUTTON_TOP: f32 = 12.0;
const BUTTON_HEIGHT: f32 = 19.0;
const SPEED_MIDDLE: f32 = 182.0;
const BUTTONS_END: f32 = 220.0;
/// Each with its left edge and its width.
const BUTTONS: [(Order, f32, f32); 7] = [
    (Order::Leave, 8.0, 32.0),
    (Order::StepBack, 45.0, 23.0),
    (Order::Reverse, 70.0, 23.0),
    (Order::PlayOrPause, 95.0, 23.0),
    (Order::StepOn, 120.0, 23.0),
    (Order::Slower, 148.0, 20.0),
    (Order::Faster, 196.0, 20.0),
];

pub(super) fn order_at([x, y]: [f32; 2]) -> Option<Order> {
    let button = BUTTONS.into_iter().find(|&(_, left, width)| (left..left + width).contains(&x));
    button.filter(|_| (0.0..BUTTON_HEIGHT).contains(&(y - BUTTON_TOP))).map(|(order, ..)| order)
}

pub(super) fn is_on_track([_, y]: [f32; 2]) -> bool {
    TRACK_GRIP.contains(&y)
}

/// How far along the track of a bar this wide a point is, from 0 to 1.
pub(super) fn share_at([x, _]: [f32; 2], width: f32) -> f64 {
    let share = f64::from((x - MARGIN) / (width - 2.0 * MARGIN));
    if share > 0.0 { share.min(1.0) } else { 0.0 }
}

pub(super) fn draw<G: Game>(
    viewer: &Viewer,
    playback: &Playback<G>,
    width: f32,
    theme: Theme,
    canvas: &mut Canvas,
) {
    let file = playback.file();
    let time = file.time_at(playback.position());
    let length = file.time_at(file.end());
    let (track, right) = (width - 2.0 * MARGIN, width - MARGIN);
    let played = if length.is_zero() { 0.0 } else { track * time.div_duration_f32(length) };
    canvas.rect([0.0; 2], [width, HEIGHT], theme.backdrop);
    canvas.rect([MARGIN, TRACK_TOP], [track, TRACK_HEIGHT], theme.trim);
    canvas.rect([MARGIN, TRACK_TOP], [played, TRACK_HEIGHT], theme.accent);
    canvas.rect([MARGIN + played - 1.5, TRACK_TOP - 3.0], [3.0, TRACK_HEIGHT + 6.0], Color::WHITE);

    let y = BUTTON_TOP + 9.0;
    let label = |x| Text::at([x, y - 3.0]).centered();
    for (order, left, width) in BUTTONS {
        let is_lit = viewer.pointer.and_then(order_at) == Some(order)
            || (order == Order::Reverse && viewer.time_going_back.is_some());
        theme.button([left, BUTTON_TOP], [width, BUTTON_HEIGHT], is_lit, canvas);
        let x = left + (width / 2.0).floor();
        let (word, signs) = match order {
            Order::Leave => ("EXIT", ""),
            Order::Slower => ("-", ""),
            Order::Faster => ("+", ""),
            Order::StepBack => ("", "<|"),
            Order::StepOn => ("", "|>"),
            Order::Reverse => ("", "<<"),
            _ => ("", if viewer.is_moving(playback) { "||" } else { ">" }),
        };
        theme.write(theme.shorten(theme.word(word), width - 2.0), label(x), canvas);
        Theme::symbols(signs, [x, y], 1.0, Color::WHITE, canvas);
    }
    let style = label(SPEED_MIDDLE).color(theme.accent);
    match playback.clock().speed() {
        speed @ 1.0.. => theme.write(format_args!("{speed}x"), style, canvas),
        speed => theme.write(format_args!("1/{}", 1.0 / speed), style, canvas),
    }

    let line = |y| Text::at([right, y]).right();
    theme.write(format_args!("{}/{}", Minutes(time), Minutes(length)), line(13.0), canvas);
    let step = Phrase::with("STEP {0}", [Phrase::verbatim(playback.sim().steps())]);
    let room = right - BUTTONS_END;
    theme.write(theme.shorten(&theme.phrase(&step), room), line(23.0).color(theme.faint), canvas);
    let trouble = match playback.divergence().or(file.fault()).map(|error| error.kind()) {
        None => return,
        Some(ErrorKind::CutShort) => "CUT SHORT",
        Some(ErrorKind::Damaged) => "DAMAGED",
        Some(_) => "DIVERGES",
    };
    let trouble = theme.word(trouble);
    let tag = theme.measure(trouble)[0] + 4.0;
    canvas.rect([right - tag, -13.0], [tag, 11.0], theme.danger);
    theme.write(trouble, Text::at([right - 2.0, -11.0]).right().color(Color::BLACK), canvas);
}

struct Minutes(Duration);

impl fmt::Display for Minutes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{:02}", self.0.as_secs() / 60, self.0.as_secs() % 60)
    }
}

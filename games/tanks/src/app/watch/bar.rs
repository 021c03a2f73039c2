//! The bar under a replay: a track to drag, and a button for all that the keys do.

use std::fmt;
use std::time::Duration;

use tickwright::ErrorKind;
use tickwright_canvas::{Canvas, Color, Text};

use super::{Order, Watch};
use crate::app::widgets::{Area, symbols};
use crate::view::{Palette, View};

pub(super) const HEIGHT: f32 = 36.0;
const TOP: f32 = View::SIZE[1];
const TRACK: Area = Area::new([8.0, TOP + 2.0], [304.0, 4.0]);
/// A thumb needs more to aim at than the track itself.
const TRACK_GRIP: Area = Area::new([0.0, TOP - 10.0], [View::SIZE[0], 22.0]);
const SPEED: Area = slot(168.0, 28.0);
const BUTTONS: [(Order, Area); 7] = [
    (Order::Leave, slot(8.0, 32.0)),
    (Order::StepBack, slot(45.0, 23.0)),
    (Order::Reverse, slot(70.0, 23.0)),
    (Order::PlayOrPause, slot(95.0, 23.0)),
    (Order::StepOn, slot(120.0, 23.0)),
    (Order::Slower, slot(148.0, 20.0)),
    (Order::Faster, slot(196.0, 20.0)),
];

const fn slot(left: f32, width: f32) -> Area {
    Area::new([left, TOP + 12.0], [width, 19.0])
}

pub(super) fn order_at(point: [f32; 2]) -> Option<Order> {
    BUTTONS.into_iter().find(|(_, area)| area.contains(point)).map(|(order, _)| order)
}

pub(super) fn is_on_track(point: [f32; 2]) -> bool {
    TRACK_GRIP.contains(point)
}

/// How far along the track a point is, from 0 to 1.
pub(super) fn share_at([x, _]: [f32; 2]) -> f64 {
    let share = f64::from((x - TRACK.corner[0]) / TRACK.size[0]);
    if share > 0.0 { share.min(1.0) } else { 0.0 }
}

pub(super) fn draw(watch: &Watch, palette: Palette, canvas: &mut Canvas) {
    let (playback, file) = (&watch.playback, watch.playback.file());
    let (time, length) = (file.time_at(playback.position()), file.time_at(file.end()));
    let ([left, top], [width, thickness]) = (TRACK.corner, TRACK.size);
    let played = if length.is_zero() { 0.0 } else { width * time.div_duration_f32(length) };
    canvas.rect(TRACK.corner, TRACK.size, palette.trim);
    canvas.rect(TRACK.corner, [played, thickness], palette.accent);
    canvas.rect([left + played - 1.5, top - 3.0], [3.0, thickness + 6.0], Color::WHITE);

    let is_going_back = watch.time_going_back.is_some();
    for (order, area) in BUTTONS {
        let is_lit = watch.pointer.is_some_and(|point| area.contains(point));
        area.face(is_lit || order == Order::Reverse && is_going_back, palette, canvas);
        let signs = match order {
            Order::StepBack => "<|",
            Order::StepOn => "|>",
            Order::Reverse => "<<",
            Order::PlayOrPause if watch.is_moving() => "||",
            Order::PlayOrPause => ">",
            _ => "",
        };
        match order {
            Order::Leave => area.label("EXIT", Color::WHITE, canvas),
            Order::Slower => area.label("-", Color::WHITE, canvas),
            Order::Faster => area.label("+", Color::WHITE, canvas),
            _ => symbols(signs, area.center(), 1.0, Color::WHITE, canvas),
        }
    }
    match playback.clock().speed() {
        speed @ 1.0.. => SPEED.label(format_args!("{speed}x"), palette.accent, canvas),
        speed => SPEED.label(format_args!("1/{}", 1.0 / speed), palette.accent, canvas),
    }

    let line = |y| Text::at([left + width, TOP + y]).right();
    canvas.text(format_args!("{}/{}", Minutes(time), Minutes(length)), line(13.0));
    canvas.text(format_args!("STEP {}", playback.sim().steps()), line(23.0).color(palette.faint));
    let trouble = match playback.divergence().or(file.fault()).map(|error| error.kind()) {
        None => return,
        Some(ErrorKind::CutShort) => "CUT SHORT",
        Some(ErrorKind::Damaged) => "DAMAGED",
        Some(_) => "DIVERGES",
    };
    let tag = Area::new([left + width - 57.0, TOP - 13.0], [57.0, 11.0]);
    canvas.rect(tag.corner, tag.size, palette.danger);
    tag.label(trouble, Color::BLACK, canvas);
}

struct Minutes(Duration);

impl fmt::Display for Minutes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{:02}", self.0.as_secs() / 60, self.0.as_secs() % 60)
    }
}

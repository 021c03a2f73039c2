//! On-screen controls: where they lie, and how they look.

use std::f32::consts::TAU;

use tickwright::Control;
use tickwright_canvas::{Canvas, Color, Text};

use crate::layout::Layout;

// Sizes in points.
const LARGEST_RADIUS: f32 = 74.0;
const SMALL_RADIUS: f32 = 22.0;
const GAP: f32 = 12.0;
/// A finger this far outside a control still lands on it.
const SLACK: f32 = 10.0;

/// The share of the direction pad's radius in which a thumb rests.
const DEAD_ZONE: f32 = 0.16;
/// Zones 0 to 3.
const DIRECTIONS: [[f32; 2]; 4] = [[0.0, -1.0], [0.0, 1.0], [-1.0, 0.0], [1.0, 0.0]];
const MOST_BUTTONS: usize = 4;

/// A direction pad under the left thumb and buttons under the right, for phones and tablets.
///
/// They sit below an upright picture and beside a sideways one, and show only while the player uses touch.
/// Each is a [`Control::Touch`] zone, to be bound like a key. A touch on the picture acts as the left
/// mouse button.
///
/// ```
/// use tickwright::{Bindings, Control, actions};
/// use tickwright_window::{TouchPad, Window};
///
/// actions! { enum Act { Left, Right, Jump } }
/// const JUMP: u8 = 4;
///
/// let bindings = Bindings::new()
///     .bind(Act::Left, TouchPad::LEFT)
///     .bind(Act::Right, TouchPad::RIGHT)
///     .bind(Act::Jump, Control::Touch(JUMP));
/// let pad = TouchPad::four_way().button("JUMP", JUMP);
/// let window = Window::new("Hop", [320.0, 180.0]).bindings(bindings).touch_pad(pad);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TouchPad {
    large: Vec<Button>,
    small: Vec<Button>,
    /// Why the first button that could not be added was left out.
    pub(crate) mistake: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Button {
    label: String,
    /// The bit of its zone.
    zones: u32,
}

#[derive(Clone, Copy)]
struct Disc {
    center: [f32; 2],
    radius: f32,
}

impl Disc {
    fn offset(self, [x, y]: [f32; 2]) -> [f32; 2] {
        [x - self.center[0], y - self.center[1]]
    }

    /// The distance from the rim, negative inside.
    fn distance(self, position: [f32; 2]) -> f32 {
        let [x, y] = self.offset(position);
        x.hypot(y) - self.radius
    }
}

impl TouchPad {
    /// The direction pad's up: zone 0.
    pub const UP: Control = Control::Touch(0);
    /// The direction pad's down: zone 1.
    pub const DOWN: Control = Control::Touch(1);
    /// The direction pad's left: zone 2.
    pub const LEFT: Control = Control::Touch(2);
    /// The direction pad's right: zone 3.
    pub const RIGHT: Control = Control::Touch(3);

    /// A direction pad that presses one direction at a time.
    pub fn four_way() -> Self {
        Self { large: Vec::new(), small: Vec::new(), mistake: None }
    }

    /// Adds a button for play, which presses a zone from 4 to 31. There is room for four. A window does not
    /// open with more, or with a zone above 31.
    #[must_use]
    pub fn button(mut self, label: impl Into<String>, zone: u8) -> Self {
        self.mistake = self.mistake.or(add(&mut self.large, label.into(), zone).err());
        self
    }

    /// Adds a button out of the thumbs' way, such as pause. There is room for four, of five letters each.
    #[must_use]
    pub fn small_button(mut self, label: impl Into<String>, zone: u8) -> Self {
        self.mistake = self.mistake.or(add(&mut self.small, label.into(), zone).err());
        self
    }

    /// The space under one thumb: 0 is the left.
    fn thumb(layout: &Layout, side: usize) -> Option<Disc> {
        let area = layout.thumbs?[side];
        let top = (2.0 * SMALL_RADIUS + GAP) * layout.density;
        let [width, height] = [area.size[0], area.size[1] - top];
        let radius = (width.min(height) / 2.0 - GAP * layout.density).min(LARGEST_RADIUS * layout.density);
        let [x, bottom] = area.point([0.5, 1.0]);
        Some(Disc { center: [x, bottom - (height / 2.0).min(2.0 * radius)], radius })
    }

    fn buttons(&self, layout: &Layout) -> impl Iterator<Item = (&Button, Disc)> {
        let large = self.large.iter().enumerate().filter_map(|(index, button)| {
            let Disc { center: [x, y], radius } = Self::thumb(layout, 1)?;
            let (orbit, size) = [(0.0, 0.72), (0.56, 0.5), (0.58, 0.46), (0.62, 0.4)][self.large.len() - 1];
            let (sin, cos) = (TAU * (0.375 + index as f32 / self.large.len() as f32)).sin_cos();
            Some((
                button,
                Disc { center: [x + cos * orbit * radius, y + sin * orbit * radius], radius: size * radius },
            ))
        });
        // From the top right corner, taking turns between the sides and moving inwards.
        let small = self.small.iter().enumerate().filter_map(|(index, button)| {
            let side = 1 - index % 2;
            let [edge, top] = layout.thumbs?[side].point([side as f32, 0.0]);
            let margin = (GAP + SMALL_RADIUS) * layout.density;
            let inwards = margin + (index / 2) as f32 * (GAP + 2.0 * SMALL_RADIUS) * layout.density;
            let x = if side == 0 { edge + inwards } else { edge - inwards };
            Some((button, Disc { center: [x, top + margin], radius: SMALL_RADIUS * layout.density }))
        });
        large.chain(small)
    }

    pub(super) fn button_at(&self, position: [f32; 2], layout: &Layout) -> u32 {
        let distances = self.buttons(layout).map(|(button, disc)| (button.zones, disc.distance(position)));
        let nearest = distances.min_by(|a, b| a.1.total_cmp(&b.1));
        nearest.filter(|&(_, distance)| distance < SLACK * layout.density).map_or(0, |(zones, _)| zones)
    }

    pub(super) fn is_near_directions(position: [f32; 2], layout: &Layout) -> bool {
        Self::thumb(layout, 0).is_some_and(|pad| pad.distance(position) < 0.5 * pad.radius)
    }

    pub(super) fn direction_at(position: [f32; 2], layout: &Layout) -> u32 {
        let Some(disc) = Self::thumb(layout, 0) else { return 0 };
        let [x, y] = disc.offset(position);
        if x.hypot(y) < DEAD_ZONE * disc.radius {
            return 0;
        }
        1 << if y.abs() >= x.abs() { u32::from(y > 0.0) } else { 2 + u32::from(x > 0.0) }
    }

    /// Draws on a canvas that has the screen's own pixels. `pressed` has a bit for each zone.
    pub(crate) fn draw(&self, canvas: &mut Canvas, layout: &Layout, pressed: u32) {
        let Some(pad) = Self::thumb(layout, 0) else { return };
        let ink = |zones: u32| Color::WHITE.faded(if pressed & zones == 0 { 0.6 } else { 1.0 });
        let face = |canvas: &mut Canvas, Disc { center, radius }, zones: u32| {
            canvas.circle(center, radius, Color::WHITE.faded(if pressed & zones == 0 { 0.1 } else { 0.35 }));
            canvas.ring(center, radius, 1.5 * layout.density, Color::WHITE.faded(0.3));
        };
        face(canvas, pad, 0);
        for (zone, [x, y]) in DIRECTIONS.into_iter().enumerate() {
            let at = |out: f32, aside: f32| {
                [
                    pad.center[0] + (x * out - y * aside) * pad.radius,
                    pad.center[1] + (y * out + x * aside) * pad.radius,
                ]
            };
            face(canvas, Disc { center: at(0.6, 0.0), radius: 0.33 * pad.radius }, 1 << zone);
            // An arrowhead of two strokes, the second starting at the first one's edge.
            canvas.line(at(0.52, -0.15), at(0.69, 0.02), 0.0566 * pad.radius, ink(1 << zone));
            canvas.line(at(0.65, 0.02), at(0.52, 0.15), 0.0566 * pad.radius, ink(1 << zone));
        }
        for (Button { label, zones }, disc) in self.buttons(layout) {
            face(canvas, disc, *zones);
            let width = Text::at([0.0; 2]).measure(label)[0].max(20.0);
            let scale = (1.5 * disc.radius / width).min(2.5 * layout.density).floor().max(1.0);
            let top = [disc.center[0].round(), (disc.center[1] - 3.5 * scale).round()];
            canvas.text(label, Text::at(top).centered().scale(scale).color(ink(*zones)));
        }
    }
}

fn add(buttons: &mut Vec<Button>, label: String, zone: u8) -> Result<(), String> {
    let Some(zones) = 1u32.checked_shl(zone.into()) else {
        return Err(format!("the touch button {label:?} has zone {zone}, but zones go up to 31"));
    };
    if buttons.len() == MOST_BUTTONS {
        return Err(format!(
            "there is no room for the touch button {label:?}: a pad has {MOST_BUTTONS} of each size"
        ));
    }
    buttons.push(Button { label, zones });
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_controls_overlap_or_leave_the_screen_from_a_small_phone_to_a_tablet() {
        for [short, long] in [[320.0, 568.0], [390.0, 844.0], [820.0, 1180.0]] {
            for (size, count) in (1..=5).flat_map(|count| [([short, long], count), ([long, short], count)]) {
                let pad = (0..count)
                    .fold(TouchPad::four_way(), |pad, i| pad.button("A", 4 + i).small_button("B", 9 + i));
                let layout = Layout::new(size, 1.0, true);
                let discs: Vec<_> =
                    pad.buttons(&layout).map(|(_, disc)| disc).chain(TouchPad::thumb(&layout, 0)).collect();
                for (index, disc) in discs.iter().enumerate() {
                    assert!(disc.radius >= 22.0, "too small to hit at {size:?}");
                    assert!((0..2).all(|i| (disc.radius..=size[i] - disc.radius).contains(&disc.center[i])));
                    assert!(discs[..index].iter().all(|other| other.distance(disc.center) >= disc.radius));
                }
            }
        }
    }
}

//! What the debugger can be told, by which key, and where each thing lies in its picture.

use tickwright::Key;

use crate::layout::Area;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Order {
    ToStart,
    StepBack,
    PlayOrPause,
    StepOn,
    ToEnd,
    ZoomIn,
    ZoomOut,
    LoopFrom,
    LoopTo,
    NoLoop,
    LastChange,
    NextChange,
    Watch,
    Edit,
    Undo,
    ToDifference,
    Save,
    Open,
    PlayOn,
    Cancel,
    Move(isize),
    Unfold(bool),
}

impl Order {
    pub(super) fn repeats(self) -> bool {
        matches!(self, Self::StepBack | Self::StepOn | Self::Move(_))
    }
}

const BUTTONS: [&[(Order, Key, &str, &str)]; 2] = [
    &[
        (Order::ToStart, Key::Home, "Home", "start"),
        (Order::StepBack, Key::Comma, ",", "step back"),
        (Order::PlayOrPause, Key::Space, "Space", "play"),
        (Order::StepOn, Key::Period, ".", "step on"),
        (Order::ToEnd, Key::End, "End", "end"),
        (Order::ZoomIn, Key::Z, "Z", "zoom in"),
        (Order::ZoomOut, Key::X, "X", "zoom out"),
        (Order::LoopFrom, Key::BracketLeft, "[", "loop from"),
        (Order::LoopTo, Key::BracketRight, "]", "loop to"),
        (Order::NoLoop, Key::L, "L", "no loop"),
    ],
    &[
        (Order::LastChange, Key::C, "C", "last change"),
        (Order::NextChange, Key::N, "N", "next change"),
        (Order::Watch, Key::W, "W", "stop on change"),
        (Order::Edit, Key::E, "E", "edit"),
        (Order::Undo, Key::U, "U", "undo"),
        (Order::ToDifference, Key::D, "D", "difference"),
        (Order::Save, Key::S, "S", "save replay"),
        (Order::Open, Key::O, "O", "open"),
        (Order::PlayOn, Key::F2, "F2", "play on"),
        (Order::Cancel, Key::Escape, "Esc", "cancel"),
    ],
];

const TREE_KEYS: [(Order, Key); 7] = [
    (Order::Move(-1), Key::Up),
    (Order::Move(1), Key::Down),
    (Order::Move(-20), Key::PageUp),
    (Order::Move(20), Key::PageDown),
    (Order::Unfold(false), Key::Left),
    (Order::Unfold(true), Key::Right),
    (Order::Edit, Key::Enter),
];

pub(super) fn keys() -> impl Iterator<Item = (Order, Key)> {
    BUTTONS.into_iter().flatten().map(|&(order, key, ..)| (order, key)).chain(TREE_KEYS)
}

const fn area(x: f32, y: f32, width: f32, height: f32) -> Area {
    Area { corner: [x, y], size: [width, height] }
}

pub(super) const SIZE: [f32; 2] = [800.0, 500.0];
pub(super) const PICTURE: Area = area(4.0, 4.0, 400.0, 280.0);
pub(super) const TREE: Area = area(410.0, 4.0, 376.0, 280.0);
pub(super) const SCROLL_BAR: Area = area(788.0, 4.0, 8.0, 280.0);
pub(super) const STATUS_Y: f32 = 290.0;
pub(super) const TIMELINE: Area = area(100.0, 302.0, 696.0, 136.0);
const BUTTONS_Y: f32 = 442.0;
pub(super) const MESSAGE_Y: f32 = 478.0;
pub(super) const LETTER: f32 = 6.0;
pub(super) const INDENT: f32 = 8.0;

/// Each with its key's name and its label.
pub(super) fn buttons() -> impl Iterator<Item = (Order, Area, &'static str, &'static str)> {
    BUTTONS.into_iter().zip([BUTTONS_Y, BUTTONS_Y + 16.0]).flat_map(|(row, y)| {
        let width = |key: &str, label: &str| LETTER * (key.len() + 1 + label.len()) as f32;
        let spare = SIZE[0] - 6.0 - row.iter().map(|(.., key, label)| width(key, label)).sum::<f32>();
        row.iter().scan(4.0, move |x: &mut f32, &(order, _, key, label)| {
            let left = x.round();
            *x += width(key, label) + spare / row.len() as f32;
            Some((order, area(left, y, x.round() - left - 2.0, 14.0), key, label))
        })
    })
}

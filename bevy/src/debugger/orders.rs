//! What a person can ask of the debugger, with the keys and the pointer.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::AccumulatedMouseScroll;
use bevy::prelude::*;
use bevy::ui::RelativeCursorPosition;
use tickwright::Game;
use tickwright::internals::debugger::Model;

use super::Debugger;
use super::panel::Part;

#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub(crate) enum Order {
    OpenOrPlayOn,
    Cancel,
    /// To a share of the run.
    GoTo(f32),
    Step(i64),
    PlayOrPause,
    FindChange {
        is_backwards: bool,
    },
    LoopFrom,
    LoopTo,
    NoLoop,
    /// Under live editing, goes on from the present world in place of replaying a long run.
    Skip,
    Move(isize),
    Unfold(bool),
    /// A row among those on show.
    Click(usize),
    Scroll(isize),
}

/// The keys are those of the debugger in tickwright's own window.
pub(super) const BUTTONS: [(Order, KeyCode, &str); 12] = [
    (Order::GoTo(0.0), KeyCode::Home, "Home start"),
    (Order::Step(-1), KeyCode::Comma, ", step back"),
    (Order::PlayOrPause, KeyCode::Space, "Space play"),
    (Order::Step(1), KeyCode::Period, ". step on"),
    (Order::GoTo(1.0), KeyCode::End, "End end"),
    (Order::LoopFrom, KeyCode::BracketLeft, "[ loop from"),
    (Order::LoopTo, KeyCode::BracketRight, "] loop to"),
    (Order::NoLoop, KeyCode::KeyL, "L no loop"),
    (Order::FindChange { is_backwards: true }, KeyCode::KeyC, "C last change"),
    (Order::FindChange { is_backwards: false }, KeyCode::KeyN, "N next change"),
    (Order::OpenOrPlayOn, KeyCode::F2, "F2 play on"),
    (Order::Cancel, KeyCode::Escape, "Esc cancel"),
];

const OTHER_KEYS: [(Order, KeyCode); 7] = [
    (Order::Skip, KeyCode::Enter),
    (Order::Move(-1), KeyCode::ArrowUp),
    (Order::Move(1), KeyCode::ArrowDown),
    (Order::Move(-20), KeyCode::PageUp),
    (Order::Move(20), KeyCode::PageDown),
    (Order::Unfold(false), KeyCode::ArrowLeft),
    (Order::Unfold(true), KeyCode::ArrowRight),
];

impl Order {
    pub(crate) fn apply<G: Game>(self, model: &mut Model<G>) {
        let (position, end, (top, _)) = (model.position(), model.end(), model.tree.extent());
        let (from, to) = model.looped.clone().unwrap_or(0..=end).into_inner();
        let mut stop_at = |position| {
            model.set_playing(false);
            model.go_to(position);
        };
        match self {
            Self::GoTo(share) => stop_at((f64::from(share) * end as f64).round() as u64),
            Self::Step(steps) => stop_at(position.saturating_add_signed(steps)),
            Self::PlayOrPause if model.is_playing() => model.set_playing(false),
            Self::PlayOrPause => {
                model.go_to(if (from..to).contains(&position) { position } else { from });
                model.set_playing(true);
            }
            Self::LoopFrom => model.loop_from_here(),
            Self::LoopTo => model.loop_to_here(),
            Self::NoLoop => model.looped = None,
            Self::FindChange { is_backwards } => model.find_change(is_backwards),
            Self::Move(lines) => model.tree.move_by(lines),
            Self::Unfold(is_open) => model.tree.set_open(&model.tree.selected().clone(), is_open),
            Self::Click(index) => {
                if let Some(row) = model.tree.rows().get(index).cloned() {
                    if let Some(is_open) = row.is_open {
                        model.tree.set_open(&row.field, !is_open);
                    }
                    model.tree.select(top + index);
                }
            }
            Self::Scroll(lines) => model.tree.scroll_to(top.saturating_add_signed(lines)),
            Self::OpenOrPlayOn | Self::Cancel | Self::Skip => {}
        }
    }
}

pub(super) fn read_keys(
    mut debugger: ResMut<Debugger>,
    mut changes: If<MessageReader<KeyboardInput>>,
    codes: Option<ResMut<ButtonInput<KeyCode>>>,
    keys: Option<ResMut<ButtonInput<Key>>>,
    mouse: Option<ResMut<ButtonInput<MouseButton>>>,
) {
    for change in changes.read().filter(|change| change.state.is_pressed()) {
        let all = BUTTONS.into_iter().map(|(order, key, _)| (order, key)).chain(OTHER_KEYS);
        let own = all.filter(|&(_, key)| key == change.key_code).map(|(order, _)| order);
        debugger
            .orders
            .extend(own.filter(|order| !change.repeat || matches!(order, Order::Step(_) | Order::Move(_))));
    }
    // The game's own systems go on running, and must not take these keys for theirs.
    if debugger.sheet.is_some() {
        if let Some(mut input) = codes {
            input.reset_all();
        }
        if let Some(mut input) = keys {
            input.reset_all();
        }
        if let Some(mut input) = mouse {
            input.clear();
        }
    }
}

pub(super) fn read_dropped_files(
    mut debugger: ResMut<Debugger>,
    mut drops: If<MessageReader<FileDragAndDrop>>,
) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop
            && path_buf.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("replay"))
        {
            debugger.replay = Some(path_buf.clone());
        }
    }
}

pub(super) fn read_pointer(
    mut debugger: ResMut<Debugger>,
    clicked: Query<(&Interaction, &Order), Changed<Interaction>>,
    parts: Query<(&Part, &Interaction, &RelativeCursorPosition)>,
    wheel: Option<Res<AccumulatedMouseScroll>>,
) {
    let is_pressed = |interaction: &Interaction| *interaction == Interaction::Pressed;
    debugger
        .orders
        .extend(clicked.iter().filter(|(interaction, _)| is_pressed(interaction)).map(|(_, order)| *order));
    for (.., cursor) in
        parts.iter().filter(|(part, interaction, _)| **part == Part::Timeline && is_pressed(interaction))
    {
        // Bevy counts from the middle of a node.
        debugger.orders.extend(cursor.normalized.map(|at| Order::GoTo((at.x + 0.5).clamp(0.0, 1.0))));
    }
    if let Some(wheel) = wheel.filter(|wheel| wheel.delta.y != 0.0 && debugger.sheet.is_some()) {
        debugger.orders.push(Order::Scroll(if wheel.delta.y > 0.0 { -3 } else { 3 }));
    }
}

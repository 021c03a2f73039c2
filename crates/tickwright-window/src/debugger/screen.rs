//! The open debugger: turns keys and clicks into orders, and gives its jobs their time.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

use tickwright::internals::debugger::{Model, Tree};
use tickwright::{Bindings, Controls, Event, Game, Key, MouseButton, Storable};

use super::orders::{self, INDENT, Order, SCROLL_BAR, SIZE, TIMELINE, TREE};
use super::stored_run::StoredRun;
use crate::platform::now;
use crate::shell::repeat::Repeat;
use crate::{Error, Host, TouchPad};

/// Of each frame, for seeking and searching.
const WORK: Duration = Duration::from_millis(6);
/// A place is stored once it has been kept this long.
const SETTLING: Duration = Duration::from_millis(300);
const NARROWEST: u64 = 16;
const HINT: &str = "Click a field to plot it, or use the arrow keys. Drag the timeline to scrub.";

#[derive(Clone, Copy)]
pub(super) enum Leaving {
    PlayOn,
    Cancel,
}

#[derive(Clone, Copy)]
enum Drag {
    Timeline,
    ScrollBar,
}

pub(super) struct DebuggerScreen<G: Game> {
    pub(super) model: Model<G>,
    stored_run: StoredRun,
    pub(super) game_size: [f32; 2],
    touch_pad: Option<TouchPad>,
    /// They name a pad's buttons.
    pub(super) bindings: Bindings,
    /// The first position on the timeline, and how many follow it, unless it shows all.
    zoom: Option<(u64, u64)>,
    pub(super) typed: Option<String>,
    pub(super) message: String,
    pub(super) is_warning: bool,
    drag: Option<Drag>,
    repeat: Repeat,
    settled_for: Duration,
    is_saving: bool,
    is_away: bool,
}

impl<G: Storable> DebuggerScreen<G> {
    pub(super) fn new(model: Model<G>, stored_run: StoredRun, host: &mut Host) -> Self {
        // Keys that were held for the game count as up until they are pressed anew.
        host.controls.set_typing(true);
        host.controls.set_typing(false);
        host.controls.consume_all();
        Self {
            model,
            stored_run,
            game_size: std::mem::replace(&mut host.size, SIZE),
            touch_pad: host.touch_pad.take(),
            bindings: host.controls.bindings().clone(),
            zoom: None,
            typed: None,
            message: HINT.into(),
            is_warning: false,
            drag: None,
            repeat: Repeat::PRESSED,
            settled_for: Duration::ZERO,
            is_saving: false,
            is_away: false,
        }
    }

    /// Gives the window back as it was.
    pub(super) fn close(self, host: &mut Host) -> (Model<G>, Result<(), Error>) {
        host.controls.consume_all();
        host.controls.set_typing(false);
        host.size = self.game_size;
        host.touch_pad = self.touch_pad;
        (self.model, self.stored_run.clear())
    }

    pub(super) fn update(&mut self, game: &G, host: &mut Host) -> Option<Leaving> {
        let deadline = now() + WORK;
        self.settled_for = self.settled_for.saturating_add(host.elapsed);
        if self.typed.is_some() {
            self.type_value(game, &host.controls);
        } else if let Some(order) = self.order(&host.controls, host.elapsed) {
            self.settled_for = Duration::ZERO;
            self.say(HINT);
            if let leaving @ Some(_) = self.obey(order) {
                return leaving;
            }
        } else {
            self.follow_pointer(&host.controls);
        }
        host.controls.set_typing(self.typed.is_some());

        self.model.update(game, host.elapsed, &|| now() < deadline);
        if let Some(news) = self.model.news.take() {
            self.say(news);
        }
        self.keep_position_in_view();
        // Another window may have been used while this one was not.
        let was_away = std::mem::replace(&mut self.is_away, host.lost_focus || !host.is_visible);
        if was_away != self.is_away {
            self.stored_run.reclaim();
        }
        let is_settled = self.settled_for >= SETTLING && self.drag.is_none() && !self.model.is_playing();
        if let Err(error) = self.store(is_settled || host.lost_focus) {
            self.warn(error);
        }
        None
    }

    fn store(&mut self, is_due: bool) -> Result<(), Error> {
        if let Some(written) = self.model.written()
            && std::mem::take(&mut self.is_saving)
        {
            let place = self.stored_run.export(&written.as_ref().map_err(Clone::clone)?.replay)?;
            self.say(format_args!("Saved {place}"));
        }
        if is_due { self.stored_run.keep(&self.model) } else { Ok(()) }
    }

    pub(super) fn keep_now(&mut self, game: &G) -> Result<(), Error> {
        self.model.finish_writing(game);
        self.stored_run.reclaim();
        self.store(true)
    }

    fn say(&mut self, text: impl Display) {
        self.message = text.to_string();
        self.is_warning = false;
    }

    pub(super) fn warn(&mut self, error: impl Display) {
        self.message = error.to_string();
        self.is_warning = true;
    }

    fn type_value(&mut self, game: &G, controls: &Controls) {
        if let Some(typed) = &mut self.typed {
            controls.edit(typed, 200);
        }
        let is_entered = controls.pressed(Key::Enter) || controls.pressed(Key::NumpadEnter);
        if controls.pressed(Key::Escape) || controls.click().is_some() {
            self.typed = None;
            self.say(HINT);
        } else if let Some(text) = self.typed.take_if(|_| is_entered) {
            let edited = self.model.edit(game, &text);
            let field = self.model.tree.selected().clone();
            let step = self.model.step_at(self.model.position());
            self.stored_run.forget_run();
            match edited {
                Ok(()) => self.say(format_args!("{field} is set at step {step}.")),
                Err(error) => self.warn(format_args!("{field} cannot be {text:?}: {error}")),
            }
        }
    }

    fn order(&mut self, controls: &Controls, elapsed: Duration) -> Option<Order> {
        let keyed = |is_on: &dyn Fn(Key) -> bool| orders::keys().find(|(_, key)| is_on(*key)).map(|it| it.0);
        let under = |point| orders::buttons().find(|(_, area, ..)| area.contains(point)).map(|it| it.0);
        if let Some(pressed) = keyed(&|key| controls.pressed(key)).or(controls.click().and_then(under)) {
            self.repeat = Repeat::PRESSED;
            return Some(pressed);
        }
        let is_pushing = controls.held(MouseButton::Left) && self.drag.is_none();
        let held = keyed(&|key| controls.held(key)).or(under(controls.pointer()).filter(|_| is_pushing))?;
        (held.repeats() && self.repeat.is_due(elapsed)).then_some(held)
    }

    fn follow_pointer(&mut self, controls: &Controls) {
        let (tree, pointer) = (&mut self.model.tree, controls.pointer());
        let (top, lines) = tree.extent();
        if let Some(click) = controls.click() {
            let areas = [(TIMELINE, Drag::Timeline), (SCROLL_BAR, Drag::ScrollBar)];
            self.drag = areas.into_iter().find(|(area, _)| area.contains(click)).map(|(_, drag)| drag);
            let index = (TREE.shares(click)[1] * Tree::HEIGHT as f32) as usize;
            if let Some(row) = tree.rows().get(index).filter(|_| TREE.contains(click)).cloned() {
                let is_on_arrow = click[0] < TREE.corner[0] + INDENT * row.depth as f32 + 12.0;
                if let Some(is_open) = row.is_open.filter(|_| is_on_arrow || row.field == *tree.selected()) {
                    tree.set_open(&row.field, !is_open);
                }
                tree.select(top + index);
            }
        }
        let notch = |event: &Event| match event {
            Event::Mouse(MouseButton::WheelUp, true) => -1,
            Event::Mouse(MouseButton::WheelDown, true) => 1,
            _ => 0,
        };
        match (self.drag, controls.events().iter().map(notch).sum::<isize>()) {
            (Some(Drag::Timeline), _) => {
                let (first, last) = self.in_view().into_inner();
                let share = f64::from(TIMELINE.shares(pointer)[0].clamp(0.0, 1.0));
                self.stop_at(first + (share * (last - first) as f64).round() as u64);
            }
            (Some(Drag::ScrollBar), _) => {
                tree.scroll_to(
                    (SCROLL_BAR.shares(pointer)[1] * lines as f32 - Tree::HEIGHT as f32 / 2.0) as usize,
                );
            }
            (None, 0) => {}
            (None, notches) if TREE.contains(pointer) => {
                tree.scroll_to(top.saturating_add_signed(3 * notches))
            }
            (None, notches) => self.stop_at(self.model.position().saturating_add_signed(notches as i64)),
        }
        if !controls.held(MouseButton::Left) {
            self.drag = None;
        }
    }

    fn stop_at(&mut self, position: u64) {
        self.model.set_playing(false);
        self.model.go_to(position);
        self.settled_for = Duration::ZERO;
    }

    fn obey(&mut self, order: Order) -> Option<Leaving> {
        let (first, last) = self.in_view().into_inner();
        let field = self.model.tree.selected().clone();
        let model = &mut self.model;
        let (position, end) = (model.position(), model.end());
        let (from, to) = model.looped.clone().unwrap_or(0..=end).into_inner();
        match order {
            Order::ToStart => self.stop_at(0),
            Order::StepBack => self.stop_at(position.saturating_sub(1)),
            Order::StepOn => self.stop_at(position + 1),
            Order::ToEnd => self.stop_at(end),
            Order::PlayOrPause if model.is_playing() => model.set_playing(false),
            Order::PlayOrPause => {
                model.go_to(if (from..to).contains(&position) { position } else { from });
                model.set_playing(true);
            }
            Order::ZoomIn | Order::ZoomOut => {
                let span = if order == Order::ZoomIn { (last - first) / 2 } else { (last - first) * 2 }
                    .max(NARROWEST);
                self.zoom = (span < end).then_some((position.saturating_sub(span / 2), span));
            }
            Order::LoopFrom => model.loop_from_here(),
            Order::LoopTo => model.loop_to_here(),
            Order::NoLoop => model.looped = None,
            Order::LastChange | Order::NextChange => model.find_change(order == Order::LastChange),
            Order::Watch => {
                model.toggle_watch();
                let verb = if model.watched().is_some() { "stops" } else { "no longer stops" };
                self.say(format_args!("Play {verb} when {field} changes, here and in the live game."));
            }
            Order::Edit => {
                // Only a loop goes on, since there the edit has a fixed place.
                model.set_playing(model.is_playing() && model.looped.is_some());
                self.typed = Some(String::new());
                self.say("Type a number, true, false, None, a variant's name or text. Enter sets it, and Esc does not.");
            }
            Order::Undo => match model.undo() {
                true => self.stored_run.forget_run(),
                false => self.say("There is no edit to undo."),
            },
            Order::ToDifference => match model.difference().cloned() {
                Some(difference) => {
                    if let Some(field) = difference.field {
                        model.tree.reveal(field);
                    }
                    self.stop_at(difference.position);
                    self.say(difference.account);
                }
                None => self.say("No difference from an earlier build or recording is known."),
            },
            Order::Save => self.is_saving = true,
            #[cfg(target_arch = "wasm32")]
            Order::Open => crate::platform::choose_file(),
            #[cfg(not(target_arch = "wasm32"))]
            Order::Open => self.say(
                "Drop a replay on the window, or name it in the environment variable TICKWRIGHT_REPLAY.",
            ),
            Order::Move(lines) => model.tree.move_by(lines),
            Order::Unfold(is_open) => model.tree.set_open(&field, is_open),
            Order::PlayOn => return Some(Leaving::PlayOn),
            Order::Cancel => return Some(Leaving::Cancel),
        }
        None
    }

    fn keep_position_in_view(&mut self) {
        let position = self.model.position();
        let is_in_view = self.in_view().contains(&self.model.position());
        if let Some((first, span)) = self.zoom.as_mut().filter(|_| !is_in_view) {
            *first = position.saturating_sub(*span / 2);
        }
    }

    /// The positions on the timeline: at least two.
    pub(super) fn in_view(&self) -> RangeInclusive<u64> {
        let end = self.model.end().max(1);
        let (first, span) = self.zoom.unwrap_or((0, end));
        let first = first.min(end.saturating_sub(span));
        first..=end.min(first + span)
    }
}

//! The screen on which the player chooses the controls of each action.

use std::time::Duration;

use tickwright::{Action, Bindings, Control, GamepadButton, Key, MouseButton};

use crate::Host;
use crate::shell::phrase::Phrase;
use crate::shell::{Menu, Notices, Settings};

/// A player who has no keyboard gives up by waiting.
const TIME_TO_CHOOSE: Duration = Duration::from_secs(5);
/// These open the pause menu, so they cannot be bound.
const CANCELS: [Control; 2] = [Control::Key(Key::Escape), Control::Gamepad(GamepadButton::Start)];

/// [`Rebinding`], whatever its type of action.
pub(super) trait AnyRebinding {
    /// Takes the window's bindings as the defaults, and replaces them with the stored ones.
    fn start(&mut self, settings: &Settings, host: &mut Host, notices: &mut Notices);

    /// Waits for a control if one has been asked for, and returns whether the screen is then that question.
    fn ask(
        &mut self,
        menu: &mut Menu,
        settings: &mut Settings,
        host: &mut Host,
        notices: &mut Notices,
    ) -> bool;

    fn add_rows(
        &mut self,
        players: usize,
        menu: &mut Menu,
        settings: &mut Settings,
        host: &mut Host,
        notices: &mut Notices,
    );

    fn cancel(&mut self, host: &mut Host);
}

pub(super) struct Rebinding<A> {
    actions: Vec<A>,
    defaults: Bindings,
    question: Option<Question<A>>,
}

struct Question<A> {
    player: usize,
    action: A,
    time_left: Duration,
    /// The list of actions, which keeps its place while the question is on show.
    list: Option<Menu>,
}

impl<A: Action> Rebinding<A> {
    pub(super) fn new(actions: &[A]) -> Self {
        Self { actions: actions.to_vec(), defaults: Bindings::new(), question: None }
    }

    /// No player can choose a touch zone, so those always follow the game's own layout.
    fn with_default_touch(&self, mut bindings: Bindings) -> Bindings {
        let is_touch = |control: &Control| matches!(control, Control::Touch(_));
        for player in 0..tickwright::MAX_LOCAL_PLAYERS {
            for &action in A::ALL {
                let stored: Vec<Control> = bindings.controls(player, action).filter(is_touch).collect();
                for control in stored {
                    bindings = bindings.unbind(player, action, control);
                }
                for control in self.defaults.controls(player, action).filter(is_touch) {
                    bindings = bindings.bind_for(player, action, control);
                }
            }
        }
        bindings
    }
}

impl<A: Action> AnyRebinding for Rebinding<A> {
    fn start(&mut self, settings: &Settings, host: &mut Host, notices: &mut Notices) {
        self.defaults = host.controls().bindings().clone();
        if let Some(text) = settings.get::<String>(Settings::BINDINGS)
            && let Some(stored) = notices.check(self.defaults.with_text::<A>(&text))
        {
            host.controls_mut().set_bindings(self.with_default_touch(stored));
        }
    }

    fn ask(
        &mut self,
        menu: &mut Menu,
        settings: &mut Settings,
        host: &mut Host,
        notices: &mut Notices,
    ) -> bool {
        let Some(question) = &mut self.question else { return false };
        if question.list.is_none() {
            question.list = Some(std::mem::take(menu));
        }
        question.time_left = question.time_left.saturating_sub(host.elapsed());
        let chosen = host.controls().chosen();
        if chosen.is_none() && !question.time_left.is_zero() {
            menu.begin(question.action.name().to_uppercase(), host);
            menu.text("PRESS A KEY OR A BUTTON");
            menu.button_with("CANCEL", format_args!("{:.0}", question.time_left.as_secs_f32().ceil()));
            return true;
        }

        // A finger on the picture acts as the left mouse button, but nobody means to bind that by a tap.
        let is_on_cancel = menu.row_at(host.controls().pointer()).is_some();
        let is_click_on_menu =
            |control| control == MouseButton::Left.into() && (host.is_touch() || is_on_cancel);
        if let Some(control) =
            chosen.filter(|control| !CANCELS.contains(control) && !is_click_on_menu(*control))
        {
            let bindings =
                host.controls().bindings().clone().rebind(question.player, question.action, control);
            notices.check(settings.set(Settings::BINDINGS, bindings.to_text::<A>()));
            host.controls_mut().set_bindings(bindings);
        }
        *menu = question.list.take().unwrap_or_default();
        self.cancel(host);
        false
    }

    fn add_rows(
        &mut self,
        players: usize,
        menu: &mut Menu,
        settings: &mut Settings,
        host: &mut Host,
        notices: &mut Notices,
    ) {
        for player in 0..players {
            for &action in &self.actions {
                if add_row(player, players, action, menu, host) {
                    self.question = Some(Question { player, action, time_left: TIME_TO_CHOOSE, list: None });
                    host.controls_mut().set_choosing(true);
                }
            }
        }
        if menu.button("RESET ALL") {
            notices.check(settings.set(Settings::BINDINGS, ""));
            host.controls_mut().set_bindings(self.defaults.clone());
        }
    }

    fn cancel(&mut self, host: &mut Host) {
        self.question = None;
        host.controls_mut().set_choosing(false);
    }
}

/// Returns whether it was chosen.
fn add_row<A: Action>(player: usize, players: usize, action: A, menu: &mut Menu, host: &Host) -> bool {
    let name = |action: A| Phrase::new(action.name().to_uppercase());
    let mut label = name(action);
    if players > 1 {
        label = Phrase::with("P{0} {1}", [Phrase::verbatim(player + 1), label]);
    }
    let controls = host.controls();
    let bindings = host.controls().bindings();
    let control_name = |control| Phrase::new(controls.label(control).replace("Gamepad", ""));
    if let Some((_, other, shared)) = bindings.conflicts(player, action).next() {
        let clash = Phrase::with("{0} IS ALSO {1}", [control_name(shared), name(other)]);
        return menu.phrase_button(label, clash, true);
    }
    let bound = bindings.controls(player, action).filter(|control| !matches!(control, Control::Touch(_)));
    menu.phrase_button(label, Phrase::joined(bound.map(control_name), ", "), false)
}

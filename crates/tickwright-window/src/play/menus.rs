//! Which screens a game has, and which of them are open.

use std::fmt;

use tickwright::{Action, Control, Controls, GamepadButton, Key, MAX_LOCAL_PLAYERS};
use tickwright_canvas::{Camera, Canvas};

use super::rebinding::{AnyRebinding, Rebinding};
use crate::layout::Area;
use crate::shell::menu_input::Command;
use crate::shell::menu_layout::scale;
use crate::shell::{Menu, Notices, Settings, Theme};
use crate::{Host, Storage};

const PAUSE_BUTTON_SIDE: f32 = 24.0;

/// A screen of the [`Menus`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Screen {
    /// Continue, a new game, the options and quitting.
    Title,
    /// Resuming, the quick save and the replay if the game has them, the options and leaving.
    Pause,
    /// The volumes, fullscreen, low latency and the way to the controls.
    Options,
    /// Rebinding.
    Controls,
    /// Asks before a new game replaces the one under way.
    NewGame,
    /// One of the game's own, with this heading.
    Own(&'static str),
}

/// A pause menu and options for a [`Play`](crate::Play), and a title if you like. They work by keys, gamepad, mouse and
/// touch. Add rows and screens of your own in [`View::menu`](crate::View::menu).
pub struct Menus {
    pub(super) title: Option<String>,
    pub(super) settings: Settings,
    pub(super) rebinding: Option<Box<dyn AnyRebinding>>,
    replaced: Vec<Screen>,
    pause_controls: Vec<Control>,
    navigation: Option<Navigation>,
    /// The last one is on show.
    pub(super) open: Vec<(Screen, Menu)>,
    has_started: bool,
    shows_pause_button: bool,
}

/// Lists the players' own controls that work a menu, as they are bound now.
type Navigation = Box<dyn Fn(&Controls) -> Vec<(Command, Control)>>;

impl Menus {
    /// They keep the player's [`Settings`] in `storage`.
    pub fn new(storage: &Storage) -> Self {
        Self {
            title: None,
            settings: Settings::new(storage),
            rebinding: None,
            replaced: Vec::new(),
            pause_controls: vec![Key::Escape.into(), GamepadButton::Start.into()],
            navigation: None,
            open: Vec::new(),
            has_started: false,
            shows_pause_button: false,
        }
    }

    /// Opens the game on a title screen with this heading.
    #[must_use]
    pub fn title(self, heading: impl Into<String>) -> Self {
        Self { title: Some(heading.into()), ..self }
    }

    /// Lets the player rebind these actions. The window's bindings are the defaults.
    #[must_use]
    pub fn rebind(self, actions: &[impl Action]) -> Self {
        Self { rebinding: Some(Box::new(Rebinding::new(actions))), ..self }
    }

    /// Opens and closes the pause menu on these controls, in place of Escape and Start. If one is a
    /// [touch zone](crate::TouchPad), there is no button in the picture's corner.
    #[must_use]
    pub fn pause_on(self, controls: impl IntoIterator<Item = Control>) -> Self {
        Self { pause_controls: controls.into_iter().collect(), ..self }
    }

    /// Lets every player's controls for these actions work the menus too: up, down, left, right and choosing.
    #[must_use]
    pub fn navigate_with(self, actions: [impl Action; 5]) -> Self {
        let commands = [Command::Up, Command::Down, Command::Left, Command::Right, Command::Choose];
        let list = move |controls: &Controls| {
            let mut own = Vec::new();
            for (command, action) in commands.into_iter().zip(actions) {
                for player in 0..MAX_LOCAL_PLAYERS {
                    own.extend(
                        controls.bindings().controls(player, action).map(|control| (command, control)),
                    );
                }
            }
            own
        };
        Self { navigation: Some(Box::new(list)), ..self }
    }

    /// Leaves a screen's usual rows out, so that it has only yours.
    #[must_use]
    pub fn replace(mut self, screen: Screen) -> Self {
        self.replaced.push(screen);
        self
    }

    pub(super) fn has_usual_rows(&self, screen: Screen) -> bool {
        !self.replaced.contains(&screen)
    }

    /// What works a menu besides its usual controls.
    pub(super) fn own_controls(&self, controls: &Controls) -> Vec<(Command, Control)> {
        let mut own = self.navigation.as_ref().map(|list| list(controls)).unwrap_or_default();
        own.extend(self.pause_controls.iter().map(|&control| (Command::Back, control)));
        own
    }

    pub(super) fn is_pause_pressed(&self, controls: &Controls) -> bool {
        let is_typed = |control| controls.is_typing() && matches!(control, Control::Key(_));
        self.pause_controls.iter().any(|&control| controls.pressed(control) && !is_typed(control))
    }

    /// In the first frame, applies the stored settings and returns true.
    pub(super) fn start(&mut self, host: &mut Host, notices: &mut Notices) -> bool {
        if std::mem::replace(&mut self.has_started, true) {
            return false;
        }
        let settings = &mut self.settings;
        notices.check(settings.load());
        if let Some(volume) = settings.get(Settings::VOLUME) {
            host.set_volume(volume);
        }
        if let Some(volume) = settings.get(Settings::MUSIC_VOLUME) {
            host.set_music_volume(volume);
        }
        if let Some(is_on) = settings.get(Settings::LOW_LATENCY) {
            host.set_low_latency(is_on);
        }
        // A page may go fullscreen only in answer to a press.
        if let Some(is_on) = settings.get(Settings::FULLSCREEN).filter(|_| !cfg!(target_arch = "wasm32")) {
            host.set_fullscreen(is_on);
        }
        if let Some(rebinding) = &mut self.rebinding {
            rebinding.start(settings, host, notices);
        }
        true
    }

    /// Whether the player asks for the pause menu. That press does not reach the game.
    pub(super) fn asks_for_pause(&mut self, host: &mut Host) -> bool {
        let has_touch_zone = self.pause_controls.iter().any(|control| matches!(control, Control::Touch(_)));
        self.shows_pause_button = host.is_touch() && !has_touch_zone;
        let (controls, scale) = (host.controls(), scale(host.size()));
        let is_on_button =
            |point: [f32; 2]| pause_button(host.size()).contains(point.map(|side| side / scale));
        let is_pressed = self.is_pause_pressed(controls)
            || (self.shows_pause_button && controls.click().is_some_and(is_on_button));
        if is_pressed {
            host.controls_mut().consume_all();
        }
        is_pressed
    }

    pub(super) fn hide_pause_button(&mut self) {
        self.shows_pause_button = false;
    }

    pub(super) fn draw(&self, theme: Theme, canvas: &mut Canvas) {
        if let Some((_, menu)) = self.open.last() {
            menu.draw(theme, canvas);
        } else if self.shows_pause_button {
            let button = pause_button(canvas.size());
            let scale = scale(canvas.size());
            canvas.camera(Camera::at([0.0; 2]).zoom(scale), |canvas| {
                let ink = theme.button(button.corner, button.size, false, canvas);
                Theme::symbols("||", button.middle(), 1.0, ink, canvas);
            });
        }
    }
}

/// In a menu's pixels.
fn pause_button(picture: [f32; 2]) -> Area {
    Area { corner: [picture[0] / scale(picture) - PAUSE_BUTTON_SIDE, 0.0], size: [PAUSE_BUTTON_SIDE; 2] }
}

impl fmt::Debug for Menus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Menus").field("open", &self.open).finish_non_exhaustive()
    }
}

//! The player's settings: keys, volume and pacing.

// A browser has no settings file, and is spared the download of a parser.
#[cfg(not(target_arch = "wasm32"))]
mod file;

use tickwright::{Bindings, Control, Controls, GamepadButton, Key, Rate};
use tickwright_window::{TouchPad, Window};

use super::intent::{TOUCH_FIRE, TOUCH_MENU, TOUCH_REWIND};
use crate::rules::Button;

const HINT_COLUMNS: usize = 38;
// In a browser, Ctrl with the first player's W closes the tab, and F5 reloads it.
const SECOND_FIRE: Key = if cfg!(target_arch = "wasm32") { Key::Numpad0 } else { Key::ControlRight };
const QUICK_SAVE: Key = if cfg!(target_arch = "wasm32") { Key::F2 } else { Key::F5 };

/// Keys, volume and pacing.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// From 0 to 100.
    pub(super) volume: u8,
    vsync: bool,
    pub(super) low_latency: bool,
    /// Whether the command line asks for it. The file cannot.
    pub fullscreen: bool,
    frame_cap: Option<Rate>,
    controls: Vec<(Purpose, Vec<Control>)>,
}

/// What a key is for. Only the players' buttons are bound, so only they reach a step and its replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Player(usize, Button),
    Pause,
    Rewind,
    QuickSave,
    QuickLoad,
}

impl Default for Settings {
    fn default() -> Self {
        use {GamepadButton as Pad, Purpose::*};
        let defaults: [(Purpose, &[Key], &[Pad]); 14] = [
            (Player(0, Button::Up), &[Key::W], &[Pad::Up]),
            (Player(0, Button::Down), &[Key::S], &[Pad::Down]),
            (Player(0, Button::Left), &[Key::A], &[Pad::Left]),
            (Player(0, Button::Right), &[Key::D], &[Pad::Right]),
            (Player(0, Button::Fire), &[Key::Space], &[Pad::South, Pad::RightTrigger]),
            (Player(1, Button::Up), &[Key::Up], &[Pad::Up]),
            (Player(1, Button::Down), &[Key::Down], &[Pad::Down]),
            (Player(1, Button::Left), &[Key::Left], &[Pad::Left]),
            (Player(1, Button::Right), &[Key::Right], &[Pad::Right]),
            (Player(1, Button::Fire), &[Key::Enter, SECOND_FIRE], &[Pad::South, Pad::RightTrigger]),
            (Pause, &[Key::Escape, Key::P], &[Pad::Start]),
            (Rewind, &[Key::R, Key::Backspace], &[Pad::LeftTrigger]),
            (QuickSave, &[QUICK_SAVE], &[]),
            (QuickLoad, &[Key::F9], &[]),
        ];
        let controls = defaults.map(|(purpose, keys, buttons)| {
            let keys = keys.iter().map(|&key| key.into());
            (purpose, keys.chain(buttons.iter().map(|&button| button.into())).collect())
        });
        Self {
            volume: 80,
            vsync: true,
            low_latency: false,
            fullscreen: false,
            frame_cap: None,
            controls: controls.into(),
        }
    }
}

impl Settings {
    /// A window with this pacing, and controls for so many players at this machine.
    pub(super) fn window(&self, title: &str, size: [f32; 2], players: usize) -> Window {
        Window::new(title, size)
            .vsync(self.vsync)
            .low_latency(self.low_latency)
            .fullscreen(self.fullscreen)
            .frame_cap(self.frame_cap)
            .bindings(self.bindings(players))
            .touch_pad(Self::touch_pad())
    }

    /// The controls of so many players at this machine. One alone has both sets of keys, and a third and a
    /// fourth have only their gamepads.
    pub fn bindings(&self, players: usize) -> Bindings {
        let mut bindings = Bindings::new()
            .bind(Button::Up, TouchPad::UP)
            .bind(Button::Down, TouchPad::DOWN)
            .bind(Button::Left, TouchPad::LEFT)
            .bind(Button::Right, TouchPad::RIGHT)
            .bind(Button::Fire, Control::Touch(TOUCH_FIRE));
        for (purpose, controls) in &self.controls {
            if let Purpose::Player(player, button) = *purpose {
                for &control in controls {
                    let is_lent = player == 1 && matches!(control, Control::Gamepad(_));
                    let owners =
                        if players == 1 { 0..1 } else { player..if is_lent { players } else { player + 1 } };
                    bindings = owners.fold(bindings, |all, owner| all.bind_for(owner, button, control));
                }
            }
        }
        bindings
    }

    /// A line for the title, on how to drive and fire.
    pub fn hint(&self, players: usize, is_touch: bool) -> String {
        if is_touch {
            return "LEFT THUMB DRIVES   RIGHT THUMB FIRES".to_owned();
        }
        let [first, second] = [0, 1].map(|player| self.direction_names(player));
        let [fire, second_fire] =
            [0, 1].map(|player| self.key_name(Purpose::Player(player, Button::Fire)).unwrap_or("PAD".into()));
        let wordings = match players {
            1 => [format!("{first} OR {second} DRIVE   {fire} FIRES"), format!("{first} + {fire}")],
            _ => [
                format!("P1 {first} + {fire}   P2 {second} + {second_fire}"),
                format!("{fire} / {second_fire}"),
            ],
        };
        wordings.into_iter().find(|line| line.len() <= HINT_COLUMNS).unwrap_or_default()
    }

    /// What there is to know besides driving and firing.
    pub(super) fn tip(&self, is_touch: bool) -> String {
        if is_touch {
            return "HOLD << TO REWIND".to_owned();
        }
        let rewind = self.key_name(Purpose::Rewind).map(|key| format!("HOLD {key} TO REWIND"));
        let pause = self.key_name(Purpose::Pause).map(|key| format!("{key} PAUSES"));
        rewind.into_iter().chain(pause).collect::<Vec<_>>().join("   ")
    }

    pub(super) fn touch_pad() -> TouchPad {
        TouchPad::four_way().button("FIRE", TOUCH_FIRE).small_button("MENU", TOUCH_MENU)
    }

    pub(super) fn is_pressed(&self, purpose: Purpose, controls: &Controls) -> bool {
        self.controls_for(purpose).any(|control| controls.pressed(control))
    }

    pub(super) fn is_held(&self, purpose: Purpose, controls: &Controls) -> bool {
        self.controls_for(purpose).any(|control| controls.held(control))
    }

    /// The name of the first key for a purpose, as the screen shows it.
    pub(super) fn key_name(&self, purpose: Purpose) -> Option<String> {
        let key = self.controls_for(purpose).find(|control| matches!(control, Control::Key(_)))?;
        Some(key.to_string().to_uppercase().replace("DIGIT", "").replace("ESCAPE", "ESC"))
    }

    fn direction_names(&self, player: usize) -> String {
        let names = [Button::Up, Button::Left, Button::Down, Button::Right]
            .map(|button| self.key_name(Purpose::Player(player, button)).unwrap_or_default());
        match names.concat().as_str() {
            "" => "PAD".to_owned(),
            "UPLEFTDOWNRIGHT" => "ARROWS".to_owned(),
            all if names.iter().all(|name| name.starts_with("NUMPAD")) => {
                format!("NUM{}", all.replace("NUMPAD", ""))
            }
            all if all.len() == 4 => all.to_owned(),
            _ => names.join("/"),
        }
    }

    pub(super) fn controls_for(&self, purpose: Purpose) -> impl Iterator<Item = Control> {
        let zone = match purpose {
            Purpose::Pause => Some(TOUCH_MENU),
            Purpose::Rewind => Some(TOUCH_REWIND),
            _ => None,
        };
        let listed = self.controls.iter().filter(move |(listed, _)| *listed == purpose);
        listed.flat_map(|(_, controls)| controls).copied().chain(zone.map(Control::Touch))
    }
}

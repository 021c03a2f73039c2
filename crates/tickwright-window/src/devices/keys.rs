//! winit's keys and buttons, and ours: what is pressed, what is printed on it, and what it types.

use tickwright::{Event, Key, MouseButton};
use winit::event::{KeyEvent, MouseButton as Button};
use winit::keyboard::{Key as Meaning, KeyCode, KeyLocation, ModifiersState, NamedKey, PhysicalKey};

use crate::Host;

/// As many letters as one frame takes.
const MOST_PASTED: usize = 256;

pub(super) fn handle(event: &KeyEvent, modifiers: ModifiersState, host: &mut Host) {
    let is_down = event.state.is_pressed();
    if let PhysicalKey::Code(code) = event.physical_key
        && let Some(key) = key(code).filter(|_| !event.repeat)
    {
        // AltGr is not among the modifiers.
        let is_plain = is_down
            && modifiers.is_empty()
            && !host.controls.held(Key::AltRight)
            && !host.controls.is_typing();
        if let Some(label) = label(event).filter(|_| is_plain) {
            host.controls.set_label(key, label);
        }
        host.handle(Event::Key(key, is_down));
    }
    // Windows reports AltGr as Ctrl with Alt.
    let is_shortcut = modifiers.super_key() || (modifiers.control_key() && !modifiers.alt_key());
    if is_down && !is_shortcut {
        let is_backspace = event.logical_key == Meaning::Named(NamedKey::Backspace);
        type_text(if is_backspace { "\u{8}" } else { event.text.as_deref().unwrap_or_default() }, host);
    }
}

pub(super) fn type_text(text: &str, host: &mut Host) {
    for letter in text.chars() {
        host.handle(Event::Text(letter));
    }
}

/// Types the first line that has anything in it. Control characters would act as keys.
pub(crate) fn type_pasted(text: &str, host: &mut Host) {
    let line = text.trim_start().lines().next().unwrap_or_default().trim_end();
    for letter in line.chars().filter(|letter| !letter.is_control()).take(MOST_PASTED) {
        host.handle(Event::Text(letter));
    }
}

fn label(event: &KeyEvent) -> Option<char> {
    let letter = match &event.logical_key {
        Meaning::Character(text) if event.location != KeyLocation::Numpad => text.parse().ok()?,
        Meaning::Dead(accent) => (*accent)?,
        _ => return None,
    };
    // The capital of ß is two letters.
    Some(letter.to_uppercase().to_string().parse().unwrap_or(letter))
}

fn key(code: KeyCode) -> Option<Key> {
    translate! { code: KeyCode => Key,
        F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7
        Digit8 Digit9 Space Enter Escape Tab Backspace Insert Delete Home End PageUp PageDown Pause CapsLock
        ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight Minus Equal BracketLeft BracketRight
        Backslash Semicolon Quote Backquote Comma Period Slash Numpad0 Numpad1 Numpad2 Numpad3 Numpad4
        Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide
        NumpadDecimal NumpadEnter IntlBackslash IntlRo IntlYen SuperLeft SuperRight ContextMenu PrintScreen
        ScrollLock NumLock NumpadEqual NumpadComma;
        KeyA=A KeyB=B KeyC=C KeyD=D KeyE=E KeyF=F KeyG=G KeyH=H KeyI=I KeyJ=J KeyK=K KeyL=L KeyM=M KeyN=N
        KeyO=O KeyP=P KeyQ=Q KeyR=R KeyS=S KeyT=T KeyU=U KeyV=V KeyW=W KeyX=X KeyY=Y KeyZ=Z ArrowUp=Up
        ArrowDown=Down ArrowLeft=Left ArrowRight=Right
    }
}

pub(super) fn mouse_button(button: Button) -> Option<MouseButton> {
    translate! { button: Button => MouseButton, Left Right Middle Back Forward; }
}

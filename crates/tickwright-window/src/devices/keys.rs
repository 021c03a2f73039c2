//! winit's names for keys and buttons, and ours.

use tickwright::{Key, MouseButton};
use winit::{event::MouseButton as Button, keyboard::KeyCode};

pub(super) fn key(code: KeyCode) -> Option<Key> {
    translate! { code: KeyCode => Key,
        F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7
        Digit8 Digit9 Space Enter Escape Tab Backspace Insert Delete Home End PageUp PageDown Pause CapsLock
        ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight Minus Equal BracketLeft BracketRight
        Backslash Semicolon Quote Backquote Comma Period Slash Numpad0 Numpad1 Numpad2 Numpad3 Numpad4
        Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide
        NumpadDecimal NumpadEnter;
        KeyA=A KeyB=B KeyC=C KeyD=D KeyE=E KeyF=F KeyG=G KeyH=H KeyI=I KeyJ=J KeyK=K KeyL=L KeyM=M KeyN=N
        KeyO=O KeyP=P KeyQ=Q KeyR=R KeyS=S KeyT=T KeyU=U KeyV=V KeyW=W KeyX=X KeyY=Y KeyZ=Z ArrowUp=Up
        ArrowDown=Down ArrowLeft=Left ArrowRight=Right
    }
}

pub(super) fn mouse_button(button: Button) -> Option<MouseButton> {
    translate! { button: Button => MouseButton, Left Right Middle Back Forward; }
}

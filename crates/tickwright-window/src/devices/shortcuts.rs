//! The key combinations that belong to the window, and never reach the game.

use winit::keyboard::{Key, ModifiersState, NamedKey};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shortcut {
    Paste,
    Fullscreen,
    Minimize,
    Hide,
    Quit,
}

impl Shortcut {
    /// It goes by the key's letter and not by its place, as the system does.
    ///
    /// A Mac keeps F11 for itself. Its other shortcuts would come from a menu bar, but the Quit there ends the process
    /// without returning to `main`, so the window has none.
    pub(super) fn of(key: &Key, modifiers: ModifiersState, is_mac: bool) -> Option<Self> {
        let letter = match key {
            Key::Character(letter) => letter.to_ascii_lowercase(),
            Key::Named(NamedKey::Insert) if modifiers == ModifiersState::SHIFT => return Some(Self::Paste),
            _ => return None,
        };
        if !is_mac {
            return (modifiers == ModifiersState::CONTROL && letter == "v").then_some(Self::Paste);
        }
        if modifiers == ModifiersState::SUPER | ModifiersState::CONTROL {
            return (letter == "f").then_some(Self::Fullscreen);
        }
        match letter.as_str() {
            _ if modifiers != ModifiersState::SUPER => None,
            "v" => Some(Self::Paste),
            "m" => Some(Self::Minimize),
            "h" => Some(Self::Hide),
            "q" => Some(Self::Quit),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mac_has_its_own_shortcuts_and_altgr_is_none() {
        let (command, control) = (ModifiersState::SUPER, ModifiersState::CONTROL);
        for (letter, modifiers, on_mac, elsewhere) in [
            ("q", command, Some(Shortcut::Quit), None),
            ("f", command | control, Some(Shortcut::Fullscreen), None),
            ("v", command, Some(Shortcut::Paste), None),
            ("V", control, None, Some(Shortcut::Paste)),
            ("v", control | ModifiersState::ALT, None, None),
            ("q", ModifiersState::empty(), None, None),
        ] {
            let found =
                [true, false].map(|is_mac| Shortcut::of(&Key::Character(letter.into()), modifiers, is_mac));
            assert_eq!(found, [on_mac, elsewhere], "{letter} with {modifiers:?}");
        }
    }
}

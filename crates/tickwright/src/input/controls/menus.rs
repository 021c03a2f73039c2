//! Presses that a menu keeps from the game: those it has used, typed text, and a control that is being chosen.

use super::{Controls, Switch};
use crate::input::{Control, Event, Key, Latch};

const BACKSPACE: char = '\u{8}';

impl Controls {
    /// Marks a control's press in this frame as used, as when it has closed a menu. No step sees it, and it counts
    /// as up until it is pressed anew.
    pub fn consume(&mut self, control: impl Into<Control>) {
        let control = control.into();
        self.consume_where(|pressed| pressed == control);
    }

    /// [Consumes](Self::consume) all of this frame's presses.
    pub fn consume_all(&mut self) {
        self.consume_where(|_| true);
    }

    fn consume_where(&mut self, is_used: impl Fn(Control) -> bool) {
        self.typed_this_frame.retain(|&key| !is_used(key));
        while let Some(index) = self.pressed_this_frame.iter().position(|&(control, _)| is_used(control)) {
            let used = self.pressed_this_frame.remove(index);
            self.spent.extend(self.held.extract_if(.., |held| *held == used));
            self.tell_latches(used, Latch::retract);
        }
        self.click_this_frame.take_if(|_| is_used(crate::MouseButton::Left.into()));
        self.weigh_analog_actions();
    }

    /// Starts or ends text entry. While it lasts, keys write [text](Self::edit) and press no action. A menu still
    /// sees Enter and Escape through [`pressed`](Self::pressed).
    pub fn set_typing(&mut self, is_typing: bool) {
        if !std::mem::replace(&mut self.is_typing, is_typing) && is_typing {
            self.release_where(|(control, _)| matches!(control, Control::Key(_)));
            self.weigh_analog_actions();
        }
    }

    /// Whether text is being entered.
    pub fn is_typing(&self) -> bool {
        self.is_typing
    }

    /// Applies what was typed in this frame to the end of `text`, which grows to `most` characters at most.
    ///
    /// ```
    /// use tickwright::{Controls, Event};
    ///
    /// let (mut controls, mut name) = (Controls::default(), String::new());
    /// controls.set_typing(true);
    /// "Zoe\u{8}ë".chars().for_each(|letter| controls.handle(Event::Text(letter)));
    /// controls.edit(&mut name, 12);
    /// assert_eq!(name, "Zoë");
    /// ```
    pub fn edit(&self, text: &mut String, most: usize) {
        for event in self.events() {
            match *event {
                Event::Text(BACKSPACE) => drop(text.pop()),
                Event::Text(letter) if !letter.is_control() && text.chars().count() < most => {
                    text.push(letter)
                }
                _ => {}
            }
        }
    }

    /// Starts or stops waiting for the player to choose a key, mouse button or gamepad control. That press is
    /// [`chosen`](Self::chosen), and nothing else sees it.
    pub fn set_choosing(&mut self, is_choosing: bool) {
        self.is_choosing = is_choosing;
    }

    /// Whether it is waiting for a control to be chosen.
    pub fn is_choosing(&self) -> bool {
        self.is_choosing
    }

    /// The control that was chosen in this frame. The [bindings](Self::bindings) now hold its label.
    pub fn chosen(&self) -> Option<Control> {
        self.chosen_this_frame
    }

    /// Tells what the player's layout has printed on a key. A platform learns that when the key is pressed, and
    /// says so before it reports the press.
    pub fn set_label(&mut self, key: Key, label: char) {
        self.labels.retain(|&(other, _)| other != key);
        self.labels.push((key, label));
    }

    /// What to call a control on the screen. For a key that is its label, if it has been pressed since the start
    /// or was [chosen](Self::chosen) for these bindings, and otherwise its name on a US keyboard.
    pub fn label(&self, control: impl Into<Control>) -> String {
        let control = control.into();
        let known = self.labels.iter().chain(&self.bindings.labels).find(|&&(key, _)| control == key.into());
        known.map_or_else(|| control.to_string().replace("Digit", ""), |(_, label)| label.to_string())
    }

    /// Takes a press for text entry or as the choice, and returns whether it did.
    pub(super) fn intercept(&mut self, pressed @ (control, _): Switch) -> bool {
        match control {
            Control::Touch(_) => return false,
            _ if self.is_choosing => {
                self.is_choosing = false;
                self.chosen_this_frame = Some(control);
                let label = self.labels.iter().find(|&&(key, _)| control == key.into());
                if let Some(&(key, label)) = label {
                    self.bindings.set_label(key, label);
                }
            }
            Control::Key(_) if self.is_typing && self.typed_this_frame.contains(&control) => {}
            Control::Key(_) if self.is_typing => self.typed_this_frame.push(control),
            _ => return false,
        }
        self.spent.push(pressed);
        true
    }
}

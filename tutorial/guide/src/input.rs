use tickwright::Control;
use tickwright_window::TouchPad;
use tickwright_window::prelude::*;

use crate::rules::{Button, Hopper, SIZE};

fn bind() {
    let bindings = Bindings::new()
        .bind(Button::Jump, Key::Space)
        .bind(Button::Jump, GamepadButton::South)
        .bind(Button::Fire, MouseButton::Left)
        .bind_for(1, Button::Jump, Key::Enter)
        .bind_pointer(0);
    let window = Window::new("Hopper", SIZE).bindings(bindings);
}

fn read(step: &Step<Hopper>) {
    let has_fired = step.pressed(0, Button::Fire);
    let is_jumping = step.held(0, Button::Jump);
    let [x, y] = step.input(0).stick(Stick::Left);
    let aim = step.input(0).pointer();
}

fn analog(bindings: Bindings) {
    let bindings = bindings.bind(Button::Fire, GamepadButton::RightTrigger).analog(Button::Fire, 0.02);
}

fn outside(host: &mut Host, name: &mut String) {
    if host.controls().pressed(Key::N) {
        host.controls_mut().set_typing(true);
    }
    host.controls().edit(name, 12);
    if host.controls().pressed(Key::Enter) {
        host.controls_mut().set_typing(false);
    }
}

fn touch() {
    let bindings = Bindings::new()
        .bind(Button::Left, TouchPad::LEFT)
        .bind(Button::Right, TouchPad::RIGHT)
        .bind(Button::Jump, Control::Touch(4));
    let pad = TouchPad::four_way().button("JUMP", 4);
    let window = Window::new("Hopper", SIZE).bindings(bindings).touch_pad(pad);
}

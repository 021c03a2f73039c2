//! The pause menu, which is also the rebinding screen.

use tickwright::{Action, Bindings, Control, Controls, GamepadButton as Pad, Key, MouseButton};
use tickwright_canvas::{Canvas, Color, Text};
use tickwright_window::Host;

use crate::race::Act;
use crate::view::{GOLD, SIZE, View};

const ROW_HEIGHT: f32 = 28.0;
const TOP: f32 = 40.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Row {
    Resume,
    Restart,
    Watch,
    Music,
    Effects,
    Bind(Act),
}

const ROWS: [Row; 10] = {
    use {Act::*, Row::*};
    [
        Resume,
        Restart,
        Watch,
        Music,
        Effects,
        Bind(Throttle),
        Bind(Brake),
        Bind(Left),
        Bind(Right),
        Bind(Rewind),
    ]
};

pub fn default_bindings() -> Bindings {
    let controls = [
        (Act::Throttle, Key::Up, Pad::RightTrigger, 0.02),
        (Act::Brake, Key::Down, Pad::LeftTrigger, 0.02),
        (Act::Left, Key::Left, Pad::StickLeft, 0.15),
        (Act::Right, Key::Right, Pad::StickRight, 0.15),
        (Act::Rewind, Key::R, Pad::West, 0.0),
    ];
    let by_pointer = Bindings::new().bind(Act::FollowPointer, MouseButton::Left).bind_pointer(0);
    controls.into_iter().fold(by_pointer, |all, (act, key, button, dead_zone)| {
        all.bind(act, key).bind_for(0, act, button).analog(act, dead_zone)
    })
}

pub fn is_pressed(controls: &Controls, key: Key, button: Pad) -> bool {
    controls.pressed(key) || controls.pressed(button)
}

#[derive(Default)]
pub struct Menu {
    selected: usize,
    /// Each row's label, its value, and whether that needs the player's attention.
    rows: Vec<(&'static str, String, bool)>,
}

impl Menu {
    /// Returns a row that was chosen or changed.
    pub fn update(&mut self, host: &mut Host) -> Option<Row> {
        let done = self.act(host);
        self.rows = (0..ROWS.len()).map(|index| self.describe(index, host)).collect();
        done
    }

    fn act(&mut self, host: &mut Host) -> Option<Row> {
        let controls = host.controls_mut();
        if let (Some(control), Row::Bind(act)) = (controls.chosen(), ROWS[self.selected]) {
            let rebound = controls.bindings().clone().rebind(0, act, control);
            return (control != Key::Escape.into())
                .then(|| controls.set_bindings(rebound))
                .map(|()| Row::Bind(act));
        }
        let pressed = |key, button| isize::from(is_pressed(controls, key, button));
        let clicked =
            controls.click().map(|[_, y]| ((y - TOP) / ROW_HEIGHT) as usize).filter(|&row| row < ROWS.len());
        let moved = self.selected as isize + pressed(Key::Down, Pad::Down) - pressed(Key::Up, Pad::Up);
        self.selected = clicked.unwrap_or(moved.rem_euclid(ROWS.len() as isize) as usize);
        let is_chosen = clicked.is_some() || pressed(Key::Enter, Pad::South) > 0;
        let turn = pressed(Key::Right, Pad::Right) - pressed(Key::Left, Pad::Left);
        let turned = |volume: f32| if is_chosen { (volume + 0.2) % 1.1 } else { volume + turn as f32 / 10.0 };
        match ROWS[self.selected] {
            _ if pressed(Key::Escape, Pad::Start) > 0 => return Some(Row::Resume),
            Row::Music => host.set_music_volume(turned(host.music_volume())),
            Row::Effects => host.set_volume(turned(host.volume())),
            Row::Bind(_) if is_chosen => controls.set_choosing(true),
            row => return is_chosen.then_some(row),
        }
        (is_chosen || turn != 0).then_some(ROWS[self.selected])
    }

    fn describe(&self, index: usize, host: &Host) -> (&'static str, String, bool) {
        let (controls, percent) = (host.controls(), |volume: f32| format!("{:.0}%", volume * 100.0));
        match ROWS[index] {
            Row::Resume => ("Resume", String::new(), false),
            Row::Restart => ("Restart", String::new(), false),
            Row::Watch => ("Watch this lap", String::new(), false),
            Row::Music => ("Music", percent(host.music_volume()), false),
            Row::Effects => ("Effects", percent(host.volume()), false),
            Row::Bind(act) if index == self.selected && controls.is_choosing() => {
                (act.name(), "press a key or button, or Esc".into(), true)
            }
            Row::Bind(act) => {
                let label = |control: Control| controls.label(control).replace("Gamepad", "");
                let labels: Vec<_> = controls.bindings().controls(0, act).map(label).collect();
                let clash = controls.bindings().conflicts(0, act).next();
                let note = clash.map_or(String::new(), |(_, other, _)| format!(" (also {})", other.name()));
                (act.name(), labels.join(", ") + &note, clash.is_some())
            }
        }
    }

    pub fn draw(&self, view: &View, canvas: &mut Canvas) {
        canvas.rect([0.0; 2], SIZE, Color::BLACK.faded(0.75));
        canvas.rect(
            [120.0, TOP + ROW_HEIGHT * self.selected as f32],
            [400.0, ROW_HEIGHT],
            Color::WHITE.faded(0.15),
        );
        for (index, (label, value, is_urgent)) in self.rows.iter().enumerate() {
            let y = TOP + 5.0 + ROW_HEIGHT * index as f32;
            view.write(label, Text::at([132.0, y]), canvas);
            view.write(
                value,
                Text::at([508.0, y]).right().color(if *is_urgent { Color::hex(0xff8070) } else { GOLD }),
                canvas,
            );
        }
    }
}

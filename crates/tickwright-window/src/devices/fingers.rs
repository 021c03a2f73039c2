//! A finger belongs to what it landed on until it lifts: a thumb that strays from the direction pad goes on
//! steering, and one on the picture is the mouse.

use tickwright::{Event, MouseButton};

use crate::{Host, TouchPad, layout::Layout};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Steering,
    Pressing,
    Pointing,
}

struct Finger {
    id: u64,
    role: Role,
    zones: u32,
}

/// The fingers that are down.
#[derive(Default)]
pub(crate) struct Fingers(Vec<Finger>);

impl Fingers {
    pub(crate) fn pressed(&self) -> u32 {
        self.0.iter().fold(0, |all, finger| all | finger.zones)
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn land(&mut self, id: u64, position: [f32; 2], layout: &Layout, host: &mut Host) {
        self.lift(id, host);
        let [x, y] = layout.to_logical(position, host.size);
        let is_on_picture = (0.0..host.size[0]).contains(&x) && (0.0..host.size[1]).contains(&y);
        let is_on_button = host.touch_pad.as_ref().is_some_and(|pad| pad.button_at(position, layout) != 0);
        let role = if is_on_picture && self.0.iter().all(|finger| finger.role != Role::Pointing) {
            Role::Pointing
        } else if TouchPad::is_near_directions(position, layout) && !is_on_button {
            Role::Steering
        } else {
            Role::Pressing
        };
        self.0.push(Finger { id, role, zones: 0 });
        self.slide(id, position, layout, host);
        if role == Role::Pointing {
            host.handle(Event::Mouse(MouseButton::Left, true));
        }
    }

    pub(super) fn slide(&mut self, id: u64, position: [f32; 2], layout: &Layout, host: &mut Host) {
        let Some(finger) = self.0.iter_mut().find(|finger| finger.id == id) else { return };
        finger.zones = match (finger.role, &host.touch_pad) {
            (Role::Steering, Some(_)) => TouchPad::direction_at(position, layout),
            (Role::Pressing, Some(pad)) => pad.button_at(position, layout),
            _ => 0,
        };
        host.handle(Event::Touch { finger: id, zones: finger.zones });
        if finger.role == Role::Pointing {
            host.handle(Event::Pointer(layout.to_logical(position, host.size)));
        }
    }

    pub(super) fn lift(&mut self, id: u64, host: &mut Host) {
        for finger in self.0.extract_if(.., |finger| finger.id == id) {
            host.handle(Event::Touch { finger: id, zones: 0 });
            if finger.role == Role::Pointing {
                host.handle(Event::Mouse(MouseButton::Left, false));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use tickwright::Control;

    use super::*;

    fn phone(pad: TouchPad, size: [f32; 2]) -> (Fingers, Layout, Host) {
        let mut host = Host::new(String::new(), [240.0, 200.0]);
        host.set_touch_pad(Some(pad));
        (Fingers::default(), Layout::new(size, 1.0, true), host)
    }

    fn held(host: &Host) -> Vec<u8> {
        (0..32).filter(|&zone| host.controls().held(Control::Touch(zone))).collect()
    }

    #[test]
    fn one_thumb_steers_even_off_the_pad_while_the_other_fires() {
        let (mut fingers, layout, mut host) = phone(TouchPad::four_way().button("FIRE", 4), [390.0, 844.0]);
        fingers.land(1, [100.0, 690.0], &layout, &mut host);
        fingers.land(2, [292.0, 737.0], &layout, &mut host);
        assert_eq!(held(&host), [0, 4]);
        fingers.slide(1, [300.0, 700.0], &layout, &mut host);
        fingers.lift(2, &mut host);
        assert_eq!(held(&host), [3]);
        fingers.slide(1, [99.0, 739.0], &layout, &mut host);
        assert_eq!(held(&host), [0u8; 0]);
    }

    #[test]
    fn a_thumb_between_two_directions_presses_the_nearer() {
        let (mut fingers, layout, mut host) = phone(TouchPad::four_way(), [390.0, 844.0]);
        fingers.land(1, [57.0, 767.0], &layout, &mut host);
        assert_eq!(held(&host), [2]);
    }

    #[test]
    fn a_finger_on_the_picture_is_the_mouse() {
        let (mut fingers, layout, mut host) = phone(TouchPad::four_way(), [832.0, 400.0]);
        fingers.land(1, [196.0, 100.0], &layout, &mut host);
        assert!(host.is_touch() && host.controls().held(MouseButton::Left));
        assert_eq!(host.controls().pointer(), [10.0, 50.0]);
        fingers.lift(1, &mut host);
        assert!(!host.controls().held(MouseButton::Left));
    }
}

//! Under `tickwright dev`, each build's window opens where the last one's was.

use tickwright::internals::dev::Placement;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::window::{Window, WindowAttributes};

use crate::dev;

pub(super) fn take_over(attributes: WindowAttributes) -> WindowAttributes {
    let Some(placement) = dev::link().and_then(|link| link.placement()) else { return attributes };
    let attributes = attributes
        .with_inner_size(PhysicalSize::<u32>::from(placement.size))
        .with_active(placement.is_focused);
    match placement.position {
        Some(position) => attributes.with_position(PhysicalPosition::<i32>::from(position)),
        None => attributes,
    }
}

pub(super) fn note(window: &Window) {
    let Some(link) = dev::link() else { return };
    let size: [u32; 2] = window.inner_size().into();
    // Windows reports a minimised window as having no size.
    if !size.contains(&0) {
        let position = window.outer_position().ok().map(Into::into);
        link.set_placement(Placement { position, size, is_focused: window.has_focus() });
    }
}

//! Messages that steps write, and that frames read once.

use bevy::prelude::*;

use super::{Phase, Register};
use crate::GameLoop;

/// The queue that is not in the world: the steps' during a frame's other systems, and the frames' during the steps.
#[derive(Resource)]
struct OtherQueue<M: Message>(Messages<M>);

/// Gives the steps a queue of their own. Returns whether they had none.
pub(crate) fn separate_queue<M: Message>(app: &mut App) -> bool {
    let is_new = !app.world().contains_resource::<OtherQueue<M>>();
    if is_new {
        app.add_message::<M>()
            .leave::<Messages<M>>()
            .insert_resource(OtherQueue::<M>(Messages::default()))
            .hook(Phase::Swap, swap::<M>)
            .hook(Phase::AfterRestore, |world| world.resource_mut::<Messages<M>>().clear());
    }
    is_new
}

pub(super) fn deliver_once<M: Message + Clone + PartialEq>(app: &mut App) {
    if separate_queue::<M>(app) {
        app.hook(Phase::AfterStep, emit::<M>);
    }
}

fn swap<M: Message>(world: &mut World) {
    world.resource_scope(|world, mut other: Mut<OtherQueue<M>>| {
        std::mem::swap(world.resource_mut::<Messages<M>>().bypass_change_detection(), &mut other.0);
    });
}

fn emit<M: Message + Clone + PartialEq>(world: &mut World) {
    let mut queue = world.resource_mut::<Messages<M>>();
    let written: Vec<_> = queue.iter_current_update_messages().cloned().collect();
    queue.bypass_change_detection().update();
    for message in written {
        world.resource_mut::<GameLoop>().emit(message);
    }
}

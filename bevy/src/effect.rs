//! What reaches the view once, however often its step is run.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use bevy::ecs::archetype::ArchetypeId;
use bevy::prelude::*;

/// A message that a step has [emitted](crate::GameLoop::emit), or a sound that it has spawned, on its way to the frame.
#[derive(Clone)]
pub struct Effect {
    content: Content,
    pub(crate) is_irreversible: bool,
}

#[derive(Clone)]
enum Content {
    /// With what tells it from others, where the message itself holds entities that a rollback may replace.
    Message(Arc<dyn AnyMessage>, Option<[u64; 3]>),
    OneOff(Entity, ArchetypeId),
}

trait AnyMessage: Any + Send + Sync {
    fn write(&self, world: &mut World);
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<M: Message + Clone + PartialEq> AnyMessage for M {
    fn write(&self, world: &mut World) {
        world.write_message(self.clone());
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl Effect {
    pub(crate) fn new(message: impl Message + Clone + PartialEq, is_irreversible: bool) -> Self {
        Self { content: Content::Message(Arc::new(message), None), is_irreversible }
    }

    #[cfg(any(feature = "avian2d", feature = "avian3d"))]
    pub(crate) fn with_identity(message: impl Message + Clone + PartialEq, identity: [u64; 3]) -> Self {
        Self { content: Content::Message(Arc::new(message), Some(identity)), is_irreversible: false }
    }

    pub(crate) fn one_off(entity: Entity, archetype: ArchetypeId) -> Self {
        Self { content: Content::OneOff(entity, archetype), is_irreversible: false }
    }

    pub(crate) fn entity(&self) -> Option<Entity> {
        match self.content {
            Content::OneOff(entity, _) => Some(entity),
            Content::Message(..) => None,
        }
    }

    pub(crate) fn write(&self, world: &mut World) {
        if let Content::Message(message, _) = &self.content {
            message.write(world);
        }
    }
}

impl PartialEq for Effect {
    fn eq(&self, other: &Self) -> bool {
        match (&self.content, &other.content) {
            (Content::Message(own, None), Content::Message(other, None)) => own.equals(&**other),
            (Content::Message(_, own), Content::Message(_, other)) => own == other,
            (Content::OneOff(_, own), Content::OneOff(_, other)) => own == other,
            _ => false,
        }
    }
}

impl fmt::Debug for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Effect").field("is_irreversible", &self.is_irreversible).finish_non_exhaustive()
    }
}

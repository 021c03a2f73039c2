//! Messages that reach the view once, however often their step is run.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use bevy::prelude::*;

/// A message that a step has [emitted](crate::GameLoop::emit), on its way to the frame.
#[derive(Clone)]
pub struct Effect {
    message: Arc<dyn AnyMessage>,
    pub(crate) is_irreversible: bool,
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
        Self { message: Arc::new(message), is_irreversible }
    }

    pub(crate) fn write(&self, world: &mut World) {
        self.message.write(world);
    }
}

impl PartialEq for Effect {
    fn eq(&self, other: &Self) -> bool {
        self.message.equals(&*other.message)
    }
}

impl fmt::Debug for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Effect").field("is_irreversible", &self.is_irreversible).finish_non_exhaustive()
    }
}

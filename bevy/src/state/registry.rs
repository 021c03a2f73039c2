//! How a game says what its state is.

use bevy::ecs::component::ComponentId;
use bevy::ecs::relationship::Relationship;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::ids::Ids;
use super::kind::{Kind, Storable};
use super::{Saved, components, relationships, resources};
use crate::sealed::Sealed;

/// Registers a game's state, before its first frame: all that its steps change.
///
/// A type is stored under its name without its module. If it is renamed, or two share a name, give one with the
/// methods that end in `_as`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwright::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// #[derive(Component, Clone, Serialize, Deserialize)]
/// struct Missile(#[entities] Entity);
///
/// #[derive(Resource, Clone, Serialize, Deserialize)]
/// struct Score(u32);
///
/// App::new().save_entities_with::<Missile>().save_component::<Transform>().save_resource::<Score>();
/// ```
pub trait SaveApp: Sealed {
    /// Saves this component wherever it is on a [`Saved`] entity.
    fn save_component<C: Component + Storable>(&mut self) -> &mut Self {
        self.save_component_as::<C>(&ShortName::of::<C>().to_string())
    }

    /// [Saves a component](Self::save_component) under a name.
    fn save_component_as<C: Component + Storable>(&mut self, name: &str) -> &mut Self;

    /// Saves this component, and makes each entity that has it [`Saved`].
    fn save_entities_with<C: Component + Storable>(&mut self) -> &mut Self;

    /// Saves this resource, or that there is none.
    fn save_resource<R: Resource + Storable>(&mut self) -> &mut Self {
        self.save_resource_as::<R>(&ShortName::of::<R>().to_string())
    }

    /// [Saves a resource](Self::save_resource) under a name.
    fn save_resource_as<R: Resource + Storable>(&mut self, name: &str) -> &mut Self;

    /// Saves this relationship, with its order, wherever both ends are [`Saved`]. `ChildOf` always is.
    fn save_relationship<R: Relationship>(&mut self) -> &mut Self {
        self.save_relationship_as::<R>(&ShortName::of::<R>().to_string())
    }

    /// [Saves a relationship](Self::save_relationship) under a name.
    fn save_relationship_as<R: Relationship>(&mut self, name: &str) -> &mut Self;

    /// Tells the determinism check that this component or resource is left out on purpose, as a cache may be.
    fn leave_unsaved<C: Component>(&mut self) -> &mut Self;
}

impl SaveApp for App {
    fn save_component_as<C: Component + Storable>(&mut self, name: &str) -> &mut Self {
        register::<C>(self, Some(components::kind::<C>(name.into())));
        self
    }

    fn save_entities_with<C: Component + Storable>(&mut self) -> &mut Self {
        // It fails if the component requires that already.
        _ = self.save_component::<C>().try_register_required_components::<C, Saved>();
        self
    }

    fn save_resource_as<R: Resource + Storable>(&mut self, name: &str) -> &mut Self {
        register::<R>(self, Some(resources::kind::<R>(name.into())));
        self
    }

    fn save_relationship_as<R: Relationship>(&mut self, name: &str) -> &mut Self {
        register::<R>(self, Some(relationships::kind::<R>(name.into())));
        self.leave_unsaved::<R::RelationshipTarget>()
    }

    fn leave_unsaved<C: Component>(&mut self) -> &mut Self {
        register::<C>(self, None);
        self
    }
}

#[derive(Resource, Default)]
pub(crate) struct Registry {
    pub(super) kinds: Vec<Kind>,
    pub(crate) saved: HashSet<ComponentId>,
    pub(crate) left_unsaved: HashSet<ComponentId>,
    pub(super) is_closed: bool,
}

fn register<C: Component>(app: &mut App, kind: Option<Kind>) {
    let id = app.init_resource::<Ids>().world_mut().register_component::<C>();
    let mut registry = app.world_mut().get_resource_or_init::<Registry>();
    let Some(kind) = kind else {
        registry.left_unsaved.insert(id);
        return;
    };
    assert!(!registry.is_closed, "{} is registered too late: do that before the first frame", kind.rust_name);
    // A later name replaces an earlier one.
    registry.kinds.retain(|other| other.rust_name != kind.rust_name);
    registry.kinds.push(kind);
    registry.saved.insert(id);
}

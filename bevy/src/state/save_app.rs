//! How a game says what its state is.

use std::any::type_name;
use std::sync::Arc;

use bevy::ecs::relationship::Relationship;
use bevy::prelude::*;
use bevy::state::state::FreelyMutableState;
use serde::de::DeserializeOwned;

use super::codec::Plain;
use super::kind::{Section, Storable};
use super::migration::{Convert, Migration};
use super::registry::{Register, add_kind, registry};
use super::{components, messages, relationships, resources, states};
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
    /// Saves this component wherever it is on a [`Saved`](crate::Saved) entity.
    fn save_component<C: Component + Storable>(&mut self) -> &mut Self {
        self.save_component_as::<C>(&ShortName::of::<C>().to_string())
    }

    /// [Saves a component](Self::save_component) under a name.
    fn save_component_as<C: Component + Storable>(&mut self, name: &str) -> &mut Self;

    /// Saves this component, and makes each entity that has it [`Saved`](crate::Saved).
    fn save_entities_with<C: Component + Storable>(&mut self) -> &mut Self;

    /// Saves this resource, or that there is none.
    fn save_resource<R: Resource + Storable>(&mut self) -> &mut Self {
        self.save_resource_as::<R>(&ShortName::of::<R>().to_string())
    }

    /// [Saves a resource](Self::save_resource) under a name.
    fn save_resource_as<R: Resource + Storable>(&mut self, name: &str) -> &mut Self;

    /// Saves this relationship, with its order, wherever both ends are [`Saved`](crate::Saved). `ChildOf` always is. If it has more
    /// fields than its target, [save it as a component](Self::save_component) too.
    fn save_relationship<R: Relationship>(&mut self) -> &mut Self {
        self.save_relationship_as::<R>(&ShortName::of::<R>().to_string())
    }

    /// [Saves a relationship](Self::save_relationship) under a name.
    fn save_relationship_as<R: Relationship>(&mut self, name: &str) -> &mut Self;

    /// Saves a `States` or `SubStates` type, with the `DespawnOnExit` and `DespawnOnEnter` of saved entities.
    ///
    /// A transition that a step requests runs at the end of that step. One that is requested elsewhere runs as usual
    /// offline, and is refused in a replay or a match. A restore to another state runs `OnExit` and `OnEnter`, and the
    /// saved entities that those spawn become the restored ones.
    fn save_state<S: FreelyMutableState + Storable>(&mut self) -> &mut Self {
        self.save_state_as::<S>(&ShortName::of::<S>().to_string())
    }

    /// [Saves a state](Self::save_state) under a name.
    fn save_state_as<S: FreelyMutableState + Storable>(&mut self, name: &str) -> &mut Self;

    /// Saves the `DespawnOnExit` and `DespawnOnEnter` of a computed state. The state itself follows its saved sources.
    fn save_computed_state<S: ComputedStates + Storable>(&mut self) -> &mut Self;

    /// Tells the determinism check that this component or resource is left out on purpose, as a cache may be.
    fn leave_unsaved<C: Component>(&mut self) -> &mut Self;

    /// [Leaves out](Self::leave_unsaved) all types and systems of a crate, such as `"bevy_hanabi"`.
    fn leave_crate_unsaved(&mut self, name: &str) -> &mut Self;

    /// An entity that a step spawns with this component, such as a spark, is only for show. It appears once, even if a
    /// rollback or a rewind runs the step again. An entity with an `AudioPlayer` is treated so already.
    fn show_once<C: Component>(&mut self) -> &mut Self;

    /// What steps write of this message reaches `Update` once, as if it were [emitted](crate::GameLoop::emit). Steps
    /// read only what steps have written.
    fn deliver_once<M: Message + Clone + PartialEq>(&mut self) -> &mut Self;

    /// Reads a component from files up to a [schema version](crate::TimelinePlugin::with_schema_version), in which it
    /// had this name and the type `Old`.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_tickwright::prelude::*;
    /// #[derive(Component, Clone, serde::Serialize, serde::Deserialize)]
    /// struct Health {
    ///     now: u32,
    ///     most: u32,
    /// }
    ///
    /// App::new().save_component::<Health>().migrate_component(1, "Hearts", |now: u32| Health { now, most: 5 });
    /// ```
    fn migrate_component<Old: DeserializeOwned + 'static, C: Component + Storable>(
        &mut self,
        until_version: u32,
        name: &str,
        convert: fn(Old) -> C,
    ) -> &mut Self;

    /// [Migrates](Self::migrate_component) a resource.
    fn migrate_resource<Old: DeserializeOwned + 'static, R: Resource + Storable>(
        &mut self,
        until_version: u32,
        name: &str,
        convert: fn(Old) -> R,
    ) -> &mut Self;

    /// Passes over a type that the game no longer has, in files up to a schema version.
    fn migrate_without(&mut self, until_version: u32, name: &str) -> &mut Self;
}

impl SaveApp for App {
    fn save_component_as<C: Component + Storable>(&mut self, name: &str) -> &mut Self {
        self.component_with::<Plain<C>>(name)
    }

    fn save_entities_with<C: Component + Storable>(&mut self) -> &mut Self {
        self.save_component::<C>().entities_with::<C>()
    }

    fn save_resource_as<R: Resource + Storable>(&mut self, name: &str) -> &mut Self {
        self.resource_with::<Plain<R>>(name)
    }

    fn save_relationship_as<R: Relationship>(&mut self, name: &str) -> &mut Self {
        let id = add_kind::<R>(self, relationships::kind::<R>(name));
        if size_of::<R>() > size_of::<Entity>() {
            registry(self).relationships_with_fields.insert(id);
        }
        self.leave::<R::RelationshipTarget>()
    }

    fn save_state_as<S: FreelyMutableState + Storable>(&mut self, name: &str) -> &mut Self {
        states::register::<S>(self, name);
        self
    }

    fn save_computed_state<S: ComputedStates + Storable>(&mut self) -> &mut Self {
        states::register_scopes::<S>(self, &ShortName::of::<S>().to_string());
        self
    }

    fn leave_unsaved<C: Component>(&mut self) -> &mut Self {
        self.leave::<C>()
    }

    fn leave_crate_unsaved(&mut self, name: &str) -> &mut Self {
        registry(self).unsaved_crates.insert(name.replace('-', "_"));
        self
    }

    fn show_once<C: Component>(&mut self) -> &mut Self {
        let id = self.world_mut().register_component::<C>();
        registry(self).shown_once.insert(id);
        self.leave::<C>()
    }

    fn deliver_once<M: Message + Clone + PartialEq>(&mut self) -> &mut Self {
        messages::deliver_once::<M>(self);
        self
    }

    fn migrate_component<Old: DeserializeOwned + 'static, C: Component + Storable>(
        &mut self,
        until_version: u32,
        name: &str,
        convert: fn(Old) -> C,
    ) -> &mut Self {
        let read: Convert = Arc::new(move |from| components::read::<Plain<C>, Old>(from, convert));
        add_migration(self, until_version, name, Some((Section::Components, type_name::<C>(), read)))
    }

    fn migrate_resource<Old: DeserializeOwned + 'static, R: Resource + Storable>(
        &mut self,
        until_version: u32,
        name: &str,
        convert: fn(Old) -> R,
    ) -> &mut Self {
        let read: Convert = Arc::new(move |from| resources::read::<Plain<R>, Old>(from, convert));
        add_migration(self, until_version, name, Some((Section::Resources, type_name::<R>(), read)))
    }

    fn migrate_without(&mut self, until_version: u32, name: &str) -> &mut Self {
        add_migration(self, until_version, name, None)
    }
}

fn add_migration<'a>(
    app: &'a mut App,
    until: u32,
    name: &str,
    successor: Option<(Section, &'static str, Convert)>,
) -> &'a mut App {
    registry(app).migrations.push(Migration { until, name: name.into(), successor });
    app
}

//! All that has been registered.

use std::any::type_name;

use bevy::ecs::component::ComponentId;
use bevy::ecs::entity_disabling::Disabled;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::codec::Codec;
use super::ids::Ids;
use super::kind::{Kind, Section};
use super::migration::Migration;
use super::states::SavedState;
use super::{Remains, Saved, components, resources};
use crate::names::{crate_of, full_name};

/// When a hook runs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Phase {
    /// When the timeline takes the world, and again when it gives it back.
    Swap,
    BeforeStep,
    AfterStep,
    /// After `AfterStep`, or after a change outside the steps.
    BeforeCapture,
    BeforeRestore,
    AfterRestore,
}

type Hook = fn(&mut World);

#[derive(Resource, Default)]
pub(crate) struct Registry {
    pub(super) kinds: Vec<Kind>,
    pub(super) migrations: Vec<Migration>,
    pub(super) states: Vec<SavedState>,
    hooks: Vec<(Phase, Hook)>,
    pub(crate) saved: HashSet<ComponentId>,
    /// The components that make an entity `Saved`, by Rust's name. They tell what sort of thing it is.
    pub(super) sorts: HashSet<&'static str>,
    left_unsaved: HashSet<ComponentId>,
    pub(super) unsaved_crates: HashSet<String>,
    pub(crate) shown_once: HashSet<ComponentId>,
    pub(super) relationships_with_fields: HashSet<ComponentId>,
    pub(super) is_closed: bool,
}

impl Registry {
    pub(crate) fn run_hooks(world: &mut World, phase: Phase) {
        for index in 0..world.resource::<Self>().hooks.len() {
            let (own, hook) = world.resource::<Self>().hooks[index];
            if own == phase {
                hook(world);
            }
        }
    }

    pub(crate) fn is_left_out(&self, world: &World, id: ComponentId) -> bool {
        !self.saved.contains(&id)
            && (self.left_unsaved.contains(&id) || self.is_crate_left_out(&full_name(world, id)))
    }

    pub(crate) fn is_crate_left_out(&self, name: &str) -> bool {
        self.unsaved_crates.contains(crate_of(name))
    }

    /// The saved relationships of which a file would hold only the target.
    pub(crate) fn partly_saved(&self, world: &World) -> impl Iterator<Item = ComponentId> {
        self.relationships_with_fields.iter().copied().filter(|&id| {
            let name = full_name(world, id);
            !self.kinds.iter().any(|kind| kind.section == Section::Components && kind.rust_name == name)
        })
    }
}

/// What our own plugins register with.
pub(crate) trait Register {
    fn component_with<K: Codec>(&mut self, name: &str) -> &mut Self;
    fn resource_with<K: Codec<Live: Resource>>(&mut self, name: &str) -> &mut Self;
    fn entities_with<C: Component>(&mut self) -> &mut Self;
    fn leave<C: Component>(&mut self) -> &mut Self;
    fn hook(&mut self, phase: Phase, hook: Hook) -> &mut Self;
}

impl Register for App {
    fn component_with<K: Codec>(&mut self, name: &str) -> &mut Self {
        add_kind::<K::Live>(self, components::kind::<K>(name));
        self
    }

    fn resource_with<K: Codec<Live: Resource>>(&mut self, name: &str) -> &mut Self {
        add_kind::<K::Live>(self, resources::kind::<K>(name));
        self
    }

    fn entities_with<C: Component>(&mut self) -> &mut Self {
        if !registry(self).sorts.insert(type_name::<C>()) {
            return self;
        }
        // Bevy refuses that once an entity has had the component.
        if self.try_register_required_components::<C, Saved>().is_err() {
            let world = self.world_mut();
            let mut existing = world.query_filtered::<Entity, (With<C>, Allow<Disabled>)>();
            for entity in existing.iter(world).collect::<Vec<_>>() {
                world.entity_mut(entity).insert_if_new(Saved::default());
            }
            world.add_observer(|add: On<Add, C>, mut commands: Commands| {
                commands.entity(add.entity).try_insert_if_new(Saved::default());
            });
        }
        self
    }

    fn leave<C: Component>(&mut self) -> &mut Self {
        let id = self.world_mut().register_component::<C>();
        registry(self).left_unsaved.insert(id);
        self
    }

    fn hook(&mut self, phase: Phase, hook: Hook) -> &mut Self {
        registry(self).hooks.push((phase, hook));
        self
    }
}

pub(super) fn registry(app: &mut App) -> Mut<'_, Registry> {
    app.init_resource::<Ids>().init_resource::<Remains>().world_mut().get_resource_or_init()
}

pub(super) fn add_kind<C: Component>(app: &mut App, kind: Kind) -> ComponentId {
    let id = app.world_mut().register_component::<C>();
    let mut registry = registry(app);
    assert!(!registry.is_closed, "{} is registered too late: do that before the first frame", kind.rust_name);
    // A later name replaces an earlier one.
    registry.kinds.retain(|other| (other.section, other.rust_name) != (kind.section, kind.rust_name));
    registry.kinds.push(kind);
    registry.saved.insert(id);
    id
}

//! What the three sorts of registered type have in common.

use std::any::{Any, type_name};
use std::sync::Arc;

use bevy::ecs::bundle::BundleWriter;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentMutability;
use bevy::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tickwright::Checksum;

use super::codec::Codec;

/// Every type that can be cloned and stored.
///
/// Mark its fields that hold an `Entity` with `#[entities]`. For that, a resource also derives `MapEntities` and has
/// `#[component(map_entities)]`.
pub trait Storable: Clone + Serialize + DeserializeOwned {}

impl<T: Clone + Serialize + DeserializeOwned> Storable for T {}

/// The part of a file that a registered type is stored in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Section {
    Components,
    Resources,
    Relationships,
}

pub(super) type Read = erased_serde::Result<Arc<dyn Column>>;

/// A registered type.
#[derive(Clone)]
pub(super) struct Kind {
    pub(super) section: Section,
    pub(super) name: String,
    pub(super) name_hash: u64,
    pub(super) rust_name: &'static str,
    pub(super) keeper: fn(&mut World) -> Box<dyn Keeper>,
    pub(super) read: fn(&mut dyn erased_serde::Deserializer) -> Read,
    /// A hash of an entity's value apart from its references, which it hands over one by one.
    pub(super) describe: fn(EntityRef, &mut dyn FnMut(Entity)) -> Option<u64>,
    /// A hash of a resource apart from its references.
    pub(super) hash_resource: fn(&World) -> u64,
}

impl Kind {
    pub(super) fn new<T>(
        section: Section,
        name: &str,
        keeper: fn(&mut World) -> Box<dyn Keeper>,
        read: fn(&mut dyn erased_serde::Deserializer) -> Read,
    ) -> Self {
        let (name_hash, rust_name) = (hash(&name), type_name::<T>());
        Self {
            section,
            name: name.into(),
            name_hash,
            rust_name,
            keeper,
            read,
            describe: |_, _| None,
            hash_resource: |_| 0,
        }
    }
}

/// A value that cannot be serialized is reported when it is saved.
pub(super) fn hash(value: &impl Serialize) -> u64 {
    Checksum::of(value).map_or(0, Checksum::to_u64)
}

/// All the values of one registered type at one moment.
pub(super) trait Column: Any + erased_serde::Serialize + Send + Sync {
    /// The entity that each row belongs to.
    fn keys(&self) -> Vec<u64> {
        Vec::new()
    }

    /// A component's keys and values, as a `Vec` of pairs.
    fn rows(&self) -> Option<&dyn Any> {
        None
    }

    /// What would keep Bevy from holding this column, given that it names no entity twice and none that is missing.
    fn fault(&self, _is_entity: &dyn Fn(u64) -> bool) -> Option<String> {
        None
    }

    /// Whether a loaded copy of it may play on differently, as one of a slot map does.
    fn may_have_free_list(&self) -> bool {
        false
    }

    /// Adds a row to the bundle of an entity of `world`.
    fn push(&self, _row: usize, _world: &mut World, _bundle: &mut BundleWriter) {}
}

erased_serde::serialize_trait_object!(Column);

impl dyn Column {
    pub(super) fn downcast<T: Column>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }

    pub(super) fn as_own<T: Column>(&self) -> &T {
        self.downcast().expect("a moment's columns are in the order of their kinds")
    }
}

/// Copies one registered type out of the ECS, and back in.
pub(super) trait Keeper: Send {
    fn capture(&mut self, world: &World) -> Arc<dyn Column>;

    /// The saved entities are already those of the column's moment. A column that `is_loaded` from a file lacks the
    /// fields that serde skips. Returns whether anything was inserted or removed, which may have set off observers.
    fn restore(&mut self, world: &mut World, column: &dyn Column, is_loaded: bool) -> bool;

    /// Whether the ECS, which held `column` at a tick, has been written to since.
    fn is_touched(&mut self, world: &World, column: &dyn Column, since: Tick) -> bool;

    /// Whether a load would reset a skipped field that may be an asset handle.
    fn may_lose_a_handle(&mut self, _world: &World) -> bool {
        false
    }

    /// Hands over each entity that the values refer to.
    fn references(&mut self, _world: &World, _each: &mut dyn FnMut(Entity)) {}
}

/// Gives an entity a component in place, as a system would, or else hands the value back to be inserted.
#[inline]
pub(super) fn overwrite<K: Codec>(world: &mut World, entity: Entity, value: K::Live) -> Option<K::Live> {
    if !<K::Live as Component>::Mutability::MUTABLE {
        // Inserting runs hooks and observers, so it is done only for a value that differs.
        let sum = |value: &K::Live| hash(&K::store(value, &mut ()));
        return (world.get_entity(entity).ok()?.get().map(sum) != Some(sum(&value))).then_some(value);
    }
    let mut entity = world.get_entity_mut(entity).ok()?;
    #[expect(unsafe_code, reason = "Bevy has no safe way to write a component of either mutability")]
    // SAFETY: the component is mutable, as checked above.
    match unsafe { entity.get_mut_assume_mutable::<K::Live>() } {
        Some(mut old) => *old = value,
        None => return Some(value),
    }
    None
}

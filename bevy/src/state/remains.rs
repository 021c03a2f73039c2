//! What a dead entity had and was not saved, kept for a restore that revives it: components, children and observers.

use std::alloc::Layout;
use std::collections::VecDeque;
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::sync::Arc;

use bevy::ecs::archetype::{Archetype, ArchetypeId};
use bevy::ecs::bundle::{BundleScratch, BundleWriter};
use bevy::ecs::component::{ComponentCloneBehavior, ComponentId};
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::observer::ObservedBy;
use bevy::ecs::world::DeferredWorld;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::ptr::OwningPtr;
use bevy::reflect::ReflectFromPtr;

use super::{OneOff, Registry, Saved};
use crate::names::{crate_of, full_name, is_avian, is_engine_data};

/// Of the entities that steps have spawned, and again of the others. The oldest go first.
const MOST_KEPT: usize = 8192;

#[derive(Resource, Default)]
pub(crate) struct Remains {
    /// By mark, and then by key. Each has the number of its death.
    kept: HashMap<u64, HashMap<u64, (u64, Looks)>>,
    deaths: u64,
    order: [VecDeque<(Saved, u64)>; 2],
    unsaved: HashMap<ArchetypeId, Arc<[ComponentId]>>,
    /// Since the last frame's end.
    revived: Vec<Revived>,
    /// In a restore: the unsaved entities that are back under another `Entity`, and who had an unsaved parent.
    successors: EntityHashMap<Entity>,
    orphans: Vec<(Entity, Entity)>,
}

/// An entity that has got its children back.
struct Revived {
    parent: Entity,
    kept: Vec<Entity>,
    /// Those that it has been given anew.
    given: Vec<Entity>,
}

/// All that is not saved of one entity.
#[derive(Default)]
pub(super) struct Looks {
    components: Vec<(ComponentId, Layout, Value)>,
    observers: Vec<Observer>,
    /// Each with the `Entity` that it had.
    children: Vec<(Entity, Looks)>,
    /// If that is not saved.
    parent: Option<Entity>,
}

enum Value {
    /// A type with nothing to drop is moved out of the entity bit by bit, so it needs no trait.
    Bits(Box<[MaybeUninit<u8>]>),
    Cloned(Box<dyn Reflect>),
}

impl Remains {
    #[cfg(feature = "check")]
    pub(crate) fn clear(&mut self) {
        *self = Self::default();
    }

    pub(super) fn has(&self, saved: &Saved) -> bool {
        self.kept.contains_key(&saved.mark)
    }

    /// Those of this very entity, or else of one that was born alike.
    pub(super) fn take(&mut self, saved: &Saved) -> Option<Looks> {
        let alike = self.kept.get(&saved.mark)?;
        let key = if alike.contains_key(&saved.key) { saved.key } else { *alike.keys().next()? };
        self.remove(saved.mark, key)
    }

    fn remove(&mut self, mark: u64, key: u64) -> Option<Looks> {
        let alike = self.kept.get_mut(&mark)?;
        let (_, looks) = alike.remove(&key)?;
        if alike.is_empty() {
            self.kept.remove(&mark);
        }
        Some(looks)
    }

    fn add(&mut self, saved: Saved, looks: Looks) {
        self.deaths += 1;
        self.kept.entry(saved.mark).or_default().insert(saved.key, (self.deaths, looks));
        let order = &mut self.order[usize::from(saved.is_from_play())];
        order.push_back((saved, self.deaths));
        // Rollbacks let one entity die many times, and only its last death counts.
        if order.len() > 2 * MOST_KEPT {
            let death_of = |saved: &Saved| Some(self.kept.get(&saved.mark)?.get(&saved.key)?.0);
            order.retain(|(saved, death)| death_of(saved) == Some(*death));
            let oldest: Vec<_> = order.drain(..order.len().saturating_sub(MOST_KEPT)).collect();
            for (saved, _) in oldest {
                _ = self.remove(saved.mark, saved.key);
            }
        }
    }
}

/// The hook for the despawning of a saved entity. Its children are still there.
pub(super) fn keep(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(&saved) = world.get::<Saved>(entity).filter(|saved| saved.mark != 0) else { return };
    let mut observers = Vec::new();
    let mut looks = Looks::of(&mut world, entity, &mut Vec::new(), &mut observers);
    looks.parent =
        world.get(entity).map(ChildOf::parent).filter(|&parent| world.get::<Saved>(parent).is_none());
    let is_bare = looks.components.is_empty() && looks.children.is_empty() && looks.parent.is_none();
    // Of a level's entity it is worth knowing that it was here.
    if is_bare && observers.is_empty() && saved.is_from_play() {
        return;
    }
    world.commands().queue(move |world: &mut World| {
        for (path, holder) in observers {
            let Ok(mut holder) = world.get_entity_mut(holder) else { continue };
            let owner = path.into_iter().fold(&mut looks, |looks, child| &mut looks.children[child].1);
            owner.observers.extend(holder.take::<Observer>());
            holder.despawn();
        }
        world.resource_mut::<Remains>().add(saved, looks);
    });
}

impl Looks {
    /// Adds the entities of its `observers` to a list, each with the `path` of children that leads to its owner.
    fn of(
        world: &mut DeferredWorld,
        entity: Entity,
        path: &mut Vec<usize>,
        observers: &mut Vec<(Vec<usize>, Entity)>,
    ) -> Self {
        let mut looks = Self::default();
        for &id in unsaved_components(world, entity).iter() {
            looks.components.extend(copy(world, entity, id));
        }
        let has_one_target = |&holder: &Entity| {
            world.get::<Observer>(holder).is_some_and(|observer| observer.descriptor().entities().len() == 1)
        };
        if world.get::<ObservedBy>(entity).is_some_and(|all| all.get().iter().all(has_one_target)) {
            // Bevy would despawn those that are left in this list.
            let all = world.get_mut::<ObservedBy>(entity).map(|mut all| std::mem::take(&mut *all));
            observers.extend(all.unwrap_or_default().get().iter().map(|&holder| (path.clone(), holder)));
        }
        for child in unsaved_children(world, entity) {
            path.push(looks.children.len());
            looks.children.push((child, Self::of(world, child, path, observers)));
            path.pop();
        }
        looks
    }

    /// Adds the components to the bundle of an entity of the world that they were taken from.
    pub(super) fn push(&mut self, bundle: &mut BundleWriter) {
        for (id, layout, value) in self.components.drain(..) {
            #[expect(unsafe_code, reason = "Bevy has no safe way to build a bundle at run time")]
            // SAFETY: the bytes are a value of the component `id`, which the bundle copies and owns from then on. A box
            // is freed without dropping its value.
            unsafe {
                match value {
                    Value::Bits(mut bits) => {
                        bundle.push_component_by_id(
                            id,
                            OwningPtr::new(NonNull::from(&mut *bits).cast()),
                            layout,
                        );
                    }
                    Value::Cloned(value) => {
                        let value = Box::into_raw(value).cast::<u8>();
                        bundle.push_component_by_id(
                            id,
                            OwningPtr::new(NonNull::new_unchecked(value)),
                            layout,
                        );
                        if layout.size() > 0 {
                            std::alloc::dealloc(value, layout);
                        }
                    }
                }
            }
        }
    }

    /// Gives the rest to an entity that has got its components.
    pub(super) fn attach(self, world: &mut World, entity: Entity) {
        if world.get_entity(entity).is_err() {
            return;
        }
        world.resource_mut::<Remains>().orphans.extend(self.parent.map(|parent| (entity, parent)));
        for observer in self.observers {
            world.spawn(observer.with_entity(entity));
        }
        let mut children = Vec::new();
        for (former, mut looks) in self.children {
            let child = world.spawn_empty().id();
            let mut scratch = BundleScratch::default();
            let mut bundle = scratch.writer();
            looks.push(&mut bundle);
            #[expect(unsafe_code, reason = "Bevy has no safe way to build a bundle at run time")]
            // SAFETY: every component is of this world, which the entity belongs to.
            unsafe {
                bundle.push_component(&mut world.components_registrator(), ChildOf(entity));
                bundle.write(&mut world.entity_mut(child));
            }
            looks.attach(world, child);
            world.resource_mut::<Remains>().successors.insert(former, child);
            children.push(child);
        }
        if !children.is_empty() {
            let mut revived = Revived { parent: entity, kept: children, given: Vec::new() };
            revived.drop_doubles(world);
            world.resource_mut::<Remains>().revived.push(revived);
        }
    }
}

impl Revived {
    /// A child that an observer or an `Added` system gives again takes the place of the one that was kept.
    fn drop_doubles(&mut self, world: &mut World) {
        let mut fresh = unsaved_children(world, self.parent);
        fresh.retain(|child| !self.kept.contains(child) && !self.given.contains(child));
        for child in fresh {
            let Ok(new) = world.get_entity(child) else { continue };
            let is_like = |old: EntityRef| {
                new.archetype().iter_components().all(|id| old.contains_id(id) || is_bookkeeping(world, id))
            };
            if let Some(place) = self.kept.iter().rposition(|&old| world.get_entity(old).is_ok_and(is_like)) {
                world.despawn(self.kept.remove(place));
            }
            self.given.push(child);
        }
    }
}

/// Once all are back, puts the revived entities under their unsaved parents.
pub(super) fn rejoin_parents(world: &mut World) {
    let remains = world.resource_mut::<Remains>().into_inner();
    let orphans = std::mem::take(&mut remains.orphans);
    let successors = std::mem::take(&mut remains.successors);
    for (child, former) in orphans {
        let parent = successors.get(&former).copied().unwrap_or(former);
        if world.get_entity([child, parent]).is_ok() {
            world.entity_mut(child).insert(ChildOf(parent));
        }
    }
}

pub(crate) fn drop_doubled_children(world: &mut World) {
    for mut revived in std::mem::take(&mut world.resource_mut::<Remains>().revived) {
        revived.drop_doubles(world);
    }
}

pub(crate) fn unsaved_children(world: &World, entity: Entity) -> Vec<Entity> {
    let children = world.get::<Children>(entity).into_iter().flatten();
    let children = children.filter_map(|&child| world.get_entity(child).ok());
    children
        .filter(|child| !child.contains::<Saved>() && !child.contains::<OneOff>())
        .map(|it| it.id())
        .collect()
}

fn unsaved_components(world: &mut DeferredWorld, entity: Entity) -> Arc<[ComponentId]> {
    let own = world.entity(entity);
    let archetype = own.archetype();
    let is_saved = own.contains::<Saved>();
    if let Some(known) = world.resource::<Remains>().unsaved.get(&archetype.id()) {
        return known.clone();
    }
    let id = archetype.id();
    let found = worth_keeping(world, archetype, is_saved);
    world.resource_mut::<Remains>().unsaved.insert(id, found.clone());
    found
}

fn worth_keeping(world: &World, archetype: &Archetype, is_saved: bool) -> Arc<[ComponentId]> {
    let saved = &world.resource::<Registry>().saved;
    let is_disabled = |id| Some(id) == world.component_id::<bevy::ecs::entity_disabling::Disabled>();
    let is_restored = |id| is_saved && (saved.contains(&id) || is_disabled(id));
    archetype.iter_components().filter(|&id| !is_restored(id) && !is_bookkeeping(world, id)).collect()
}

/// Whether this is made again by whatever owns it, and would be wrong on another entity.
fn is_bookkeeping(world: &World, id: ComponentId) -> bool {
    let (name, Some(info)) = (full_name(world, id), world.components().get_info(id)) else { return true };
    Some(id) == world.component_id::<Saved>()
        || info.relationship_accessor().is_some()
        || matches!(info.clone_behavior(), ComponentCloneBehavior::Ignore)
        || is_avian(&name)
        || crate_of(&name) == "bevy_transform" && is_engine_data(&name)
}

#[expect(unsafe_code, reason = "Bevy has no safe way to read a component of any type")]
fn copy(world: &World, entity: Entity, id: ComponentId) -> Option<(ComponentId, Layout, Value)> {
    let info = world.components().get_info(id)?;
    let from = world.get_by_id(entity, id)?;
    if info.drop().is_none() {
        // SAFETY: the component has so many bytes, and they may be uninitialized.
        let bits = unsafe { std::slice::from_raw_parts(from.as_ptr().cast(), info.layout().size()) };
        return Some((id, info.layout(), Value::Bits(bits.into())));
    }
    let types = world.get_resource::<AppTypeRegistry>()?.read();
    let type_id = info.type_id()?;
    // SAFETY: the cast is that of the component's type.
    let value = unsafe { types.get_type_data::<ReflectFromPtr>(type_id)?.as_reflect(from) };
    let clone = value.reflect_clone().ok().filter(|clone| std::any::Any::type_id(&**clone) == type_id)?;
    Some((id, info.layout(), Value::Cloned(clone)))
}

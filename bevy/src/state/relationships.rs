//! A registered relationship, such as `ChildOf`, among the saved entities.

use std::any::TypeId;
use std::collections::{BTreeMap, BTreeSet};
use std::marker::PhantomData;
use std::sync::Arc;

use bevy::ecs::change_detection::Tick;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::relationship::Relationship;
use bevy::prelude::*;
use serde::Serialize;

use super::Saved;
use super::ids::Ids;
use super::kind::{Column, Keeper, Kind, Section};

pub(super) fn kind<R: Relationship>(name: &str) -> Kind {
    let keeper = |world: &mut World| Box::new(Targets::<R>(world.query_filtered())) as _;
    let kind = Kind::new::<R>(Section::Relationships, name, keeper, |from| {
        Ok(Arc::new(Links::<R>(erased_serde::deserialize(from)?, PhantomData)))
    });
    Kind { describe: describe::<R>, ..kind }
}

/// A link is a reference, and no value.
fn describe<R: Relationship>(entity: EntityRef, each: &mut dyn FnMut(Entity)) -> Option<u64> {
    each(entity.get::<R>()?.get());
    None
}

/// Each target's sources in their order, as a parent has its children.
#[derive(Serialize)]
#[serde(transparent, bound = "")]
struct Links<R>(BTreeMap<u64, Vec<u64>>, #[serde(skip)] PhantomData<R>);

impl<R: Relationship> Column for Links<R> {
    fn keys(&self) -> Vec<u64> {
        self.0.values().flatten().copied().collect()
    }

    fn fault(&self, is_entity: &dyn Fn(u64) -> bool) -> Option<String> {
        if let Some(target) = self.0.keys().find(|&&target| !is_entity(target)) {
            return Some(format!("there is no entity {target}"));
        }
        // Bevy would walk a ring of parents for ever. Of other relationships it refuses only the smallest.
        let ring = if TypeId::of::<R>() == TypeId::of::<ChildOf>() {
            let mut unreached: BTreeSet<_> = self.keys().into_iter().collect();
            let mut open: Vec<_> = self.0.keys().filter(|target| !unreached.contains(target)).collect();
            while let Some(target) = open.pop() {
                open.extend(
                    self.0.get(target).into_iter().flatten().filter(|source| unreached.remove(source)),
                );
            }
            unreached.first().copied()
        } else {
            let own = self.0.iter().find(|(target, sources)| sources.contains(target));
            own.filter(|_| !R::ALLOW_SELF_REFERENTIAL).map(|(&target, _)| target)
        };
        ring.map(|id| format!("the links from entity {id} run in a ring"))
    }
}

struct Targets<R: Relationship>(
    QueryState<(&'static Saved, &'static R::RelationshipTarget), Allow<Disabled>>,
);

impl<R: Relationship> Targets<R> {
    fn links(&mut self, world: &World) -> BTreeMap<u64, Vec<u64>> {
        let saved = |sources: &R::RelationshipTarget| -> Vec<_> {
            sources.iter().filter_map(|source| world.get(source).map(|saved: &Saved| saved.key)).collect()
        };
        let all = self.0.iter(world).map(|(target, sources)| (target.key, saved(sources)));
        all.filter(|(_, sources)| !sources.is_empty()).collect()
    }
}

impl<R: Relationship> Keeper for Targets<R> {
    fn capture(&mut self, world: &World) -> Arc<dyn Column> {
        Arc::new(Links::<R>(self.links(world), PhantomData))
    }

    fn restore(&mut self, world: &mut World, column: &dyn Column, _: bool) -> bool {
        let wanted = &column.as_own::<Links<R>>().0;
        let found = self.links(world);
        let entity = |world: &World, id: &u64| world.resource::<Ids>().entity(*id);
        // A link may have more fields than its target.
        let mut taken = BTreeMap::new();
        for (_, sources) in found.iter().filter(|&(target, sources)| wanted.get(target) != Some(sources)) {
            for source in sources {
                taken.insert(
                    source,
                    entity(world, source).and_then(|source| world.entity_mut(source).take::<R>()),
                );
            }
        }
        for (target, sources) in wanted.iter().filter(|&(target, sources)| found.get(target) != Some(sources))
        {
            for source in sources {
                if let Some((holder, target)) = entity(world, source).zip(entity(world, target)) {
                    let mut link =
                        taken.remove(source).flatten().unwrap_or_else(|| <R as Relationship>::from(target));
                    link.set_risky(target);
                    world.entity_mut(holder).insert(link);
                }
            }
        }
        *wanted != found
    }

    fn is_touched(&mut self, world: &World, column: &dyn Column, _: Tick) -> bool {
        self.links(world) != column.as_own::<Links<R>>().0
    }
}

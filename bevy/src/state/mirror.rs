//! Copies the game's state out of the ECS, and puts any copy back.

use std::sync::Arc;
use std::time::Duration;

use bevy::ecs::bundle::BundleScratch;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::entity_disabling::Disabled;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use tickwright::{Error, ErrorKind};

use super::ids::Ids;
use super::kind::{Keeper, Kind, Section};
use super::moment::Contents;
use super::{Moment, Registry, Saved};

/// The game's observers run during a restore, and what they do to its state is undone in a further pass.
const MOST_PASSES: usize = 8;

pub(crate) struct Mirror {
    kinds: Arc<[Kind]>,
    keepers: Vec<Box<dyn Keeper>>,
    entities: QueryState<(Entity, &'static Saved), Allow<Disabled>>,
    disabled: QueryState<(Entity, &'static Saved), With<Disabled>>,
    /// The determinism check's way to show up a query whose order matters.
    pub(crate) spawns_backwards: bool,
}

impl Mirror {
    pub(crate) fn new(world: &mut World) -> tickwright::Result<Self> {
        let mut registry = world.resource_mut::<Registry>();
        registry.is_closed = true;
        let kinds: Arc<[Kind]> = registry.kinds.as_slice().into();
        let mut names = HashMap::new();
        for kind in kinds.iter() {
            if let Some(other) = names.insert((kind.section as u8, kind.name.clone()), kind.rust_name) {
                let (own, name) = (kind.rust_name, &kind.name);
                let clash = format!("{other} and {own} are both saved as {name:?}: give one another name");
                return Err(Error::new(ErrorKind::Invalid, clash));
            }
        }
        let keepers = kinds.iter().map(|kind| (kind.keeper)(world)).collect();
        let (entities, disabled) = (world.query_filtered(), world.query_filtered());
        Ok(Self { kinds, keepers, entities, disabled, spawns_backwards: false })
    }

    pub(crate) fn capture(&mut self, world: &World) -> Moment {
        let all = self.entities.iter(world);
        let mut entities = Vec::with_capacity(all.size_hint().0);
        all.for_each(|(_, saved)| entities.push(*saved));
        Moment(Arc::new(Contents {
            time: world.resource::<Time<Fixed>>().elapsed(),
            last_id: world.resource::<Ids>().last,
            entities,
            disabled: self.disabled.iter(world).map(|(_, saved)| saved.id).collect(),
            kinds: self.kinds.clone(),
            columns: self.keepers.iter_mut().map(|keeper| Some(keeper.capture(world))).collect(),
        }))
    }

    /// Whether the ECS, which held this moment at a tick, may differ from it now.
    pub(crate) fn is_touched(&mut self, world: &World, Moment(held): &Moment, since: Tick) -> bool {
        let ids = world.resource::<Ids>();
        let disabled: HashSet<_> = self.disabled.iter(world).map(|(_, saved)| saved.id).collect();
        (ids.last, ids.living.len()) != (held.last_id, held.entities.len())
            || disabled != held.disabled.iter().copied().collect()
            || self.keepers.iter_mut().zip(&held.columns).any(|(keeper, column)| {
                column.as_deref().is_none_or(|column| keeper.is_touched(world, column, since))
            })
    }

    pub(crate) fn restore(&mut self, world: &mut World, Moment(moment): &Moment) {
        for _ in 0..MOST_PASSES {
            // Whatever an observer spawns must not take the id of one of the moment's entities.
            let mut ids = world.resource_mut::<Ids>();
            ids.last = ids.last.max(moment.last_id);
            let mut is_reshaped = self.despawn_strangers(world, moment);
            is_reshaped |= respawn(world, moment, self.spawns_backwards);
            is_reshaped |= self.restore_disabled(world, moment);
            for (keeper, column) in self.keepers.iter_mut().zip(&moment.columns) {
                is_reshaped |= column.as_deref().is_some_and(|column| keeper.restore(world, column));
            }
            if !is_reshaped {
                break;
            }
        }
        world.resource_mut::<Ids>().last = moment.last_id;

        // Bevy's clocks cannot be set back.
        let mut fixed = world.resource_mut::<Time<Fixed>>();
        let mut restored = Time::new_with(*fixed.context());
        restored.set_wrap_period(fixed.wrap_period());
        [moment.time, Duration::ZERO].into_iter().for_each(|span| restored.advance_by(span));
        *fixed = restored;
    }

    fn despawn_strangers(&mut self, world: &mut World, moment: &Contents) -> bool {
        let ids = world.resource::<Ids>();
        let own = moment.entities.iter().filter(|saved| ids.is_living(saved));
        if own.clone().count() == ids.living.len() {
            return false;
        }
        let own: HashSet<_> = own.map(Saved::id).collect();
        self.despawn_all_but(world, |saved| own.contains(&saved.id));
        true
    }

    pub(crate) fn despawn_all_but(&mut self, world: &mut World, is_kept: impl Fn(&Saved) -> bool) {
        let doomed = self.entities.iter(world).filter(|(_, saved)| !is_kept(saved));
        // A child may have gone with its parent.
        doomed
            .map(|(entity, _)| entity)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|entity| _ = world.try_despawn(entity));
    }

    fn restore_disabled(&mut self, world: &mut World, moment: &Contents) -> bool {
        let ids = world.resource::<Ids>();
        let wanted: HashSet<_> = moment.disabled.iter().filter_map(|&id| ids.entity(id)).collect();
        let found: HashSet<_> = self.disabled.iter(world).map(|(entity, _)| entity).collect();
        for entity in wanted.symmetric_difference(&found) {
            let Ok(mut own) = world.get_entity_mut(*entity) else { continue };
            _ = if wanted.contains(entity) { own.insert(Disabled) } else { own.remove::<Disabled>() };
        }
        wanted != found
    }

    /// Each registered type that refers to an entity which is not saved, with that entity.
    #[cfg(feature = "check")]
    pub(crate) fn unsaved_references(&mut self, world: &World) -> Vec<(String, Entity)> {
        let keepers = self.kinds.iter().zip(&mut self.keepers);
        keepers
            .filter_map(|(kind, keeper)| Some((kind.name.clone(), keeper.unsaved_entity(world)?)))
            .collect()
    }
}

/// Spawns the moment's entities that are missing, each with all its components at once, as observers expect.
fn respawn(world: &mut World, moment: &Contents, backwards: bool) -> bool {
    let ids = world.resource::<Ids>();
    let mut missing: Vec<_> = moment.entities.iter().filter(|saved| !ids.is_living(saved)).copied().collect();
    if missing.is_empty() {
        return false;
    }
    missing.sort();
    // All are entered first, since they may refer to each other.
    let mut births = Vec::with_capacity(missing.len());
    for saved in &missing {
        let entity = world.spawn_empty().id();
        world.resource_mut::<Ids>().living.insert(saved.id, (entity, *saved));
        births.push((entity, *saved, Vec::new()));
    }
    for (_, column) in moment.columns().filter(|(kind, _)| kind.section == Section::Components) {
        for (row, id) in column.ids().into_iter().enumerate() {
            if let Ok(index) = missing.binary_search_by_key(&id, Saved::id) {
                births[index].2.push((column, row));
            }
        }
    }
    if backwards {
        births.reverse();
    }
    let mut scratch = BundleScratch::default();
    for (entity, saved, rows) in births {
        if world.get_entity(entity).is_err() {
            world.resource_mut::<Ids>().living.remove(&saved.id);
            continue;
        }
        let mut bundle = scratch.writer();
        rows.into_iter().for_each(|(column, row)| column.push(row, world, &mut bundle));
        #[expect(unsafe_code, reason = "Bevy has no safe way to build a bundle at run time")]
        // SAFETY: every component was pushed with this world, which the entity belongs to.
        unsafe {
            bundle.push_component(&mut world.components_registrator(), saved);
            bundle.write(&mut world.entity_mut(entity));
        }
    }
    true
}

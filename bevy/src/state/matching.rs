//! Makes the saved entities those of a moment, and keeps as much as it can of those that there are.

use std::collections::VecDeque;

use bevy::ecs::bundle::BundleScratch;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;

use super::ids::{Ids, rename};
use super::kind::Section;
use super::moment::Contents;
use super::remains::rejoin_parents;
use super::{Registry, Remains, Saved};

/// A bit for each registered component that makes an entity `Saved`.
type Sort = u128;

/// A transition that has run again, to spawn the like of the entities that it once did.
pub(super) struct Rerun {
    /// The last ids before and after its first run.
    pub(super) ids: [u64; 2],
    pub(super) last_id_before: u64,
}

impl Rerun {
    /// The id of the entity that was spawned in the same turn this time.
    fn successor(&self, id: u64) -> Option<u64> {
        (self.ids[0] < id && id <= self.ids[1]).then(|| id - self.ids[0] + self.last_id_before)
    }
}

/// Returns whether any entity came or went.
pub(super) fn match_entities(
    world: &mut World,
    moment: &Contents,
    reruns: &[Rerun],
    is_first_pass: bool,
    backwards: bool,
) -> bool {
    let ids = world.resource::<Ids>();
    let outdated = if is_first_pass { outdated(world, moment) } else { HashSet::new() };
    let is_there = |saved: &Saved| ids.is_living(saved) && !outdated.contains(&saved.key);
    let mut missing: Vec<_> = moment.entities.iter().filter(|saved| !is_there(saved)).copied().collect();
    let mut strangers = Vec::new();
    if moment.entities.len() - missing.len() != ids.living.len() {
        let kept: HashSet<_> =
            moment.entities.iter().filter(|saved| is_there(saved)).map(|it| it.key).collect();
        strangers.extend(ids.living.values().filter(|(_, saved)| !kept.contains(&saved.key)));
    }
    if missing.is_empty() && strangers.is_empty() {
        return false;
    }
    missing.sort();
    strangers.sort_by_key(|&(_, saved)| saved);

    let adopted = adopt(&mut missing, &mut strangers, &outdated);
    let donors = find_donors(world, moment, &missing, &strangers, reruns);
    despawn(world, &strangers);
    rename(world, &adopted);
    respawn(world, moment, &missing, &donors, backwards);
    rejoin_parents(world);
    true
}

/// The entities that have a component of which the moment's file knew nothing. They are spawned anew, so that they get
/// it from `#[require]`, and not from the game that was running.
fn outdated(world: &World, moment: &Contents) -> HashSet<u64> {
    let unknown = moment.schema.kinds.iter().zip(&moment.columns).filter(|(_, column)| column.is_none());
    let unknown = unknown.filter(|(kind, _)| kind.section == Section::Components);
    let living = || world.resource::<Ids>().living.values();
    let holders = unknown.flat_map(|(kind, _)| {
        living().filter(|(entity, _)| (kind.describe)(world.entity(*entity), &mut |_| ()).is_some())
    });
    holders.map(|(_, saved)| saved.key).collect()
}

/// Pairs missing entities with living ones that were born alike, and takes both off their lists.
fn adopt(
    missing: &mut Vec<Saved>,
    strangers: &mut Vec<(Entity, Saved)>,
    outdated: &HashSet<u64>,
) -> Vec<(Entity, Saved)> {
    let mut alike = HashMap::<u64, VecDeque<Entity>>::new();
    for (entity, saved) in strangers.iter().filter(|(_, saved)| !outdated.contains(&saved.key)) {
        alike.entry(saved.mark).or_default().push_back(*entity);
    }
    let mut adopted = Vec::new();
    missing.retain(|saved| {
        let stand_in = alike.get_mut(&saved.mark).and_then(VecDeque::pop_front);
        adopted.extend(stand_in.map(|entity| (entity, *saved)));
        stand_in.is_none()
    });
    let taken: HashSet<_> = adopted.iter().map(|&(entity, _)| entity).collect();
    strangers.retain(|(entity, _)| !taken.contains(entity));
    adopted
}

/// A file's hero may have been born elsewhere than the running game's. So a loaded entity with no remains of its own
/// takes those of a stranger of its sort, if a transition has just spawned that in its turn, or if both are the only ones.
fn find_donors(
    world: &World,
    moment: &Contents,
    missing: &[Saved],
    strangers: &[(Entity, Saved)],
    reruns: &[Rerun],
) -> HashMap<u64, Saved> {
    if !moment.is_loaded && reruns.is_empty() {
        return HashMap::new();
    }
    let sorts = &world.resource::<Registry>().sorts;
    let telling = moment.columns().filter(|(kind, _)| kind.section == Section::Components);
    let telling = telling.filter(|(kind, _)| sorts.contains(kind.rust_name)).take(Sort::BITS as usize);
    let (mut wanted, mut offered) = (HashMap::<u64, Sort>::new(), vec![0; strangers.len()]);
    for (bit, (kind, column)) in telling.enumerate() {
        for key in column.keys() {
            *wanted.entry(key).or_default() |= 1 << bit;
        }
        for (sort, (entity, _)) in offered.iter_mut().zip(strangers) {
            *sort |= Sort::from((kind.describe)(world.entity(*entity), &mut |_| ()).is_some()) << bit;
        }
    }

    let mut groups = HashMap::<Sort, (Vec<Saved>, Vec<Saved>)>::new();
    for saved in missing.iter().filter(|saved| !world.resource::<Remains>().has(saved)) {
        groups.entry(wanted.get(&saved.key).copied().unwrap_or_default()).or_default().0.push(*saved);
    }
    for (sort, (_, saved)) in offered.into_iter().zip(strangers) {
        groups.entry(sort).or_default().1.push(*saved);
    }
    let mut pairs = HashMap::new();
    for (takers, donors) in groups.into_values() {
        let only = (takers.len() == 1 && donors.len() == 1).then(|| donors[0]);
        let by_id: HashMap<_, _> = donors.into_iter().map(|donor| (donor.id, donor)).collect();
        for taker in takers {
            let successor = reruns.iter().find_map(|rerun| by_id.get(&rerun.successor(taker.id)?));
            pairs.extend(successor.copied().or(only).map(|donor| (taker.key, donor)));
        }
    }
    pairs
}

pub(super) fn despawn(world: &mut World, doomed: &[(Entity, Saved)]) {
    let is_doomed: HashSet<_> = doomed.iter().map(|&(entity, _)| entity).collect();
    // A saved child that is to live on must not go with its parent.
    let children = doomed.iter().filter_map(|&(entity, _)| world.get::<Children>(entity)).flatten();
    let spared = children.filter(|&child| !is_doomed.contains(child) && world.get::<Saved>(*child).is_some());
    for child in spared.copied().collect::<Vec<_>>() {
        _ = world.get_entity_mut(child).map(|mut child| _ = child.remove::<ChildOf>());
    }
    for &(entity, _) in doomed {
        _ = world.try_despawn(entity);
    }
}

/// Spawns each entity with all its components at once, as observers expect.
fn respawn(
    world: &mut World,
    moment: &Contents,
    missing: &[Saved],
    donors: &HashMap<u64, Saved>,
    backwards: bool,
) {
    if missing.is_empty() {
        return;
    }
    // All are entered first, since they may refer to each other.
    let mut births = Vec::with_capacity(missing.len());
    for saved in missing {
        let entity = world.spawn_empty().id();
        world.resource_mut::<Ids>().living.insert(saved.key, (entity, *saved));
        births.push((entity, *saved, Vec::new()));
    }
    let places: HashMap<_, _> = missing.iter().enumerate().map(|(place, saved)| (saved.key, place)).collect();
    for (_, column) in moment.columns().filter(|(kind, _)| kind.section == Section::Components) {
        for (row, key) in column.keys().into_iter().enumerate() {
            if let Some(&place) = places.get(&key) {
                births[place].2.push((column, row));
            }
        }
    }
    if backwards {
        births.reverse();
    }
    let mut scratch = BundleScratch::default();
    for (entity, saved, rows) in births {
        // An observer may have despawned it.
        if world.get_entity(entity).is_err() {
            world.resource_mut::<Ids>().living.remove(&saved.key);
            continue;
        }
        let mut looks = world.resource_mut::<Remains>().take(donors.get(&saved.key).unwrap_or(&saved));
        let mut bundle = scratch.writer();
        if let Some(looks) = looks.as_mut() {
            looks.push(&mut bundle);
        }
        for (column, row) in rows {
            column.push(row, world, &mut bundle);
        }
        #[expect(unsafe_code, reason = "Bevy has no safe way to build a bundle at run time")]
        // SAFETY: every component is of this world, which the entity belongs to.
        unsafe {
            bundle.push_component(&mut world.components_registrator(), saved);
            bundle.write(&mut world.entity_mut(entity));
        }
        if let Some(looks) = looks {
            looks.attach(world, entity);
        }
    }
}

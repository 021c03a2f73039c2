//! The transitions that have made the view what it is, so that a restore can run those that it lacks.
//!
//! A game's level may be built on entering `Playing`, from a resource, and then be saved in `Paused`. So the state alone
//! does not say what to run.

use std::collections::{BTreeMap, BTreeSet};

use bevy::ecs::change_detection::Tick;
use bevy::ecs::resource::IsResource;
use bevy::ecs::system::SystemIdMarker;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy::state::state::StateTransitionSystems::{
    DependentTransitions, EnterSchedules, ExitSchedules, TransitionSchedules,
};
use serde::{Deserialize, Serialize};

use super::ids::Ids;
use super::{Mirror, Moment, Registry, Remains, SaveApp, Saved};
use crate::GameLoop;
use crate::names::is_games;

/// However many transitions a file lists, one restore runs only this many.
const MOST_RERUNS: usize = 64;

/// Each saved state that one transition has entered, by name, as it is stored.
pub(super) type Entered = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entrance {
    pub(super) states: Entered,
    /// The last id that was given out before it, and the last after it.
    pub(super) ids: [u64; 2],
    /// A hash of the game's saved resources after it. They tell one level from another.
    resources: u64,
}

impl Entrance {
    pub(super) fn has_spawned(&self) -> bool {
        self.ids[0] < self.ids[1]
    }
}

/// In order of time. Of those into the same states it has the latest, and the latest that has spawned saved entities.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
struct Entrances(Vec<Entrance>);

impl Entrances {
    /// The places of those that are the latest for any of their states.
    fn standing(&self) -> HashSet<usize> {
        let all =
            self.0.iter().enumerate().flat_map(|(index, it)| it.states.keys().map(move |name| (name, index)));
        all.collect::<HashMap<_, _>>().into_values().collect()
    }
}

/// The transition that is running.
#[derive(Resource, Default)]
pub(super) struct Transition {
    pub(super) entered: Entered,
    last_id_before: u64,
    exited_at: Tick,
}

/// The unsaved entities that entering some states has last spawned. A game need not clear them away itself, if it never
/// goes back.
#[derive(Resource, Default)]
struct Scenery(HashMap<Entered, Vec<Entity>>);

pub(super) fn plugin(app: &mut App) {
    let is_running = |transition: Res<Transition>| !transition.entered.is_empty();
    let begin = |mut transition: ResMut<Transition>, ids: Res<Ids>| transition.last_id_before = ids.last;
    let systems = (
        begin.before(DependentTransitions),
        after_exits.run_if(is_running).after(ExitSchedules).before(TransitionSchedules),
        end.run_if(is_running).after(EnterSchedules),
    );
    app.init_resource::<Entrances>()
        .init_resource::<Transition>()
        .init_resource::<Scenery>()
        .save_resource_as::<Entrances>("tickwright_Entrances")
        .add_systems(StateTransition, systems);
}

fn after_exits(world: &mut World) {
    Mirror::go_on_entering(world);
    world.resource_mut::<Transition>().exited_at = world.increment_change_tick();
}

type Root =
    (Without<Saved>, Without<ChildOf>, Without<IsResource>, Without<Observer>, Without<SystemIdMarker>);

fn end(world: &mut World) {
    let Transition { entered: states, last_id_before, exited_at } =
        std::mem::take(&mut *world.resource_mut());
    let is_restoring = world.get_resource::<GameLoop>().is_some_and(|it| it.is_restoring);
    let now = world.change_tick();
    let mut roots = world.query_filtered::<EntityRef, Root>();
    let spawned = roots.iter(world).filter(|root| root.spawn_tick().is_newer_than(exited_at, now));
    let spawned: Vec<_> = spawned.map(|root| root.id()).collect();
    if !spawned.is_empty() {
        let former = world.resource_mut::<Scenery>().0.insert(states.clone(), spawned);
        for root in former.into_iter().flatten().filter(|_| is_restoring) {
            _ = world.try_despawn(root);
        }
    }
    if is_restoring {
        return;
    }
    let own = world.resource::<Registry>().kinds.iter().filter(|kind| is_games(kind.rust_name));
    let resources = own.fold(0_u64, |sum, kind| {
        sum.wrapping_add((kind.hash_resource)(world).wrapping_mul(kind.name_hash | 1))
    });
    let entrance = Entrance { states, ids: [last_id_before, world.resource::<Ids>().last], resources };
    let all = &mut world.resource_mut::<Entrances>().into_inner().0;
    all.retain(|other| other.states != entrance.states || other.has_spawned() && !entrance.has_spawned());
    all.push(entrance);
}

/// Those of a moment's transitions that this game must run for its view to be that moment's, in order.
pub(super) fn lacking(world: &World, moment: &Moment) -> Vec<Entrance> {
    let Some((own, theirs)) = world.get_resource::<Entrances>().zip(moment.resource::<Entrances>()) else {
        return Vec::new();
    };
    let here: HashSet<_> =
        own.standing().into_iter().map(|index| (&own.0[index].states, own.0[index].resources)).collect();
    let standing = theirs.standing();
    let strange = if moment.is_loaded() { never_seen(world, moment) } else { BTreeSet::new() };
    let is_lacking = |(index, entrance): &(usize, &Entrance)| {
        let [before, last] = entrance.ids;
        standing.contains(index) && !here.contains(&(&entrance.states, entrance.resources))
            || strange.range(..=last).next_back().is_some_and(|&id| before < id)
    };
    let mut lacking: Vec<_> =
        theirs.0.iter().enumerate().filter(is_lacking).map(|(_, it)| it.clone()).collect();
    lacking.split_off(lacking.len().saturating_sub(MOST_RERUNS))
}

/// The ids of the entities whose like this game has never had, so that it has no looks for them.
fn never_seen(world: &World, moment: &Moment) -> BTreeSet<u64> {
    let marks: HashSet<_> = world.resource::<Ids>().living.values().map(|(_, saved)| saved.mark).collect();
    let is_known = |saved: &Saved| marks.contains(&saved.mark) || world.resource::<Remains>().has(saved);
    moment.0.entities.iter().filter(|saved| !is_known(saved)).map(Saved::id).collect()
}

/// Clears away the view of the states that an earlier moment of this game had yet to enter.
pub(super) fn undo_later(world: &mut World, moment: &Moment) {
    let Some(theirs) = moment.resource::<Entrances>().filter(|_| !moment.is_loaded()) else { return };
    let entered: HashSet<_> = theirs.0.iter().map(|entrance| &entrance.states).collect();
    let later: Vec<_> =
        world.resource_mut::<Scenery>().0.extract_if(|states, _| !entered.contains(states)).collect();
    for root in later.into_iter().flat_map(|(_, roots)| roots) {
        _ = world.try_despawn(root);
    }
}

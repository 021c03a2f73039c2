//! Copies the game's state out of the ECS, and puts any copy back.

use std::sync::Arc;
use std::time::Duration;

use bevy::ecs::change_detection::Tick;
use bevy::ecs::entity_disabling::Disabled;
use bevy::platform::cell::SyncCell;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use tickwright::{Error, ErrorKind, Rng};

use super::ids::Ids;
use super::kind::{Column, Keeper, Kind, Section};
use super::matching::{Rerun, despawn, match_entities};
use super::moment::{Contents, Schema};
use super::remains::unsaved_children;
use super::{Birth, Moment, Phase, Registry, Saved, entrances, number_newborns, observers};
use crate::names::{is_games, is_state_resource};

/// The game's observers run during a restore, and what they do to its state is undone in a further pass.
const MOST_PASSES: usize = 8;

pub(crate) struct Mirror {
    schema: Arc<Schema>,
    keepers: Vec<Box<dyn Keeper>>,
    /// Each resource as it was at the game's start, for a file that lacks it.
    defaults: Vec<Option<Arc<dyn Column>>>,
    entities: QueryState<(Entity, &'static Saved), Allow<Disabled>>,
    disabled: QueryState<(Entity, &'static Saved), With<Disabled>>,
    /// The transitions that this restore has run again.
    reruns: Vec<Rerun>,
    pub(crate) respawning: Respawning,
}

/// A restore that waits while Bevy runs its transition.
#[derive(Resource)]
struct Entering {
    mirror: SyncCell<Mirror>,
    moment: Moment,
    may_spawn: bool,
}

/// Which entities a restore spawns anew. All but the first are the determinism check's, to show up a query whose order
/// matters.
#[cfg_attr(not(feature = "check"), expect(dead_code))]
pub(crate) enum Respawning {
    Missing,
    All { backwards: bool },
    AllInChangingOrder(Rng),
}

impl Mirror {
    pub(crate) fn new(world: &mut World) -> tickwright::Result<Self> {
        let mut registry = world.resource_mut::<Registry>();
        registry.is_closed = true;
        let schema =
            Arc::new(Schema { kinds: registry.kinds.clone(), migrations: registry.migrations.clone() });
        let mut names = HashMap::new();
        for kind in &schema.kinds {
            if let Some(other) = names.insert((kind.section as u8, kind.name.clone()), kind.rust_name) {
                let (own, name) = (kind.rust_name, &kind.name);
                let clash = format!("{other} and {own} are both saved as {name:?}: give one another name");
                return Err(Error::new(ErrorKind::Invalid, clash));
            }
        }
        observers::mute_removals(world);
        let mut keepers: Vec<_> = schema.kinds.iter().map(|kind| (kind.keeper)(world)).collect();
        let defaults = schema.kinds.iter().zip(&mut keepers).map(|(kind, keeper)| {
            // A game that did not save its state has set it itself after a load.
            let has_default = kind.section == Section::Resources && !is_state_resource(kind.rust_name);
            has_default.then(|| keeper.capture(world))
        });
        let defaults = defaults.collect();
        let entities = world.query_filtered();
        let disabled = world.query_filtered();
        Ok(Self {
            schema,
            keepers,
            defaults,
            entities,
            disabled,
            reruns: Vec::new(),
            respawning: Respawning::Missing,
        })
    }

    pub(crate) fn capture(&mut self, world: &mut World) -> Moment {
        number_newborns(world, Birth::Outside);
        Registry::run_hooks(world, Phase::BeforeCapture);
        let all = self.entities.iter(world);
        let mut entities = Vec::with_capacity(all.size_hint().0);
        for (_, saved) in all {
            entities.push(*saved);
        }
        let ids = world.resource::<Ids>();
        Moment(Arc::new(Contents {
            time: world.resource::<Time<Fixed>>().elapsed(),
            last_id: ids.last,
            entities,
            disabled: self.disabled.iter(world).map(|(_, saved)| saved.key).collect(),
            schema: self.schema.clone(),
            columns: self.keepers.iter_mut().map(|keeper| Some(keeper.capture(world))).collect(),
            keeps_spawn_order: ids.keeps_spawn_order,
            is_loaded: false,
        }))
    }

    /// Lets a game that was loaded from a file with no `origins` go on with them. Returns whether it had none.
    pub(crate) fn upgrade(world: &mut World) -> bool {
        world.resource::<Ids>().keeps_spawn_order
            && std::mem::take(&mut world.resource_mut::<Ids>().keeps_spawn_order)
    }

    /// Whether the ECS, which held this moment at a tick, may differ from it now.
    pub(crate) fn is_touched(&mut self, world: &World, Moment(held): &Moment, since: Tick) -> bool {
        let ids = world.resource::<Ids>();
        let disabled: HashSet<_> = self.disabled.iter(world).map(|(_, saved)| saved.key).collect();
        (ids.last, ids.living.len()) != (held.last_id, held.entities.len())
            || disabled != held.disabled.iter().copied().collect()
            || self.keepers.iter_mut().zip(&held.columns).any(|(keeper, column)| {
                column.as_deref().is_none_or(|column| keeper.is_touched(world, column, since))
            })
    }

    pub(crate) fn restore(&mut self, world: &mut World, moment: &Moment) {
        Registry::run_hooks(world, Phase::BeforeRestore);
        // Whatever is spawned meanwhile must not take the key of one of the moment's entities.
        let mut ids = world.resource_mut::<Ids>();
        ids.last = ids.last.max(moment.0.last_id);
        self.reruns.clear();
        self.enter_states(world, moment);

        let Moment(moment) = moment;
        let backwards = match &mut self.respawning {
            Respawning::Missing => None,
            Respawning::All { backwards } => Some(*backwards),
            Respawning::AllInChangingOrder(dice) => Some(dice.chance(0.5)),
        };
        if backwards.is_some() {
            let all: Vec<_> = self.entities.iter(world).map(|(entity, saved)| (entity, *saved)).collect();
            despawn(world, &all);
        }
        self.restore_entities(world, moment, backwards == Some(true));
        let mut ids = world.resource_mut::<Ids>();
        ids.newborn.clear();
        ids.last = moment.last_id;
        ids.keeps_spawn_order = moment.keeps_spawn_order;

        // Bevy's clocks cannot be set back.
        let mut fixed = world.resource_mut::<Time<Fixed>>();
        let mut restored = Time::new_with(*fixed.context());
        restored.set_wrap_period(fixed.wrap_period());
        for span in [moment.time, Duration::ZERO] {
            restored.advance_by(span);
        }
        *fixed = restored;
        Registry::run_hooks(world, Phase::AfterRestore);
    }

    /// Runs the transitions to a moment's states, so that the view is that of those states.
    fn enter_states(&mut self, world: &mut World, moment: &Moment) {
        let states = world.resource::<Registry>().states.clone();
        for entrance in entrances::lacking(world, moment) {
            let mut is_requested = false;
            for state in &states {
                is_requested |= (state.request_again)(world, &entrance.states);
            }
            if is_requested {
                let last_id = world.resource::<Ids>().last;
                self.run_transition(world, moment, entrance.has_spawned());
                self.reruns.push(Rerun { ids: entrance.ids, last_id_before: last_id });
            }
        }
        let mut is_requested = false;
        for state in &states {
            is_requested |= (state.request)(world, moment);
        }
        if is_requested {
            self.run_transition(world, moment, true);
        }
        entrances::undo_later(world, moment);
    }

    fn run_transition(&mut self, world: &mut World, moment: &Moment, may_spawn: bool) {
        let blank = Self {
            schema: self.schema.clone(),
            keepers: Vec::new(),
            defaults: Vec::new(),
            entities: world.query_filtered(),
            disabled: world.query_filtered(),
            reruns: Vec::new(),
            respawning: Respawning::Missing,
        };
        let mirror = SyncCell::new(std::mem::replace(self, blank));
        world.insert_resource(Entering { mirror, moment: moment.clone(), may_spawn });
        world.run_schedule(StateTransition);
        *self = SyncCell::to_inner(world.remove_resource::<Entering>().expect("it was put there").mirror);
        number_newborns(world, Birth::Outside);
    }

    /// In a restore's transition, `OnExit` has seen the old world. `OnEnter` is to see the new one, but not entities that
    /// it is about to spawn itself.
    pub(super) fn go_on_entering(world: &mut World) {
        world.try_resource_scope(|world, entering: Mut<Entering>| {
            let Entering { mirror, moment, may_spawn } = entering.into_inner();
            match may_spawn {
                true => {
                    _ = mirror
                        .get()
                        .restore_columns(world, &moment.0, |kind| kind.section == Section::Resources)
                }
                false => mirror.get().restore_entities(world, &moment.0, false),
            }
        });
    }

    fn restore_entities(&mut self, world: &mut World, moment: &Contents, backwards: bool) {
        for pass in 0..MOST_PASSES {
            let mut is_reshaped = match_entities(world, moment, &self.reruns, pass == 0, backwards);
            is_reshaped |= self.restore_disabled(world, moment);
            is_reshaped |= self.restore_columns(world, moment, |_| true);
            if !is_reshaped {
                break;
            }
        }
    }

    fn restore_columns(&mut self, world: &mut World, moment: &Contents, is_due: fn(&Kind) -> bool) -> bool {
        let mut is_reshaped = false;
        for (index, kind) in self.schema.kinds.iter().enumerate() {
            let column = moment.columns[index].as_deref().or(self.defaults[index].as_deref());
            // Only a transition can lead to a state. Otherwise its substates would not follow.
            if let Some(column) = column.filter(|_| is_due(kind) && !is_state_resource(kind.rust_name)) {
                is_reshaped |= self.keepers[index].restore(world, column, moment.is_loaded);
            }
        }
        is_reshaped
    }

    fn restore_disabled(&mut self, world: &mut World, moment: &Contents) -> bool {
        let ids = world.resource::<Ids>();
        let wanted: HashSet<_> = moment.disabled.iter().filter_map(|&key| ids.entity(key)).collect();
        let found: HashSet<_> = self.disabled.iter(world).map(|(entity, _)| entity).collect();
        for entity in wanted.symmetric_difference(&found) {
            // Its looks go with it.
            let mut open = vec![*entity];
            while let Some(next) = open.pop() {
                open.extend(unsaved_children(world, next));
                let Ok(mut own) = world.get_entity_mut(next) else { continue };
                _ = if wanted.contains(entity) { own.insert(Disabled) } else { own.remove::<Disabled>() };
            }
        }
        wanted != found
    }

    /// The game's registered types in which a load would reset what may be an asset handle.
    pub(crate) fn with_lost_handles(&mut self, world: &World) -> Vec<String> {
        let own =
            self.schema.kinds.iter().zip(&mut self.keepers).filter(|(kind, _)| is_games(kind.rust_name));
        own.filter_map(|(kind, keeper)| keeper.may_lose_a_handle(world).then(|| kind.name.clone())).collect()
    }

    /// Each registered type that refers to an entity which lives and is not saved, with such an entity.
    pub(crate) fn unsaved_references(&mut self, world: &World) -> Vec<(String, Entity)> {
        let is_unsaved = |entity: &Entity| world.get_entity(*entity).is_ok_and(|it| !it.contains::<Saved>());
        let found = self.schema.kinds.iter().zip(&mut self.keepers).filter_map(|(kind, keeper)| {
            let mut found = None;
            keeper.references(world, &mut |entity| found = found.or(Some(entity).filter(is_unsaved)));
            Some((kind.name.clone(), found?))
        });
        found.collect()
    }
}

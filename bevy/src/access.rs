//! What the systems of the fixed schedules read and write. Bevy shows that only while it builds a schedule.

use bevy::app::FixedMainScheduleOrder;
use bevy::ecs::component::ComponentId;
use bevy::ecs::query::Access;
use bevy::ecs::schedule::graph::DiGraph;
use bevy::ecs::schedule::{
    FlattenedDependencies, InternedScheduleLabel, NodeId, ScheduleBuildError, ScheduleBuildPass,
    ScheduleGraph, SystemKey, SystemSetKey,
};
use bevy::platform::collections::HashMap;
use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;
use indexmap::IndexSet;

use crate::names::{is_avian, is_games};

#[derive(Resource, Default)]
pub(crate) struct StepAccess(pub(crate) HashMap<InternedScheduleLabel, ScheduleAccess>);

pub(crate) struct ScheduleAccess {
    /// The game's own, apart from the exclusive ones.
    pub(crate) systems: HashMap<SystemKey, Access>,
    /// What the run conditions read.
    pub(crate) conditions: Vec<ComponentId>,
    pub(crate) condition_names: Vec<String>,
    reads_global_transforms: bool,
}

impl StepAccess {
    pub(crate) fn read_by_conditions(&self) -> impl Iterator<Item = ComponentId> {
        self.0.values().flat_map(|schedule| &schedule.conditions).copied()
    }
}

/// Before the first step that is not known yet.
pub(crate) fn reads_global_transforms(world: &World) -> bool {
    let all = &world.resource::<StepAccess>().0;
    all.is_empty() || all.values().any(|schedule| schedule.reads_global_transforms)
}

pub(crate) fn accessed(access: &Access) -> impl Iterator<Item = ComponentId> {
    access.try_reads_and_writes().into_iter().flat_map(|all| all.iter())
}

/// Has the fixed schedules report their access whenever they are built.
pub(crate) fn record(order: Res<FixedMainScheduleOrder>, mut schedules: ResMut<Schedules>) {
    for &label in &order.labels {
        schedules.entry(label).add_build_pass(Recorder(label));
    }
}

#[derive(Debug)]
struct Recorder(InternedScheduleLabel);

impl ScheduleBuildPass for Recorder {
    type EdgeOptions = ();

    fn add_dependency(&mut self, _: NodeId, _: NodeId, _: Option<&()>) {}

    fn collapse_set(
        &mut self,
        _: SystemSetKey,
        _: &IndexSet<SystemKey, FixedHasher>,
        _: &DiGraph<NodeId>,
    ) -> impl Iterator<Item = (NodeId, NodeId)> {
        std::iter::empty()
    }

    fn build(
        &mut self,
        world: &mut World,
        graph: &mut ScheduleGraph,
        _: FlattenedDependencies<'_>,
    ) -> Result<(), ScheduleBuildError> {
        let of_systems = graph.systems.iter().flat_map(|(_, _, conditions)| conditions);
        let of_sets = graph.system_sets.iter().flat_map(|(_, _, conditions)| conditions);
        let all: Vec<_> = of_systems.chain(of_sets).collect();
        let conditions = all.iter().flat_map(|it| accessed(it.access.combined_access())).collect();
        let condition_names = all.iter().map(|it| it.condition.name().to_string()).collect();
        let has_physics = graph.systems.iter().any(|(_, system, _)| is_avian(&system.name()));

        let own =
            graph.systems.iter().filter(|(_, system, _)| !system.is_exclusive() && is_games(&system.name()));
        let keys: Vec<_> = own.map(|(key, ..)| key).collect();
        let mut systems = HashMap::new();
        for key in keys {
            let system = &mut graph.systems[key];
            // A second `initialize` only tells the access again, and forgets when the system last ran.
            let last_run = system.get_last_run();
            systems.insert(key, system.initialize(world).combined_access().clone());
            system.set_last_run(last_run);
        }
        let global = world.component_id::<GlobalTransform>();
        let reads_global_transforms =
            has_physics || systems.values().flat_map(accessed).any(|id| Some(id) == global);
        let access = ScheduleAccess { systems, conditions, condition_names, reads_global_transforms };
        world.resource_mut::<StepAccess>().0.insert(self.0, access);
        Ok(())
    }
}

//! The few archetypes that matter to some job, among the hundreds that an app has.

use bevy::ecs::archetype::{Archetype, ArchetypeId};
use bevy::prelude::*;

pub(crate) struct Chosen<T> {
    judged: usize,
    chosen: Vec<(ArchetypeId, T)>,
}

impl<T> Default for Chosen<T> {
    fn default() -> Self {
        Self { judged: 0, chosen: Vec::new() }
    }
}

impl<T> Chosen<T> {
    /// The entities of the archetypes for which `judge` has given something. It is asked once about each.
    pub(crate) fn entities<'w>(
        &mut self,
        world: &'w World,
        judge: impl Fn(&Archetype) -> Option<T>,
    ) -> impl Iterator<Item = (EntityRef<'w>, &T)> {
        let new =
            world.archetypes().iter().skip(std::mem::replace(&mut self.judged, world.archetypes().len()));
        self.chosen.extend(new.filter_map(|archetype| Some((archetype.id(), judge(archetype)?))));
        self.chosen.iter().flat_map(move |(id, verdict)| {
            world.archetypes()[*id].entities().iter().map(move |entity| (world.entity(entity.id()), verdict))
        })
    }
}

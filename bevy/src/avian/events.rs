//! avian's collision messages. They come in a set order, reach `Update` once, and are saved while they wait for the
//! systems of the next step.

use bevy::ecs::entity::{EntityMapper, MapEntities};
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::avian::prelude::*;
use super::components::name;
use crate::state::{Phase, Register, key_of, separate_queue};
use crate::{Effect, GameLoop, SaveApp, Saved, Storable};

trait Collision: Message + Storable + Copy + PartialEq {
    /// What tells it from the other sort among effects.
    const SORT: u64;

    fn colliders(&self) -> [Entity; 2];
    fn map(&mut self, mapper: &mut impl EntityMapper);
}

macro_rules! collision {
    ($message:ty, $sort:literal) => {
        impl Collision for $message {
            const SORT: u64 = $sort;

            fn colliders(&self) -> [Entity; 2] {
                [self.collider1, self.collider2]
            }

            fn map(&mut self, mapper: &mut impl EntityMapper) {
                let entities = [&mut self.collider1, &mut self.collider2].into_iter();
                for entity in entities.chain(&mut self.body1).chain(&mut self.body2) {
                    *entity = mapper.get_mapped(*entity);
                }
            }
        }
    };
}

collision!(CollisionStart, 0);
collision!(CollisionEnd, 1);

#[derive(Resource, Clone, Serialize, Deserialize)]
#[component(map_entities)]
#[serde(bound = "")]
struct Waiting<C: Collision> {
    /// Those of the last step's physics, for the systems that run before this step's.
    announced: Vec<C>,
    /// Those of collisions that were ended after the physics, as by a despawn. They count as this step's.
    late: Vec<C>,
}

impl<C: Collision> MapEntities for Waiting<C> {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        for message in self.announced.iter_mut().chain(&mut self.late) {
            message.map(mapper);
        }
    }
}

/// How many at the front of the queue are from this step's physics.
#[derive(Resource)]
struct Announced<C: Collision>(usize, std::marker::PhantomData<C>);

pub(super) fn plugin(app: &mut App) {
    add::<CollisionStart>(app);
    add::<CollisionEnd>(app);
}

fn add<C: Collision>(app: &mut App) {
    separate_queue::<C>(app);
    let sort = sort::<C>.after(PhysicsStepSystems::NarrowPhase).before(PhysicsStepSystems::Solver);
    app.insert_resource(Waiting::<C> { announced: Vec::new(), late: Vec::new() })
        .insert_resource(Announced::<C>(0, default()))
        .save_resource_as::<Waiting<C>>(&name::<C>())
        .add_systems(FixedPostUpdate, drop_waiting::<C>.in_set(PhysicsSystems::First))
        .add_systems(PhysicsSchedule, sort.ambiguous_with_all())
        .hook(Phase::BeforeStep, |world| {
            let waiting = world.resource::<Waiting<C>>().announced.clone();
            world.resource_mut::<Messages<C>>().clear();
            world.write_message_batch(waiting);
        })
        .hook(Phase::AfterStep, |world| {
            _ = world.run_system_cached(drop_waiting::<C>);
            _ = world.run_system_cached(keep::<C>);
        });
}

/// The systems before the physics have read the last step's messages now, and those after it did in that step.
fn drop_waiting<C: Collision>(mut queue: ResMut<Messages<C>>, mut waiting: ResMut<Waiting<C>>) {
    let Waiting { announced, late } = &mut *waiting;
    if announced.len() + late.len() > 0 {
        let newer: Vec<_> = late.drain(..).chain(queue.drain().skip(announced.drain(..).len())).collect();
        queue.write_batch(newer);
    }
}

fn keys(message: &impl Collision, saved: &Query<&Saved>) -> [u64; 2] {
    message.colliders().map(|collider| key_of(saved.get(collider).ok()))
}

/// It runs before avian triggers its observers with them, and emits them for the frame.
fn sort<C: Collision>(
    (mut queue, mut announced): (ResMut<Messages<C>>, ResMut<Announced<C>>),
    saved: Query<&Saved>,
    mut game_loop: ResMut<GameLoop>,
) {
    let mut messages: Vec<_> = queue.drain().collect();
    messages.sort_by_cached_key(|message| keys(message, &saved));
    for message in &messages {
        let [one, other] = keys(message, &saved);
        game_loop.asked.effects.push(Effect::with_identity(*message, [C::SORT, one, other]));
    }
    announced.0 = queue.write_batch(messages).len();
}

fn keep<C: Collision>(
    (mut queue, mut announced): (ResMut<Messages<C>>, ResMut<Announced<C>>),
    mut waiting: ResMut<Waiting<C>>,
    saved: Query<&Saved>,
) {
    let mut all = queue.drain();
    waiting.announced = all.by_ref().take(std::mem::take(&mut announced.0)).collect();
    waiting.late = all.collect();
    waiting.late.sort_by_cached_key(|message| keys(message, &saved));
}

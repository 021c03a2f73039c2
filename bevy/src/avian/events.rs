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
                entities
                    .chain(&mut self.body1)
                    .chain(&mut self.body2)
                    .for_each(|it| *it = mapper.get_mapped(*it));
            }
        }
    };
}

collision!(CollisionStart, 0);
collision!(CollisionEnd, 1);

/// The messages of the last step.
#[derive(Resource, Clone, Serialize, Deserialize)]
#[component(map_entities)]
#[serde(transparent, bound = "")]
struct Waiting<C: Collision>(Vec<C>);

impl<C: Collision> MapEntities for Waiting<C> {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        self.0.iter_mut().for_each(|message| message.map(mapper));
    }
}

/// How many at the front of the queue have been emitted.
#[derive(Resource)]
struct Emitted<C: Collision>(usize, std::marker::PhantomData<C>);

pub(super) fn plugin(app: &mut App) {
    add::<CollisionStart>(app);
    add::<CollisionEnd>(app);
}

fn add<C: Collision>(app: &mut App) {
    separate_queue::<C>(app);
    let sort = sort::<C>.after(PhysicsStepSystems::NarrowPhase).before(PhysicsStepSystems::Solver);
    app.insert_resource(Waiting::<C>(Vec::new()))
        .insert_resource(Emitted::<C>(0, default()))
        .save_resource_as::<Waiting<C>>(&name::<C>())
        .add_systems(FixedPostUpdate, drop_waiting::<C>.in_set(PhysicsSystems::First))
        .add_systems(PhysicsSchedule, sort.ambiguous_with_all())
        .hook(Phase::BeforeStep, |world| {
            let waiting = world.resource::<Waiting<C>>().0.clone();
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
    if !waiting.0.is_empty() {
        let newer: Vec<_> = queue.drain().skip(waiting.0.drain(..).len()).collect();
        queue.write_batch(newer);
    }
}

/// Sorts some messages, and emits them for the frame.
fn emit<C: Collision>(messages: &mut [C], saved: &Query<&Saved>, game_loop: &mut GameLoop) {
    let keys = |message: &C| message.colliders().map(|collider| key_of(saved.get(collider).ok()));
    messages.sort_by_cached_key(keys);
    for message in messages {
        let [one, other] = keys(message);
        game_loop.asked.effects.push(Effect::with_identity(*message, [C::SORT, one, other]));
    }
}

/// It runs before avian triggers its observers with them.
fn sort<C: Collision>(
    (mut queue, mut emitted): (ResMut<Messages<C>>, ResMut<Emitted<C>>),
    saved: Query<&Saved>,
    mut game_loop: ResMut<GameLoop>,
) {
    let mut messages: Vec<_> = queue.drain().collect();
    emit(&mut messages, &saved, &mut game_loop);
    emitted.0 = queue.write_batch(messages).len();
}

fn keep<C: Collision>(
    (mut queue, mut emitted): (ResMut<Messages<C>>, ResMut<Emitted<C>>),
    mut waiting: ResMut<Waiting<C>>,
    saved: Query<&Saved>,
    mut game_loop: ResMut<GameLoop>,
) {
    waiting.0 = queue.drain().collect();
    // A despawn after the physics has ended further collisions.
    let later = waiting.0.get_mut(std::mem::take(&mut emitted.0)..).unwrap_or_default();
    emit(later, &saved, &mut game_loop);
}

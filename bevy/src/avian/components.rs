//! Those of avian's components and resources that are state.

use std::marker::PhantomData;
use std::time::Duration;

use bevy::ecs::entity::{EntityHashSet, EntityMapper, MapEntities};
use bevy::prelude::*;

use super::avian::collision::collider::EnlargedAabb;
use super::avian::dynamics::integrator::VelocityIntegrationData;
use super::avian::dynamics::rigid_body::forces::AccumulatedLocalAcceleration;
use super::avian::math::Vector;
use super::avian::physics_transform::ApplyPosToTransform;
use super::avian::prelude::*;
use super::shapes::StoredCollider;
use crate::state::{Codec, Register};
use crate::{SaveApp, Storable};

/// A game may have a `Position` of its own.
pub(super) fn name<T>() -> String {
    format!("avian_{}", ShortName::of::<T>())
}

pub(super) fn save<C: Component + Storable>(app: &mut App) {
    app.save_component_as::<C>(&name::<C>());
}

pub(super) fn save_with<K: Codec>(app: &mut App) {
    app.component_with::<K>(&name::<K::Live>());
}

macro_rules! each {
    ($save:ident, $app:ident: $($type:ty),+ $(,)?) => {
        $($save::<$type>($app);)+
    };
}

pub(super) fn plugin(app: &mut App) {
    each!(save, app:
        RigidBody, RigidBodyDisabled, Position, Rotation, LinearVelocity, AngularVelocity, MaxLinearSpeed,
        MaxAngularSpeed, GravityScale, LinearDamping, AngularDamping, Dominance, LockedAxes, Friction, Restitution,
        SleepingDisabled, SleepThreshold, SleepTimer,
    );
    each!(save, app:
        Mass, AngularInertia, CenterOfMass, NoAutoMass, NoAutoAngularInertia, NoAutoCenterOfMass, ComputedMass,
        ComputedAngularInertia, ComputedCenterOfMass,
    );
    each!(save, app:
        ConstantForce, ConstantTorque, ConstantLocalForce, ConstantLinearAcceleration, ConstantAngularAcceleration,
        ConstantLocalLinearAcceleration, AccumulatedLocalAcceleration,
    );
    each!(save, app:
        ColliderDisabled, ColliderDensity, ColliderMassProperties, ColliderTransform, ColliderAabb,
        EnlargedAabb, Sensor, CollisionLayers, CollisionMargin, CollisionEventsEnabled, ActiveCollisionHooks,
        JointDisabled, JointDamping, JointForces,
    );
    each!(save_with, app:
        Marker<CustomVelocityIntegration>, Marker<CustomPositionIntegration>, Marker<ApplyPosToTransform>,
        Shaped, Owner, NoCollision, Margin, Sweep, Increments, Touching, Rays, Shapes, WithEntities<RayHits>, WithEntities<ShapeHits>,
    );
    let before_physics = update_masses.after(PhysicsSystems::Prepare).before(PhysicsSystems::StepSimulation);
    app.add_systems(FixedPostUpdate, before_physics)
        .save_component::<Transform>()
        .entities_with::<RigidBody>()
        .entities_with::<Collider>()
        .entities_with::<RayCaster>()
        .entities_with::<ShapeCaster>()
        .resource_with::<Pull>(&name::<Gravity>())
        .resource_with::<Clock>(&name::<Time<Physics>>())
        .save_resource_as::<SubstepCount>(&name::<SubstepCount>());
}

/// `codec!(Name: Live as Stored, |live, mapper| stored, |stored, mapper| live)`
macro_rules! codec {
    ($name:ident: $live:ty as $stored:ty, |$l:pat_param, $lm:pat_param| $store:expr, |$s:pat_param, $sm:pat_param| $load:expr) => {
        struct $name;

        impl Codec for $name {
            type Live = $live;
            type Stored = $stored;

            fn store($l: &$live, $lm: &mut impl EntityMapper) -> $stored {
                $store
            }

            fn load($s: &$stored, $sm: &mut impl EntityMapper) -> $live {
                $load
            }
        }
    };
}

codec!(Shaped: Collider as StoredCollider, |collider, _| StoredCollider(collider.clone()), |stored, _| stored.0.clone());
codec!(NoCollision: JointCollisionDisabled as (), |_, _| (), |_, _| JointCollisionDisabled);
codec!(Margin: SpeculativeMargin as f32, |margin, _| margin.0, |margin, _| SpeculativeMargin(*margin));
codec!(Pull: Gravity as Vector, |gravity, _| gravity.0, |gravity, _| Gravity(*gravity));
codec!(
    Sweep: SweptCcd as (bool, bool, f32, f32),
    |it, _| (it.mode == SweepMode::Linear, it.include_dynamic, it.linear_threshold, it.angular_threshold),
    |&(is_linear, include_dynamic, linear_threshold, angular_threshold), _| {
        let mode = if is_linear { SweepMode::Linear } else { SweepMode::NonLinear };
        SweptCcd { mode, include_dynamic, linear_threshold, angular_threshold }
    }
);
codec!(
    Increments: VelocityIntegrationData as (Vector, AngularVelocity, f32, f32),
    |it, _| (it.linear_increment, AngularVelocity(it.angular_increment), it.linear_damping_rhs, it.angular_damping_rhs),
    |&(linear_increment, AngularVelocity(angular_increment), linear_damping_rhs, angular_damping_rhs), _| {
        VelocityIntegrationData { linear_increment, angular_increment, linear_damping_rhs, angular_damping_rhs }
    }
);
codec!(
    Touching: CollidingEntities as Vec<Entity>,
    |touching, mapper| sorted(&touching.0, mapper),
    |list, mapper| CollidingEntities(set(list, mapper))
);
codec!(
    Clock: Time<Physics> as (Duration, Duration, bool, f64),
    |time, _| (time.elapsed(), time.delta(), time.is_paused(), time.relative_speed_f64()),
    |&(elapsed, delta, is_paused, speed), _| {
        // avian panics at what only a damaged file holds.
        let speed = if (0.0..1e6).contains(&speed) { speed } else { 1.0 };
        let mut time = Time::<Physics>::default().with_relative_speed_f64(speed);
        let elapsed = elapsed.min(Duration::from_secs(1 << 62));
        time.advance_by(elapsed.saturating_sub(delta));
        time.advance_by(delta.min(elapsed));
        if is_paused {
            time.pause();
        }
        time
    }
);

macro_rules! caster {
    ($name:ident: $live:ty) => {
        codec!(
            $name: $live as ($live, Vec<Entity>),
            |caster, mapper| {
                let mut caster = caster.clone();
                let excluded = sorted(&std::mem::take(&mut caster.query_filter.excluded_entities), mapper);
                (caster, excluded)
            },
            |(caster, excluded), mapper| {
                let mut caster = caster.clone();
                caster.query_filter.excluded_entities = set(excluded, mapper);
                caster
            }
        );
    };
}

caster!(Rays: RayCaster);
caster!(Shapes: ShapeCaster);

/// Those that are gone become one, as they do in a restored set.
fn sorted(entities: &EntityHashSet, mapper: &mut impl EntityMapper) -> Vec<Entity> {
    let mut list: Vec<_> = entities.iter().map(|&entity| mapper.get_mapped(entity)).collect();
    list.sort();
    list.dedup();
    list
}

fn set(list: &[Entity], mapper: &mut impl EntityMapper) -> EntityHashSet {
    list.iter().map(|&entity| mapper.get_mapped(entity)).collect()
}

struct Owner;

impl Codec for Owner {
    type Live = ColliderOf;
    type Stored = Entity;

    const NEEDS_OTHERS: bool = true;

    fn store(owner: &ColliderOf, mapper: &mut impl EntityMapper) -> Entity {
        mapper.get_mapped(owner.body)
    }

    fn load(body: &Entity, mapper: &mut impl EntityMapper) -> ColliderOf {
        ColliderOf { body: mapper.get_mapped(*body) }
    }
}

/// A restore makes avian compute each mass again, while in play it misses some changes, such as a part that is taken off.
fn update_masses(bodies: Query<Entity, With<ComputedMass>>, mut masses: MassPropertyHelper) {
    for body in &bodies {
        masses.update_mass_properties(body);
    }
}

/// One that lacks `Clone`.
struct Marker<C>(PhantomData<C>);

impl<C: Component + Default> Codec for Marker<C> {
    type Live = C;
    type Stored = ();

    fn store(_: &C, _: &mut impl EntityMapper) {}

    fn load((): &(), _: &mut impl EntityMapper) -> C {
        C::default()
    }
}

/// One that has `MapEntities`, but does not tell `Component` so.
pub(super) struct WithEntities<C>(PhantomData<C>);

impl<C: Component + Storable + MapEntities> Codec for WithEntities<C> {
    type Live = C;
    type Stored = C;

    const NEEDS_OTHERS: bool = true;

    fn store(live: &C, mapper: &mut impl EntityMapper) -> C {
        let mut copy = live.clone();
        MapEntities::map_entities(&mut copy, mapper);
        copy
    }

    fn load(stored: &C, mapper: &mut impl EntityMapper) -> C {
        Self::store(stored, mapper)
    }
}

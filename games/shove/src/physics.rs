//! rapier's world, as a part of ours.

use rapier2d::pipeline::PhysicsWorld;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Physics(pub PhysicsWorld);

impl Clone for Physics {
    fn clone(&self) -> Self {
        Self(PhysicsWorld {
            gravity: self.0.gravity,
            integration_parameters: self.0.integration_parameters,
            islands: self.0.islands.clone(),
            broad_phase: self.0.broad_phase.clone(),
            narrow_phase: self.0.narrow_phase.clone(),
            bodies: self.0.bodies.clone(),
            colliders: self.0.colliders.clone(),
            impulse_joints: self.0.impulse_joints.clone(),
            multibody_joints: self.0.multibody_joints.clone(),
            soft_bodies: self.0.soft_bodies.clone(),
            // The pipelines hold only scratch space, and a save leaves them out too.
            ..PhysicsWorld::default()
        })
    }
}

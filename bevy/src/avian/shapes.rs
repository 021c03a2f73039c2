//! A collider as a file holds it. parry cannot store the shapes that avian adds, and a stretched circle is one of them.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::OwnShape;
use super::avian::math::Vector;
use super::avian::parry::shape::SharedShape;
use super::avian::prelude::Collider;

/// How finely avian cuts up a round shape that it cannot scale exactly.
const SUBDIVISIONS: u32 = 10;

#[derive(Clone)]
pub(super) struct StoredCollider(pub(super) Collider);

#[derive(Serialize, Deserialize)]
struct Layout {
    shape: Shape,
    scale: Vector,
}

#[derive(Serialize, Deserialize)]
enum Shape {
    Parry(SharedShape),
    Avian(OwnShape),
}

impl Serialize for StoredCollider {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let shape = OwnShape::of(&self.0).map_or_else(|| Shape::Parry(self.0.shape().clone()), Shape::Avian);
        Layout { shape, scale: self.0.scale() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for StoredCollider {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Layout { shape, scale } = Layout::deserialize(deserializer)?;
        let mut collider = match shape {
            Shape::Parry(shape) => shape.into(),
            Shape::Avian(shape) => shape.collider(),
        };
        collider.set_scale(scale, SUBDIVISIONS);
        Ok(Self(collider))
    }
}

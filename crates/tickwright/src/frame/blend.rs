//! Values between two values.

use std::f32::consts::TAU;

/// A value that can be drawn between two steps. With the feature `glam`, glam's `f32` vectors and `Quat` are such
/// values. Implement it for any other vector type.
///
/// ```
/// use tickwright::Blend;
///
/// assert_eq!([0.0, 10.0].blend([4.0, 20.0], 0.25), [1.0_f32, 12.5]);
/// ```
pub trait Blend {
    /// `self` at an `alpha` of 0, and `next` at 1. While a correction glides online, `alpha` goes down to -1.
    fn blend(self, next: Self, alpha: f32) -> Self;
}

macro_rules! blend_float {
    ($($float:ty),+) => {$(
        impl Blend for $float {
            fn blend(self, next: Self, alpha: f32) -> Self {
                // This form keeps a value at rest exactly still, and the branch makes it arrive exactly.
                if alpha >= 1.0 { next } else { self + (next - self) * Self::from(alpha) }
            }
        }
    )+};
}

blend_float!(f32, f64);

impl<T: Blend + Copy, const N: usize> Blend for [T; N] {
    fn blend(self, next: Self, alpha: f32) -> Self {
        std::array::from_fn(|axis| self[axis].blend(next[axis], alpha))
    }
}

#[cfg(feature = "glam")]
mod glam_types {
    use glam::{Quat, Vec2, Vec3, Vec3A, Vec4};

    use super::Blend;

    macro_rules! blend_vector {
        ($($vector:ty),+) => {$(
            impl Blend for $vector {
                fn blend(self, next: Self, alpha: f32) -> Self {
                    Self::from_array(self.to_array().blend(next.to_array(), alpha))
                }
            }
        )+};
    }

    blend_vector!(Vec2, Vec3, Vec3A, Vec4);

    /// It turns the shorter way round.
    impl Blend for Quat {
        fn blend(self, next: Self, alpha: f32) -> Self {
            if alpha >= 1.0 || self == next { next } else { self.normalize().slerp(next.normalize(), alpha) }
        }
    }
}

pub(super) fn blend_angle(previous: f32, next: f32, alpha: f32) -> f32 {
    next - libm::remainderf(next - previous, TAU) * (1.0 - alpha)
}

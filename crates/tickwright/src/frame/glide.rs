//! Hides a correction of the world: the picture keeps its error, and loses that over a few frames.

use std::time::Duration;

/// With more under way, the oldest ends. By then little is left of it.
pub(super) const MAX_GLIDES: usize = 4;

/// A thing as it was wrongly and then rightly taken to be, and how much of that is left in the picture.
pub(super) type Error<T> = (T, T, f32);
pub(super) type Errors<T> = [Option<Error<T>>; MAX_GLIDES];

pub(super) struct Glide<W> {
    pub(super) wrong: W,
    pub(super) right: W,
    /// How much of their difference was in the picture.
    pub(super) share: f32,
    pub(super) span: Duration,
    pub(super) left: Duration,
}

impl<W> Glide<W> {
    pub(super) fn error(&self) -> Option<(&W, &W, f32)> {
        let weight = || self.left.div_duration_f32(self.span);
        (!self.left.is_zero()).then(|| (&self.wrong, &self.right, self.share * weight() * weight()))
    }
}

/// `value + weight × (wrong − right)`, for a type that can only be blended.
pub(super) fn add_error<V>(
    value: V,
    (wrong, right, weight): (V, V, f32),
    blend: impl Fn(V, V, f32) -> V,
) -> V {
    blend(blend(value, wrong, weight / (1.0 + weight)), right, -weight)
}

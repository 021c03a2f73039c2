//! What a tank shoots with.

#[derive(Clone, Copy)]
pub(crate) struct Gun {
    /// Of its shots, in pixels a second.
    pub(crate) speed: f32,
    pub(super) reload_seconds: f32,
    /// A heavy shot breaks brick at once; a light one cracks it first.
    pub(super) heavy: bool,
}

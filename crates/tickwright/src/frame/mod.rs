//! What draw gets: two worlds that it cannot change, and how far between them the picture stands.

mod blend;
mod glide;
mod keyed;
mod pairs;
mod presenter;

use std::fmt;
use std::hash::Hash;

pub use blend::Blend;
pub use keyed::Keyed;
pub use pairs::Pair;
pub use presenter::Presenter;

use crate::Game;
use glide::Glide;
use pairs::{IndexPool, Pairs};

/// One frame to draw. Blend while drawing: no blended world is ever built.
///
/// ```
/// # use tickwright::{Frame, Game, Step};
/// #[derive(Clone)]
/// struct Ship { id: u32, warps: u32, position: [f32; 2], heading: f32 }
/// # struct Fleet;
/// # impl Game for Fleet {
/// #     type World = Vec<Ship>; type Input = (); type Effect = ();
/// #     fn update(&self, _: &mut Vec<Ship>, _: &mut Step<Self>) {}
/// # }
/// # fn draw_ship(_: [f32; 2], _: f32) {}
///
/// fn draw(frame: &Frame<Fleet>) {
///     // A ship that has just warped has a new key, so it is not drawn on the way.
///     for ship in frame.pairs(|ships| ships, |ship| (ship.id, ship.warps)) {
///         draw_ship(ship.blend(|ship| ship.position), ship.blend_angle(|ship| ship.heading));
///     }
/// }
/// ```
pub struct Frame<'a, G: Game> {
    previous: &'a G::World,
    current: &'a G::World,
    /// With run-ahead: the world that blends go towards from the current one, and how far.
    next: Option<(&'a G::World, f32)>,
    alpha: f32,
    glides: &'a [Glide<G::World>],
    taken_back: &'a [G::Effect],
    effects: &'a [G::Effect],
    jumped: bool,
    indexes: Option<&'a IndexPool>,
}

impl<'a, G: Game> Frame<'a, G> {
    /// The same frame, as the first after a jump.
    #[cfg(feature = "serde")]
    pub(crate) fn after_jump(self) -> Self {
        Self { jumped: true, ..self }
    }

    /// The same frame, with blends that go from the current world to the `next`.
    pub(crate) fn towards(self, next: &'a G::World, alpha: f32) -> Self {
        Self { next: Some((next, alpha)), ..self }
    }

    /// A frame that shows one world as it is, for a picture of a save or in a test.
    pub fn still(world: &'a G::World) -> Self {
        Self {
            previous: world,
            current: world,
            next: None,
            alpha: 1.0,
            glides: &[],
            taken_back: &[],
            effects: &[],
            jumped: false,
            indexes: None,
        }
    }

    /// The world before the latest step.
    pub fn previous(&self) -> &'a G::World {
        self.previous
    }

    /// The world after the latest step.
    pub fn current(&self) -> &'a G::World {
        self.current
    }

    /// How far the picture stands from the previous world (0) to the current one (1). With
    /// [run-ahead](crate::Runner::set_run_ahead), what the frame itself blends stands a step further.
    pub fn alpha(&self) -> f32 {
        self.alpha
    }

    /// What the steps of this frame emitted, in order.
    pub fn effects(&self) -> &'a [G::Effect] {
        self.effects
    }

    /// Online, the effects of earlier frames that rested on a wrong guess, now that it is certain. Stop their sounds.
    pub fn taken_back(&self) -> &'a [G::Effect] {
        self.taken_back
    }

    /// Whether a load, seek or rewind came before this frame. The view should clear its particles.
    pub fn jumped(&self) -> bool {
        self.jumped
    }

    /// A value of the world, blended.
    pub fn blend<V: Blend>(&self, value: impl Fn(&G::World) -> V) -> V {
        self.worlds().blend(value)
    }

    /// A value of a type that has its own way to be blended, as in `blend_with(|world| world.ball, Vec2::lerp)`.
    pub fn blend_with<V>(&self, value: impl Fn(&G::World) -> V, blend: impl Fn(V, V, f32) -> V) -> V {
        self.worlds().blend_with(value, blend)
    }

    /// An angle of the world in radians, blended the short way round.
    pub fn blend_angle(&self, angle: impl Fn(&G::World) -> f32) -> f32 {
        self.worlds().blend_angle(angle)
    }

    /// Each entity of the current world's `list`, paired with the previous world's entity of the same `key`.
    /// One that has no match, such as a new one, is paired with itself and so is drawn where it is.
    ///
    /// Keys must be unique in the list. It takes linear time, whatever their order.
    pub fn pairs<T: 'a, K: Eq + Hash>(
        &self,
        list: impl Fn(&'a G::World) -> &'a [T],
        key: impl Fn(&T) -> K,
    ) -> impl Iterator<Item = Pair<'a, T>> {
        let errors = self.errors().map(|(wrong, right, weight)| (list(wrong), list(right), weight));
        let next = self.next.map(|(next, _)| list(next));
        Pairs::new(
            [list(self.previous), list(self.current)],
            next,
            errors,
            key,
            self.blend_alpha(),
            self.indexes,
        )
    }

    /// Like [`pairs`](Self::pairs) for anything that gives keys and entities, by reference or by value: a map, a
    /// slot map, an ECS query. It takes linear time, and allocates.
    ///
    /// ```
    /// # use std::collections::BTreeMap;
    /// # use tickwright::{Frame, Game, Step};
    /// # struct Fleet;
    /// # impl Game for Fleet {
    /// #     type World = BTreeMap<String, [f32; 2]>; type Input = (); type Effect = ();
    /// #     fn update(&self, _: &mut Self::World, _: &mut Step<Self>) {}
    /// # }
    /// # fn draw_ship(_: &str, _: [f32; 2]) {}
    /// fn draw(frame: &Frame<Fleet>) {
    ///     for (name, ship) in frame.keyed(|ships| ships).pairs() {
    ///         draw_ship(name, ship.blend(|position| **position));
    ///     }
    /// }
    /// ```
    pub fn keyed<K: Eq + Hash, T, I: IntoIterator<Item = (K, T)>>(
        &self,
        entities: impl Fn(&'a G::World) -> I,
    ) -> Keyed<K, T> {
        let errors = self.errors().map(|(wrong, right, weight)| (entities(wrong), entities(right), weight));
        let next = self.next.map(|(next, _)| entities(next));
        Keyed::new(entities(self.previous), entities(self.current), next, errors, self.blend_alpha())
    }

    fn blend_alpha(&self) -> f32 {
        self.next.map_or(self.alpha, |(_, alpha)| alpha)
    }

    pub(crate) fn errors(&self) -> impl Iterator<Item = (&'a G::World, &'a G::World, f32)> + use<'a, G> {
        self.glides.iter().filter_map(Glide::error)
    }

    fn worlds(&self) -> Pair<'a, G::World> {
        Pair::new(
            self.previous,
            self.current,
            self.next.map(|(next, _)| next),
            self.blend_alpha(),
            self.errors(),
        )
    }
}

impl<G: Game> Clone for Frame<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Game> Copy for Frame<'_, G> {}

impl<G: Game> fmt::Debug for Frame<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame")
            .field("alpha", &self.alpha())
            .field("jumped", &self.jumped)
            .finish_non_exhaustive()
    }
}

//! The way between a component and what is stored of it.

use std::marker::PhantomData;

use bevy::ecs::entity::EntityMapper;
use bevy::prelude::*;

use super::Storable;

/// For a type of another crate's that lacks `Clone` or serde, or does not mark its entities.
pub(crate) trait Codec: Send + Sync + 'static {
    type Live: Component;
    type Stored: Storable + Send + Sync + 'static;

    /// Its hooks or observers need the entities that it refers to, so it is inserted once all have been spawned.
    const NEEDS_OTHERS: bool = false;

    fn store(live: &Self::Live, mapper: &mut impl EntityMapper) -> Self::Stored;
    fn load(stored: &Self::Stored, mapper: &mut impl EntityMapper) -> Self::Live;
}

/// Stores a type as it is.
pub(super) struct Plain<C>(PhantomData<C>);

impl<C: Component + Storable> Codec for Plain<C> {
    type Live = C;
    type Stored = C;

    #[inline]
    fn store(live: &C, mapper: &mut impl EntityMapper) -> C {
        let mut copy = live.clone();
        C::map_entities(&mut copy, mapper);
        copy
    }

    #[inline]
    fn load(stored: &C, mapper: &mut impl EntityMapper) -> C {
        Self::store(stored, mapper)
    }
}

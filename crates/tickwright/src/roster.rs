//! Who is present, and what each has brought.

use std::sync::Arc;

use crate::MAX_PLAYERS;

/// A player's data, or `None` for one who is away.
pub(crate) type Place = Option<Box<[u8]>>;

/// It is `None` while all are present with no data, which costs a snapshot nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Roster(Option<Arc<[Place; MAX_PLAYERS]>>);

impl Roster {
    pub(crate) fn place(&self, player: usize) -> Option<&[u8]> {
        self.0.as_ref().map_or(Some(&[]), |places| places.get(player)?.as_deref())
    }

    #[cfg(feature = "serde")]
    pub(crate) fn is_plain(&self) -> bool {
        self.0.is_none()
    }

    pub(crate) fn set(&mut self, player: usize, place: Option<&[u8]>) {
        let places: [Place; MAX_PLAYERS] = std::array::from_fn(|other| {
            if other == player { place } else { self.place(other) }.map(Box::from)
        });
        self.0 = places.iter().any(|place| place.as_deref() != Some(&[])).then(|| Arc::new(places));
    }
}

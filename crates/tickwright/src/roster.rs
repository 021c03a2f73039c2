//! Who is present, and what each has brought.

use std::sync::Arc;

/// A player's data, or `None` for one who is away.
pub(crate) type Place = Option<Box<[u8]>>;

/// It ends with the last player who is away or has data. With none such it is `None`, which costs a snapshot nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Roster(Option<Arc<Vec<Place>>>);

impl Roster {
    pub(crate) fn place(&self, player: usize) -> Option<&[u8]> {
        self.0.as_ref().and_then(|places| places.get(player)).map_or(Some(&[]), Option::as_deref)
    }

    #[cfg(feature = "serde")]
    pub(crate) fn is_plain(&self) -> bool {
        self.0.is_none()
    }

    pub(crate) fn set(&mut self, player: usize, place: Option<&[u8]>) {
        let mut places = self.0.take().map(Arc::unwrap_or_clone).unwrap_or_default();
        places.resize(places.len().max(player + 1), Some(Box::default()));
        places[player] = place.map(Box::from);
        while places.pop_if(|place| place.as_deref() == Some(&[])).is_some() {}
        self.0 = (!places.is_empty()).then(|| Arc::new(places));
    }
}

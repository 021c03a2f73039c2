//! The world as data: its checksum, its stored form, and where two of them differ.

mod checksum;
mod determinism;
mod difference;
mod moment;
mod stored;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use checksum::Checksum;
pub use determinism::check_determinism;
pub use difference::Difference;
pub use stored::Stored;

pub(crate) use moment::Moment;
pub(crate) use stored::{decode, encode_into};

use crate::Game;

/// Every [`Game`] whose world and input are serde types. Those can be saved, recorded and rewound.
pub trait Storable: Game<World: Serialize + DeserializeOwned, Input: Serialize + DeserializeOwned> {}

impl<G: Game<World: Serialize + DeserializeOwned, Input: Serialize + DeserializeOwned>> Storable for G {}

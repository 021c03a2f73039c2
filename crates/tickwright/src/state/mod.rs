//! Any serde value as data: its checksum, its stored form, its size, and where two of them differ.

mod cbor;
mod checksum;
mod decode;
mod difference;
mod dropped;
#[cfg(feature = "debugger")]
pub(crate) mod edit;
mod fault;
#[cfg(feature = "debugger")]
pub(crate) mod field;
#[cfg(any(feature = "debugger", feature = "explorer"))]
pub(crate) mod fields;
#[cfg(feature = "debugger")]
mod fill;
mod fingerprint;
mod gauge;
mod hashed;
mod layout;
mod omit;
mod round_trip;
mod slots;
mod stored;
mod transcode;
mod unchecked;
mod value;
mod walk;

pub use checksum::Checksum;
#[cfg(feature = "internals")]
pub(crate) use checksum::UNCOUNTED;
pub use difference::Difference;
#[cfg(feature = "internals")]
pub use slots::may_have_free_list;
pub use stored::Stored;

pub(crate) use cbor::{encode_number, is_well_formed};
pub(crate) use fingerprint::{differ_only_in_order, trace};
pub(crate) use gauge::Gauge;
pub(crate) use round_trip::round_trip;
pub(crate) use slots::chose_other_slots;
pub(crate) use stored::decode;
pub(crate) use unchecked::Unchecked;

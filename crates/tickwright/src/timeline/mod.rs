//! The past as inputs and a few whole worlds. Any moment is reached by stepping on from the world before it.

mod column;
mod history;
mod journal;
mod keyframes;
mod playback;
mod recording;
mod row;
mod seek;
mod tape;

pub use playback::Playback;
pub use recording::Recording;

pub(crate) use journal::Journal;
pub(crate) use row::{COLUMNS, LENGTHS, Row, columns_in_use};
pub(crate) use tape::{Interval, Tape};

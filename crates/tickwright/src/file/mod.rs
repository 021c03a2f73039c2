//! Saves and replays. Both are one kind of container, which `docs/reference/formats.md` specifies.
//!
//! Write them with [`Sim::save`](crate::Sim::save) and [`Sim::record`](crate::Sim::record), and read either
//! as a [`GameFile`].

mod chunk;
mod column;
mod compare;
#[cfg(all(feature = "fs", not(target_family = "wasm")))]
pub(crate) mod disk;
mod game_file;
mod header;
pub(crate) mod join;
mod memory;
mod old_joins;
mod output;
mod reader;
mod recording;
mod replay_writer;
mod report;
#[cfg(feature = "internals")]
mod report_writer;
mod runs;
mod save;
mod snapshot_chunk;
mod stored_snapshot;
mod stream;
mod tape;
mod wire;

pub use chunk::whole_copy;
pub use compare::FileDifference;
#[cfg(all(feature = "fs", not(target_family = "wasm")))]
pub use disk::{write_atomically, write_atomically_with};
pub use game_file::GameFile;
pub use header::FileKind;
pub use join::join_replays;
pub use memory::MemoryFile;
pub use output::ReplayOutput;
pub use recording::Recording;
pub use report::{Report, ReportCause};
pub use save::UncheckedSave;

pub(crate) use old_joins::TableChoice;
pub(crate) use replay_writer::ReplayWriter;
pub(crate) use save::{write_save, write_stored_save};
pub(crate) use stored_snapshot::StoredSnapshot;
pub(crate) use stream::{Interval, Part, ReplayStream};
pub(crate) use tape::{Change, Cut};
#[cfg(feature = "internals")]
pub(crate) use {header::Header, report_writer::ReportWriter};

/// The largest file that is read or written, in bytes.
const MAX_FILE_BYTES: usize = 128 << 20;
const MAX_SNAPSHOT_BYTES: usize = 32 << 20;
const MAX_INPUT_BYTES: usize = 64 << 10;
const MAX_INTERVAL_STEPS: u32 = 1024;
/// Nineteen days at 60 Hz.
const MAX_STEPS: u32 = 100_000_000;

//! A row for each frame, for `tickwright frames`.

use std::fmt;
use std::io::{self, BufWriter, Write};

use bevy::prelude::*;
use tickwright::pacing::{FrameLog, FrameTiming};

/// While this resource exists, each frame is written as a row of CSV that `tickwright frames` reads. Its update time
/// is that of the steps, and the rest of the frame counts as waiting.
#[derive(Resource)]
pub struct LogFrames(FrameLog<BufWriter<Box<dyn Write + Send + Sync>>>);

impl LogFrames {
    /// Starts a log, as in `LogFrames::new(File::create("frames.csv")?)`.
    pub fn new(out: impl Write + Send + Sync + 'static) -> io::Result<Self> {
        FrameLog::new(BufWriter::new(Box::new(out) as _)).map(Self)
    }
}

pub(crate) fn record(world: &mut World, frame: FrameTiming) {
    // Bevy's first frame has no length.
    if !frame.elapsed().is_zero()
        && let Some(Err(error)) = world.get_resource_mut::<LogFrames>().map(|mut log| log.0.record(frame))
    {
        error!("the frame log has stopped: {error}");
        world.remove_resource::<LogFrames>();
    }
}

impl fmt::Debug for LogFrames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LogFrames").finish_non_exhaustive()
    }
}

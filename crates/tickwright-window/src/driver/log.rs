//! The frame log's file. A failure to write does not stop the game: it is reported when the window closes.

use std::io::{self, BufWriter};
use std::{fs::File, path::PathBuf};

use tickwright::pacing::{FrameLog, FrameTiming};

use crate::Error;

/// About a second's rows, which is the most that a crash can lose.
const BUFFER_BYTES: usize = 4096;

pub(super) struct Log {
    path: PathBuf,
    rows: io::Result<FrameLog<BufWriter<File>>>,
}

impl Log {
    pub(super) fn create(path: PathBuf) -> Result<Self, Error> {
        match File::create(&path).and_then(|file| FrameLog::new(BufWriter::with_capacity(BUFFER_BYTES, file)))
        {
            Ok(rows) => Ok(Self { path, rows: Ok(rows) }),
            Err(cause) => Err(Error::file("create the frame log", path.display(), cause)),
        }
    }

    pub(super) fn record(&mut self, frame: FrameTiming) {
        if let Ok(Err(cause)) = self.rows.as_mut().map(|rows| rows.record(frame)) {
            self.rows = Err(cause);
        }
    }

    pub(super) fn finish(self) -> Result<(), Error> {
        let finished = self.rows.and_then(FrameLog::finish);
        finished.map(drop).map_err(|cause| Error::file("write the frame log", self.path.display(), cause))
    }
}

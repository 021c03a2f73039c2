//! What a MangoHud log does not say outright: the unit of `frametime`, and whether every frame has a row.

use anyhow::{Result, bail};
use csv::ByteRecord;

use super::column::Column;
use super::header::Header;

/// `fps` × `frametime` is about 1,000 for milliseconds and 1,000,000 for microseconds.
const MICROSECONDS_ABOVE: f64 = 30_000.0;
/// In a log of every frame, `elapsed` grows by the frame times, give or take this factor.
const SAMPLED_BEYOND: f64 = 1.15;

pub(super) struct MangoHud {
    fps: Option<Column>,
    elapsed: Option<Column>,
    millisecond_rows: usize,
    microsecond_rows: usize,
    last_elapsed_ms: Option<f64>,
    /// The rises of `elapsed`, and the frame times of the same rows.
    rises: usize,
    risen_ms: f64,
    frame_times: f64,
}

impl MangoHud {
    pub(super) fn new(header: &Header) -> Self {
        Self {
            fps: header.column("fps"),
            elapsed: header.column("elapsed"),
            millisecond_rows: 0,
            microsecond_rows: 0,
            last_elapsed_ms: None,
            rises: 0,
            risen_ms: 0.0,
            frame_times: 0.0,
        }
    }

    /// Both columns are only evidence, so a bad cell in them is passed over.
    pub(super) fn take(&mut self, row: &ByteRecord, frame_time: f64) {
        match read(self.fps.as_mut(), row).map(|fps| fps * frame_time) {
            Some(MICROSECONDS_ABOVE..) => self.microsecond_rows += 1,
            Some(1.0..) => self.millisecond_rows += 1,
            _ => {}
        }
        let now = read(self.elapsed.as_mut(), row).map(|nanos| nanos / 1e6);
        if let Some((now, before)) = now.zip(self.last_elapsed_ms).filter(|(now, before)| now >= before) {
            self.rises += 1;
            self.risen_ms += now - before;
            self.frame_times += frame_time;
        }
        self.last_elapsed_ms = now;
    }

    pub(super) fn goes_back(&self, row: &ByteRecord) -> bool {
        read(self.elapsed.clone().as_mut(), row).is_some_and(|nanos| Some(nanos / 1e6) < self.last_elapsed_ms)
    }

    /// Puts the frames in milliseconds, and returns the time between rows if they are samples.
    pub(super) fn finish(mut self, ms: &mut [f64], warnings: &mut Vec<String>) -> Result<Option<f64>> {
        if self.microsecond_rows > self.millisecond_rows {
            for frame in ms.iter_mut() {
                *frame /= 1000.0;
            }
            self.frame_times /= 1000.0;
        } else if self.millisecond_rows == 0 && ms.iter().sum::<f64>() > 1000.0 * ms.len() as f64 {
            bail!("frametime may be in microseconds, and only the column fps can tell; keep that column");
        }
        if self.rises == 0 && ms.len() > 1 {
            warnings.push("without the column elapsed, a sampled log cannot be told from a full one".into());
        } else if self.risen_ms > self.frame_times * SAMPLED_BEYOND {
            let every = self.risen_ms / self.rises as f64;
            warnings.push(format!(
                "the log is sampled every {every:.0} ms, so lows and hitches are not per-frame figures; \
                 capture with log_interval=0"
            ));
            return Ok(Some(every));
        }
        Ok(None)
    }
}

fn read(column: Option<&mut Column>, row: &ByteRecord) -> Option<f64> {
    column?.read(row).ok()
}

//! Frames written as CSV, a row each, for `tickwright frames` or a spreadsheet.

use std::fmt;
use std::io::{self, Write};
use std::time::Duration;

use super::FrameTiming;

/// Writes a CSV row for each frame. Give it a [`BufWriter`](io::BufWriter) if the target is a file. The last
/// column is empty in frames that answer no press.
///
/// ```
/// use std::time::Duration;
/// use tickwright::pacing::{FrameLog, FrameTiming};
///
/// let ms = Duration::from_millis;
/// let mut log = FrameLog::new(Vec::new())?;
/// log.record(FrameTiming::new(ms(17)).with_work(ms(1), ms(2), ms(4)).with_steps(1))?;
/// assert_eq!(
///     String::from_utf8_lossy(&log.finish()?),
///     "frame,elapsed_ms,input_ms,update_ms,draw_ms,wait_ms,steps,dropped_ms,latency_ms\n\
///      1,17.000000,1.000000,2.000000,4.000000,10.000000,1,0.000000,\n",
/// );
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct FrameLog<W> {
    out: W,
    frames: u64,
}

const COLUMNS: &str = "frame,elapsed_ms,input_ms,update_ms,draw_ms,wait_ms,steps,dropped_ms,latency_ms";

impl<W: Write> FrameLog<W> {
    /// Starts a log by writing its header.
    pub fn new(mut out: W) -> io::Result<Self> {
        writeln!(out, "{COLUMNS}")?;
        Ok(Self { out, frames: 0 })
    }

    /// Writes one frame, without allocating.
    pub fn record(&mut self, frame: FrameTiming) -> io::Result<()> {
        self.frames += 1;
        let times =
            [frame.elapsed(), frame.input(), frame.update(), frame.draw(), frame.wait(), frame.dropped()];
        let [elapsed, input, update, draw, wait, dropped] = times.map(Millis);
        let (number, steps) = (self.frames, frame.steps());
        write!(self.out, "{number},{elapsed},{input},{update},{draw},{wait},{steps},{dropped}")?;
        match frame.latency() {
            Some(latency) => writeln!(self.out, ",{}", Millis(latency)),
            None => writeln!(self.out, ","),
        }
    }

    /// Flushes, and gives the writer back.
    pub fn finish(mut self) -> io::Result<W> {
        self.out.flush()?;
        Ok(self.out)
    }
}

/// Milliseconds to the nanosecond, so that a clock fed from the log does just what the game's did.
struct Millis(Duration);

impl fmt::Display for Millis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:06}", self.0.as_millis(), self.0.subsec_nanos() % 1_000_000)
    }
}

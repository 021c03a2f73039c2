//! The frames that one program presented.

use super::display::{DisplayCells, DisplayTimes};

/// A frame may outlast the file's own clock by this factor, and then by this much. The clock may be rounded.
const CLOCK_FACTOR: f64 = 2.0;
const CLOCK_SLACK_MS: f64 = 100.0;

/// What a row says of a frame.
pub(super) struct Frame {
    pub(super) line: u64,
    pub(super) ms: f64,
    pub(super) display: Option<DisplayCells>,
    pub(super) is_generated: bool,
    /// The file's running clock, in ms.
    pub(super) clock: Option<f64>,
}

#[derive(Default)]
pub(super) struct Stream {
    pub(super) ms: Vec<f64>,
    pub(super) display: DisplayTimes,
    pub(super) generated: usize,
    clock: Option<f64>,
    long_frames: Vec<LongFrame>,
}

/// The clock is taken from the row before to the row after, since tools differ on which end of a frame they time.
struct LongFrame {
    index: usize,
    line: u64,
    from: f64,
    to: f64,
}

impl Stream {
    pub(super) fn push(&mut self, frame: Frame) {
        let index = self.ms.len();
        if let Some(now) = frame.clock {
            if let Some(long) = self.long_frames.last_mut().filter(|long| long.index + 1 == index) {
                long.to = now;
            }
            // A clock that starts at 0 says nothing of the first frame.
            let from = self.clock.or((index == 0 && now > 0.0).then_some(0.0));
            if let Some(from) = from.filter(|&from| frame.ms > CLOCK_SLACK_MS && now >= from) {
                self.long_frames.push(LongFrame { index, line: frame.line, from, to: now });
            }
        }
        self.clock = frame.clock;
        self.ms.push(frame.ms);
        if let Some(cells) = frame.display {
            self.display.push(frame.ms, frame.clock, cells);
        }
        self.generated += usize::from(frame.is_generated);
    }

    /// Takes out the frames that last far longer than the clock allows, and returns their lines. A sample may be
    /// of a frame that began before the last one, so among samples only the first row can be judged.
    pub(super) fn remove_contradicted(&mut self, is_sampled: bool) -> Vec<u64> {
        self.long_frames.retain(|long| {
            let is_too_long = self.ms[long.index] > CLOCK_FACTOR * (long.to - long.from) + CLOCK_SLACK_MS;
            is_too_long && long.to > long.from && (long.index == 0 || !is_sampled)
        });
        for times in [&mut self.ms, &mut self.display.ms] {
            let mut removed = self.long_frames.iter().map(|long| long.index).peekable();
            let mut indices = 0..;
            times.retain(|_| indices.next().and_then(|index| removed.next_if_eq(&index)).is_none());
        }
        self.long_frames.iter().map(|long| long.line).collect()
    }
}

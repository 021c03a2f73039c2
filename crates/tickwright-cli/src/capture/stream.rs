//! The frames that one program presented.

use super::Shown;

/// A frame may outlast the file's own clock by this factor, and then by this much. The clock may be rounded.
const CLOCK_FACTOR: f64 = 2.0;
const CLOCK_SLACK_MS: f64 = 100.0;

/// What a row says of a frame.
pub(super) struct Frame {
    pub(super) line: u64,
    pub(super) ms: f64,
    /// If the file has display times; 0 for a frame that was never shown.
    pub(super) shown_ms: Option<f64>,
    pub(super) is_generated: bool,
    /// The file's running clock, in ms.
    pub(super) clock: Option<f64>,
}

#[derive(Default)]
pub(super) struct Stream {
    pub(super) ms: Vec<f64>,
    pub(super) shown_ms: Vec<f64>,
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
            self.long_frames
                .last_mut()
                .filter(|long| long.index + 1 == index)
                .into_iter()
                .for_each(|long| long.to = now);
            // A clock that starts at 0 says nothing of the first frame.
            let from = self.clock.or((index == 0 && now > 0.0).then_some(0.0));
            let is_long = |from: &f64| frame.ms > CLOCK_SLACK_MS && now >= *from;
            self.long_frames.extend(from.filter(is_long).map(|from| LongFrame {
                index,
                line: frame.line,
                from,
                to: now,
            }));
        }
        self.clock = frame.clock;
        self.ms.push(frame.ms);
        self.shown_ms.extend(frame.shown_ms);
        self.generated += usize::from(frame.is_generated);
    }

    /// Takes out the frames that last far longer than the clock allows, and returns their lines. A sample may be
    /// of a frame that began before the last one, so among samples only the first row can be judged.
    pub(super) fn remove_contradicted(&mut self, is_sampled: bool) -> Vec<u64> {
        self.long_frames.retain(|long| {
            let is_too_long = self.ms[long.index] > CLOCK_FACTOR * (long.to - long.from) + CLOCK_SLACK_MS;
            is_too_long && long.to > long.from && (long.index == 0 || !is_sampled)
        });
        for times in [&mut self.ms, &mut self.shown_ms] {
            let (mut removed, mut indices) = (self.long_frames.iter().map(|long| long.index).peekable(), 0..);
            times.retain(|_| indices.next().and_then(|index| removed.next_if_eq(&index)).is_none());
        }
        self.long_frames.iter().map(|long| long.line).collect()
    }
}

impl Shown {
    /// `None` unless there is a time for each of the `frames`, and one of them was shown.
    pub(super) fn new(ms: Vec<f64>, frames: usize) -> Option<Self> {
        (ms.len() == frames && ms.iter().any(|&ms| ms > 0.0)).then_some(Self { ms })
    }

    /// For times that say how long each picture stayed. Each belongs with the frames up to the next picture.
    pub(super) fn shift_to_next_picture(&mut self) {
        let mut end = self.ms.len();
        for index in (0..end).rev() {
            if self.ms[index] > 0.0 {
                self.ms.swap(index, end - 1);
                end = index;
            }
        }
    }
}

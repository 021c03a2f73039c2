//! When frames reached the screen. Real logs have faulty cells in that column, so their own clock checks it.

use super::check_frame_time;
use crate::terminal::counted;

/// How far a display time may be from the clock's, beyond what the clock itself is rounded by.
const TOLERANCE_MS: f64 = 1.0;

/// What a row says of the screen. Both are 0 for a frame that was never shown.
#[derive(Clone, Copy)]
pub(super) struct DisplayCells {
    /// The time since the last picture, or NaN if the cell is no number.
    pub(super) between_ms: f64,
    /// The time from the present to the picture, if the file has that column.
    pub(super) until_ms: Option<f64>,
}

/// The last frame that was shown.
#[derive(Clone, Copy)]
struct Picture {
    clock_ms: Option<f64>,
    until_ms: Option<f64>,
}

#[derive(Default)]
pub(super) struct DisplayTimes {
    /// For each frame, the time since the last picture, or 0 if it was never shown.
    pub(super) ms: Vec<f64>,
    corrected: usize,
    /// Some tools leave the column of `until_ms` empty, and it then says nothing.
    has_latencies: bool,
    last: Option<Picture>,
    presented_since_ms: f64,
}

impl DisplayTimes {
    pub(super) fn push(&mut self, frame_ms: f64, clock_ms: Option<f64>, cells: DisplayCells) {
        self.presented_since_ms += frame_ms;
        let until_ms = cells.until_ms.filter(|&ms| ms > 0.0 && check_frame_time(ms).is_ok());
        if until_ms.is_some() && !self.has_latencies {
            self.has_latencies = true;
            self.corrected = self.ms.iter().filter(|&&ms| ms > 0.0).count();
            self.ms.fill(0.0);
            self.last = None;
        }
        let is_shown = match cells.until_ms {
            Some(ms) if self.has_latencies => ms != 0.0,
            _ => cells.between_ms != 0.0,
        };
        let mut ms = 0.0;
        if is_shown {
            let picture = Picture { clock_ms, until_ms };
            ms = self.checked(cells.between_ms, picture);
            self.last = Some(picture);
            self.presented_since_ms = 0.0;
        }
        self.corrected += usize::from(ms != cells.between_ms);
        self.ms.push(ms);
    }

    fn checked(&self, cell_ms: f64, picture: Picture) -> f64 {
        let cell_ms = check_frame_time(cell_ms).ok();
        match (cell_ms, self.by_clock(picture)) {
            (Some(cell_ms), Some((ms, rounding_ms)))
                if (cell_ms - ms).abs() <= TOLERANCE_MS + rounding_ms =>
            {
                cell_ms
            }
            (_, Some((ms, _))) => ms,
            (Some(cell_ms), None) => cell_ms,
            (None, None) => self.presented_since_ms,
        }
    }

    /// The time since the last picture, and how far the clock is from the frame times over that stretch.
    fn by_clock(&self, picture: Picture) -> Option<(f64, f64)> {
        let last = self.last?;
        let passed_ms = picture.clock_ms? - last.clock_ms?;
        let ms = passed_ms + picture.until_ms? - last.until_ms?;
        let is_possible = passed_ms >= 0.0 && ms > 0.0 && check_frame_time(ms).is_ok();
        is_possible.then_some((ms, (passed_ms - self.presented_since_ms).abs()))
    }

    pub(super) fn warning(&self) -> Option<String> {
        let times = counted(self.corrected, "display time");
        (self.corrected > 0).then(|| format!("corrected {times} that the file's other columns contradict"))
    }

    /// The times, if there is one for each of the `frames` and one of those was shown.
    pub(super) fn finish(self, frames: usize) -> Option<Vec<f64>> {
        (self.ms.len() == frames && self.ms.iter().any(|&ms| ms > 0.0)).then_some(self.ms)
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

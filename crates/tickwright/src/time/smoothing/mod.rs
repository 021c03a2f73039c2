//! Turns noisy frame times into whole refresh periods, where frames keep to a beat.
//!
//! Time is only ever moved between frames: what has gone in and not yet come out is the debt, and the
//! debt stays under two steps. The arithmetic is IEEE's basic operations, the same on every machine.

mod beat;
mod lock;

use beat::{Beat, LIKELY_PERIODS, fraction, is_whole};
use lock::{OnBeat, Tracker};

use super::Rate;

/// The limit of the debt, in cells. A cell is a step or a period, whichever is shorter.
const MOST_DEBT: f64 = 1.75;
/// The debt that steering may use, in cells. Half a cell each way reaches any phase.
const FREE_DEBT: f64 = 0.5;
/// The share of the debt beyond that which each frame repays.
const REPAYMENT: f64 = 1.0 / 256.0;
/// The share of the way to its place in a cell that each frame goes: at most 8 µs at 60 Hz.
const STEERING: f64 = 1.0 / 1024.0;
/// However quiet the timer, refreshes stay this share of a cell short of the next step.
const LEAST_MARGIN: f64 = 0.1;
/// Off the beat, a frame is stretched or shrunk by one part in this many until the debt is gone.
const SETTLING: i64 = 64;

/// Where the clock's steps lie, in nanoseconds of real time.
#[derive(Clone, Copy, Debug)]
pub(super) struct StepGrid {
    pub(super) step: f64,
    /// The time since the last step fell due, if there is a point in steering it.
    pub(super) phase: Option<f64>,
}

#[derive(Clone, Debug)]
pub(super) struct Smoother {
    tracker: Tracker,
    debt: i64,
}

impl Smoother {
    pub(super) const NEW: Self = Self { tracker: Tracker::NEW, debt: 0 };

    pub(super) fn set_hint(&mut self, refresh: Option<Rate>) {
        let period = refresh.map(|rate| 1e9 / rate.as_hz());
        self.tracker.set_hint(period.filter(|period| LIKELY_PERIODS.contains(period)));
    }

    /// Forgets all but the hint.
    pub(super) fn restart(&mut self) {
        self.tracker.restart();
        self.debt = 0;
    }

    /// Takes a frame's nanoseconds, an hour at most, and gives those that the clock should count.
    pub(super) fn smooth(&mut self, elapsed: u64, grid: StepGrid) -> u64 {
        if elapsed == 0 {
            return 0;
        }
        let elapsed = elapsed as i64;
        let owed = self.debt + elapsed;
        let paid = match self.tracker.follow(elapsed as f64) {
            Some(frame) => self.on_beat(owed as f64, &frame, grid) as i64,
            None => {
                let nudge = elapsed / SETTLING;
                let most = (MOST_DEBT * grid.step) as i64;
                (elapsed + self.debt.clamp(-nudge, nudge)).clamp(owed - most, owed + most)
            }
        };
        self.debt = owed - paid.max(0);
        paid.max(0) as u64
    }

    fn on_beat(&mut self, owed: f64, frame: &OnBeat, grid: StepGrid) -> f64 {
        let period = frame.beat.period;
        let cell = period.min(grid.step);
        let most = MOST_DEBT * cell;

        let mut paid = frame.refreshes * period;
        if frame.refreshes > frame.beat.usual && owed - paid < -cell && period < most {
            // The picture is ahead, so an earlier long frame missed no refresh. This one makes up for it.
            paid -= period;
        }
        let lasting = owed - paid - frame.beat.lateness;
        paid += (lasting - lasting.clamp(-FREE_DEBT * cell, FREE_DEBT * cell)) * REPAYMENT;
        paid += steering(&frame.beat, grid);

        if owed - paid > most && frame.queued && period < most {
            // The swap chain has run dry, so the screen misses a refresh about now.
            paid += period;
        } else if owed - paid < -most {
            self.tracker.outrun();
        }
        paid.clamp(owed - most, owed + most)
    }
}

/// Nudges refreshes away from step boundaries, where a nanosecond decides between 0 steps and 2.
/// They go as late in a step as the noise allows, since the picture is then the newest.
/// Unless one of step and period is a multiple of the other, refreshes fall everywhere anyway.
fn steering(beat: &Beat, grid: StepGrid) -> f64 {
    let cell = beat.period.min(grid.step);
    let in_step = is_whole(beat.period.max(grid.step) / cell, 0.01);
    let margin = (beat.tolerance() / cell).clamp(LEAST_MARGIN, 0.5);
    let shortest_way = |phase: f64| 0.5 - fraction(phase / cell + margin + 0.5);
    grid.phase.filter(|_| in_step).map_or(0.0, |phase| shortest_way(phase) * cell * STEERING)
}

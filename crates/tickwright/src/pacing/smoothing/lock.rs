//! Decides whether frames are keeping to a beat, and to which. All times are nanoseconds.
//!
//! Taking a beat needs evidence, and so does leaving one: a swap chain lets a loop fall behind and
//! catch up for many seconds while the screen stays steady.

use super::beat::{Beat, Fit, HISTORY, History};

/// Frames between looks at the history.
const REVIEW_EVERY: u64 = 32;
/// Frames that are enough to recognise a period known beforehand.
const GLANCE: usize = 32;
/// The likeliest display, when there is no hint.
const SIXTY_HZ: f64 = 1e9 / 60.0;
/// Periods this close are one: 59.94 Hz is often called 60.
const SAME_PERIOD: f64 = 0.005;
/// Reviews over which the period is averaged.
const MEMORY: u32 = 32;
/// Agreeing reviews after which a beat outlasts bad ones. No game holds a rate that long by chance.
const PROOF: u32 = 6;
/// Reviews in a row that must show another beat before it replaces a proven one.
const RIVAL_PROOF: u32 = 4;
/// Reviews in a row that may fail before a proven beat is given up: half a minute at 60 Hz.
const PATIENCE: u32 = 64;
/// Frames that may outrun the beat, between two good reviews, before it is clear that nothing holds them.
const MOST_OUTRUNS: u32 = 8;
/// The weight of a frame in the running means of drift and stray.
const GAIN: f64 = 1.0 / 16.0;
/// The limits of those means, in periods.
const MOST_DRIFT: f64 = 0.13;
const MOST_STRAY: f64 = 0.1;
/// Keeps the few short frames that refill a swap chain from looking like a new rate.
const MOST_DRIFT_A_FRAME: f64 = 0.3;

#[derive(Clone, Debug)]
pub(super) struct Tracker {
    history: History,
    hint: Option<f64>,
    lock: Option<Lock>,
    /// The display's period when last locked to it.
    remembered: Option<f64>,
    /// Set once frames have outrun a beat, until one is proven: vsync is probably off.
    wary: bool,
}

#[derive(Clone, Copy, Debug)]
struct Lock {
    beat: Beat,
    /// Whether the beat is the display's, rather than a limiter's or a steady load's.
    display: bool,
    agreed: u32,
    failed: u32,
    rivalled: u32,
    outruns: u32,
    drift: f64,
    stray: f64,
}

/// A frame that kept to the beat.
pub(super) struct OnBeat {
    pub(super) beat: Beat,
    pub(super) refreshes: f64,
    /// Whether lateness that builds up must end in a missed refresh.
    pub(super) queued: bool,
}

impl Tracker {
    pub(super) const NEW: Self =
        Self { history: History::EMPTY, hint: None, lock: None, remembered: None, wary: false };

    pub(super) fn restart(&mut self) {
        *self = Self { hint: self.hint, ..Self::NEW };
    }

    pub(super) fn set_hint(&mut self, period: Option<f64>) {
        if period != self.hint {
            (self.hint, self.remembered, self.wary) = (period, None, false);
            self.lock.take_if(|lock| period.is_some_and(|period| !same(lock.beat.period, period)));
        }
    }

    pub(super) fn follow(&mut self, elapsed: f64) -> Option<OnBeat> {
        let frame = self.lock.as_mut().and_then(|lock| lock.follow(elapsed));
        if frame.is_none() {
            self.let_go();
        }
        self.history.push(elapsed);
        if self.history.frames().is_multiple_of(REVIEW_EVERY) {
            match self.lock {
                Some(lock) => self.review(lock),
                None => self.lock = self.search(),
            }
        }
        frame
    }

    /// Notes a frame that came too early for the beat to account for.
    pub(super) fn outrun(&mut self) {
        if let Some(lock) = &mut self.lock {
            lock.outruns += 1;
            if lock.outruns > MOST_OUTRUNS {
                self.wary = true;
                self.let_go();
            }
        }
    }

    fn let_go(&mut self) {
        if let Some(lock) = self.lock.take().filter(|lock| lock.display) {
            self.remembered = Some(lock.beat.period);
        }
    }

    fn search(&self) -> Option<Lock> {
        let expected = self.hint.unwrap_or(SIXTY_HZ);
        if !self.wary {
            let typical = self.history.typical(GLANCE);
            for period in self.remembered.into_iter().chain([expected]) {
                let fit = self.history.fit(GLANCE, typical, period);
                if let Some(fit) = fit.filter(|fit| is_close(fit) && same(fit.beat.period, period)) {
                    return Some(Lock::new(Beat { period, ..fit.beat }, true));
                }
            }
        }
        if self.history.frames() < HISTORY as u64 {
            return None;
        }
        let typical = self.history.typical(HISTORY);
        let fit = self.history.fit(HISTORY, typical, typical).filter(is_steady)?;
        Some(Lock::new(fit.beat, !self.wary && same(fit.beat.period, expected)))
    }

    fn review(&mut self, mut lock: Lock) {
        if self.history.frames() < HISTORY as u64 {
            return;
        }
        let fit =
            self.history.fit(HISTORY, self.history.typical(HISTORY), lock.beat.period).filter(is_steady);
        match fit {
            Some(fit) if same(fit.beat.period, lock.beat.period) => {
                lock.agree(fit.beat);
                if lock.agreed >= PROOF {
                    self.wary = false;
                    lock.display = self.hint.is_none_or(|hint| same(lock.beat.period, hint));
                }
            }
            Some(_) => (lock.failed, lock.rivalled) = (lock.failed + 1, lock.rivalled + 1),
            None => (lock.failed, lock.rivalled) = (lock.failed + 1, 0),
        }
        let patience = if lock.display { PATIENCE } else { lock.agreed / 2 };
        self.lock = Some(lock);
        if lock.failed > patience || lock.rivalled >= RIVAL_PROOF {
            self.let_go();
            self.lock = self.search();
        }
    }
}

impl Lock {
    fn new(beat: Beat, display: bool) -> Self {
        Self { beat, display, agreed: 0, failed: 0, rivalled: 0, outruns: 0, drift: 0.0, stray: 0.0 }
    }

    fn follow(&mut self, elapsed: f64) -> Option<OnBeat> {
        let refreshes = self.beat.count(elapsed);
        let drift = (elapsed / self.beat.period - refreshes).clamp(-MOST_DRIFT_A_FRAME, MOST_DRIFT_A_FRAME);
        self.drift += (drift - self.drift) * GAIN;
        self.stray += (self.beat.stray(elapsed, refreshes) - self.stray) * GAIN;
        let holds = self.drift.abs() < MOST_DRIFT && self.stray < MOST_STRAY;
        holds.then_some(OnBeat { beat: self.beat, refreshes, queued: self.display && refreshes == 1.0 })
    }

    fn agree(&mut self, seen: Beat) {
        self.agreed = (self.agreed + 1).min(MEMORY);
        self.beat.period += (seen.period - self.beat.period) / f64::from(self.agreed);
        self.beat.usual = seen.usual;
        (self.failed, self.rivalled, self.outruns) = (0, 0, 0);
    }
}

fn same(period: f64, other: f64) -> bool {
    (period - other).abs() < other * SAME_PERIOD
}

/// Enough for a period that was expected.
fn is_close(fit: &Fit) -> bool {
    fit.scatter < 0.25 && fit.stray < MOST_STRAY / 2.0
}

/// Enough for any period.
fn is_steady(fit: &Fit) -> bool {
    fit.wander < 1.0 && fit.scatter < 0.2 && fit.stray < MOST_STRAY / 2.0
}

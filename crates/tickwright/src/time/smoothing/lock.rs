//! Decides whether frames are keeping to a beat, and to which. All times are nanoseconds.
//!
//! Taking a beat needs evidence, and so does leaving one: a swap chain lets a loop fall behind and
//! catch up for many seconds while the screen stays steady. The evidence is reviewed every 32 frames.

use super::beat::{Beat, Fit, RecentFrames, STRETCHES};

/// The likeliest display, when there is no hint.
const SIXTY_HZ: f64 = 1e9 / 60.0;
/// Periods this close are one: 59.94 Hz is often called 60.
const SAME_PERIOD: f64 = 0.005;
/// A hint may be cut to whole hertz: 59 for 59.95.
const HINT_ERROR: f64 = 0.02;
/// Reviews over which the period is averaged.
const MEMORY: u32 = 32;
/// Agreeing reviews that prove a beat. No game holds a rate that long by chance.
const PROOF: u32 = 6;
/// Reviews in a row that must show another beat before it replaces a proven one.
const RIVAL_PROOF: u32 = 4;
/// Reviews in a row that may fail before the display's beat is given up: 34 s at 60 Hz.
const PATIENCE: u32 = 64;
/// The same until it has plainly been kept to.
const FIRST_PATIENCE: u32 = 12;
/// Recent frames that may outrun the beat before it is clear that nothing holds them back.
const MOST_OUTRUNS: u32 = 12;
/// The weight of a frame in the running means of drift and stray.
const GAIN: f64 = 1.0 / 16.0;
/// The limits of those means, in periods.
const MOST_DRIFT: f64 = 0.13;
const MOST_STRAY: f64 = 0.1;
/// Keeps a few odd frames from looking like a new rate.
const MOST_DRIFT_A_FRAME: f64 = 0.3;

#[derive(Clone, Debug)]
pub(super) struct Tracker {
    recent: RecentFrames,
    hint: Option<f64>,
    lock: Option<Lock>,
    /// The display's period when last locked to it.
    remembered: Option<f64>,
    /// Set once the display's beat has failed, until one is proven: vsync is probably off.
    wary: bool,
}

#[derive(Clone, Copy, Debug)]
struct Lock {
    beat: Beat,
    /// Whether the beat is the display's, rather than a limiter's or a steady load's.
    display: bool,
    /// Whether the timestamps have plainly kept to the beat, rather than merely averaged it.
    held: bool,
    /// Reviews that measured this period.
    agreed: u32,
    /// Reviews in a row that did not bear it out, and those among them that measured another.
    failed: u32,
    rivalled: u32,
    /// Reviews to skip. A proven beat needs no second look at the same frames.
    rest: usize,
    outruns: u32,
    /// The running mean of how much longer frames are than their refreshes, in periods.
    drift: f64,
    /// The running mean of their stray.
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
        Self { recent: RecentFrames::EMPTY, hint: None, lock: None, remembered: None, wary: false };

    pub(super) fn restart(&mut self) {
        *self = Self { hint: self.hint, ..Self::NEW };
    }

    pub(super) fn set_hint(&mut self, period: Option<f64>) {
        if period != self.hint {
            self.hint = period;
            self.remembered = None;
            self.wary = false;
            self.lock.take_if(|lock| period.is_some_and(|period| !same(lock.beat.period, period)));
        }
    }

    pub(super) fn follow(&mut self, elapsed: f64) -> Option<OnBeat> {
        let frame = self.lock.as_mut().and_then(|lock| lock.follow(elapsed));
        if self.lock.is_some_and(|lock| lock.is_broken(frame.is_none())) {
            self.let_go();
        }
        if self.recent.push(elapsed) {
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
        if let Some(lock) = self.lock.take().filter(|lock| lock.display && lock.held) {
            self.remembered = Some(lock.beat.period);
        }
    }

    /// Whether `period` can be the display's.
    fn is_expected(&self, period: f64) -> bool {
        match self.hint {
            Some(hint) => (period - hint).abs() < hint * HINT_ERROR,
            None => same(period, SIXTY_HZ),
        }
    }

    fn search(&self) -> Option<Lock> {
        self.recognise().or_else(|| self.discover())
    }

    /// Looks for the period that the display had before, or should have. That needs little evidence.
    fn recognise(&self) -> Option<Lock> {
        let expected = if self.is_expected(SIXTY_HZ) { Some(SIXTY_HZ) } else { self.hint };
        let period = self.remembered.or(expected)?;
        let fit = self.recent.fit(if self.wary { STRETCHES } else { 1 }, Some(period))?;
        let convincing = match self.wary {
            true => fit.level_floors == 3 && fit.wander < 3.0,
            false => fit.scatter < 0.25 && same(fit.beat.period, period),
        };
        let lock = Lock { held: fit.wander < 0.7, ..Lock::new(fit.beat.with_period(period), true) };
        (convincing && is_plausible(&fit)).then_some(lock)
    }

    fn discover(&self) -> Option<Lock> {
        let fit = self.recent.fit(STRETCHES, None).filter(is_steady)?;
        Some(Lock::new(fit.beat, self.is_expected(fit.beat.period)))
    }

    fn review(&mut self, mut lock: Lock) {
        lock.outruns /= 2;
        match lock.rest {
            0 => lock.judge(self.recent.fit(STRETCHES, Some(lock.beat.period))),
            _ => lock.rest -= 1,
        }
        if lock.agreed >= PROOF {
            self.wary = false;
            lock.display = self.hint.is_none() || self.is_expected(lock.beat.period);
        }
        self.lock = Some(lock);
        let patience = match (lock.display, lock.held) {
            (true, true) => PATIENCE,
            (true, false) => FIRST_PATIENCE,
            (false, _) => lock.agreed / 2,
        };
        if lock.failed > patience || lock.rivalled >= RIVAL_PROOF {
            self.wary |= lock.display;
            self.let_go();
            self.lock = self.search();
        }
    }
}

impl Lock {
    fn new(beat: Beat, display: bool) -> Self {
        Self {
            beat,
            display,
            held: false,
            agreed: 0,
            failed: 0,
            rivalled: 0,
            rest: 0,
            outruns: 0,
            drift: 0.0,
            stray: 0.0,
        }
    }

    fn follow(&mut self, elapsed: f64) -> Option<OnBeat> {
        let (refreshes, stray) = self.beat.count(elapsed);
        let drift = (elapsed / self.beat.period - refreshes).clamp(-MOST_DRIFT_A_FRAME, MOST_DRIFT_A_FRAME);
        self.drift += (drift - self.drift) * GAIN;
        self.stray += (stray - self.stray) * GAIN;
        let queued = self.display && self.held && refreshes == 1.0;
        (!self.beat.slip() && !self.is_broken(false)).then_some(OnBeat { beat: self.beat, refreshes, queued })
    }

    /// Frames may be early for a while as a swap chain fills, but not by more than its noise.
    fn is_broken(&self, has_slipped: bool) -> bool {
        self.drift >= MOST_DRIFT || self.stray >= MOST_STRAY || (has_slipped && self.drift < -MOST_DRIFT)
    }

    fn judge(&mut self, fit: Option<Fit>) {
        let period = self.beat.period;
        match fit {
            Some(fit) if fit.has_finer_beat => self.rivalled = RIVAL_PROOF,
            Some(fit) if is_steady(&fit) && same(fit.beat.period, period) => {
                self.agreed = (self.agreed + 1).min(MEMORY);
                self.beat.period += (fit.beat.period - period) / f64::from(self.agreed);
                self.beat.usual = fit.beat.usual;
                self.beat.noise = self.beat.noise.max(fit.beat.noise);
                self.rest = if self.agreed >= PROOF { STRETCHES - 1 } else { 0 };
                self.failed = 0;
                self.rivalled = 0;
                self.held = true;
            }
            Some(fit) if is_steady(&fit) => {
                self.failed += 1;
                self.rivalled += 1;
            }
            // Too rough to measure the period by, yet plainly held to it.
            Some(fit) if fit.level_floors >= 2 => (self.failed, self.rivalled, self.held) = (0, 0, true),
            _ => (self.failed, self.rivalled) = (self.failed + 1, 0),
        }
    }
}

fn same(period: f64, other: f64) -> bool {
    (period - other).abs() < other * SAME_PERIOD
}

/// Whether the timestamps keep to their line so well that no other evidence is needed.
fn is_steady(fit: &Fit) -> bool {
    fit.wander < 1.0 && fit.scatter < 0.2 && is_plausible(fit)
}

fn is_plausible(fit: &Fit) -> bool {
    fit.stray < MOST_STRAY / 2.0 && !fit.has_finer_beat
}

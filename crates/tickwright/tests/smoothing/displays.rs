//! Simulated displays. Each knows how long its frames were really on screen, and what the loop measured.

use tickwright::Rng;

/// A frame in milliseconds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub(crate) shown: f64,
    pub(crate) measured: f64,
}

/// What a timer does to the true time of a refresh.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Timer {
    /// Adds noise with this standard deviation.
    Noisy(f64),
    /// Rounds to whole milliseconds.
    Browser,
    /// Cuts the exact time to whole milliseconds.
    Cut,
    /// Wanders, and is 1 to 8 ms late one time in twelve.
    Late,
}

/// Frames from one scene after another, on one timeline.
pub(crate) struct Footage {
    pub(crate) frames: Vec<Frame>,
    rng: Rng,
    now: f64,
    last_timestamp: f64,
}

impl Footage {
    pub(crate) fn new(seed: u64) -> Self {
        Self { frames: Vec::new(), rng: Rng::new(seed), now: 0.0, last_timestamp: 0.0 }
    }

    /// One refresh in 500 is missed.
    pub(crate) fn vsync(self, seconds: f64, hz: f64, timer: Timer) -> Self {
        self.missing(seconds, hz, timer, 0.002)
    }

    /// Under vsync, with this share of frames on screen for two refreshes.
    pub(crate) fn missing(mut self, seconds: f64, hz: f64, timer: Timer, share: f32) -> Self {
        let (end, mut wander) = (self.now + seconds * 1000.0, 0.0);
        while self.now < end {
            let shown = if self.rng.chance(share) { 2000.0 } else { 1000.0 } / hz;
            let exact = self.now + shown;
            let timestamp = match timer {
                Timer::Noisy(deviation) => exact + self.normal(deviation),
                Timer::Browser => (exact + self.normal(0.1)).round(),
                Timer::Cut => exact.floor(),
                Timer::Late => {
                    wander = 0.7 * wander + self.normal(0.4);
                    exact + wander + self.sometimes(1.0 / 12.0, 1.0, 8.0)
                }
            };
            self.push(shown, timestamp);
        }
        self
    }

    /// A swap chain with a spare picture. In heavy scenes the loop slips behind a steady screen until
    /// a refresh is missed; in light ones it catches up.
    pub(crate) fn queued(self, seconds: f64, hz: f64) -> Self {
        self.swap_chain(seconds, hz, &[0.85, 0.9, 0.95, 1.04], 6.0)
    }

    /// The same swap chain under a light load, where one frame in twenty takes up to 20 ms more.
    pub(crate) fn spiky(self, seconds: f64, hz: f64) -> Self {
        self.swap_chain(seconds, hz, &[0.6, 0.7, 0.8], 20.0)
    }

    fn swap_chain(mut self, seconds: f64, hz: f64, loads: &[f64], longest_spike: f32) -> Self {
        let (end, period) = (self.now + seconds * 1000.0, 1000.0 / hz);
        let (mut load, mut buffer_free) = (loads[1], self.now);
        while self.now < end {
            if self.rng.chance(0.005) {
                load = *self.rng.pick(loads).unwrap();
            }
            let work = load * period + self.normal(0.6) + self.sometimes(0.05, 1.0, longest_spike);
            let presented = (self.last_timestamp + work).max(buffer_free + self.normal(0.4).abs());
            buffer_free = self.now + period;
            self.push(((presented - buffer_free) / period).ceil().max(1.0) * period, presented);
        }
        self
    }

    /// No vsync, or variable refresh: each frame is shown for as long as it took.
    pub(crate) fn unsynced(mut self, seconds: f64, shortest: f32, longest: f32) -> Self {
        let end = self.now + seconds * 1000.0;
        while self.now < end {
            let shown = f64::from(self.rng.between(shortest, longest));
            self.push(shown, self.now + shown);
        }
        self
    }

    /// Two refreshes a frame, and three in this share of them.
    pub(crate) fn half_rate(self, seconds: f64, hz: f64, share: f32) -> Self {
        self.lengths(seconds, |rng, _| if rng.chance(share) { 3000.0 } else { 2000.0 } / hz)
    }

    /// A frame cap under vsync: each frame waits for the first refresh after its deadline.
    pub(crate) fn capped(self, seconds: f64, fps: f64, hz: f64) -> Self {
        let refresh = |frame: f64| (frame * hz / fps).ceil();
        self.lengths(seconds, |_, frame| (refresh(frame + 1.0) - refresh(frame)) * 1000.0 / hz)
    }

    /// Variable refresh at a steady cap, where one frame in 100 takes up to three times as long.
    pub(crate) fn spikes(self, seconds: f64, fps: f64) -> Self {
        self.lengths(
            seconds,
            |rng, _| if rng.chance(0.01) { rng.between(1.2, 3.0).into() } else { 1.0 } * 1000.0 / fps,
        )
    }

    /// Variable refresh at the display's top rate, with heavy scenes at `fps`.
    pub(crate) fn dips(mut self, seconds: f64, hz: f64, fps: f32) -> Self {
        while self.now < seconds * 1000.0 {
            let [light, heavy] = [15.0, 10.0].map(|most| f64::from(self.rng.between(3.0, most)));
            self = self.lengths(light, |_, _| 1000.0 / hz);
            self = self.lengths(heavy, |rng, _| (1000.0 / fps + rng.between(-0.35, 0.35)).into());
        }
        self
    }

    /// A display that changes its rate every few seconds.
    pub(crate) fn switching(mut self, seconds: f64, mut rates: [f64; 2]) -> Self {
        while self.now < seconds * 1000.0 {
            let stay = self.rng.between(2.0, 8.0).into();
            self = self.lengths(stay, |_, _| 1000.0 / rates[0]);
            rates.reverse();
        }
        self
    }

    /// Frames of a length that is picked by their number, on a timer with 0.1 ms of noise.
    fn lengths(mut self, seconds: f64, mut pick: impl FnMut(&mut Rng, f64) -> f64) -> Self {
        let end = self.now + seconds * 1000.0;
        while self.now < end {
            let shown = pick(&mut self.rng, self.frames.len() as f64);
            let timestamp = self.now + shown + self.normal(0.1);
            self.push(shown, timestamp);
        }
        self
    }

    pub(crate) fn hitch(mut self, ms: f64) -> Self {
        self.push(ms, self.now + ms);
        self
    }

    fn push(&mut self, shown: f64, timestamp: f64) {
        let timestamp = timestamp.max(self.last_timestamp + 0.01);
        self.frames.push(Frame { shown, measured: timestamp - self.last_timestamp });
        (self.now, self.last_timestamp) = (self.now + shown, timestamp);
    }

    fn normal(&mut self, deviation: f64) -> f64 {
        ((0..12).map(|_| f64::from(self.rng.unit())).sum::<f64>() - 6.0) * deviation
    }

    fn sometimes(&mut self, share: f32, least: f32, most: f32) -> f64 {
        if self.rng.chance(share) { self.rng.between(least, most).into() } else { 0.0 }
    }
}

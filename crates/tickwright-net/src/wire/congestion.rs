//! How many chunks a download may have in flight. The match's packets share the link, so it slows down as soon as a
//! queue begins to form, and not only when that overflows.

use std::time::Duration;

/// In one frame. Their packets fit the buffer of an ordinary socket.
pub(super) const MOST_AT_ONCE: usize = 64;
const LEAST_WINDOW: f32 = 2.0;
/// A round trip that is this much longer than the shortest has waited in a queue. On a link with jitter it takes more.
const QUEUED: Duration = Duration::from_millis(20);
/// The window grows by as much in a round trip as would queue for this long on a link that is full.
const OVERSHOOT: Duration = Duration::from_millis(40);
const LEAST_GROWTH: f32 = 0.2;
/// A small window grows by this many chunks in a round trip.
const LEAST_GAIN: f32 = 6.0;
/// After it has met the link's limit, it grows more slowly for this many round trips.
const CAREFUL_TRIPS: u32 = 10;
/// Round trips are judged by the shortest among this many chunks, over at least this long.
const SAMPLE_CHUNKS: u32 = 6;
const SAMPLE_TIME: Duration = Duration::from_millis(40);
/// Losses are judged among this many chunks.
const LOSS_CHUNKS: f32 = 64.0;

pub(super) struct Congestion {
    window: f32,
    /// The chunks that may be asked for now. It spreads a window evenly over a round trip.
    credit: f32,
    credited_at: Duration,
    in_flight: usize,
    round_trip: Option<Duration>,
    shortest: Duration,
    sample: Sample,
    /// By how much a round trip is usually longer than the shortest of its sample.
    jitter: Duration,
    is_queued: bool,
    last_slowed: Option<Duration>,
    recent: Losses,
    /// What the link loses whatever its load.
    usual: Losses,
    last_chunk: Duration,
}

struct Sample {
    began: Duration,
    chunks: u32,
    shortest: Duration,
    sum: Duration,
}

impl Sample {
    fn new(now: Duration) -> Self {
        Self { began: now, chunks: 0, shortest: Duration::MAX, sum: Duration::ZERO }
    }
}

#[derive(Default)]
struct Losses {
    asked: f32,
    lost: f32,
}

impl Congestion {
    pub(super) const FIRST_WINDOW: usize = 8;

    pub(super) fn new(now: Duration) -> Self {
        Self {
            window: Self::FIRST_WINDOW as f32,
            credit: 0.0,
            credited_at: now,
            in_flight: 0,
            round_trip: None,
            shortest: Duration::MAX,
            sample: Sample::new(now),
            jitter: Duration::ZERO,
            is_queued: false,
            last_slowed: None,
            recent: Losses::default(),
            usual: Losses::default(),
            last_chunk: now,
        }
    }

    /// How long a request may go unanswered.
    pub(super) fn patience(&self) -> Duration {
        self.round_trip
            .map_or(Duration::from_millis(300), |trip| trip.mul_f32(1.25) + Duration::from_millis(80))
    }

    /// How many chunks may be asked for in this frame.
    pub(super) fn allowance(&mut self, in_flight: usize, now: Duration) -> usize {
        let elapsed = now - std::mem::replace(&mut self.credited_at, now);
        let share =
            self.round_trip.map_or(1.0, |trip| elapsed.div_duration_f32(trip.max(Duration::from_millis(1))));
        self.credit = (self.credit.min(1.0) + self.window * share).min(MOST_AT_ONCE as f32);
        self.in_flight = in_flight;
        (self.credit as usize).min((self.window as usize).saturating_sub(in_flight))
    }

    pub(super) fn note_request(&mut self, chunks: usize) {
        self.credit -= chunks as f32;
        self.in_flight += chunks;
    }

    pub(super) fn note_chunk(&mut self, round_trip: Duration, now: Duration) {
        self.last_chunk = now;
        let mean = self.round_trip.map_or(round_trip, |mean| (mean * 7 + round_trip) / 8);
        self.round_trip = Some(mean);
        self.shortest = self.shortest.min(round_trip);
        self.sample.chunks += 1;
        self.sample.shortest = self.sample.shortest.min(round_trip);
        self.sample.sum += round_trip;
        if self.sample.chunks >= SAMPLE_CHUNKS && now - self.sample.began >= SAMPLE_TIME {
            self.judge_sample(now);
        }
        self.grow(1, now);
    }

    fn judge_sample(&mut self, now: Duration) {
        let sample = std::mem::replace(&mut self.sample, Sample::new(now));
        let spread = (sample.sum / sample.chunks - sample.shortest).min(QUEUED);
        self.jitter = if self.jitter.is_zero() { spread } else { (self.jitter * 7 + spread) / 8 };
        self.is_queued = sample.shortest > self.shortest + QUEUED + 2 * self.jitter;
        if self.is_queued {
            self.slow_down((self.shortest + QUEUED).div_duration_f32(sample.shortest), now);
        }
    }

    /// For so many chunks whose fate is known.
    fn grow(&mut self, chunks: usize, now: Duration) {
        // A window that is not being used says nothing about the link.
        let is_used = self.window < 2.0 * (self.in_flight + Self::FIRST_WINDOW) as f32;
        let Some(trip) = self.round_trip.filter(|_| is_used && !self.is_queued) else { return };
        let growth = OVERSHOOT.div_duration_f32(trip.max(OVERSHOOT)).max(LEAST_GROWTH);
        let is_careful = self.last_slowed.is_some_and(|then| now - then < CAREFUL_TRIPS * trip);
        let growth = if is_careful { growth / 4.0 } else { growth.max((LEAST_GAIN / self.window).min(0.5)) };
        self.window += growth * chunks as f32;
    }

    /// A short queue overflows before it delays much, so losses beyond the usual count too.
    pub(super) fn note_outcome(&mut self, asked: usize, lost: usize, now: Duration) {
        if lost == asked {
            // The request itself may have been lost, which says nothing unless all are.
            if now - self.last_chunk > 2 * self.patience() {
                self.window = self.window.min(Self::FIRST_WINDOW as f32);
            } else {
                self.grow(lost, now);
            }
            return;
        }
        self.recent.asked += asked as f32;
        self.recent.lost += lost as f32;
        if self.recent.asked < LOSS_CHUNKS {
            return;
        }
        let Losses { asked, lost } = std::mem::take(&mut self.recent);
        let expected = asked * self.usual.lost / self.usual.asked.max(1.0);
        // Three standard deviations, and a margin for a link that has lost nothing yet.
        if self.usual.asked > 0.0 && lost > expected + 3.0 * expected.sqrt() + 0.05 * asked {
            self.slow_down(0.7, now);
        } else {
            self.usual.asked += asked;
            self.usual.lost += lost;
        }
    }

    /// Once in a round trip, since that is how long it takes to show.
    fn slow_down(&mut self, factor: f32, now: Duration) {
        if self.last_slowed.is_none_or(|then| now - then >= self.patience()) {
            self.last_slowed = Some(now);
            self.window = (self.window * factor.max(0.5)).max(LEAST_WINDOW);
        }
    }
}

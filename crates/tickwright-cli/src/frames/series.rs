//! One list of frame times, boiled down. It is small however long the list is, so many can be compared.

use std::collections::BTreeMap;

use serde::Serialize;
use tickwright::Rate;
use tickwright::pacing::{Summary, hitches};

/// Slices of a timeline: a multiple of the terminal graph's width.
pub(super) const SLICES: usize = 840;
/// Bins of a distribution in each doubling of the frame time.
pub(super) const BINS_PER_DOUBLING: f64 = 32.0;
const SHORTEST_BINNED_MS: f64 = 0.1;
const HITCHES_KEPT: usize = 100;
const STALLS_KEPT: usize = 3;

pub(super) struct Series {
    pub(super) summary: Summary,
    /// The wall time that it covers.
    pub(super) span_ms: f64,
    /// The longest frames that are hitches, longest first.
    pub(super) hitches: Vec<Hitch>,
    /// The same with those in a row joined, and how many there are then.
    pub(super) stalls: Vec<Stall>,
    pub(super) stall_count: usize,
    pub(super) spread: Option<Spread>,
    pub(super) timeline: Vec<Slice>,
    /// Frames by bin. Bin `n` begins at 2^(n / [`BINS_PER_DOUBLING`]) ms.
    pub(super) distribution: BTreeMap<i32, usize>,
}

#[derive(Clone, Copy, Serialize)]
pub(super) struct Hitch {
    /// Counted from 1.
    pub(super) frame: usize,
    pub(super) at_ms: f64,
    pub(super) ms: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Stall {
    pub(super) frames: usize,
    pub(super) at_ms: f64,
    pub(super) ms: f64,
}

/// When the first and the last stall began, and the gaps from one to the next.
#[derive(Clone, Copy)]
pub(super) struct Spread {
    pub(super) first_ms: f64,
    pub(super) last_ms: f64,
    shortest_gap_ms: f64,
    longest_gap_ms: f64,
}

impl Spread {
    pub(super) fn is_regular(&self) -> bool {
        self.longest_gap_ms <= 2.0 * self.shortest_gap_ms
    }
}

/// An equal share of the time.
#[derive(Clone, Copy)]
pub(super) struct Slice {
    pub(super) shortest: f64,
    pub(super) longest: f64,
    /// The longest hitch whose middle lies in it.
    pub(super) hitch: Option<Hitch>,
}

impl Series {
    /// The first frame begins at `start_ms`. A sample stands for the time until the next, whatever its frame took.
    pub(super) fn new(
        ms: &[f64],
        start_ms: f64,
        sampled_every_ms: Option<f64>,
        budget: Rate,
    ) -> Option<Self> {
        let summary = Summary::of(ms, budget)?;
        let mut series = Self {
            span_ms: start_ms + sampled_every_ms.map_or(summary.total_ms(), |every| every * ms.len() as f64),
            summary,
            hitches: Vec::new(),
            stalls: Vec::new(),
            stall_count: 0,
            spread: None,
            timeline: vec![Slice { shortest: f64::INFINITY, longest: 0.0, hitch: None }; SLICES],
            distribution: BTreeMap::new(),
        };
        let mut hitches = hitches(ms).peekable();
        let mut at_ms = start_ms;
        let mut stall = None;
        for (index, &frame) in ms.iter().enumerate() {
            let lasts = sampled_every_ms.unwrap_or(frame);
            series.add_frame(frame, at_ms, lasts);
            if hitches.next_if_eq(&index).is_some() {
                series.add_hitch(Hitch { frame: index + 1, at_ms, ms: frame }, lasts);
                let growing = stall.get_or_insert(Stall { frames: 0, at_ms, ms: 0.0 });
                growing.frames += 1;
                growing.ms += frame;
            }
            if let Some(stall) = stall.take_if(|_| hitches.peek() != Some(&(index + 1))) {
                series.add_stall(stall);
            }
            at_ms += lasts;
        }
        // Those before the start are empty.
        for slice in &mut series.timeline {
            slice.shortest = slice.shortest.min(slice.longest);
        }
        Some(series)
    }

    /// The top of a graph: the longest frame, unless that would flatten all the others.
    pub(super) fn ceiling_ms(&self) -> f64 {
        self.summary.max_ms().min(8.0 * self.summary.p95_ms()).max(SHORTEST_BINNED_MS)
    }

    fn place(&self, at_ms: f64) -> f64 {
        at_ms / self.span_ms * SLICES as f64
    }

    fn add_frame(&mut self, ms: f64, at_ms: f64, lasts: f64) {
        let bin = (ms.max(SHORTEST_BINNED_MS).log2() * BINS_PER_DOUBLING).floor() as i32;
        *self.distribution.entry(bin).or_default() += 1;
        let first = (self.place(at_ms) as usize).min(SLICES - 1);
        let end = (self.place(at_ms + lasts).ceil() as usize).clamp(first + 1, SLICES);
        for slice in &mut self.timeline[first..end] {
            slice.shortest = slice.shortest.min(ms);
            slice.longest = slice.longest.max(ms);
        }
    }

    fn add_stall(&mut self, stall: Stall) {
        self.stall_count += 1;
        keep_longest(&mut self.stalls, STALLS_KEPT, stall, |stall| stall.ms);
        let at_ms = stall.at_ms;
        self.spread = Some(match self.spread {
            None => Spread {
                first_ms: at_ms,
                last_ms: at_ms,
                shortest_gap_ms: f64::INFINITY,
                longest_gap_ms: 0.0,
            },
            Some(spread) => Spread {
                first_ms: spread.first_ms,
                last_ms: at_ms,
                shortest_gap_ms: spread.shortest_gap_ms.min(at_ms - spread.last_ms),
                longest_gap_ms: spread.longest_gap_ms.max(at_ms - spread.last_ms),
            },
        });
    }

    fn add_hitch(&mut self, hitch: Hitch, lasts: f64) {
        let middle = (self.place(hitch.at_ms + lasts / 2.0) as usize).min(SLICES - 1);
        let marked = &mut self.timeline[middle].hitch;
        *marked = marked.filter(|other| other.ms >= hitch.ms).or(Some(hitch));
        keep_longest(&mut self.hitches, HITCHES_KEPT, hitch, |hitch| hitch.ms);
    }
}

fn keep_longest<T>(longest: &mut Vec<T>, most: usize, new: T, ms: fn(&T) -> f64) {
    longest.insert(longest.partition_point(|old| ms(old) >= ms(&new)), new);
    longest.truncate(most);
}

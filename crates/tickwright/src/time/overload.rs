//! Limits the steps of a frame when updates cost more time than they simulate.
//!
//! One slow frame is a hitch and is caught up in full. Only a cost that lasts sets a limit.

/// Leaves 10 ms for drawing at 20 frames a second.
const UPDATE_BUDGET_NANOS: u64 = 40_000_000;
const FRAMES_TO_BELIEVE: usize = 3;

#[derive(Clone, Debug, Default)]
pub(super) struct Overload {
    recent_step_costs: [u64; FRAMES_TO_BELIEVE],
    strained_frames: usize,
    limit: Option<u32>,
}

impl Overload {
    /// Takes note of a frame whose `steps` steps took `spent` ns, when a step falls due every `interval` ns.
    pub(super) fn observe(&mut self, spent: u64, steps: u32, interval: f64) {
        let Some(cost) = spent.checked_div(steps.into()) else { return };
        self.recent_step_costs.rotate_left(1);
        self.recent_step_costs[FRAMES_TO_BELIEVE - 1] = cost;
        let lasting_cost = self.recent_step_costs.into_iter().min().unwrap_or(0).max(1);

        let strained = spent > UPDATE_BUDGET_NANOS || self.limit.is_some_and(|limit| steps >= limit);
        self.strained_frames = if strained { self.strained_frames.saturating_add(1) } else { 0 };

        let hopeless = lasting_cost as f64 >= interval;
        self.limit = (hopeless || self.strained_frames >= FRAMES_TO_BELIEVE)
            .then(|| (UPDATE_BUDGET_NANOS / lasting_cost).max(1) as u32);
    }

    pub(super) fn limit(&self) -> u32 {
        self.limit.unwrap_or(u32::MAX)
    }
}

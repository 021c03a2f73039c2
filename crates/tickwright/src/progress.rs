//! Tells on standard error how a long check is getting on, and of an update that does not return.
//!
//! A thread of its own keeps the time, so that no result can depend on it.

use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

const EVERY: Duration = Duration::from_secs(10);

/// What one thread is doing. Only that thread writes it, on a cache line of its own.
#[derive(Default)]
#[repr(align(64))]
pub(crate) struct Worker {
    steps: AtomicU64,
    /// The number of the step that it is in, or 0.
    in_step: AtomicU64,
}

impl Worker {
    #[inline]
    pub(crate) fn begin_step(&self, number: u64) {
        self.in_step.store(number, Relaxed);
    }

    #[inline]
    pub(crate) fn end_step(&self) {
        self.in_step.store(0, Relaxed);
        self.steps.store(self.steps.load(Relaxed) + 1, Relaxed);
    }
}

/// Runs `work`, which has about `total` steps to play on so many threads.
pub(crate) fn watch<T>(name: &str, total: u64, threads: usize, work: impl FnOnce(&[Worker]) -> T) -> T {
    let workers: Vec<Worker> = (0..threads.max(1)).map(|_| Worker::default()).collect();
    if cfg!(target_family = "wasm") {
        return work(&workers);
    }
    let (running, ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let workers = &workers;
        let watcher = move || {
            let mut last = None;
            while ended.recv_timeout(EVERY) == Err(RecvTimeoutError::Timeout) {
                // A test's `eprintln!` would be held back until the test ends.
                writeln!(io::stderr(), "{name}: {}", news(workers, total, &mut last)).ok();
            }
        };
        // The work matters more than the news of it.
        thread::Builder::new().spawn_scoped(scope, watcher).ok();
        let _running = running;
        work(workers)
    })
}

/// `last` is how many steps had been played at the last call.
fn news(workers: &[Worker], total: u64, last: &mut Option<u64>) -> String {
    let steps = workers.iter().map(|worker| worker.steps.load(Relaxed)).sum();
    let is_stuck = last.replace(steps) == Some(steps);
    match workers.iter().map(|worker| worker.in_step.load(Relaxed)).find(|step| *step > 0) {
        Some(step) if is_stuck => format!(
            "step {step} has not returned for {} s. Look for an endless loop in update",
            EVERY.as_secs()
        ),
        _ if steps > total => format!("{steps} steps so far"),
        _ => format!("{steps} of {total} steps"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_is_named_once_nothing_has_moved_since_the_last_news() {
        let (workers, mut last) = ([Worker::default(), Worker::default()], None);
        workers[0].begin_step(1);
        workers[0].end_step();
        workers[1].begin_step(71);
        assert_eq!(news(&workers, 500, &mut last), "1 of 500 steps");
        assert_eq!(
            news(&workers, 500, &mut last),
            "step 71 has not returned for 10 s. Look for an endless loop in update"
        );
        workers[1].end_step();
        assert_eq!(news(&workers, 500, &mut last), "2 of 500 steps");
    }
}

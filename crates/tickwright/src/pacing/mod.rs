//! Frame pacing: holding a frame rate, and measuring how well it was held.
//!
//! Nothing here changes what a game computes. It decides when frames begin, and reports on them.
//!
//! | To | Use |
//! |---|---|
//! | cap the frame rate of any loop | [`Limiter`], or `SleepingLimiter` with the feature `sleep` |
//! | cut input latency under vsync | [`LateStart`] |
//! | take the noise out of frame times | [`Clock::set_smoothing`](crate::Clock::set_smoothing) |
//! | watch the latest frames while playing | [`FrameStats`] |
//! | judge a list of frame times | [`Summary`], [`hitches`] |
//! | write frames for `tickwright frames` | [`FrameLog`] |

mod hitches;
mod late_start;
mod limiter;
mod log;
#[cfg(feature = "sleep")]
mod sleep;
mod stats;
mod summary;

pub use hitches::hitches;
pub use late_start::LateStart;
pub use limiter::Limiter;
pub use log::FrameLog;
#[cfg(feature = "sleep")]
pub use sleep::SleepingLimiter;
pub use stats::{FrameStats, FrameTiming};
pub use summary::{Summary, Verdict};

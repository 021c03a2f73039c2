//! Time as exact integers. Nothing here reads a clock: elapsed time is always an argument.

mod clock;
mod length;
mod overload;
mod rate;
mod smoothing;
mod span;
mod speed;
mod timer;
mod timestep;

pub use clock::Clock;
pub use rate::Rate;
pub use span::Span;
pub use timer::Timer;
pub use timestep::{StepTime, Timestep};

pub(crate) use length::StepLength;
pub(crate) use span::nanos;
pub(crate) use speed::Speed;

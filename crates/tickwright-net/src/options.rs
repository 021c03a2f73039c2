//! How a match is played. The host chooses, and the guests are told.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwright::{Error, ErrorKind, Result, Span};

/// The longest input delay, and the longest prediction.
const MAX_STEPS: u32 = 30;

/// The host's choices for a match.
///
/// ```
/// use tickwright_net::Options;
///
/// let options = Options::lockstep().with_delay(8)?;
/// assert_eq!((options.delay(), options.prediction()), (8, 0));
/// assert!(Options::rollback().with_delay(31).is_err());
/// # Ok::<(), tickwright::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    delay: u32,
    prediction: u32,
    timeout: Duration,
}

impl Options {
    /// Steps run at once on guessed inputs, and again if a guess was wrong. It has a delay of 2 and a
    /// prediction of 16, which at 60 Hz keep two players at full speed 150 ms apart.
    pub const fn rollback() -> Self {
        Self { delay: 2, prediction: 16, timeout: Duration::from_secs(10) }
    }

    /// A step runs only once every input to it is known. It has a delay of 4, which at 60 Hz suits two players
    /// up to 50 ms apart.
    pub const fn lockstep() -> Self {
        Self { delay: 4, prediction: 0, ..Self::rollback() }
    }

    /// Sets how many steps, up to 30, pass before an input takes effect.
    pub fn with_delay(self, steps: u32) -> Result<Self> {
        Ok(Self { delay: in_range("an input delay", steps)?, ..self })
    }

    /// Sets how many steps, up to 30, may run ahead of the confirmed ones. With 0 it is lockstep.
    pub fn with_prediction(self, steps: u32) -> Result<Self> {
        Ok(Self { prediction: in_range("a prediction", steps)?, ..self })
    }

    /// Sets how long a peer may be silent before the match ends, from a second to an hour. It starts at 10 s.
    pub fn with_timeout(self, timeout: impl Span) -> Result<Self> {
        let timeout = timeout.to_duration();
        if !(Duration::from_secs(1)..=Duration::from_secs(3600)).contains(&timeout) {
            let message = format!("a timeout of {timeout:?} is out of range: choose 1 s to 1 hour");
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        Ok(Self { timeout, ..self })
    }

    /// The input delay, in steps.
    pub fn delay(&self) -> u32 {
        self.delay
    }

    /// How many steps may run ahead of the confirmed ones; 0 in lockstep.
    pub fn prediction(&self) -> u32 {
        self.prediction
    }

    /// How long a peer may be silent.
    pub(crate) fn timeout(&self) -> Duration {
        self.timeout
    }

    /// The most steps by which a player's input can be ahead of that player's confirmed step.
    pub(crate) fn lead(&self) -> u32 {
        self.prediction + self.delay + 1
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::rollback()
    }
}

fn in_range(what: &str, steps: u32) -> Result<u32> {
    if steps > MAX_STEPS {
        let message = format!("{what} of {steps} steps is out of range: choose 0 to {MAX_STEPS}");
        return Err(Error::new(ErrorKind::Invalid, message));
    }
    Ok(steps)
}

/// Options as a packet carries them, unchecked.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Terms {
    delay: u32,
    prediction: u32,
    timeout_millis: u32,
}

impl Terms {
    pub(crate) fn of(Options { delay, prediction, timeout }: Options) -> Self {
        Self { delay, prediction, timeout_millis: timeout.as_millis() as u32 }
    }

    pub(crate) fn read(self) -> Result<Options> {
        let timeout = Duration::from_millis(self.timeout_millis.into());
        Options::rollback().with_delay(self.delay)?.with_prediction(self.prediction)?.with_timeout(timeout)
    }
}

//! How a match is played. The host chooses, and the guests are told.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwright::{Error, ErrorKind, MAX_PLAYERS, Result, Span};

/// The longest input delay, and the longest prediction.
const MAX_STEPS: u32 = 30;
const MAX_SPECTATORS: usize = 16;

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
    max_delay: u32,
    patience: Option<u32>,
    drop_in: Option<usize>,
    spectators: usize,
    allows_pause: bool,
    is_dedicated: bool,
}

impl Options {
    /// Steps run at once on guessed inputs, and again if a guess was wrong. It has a delay of 2 and a
    /// prediction of 16, which at 60 Hz keep two players at full speed 150 ms apart, or four at 100 ms
    /// from the host.
    pub const fn rollback() -> Self {
        Self {
            delay: 2,
            prediction: 16,
            timeout: Duration::from_secs(10),
            max_delay: 0,
            patience: None,
            drop_in: None,
            spectators: 0,
            allows_pause: false,
            is_dedicated: false,
        }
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

    /// Sets how long a peer may be silent before it is given up, from a second to an hour. It starts at 10 s.
    pub fn with_timeout(self, timeout: impl Span) -> Result<Self> {
        let timeout = timeout.to_duration();
        if !(Duration::from_secs(1)..=Duration::from_secs(3600)).contains(&timeout) {
            let message = format!("a timeout of {timeout:?} is out of range: choose 1 s to 1 hour");
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        Ok(Self { timeout, ..self })
    }

    /// Lets the input delay follow the ping, from the [delay](Self::with_delay) up to this many steps (30 at most).
    pub fn with_max_delay(self, steps: u32) -> Result<Self> {
        Ok(Self { max_delay: in_range("an input delay", steps)?, ..self })
    }

    /// Lets the host go on without an input that is this many steps late (30 at most), so that one bad link does not
    /// stall everyone. That player's presses land later, and none is lost. Half the prediction is a good choice.
    pub fn with_patience(self, steps: u32) -> Result<Self> {
        Ok(Self { patience: Some(in_range("a patience", steps)?), ..self })
    }

    /// Lets players come and go. The match starts once this many are there, from 1 to 16. If the host goes, a guest
    /// takes its place. Update should ask [who is present](tickwright::Step::is_present).
    pub fn with_drop_in(self, players: usize) -> Result<Self> {
        if !(1..=MAX_PLAYERS).contains(&players) {
            let message = format!("a match starts with 1 to {MAX_PLAYERS} players, not {players}");
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        Ok(Self { drop_in: Some(players), ..self })
    }

    /// Lets up to this many [spectators](crate::Party::spectator) come and go, 16 at most.
    pub fn with_spectators(self, spectators: usize) -> Result<Self> {
        if spectators > MAX_SPECTATORS {
            let message = format!("{spectators} spectators are too many: choose 0 to {MAX_SPECTATORS}");
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        Ok(Self { spectators, ..self })
    }

    /// Lets any player [pause](crate::Session::set_paused) the match for all.
    #[must_use]
    pub fn with_pause(self) -> Self {
        Self { allows_pause: true, ..self }
    }

    /// Whether a player can pause the match.
    pub fn allows_pause(&self) -> bool {
        self.allows_pause
    }

    /// If players may come and go, how many the match starts with.
    pub fn drop_in(&self) -> Option<usize> {
        self.drop_in
    }

    /// Whether the host is a dedicated server, which has no player of its own.
    pub fn is_dedicated(&self) -> bool {
        self.is_dedicated
    }

    /// A server lets players come and go, and waits for none of them.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn for_server(self) -> Self {
        let patience = self.patience.or(Some(self.prediction / 2));
        Self { patience, drop_in: self.drop_in.or(Some(1)), is_dedicated: true, ..self }
    }

    /// Whether a guest takes the place of a host that goes.
    pub(crate) fn migrates(&self) -> bool {
        self.drop_in.is_some() && !self.is_dedicated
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
        self.prediction + self.max_delay() + 1
    }

    pub(crate) fn max_delay(&self) -> u32 {
        self.max_delay.max(self.delay)
    }

    /// The host cannot wait longer than its prediction without stalling, so in lockstep this is 0.
    pub(crate) fn patience(&self) -> Option<u32> {
        self.patience.map(|steps| steps.min(self.prediction))
    }

    pub(crate) fn spectators(&self) -> usize {
        self.spectators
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
    max_delay: u32,
    patience: Option<u32>,
    drop_in: Option<usize>,
    spectators: usize,
    allows_pause: bool,
    is_dedicated: bool,
}

impl Terms {
    pub(crate) fn of(options: Options) -> Self {
        Self {
            delay: options.delay,
            prediction: options.prediction,
            timeout_millis: options.timeout.as_millis() as u32,
            max_delay: options.max_delay,
            patience: options.patience,
            drop_in: options.drop_in,
            spectators: options.spectators,
            allows_pause: options.allows_pause,
            is_dedicated: options.is_dedicated,
        }
    }

    pub(crate) fn read(self) -> Result<Options> {
        let timeout = Duration::from_millis(self.timeout_millis.into());
        let options = Options::rollback()
            .with_delay(self.delay)?
            .with_prediction(self.prediction)?
            .with_timeout(timeout)?;
        let options = options.with_max_delay(self.max_delay)?.with_spectators(self.spectators)?;
        let options = Options { allows_pause: self.allows_pause, is_dedicated: self.is_dedicated, ..options };
        let options = self.patience.map_or(Ok(options), |steps| options.with_patience(steps))?;
        self.drop_in.map_or(Ok(options), |players| options.with_drop_in(players))
    }
}

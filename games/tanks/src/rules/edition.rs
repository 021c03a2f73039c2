//! What sets the two games apart: their stages, and whether they play with time.

use super::{Stage, Step};

/// Each stage file's path and text.
macro_rules! stage_files {
    ($folder:literal: $($file:literal),+) => {
        &[$((
            concat!("stages/", $folder, "/", $file, ".txt"),
            include_str!(concat!("../../stages/", $folder, "/", $file, ".txt")),
        )),+]
    };
}

const REBOOT: &[(&str, &str)] = stage_files!("reboot":
    "1-cold-boot", "2-memory-bank", "3-liquid-cooling", "4-cable-tangle",
    "5-heat-sink", "6-stack-overflow", "7-deadlock", "8-kernel-panic"
);
const ZERO_DAY: &[(&str, &str)] = stage_files!("zero-day":
    "1-open-port", "2-packet-storm", "3-dark-net", "4-honeypot", "5-air-gap", "6-ring-zero"
);

/// One of the two games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edition {
    /// Eight stages on a circuit board, on the capped variable step.
    Reboot,
    /// Six stages and a boss, on the fixed step, with hit stop and slow motion.
    ZeroDay,
}

/// An event that Zero Day dwells on.
#[derive(Clone, Copy)]
pub(super) enum Highlight {
    EnemyDestroyed,
    /// The loss of a tank, or a hit on the core.
    Setback,
    /// The shot that wins or loses a stage.
    Decisive,
    BossDestroyed,
}

impl Edition {
    /// Both games.
    pub const ALL: [Self; 2] = [Self::Reboot, Self::ZeroDay];

    /// The name used in commands and files: `reboot` or `zero-day`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Reboot => "reboot",
            Self::ZeroDay => "zero-day",
        }
    }

    /// The game with this [`name`](Self::name), in any letter case.
    ///
    /// ```
    /// use tanks::internals::Edition;
    ///
    /// assert_eq!(["Zero-Day", "pong"].map(Edition::named), [Some(Edition::ZeroDay), None]);
    /// ```
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|edition| edition.name().eq_ignore_ascii_case(name))
    }

    pub(super) fn stages(self) -> Vec<Stage> {
        let files = match self {
            Self::Reboot => REBOOT,
            Self::ZeroDay => ZERO_DAY,
        };
        // The files are compiled in, so a bad one is the author's to fix, and every test says so.
        let parse = |&(path, text)| Stage::parse(text).unwrap_or_else(|error| panic!("{path}: {error}"));
        files.iter().map(parse).collect()
    }

    /// Asks the clock to linger. That changes when the next steps run, never what happens in them.
    pub(super) fn dwell_on(self, highlight: Highlight, step: &mut Step) {
        match (self, highlight) {
            (Self::Reboot, _) => {}
            (Self::ZeroDay, Highlight::EnemyDestroyed) => step.hit_stop(0.035),
            (Self::ZeroDay, Highlight::BossDestroyed) => step.hit_stop(0.25),
            (Self::ZeroDay, Highlight::Setback) => step.slow_motion(0.5, 0.6),
            (Self::ZeroDay, Highlight::Decisive) => step.slow_motion(0.25, 1.2),
        }
    }
}

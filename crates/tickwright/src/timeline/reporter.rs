//! Keeps a game's recent play for bug reports. Unlike a recording, it never makes the game go on from a copy.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};

use super::recent::Recent;
use crate::file::{FileKind, Header, Report, ReportCause, StoredSnapshot};
use crate::state::trace;
use crate::stepper::Stepper;
use crate::time::StepLength;
use crate::{Checksum, Error, Game, Result, Snapshot, Storable, Stored};

/// 20 seconds at 60 Hz.
const STEPS_BETWEEN_WORLDS: u64 = 1200;
const STEPS_BETWEEN_CHECKSUMS: u64 = 60;
/// A world is encoded only once it is so old, since until then each rollback would have it encoded again.
const SETTLING_STEPS: u64 = 32;

/// The recent play of a runner's live game or its match, whichever has stepped last. Clones share it.
#[derive(Clone, Default)]
pub struct Reporter(Arc<Mutex<Shared>>);

#[derive(Default)]
struct Shared {
    recent: Recent,
    /// The number of the feed that it is of, and that game's header and version.
    source: Option<(u64, Header, String)>,
    feeds: u64,
    is_in_update: bool,
}

impl Reporter {
    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// With no `cause`, it is that of a panic. It never waits, so a panic hook may call it.
    pub(crate) fn write(&self, cause: Option<ReportCause>, message: String) -> Result<Vec<u8>> {
        let nothing = || Error::invalid("there is nothing to report: no step has run");
        let shared = match self.0.try_lock() {
            Ok(shared) => shared,
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => return Err(nothing()),
        };
        let (_, header, version) = shared.source.as_ref().ok_or_else(nothing)?;
        let panic = if shared.is_in_update { ReportCause::UpdatePanic } else { ReportCause::OtherPanic };
        let system = if cfg!(target_family = "wasm") { "browser" } else { std::env::consts::OS };
        let report = Report {
            cause: cause.unwrap_or(panic),
            message,
            version: version.clone(),
            platform: format!("{system} {}", std::env::consts::ARCH),
            reproduces: None,
        };
        shared.recent.write(header, &report)
    }
}

impl fmt::Debug for Reporter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reporter").finish_non_exhaustive()
    }
}

/// How the world has changed since the last step, other than by one. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Break {
    None,
    Sought,
    /// It has other players or another time step, or is a copy.
    Cut,
    Jumped,
}

/// Tells a [`Reporter`] of one simulation.
pub(crate) struct Feed<G: Game> {
    pub(crate) reporter: Reporter,
    number: u64,
    since_step: Break,
    has_sought: bool,
    /// Of each player's last input.
    traces: Vec<Option<u64>>,
    unsettled: Option<Snapshot<G>>,
    /// A world that cannot be encoded is not tried again until the game has jumped.
    has_failed: bool,
}

impl<G: Game> Feed<G> {
    pub(crate) fn new(reporter: &Reporter) -> Self {
        let mut shared = reporter.lock();
        shared.feeds += 1;
        Self {
            reporter: reporter.clone(),
            number: shared.feeds,
            since_step: Break::Jumped,
            has_sought: false,
            traces: Vec::new(),
            unsettled: None,
            has_failed: false,
        }
    }

    pub(crate) fn note(&mut self, change: Break) {
        self.since_step = self.since_step.max(change);
        self.has_sought |= change == Break::Sought;
        self.has_failed &= change != Break::Jumped;
    }
}

impl<G: Storable> Feed<G> {
    pub(crate) fn before_step(&mut self, game: &Stepper<G>, inputs: &[G::Input], length: StepLength) {
        self.work(game, |feed, shared| {
            feed.keep_world(game, &mut shared.recent)?;
            let inputs = feed.changed(inputs).then(|| inputs.iter().map(Stored::unchecked).collect());
            shared.recent.push(length, inputs.transpose()?);
            shared.is_in_update = true;
            Ok(())
        });
    }

    /// Call it after a step, and after one on a copy, which is then forgotten.
    pub(crate) fn after_step(&mut self, game: &Stepper<G>) {
        let is_due = game.state.steps.is_multiple_of(STEPS_BETWEEN_CHECKSUMS);
        self.end_on(game, is_due);
    }

    /// Makes the recent play end on the game's present world.
    pub(crate) fn end_on(&mut self, game: &Stepper<G>, has_checksum: bool) {
        self.work(game, |_, shared| {
            shared.is_in_update = false;
            if has_checksum {
                shared.recent.add_checksum(Checksum::of(&game.state.world)?);
            }
            Ok(())
        });
    }

    fn work(&mut self, game: &Stepper<G>, work: impl FnOnce(&mut Self, &mut Shared) -> Result<()>) {
        if self.has_failed {
            return;
        }
        let reporter = self.reporter.clone();
        let mut shared = reporter.lock();
        if self.catch_up(game, &mut shared).and_then(|()| work(self, &mut shared)).is_err() {
            shared.recent = Recent::default();
            self.has_failed = true;
        }
    }

    fn catch_up(&mut self, game: &Stepper<G>, shared: &mut Shared) -> Result<()> {
        let now = game.state.steps;
        let since_step = std::mem::replace(&mut self.since_step, Break::None);
        let has_sought = std::mem::take(&mut self.has_sought);
        if since_step == Break::Jumped || shared.source.as_ref().is_none_or(|(feed, ..)| *feed != self.number)
        {
            let header = Header::of(FileKind::Replay, &game.game);
            shared.source = Some((self.number, header, game.game.version().into()));
            shared.recent = Recent::default();
        }
        let recent = &mut shared.recent;
        if has_sought || now != recent.last {
            recent.go_back_to(now, has_sought);
            self.traces.clear();
            self.unsettled.take_if(|snapshot| snapshot.steps > now);
        }
        if since_step >= Break::Cut || recent.newest_world().is_none() {
            recent.add_world(StoredSnapshot::unchecked(&game.state, game.timestep)?, true);
            self.traces.clear();
            self.unsettled = None;
        }
        Ok(())
    }

    fn keep_world(&mut self, game: &Stepper<G>, recent: &mut Recent) -> Result<()> {
        let now = game.state.steps;
        let is_due = recent.newest_world().is_some_and(|newest| now - newest >= STEPS_BETWEEN_WORLDS);
        if self.unsettled.is_none() && (is_due || recent.is_crowded()) {
            self.unsettled = Some(game.state.clone());
        }
        if let Some(snapshot) = self.unsettled.take_if(|snapshot| now - snapshot.steps >= SETTLING_STEPS) {
            recent.add_world(StoredSnapshot::unchecked(&snapshot, game.timestep)?, false);
        }
        Ok(())
    }

    fn changed(&mut self, inputs: &[G::Input]) -> bool {
        self.traces.resize(inputs.len(), None);
        let mut has_changed = false;
        for (last, input) in self.traces.iter_mut().zip(inputs) {
            let trace = trace(input).ok();
            has_changed |= trace.is_none() || std::mem::replace(last, trace) != trace;
        }
        has_changed
    }
}

//! Bug reports in a folder: kept after a panic, a desync or a key, and tried before the game is told of them.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, Once, PoisonError, Weak};
use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;
use tickwright::file::{GameFile, Report, ReportCause};
use tickwright::internals::{NEW_REPORT, REPORT_NAMES, ReportCheck, Reporter, describe_panic, user_names};
use tickwright::{Mode, Result, Runner};

use super::{Input, Rules, Timeline, TimelineCommands, disk};

/// Of each frame, for trying a report.
const WORK: Duration = Duration::from_millis(4);

/// A panic may be on any of Bevy's threads.
static LAST_PANIC: Mutex<String> = Mutex::new(String::new());
static ON_ABORT: Mutex<Weak<Keeper>> = Mutex::new(Weak::new());

/// A message: a bug report has been kept, and may be offered to the player. It is logged too.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct BugReport {
    /// The file.
    pub path: PathBuf,
    /// What it says.
    pub report: Report,
}

struct Keeper {
    reporter: Reporter,
    folder: PathBuf,
}

pub(super) struct Reports<I: Input> {
    keeper: Arc<Keeper>,
    has_started: bool,
    check: Option<ReportCheck<Rules<I>>>,
    /// Whether the game has yet to be told of the newest.
    is_untold: bool,
}

impl<I: Input> Reports<I> {
    pub(super) fn start(folder: PathBuf, runner: &mut Runner<Rules<I>>) -> Self {
        let keeper = Arc::new(Keeper { reporter: Reporter::default(), folder });
        keeper.reporter.follow(runner);
        listen_for_panics();
        if cfg!(panic = "abort") {
            *ON_ABORT.lock().unwrap_or_else(PoisonError::into_inner) = Arc::downgrade(&keeper);
        }
        Self { keeper, has_started: false, check: None, is_untold: false }
    }

    pub(super) fn make(
        &mut self,
        cause: ReportCause,
        message: &str,
        runner: &mut Runner<Rules<I>>,
    ) -> Result<()> {
        let report = self.keeper.reporter.report(runner, cause, message, &user_names())?;
        self.keep(&report, runner)
    }

    /// Call it in each frame. It returns the newest report once that has been tried.
    pub(super) fn update(&mut self, runner: &Runner<Rules<I>>) -> Result<Option<BugReport>> {
        if !std::mem::replace(&mut self.has_started, true)
            && let crash = self.keeper.folder.join(NEW_REPORT)
            && crash.exists()
        {
            self.keep(&disk::read(&crash)?, runner)?;
            disk::remove(&crash)?;
        }
        // A match needs its frames.
        if !self.is_untold || (runner.mode() == Mode::Online && !runner.is_finished()) {
            return Ok(None);
        }
        let path = self.keeper.folder.join(REPORT_NAMES[0]);
        let deadline = Instant::now() + WORK;
        while let Some(check) = &mut self.check {
            if let Some(report) = check.work(runner.sim().game()) {
                self.check = None;
                disk::write(&path, &report?)?;
            } else if Instant::now() >= deadline {
                return Ok(None);
            }
        }
        self.is_untold = false;
        let file = GameFile::from_bytes(&disk::read(&path)?)?;
        Ok(file.report().cloned().map(|report| BugReport { path, report }))
    }

    fn keep(&mut self, report: &[u8], runner: &Runner<Rules<I>>) -> Result<()> {
        let paths = REPORT_NAMES.map(|name| self.keeper.folder.join(name));
        for pair in paths.windows(2).rev().filter(|pair| pair[0].exists()) {
            disk::rename(&pair[0], &pair[1])?;
        }
        disk::write(&paths[0], report)?;
        // Bevy loses every schedule that a panic passes through.
        self.check = ReportCheck::new(runner.sim().game(), report, false).ok();
        self.is_untold = true;
        Ok(())
    }
}

impl Keeper {
    /// If this fails, the panic is still the news.
    fn keep_panic(&self) {
        let message = LAST_PANIC.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let report = self.reporter.report_panic(&message, &user_names());
        report.and_then(|report| disk::write(&self.folder.join(NEW_REPORT), &report)).ok();
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.keep_panic();
        }
    }
}

fn listen_for_panics() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            *LAST_PANIC.lock().unwrap_or_else(PoisonError::into_inner) = describe_panic(panic);
            if let Some(keeper) = ON_ABORT.lock().ok().and_then(|keeper| keeper.upgrade()) {
                keeper.keep_panic();
            }
            earlier(panic);
        }));
    });
}

/// With Alt, the key closes the window.
pub(super) fn read_key<I: Input>(mut commands: Commands, keys: If<Res<ButtonInput<KeyCode>>>) {
    if keys.just_pressed(KeyCode::F4) && !keys.any_pressed([KeyCode::AltLeft, KeyCode::AltRight]) {
        commands.timeline(|timeline: &mut Timeline<I>| timeline.report_bug());
    }
}

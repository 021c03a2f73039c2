//! One process of the game.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;
use tickwright::internals::dev::{DevLink, Order, State};

use super::cargo::Launch;
use super::sources::modified;

const PATIENCE: Duration = Duration::from_secs(30);
const POLL_PERIOD: Duration = Duration::from_millis(2);

/// The process ends when this is dropped.
pub(super) struct Game {
    pub(super) link: DevLink,
    child: Option<Child>,
    built_at: Option<SystemTime>,
    /// On Windows, which lets no running program be replaced, it runs from this copy.
    copy: Option<PathBuf>,
    is_crash_told: bool,
    _folder: TempDir,
}

impl Game {
    /// One that has its folder, and has yet to start.
    pub(super) fn prepare(scratch: &Path) -> Result<Self> {
        fs::create_dir_all(scratch).with_context(|| format!("cannot create {}", scratch.display()))?;
        let folder = tempfile::tempdir_in(scratch)?;
        let link = DevLink::new(folder.path());
        Ok(Self { link, child: None, built_at: None, copy: None, is_crash_told: false, _folder: folder })
    }

    pub(super) fn start(&mut self, launch: &Launch) -> Result<()> {
        self.built_at = modified(&launch.program);
        if cfg!(windows) {
            // Beside the original, where its libraries and assets are found.
            let unique = self.link.folder().file_name().unwrap_or_default().display();
            let copy = launch.program.with_extension(format!("dev{unique}.exe"));
            fs::copy(&launch.program, &copy)?;
            self.copy = Some(copy);
        }
        let mut command = Command::new(self.copy.as_ref().unwrap_or(&launch.program));
        command.args(&launch.arguments).envs(&launch.environment).env(DevLink::VARIABLE, self.link.folder());
        self.child =
            Some(command.spawn().with_context(|| format!("cannot run {}", launch.program.display()))?);
        Ok(())
    }

    /// Whether it is alive, and is that very build.
    pub(super) fn is_running(&mut self, launch: &Launch) -> bool {
        self.exit().is_none() && self.built_at == modified(&launch.program)
    }

    pub(super) fn is_closed(&mut self) -> bool {
        self.exit().is_some_and(|status| status.success())
    }

    pub(super) fn has_just_crashed(&mut self) -> bool {
        self.exit().is_some() && !self.is_closed() && !std::mem::replace(&mut self.is_crash_told, true)
    }

    pub(super) fn can_hand_over(&mut self) -> bool {
        self.link.state().is_some()
    }

    /// Gives the next game this one's window and its run. After a crash, that is the run which it was given itself.
    pub(super) fn hand_over(&mut self, next: &Self) -> Result<()> {
        if let Some(placement) = self.link.placement() {
            next.link.set_placement(placement);
        }
        if !self.can_hand_over() {
            bail!("this game keeps no run: it needs a world that can be saved, as docs/live-editing.md says");
        }
        self.link.set_state(State::Shown);
        self.link.set_order(Order::HandOver);
        let run = match self.wait_for(|state| matches!(state, State::HandedOver | State::Failed(_))) {
            Some(State::Failed(cause)) => bail!("the run could not be kept: {cause}"),
            Some(_) => self.link.outgoing(),
            None if self.link.incoming().exists() => self.link.incoming(),
            None => bail!("the last one did not answer"),
        };
        fs::create_dir(next.link.incoming())?;
        for entry in fs::read_dir(run)? {
            let entry = entry?;
            fs::copy(entry.path(), next.link.incoming().join(entry.file_name()))?;
        }
        Ok(())
    }

    /// Returns false if it ends first.
    pub(super) fn wait_until_shown(&mut self) -> bool {
        self.wait_for(|state| *state == State::Shown).is_some() || self.exit().is_none()
    }

    fn wait_for(&mut self, is_awaited: impl Fn(&State) -> bool) -> Option<State> {
        let deadline = Instant::now() + PATIENCE;
        while self.exit().is_none() && Instant::now() < deadline {
            if let Some(state) = self.link.state().filter(&is_awaited) {
                return Some(state);
            }
            std::thread::sleep(POLL_PERIOD);
        }
        None
    }

    fn exit(&mut self) -> Option<ExitStatus> {
        self.child.as_mut()?.try_wait().ok()?
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            child.kill().and_then(|()| child.wait()).ok();
        }
        if let Some(copy) = &self.copy {
            fs::remove_file(copy).ok();
        }
    }
}

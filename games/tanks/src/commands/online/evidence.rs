//! Every match is recorded, so that a desync leaves saves and a replay to compare.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use tickwright::ErrorKind;
use tickwright::file::{MemoryFile, write_atomically};
use tickwright_net::{Desync, Transport};

use super::Match;
use crate::commands::output::tell;
use crate::commands::paths::is_same_file;
use crate::commands::record_file::RecordFile;

pub(super) struct Evidence {
    /// The replay's file, unless it is only in `memory`.
    record: Option<PathBuf>,
    memory: MemoryFile,
    /// The save that the match began from, which may be the evidence of an earlier one.
    loaded: Option<PathBuf>,
}

impl Evidence {
    pub(super) fn keep(
        session: &mut Match<impl Transport>,
        record: Option<PathBuf>,
        loaded: Option<PathBuf>,
    ) -> Result<Self> {
        let memory = MemoryFile::new();
        match &record {
            Some(path) => session.record(RecordFile::open(path.clone())?)?,
            None => session.record(memory.clone())?,
        }
        Ok(Self { record, memory, loaded })
    }

    /// The outcome of a match that has ended. That another player went is a failure only if this one
    /// `had_a_goal`, or before any step ran.
    pub(super) fn conclude(self, session: &mut Match<impl Transport>, had_a_goal: bool) -> Result<()> {
        let recorded = session.stop_recording();
        if let Some(desync) = session.desync() {
            let advice =
                self.write(desync, session.player().unwrap_or(0)).with_context(|| desync.to_string())?;
            bail!("{desync}\n{advice}");
        }
        match session.error() {
            Some(error) if error.kind() == ErrorKind::Disconnected && session.steps() > 0 => {
                if had_a_goal {
                    bail!("{error} after step {}", session.steps());
                }
                tell(error);
            }
            Some(error) => return Err(error.clone().into()),
            None => {}
        }
        Ok(recorded?)
    }

    /// Writes the files in the current folder, and says what to do with them.
    fn write(self, desync: &Desync, local: usize) -> Result<String> {
        let name = |player: usize, kind| {
            let name = format!("desync-{}-player{}.{kind}", desync.step(), player + 1);
            let is_taken =
                self.record.iter().chain(&self.loaded).any(|path| is_same_file(path, name.as_ref()));
            if is_taken { format!("new-{name}") } else { name }
        };
        let mut written = Vec::new();
        for (player, save) in desync.saves() {
            written.push(name(player, "save"));
            write_atomically(name(player, "save"), save)?;
        }
        let replay = match &self.record {
            Some(path) => path.display().to_string(),
            None => write_atomically(name(local, "replay"), &self.memory.bytes())
                .map(|()| name(local, "replay"))?,
        };
        let compare = if written.len() == 2 { "To see every difference" } else { "With the others' saves" };
        let [host, guest] = [desync.host(), desync.guest()].map(|player| name(player, "save"));
        Ok(format!(
            "Wrote {} and {replay}. {compare}, run:\n    tickwright diff {host} {guest}",
            written.join(", ")
        ))
    }
}

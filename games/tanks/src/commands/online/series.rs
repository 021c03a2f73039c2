//! One match after another on one connection, each with its own evidence.

use anyhow::Result;
use tickwright::Rate;
use tickwright_net::Transport;

use super::evidence::Evidence;
use super::{Match, Online};

pub(super) struct Series {
    pub(super) choices: Online,
    is_host: bool,
    played: u32,
    evidence: Option<Evidence>,
}

impl Series {
    pub(super) fn begin(choices: Online, is_host: bool, session: &mut Match<impl Transport>) -> Result<Self> {
        let evidence = Some(Evidence::keep(session, choices.record.clone(), choices.load.clone())?);
        Ok(Self { choices, is_host, played: 1, evidence })
    }

    /// The outcome of the match that has ended.
    pub(super) fn conclude(&mut self, session: &mut Match<impl Transport>) -> Result<()> {
        self.evidence
            .take()
            .map_or(Ok(()), |evidence| evidence.conclude(session, self.choices.steps.is_some()))
    }

    /// Offers a rematch, or calls the host again. Its replay gets the first one's name and a number.
    pub(super) fn play_again(&mut self, session: &mut Match<impl Transport>) -> Result<()> {
        let choices = &self.choices;
        let numbered =
            |number: u32| choices.record.as_ref().map(|path| path.with_added_extension(number.to_string()));
        let is_free = |number: &u32| numbered(*number).is_none_or(|path| !path.exists());
        self.played = (self.played + 1..u32::MAX).find(is_free).unwrap_or(u32::MAX);
        if self.is_host {
            session.rematch(choices.sim()?, choices.options()?)?;
        } else {
            session.rejoin(choices.games(), Rate::HZ_60)?;
        }
        self.evidence = Some(Evidence::keep(session, numbered(self.played), choices.load.clone())?);
        Ok(())
    }
}

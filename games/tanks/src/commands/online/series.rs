//! One match after another on one connection, each with its own evidence.

use anyhow::Result;
use tickwright::Rate;
use tickwright_net::Transport;

use super::evidence::Evidence;
use super::{Match, Online};

pub(super) struct Series {
    pub(super) choices: Online,
    is_host: bool,
    evidence: Option<Evidence>,
}

impl Series {
    pub(super) fn begin(choices: Online, is_host: bool, session: &mut Match<impl Transport>) -> Result<Self> {
        let evidence = Some(Evidence::keep(session, choices.record.clone(), choices.load.clone())?);
        Ok(Self { choices, is_host, evidence })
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
        let record = choices.record.as_ref().and_then(|first| {
            (2..u32::MAX)
                .map(|number| first.with_added_extension(number.to_string()))
                .find(|path| !path.exists())
        });
        if self.is_host {
            session.rematch(choices.sim()?, choices.options()?)?;
        } else {
            session.rejoin(choices.games(), Rate::HZ_60)?;
        }
        self.evidence = Some(Evidence::keep(session, record, choices.load.clone())?);
        Ok(())
    }
}

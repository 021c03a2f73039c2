//! One match after another on one connection, each with its own evidence.

use anyhow::Result;
use tickwright::Rate;
use tickwright_net::Transport;

use super::evidence::Evidence;
use super::{Match, Online};

pub(super) struct Series {
    pub(super) choices: Online,
    evidence: Option<Evidence>,
}

impl Series {
    pub(super) fn begin(choices: Online, session: &mut Match<impl Transport>) -> Result<Self> {
        let evidence = Some(Evidence::keep(session, choices.record.clone(), choices.load.clone())?);
        Ok(Self { choices, evidence })
    }

    /// The outcome of the match that has ended.
    pub(super) fn conclude(&mut self, session: &mut Match<impl Transport>) -> Result<()> {
        self.evidence
            .take()
            .map_or(Ok(()), |evidence| evidence.conclude(session, self.choices.steps.is_some()))
    }

    /// Offers a rematch or a new lobby, or calls the host again.
    pub(super) fn play_again(&self, session: &mut Match<impl Transport>) -> Result<()> {
        let choices = &self.choices;
        match session.is_host() {
            true if session.has_lobby() => session.return_to_lobby()?,
            true => session.rematch(choices.sim()?, choices.options()?)?,
            false => session.rejoin(choices.games(), Rate::HZ_60)?,
        }
        Ok(())
    }

    /// Records the match that is to come. Its replay gets the first one's name and a number.
    pub(super) fn record_next(&mut self, session: &mut Match<impl Transport>) -> Result<()> {
        let record = self.choices.record.as_ref().and_then(|first| {
            (2..u32::MAX)
                .map(|number| first.with_added_extension(number.to_string()))
                .find(|path| !path.exists())
        });
        self.evidence = Some(Evidence::keep(session, record, self.choices.load.clone())?);
        Ok(())
    }
}

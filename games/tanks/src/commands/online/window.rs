//! A series of matches in a window.

use std::{cell::Cell, rc::Rc};

use anyhow::{Context, Error, Result};
use tickwright::Sim;
use tickwright_net::Transport;

use super::Match;
use super::series::Series;
use crate::app::{Online, Sequel};
use crate::commands::output::tell;
use crate::commands::settings::data_folder;
use crate::rules::{Edition, Tanks};

/// It fails if the last match did.
pub(super) fn play_in_window<T: Transport + 'static>(
    session: Match<T>,
    edition: Edition,
    place: String,
    series: Series,
) -> Result<()>
where
    Match<T>: Send + Sync,
{
    let choices = series.choices.window.clone();
    let storage = data_folder();
    let failure = Rc::default();
    let rematches = Rematches { series, failure: Rc::clone(&failure) };
    let (window, play) =
        Online::open(session, rematches, edition, place.to_uppercase(), choices.settings()?, storage.clone());
    choices
        .apply(window)
        .run(play.debugger(storage))
        .context("cannot play in a window (--bot needs none)")?;
    failure.take().map_or(Ok(()), Err)
}

struct Rematches {
    series: Series,
    failure: Rc<Cell<Option<Error>>>,
}

impl<T: Transport> Sequel<T> for Rematches {
    fn end(&mut self, session: &mut Match<T>) {
        if let Err(failure) = self.series.conclude(session) {
            self.failure.set(Some(failure));
        }
    }

    fn again(&mut self, session: &mut Match<T>) -> Result<()> {
        self.series.play_again(session)
    }

    fn begin(&mut self, session: &mut Match<T>) -> Result<()> {
        if let Some(failure) = self.failure.take() {
            tell(format_args!("{failure:#}"));
        }
        self.series.record_next(session)
    }

    fn new_match(&mut self, players: usize) -> tickwright::Result<Sim<Tanks>> {
        self.series.choices.new_game(players)
    }
}

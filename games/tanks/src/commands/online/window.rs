//! A series of matches in a window.

use std::{cell::Cell, rc::Rc};

use anyhow::{Context, Error, Result};
use tickwright_net::Transport;

use super::Match;
use super::series::Series;
use crate::app::{Online, Sequel};
use crate::commands::output::tell;
use crate::commands::settings::data_folder;
use crate::rules::Edition;

/// It fails if the last match did.
pub(super) fn play_in_window(
    session: Match<impl Transport + 'static>,
    edition: Edition,
    place: String,
    series: Series,
) -> Result<()> {
    let choices = &series.choices.window;
    let app = Online::new(session, edition, place.to_uppercase(), choices.settings()?, data_folder());
    let (window, failure) = (choices.apply(app.window()), Rc::default());
    let app = app.with_sequel(Rematches { series, failure: Rc::clone(&failure) });
    window.run(app).context("cannot play in a window (--bot needs none)")?;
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
        if let Some(failure) = self.failure.take() {
            tell(format_args!("{failure:#}"));
        }
        self.series.play_again(session)
    }
}

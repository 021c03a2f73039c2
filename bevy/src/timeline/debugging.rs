//! Lets the debugger stand in for the game.

use std::time::Duration;

use bevy::platform::time::Instant;
use tickwright::Mode;
use tickwright::internals::debugger::{Model, follow};

use super::{Input, Timeline};
use crate::debugger::{Debugger, Order, Sheet};
use crate::{Effect, Moment};

/// A search or a seek may take half of a frame, within these limits. A debug build has long frames and slow steps.
const LEAST_WORK: Duration = Duration::from_millis(6);
const MOST_WORK: Duration = Duration::from_millis(60);

impl<I: Input> Timeline<I> {
    /// Runs a frame of the debugger, if that is open. Returns its effects, and whether the game has jumped.
    pub(super) fn debug(&mut self, elapsed: Duration) -> Option<(Vec<Effect>, bool)> {
        let rules = self.rules();
        let orders = std::mem::take(&mut rules.stage().world.get_resource_mut::<Debugger>()?.orders);
        if self.model.is_none() {
            follow(&mut self.runner);
        }
        let outcome = orders.into_iter().try_for_each(|order| self.obey(order));
        if let Err(error) = outcome {
            rules.stage().world.write_message(super::Failed(error));
        }
        let Some(model) = &mut self.model else {
            rules.stage().world.resource_mut::<Debugger>().sheet = None;
            return None;
        };
        // A match cannot wait.
        if self.runner.mode() == Mode::Online {
            self.runner.frame(elapsed, &mut |_, _: &Moment| I::default());
        }
        let deadline = Instant::now() + (elapsed / 2).clamp(LEAST_WORK, MOST_WORK);
        model.update(self.runner.game(), elapsed, &|| Instant::now() < deadline);
        let mut stage = rules.stage();
        let mut debugger = stage.world.resource_mut::<Debugger>();
        let news = model.news.take().or(debugger.sheet.take().and_then(|sheet| sheet.news));
        debugger.sheet = Some(Sheet::of(model, news));
        Some((model.frame().effects().to_vec(), model.frame().jumped()))
    }

    fn obey(&mut self, order: Order) -> tickwright::Result<()> {
        match (order, self.model.take()) {
            (Order::OpenOrPlayOn, None) => {
                self.model.insert(Model::of_runner(&mut self.runner)?).writes_replay = false
            }
            (_, None) => {}
            (Order::OpenOrPlayOn, Some(model)) => model.play_on(&mut self.runner),
            (Order::Cancel, Some(model)) => model.cancel(&mut self.runner),
            (order, Some(model)) => order.apply(self.model.insert(model)),
        }
        Ok(())
    }
}

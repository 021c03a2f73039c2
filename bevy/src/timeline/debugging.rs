//! Lets the debugger stand in for the game.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::time::Duration;

use bevy::platform::time::Instant;
use tickwright::Mode;
use tickwright::file::GameFile;
use tickwright::internals::debugger::{LiveEdit, Model, Turn, follow, is_in_update};

use super::source::Source;
use super::{Input, Timeline, disk};
use crate::debugger::{Debugger, Order, Sheet};
use crate::{Effect, Moment};

/// A search or a seek may take half of a frame, within these limits. A debug build has long frames and slow steps.
const LEAST_WORK: Duration = Duration::from_millis(6);
const MOST_WORK: Duration = Duration::from_millis(60);
/// Under live editing, a run that takes no longer is replayed before the first picture.
const FIRST_WORK: Duration = Duration::from_secs(1);
/// A longer one shows only its progress, so a few frames a second are enough.
const LATER_WORK: Duration = Duration::from_millis(250);

impl<I: Input> Timeline<I> {
    /// Runs a frame of the debugger, if that is open. Returns its effects, and whether the game has jumped.
    pub(super) fn debug(&mut self, elapsed: Duration) -> Option<(Vec<Effect>, bool)> {
        let rules = self.rules();
        let orders = std::mem::take(&mut rules.stage().world.get_resource_mut::<Debugger>()?.orders);
        if !self.edit_live(orders.contains(&Order::Skip), elapsed) {
            return Some((Vec::new(), false));
        }
        if self.model.is_none() {
            follow(&mut self.runner);
        }
        let replay = rules.stage().world.resource_mut::<Debugger>().replay.take();
        let opened = replay.map_or(Ok(()), |path| self.open_replay(&path));
        if let Err(error) = opened.and_then(|()| orders.into_iter().try_for_each(|order| self.obey(order))) {
            super::access::report(&mut rules.stage().world, error);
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

    /// Under live editing, a panic in a step opens the debugger on the step before.
    pub(super) fn frame_or_debug(&mut self, elapsed: Duration, source: &mut Source<I>) {
        match catch_unwind(AssertUnwindSafe(|| _ = self.runner.frame(elapsed, source))) {
            Ok(()) => {}
            Err(panic) if self.live_edit.is_some() && is_in_update(&self.runner) => {
                source.rules.stage().newest_step = None;
                self.model.insert(Model::of_live(&mut self.runner, Some(&*panic))).writes_replay = false;
            }
            Err(panic) => resume_unwind(panic),
        }
    }

    /// Returns false while the game must stand still.
    fn edit_live(&mut self, skips: bool, elapsed: Duration) -> bool {
        let rules = self.rules();
        let mut deadline = Instant::now() + LATER_WORK;
        let link = rules.stage().world.resource_mut::<Debugger>().link.take();
        if let Some(link) = link {
            deadline = Instant::now() + FIRST_WORK;
            self.outlive_panics();
            self.live_edit = Some(LiveEdit::start(link, &mut self.runner));
        }
        let Some(edit) = &mut self.live_edit else { return true };
        let turn = edit.update(&mut self.runner, self.model.as_ref(), skips, &|| Instant::now() < deadline);
        rules.stage().world.resource_mut::<Debugger>().banner.update(
            edit.banner(),
            edit.news.take(),
            elapsed,
        );
        match turn {
            Turn::Wait => return false,
            Turn::Debug(model) => self.model.insert(*model).writes_replay = false,
            Turn::Play | Turn::Resume => {}
        }
        true
    }

    fn open_replay(&mut self, path: &Path) -> tickwright::Result<()> {
        let file = GameFile::from_bytes(&disk::read(path)?)?;
        self.outlive_panics();
        let model = Model::of_replay(&mut self.runner, file, None)?;
        if let Some(former) = self.model.replace(model) {
            former.cancel(&mut self.runner);
        }
        Ok(())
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
